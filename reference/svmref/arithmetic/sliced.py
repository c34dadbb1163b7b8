"""A matrix product in floats that is enclosed to far more digits than a float has."""

import numpy as np

from svmref.arithmetic.float_balls import FloatBalls, grid_for, head_on
from svmref.arithmetic.rounding import Floats, upper

_SLICES = 4


def sliced_product(left: Floats, right: Floats) -> FloatBalls:
    """Enclose left @ right to about 2⁻⁷⁰ of its largest terms, at ten times the cost.

    Each factor is cut into four heads, whose products are exact as in `accurate_product`. The
    largest ten are added, and the others bounded. So is an underflow in either factor.
    """
    terms = left.shape[1]
    bits = (53 - terms.bit_length()) // 2
    (a, a_sizes), (b, b_sizes) = _slices(left, bits), _slices(right, bits)
    total = FloatBalls.exact(np.zeros((len(left), right.shape[1])))
    for level in range(_SLICES):
        for i in range(level + 1):
            total += FloatBalls.exact(a[i] @ b[level - i])
    # Head i is at most twice the size of what it was cut from, and misses the rest from 4 − i on.
    missed = 2 * terms * sum(x * z for x, z in zip(a_sizes, reversed(b_sizes), strict=True))
    return FloatBalls(total.mid, upper(total.rad + missed))


def _slices(rest: Floats, bits: int) -> tuple[list[Floats], list[float]]:
    """Successive heads, and bounds on the entries of what is left after 0, 1, … of them."""
    heads, sizes = [], [grid_for(rest, 0)]
    for _ in range(_SLICES):
        heads.append(head_on(rest, grid_for(rest, bits)))
        rest = rest - heads[-1]
        sizes.append(grid_for(rest, 0))
    return heads, sizes
