"""What a precision does to a score Σ_j c_j·K(z, x_j) + b, and so how much it may excuse.

The sum is replayed in that precision, one sign after the other, which is the worst of the usual
orders. Another solver rounds differently, so the deviation σ of such errors is estimated too.
The result is a threshold, not a bound to be certified, so plain floats compute it.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Extended, Number, float_array, nearest_float
from svmref.arithmetic.tables import float_table, map_values
from svmref.kernels import Kernel
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.points import Points, count, take
from svmref.problems.formulation import Formulation
from svmref.verify.scores import Expansion

EPSILON = {"float64": 2.0**-52, "float32": 2.0**-23}
SMALLEST_NORMAL = {"float64": 2.0**-1022, "float32": 2.0**-126}

_WORST_OF_MANY = 6
"""In deviations, for the worst of many rows: one error in 500 million is larger."""
_ONE_ALONE = 3
"""In deviations, for the one error in b, even if b was computed from a single row."""
_OTHER_ORDER = 2
"""Errors that lean one way differ by up to this factor from one order of summing to another."""
_ONE_ADDITION = 0.22
"""The deviation of one rounding, in units of ε times the rounded value."""
_LONG_RUN = 16
"""The most by which a solver's many updates of one coefficient may multiply its rounding."""
_MILD_CANCELLATION = 256
"""‖x‖² + ‖z‖² − 2⟨x, z⟩ may lose 8 bits. More is a fault, which centring the data avoids."""
_BLOCK_PAIRS = 100_000


@dataclass(frozen=True)
class Allowance:
    """How far rounding may move scores.

    Attributes:
        one: the score of any one row.
        typical: the root mean square of that over the rows, which a few outliers do not decide.
        shared: the scores of all rows alike.
    """

    one: Extended
    typical: Extended
    shared: Extended


