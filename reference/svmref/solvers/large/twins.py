"""The rows that a search runs on, and the way back to the program's own terms."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.kernels import Linear
from svmref.kernels.points import Points, count, row_keys
from svmref.problems.program import Program


@dataclass(frozen=True, eq=False)
class Twins:
    """Terms that ask the same of the same point act as one, with the sum of their C.

    Terms with C = 0 drop out. What is left are the rows of the search.

    Attributes:
        terms: one of the program's terms for each row.
        costs: the C of each row.
        row: for each of the program's terms, its row; any row where C = 0.
        own_costs: the C of each of the program's terms.
        share: for each of the program's terms, its part of the row's α, under a curved loss.
        before: for each of the program's terms, the caps of its earlier twins; None under
            a curved loss.
    """

    terms: Array
    costs: Array
    row: Array
    own_costs: Array
    share: Array
    before: Array | None

    def alpha(self, beta: Array) -> Array:
        """The program's α. Twins with caps fill up in turn, which leaves few support vectors."""
        size = np.abs(beta)[self.row]
        if self.before is None:
            return np.asarray(size * self.share)
        filled = (size - self.before).clip(0, self.own_costs)
        return np.where(size == self.costs[self.row], self.own_costs, filled)


def merge_twins(program: Program) -> Twins:
    """Merge the terms. Repeats make the free rows' system large and singular.

    A linear problem is solved through its columns, so there they are not worth looking for.
    """
    costs = float_array(program.costs)
    counted = np.flatnonzero(costs > 0)
    row = np.zeros(len(program), dtype=np.intp)
    if program.kernel == Linear() or _all_differ(program.points):
        row[counted] = np.arange(len(counted))
    else:
        points = row_keys(program.points)
        demands = (program.signs, float_array(program.targets), program.groups, program.is_hard)
        keys = list(
            zip(
                [points[i] for i in program.rows], *(each.tolist() for each in demands), strict=True
            )
        )
        numbers: dict[Hashable, int] = {}
        row[counted] = [numbers.setdefault(keys[term], len(numbers)) for term in counted]
    terms = counted[np.unique(row[counted], return_index=True)[1]]
    weights = np.where(np.isinf(costs), 1.0, costs)
    share = weights / np.bincount(row, weights)[row]
    before = None if program.loss.curvature else _sums_before(row, costs)
    return Twins(terms, np.bincount(row, costs), row, costs, share, before)


def _sums_before(row: Array, costs: Array) -> Array:
    before, so_far = np.zeros(len(row)), np.zeros(len(row))
    for term in np.flatnonzero(np.bincount(row)[row] > 1).tolist():
        before[term] = so_far[row[term]]
        so_far[row[term]] += costs[term]
    return before


def _all_differ(points: Points) -> bool:
    """A quick test for dense floats: rows with different projections are different."""
    if not isinstance(points, np.ndarray) or points.dtype != np.float64:
        return False
    projections = np.einsum("ij,j->i", points, np.sin(1.0 + np.arange(points.shape[1])))
    return len(np.unique(projections)) == count(points)
