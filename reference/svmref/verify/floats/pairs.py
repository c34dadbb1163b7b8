"""The primitives of a kernel expression in floats with error bounds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmref.arithmetic.float_balls import FloatBalls
from svmref.arithmetic.rationals import Number, float_array
from svmref.arithmetic.rounding import dot_error, upper
from svmref.arithmetic.tables import dense
from svmref.kernels.points import count
from svmref.verify.floats.gaussian import EXP_TAIL, gaussian_tiles
from svmref.verify.floats.tables import squared_norms, terms_per_row


def constant_ball(value: Number) -> FloatBalls:
    """Enclose one exact number. The result broadcasts."""
    nearest = np.asarray(float(value))
    return FloatBalls.exact(nearest) if float(value) == value else FloatBalls.nearest(nearest)


@dataclass(frozen=True, eq=False)
class BoundedPairs:
    """Every pair of a left and a right point."""

    left: Any
    right: Any

    def constant(self, value: Number) -> FloatBalls:
        return constant_ball(value)

    def inner(self) -> FloatBalls:
        size = dense(abs(self.left) @ abs(self.right).T)
        return FloatBalls(
            dense(self.left @ self.right.T), dot_error(size, terms_per_row(self.left))
        )

    def gaussian(self, gamma: Number) -> FloatBalls:
        tiles = gaussian_tiles(gamma, self.left, self.right)
        values = tiles.values(slice(None), slice(None))
        relative = tiles.row_error[:, None] + tiles.column_error
        return FloatBalls(values, upper(values * relative + EXP_TAIL))

    def precomputed(self) -> FloatBalls:
        """K_ij for a fresh point i; (K_ij + K_ji)/2 + shift·[i = j] for a training point."""
        rows, columns = self.left.rows, self.right.rows
        stored = float_array(self.left.matrix[np.ix_(rows, columns)])
        if not self.left.training:
            return FloatBalls.nearest(stored)
        mirrored = float_array(self.left.matrix[np.ix_(columns, rows)]).T
        symmetric = (FloatBalls.nearest(stored) + FloatBalls.nearest(mirrored)) * constant_ball(0.5)
        if not self.left.shift:
            return symmetric
        return symmetric + FloatBalls.nearest((rows[:, None] == columns) * float(self.left.shift))

    def table(self, function: Callable[[Any, Any], int]) -> FloatBalls:
        values = [[float(function(z, x)) for x in self.right] for z in self.left]
        return FloatBalls.nearest(np.array(values))


@dataclass(frozen=True, eq=False)
class BoundedDiagonal:
    """Each point paired with itself."""

    points: Any

    def constant(self, value: Number) -> FloatBalls:
        return constant_ball(value)

    def inner(self) -> FloatBalls:
        norms = squared_norms(self.points)
        return FloatBalls(norms, dot_error(norms, terms_per_row(self.points)))

    def gaussian(self, gamma: Number) -> FloatBalls:
        return FloatBalls.exact(np.ones(count(self.points)))

    def precomputed(self) -> FloatBalls:
        if not self.points.training:
            raise OverflowError("K(z, z) is not known for a fresh point of a precomputed kernel")
        stored = float_array(self.points.matrix[self.points.rows, self.points.rows])
        return FloatBalls.nearest(stored) + constant_ball(self.points.shift)

    def table(self, function: Callable[[Any, Any], int]) -> FloatBalls:
        return FloatBalls.nearest(np.array([float(function(z, z)) for z in self.points]))
