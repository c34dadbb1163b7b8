import numpy as np


def blobs(rows, columns):
    """Two overlapping normal classes whose means are 2 apart."""
    rng = np.random.default_rng(0)
    y = rng.choice([-1, 1], rows)
    return rng.normal(size=(rows, columns)) + y[:, None] / columns**0.5, y
