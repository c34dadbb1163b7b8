"""How many digits a file's numbers were printed with, and what that leaves unknown."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.precision import DOUBLE, stored_epsilon
from svmref.kernels import Precomputed
from svmref.problems.formulation import Formulation
from svmref.verify.psd.choose_shift import choose_shift

Posed = TypeVar("Posed", bound=Formulation)

FEWEST_DIGITS = 6
"""What printf's %g keeps."""
FULL_DIGITS = 15
"""From here on, printing loses no more than a few roundings of a double do."""
ALL_DIGITS = 17
"""These hold any double."""


def rounded(values: NDArray[np.float64], digits: int) -> NDArray[np.float64]:
    """The values as they read back after printing with so many significant digits."""
    distinct, places = np.unique(values.ravel(), return_inverse=True)
    printed = np.array([float(f"{value:.{digits}g}") for value in distinct.tolist()])
    return printed[places].reshape(values.shape)


def printed_digits(values: NDArray[np.float64], *, least: int = FEWEST_DIGITS) -> int:
    """The fewest significant digits, from `least` to 17, that keep every value."""
    digits = least
    for value in np.unique(values).tolist():
        while digits < ALL_DIGITS and float(f"{value:.{digits}g}") != value:
            digits += 1
        if digits == ALL_DIGITS:
            break
    return digits


def evident_digits(values: NDArray[np.float64]) -> int:
    """The same, but 17 if all are shorter than any format prints: those are round numbers."""
    digits = printed_digits(values, least=FEWEST_DIGITS - 1)
    return ALL_DIGITS if digits < FEWEST_DIGITS else digits


def printing_error(values: NDArray[np.float64], digits: int) -> NDArray[np.float64]:
    """Half a unit in the last printed place of each value; 0 for 0, and from FULL_DIGITS on."""
    if digits >= FULL_DIGITS:
        return np.zeros_like(values)
    with np.errstate(divide="ignore"):
        error: NDArray[np.float64] = 5 * 10 ** (np.floor(np.log10(np.abs(values))) - digits)
    return error


def allowing_for_printing(problem: Posed) -> Posed:
    """A kernel matrix that was printed with few digits may need a shift, at most float32's."""
    if problem.kernel != Precomputed() or (np.round(problem.X) == problem.X).all():
        return problem
    if (epsilon := stored_epsilon(problem.X)) == DOUBLE:
        return problem
    return problem.shifted(choose_shift(problem.X, epsilon))
