"""Choose the ε that makes a precomputed float matrix a kernel: (K + Kᵀ)/2 + εI."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from numpy.typing import NDArray

from svmref.errors import InputError, Undecided
from svmref.verify.cholesky import diagonal_margin, verified_cholesky
from svmref.verify.psd import decide, is_certainly_psd, largest_asymmetry, rounding_shift_limit

_ROOM = 2
"""The certificate will be verified on other machines, whose BLAS rounds differently."""


def choose_shift(matrix: NDArray[Any], epsilon: float) -> Fraction:
    """Return 0 if possible, else a small ε within rounding that `is_certainly_psd` accepts.

    Raises InputError if K is no kernel matrix. Its witness is a pair (i, j) with K_ij ≠ K_ji,
    or a vector v with vᵀKv < 0.
    """
    limit = rounding_shift_limit(matrix, epsilon)
    pair, asymmetry = largest_asymmetry(matrix)
    if pair is not None and asymmetry > limit:
        i, j = pair
        raise InputError(
            f"the precomputed matrix is not symmetric: K[{i}, {j}] and K[{j}, {i}] differ by more "
            "than rounding",
            witness=pair,
        )
    if is_certainly_psd(matrix, Fraction(0), room=_ROOM):
        return Fraction(0)
    for shift in _powers_of_two(matrix, limit):
        if verified_cholesky(matrix, shift, room=_ROOM):
            return shift
    result = decide(matrix, limit)
    if result:
        return limit
    if result.status == "undecided":
        raise Undecided(f"whether the precomputed matrix is a kernel is {result}")
    raise InputError(
        "the precomputed matrix is not positive semidefinite: the witness v has vᵀKv < 0, by "
        "more than rounding explains",
        witness=result.witness,
    )


def _powers_of_two(matrix: NDArray[Any], limit: Fraction) -> Iterator[Fraction]:
    """Rise from the margin that verified Cholesky needs to the limit."""
    largest = Fraction(max(matrix.diagonal().tolist()))
    least = largest * Fraction(_ROOM * diagonal_margin(len(matrix)))
    if least <= 0:
        return
    shift = Fraction(2) ** (least.numerator.bit_length() - least.denominator.bit_length() + 1)
    while shift <= limit:
        yield shift
        shift *= 4
