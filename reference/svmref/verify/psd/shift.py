"""A precomputed kernel is certified as (K + Kᵀ)/2 + εI. What ε may be, and what it can change."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.rationals import Array, exact_sum, float_array, nearest_float, rational
from svmref.errors import InvalidCertificate
from svmref.kernels.pairs import DiagonalPairs, FloatPairs
from svmref.kernels.points import GramRows
from svmref.problems.problem import Problem
from svmref.verify.psd.check import is_certainly_psd, rounding_shift_limit

_COARSEST_EPSILON = 2.0**-23
"""A certificate does not say how its matrix was rounded: at worst to float32, or to 8 digits."""
_MAX_MARGIN_EFFECT = Fraction(1, 1000)


def require_legal_kernel(problem: Problem) -> None:
    """Duality needs a PSD kernel. Only a precomputed one can fail to be."""
    points = problem.points
    if not isinstance(points, GramRows):
        return
    if points.shift > rounding_shift_limit(points.matrix, _COARSEST_EPSILON):
        raise InvalidCertificate("the shift of the precomputed kernel is more than rounding")
    if not is_certainly_psd(points.matrix, points.shift):
        raise InvalidCertificate("the precomputed kernel cannot be shown positive semidefinite")


def hangs_on_shift(problem: Problem, alpha: Array) -> bool:
    """Whether ε may be what separates the hard rows: any data are separable once ε > 0."""
    if problem.shift == 0:
        return False
    return (
        _diagonal_change(problem) * exact_sum(np.abs(alpha[problem.is_hard])) > _MAX_MARGIN_EFFECT
    )


def repair_effect(problem: Problem, alpha: Array) -> float:
    """How far a training score moves from K as given to (K + Kᵀ)/2 + εI, in plain floats."""
    points = problem.points
    if not isinstance(points, GramRows):
        return 0.0
    sizes = np.abs(float_array(alpha))
    rows, columns = (GramRows(m, points.rows, False) for m in (points.matrix, points.matrix.T))
    with np.errstate(all="ignore"):
        given, transposed = (
            problem.kernel.evaluate(FloatPairs(p, points)) for p in (rows, columns)
        )
        by_asymmetry = (np.abs(given - transposed) @ sizes).max()
        return float(by_asymmetry + nearest_float(_diagonal_change(problem)) * sizes.max())


def _diagonal_change(problem: Problem) -> Fraction:
    """ε itself, unless the matrix stands inside a larger kernel expression."""
    shifted, given = (DiagonalPairs(p.points) for p in (problem, problem.shifted(0)))
    return rational(np.abs(problem.kernel.evaluate(shifted) - problem.kernel.evaluate(given)).max())
