"""The Karush–Kuhn–Tucker conditions, term by term, in the units of the margins."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.rationals import Array, objects, to_fmpq
from svmref.problems.program import Program


def margins_of(
    program: Program, scores: Bounds, b: Fraction, spread: Fraction = Fraction(0)
) -> Bounds:
    """m_k = sign_k·(score of its row + b_group). Two groups have the biases b ± spread."""
    biases = scores.enclose(objects([to_fmpq(b + spread), to_fmpq(b - spread)]))
    return (scores[program.rows] + biases[program.groups]).signed(program.signs)


def ridge_slacks(program: Program, alpha: Bounds) -> Bounds:
    """ρ·α: the slack that α implies under a curved loss, such as α/(2C) under squared hinge."""
    if not program.loss.curvature:
        return alpha.enclose(np.zeros(len(alpha)))
    ratios = _only(alpha, program.is_soft) / np.where(program.is_soft, program.costs, 1)
    return ratios * program.loss.curvature


def residuals(program: Program, alpha: Array, margins: Bounds) -> Bounds:
    """r_k = m_k − target_k + ρ_k·α_k: how fast the dual falls as α_k rises."""
    if not program.loss.curvature:
        return margins - program.targets
    return margins - program.targets + ridge_slacks(program, margins.enclose(alpha))


def violations(residual: Bounds, *, may_rise: Array, may_fall: Array) -> Bounds:
    """By how much each term breaks KKT: an α that may rise needs r ≥ 0, one that may fall r ≤ 0."""
    return _only(-residual, may_rise).maximum(_only(residual, may_fall)).maximum(0)


def _only(values: Bounds, terms: Array) -> Bounds:
    zero = values.enclose(0).lo
    return Bounds(np.where(terms, values.lo, zero), np.where(terms, values.hi, zero))
