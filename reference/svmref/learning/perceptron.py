"""Rosenblatt's perceptron in primal and in kernel form, and Novikoff's mistake bound."""

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from svmref.arithmetic.arrays import frozen
from svmref.arithmetic.rationals import (
    Array,
    Number,
    float_array,
    fmpq_array,
    fraction_array,
    nearest_float,
    to_fmpq,
)
from svmref.errors import InputError, Undecided
from svmref.kernels import Kernel, Linear
from svmref.kernels.pairs import ExactPairs, FloatPairs
from svmref.kernels.points import Points, as_points, count, take
from svmref.problems.labels import signs_and_classes
from svmref.problems.problem import Problem
from svmref.theory.arguments import inverse_margin_squared, nonnegative, require_within, whole
from svmref.theory.radius import largest_squared_norm

MAX_EXACT_ENTRIES = 10_000_000  # of X, in the exact primal form
_CACHED_VALUES = 10_000_000  # kernel values kept between updates
_WIDEST_BLOCK = 4096


class Update(NamedTuple):
    """One mistake: its pass through the data and its row, both counted from 0."""

    epoch: int
    row: int


@dataclass(frozen=True, eq=False)
class PerceptronRun:
    """What the perceptron did. Numbers are Fractions if `exact`, else float64.

    Attributes:
        trace: every update, in order.
        passes: the passes made, the last and clean one included.
        converged: whether a pass made no update. If not, that alone proves nothing of the data.
        alpha: the number of updates on each row.
        w: Σ α_i y_i x_i; None in kernel form.
        b: c·Σ α_i y_i.
    """

    trace: tuple[Update, ...]
    passes: int
    converged: bool
    alpha: Array
    w: Array | None
    b: Fraction | float
    exact: bool
    kernel: Kernel
    _points: Points = field(repr=False)
    _signs: Array = field(repr=False)

    @property
    def updates(self) -> tuple[int, ...]:
        """The row of each update, in order."""
        return tuple(update.row for update in self.trace)

    @property
    def mistakes(self) -> int:
        """M = Σ α_i."""
        return len(self.trace)

    def decision_function(self, Z: Any) -> Array:
        """f(z) = Σ α_i y_i K(x_i, z) + b for each row z."""
        fresh = as_points(self.kernel, Z, "Z", like=self._points)
        if self.w is not None and not self.exact:
            return np.asarray(_table(fresh, exact=False) @ self.w + self.b)
        used = np.flatnonzero(self.alpha)
        values = _kernel_values(self.kernel, fresh, take(self._points, used), self.exact)
        scores = values @ _numbers((self.alpha * self._signs)[used], self.exact)
        return np.asarray((fraction_array(scores) if self.exact else scores) + self.b)


def perceptron(
    X: Any,
    y: Any,
    *,
    kernel: Kernel | None = None,
    bias: bool | Number = False,
    max_passes: int = 1000,
    exact: bool | None = None,
) -> PerceptronRun:
    """From w = 0 and b = 0, cycle through the rows; when y·f(x) ≤ 0, add y·x to w and c·y to b.

    With a `kernel` it runs in dual form, adding 1 to α_i instead. `bias` is the constant c ≥ 0,
    or True for 1; it amounts to the kernel K + c. It stops after a pass without an update.
    By default the arithmetic is exact unless X holds floats or the kernel is irrational;
    `exact=True` takes floats as the rationals that they are.
    """
    K, c = _kernel_or_linear(kernel), _bias_constant(bias)
    budget = whole(max_passes, "max_passes", least=1)
    points = as_points(K, X)
    n = count(points)
    if n == 0:
        raise InputError("X has no rows")
    signs, _ = signs_and_classes(y, n)
    if exact is None:
        exact = K.is_rational and not _holds_floats(K, X)

    step = to_fmpq(c) if exact else nearest_float(c)
    with np.errstate(over="ignore", invalid="ignore"):
        sample = points, signs, step, exact
        form = _Primal(*sample) if kernel is None else _Dual(K, *sample)
        trace, passes, converged = _cycle(n, form.margins, form.update, budget)

    alpha = frozen(np.bincount([update.row for update in trace], minlength=n))
    b = c * int(alpha @ signs)
    w = None
    if isinstance(form, _Primal):
        w = frozen(fraction_array(form.w) if exact else form.w)
    return PerceptronRun(
        trace,
        passes,
        converged,
        alpha,
        w,
        b if exact else nearest_float(b),
        exact,
        K,
        points,
        signs,
    )


def novikoff_bound(margin: Number, *, radius: Number = 1) -> Fraction:
    """R²/γ²: the most updates, in any order, if ‖x‖ ≤ R and some unit u has y·⟨u, x⟩ ≥ γ."""
    return inverse_margin_squared(margin, radius)


