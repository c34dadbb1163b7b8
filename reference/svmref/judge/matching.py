"""From support vectors without row numbers to one α a row."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array, float_array, fraction_array, objects, rational
from svmref.kernels.points import GramRows, Points, row_keys
from svmref.problems.problem import Problem


class Unmatched(Exception):
    """A support vector is no training row of the class that its coefficient's sign names."""

    def __init__(self, index: int) -> None:
        super().__init__(index)
        self.index = index


def matched_alpha(problem: Problem, vectors: Points, dual_coef: Array, precision: str) -> Array:
    """α for support vectors that are training rows, as given or rounded to `precision`."""
    with suppress(Unmatched):
        alpha = spread(problem, _keys(problem.points, None), _keys(vectors, None), dual_coef)
        # Far above C, a row has most likely been given the share of one that rounds to it too.
        if (alpha <= 1.001 * float_array(problem.caps)).all():
            return alpha
    return spread(problem, _keys(problem.points, precision), _keys(vectors, precision), dual_coef)


def spread(
    problem: Problem,
    keys_of_rows: Sequence[Hashable],
    keys_of_vectors: Sequence[Hashable],
    dual_coef: Array,
) -> Array:
    """α, given a key for each training row and for each support vector.

    Equal rows of one class act as one row with the sum of their C. So their total α is shared
    in proportion to C, which meets the KKT conditions if any sharing does.
    """
    twins = defaultdict(list)
    for row, key in enumerate(keys_of_rows):
        twins[key, bool(problem.y[row] > 0)].append(row)
    totals: dict[tuple[Hashable, bool], list[Any]] = defaultdict(list)
    for index, (key, value) in enumerate(zip(keys_of_vectors, dual_coef.tolist(), strict=True)):
        if value != 0 and (key, value > 0) not in twins:
            raise Unmatched(index)
        if value != 0:
            totals[key, value > 0].append(abs(value))
    alpha = objects([0.0] * problem.n)
    for group, values in totals.items():
        rows = twins[group]
        alone = len(rows) == len(values) == 1
        alpha[rows] = values if alone else _shares(problem, rows) * sum(map(rational, values))
    return float_array(alpha) if dual_coef.dtype == np.float64 else fraction_array(alpha)


def _shares(problem: Problem, rows: list[int]) -> Array:
    hard = problem.is_hard[rows]
    weights = fraction_array(hard * 1 if hard.any() else problem.costs[rows])
    weights = weights if weights.any() else weights + 1
    return np.asarray(weights / weights.sum())


def _keys(points: Points, precision: str | None) -> list[Hashable]:
    table = points.matrix if isinstance(points, GramRows) else points
    if precision is None or isinstance(table, tuple):
        return row_keys(table)
    with np.errstate(over="ignore"):
        if isinstance(table, np.ndarray):
            return row_keys(float_array(table).astype(precision))
        rounded = sparse.csr_array(table.astype(precision))
    rounded.eliminate_zeros()
    return row_keys(rounded)
