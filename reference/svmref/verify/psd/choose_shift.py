"""Choose the ε that makes a precomputed float matrix a kernel: (K + Kᵀ)/2 + εI."""

import math
from bisect import bisect_left
from fractions import Fraction

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError, Undecided
from svmref.verify.psd.cholesky import diagonal_margin, verified_cholesky
from svmref.verify.psd.diagnosis import ROOM, diagnose
from svmref.verify.psd.limits import row_limits


def choose_shift(matrix: Array, epsilon: float) -> Fraction:
    """0 for a matrix that is shown PSD. A small ε for one that is shown to miss it by rounding.

    Raises:
        InputError: it misses by more. The witness is a pair (i, j) with K_ij ≠ K_ji, or a vector
            v with vᵀKv < 0.
        Undecided: it may be PSD, and so may not be changed, but no proof was found.
    """
    result = diagnose(matrix, epsilon)
    if result.status == "asymmetric":
        raise InputError(
            f"the precomputed matrix is {result} by more than rounding", witness=result.pair
        )
    if result.status == "indefinite":
        raise InputError(
            f"the precomputed matrix is {result}, by more than rounding explains",
            witness=result.witness,
        )
    if result and result.shift == 0:
        return result.shift
    if result.witness is None and result.pair is None:
        raise Undecided(
            "the precomputed matrix may be positive semidefinite, but it is too near singular for "
            "floats and too large for exact arithmetic; give the points and their kernel instead"
        )
    return _least_shift(matrix, row_limits(matrix, epsilon))


def _least_shift(matrix: Array, limits: Array) -> Fraction:
    """The least power of two that Cholesky verifies; else the largest limit, which is known to do.

    Nothing below Cholesky's own margin on a typical row can be verified.
    """
    positive = sorted(entry for entry in matrix.diagonal().tolist() if entry > 0)
    typical = Fraction(positive[(len(positive) - 1) // 2]) if positive else limits.max()
    least = typical * Fraction(ROOM * diagonal_margin(len(matrix)))
    shifts = [Fraction(2) ** k for k in range(_log2(least), _log2(limits.max()))]
    first = bisect_left(shifts, True, key=lambda shift: verified_cholesky(matrix, shift, room=ROOM))
    return shifts[first] if first < len(shifts) else Fraction(limits.max())


def _log2(value: Fraction) -> int:
    return math.ceil(math.log2(value.numerator) - math.log2(value.denominator))
