"""Arrays of float64 midpoints and radii that contain the exact results of their operations."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmref.arithmetic.rounding import UNIT, Floats, dot_error, upper
from svmref.arithmetic.tables import Table, map_values, stored_values

_PRODUCT_BLOCK = 1024
_SMALLEST_GRID = 2.0**-500


@dataclass(frozen=True)
class FloatBalls:
    """Exact values x with |x − mid| ≤ rad, entry by entry."""

    mid: Floats
    rad: Floats

    @staticmethod
    def nearest(values: Floats) -> "FloatBalls":
        """Enclose the numbers whose nearest floats are `values`."""
        return FloatBalls(values, upper(UNIT * np.abs(values)))

    @staticmethod
    def exact(values: Floats) -> "FloatBalls":
        """Enclose `values` themselves."""
        return FloatBalls(values, np.zeros_like(values))

    def __add__(self, other: "FloatBalls") -> "FloatBalls":
        mid = self.mid + other.mid
        return FloatBalls(mid, upper(UNIT * np.abs(mid) + self.rad + other.rad))

    def __sub__(self, other: "FloatBalls") -> "FloatBalls":
        return self + FloatBalls(-other.mid, other.rad)

    def __mul__(self, other: "FloatBalls") -> "FloatBalls":
        """|xy − ab| ≤ |a|·s + r·(|b| + s) where |x − a| ≤ r and |y − b| ≤ s."""
        mid = self.mid * other.mid
        spread = np.abs(self.mid) * other.rad + self.rad * (np.abs(other.mid) + other.rad)
        return FloatBalls(mid, upper(UNIT * np.abs(mid) + spread))

    def ends(self) -> tuple[Floats, Floats]:
        """Return lower and upper ends, rounded outward. Raises OverflowError unless finite."""
        lo = np.nextafter(self.mid - self.rad, -np.inf)
        hi = np.nextafter(self.mid + self.rad, np.inf)
        if not (np.isfinite(lo).all() and np.isfinite(hi).all()):
            raise OverflowError("a value is beyond the range of float64")
        return lo, hi


def accurate_product(left: Floats, right: Table) -> FloatBalls:
    """Enclose left @ right to about one rounding, however much its sums cancel."""
    exact, rest = split_product(left, right)
    return FloatBalls.exact(exact) + rest


def split_product(left: Floats, right: Table) -> tuple[Floats, FloatBalls]:
    """left @ right as an exact part and a small rest.

    Each factor is split into a head on a coarse grid and a small tail. Products of heads are
    whole multiples of one power of two, and so short that their sums are exact in any order.
    Only head·tail + tail·whole is rounded, and that is about 2^−bits of the result's terms.
    """
    terms = left.shape[1]
    bits = (53 - terms.bit_length()) // 2
    left_grid, right_grid = grid_for(left, bits), grid_for(right, bits)
    exact, rest = np.zeros((2, left.shape[0], right.shape[1]))
    left_sizes, right_sizes = np.zeros((left.shape[0], 1)), np.zeros(right.shape[1])
    for start in range(0, terms, _PRODUCT_BLOCK):
        a, b = left[:, start : start + _PRODUCT_BLOCK], right[start : start + _PRODUCT_BLOCK]
        a_head, b_head = head_on(a, left_grid), head_on(b, right_grid)
        exact += a_head @ b_head
        rest += a_head @ (b - b_head) + (a - a_head) @ b
        left_sizes += np.abs(a_head).sum(axis=1, keepdims=True)
        right_sizes += absolute(b).sum(axis=0)
    rest_size = upper(left_sizes * (right_grid / 2) + right_sizes * (left_grid / 2))
    depth = min(terms, _PRODUCT_BLOCK) + terms // _PRODUCT_BLOCK + 2
    return exact, FloatBalls(rest, dot_error(rest_size, depth))


def absolute(table: Table) -> Any:
    """Return the size of each entry, in the same layout."""
    return abs(table)


def grid_for(matrix: Table, bits: int) -> float:
    """Return a power of two g with |entry| ≤ 2^bits·g, too large for g·g′ to underflow."""
    entries = stored_values(matrix)
    largest = max(entries.max(initial=_SMALLEST_GRID), -entries.min(initial=0))
    return max(math.ldexp(1, math.frexp(largest)[1] - bits), _SMALLEST_GRID)


def head_on(matrix: Any, grid: float) -> Any:
    """Round to the nearest multiples of `grid`. The result and matrix − result are exact."""
    return map_values(lambda values: np.rint(values / grid) * grid, matrix)
