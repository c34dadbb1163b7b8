"""Choose the ε that makes a precomputed float matrix a kernel: (K + Kᵀ)/2 + εI."""

from collections.abc import Iterator
from fractions import Fraction
from statistics import median_low
from typing import Any

from numpy.typing import NDArray

from svmref.errors import InputError, Undecided
from svmref.verify.psd.check import decide, is_certainly_psd, row_limits, worst_asymmetry
from svmref.verify.psd.cholesky import diagonal_margin, verified_cholesky

_ROOM = 2
"""The certificate will be verified on other machines, whose BLAS rounds differently."""


def choose_shift(matrix: NDArray[Any], epsilon: float) -> Fraction:
    """Return 0 if possible, else a small ε within rounding that `is_certainly_psd` accepts.

    Raises InputError if K is no kernel matrix. Its witness is a pair (i, j) with K_ij ≠ K_ji,
    or a vector v with vᵀKv < 0.
    """
    limits = row_limits(matrix, epsilon)
    pair, beyond_rounding = worst_asymmetry(matrix, limits)
    if pair is not None and beyond_rounding:
        i, j = pair
        raise InputError(
            f"the precomputed matrix is not symmetric: K[{i}, {j}] and K[{j}, {i}] differ by more "
            "than rounding",
            witness=pair,
        )
    if is_certainly_psd(matrix, Fraction(0), room=_ROOM):
        return Fraction(0)
    shifts = _powers_of_two(matrix, limits.max())
    shift = next((s for s in shifts if verified_cholesky(matrix, s, room=_ROOM)), None)
    if shift is not None and shift <= limits.min():
        return shift
    # The shift may be rounding for the large rows only, and hide a violation among the small.
    result = decide(matrix, limits)
    if result:
        return shift or Fraction(limits.max())
    if result.status == "undecided":
        raise Undecided(f"whether the precomputed matrix is a kernel is {result}")
    raise InputError(
        "the precomputed matrix is not positive semidefinite: the witness v has vᵀKv < 0, by "
        "more than rounding explains",
        witness=result.witness,
    )


def _powers_of_two(matrix: NDArray[Any], limit: Fraction) -> Iterator[Fraction]:
    """Rise from the margin that verified Cholesky needs on a typical row to the limit."""
    positive = [entry for entry in matrix.diagonal().tolist() if entry > 0]
    if not positive:
        return
    least = Fraction(median_low(positive)) * Fraction(_ROOM * diagonal_margin(len(matrix)))
    shift = Fraction(2) ** (least.numerator.bit_length() - least.denominator.bit_length() + 1)
    while shift <= limit:
        yield shift
        shift *= 4
