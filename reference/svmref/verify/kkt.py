"""The Karush–Kuhn–Tucker conditions, row by row, in margin units."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.rationals import Array
from svmref.problems.problem import Problem


def margins_of(problem: Problem, scores: Bounds, b: Fraction) -> Bounds:
    """m_i = y_i·(⟨w, φ(x_i)⟩ + b)."""
    return (scores + b).signed(problem.y)


def residuals(problem: Problem, alpha: Array, margins: Bounds) -> Bounds:
    """r_i = m_i − 1, plus α_i/(2C_i) under squared hinge: the slope of the dual along α_i."""
    if problem.loss == "hinge":
        return margins - 1
    soft = problem.is_soft
    ratios = margins.enclose(np.where(soft, alpha, 0)) / np.where(soft, problem.costs, 1)
    return margins - 1 + ratios * Fraction(1, 2)


def violations(residual: Bounds, *, may_rise: Array, may_fall: Array) -> Bounds:
    """By how much each row breaks KKT: an α that may rise needs r ≥ 0, one that may fall r ≤ 0."""
    return _only(-residual, may_rise).maximum(_only(residual, may_fall)).maximum(0)


def _only(values: Bounds, rows: Array) -> Bounds:
    zero = values.enclose(0).lo
    return Bounds(np.where(rows, values.lo, zero), np.where(rows, values.hi, zero))
