"""A precomputed kernel is certified as (K + Kᵀ)/2 + εI. What ε may be, and what it can change."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, exact_sum, float_array, nearest_float, rational
from svmref.errors import InvalidCertificate
from svmref.kernels.pairs import DiagonalPairs, FloatPairs
from svmref.kernels.points import GramRows
from svmref.problems.program import Program
from svmref.verify.psd.check import is_certainly_psd, rounding_shift_limit

_COARSEST_EPSILON = 2.0**-23
"""A certificate does not say how its matrix was rounded: at worst to float32, or to 8 digits."""
_MAX_MARGIN_EFFECT = Fraction(1, 1000)


def require_legal_kernel(program: Program) -> None:
    """Duality needs a PSD kernel. Only a precomputed one can fail to be."""
    points = program.points
    if not isinstance(points, GramRows):
        return
    if points.shift > rounding_shift_limit(points.matrix, _COARSEST_EPSILON):
        raise InvalidCertificate("the shift of the precomputed kernel is more than rounding")
    if not is_certainly_psd(points.matrix, points.shift):
        raise InvalidCertificate("the precomputed kernel cannot be shown positive semidefinite")


def hangs_on_shift(program: Program, alpha: Array) -> bool:
    """Whether ε may be what separates the hard rows: any data are separable once ε > 0."""
    if not isinstance(program.points, GramRows) or program.points.shift == 0:
        return False
    return (
        _diagonal_change(program) * exact_sum(np.abs(alpha[program.is_hard])) > _MAX_MARGIN_EFFECT
    )


def repair_effect(program: Program, alpha: Array) -> float:
    """How far a training score moves from K as given to (K + Kᵀ)/2 + εI, in plain floats."""
    points = program.points
    if not isinstance(points, GramRows):
        return 0.0
    sizes = np.bincount(program.rows, np.abs(float_array(alpha)))
    rows, columns = (GramRows(m, points.rows, False) for m in (points.matrix, points.matrix.T))
    with np.errstate(all="ignore"):
        given, transposed = (
            program.kernel.evaluate(FloatPairs(p, points)) for p in (rows, columns)
        )
        by_asymmetry = (np.abs(given - transposed) @ sizes).max()
        return float(by_asymmetry + nearest_float(_diagonal_change(program)) * sizes.max())


def _diagonal_change(program: Program) -> Fraction:
    """ε itself, unless the matrix stands inside a larger kernel expression."""
    points: Any = program.points
    shifted, given = DiagonalPairs(points), DiagonalPairs(replace(points, shift=Fraction(0)))
    return rational(np.abs(program.kernel.evaluate(shifted) - program.kernel.evaluate(given)).max())
