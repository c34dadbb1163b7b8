"""The measurements behind the three criteria. Each returns an enclosure, and decides nothing."""

import math
from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, largest, point
from svmref.arithmetic.rationals import (
    Array,
    float_array,
    is_infinite,
    nearest_float,
    objects,
    to_fmpq,
)
from svmref.judge.multipliers import Reach
from svmref.judge.verdict import Measurement
from svmref.problems.problem import Problem
from svmref.verify.enclosure import Enclosure
from svmref.verify.kkt import residuals, violations

_ZERO, _ONE = Fraction(0), Fraction(1)


def kkt_violation(
    problem: Problem, alpha: Array, margins: Bounds, strict: Reach, lenient: Reach
) -> Measurement:
    """The largest KKT violation of a row: at most that under `strict`, at least under `lenient`."""
    residual = residuals(problem.program, alpha, margins)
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

    The lower one counts. Rescaled by the least margin of all, no row has a loss; a hard row
    with a margin under 1 makes some rescaling necessary. `squared_norm` includes a penalised b².
    """
    half_norm = largest(squared_norm, point(0)) * Fraction(1, 2)
    counted, hard = problem.costs > 0, problem.is_hard
    if not counted.any():
        return half_norm
    least_hard = margins[hard].min() if hard.any() else point(1)
    with_loss = _objective_at(problem, margins, half_norm, _stretch(least_hard, tol))
    without_loss = _stretched_norm(half_norm, _stretch(margins[counted].min(), tol))
    return Interval(min(with_loss.lo, without_loss.lo), min(with_loss.hi, without_loss.hi))


def _stretch(least: Interval, tol: Fraction) -> Interval:
    """The factor s ≥ 1 that makes the least margin 1; inf if that is not within tol of 1."""
    ends = (least.hi, least.lo)
    return Interval(*(1 / min(m, _ONE) if m > 0 and m >= 1 - tol else math.inf for m in ends))


def _stretched_norm(half_norm: Interval, stretch: Interval) -> Interval:
    pairs = ((half_norm.lo, stretch.lo), (half_norm.hi, stretch.hi))
    return Interval(*(s if is_infinite(s) else value * s**2 for value, s in pairs))


def _objective_at(
    problem: Problem, margins: Bounds, half_norm: Interval, stretch: Interval
) -> Interval:
    """The objective of s·(w, b)."""
    if is_infinite(stretch.hi):
        return _stretched_norm(half_norm, stretch)
    soft = problem.is_soft
    factor = Bounds(objects([to_fmpq(stretch.lo)]), objects([to_fmpq(stretch.hi)]))
    slack = (-margins[soft] * factor + 1).maximum(0)
    losses = (slack if problem.loss == "hinge" else slack.squared()) * problem.costs[soft]
    return _stretched_norm(half_norm, stretch) + largest(losses.sum(), point(0))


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
    least_at_most, greatest_at_least = enclosure.inner_biases[0]
    too_high = top - Interval(greatest_at_least, enclosure.biases[0].hi)
    too_low = Interval(enclosure.biases[0].lo, least_at_most) - bottom
    value = largest((top - bottom) * Fraction(1, 2), too_high, too_low, point(0))
    row = int(np.argmax(differences.lo) if too_high.lo >= too_low.lo else np.argmin(differences.hi))
    expected = optimal.at(row) + enclosure.biases[0]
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
    return (first.exactly() if second.is_exact else first) - second


def joined(first: Bounds, second: Bounds) -> Bounds:
    """One vector after the other, in the arithmetic of the first."""
    second = first.enclose(second)
    return Bounds(np.concatenate([first.lo, second.lo]), np.concatenate([first.hi, second.hi]))
