"""Is a matrix, or a function on a sample, positive semidefinite? Every answer has evidence."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from svmref.errors import InputError
from svmref.kernels import Kernel, Precomputed
from svmref.kernels.points import as_points, count
from svmref.verify.cholesky import verified_cholesky
from svmref.verify.elimination import Factorisation, Vector, eliminate, quadratic_form
from svmref.verify.gram_input import read_matrix, require_order_within_limit, tabulate

ROUNDINGS_PER_ENTRY = 64
"""An error of this many machine epsilons of the largest diagonal entry counts as rounding."""

MAX_RELATIVE_SHIFT = Fraction(1, 16)
"""However coarse the floats, more than this part of the diagonal is no rounding error."""

FACTORISED_ROWS = 48
"""Up to this order the exact factorisation is tried first, although floats would be quicker."""

_WITNESS_BITS = 30


@dataclass(frozen=True, eq=False)
class PsdResult:
    """What `check_psd` established. It is true for "psd" and "rounding".

    - "psd": K is symmetric and PSD. `factorisation` is None where verified Cholesky showed it.
    - "rounding": (K + Kᵀ)/2 + `shift`·I is PSD, and `shift` and any asymmetry are within rounding.
      K itself may or may not be PSD; a `witness` or a `pair` shows that it is not.
    - "indefinite": `value` = vᵀKv < 0 for v = `witness`, by more than rounding explains.
    - "asymmetric": K_ij and K_ji differ by more than rounding at `pair` = (i, j).
    - "undecided": floats cannot tell, and exact work ran out of its budget.
    """

    status: Literal["psd", "rounding", "indefinite", "asymmetric", "undecided"]
    factorisation: Factorisation | None = None
    witness: Vector | None = None
    value: Fraction | None = None
    pair: tuple[int, int] | None = None
    shift: Fraction = Fraction(0)

    def __bool__(self) -> bool:
        return self.status in ("psd", "rounding")

    def __str__(self) -> str:
        if self.status == "psd" and self.factorisation is not None:
            return f"positive semidefinite: exact factorisation of rank {self.factorisation.rank}"
        if self.status == "psd":
            return "positive semidefinite: verified Cholesky factorisation"
        if self.status == "rounding":
            return "symmetric and positive semidefinite up to rounding"
        if self.status == "asymmetric" and self.pair is not None:
            return "not symmetric: K[{0}, {1}] differs from K[{1}, {0}]".format(*self.pair)
        if self.status == "indefinite":
            return "not positive semidefinite: the witness v has vᵀKv < 0"
        return "undecided: too near singular for floats, and too large for exact arithmetic"


def check_psd(subject: Any, sample: Any = None, *, epsilon: float | None = None) -> PsdResult:
    """Check a matrix, `check_psd(K)`, or a kernel or any function of two points, `check_psd(k, X)`.

    `epsilon` is the machine epsilon in which the values were computed. It defaults to that of
    their type, and to 0 for integers and Fractions; with 0 nothing counts as rounding.
    """
    matrix, natural_epsilon = read_matrix(_values(subject, sample))
    limit = rounding_shift_limit(matrix, natural_epsilon if epsilon is None else epsilon)
    pair, asymmetry = largest_asymmetry(matrix)
    if asymmetry > limit:
        return PsdResult("asymmetric", pair=pair)
    as_given = decide(matrix, Fraction(0))
    if as_given and pair is None:
        return as_given
    if as_given:
        return PsdResult("rounding", pair=pair)
    if limit == 0:
        return as_given
    if is_certainly_psd(matrix, limit):
        return PsdResult("rounding", None, as_given.witness, as_given.value, pair, limit)
    return decide(matrix, limit)


def is_certainly_psd(matrix: NDArray[Any], shift: Fraction, *, room: int = 1) -> bool:
    """Return True only if (K + Kᵀ)/2 + shift·I is PSD. K holds float64 or Fractions."""
    if verified_cholesky(matrix if shift else _essential_part(matrix), shift, room=room):
        return True
    return isinstance(eliminate(matrix, shift), Factorisation)


def rounding_shift_limit(matrix: NDArray[Any], epsilon: float) -> Fraction:
    """Return 64·n·epsilon·max|K_ii|: how far errors that count as rounding move an eigenvalue."""
    if not (isinstance(epsilon, int | float | np.floating) and 0 <= epsilon < 1):
        raise InputError(f"epsilon must be a float in [0, 1), got {epsilon!r}")
    relative = min(ROUNDINGS_PER_ENTRY * len(matrix) * Fraction(float(epsilon)), MAX_RELATIVE_SHIFT)
    return relative * Fraction(max(map(abs, matrix.diagonal().tolist())))


def largest_asymmetry(matrix: NDArray[Any]) -> tuple[tuple[int, int] | None, Fraction]:
    """Return a pair (i, j) at which |K_ij − K_ji| is largest, and that size; or None and 0."""
    if np.array_equal(matrix, matrix.T):
        return None, Fraction(0)
    with np.errstate(over="ignore"):
        i, j = divmod(int(np.abs(matrix - matrix.T).argmax()), len(matrix))
    return (i, j), abs(Fraction(matrix[i, j]) - Fraction(matrix[j, i]))


def decide(matrix: NDArray[Any], shift: Fraction) -> PsdResult:
    """Tell whether (K + Kᵀ)/2 + shift·I is PSD: exactly if it is small, else in floats first."""
    small = len(matrix) <= FACTORISED_ROWS
    methods = (_decide_exactly, _decide_in_floats)
    for method in methods if small else reversed(methods):
        result = method(matrix, shift)
        if result.status != "undecided":
            break
    return PsdResult("rounding", shift=shift) if result and shift else result


def _decide_exactly(matrix: NDArray[Any], shift: Fraction) -> PsdResult:
    outcome = eliminate(matrix, shift)
    if outcome is None:
        return PsdResult("undecided")
    if isinstance(outcome, Factorisation):
        return PsdResult("psd", factorisation=outcome)
    return PsdResult("indefinite", witness=outcome, value=quadratic_form(matrix, outcome))


def _decide_in_floats(matrix: NDArray[Any], shift: Fraction) -> PsdResult:
    if verified_cholesky(matrix if shift else _essential_part(matrix), shift):
        return PsdResult("psd")
    guess = _guess_negative_direction(matrix, shift)
    if guess and (value := quadratic_form(matrix, guess)) < -shift * sum(v * v for v in guess):
        return PsdResult("indefinite", witness=guess, value=value)
    return PsdResult("undecided")


def _values(subject: Any, sample: Any) -> Any:
    if not callable(subject):
        if sample is not None:
            raise InputError("a sample goes with a kernel or a function, not with a matrix")
        return subject
    if sample is None:
        raise InputError("a kernel or a function needs a sample of points to be checked on")
    if not isinstance(subject, Kernel):
        return tabulate(subject, sample)
    if isinstance(subject, Precomputed):
        return sample
    require_order_within_limit(count(as_points(subject, sample, "the sample")))
    return subject.exact_gram(sample) if subject.is_rational else subject.gram(sample)


def _essential_part(matrix: NDArray[Any]) -> NDArray[Any]:
    """Drop zero points and repeats of a point. They make K singular, but never indefinite."""
    if not np.array_equal(matrix, matrix.T):
        return matrix
    first: dict[object, int] = {}
    for index, row in enumerate(matrix):
        if row.any():
            first.setdefault(tuple(row) if row.dtype == object else row.tobytes(), index)
    kept = list(first.values())
    return matrix[np.ix_(kept, kept)] if 0 < len(kept) < len(matrix) else matrix


def _guess_negative_direction(matrix: NDArray[Any], shift: Fraction) -> Vector | None:
    """Round the lowest eigenvector of a leading block at which Cholesky fails. Unverified."""
    try:
        floats = np.asarray(matrix, dtype=np.float64)
    except OverflowError:
        return None
    scale = np.abs(floats).max()
    if scale == 0:
        return None
    floats = floats / scale
    shifted = (floats + floats.T) / 2 + float(shift / Fraction(scale)) * np.eye(len(floats))
    failure = linalg.lapack.dpotrf(shifted)[1]
    if failure == 0:
        return None
    order = max(2 * failure, FACTORISED_ROWS)
    lowest = linalg.eigh(shifted[:order, :order], subset_by_index=(0, 0))[1][:, 0]
    lowest = np.pad(lowest / np.abs(lowest).max(), (0, len(matrix) - len(lowest)))
    return tuple(Fraction(round(math.ldexp(v, _WITNESS_BITS)), 2**_WITNESS_BITS) for v in lowest)
