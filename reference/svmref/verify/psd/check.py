"""Is a matrix, or a function on a sample, positive semidefinite? Every answer has evidence."""

from dataclasses import dataclass
from fractions import Fraction
from statistics import median_low
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from svmref.arithmetic.rationals import float_array, fraction_array, objects
from svmref.errors import InputError
from svmref.kernels import Kernel, Precomputed
from svmref.kernels.points import as_points, count
from svmref.verify.psd.cholesky import verified_cholesky, verified_singular
from svmref.verify.psd.elimination import (
    EXACT_BUDGET,
    Factorisation,
    Shift,
    Vector,
    eliminate,
    quadratic_form,
)
from svmref.verify.psd.gram_input import read_matrix, require_order_within_limit, tabulate

ROUNDINGS_PER_ENTRY = 64
"""An error of this many machine epsilons of an entry's scale counts as rounding."""

MAX_RELATIVE_SHIFT = Fraction(1, 16)
"""However coarse the floats, more than this part of the diagonal is no rounding error."""

FACTORISED_ROWS = 48
"""Up to this order the exact factorisation is tried first, although floats would be quicker."""

_WITNESS_UNITS = 2.0**30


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
    their type, and to 0 for integers and Fractions; with 0 nothing counts as rounding. For an
    expression in `Precomputed`, a fault of the stored matrix is reported as that matrix's.
    """
    if isinstance(subject, Kernel) and subject.domain == "gram" and sample is not None:
        stored = check_psd(sample, epsilon=epsilon)
        if isinstance(subject, Precomputed) or stored.status != "psd":
            return stored
    matrix, natural_epsilon = read_matrix(_values(subject, sample))
    limits = row_limits(matrix, natural_epsilon if epsilon is None else epsilon)
    pair, beyond_rounding = worst_asymmetry(matrix, limits)
    if beyond_rounding:
        return PsdResult("asymmetric", pair=pair)
    as_given = decide(matrix, Fraction(0))
    if as_given:
        return as_given if pair is None else PsdResult("rounding", pair=pair)
    if not limits.any():
        return as_given
    shifted = decide(matrix, limits)
    if not shifted:
        return shifted
    return PsdResult("rounding", None, as_given.witness, as_given.value, pair, limits.max())


def is_certainly_psd(matrix: NDArray[Any], shift: Fraction, *, room: int = 1) -> bool:
    """Return True only if (K + Kᵀ)/2 + shift·I is PSD. K holds float64 or Fractions."""
    if verified_cholesky(matrix if shift else _essential_part(matrix), shift, room=room):
        return True
    outcome = eliminate(matrix, shift, budget=EXACT_BUDGET // 16)
    if outcome is None and shift == 0 and verified_singular(matrix, room=room):
        return True
    return isinstance(outcome or eliminate(matrix, shift), Factorisation)


def row_limits(matrix: NDArray[Any], epsilon: float) -> NDArray[np.object_]:
    """Return 64·n·epsilon·s_i: what rounding errors can take from each diagonal entry, in effect.

    The error of an inner product K_ij is relative to √(s_i·s_j), with s_i = |K_ii|. Centring
    leaves the errors of larger entries in small ones, so s_i is at least the median of those.
    """
    if not (isinstance(epsilon, int | float | np.floating) and 0 <= epsilon < 1):
        raise InputError(f"epsilon must be a float in [0, 1), got {epsilon!r}")
    relative = min(ROUNDINGS_PER_ENTRY * len(matrix) * Fraction(float(epsilon)), MAX_RELATIVE_SHIFT)
    sizes = np.abs(fraction_array(matrix.diagonal()))
    typical = median_low(sizes[sizes > 0]) if sizes.any() else Fraction(0)
    return objects(relative * max(size, typical) for size in sizes)


def rounding_shift_limit(matrix: NDArray[Any], epsilon: float) -> Fraction:
    """Return 64·n·epsilon·max|K_ii|, the largest multiple of I that counts as rounding."""
    return Fraction(row_limits(matrix, epsilon).max())


def worst_asymmetry(
    matrix: NDArray[Any], limits: NDArray[np.object_]
) -> tuple[tuple[int, int] | None, bool]:
    """Return a pair with K_ij ≠ K_ji, if any, and whether they differ by over √(l_i·l_j)."""
    unequal = matrix != matrix.T
    if not unequal.any():
        return None, False
    with np.errstate(all="ignore"):
        roots = np.sqrt(float_array(limits))
        excess = np.nan_to_num(float_array(np.abs(matrix - matrix.T)) / roots / roots[:, None])
    i, j = divmod(int(np.where(unequal, excess, -1).argmax()), len(matrix))
    return (i, j), (Fraction(matrix[i, j]) - Fraction(matrix[j, i])) ** 2 > limits[i] * limits[j]


def decide(matrix: NDArray[Any], shift: Shift) -> PsdResult:
    """Tell whether (K + Kᵀ)/2 + diag(shift) is PSD: exactly if small, else in floats first."""
    small = len(matrix) <= FACTORISED_ROWS
    methods = (_decide_exactly, _decide_in_floats)
    for method in methods if small else reversed(methods):
        result = method(matrix, shift)
        if result.status != "undecided":
            return result
    return PsdResult("psd") if not np.asarray(shift).any() and verified_singular(matrix) else result


def _decide_exactly(matrix: NDArray[Any], shift: Shift) -> PsdResult:
    outcome = eliminate(matrix, shift)
    if outcome is None:
        return PsdResult("undecided")
    if isinstance(outcome, Factorisation):
        return PsdResult("psd", factorisation=outcome)
    return PsdResult("indefinite", witness=outcome, value=quadratic_form(matrix, outcome))


def _decide_in_floats(matrix: NDArray[Any], shift: Shift) -> PsdResult:
    if verified_cholesky(matrix if np.asarray(shift).any() else _essential_part(matrix), shift):
        return PsdResult("psd")
    guess = _guess_negative_direction(matrix, shift)
    if guess and (value := quadratic_form(matrix, guess)) < -(shift * objects(guess) ** 2).sum():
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


def _guess_negative_direction(matrix: NDArray[Any], shift: Shift) -> Vector | None:
    """Round the lowest eigenvector of a leading block at which Cholesky fails. Unverified."""
    with np.errstate(all="ignore"):
        halves = float_array(matrix) / 2
        shifted = halves + halves.T
        shifted[np.diag_indices_from(shifted)] += float_array(np.atleast_1d(np.asarray(shift)))
        scales = np.ldexp(1.0, -(np.frexp(shifted.diagonal())[1] // 2))
        shifted = shifted * scales * scales[:, None]
    failure = linalg.lapack.dpotrf(shifted)[1] if np.isfinite(shifted).all() else 0
    if failure == 0:
        return None
    order = max(2 * failure, FACTORISED_ROWS)
    lowest = linalg.eigh(shifted[:order, :order], subset_by_index=(0, 0))[1][:, 0]
    lowest = np.pad(lowest / np.abs(lowest).max(), (0, len(matrix) - len(lowest)))
    return tuple(fraction_array(np.rint(lowest * _WITNESS_UNITS) / _WITNESS_UNITS * scales))
