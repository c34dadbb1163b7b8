"""Positive definiteness in floats, with every rounding error bounded.

A = LLᵀ + E is positive semidefinite for any L at all, provided that E is diagonally dominant.
LAPACK proposes L, as the Cholesky factor of A with a slightly lowered diagonal. It is not
trusted: the residual E is enclosed afterwards.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from svmref.arithmetic.float_balls import FloatBalls, accurate_product
from svmref.arithmetic.rationals import fraction_array
from svmref.arithmetic.rounding import UNIT, Floats, require_ieee_arithmetic, upper
from svmref.verify.psd.elimination import Shift, exact_rank

_ROWS_PER_BLOCK = 512


def diagonal_margin(order: int) -> float:
    """Return the fraction of the diagonal that is set aside to dominate the residual."""
    return 8 * (order + 2) * UNIT


def verified_cholesky(matrix: NDArray[Any], shift: Shift, *, room: int = 1) -> bool:
    """Return True only if (K + Kᵀ)/2 + shift·I is positive definite. False proves nothing.

    `room` multiplies the margin. What passes with room=2 passes with room=1 on another BLAS,
    unless that one's errors are several times as large.
    """
    try:
        require_ieee_arithmetic()
        with np.errstate(all="ignore"):
            target = _equilibrated(matrix, shift)
            lowered = target.mid.copy()
            lowered[np.diag_indices_from(lowered)] *= 1 - room * diagonal_margin(len(matrix))
            transposed, failure = lapack.dpotrf(lowered.T, clean=True, overwrite_a=True)
            return failure == 0 and residual_is_dominant(target, transposed.T)
    except OverflowError:
        return False


def verified_singular(matrix: NDArray[Any], *, room: int = 1) -> bool:
    """Return True only if K is symmetric and has a positive definite block as large as its rank.

    That block's Schur complement has rank 0, so K is PSD.
    """
    rank = exact_rank(matrix) if np.array_equal(matrix, matrix.T) else None
    if not rank:
        return rank == 0
    try:
        pivots = lapack.dpstrf(np.asarray(matrix, dtype=np.float64), tol=0)[1][:rank] - 1
    except OverflowError:
        return False
    return verified_cholesky(matrix[np.ix_(pivots, pivots)], Fraction(0), room=room)


def _equilibrated(matrix: NDArray[Any], shift: Shift) -> FloatBalls:
    """Enclose S(K + Kᵀ + 2·shift·I)S, where powers of two S bring the diagonal near 1."""
    entries = np.asarray(matrix, dtype=np.float64)
    mid = entries + entries.T
    rad = UNIT * np.abs(mid)
    if matrix.dtype != np.float64:
        rad += UNIT * np.abs(entries) + UNIT * np.abs(entries.T)
    shifted = (2 * (fraction_array(matrix.diagonal()) + shift)).astype(np.float64)
    np.fill_diagonal(mid, shifted)
    np.fill_diagonal(rad, UNIT * np.abs(shifted))
    halves = np.frexp(shifted)[1] // 2
    exponents = -halves[:, None] - halves
    return FloatBalls(np.ldexp(mid, exponents), upper(np.ldexp(upper(rad), exponents)))


def residual_is_dominant(target: FloatBalls, factor: Floats) -> bool:
    """Tell whether E = A − LLᵀ certainly has E_ii > Σ_{j≠i} |E_ij|, for a symmetric A.

    L is the lower triangle of `factor`. E is symmetric, so its lower triangle tells all.
    """
    factor = np.tril(factor)
    diagonal, off_diagonal = np.zeros((2, len(factor)))
    for start in range(0, len(factor), _ROWS_PER_BLOCK):
        stop = start + _ROWS_PER_BLOCK
        block = FloatBalls(target.mid[start:stop, :stop], target.rad[start:stop, :stop])
        residual = block - accurate_product(factor[start:stop, :stop], factor[:stop, :stop].T)
        own = FloatBalls(residual.mid.diagonal(start), residual.rad.diagonal(start))
        diagonal[start:stop] = own.ends()[0]
        sizes = np.tril(np.abs(residual.mid) + residual.rad, start - 1)
        off_diagonal[start:stop] += sizes.sum(axis=1)
        off_diagonal[:stop] += sizes.sum(axis=0)
    return bool((diagonal > upper(off_diagonal)).all())
