"""The rows that a search runs on, and the way back to the problem's own rows."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.kernels import Linear
from svmref.kernels.points import Points, row_keys
from svmref.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Twins:
    """Repeats of a labelled point act as one row with the sum of their C. Rows with C = 0 drop out.

    Attributes:
        rows: one of the problem's rows for each group.
        costs: the C of each group.
        group: for each of the problem's rows, its group; any group where C = 0.
        own_costs: the C of each of the problem's rows.
        share: for each of the problem's rows, its part of the group's α.
    """

    rows: Array
    costs: Array
    group: Array
    own_costs: Array
    share: Array

    def alpha(self, beta: Array) -> Array:
        """The problem's α. A group at its C puts each member exactly at its own."""
        size = np.abs(beta)[self.group]
        return np.where(size == self.costs[self.group], self.own_costs, size * self.share)


def merge_twins(problem: Problem) -> Twins:
    """Group the rows. Repeats make the free rows' system large and singular.

    A linear problem is solved through its columns, so there they are not worth looking for.
    """
    costs, hard = float_array(problem.costs), problem.is_hard
    counted = np.flatnonzero(costs > 0)
    group = np.zeros(problem.n, dtype=np.intp)
    if problem.kernel == Linear() or _all_differ(problem.points):
        group[counted] = np.arange(len(counted))
    else:
        keys = list(zip(row_keys(problem.points), problem.y.tolist(), hard.tolist(), strict=True))
        numbers: dict[Hashable, int] = {}
        group[counted] = [numbers.setdefault(keys[row], len(numbers)) for row in counted]
    rows = counted[np.unique(group[counted], return_index=True)[1]]
    weights = np.where(np.isinf(costs), 1.0, costs)
    share = weights / np.bincount(group, weights)[group]
    return Twins(rows, np.bincount(group, costs), group, costs, share)


def _all_differ(points: Points) -> bool:
    """A quick test for dense floats: rows with different projections are different."""
    if not isinstance(points, np.ndarray) or points.dtype != np.float64:
        return False
    projections = np.einsum("ij,j->i", points, np.sin(1.0 + np.arange(points.shape[1])))
    return len(np.unique(projections)) == len(points)