def mistake_bound(
    X: Any, y: Any, *, kernel: Kernel | None = None, bias: bool | Number = False
) -> Fraction:
    """R²/γ² for this sample, with R² = max K(x, x) and γ the certified hard margin without bias.

    With a bias, both are those of the kernel K + c. The value is exact where the oracle solves
    exactly, and otherwise the upper end of a certified enclosure. Raises NotSeparable.
    """
    from svmref.oracle.solve import solve  # the perceptron itself needs no solver

    K, c = _kernel_or_linear(kernel), _bias_constant(bias)
    problem = Problem(X, y, kernel=K + c if c else K, C=math.inf, bias="none")
    optimum = solve(problem)
    if optimum.shift:
        raise Undecided("the matrix is a kernel only up to rounding, so it has no mistake bound")
    squared_norm = 2 * Fraction(optimum.objective.hi)  # ‖w‖² = 1/γ²
    return largest_squared_norm(problem) * squared_norm


class _Primal:
    """The state (w, b)."""

    def __init__(self, points: Points, signs: Array, step: Any, exact: bool) -> None:
        self.table, self.signs, self.step = _table(points, exact), _numbers(signs, exact), step
        self.w, self.b = _numbers(np.zeros(self.table.shape[1]), exact), 0
        if not exact:  # no score exceeds the number of updates times Σ‖x‖² + c
            entries = self.table.ravel() if isinstance(self.table, np.ndarray) else self.table.data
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


class _Dual:
    """The state y_j·f(x_j) of every row j. An update on i adds y_i·y_j·(K(x_i, x_j) + c) to it."""

    def __init__(
        self, kernel: Kernel, points: Points, signs: Array, step: Any, exact: bool
    ) -> None:
        y = _numbers(signs, exact)

        def change(row: int) -> Array:
            column = _kernel_values(kernel, points, take(points, np.array([row])), exact).ravel()
            return np.asarray(y[row] * y * (column + step))

        self.change = lru_cache(_CACHED_VALUES // len(y))(change)
        self.state = _numbers(np.zeros(len(y)), exact)

    def margins(self, rows: slice) -> Array:
        return self.state[rows]

    def update(self, row: int) -> None:
        self.state = _finite(self.state + self.change(row))


def _cycle(
    n: int, margins: Callable[[slice], Array], update: Callable[[int], None], max_passes: int
) -> tuple[tuple[Update, ...], int, bool]:
    """Visit the rows in order, updating on each that has no positive margin.

    Rows are scored a block at a time, and scoring resumes right after each mistake, so the width
    of a block affects the speed alone.
    """
    trace: list[Update] = []
    width = 1
    for epoch in range(max_passes):
        before, row = len(trace), 0
        while row < n:
            block = margins(slice(row, row + width))
            first = int((block > 0).argmin())
            if block[first] > 0:
                row, width = row + width, min(2 * width, _WIDEST_BLOCK)
                continue
            update(row + first)
            trace.append(Update(epoch, row + first))
            row, width = row + first + 1, min(width // 2 + 2 * first + 1, _WIDEST_BLOCK)
        if len(trace) == before:
            return tuple(trace), epoch + 1, True
    return tuple(trace), max_passes, False


def _kernel_or_linear(kernel: object) -> Kernel:
    if kernel is None:
        return Linear()
    if not isinstance(kernel, Kernel):
        raise InputError(f"kernel must be None or one of svmref.kernels, not {kernel!r:.60}")
    return kernel


def _bias_constant(bias: bool | Number) -> Fraction:
    if isinstance(bias, str):
        raise InputError(f"bias must be False, True or a constant c ≥ 0, not {bias!r}")
    return nonnegative(bias, "bias")


def _holds_floats(kernel: Kernel, X: Any) -> bool:
    if kernel.domain in ("sets", "strings"):
        return False
    array = X if hasattr(X, "tocsr") else np.asarray(X)
    if array.dtype == object or not hasattr(X, "shape"):
        return any(isinstance(v, float | np.floating) for v in np.asarray(X, dtype=object).flat)
    return bool(array.dtype.kind == "f")


def _numbers(values: Array, exact: bool) -> Array:
    return fmpq_array(values) if exact else float_array(values)


def _table(points: Any, exact: bool) -> Any:
    if exact:
        require_within(math.prod(points.shape), MAX_EXACT_ENTRIES, "entries (try exact=False)")
        return fmpq_array(points if isinstance(points, np.ndarray) else points.toarray())
    return float_array(points) if isinstance(points, np.ndarray) else points


def _kernel_values(kernel: Kernel, left: Points, right: Points, exact: bool) -> Array:
    return kernel.evaluate(ExactPairs(left, right) if exact else FloatPairs(left, right))


def _finite(values: Array) -> Array:
    if values.dtype != object and not np.isfinite(values).all():
        raise InputError("the scores could overflow float64; rescale X, or pass exact=True")
    return values
