"""The primitives of a kernel in plain floats, for solvers and learners."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Number, float_array, nearest_float
from svmref.arithmetic.tables import dense, is_sparse
from svmref.kernels.pairs import ExactPairs, stored_block
from svmref.kernels.points import count


@dataclass(frozen=True, eq=False)
class FloatPairs:
    """Plain float64 arrays, with no error bound. Nothing is certified from these."""

    left: Any
    right: Any

    def constant(self, value: Number) -> Array:
        return np.full((count(self.left), count(self.right)), nearest_float(value))

    def inner(self) -> Array:
        if self._has_fractions:
            return float_array(ExactPairs(self.left, self.right).inner())
        return np.asarray(dense(self.left @ self.right.T))

    def squared_distances(self) -> Array:
        """‖x − z‖², from differences wherever the expanded form would cancel."""
        if self._has_fractions:
            return float_array(ExactPairs(self.left, self.right).squared_distances())
        if not is_sparse(self.left):
            from scipy.spatial.distance import cdist  # slow to import, and often not needed

            return np.asarray(cdist(self.left, self.right, "sqeuclidean"))
        norms = self.left.power(2).sum(axis=1)[:, None] + self.right.power(2).sum(axis=1)
        distances = np.asarray(norms - 2 * self.inner())
        rows, columns = np.nonzero(~(distances > norms / 16))
        distances[rows, columns] = (self.left[rows] - self.right[columns]).power(2).sum(axis=1)
        return distances

    def gaussian(self, gamma: Number) -> Array:
        return np.asarray(np.exp(-nearest_float(gamma) * self.squared_distances()))

    def precomputed(self) -> Array:
        return stored_block(self.left, self.right, float_array, nearest_float(self.left.shift))

    def table(self, function: Callable[[Any, Any], int]) -> Array:
        return float_array(ExactPairs(self.left, self.right).table(function))

    @property
    def _has_fractions(self) -> bool:
        return object in (self.left.dtype, self.right.dtype)
