"""The perceptron's float path against scikit-learn's: python benchmarks/perceptron.py

Both make the same passes over the same separable 100,000×50 sample, and must end at the same w.
The narrower the margin, the more updates there are, and each one costs svmref a step in Python.
It exits with 1 if svmref takes more than 5 times as long.
"""

import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Perceptron
from threadpoolctl import threadpool_limits

from svmref.learning.perceptron import perceptron

ROWS, COLUMNS, MAX_PASSES, REPEATS, TARGET = 100_000, 50, 20, 5, 5


def separable_sample(margin: float) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Normal points, each moved `margin` further from a random plane through the origin."""
    generator = np.random.default_rng(0)
    X, u = generator.normal(size=(ROWS, COLUMNS)), generator.normal(size=COLUMNS)
    y = np.where(X @ u > 0, 1, -1)
    return X + margin * np.outer(y, u / np.linalg.norm(u)), y


def cpu_seconds(job: Callable[[], object]) -> float:
    """The least CPU time of a few runs."""
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return min(times)


def ratio(margin: float, max_passes: int) -> float:
    """Print one row of the table, and return svmref's time over scikit-learn's."""
    X, y = separable_sample(margin)
    ours = partial(perceptron, X, y, max_passes=max_passes)
    run = ours()
    peer = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=run.passes)
    np.testing.assert_allclose(peer.fit(X, y).coef_[0], np.asarray(run.w))
    mine, theirs = cpu_seconds(ours), cpu_seconds(partial(peer.fit, X, y))
    print(
        f"{margin:6} {run.passes:6} {run.mistakes:7} {mine:7.3f} {theirs:7.3f} {mine / theirs:6.1f}"
    )
    return mine / theirs


if __name__ == "__main__":
    print("margin passes updates  svmref sklearn  ratio")
    with threadpool_limits(1):
        cases = [(0.5, MAX_PASSES), (0.05, MAX_PASSES), (0.0, MAX_PASSES), (0.0, 1)]
        worst = max(ratio(*case) for case in cases)
    sys.exit(worst > TARGET)
