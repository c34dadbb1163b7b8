"""Matrices whose least eigenvalue is lost in the rounding of Cholesky, as many Gaussian ones are.

Split K = [[A, B], [Bᵀ, C]] with a clearly definite A. For any Y, K is congruent to
[[A, R], [Rᵀ, S]] with Z = [−Y; I], R = B − AY and S = ZᵀKZ. With Y ≈ A⁻¹B the tiny eigenvalues
stand alone in S, which is computed to far more than 53 bits.
"""

import numpy as np

from svmref.arithmetic.float_balls import FloatBalls
from svmref.arithmetic.rationals import Array, fraction_array
from svmref.arithmetic.rounding import Floats, dot_error, upper
from svmref.arithmetic.sliced import sliced_product
from svmref.verify.psd.cholesky import balanced, pivot_order, verified_cholesky

CLEAR_PIVOT = 2.0**-24
"""About √u, so that A and S are equally far from singular."""


def deflate(K: Floats, rank: int) -> tuple[Floats, FloatBalls, FloatBalls]:
    """Z, R and S for the leading block A of this order."""
    Y = np.linalg.solve(K[:rank, :rank], K[:rank, rank:])
    Z = np.vstack([-Y, np.eye(len(K) - rank)])
    KZ = sliced_product(K, Z)
    error = np.abs(Z.T) @ (dot_error(np.abs(KZ.mid), len(K)) + KZ.rad)
    return Z, FloatBalls(KZ.mid[:rank], KZ.rad[:rank]), FloatBalls(Z.T @ KZ.mid, upper(error))


def verified_by_deflation(matrix: Array, *, room: int = 1) -> bool:
    """True only if the symmetric float64 matrix K is positive definite."""
    order, rank = pivot_order(matrix, CLEAR_PIVOT)
    if matrix.dtype == object or not 0 < rank < len(matrix):
        return False
    with np.errstate(all="ignore"):
        K = balanced(matrix)[0][np.ix_(order, order)]
        if np.abs(K).max() > 2:  # beyond the diagonal, so not PSD
            return False
        _, R, S = deflate(K, rank)
        mid = np.block([[K[:rank, :rank], R.mid], [R.mid.T, S.mid]])
        rad = np.block([[np.zeros((rank, rank)), R.rad], [R.rad.T, np.maximum(S.rad, S.rad.T)]])
        # Errors within rad take at most (rad·w)_i/w_i from the diagonal, for any w > 0.
        w = mid.diagonal() ** -0.5
        loss = upper(upper(upper(rad) @ w) / w)
    is_finite = np.isfinite(loss).all() and np.isfinite(mid).all()
    return bool(is_finite) and verified_cholesky(mid, -room * fraction_array(loss), room=room)
