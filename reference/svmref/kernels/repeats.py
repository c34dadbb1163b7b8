"""Which rows hold the same point. Real tables repeat many, which need kernel values only once."""

from collections.abc import Hashable

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.kernels.points import Points, row_keys


def first_equal_rows(points: Points) -> Array:
    """For each row, the number of the first row that holds the same point."""
    if isinstance(points, np.ndarray) and points.dtype == np.float64:
        suspects = _first_of_equal_projection(points)
        if np.array_equal(points[suspects], points):
            return suspects
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(key, row) for row, key in enumerate(row_keys(points))])


def _first_of_equal_projection(table: Array) -> Array:
    """Sorting numbers is far quicker than hashing rows, but different rows may project alike."""
    projections = np.einsum("ij,j->i", table, np.sin(1.0 + np.arange(table.shape[1])))
    _, first, places = np.unique(projections, return_index=True, return_inverse=True)
    return np.asarray(first[places])
