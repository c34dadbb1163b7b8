"""The fast path of `perceptron`: the steps of `textbook_perceptron`, found a block at a time.

Between two mistakes w does not change, so one matrix product scores many rows.
"""

import math
import sys
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, fmpq_array
from svmref.arithmetic.tables import dense, float_table, stored_values
from svmref.errors import InputError
from svmref.kernels import Kernel
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.pairs import ExactPairs
from svmref.kernels.points import Points, take
from svmref.theory.arguments import require_within

MAX_EXACT_ENTRIES = 10_000_000  # of X, in the exact primal form
_CACHED_VALUES = 10_000_000  # kernel values kept between updates
_WIDEST_BLOCK = 4096  # rows; wider blocks waste more after a mistake than they save in calls


class Update(NamedTuple):
    """One mistake: its pass through the data and its row, both counted from 0."""

    epoch: int
    row: int


class PrimalForm:
    """The state (w, b)."""

    def __init__(self, points: Points, signs: Array, step: Any, exact: bool) -> None:
        self.table, self.signs, self.step = as_table(points, exact), as_numbers(signs, exact), step
        self.w, self.b = as_numbers(np.zeros(self.table.shape[1]), exact), 0
        if not exact:  # no score exceeds the number of updates times Σ‖x‖² + c
            entries = stored_values(self.table).ravel()
            _finite(np.asarray((entries @ entries + step) * sys.maxsize))

    def margins(self, rows: slice) -> Array:
        scores: Array = self.table[rows].dot(self.w)
        scores += self.b
        scores *= self.signs[rows]
        return scores

    def update(self, row: int) -> None:
        y = self.signs[row]
        if isinstance(self.table, np.ndarray):
            self.w += y * self.table[row]
        else:
            stored = slice(*self.table.indptr[row : row + 2])
            self.w[self.table.indices[stored]] += y * self.table.data[stored]
        self.b += y * self.step


class DualForm:
    """The state y_j·f(x_j) of every row j. An update on i adds y_i·y_j·(K(x_i, x_j) + c) to it."""

    def __init__(
        self, kernel: Kernel, points: Points, signs: Array, step: Any, exact: bool
    ) -> None:
        y = as_numbers(signs, exact)

        def change(row: int) -> Array:
            column = kernel_values(kernel, points, take(points, np.array([row])), exact).ravel()
            return np.asarray(y[row] * y * (column + step))

        self.signs = y
        self.change = lru_cache(_CACHED_VALUES // len(y))(change)
        self.state = as_numbers(np.zeros(len(y)), exact)

    def margins(self, rows: slice) -> Array:
        return self.state[rows]

    def update(self, row: int) -> None:
        self.state = _finite(self.state + self.change(row))


def scan(form: PrimalForm | DualForm, max_passes: int) -> tuple[Update, ...]:
    """Visit the rows in order, updating on each mistake, until a whole pass makes none.

    Scoring resumes right after each mistake, so the width of a block affects the speed alone.
    It doubles after a clean block, and after a mistake it follows the distance between mistakes.
    """
    trace: list[Update] = []
    n, width = len(form.signs), 1
    for epoch in range(max_passes):
        before, start = len(trace), 0
        while start < n:
            is_right = form.margins(slice(start, start + width)) > 0
            clean = int(is_right.argmin())  # the rows before the first mistake, if there is one
            if is_right[clean]:
                start += width
                width = min(2 * width, _WIDEST_BLOCK)
            else:
                form.update(start + clean)
                trace.append(Update(epoch, start + clean))
                start += clean + 1
                width = min(width // 2 + 2 * clean + 1, _WIDEST_BLOCK)
        if len(trace) == before:
            break
    return tuple(trace)


def as_numbers(values: Array, exact: bool) -> Array:
    """The values as flint's rationals, or as floats."""
    return fmpq_array(values) if exact else float_array(values)


def as_table(points: Any, exact: bool) -> Any:
    """The points as a matrix of such numbers. Only floats stay sparse."""
    if exact:
        require_within(math.prod(points.shape), MAX_EXACT_ENTRIES, "entries (try exact=False)")
        return fmpq_array(dense(points))
    return float_table(points)


def kernel_values(kernel: Kernel, left: Points, right: Points, exact: bool) -> Array:
    """K(x, z) for each x of `left` and z of `right`, in such numbers."""
    return kernel.evaluate(ExactPairs(left, right) if exact else FloatPairs(left, right))


def _finite(values: Array) -> Array:
    if values.dtype != object and not np.isfinite(values).all():
        raise InputError("the scores could overflow float64; rescale X, or pass exact=True")
    return values
