"""Σ_j c_j K(z_i, x_j) in split floats, for sums that cancel too much for plain ones.

That is some twenty times slower than floats, and as many times faster than balls.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NoReturn

import numpy as np
from flint import arb

from svmref.arithmetic.balls import ball_bounds, working_precision
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.deadline import require_time
from svmref.arithmetic.float_balls import FloatBalls, split_product
from svmref.arithmetic.float_mode import require_ieee_arithmetic
from svmref.arithmetic.rationals import Array, Number, objects, to_fmpq
from svmref.arithmetic.rounding import UNIT, Floats, upper
from svmref.arithmetic.split import Split
from svmref.kernels import Kernel
from svmref.kernels.points import Points
from svmref.verify.floats.tables import dense_if_cheaper, float_tables

_TILE_ROWS, _TILE_COLUMNS = 48, 256
_STEPS_PER_UNIT, _TABLE_SIZE = 2**16, 2**11
"""Two tables of so many entries give e^t at every step of t down to −64."""
_LEAST_EXPONENT, _LEAST_VALUE = -63.0, 2.0**-90
"""Below that exponent, e^t is only known to be under that value."""


def split_scores(kernel: Kernel, points: Points, centres: Points, coefficients: Array) -> Bounds:
    """Enclose the score of each point, for exact coefficients. May raise OverflowError."""
    require_ieee_arithmetic()
    z, x = (
        dense_if_cheaper(*float_tables(points, centres)) if kernel.domain == "vectors" else (0, 0)
    )
    if not (isinstance(z, np.ndarray) and isinstance(x, np.ndarray)):
        raise OverflowError("split floats take dense vectors only")
    with np.errstate(all="ignore"):
        left, right, c = _Vectors.of(z), _Vectors.of(x), Split.enclosing(coefficients)
        ends = [
            _scores(kernel, left[top : top + _TILE_ROWS], right, c).rounded().ends()
            for top in range(0, len(z), _TILE_ROWS)
        ]
    return Bounds(*np.concatenate(ends, axis=1))


@dataclass(frozen=True)
class _Vectors:
    table: Floats
    squared_norms: Split

    @staticmethod
    def of(table: Floats) -> "_Vectors":
        entries = Split.enclosing(table)
        return _Vectors(table, (entries * entries).row_sums())

    def __getitem__(self, rows: slice) -> "_Vectors":
        return _Vectors(self.table[rows], self.squared_norms[rows])


def _scores(kernel: Kernel, points: _Vectors, centres: _Vectors, c: Split) -> Split:
    require_time()
    total = Split.enclosing(np.zeros(len(points.table)))
    for start in range(0, len(centres.table), _TILE_COLUMNS):
        columns = slice(start, start + _TILE_COLUMNS)
        total += (
            kernel.evaluate(_SplitPairs(points, centres[columns])) * c[None, columns]
        ).row_sums()
    return total


@dataclass(frozen=True)
class _SplitPairs:
    """The primitives of a kernel on vectors. A constant broadcasts."""

    left: _Vectors
    right: _Vectors

    def constant(self, value: Number) -> Split:
        return Split.enclosing(objects([to_fmpq(value)]))

    def inner(self) -> Split:
        return Split.of(*split_product(self.left.table, self.right.table.T))

    def gaussian(self, gamma: Number) -> Split:
        rate = self.constant(-gamma)
        norms = (rate * self.left.squared_norms)[:, None] + rate * self.right.squared_norms
        return split_exp(norms + self.constant(2) * self.constant(gamma) * self.inner())

    def precomputed(self) -> NoReturn:
        raise OverflowError("split floats take dense vectors only")

    def table(self, function: Callable[[Any, Any], int]) -> NoReturn:
        self.precomputed()


def split_exp(t: Split) -> Split:
    """e^t = e^(−steps/2¹⁶)·e^r for t ≤ 0: two table entries times 1 + r + r²/2 + r³/6 ± r⁴/16."""
    whole = t.rounded()
    is_far = whole.ends()[1] < _LEAST_EXPONENT
    steps = np.rint(-whole.mid.clip(_LEAST_EXPONENT, 0) * _STEPS_PER_UNIT)
    r = FloatBalls.exact(t.head) + FloatBalls.exact(steps / _STEPS_PER_UNIT) + t.tail
    mid, rad = np.where(is_far, 0.0, r.mid), np.where(is_far, 0.0, r.rad)
    size = np.abs(mid)
    if not (size + rad).max() <= 2**-10:
        raise OverflowError("the squared distances cancel too much for split floats")
    # Within 2⁻¹⁰ of 0, e^r has a slope under 2, and this polynomial rounds by under 4u·|r|.
    error = 2 * rad + size * (4 * UNIT + size * size * size / 16)
    growth = FloatBalls(mid + mid * mid * (0.5 + mid / 6), upper(error))
    coarse, fine = np.divmod(steps.astype(np.intp), _TABLE_SIZE)
    value = _powers(_TABLE_SIZE)[coarse] * _powers(1)[fine]
    tail = value.tail + value.rounded() * growth
    return Split(value.head, FloatBalls(tail.mid, upper(tail.rad + is_far * _LEAST_VALUE)))


@cache
def _powers(stride: int) -> Split:
    """e^(−k·stride/2¹⁶) for each k of a table, from Arb."""
    with working_precision(128):
        balls = objects((arb(-k * stride) / _STEPS_PER_UNIT).exp() for k in range(_TABLE_SIZE))
        ends = ball_bounds(balls, 128)
    lowest, width = Split.enclosing(ends.lo), Split.enclosing(ends.hi - ends.lo).rounded().ends()[1]
    return Split(lowest.head, FloatBalls(lowest.tail.mid, upper(lowest.tail.rad + width)))