def allowance_of(
    problem: Formulation, dual_coef: Array, b: Number, precision: str, points: Points | None = None
) -> Allowance:
    """The allowance of a model with a coefficient for each row, at `points` (default: the rows).

    It is inf where the precision overflows.
    """
    points = problem.points if points is None else points
    w = _in_order_of_sign(problem, float_array(dual_coef), precision)
    parts = min(count(points), 1 + count(points) * len(w.coefficients) // _BLOCK_PAIRS)
    blocks = (take(points, rows) for rows in np.array_split(np.arange(count(points)), parts))
    with np.errstate(all="ignore"):
        drift = _seen_drift(problem, float_array(dual_coef), precision)
        errors = [_errors(w, nearest_float(b), drift, block, precision) for block in blocks]
        replayed, deviation = np.concatenate(errors, axis=1)
        deviation = np.hypot(deviation, EPSILON[precision] * _largest_slack(problem, dual_coef))
        each = np.maximum(_WORST_OF_MANY * deviation, _OTHER_ORDER * abs(replayed))
        shared = np.maximum(_ONE_ALONE * deviation.mean(), _OTHER_ORDER * abs(replayed.mean()))
    sizes = (each.max(), math.hypot(*each) / math.sqrt(len(each)), shared)
    return Allowance(*(float(size) if math.isfinite(size) else math.inf for size in sizes))


def drift_of_sums(precision: str) -> Fraction:
    """ε^(2/3): the share of Σα by which a long run of rounded steps may move a sum."""
    return Fraction(EPSILON[precision] ** (2 / 3))


def _seen_drift(problem: Formulation, dual_coef: Array, precision: str) -> float:
    """How far a long run has moved the coefficients, unknown to the solver's own gradient.

    Their sum shows it, if that is prescribed and is off by no more than rounding. This is the
    drift of the largest one; the others are rounded in proportion to their size.
    """
    totals = problem.program.totals
    off = abs(dual_coef.sum() - nearest_float(sum(totals))) if totals else 0
    return float(off) if off <= float(drift_of_sums(precision)) * abs(dual_coef).sum() else 0.0


def _largest_slack(problem: Formulation, dual_coef: Array) -> float:
    """Under a squared loss α/(2C) is added to a score, and is rounded as α and the target are."""
    program, soft = problem.program, problem.program.is_soft
    ratios = abs(float_array(dual_coef))[program.rows[soft]] / float_array(program.costs[soft])
    return float(program.loss.curvature * ratios.max(initial=0)) if program.loss.curvature else 0.0


def _in_order_of_sign(problem: Formulation, dual_coef: Array, precision: str) -> Expansion:
    """The terms of the sum. Where all coefficients underflow, any row may have had one."""
    if abs(dual_coef).max() < SMALLEST_NORMAL[precision]:
        dual_coef = np.full(problem.n, SMALLEST_NORMAL[precision])
    rows = np.concatenate([np.flatnonzero(dual_coef > 0), np.flatnonzero(dual_coef < 0)])
    constant = problem.program.constant
    kernel = problem.kernel + constant if constant else problem.kernel
    return Expansion(kernel, take(problem.points, rows), dual_coef[rows])


def _errors(w: Expansion, b: float, drift: float, points: Points, precision: str) -> Array:
    """For each point, the replayed error of its score, and the deviation of any such error."""
    given, held = (
        FloatPairs(_as_held(points, w.kernel, each), _as_held(w.centres, w.kernel, each))
        for each in ("float64", precision)
    )
    values = w.kernel.evaluate(given)
    terms = w.kernel.evaluate(held).astype(precision) * w.coefficients.astype(precision)
    sums = np.cumsum(terms, axis=1)
    replayed = (terms - values * w.coefficients).sum(axis=1) - _lost_in_adding(terms, sums).sum(
        axis=1
    )
    in_additions = _ONE_ADDITION * _lengths(sums.astype(np.float64))
    in_terms = _lengths(_term_errors(w, given, precision))
    in_gradient = (abs(b) + abs(sums[:, -1] + b)) * math.sqrt(_LONG_RUN + terms.shape[1])
    deviation = EPSILON[precision] * np.hypot(np.hypot(in_additions, in_terms), in_gradient)
    in_drift = drift * abs(values * w.coefficients).max(axis=1) / abs(w.coefficients).max() / 2
    return np.stack([replayed, np.hypot(deviation, in_drift)])


def _lost_in_adding(terms: Array, sums: Array) -> Array:
    """What each addition of a running sum rounds away, exactly (Knuth's two-sum)."""
    before, after, term = sums[:, :-1], sums[:, 1:], terms[:, 1:]
    added = after - before
    return np.asarray((before - (after - added)) + (term - added), dtype=np.float64)


def _term_errors(w: Expansion, pairs: FloatPairs, precision: str) -> Array:
    """The deviation of each term, in units of ε.

    A solver builds a term of size s in up to about s steps, and their errors add up like √s.
    """
    sizes = w.kernel.evaluate(_SizePairs(pairs.left, pairs.right, EPSILON[precision]))
    sizes = (w.kernel.total_degree * sizes + SMALLEST_NORMAL[precision]) * abs(w.coefficients)
    return np.asarray(sizes * np.minimum(1 + np.sqrt(sizes) / 4, _LONG_RUN))


def _as_held(points: Any, kernel: Kernel, precision: str) -> Any:
    """The points as a solver of this precision holds them. Only coordinates can be rounded."""
    if kernel.domain != "vectors":
        return points
    return map_values(lambda x: x.astype(precision).astype(np.float64), float_table(points))


@dataclass(frozen=True, eq=False)
class _SizePairs(FloatPairs):
    """For each primitive, the size that its rounding error is relative to."""

    epsilon: float

    def inner(self) -> Array:
        return FloatPairs(abs(self.left), abs(self.right)).inner()

    def gaussian(self, gamma: Number) -> Array:
        """K, times 1 plus what the exponent loses: by cancellation, and as the points move.

        Rounding moves their distance r by up to δ = ε·(‖x‖ + ‖z‖), so K is taken at r − δ.
        """
        g, r = nearest_float(gamma), np.sqrt(self.squared_distances())
        left, right = _lengths(self.left)[:, None], _lengths(self.right)
        delta = self.epsilon * (left + right)
        value = np.exp(-g * np.maximum(r - delta, 0) ** 2)
        by_cancellation = np.minimum(g * (left**2 + right**2), _MILD_CANCELLATION)
        by_moving = g * (r + delta) * (left + right) / 2
        return np.where(value == 0, 0.0, value * (1 + by_cancellation + by_moving))

    def precomputed(self) -> Array:
        return np.abs(super().precomputed())


def _lengths(table: Any) -> Array:
    """The Euclidean length of each row."""
    return np.asarray(np.sqrt((table**2).sum(axis=1)))
