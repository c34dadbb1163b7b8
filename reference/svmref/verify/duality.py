"""Weak duality: any feasible α and any (w, b) enclose the optimum between them.

With m the margins of (w(α), b) and N = Σ α_i m_i, which is ‖w‖² (plus b² if that is penalised):

    dual    D = Σα − N/2 − Σ α_i²/(4C_i), the last sum under squared hinge only
    primal  P = s²N/2 + Σ C_i·loss(s·m_i), at the point s·(w, b)
    gap     P − D = (s − 1)²N/2 + Σ_i row_gap(s·m_i − 1)

Every row's gap is ≥ 0, so summing them loses nothing to cancellation.
"""

import math
from fractions import Fraction

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Array, Extended, exact_sum, float_array, rational
from svmref.problems.problem import Problem

_NEAR_CAP = 1 - 1e-9
_ROUNDING_ROOM = 1 + Fraction(1, 2**49)
"""Rescaling a little further keeps a margin of 1 above 1 after the floats' outward steps."""


def imbalance(problem: Problem, alpha: Array) -> Fraction:
    """Σ α_i y_i."""
    return exact_sum(alpha[problem.y > 0]) - exact_sum(alpha[problem.y < 0])


def squared_norm(alpha: Array, margins: Bounds) -> Interval:
    """N = Σ α_i m_i. The bias drops out since Σαy = 0 or b = 0, or else b = Σαy adds b²."""
    support: Array = alpha != 0
    return (margins[support] * alpha[support]).sum()


def dual_objective(problem: Problem, alpha: Array, margins: Bounds) -> Interval:
    """D(α), a lower bound on the optimum."""
    multipliers = margins.enclose(alpha)
    value = multipliers[alpha != 0].sum() - squared_norm(alpha, margins) * Fraction(1, 2)
    if problem.loss == "hinge":
        return value
    rows: Array = problem.is_soft & (alpha != 0)
    return value - (multipliers[rows].squared() / problem.costs[rows]).sum() * Fraction(1, 4)


def duality_gap(problem: Problem, alpha: Array, margins: Bounds) -> Extended:
    """An upper bound on the optimum minus D(α); inf if no multiple of (w, b) is feasible.

    Where C is huge, a margin just under 1 costs more than stretching (w, b) until it is 1.
    Any stretch gives a true bound, so which ones are tried affects only its tightness.
    """
    gap = _gap_at(problem, alpha, margins, Fraction(1))
    if gap == 0:
        return gap
    below_cap = float_array(alpha) < _NEAR_CAP * float_array(problem.costs)
    should_reach_one = problem.is_hard | (below_cap & (problem.loss == "hinge"))
    for rows in (should_reach_one, problem.is_hard):
        least = margins[rows].min().lo if rows.any() else math.inf
        if 0 < least < 1:
            stretch = (1 if margins.is_exact else _ROUNDING_ROOM) / rational(least)
            gap = min(gap, _gap_at(problem, alpha, margins, stretch))
    return gap


def _gap_at(problem: Problem, alpha: Array, margins: Bounds, stretch: Fraction) -> Extended:
    hard, soft = problem.is_hard, problem.is_soft
    if hard.any() and margins[hard].min().lo * stretch < 1:
        return math.inf
    excess = margins * stretch - 1
    row_gaps = _hinge_gaps if problem.loss == "hinge" else _squared_hinge_gaps
    total = row_gaps(excess[soft], alpha[soft], problem.costs[soft]).sum()
    total += (excess[hard] * alpha[hard]).sum()
    total += point(0) if stretch == 1 else squared_norm(alpha, margins) * ((stretch - 1) ** 2 / 2)
    return total.hi


def _hinge_gaps(excess: Bounds, alpha: Array, costs: Array) -> Bounds:
    """αt + C·max(0, −t) = max(αt, (α − C)·t), with t the margin's excess over 1."""
    return (excess * alpha).maximum(excess * (excess.enclose(alpha) - costs))


def _squared_hinge_gaps(excess: Bounds, alpha: Array, costs: Array) -> Bounds:
    """αt + C·ξ² + α²/(4C) = α·max(0, t) + (2Cξ − α)²/(4C), with ξ = max(0, −t)."""
    slack = (-excess).maximum(0)
    mismatch = slack * costs * 2 - alpha
    return excess.maximum(0) * alpha + mismatch.squared() / costs * Fraction(1, 4)
