"""The one list of ways to prove a matrix PSD, the cheapest first."""

from typing import Literal, TypeAlias

import numpy as np

from svmref.arithmetic.elimination import Factorisation, Shift, eliminate
from svmref.arithmetic.rationals import Array
from svmref.verify.psd.cholesky import verified_cholesky
from svmref.verify.psd.deflation import verified_by_deflation
from svmref.verify.psd.rank import verified_singular

Proof: TypeAlias = Literal["cholesky", "rank", "deflation", "elimination"]


def psd_proof(matrix: Array, shift: Shift, *, room: int = 1) -> Proof | None:
    """How (K + Kᵀ)/2 + diag(shift) was certified PSD. None shows nothing."""
    as_given = not np.any(np.asarray(shift)) and np.array_equal(matrix, matrix.T)
    if as_given:
        kept = essential_rows(matrix)
        matrix, shift = matrix[np.ix_(kept, kept)], np.ravel(np.asarray(shift))[0]
    if len(matrix) == 0 or verified_cholesky(matrix, shift, room=room):
        return "cholesky"
    if as_given and verified_singular(matrix, room=room):
        return "rank"
    if as_given and verified_by_deflation(matrix, room=room):
        return "deflation"
    return "elimination" if isinstance(eliminate(matrix, shift), Factorisation) else None


def essential_rows(matrix: Array) -> list[int]:
    """All but zero rows and repeats, which make a symmetric K singular but never indefinite."""
    first: dict[object, int] = {}
    for index in np.flatnonzero((matrix != 0).any(axis=1)).tolist():
        row = matrix[index]
        first.setdefault(tuple(row) if row.dtype == object else (row + 0.0).tobytes(), index)
    return list(first.values())
