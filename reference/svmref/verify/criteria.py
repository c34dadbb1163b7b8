"""The measurements behind the three criteria. Each returns an enclosure, and decides nothing."""

import math
from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, largest, point
from svmref.arithmetic.rationals import Array, Extended, float_array, is_infinite, nearest_float
from svmref.problems.problem import Problem
from svmref.verify.enclosure import Enclosure
from svmref.verify.kkt import residuals, violations
from svmref.verify.multipliers import Reach
from svmref.verify.verdict import Measurement

_ZERO = Fraction(0)


def kkt_violation(
    problem: Problem, alpha: Array, margins: Bounds, strict: Reach, lenient: Reach
) -> Measurement:
    """The largest KKT violation of a row: at most that under `strict`, at least under `lenient`."""
    residual = residuals(problem, alpha, margins)
    upper, lower = (
        violations(
            residual, may_rise=reach.may_rise(problem, alpha), may_fall=reach.may_fall(alpha)
        )
        for reach in (strict, lenient)
    )
    value = Interval(lower.max().lo, upper.max().hi)
    row = int(np.argmax(lower.lo if value.lo > 0 else upper.hi))
    margin, excess = float(margins.at(row)), float(residual.at(row))
    needed = f"{'at most' if excess > 0 else 'at least'} {margin - excess:.10g}"
    size, cost = float_array(alpha[[row]])[0], float_array(problem.costs[[row]])[0]
    detail = f"alpha = {size:.10g} with C = {cost:.10g} needs a margin y·f(x) of {needed}"
    if value.hi == 0:
        return Measurement("margin", "every row meets its KKT condition", value)
    return Measurement("margin", f"{detail}, and it is {margin:.10g}", value, row)


def primal_objective(
    problem: Problem, margins: Bounds, squared_norm: Interval, tol: Fraction
) -> Interval:
    """½‖w‖² + Σ C_i·loss(m_i), or the same after rescaling by a least margin in [1 − tol, 1).

    The lower one counts. Rescaled, no row has a loss. `squared_norm` includes a penalised b².
    """
    half_norm = largest(squared_norm, point(0)) * Fraction(1, 2)
    counted, soft, hard = problem.costs > 0, problem.is_soft, problem.is_hard
    slack = (-margins[soft] + 1).maximum(0)
    losses = slack if problem.loss == "hinge" else slack.squared()
    plain = half_norm + largest((losses * problem.costs[soft]).sum(), point(0))
    if not counted.any():
        return plain
    least = margins[counted].min()
    least_hard = margins[hard].min() if hard.any() else point(1)
    lo = min(plain.lo if least_hard.hi >= 1 else math.inf, _rescaled(half_norm.lo, least.hi, tol))
    hi = min(plain.hi if least_hard.lo >= 1 else math.inf, _rescaled(half_norm.hi, least.lo, tol))
    return Interval(lo, hi)


def _rescaled(half_norm: Extended, least_margin: Extended, tol: Fraction) -> Extended:
    if least_margin <= 0 or least_margin < 1 - tol:
        return math.inf
    return half_norm / min(least_margin, Fraction(1)) ** 2


def objective_excess(objective: Interval, optimum: Interval) -> Interval:
    """(P − P*)/P*, or P where P* = 0."""
    if optimum.hi == 0:
        return objective
    lo = math.inf if is_infinite(objective.lo) else objective.lo / optimum.hi - 1
    hi = math.inf if is_infinite(objective.hi) or optimum.lo == 0 else objective.hi / optimum.lo - 1
    return Interval(max(lo, _ZERO), max(hi, _ZERO))


def score_distance(scores: Bounds, optimal: Bounds, enclosure: Enclosure) -> Measurement:
    """min over optimal b of max_i |f_i − ⟨w*, φ_i⟩ − b|.

    With r the differences before b, the best b is their midrange, moved into the optimal set
    [b₁, b₂]. So the distance is max((max r − min r)/2, max r − b₂, b₁ − min r).
    """
    differences = difference(scores, optimal)
    top, bottom = differences.max(), differences.min()
    least_at_most, greatest_at_least = enclosure.inner_bias
    too_high = top - Interval(greatest_at_least, enclosure.bias.hi)
    too_low = Interval(enclosure.bias.lo, least_at_most) - bottom
    value = largest((top - bottom) * Fraction(1, 2), too_high, too_low, point(0))
    row = int(np.argmax(differences.lo) if too_high.lo >= too_low.lo else np.argmin(differences.hi))
    expected = optimal.at(row) + enclosure.bias
    ends = sorted({f"{nearest_float(end):.8g}" for end in (expected.lo, expected.hi)}, key=float)
    detail = f"the score is {float(scores.at(row)):.8g}, and the optimum's is {' to '.join(ends)}"
    return Measurement("score", detail, value, row)


def disagreement(names: tuple[str, str], first: Bounds, second: Bounds) -> Measurement:
    """The largest difference between two forms of one model."""
    sizes = abs(difference(first, second))
    row = int(np.argmax(sizes.lo))
    a, b = float(first.at(row)), float(second.at(row))
    detail = (
        f"the model disagrees with itself: its {names[0]} gives {a:.10g}, its {names[1]} {b:.10g}"
    )
    return Measurement("consistency", detail, sizes.max(), row)


def difference(first: Bounds, second: Bounds) -> Bounds:
    """first − second, exactly if either is exact."""
    return second.enclose(first) - second if second.is_exact else first - second


def joined(first: Bounds, second: Bounds) -> Bounds:
    """One vector after the other, in the arithmetic of the first."""
    second = first.enclose(second)
    return Bounds(np.concatenate([first.lo, second.lo]), np.concatenate([first.hi, second.hi]))
