"""How far rounding can take a Gram matrix from symmetric and PSD, row by row."""

from fractions import Fraction
from statistics import median_low

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, fraction_array, objects

ROUNDINGS_PER_ENTRY = 64
"""An error of this many machine epsilons of an entry's scale counts as rounding."""
MAX_RELATIVE_SHIFT = Fraction(1, 16)
"""However coarse the floats, more than this part of the diagonal is no rounding error."""


def relative_limit(order: int, epsilon: float) -> Fraction:
    return min(ROUNDINGS_PER_ENTRY * order * Fraction(epsilon), MAX_RELATIVE_SHIFT)


def row_limits(matrix: Array, epsilon: float) -> Array:
    """l_i = 64·n·epsilon·s_i: what rounding errors can take from each diagonal entry, in effect.

    The error of an inner product K_ij is relative to √(s_i·s_j), with s_i = |K_ii|. Centring
    leaves the errors of larger entries in small ones, so s_i is at least the median of those.
    """
    relative = relative_limit(len(matrix), epsilon)
    sizes = np.abs(fraction_array(matrix.diagonal()))
    typical = median_low(sizes[sizes > 0]) if sizes.any() else Fraction(0)
    return objects(relative * max(size, typical) for size in sizes)


def worst_asymmetry(matrix: Array, limits: Array) -> tuple[tuple[int, int] | None, bool]:
    """A pair with K_ij ≠ K_ji, if any, and whether they differ by over √(l_i·l_j)."""
    unequal = matrix != matrix.T
    if not unequal.any():
        return None, False
    with np.errstate(all="ignore"):
        roots = np.sqrt(float_array(limits))
        excess = np.nan_to_num(float_array(np.abs(matrix - matrix.T)) / roots / roots[:, None])
    i, j = divmod(int(np.where(unequal, excess, -1).argmax()), len(matrix))
    return (i, j), (Fraction(matrix[i, j]) - Fraction(matrix[j, i])) ** 2 > limits[i] * limits[j]
