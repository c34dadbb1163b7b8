"""Arrays of numbers in two floats each: about 70 bits, with every rounding error bounded."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmref.arithmetic.float_balls import FloatBalls
from svmref.arithmetic.rationals import Array, float_array, fmpq_array
from svmref.arithmetic.rounding import Floats, dot_error, upper

_HEAD_MASK = -(2**27)
"""Clears all but the leading 26 bits of a float."""


@dataclass(frozen=True)
class Split:
    """head + tail. A head has at most 26 bits, so only the small tails are ever rounded."""

    head: Floats
    tail: FloatBalls

    @staticmethod
    def of(exact: Floats, rest: FloatBalls) -> "Split":
        """Enclose exact + rest."""
        head = (exact.view(np.int64) & _HEAD_MASK).view(np.float64)
        return Split(head, FloatBalls.exact(exact - head) + rest)

    @staticmethod
    def enclosing(values: Array) -> "Split":
        """Enclose exact numbers."""
        nearest = float_array(values)
        left = fmpq_array(values) - fmpq_array(nearest) if values.dtype == object else 0 * nearest
        return Split.of(nearest, FloatBalls.nearest(float_array(left)))

    def __getitem__(self, index: Any) -> "Split":
        return Split(self.head[index], FloatBalls(self.tail.mid[index], self.tail.rad[index]))

    def __add__(self, other: "Split") -> "Split":
        """The heads' sum, and by Knuth's two-sum exactly what rounding it lost."""
        total = self.head + other.head
        second = total - self.head
        lost = (self.head - (total - second)) + (other.head - second)
        return Split.of(total, FloatBalls.exact(lost) + self.tail + other.tail)

    def __mul__(self, other: "Split") -> "Split":
        """The heads' product is exact, unless it underflows by less than any radius."""
        rest = FloatBalls.exact(self.head) * other.tail + self.tail * other.rounded()
        return Split.of(self.head * other.head, rest)

    def rounded(self) -> FloatBalls:
        """The same numbers in one float each."""
        return FloatBalls.exact(self.head) + self.tail

    def row_sums(self) -> "Split":
        """Whole multiples of 2⁻⁵⁰ of a row's size add up exactly; only what is left is rounded."""
        _, exponents = np.frexp(upper(np.abs(self.head).sum(axis=1, keepdims=True)))
        grid = np.ldexp(1.0, exponents - 50)
        coarse = np.rint(self.head / grid) * grid
        rest = FloatBalls.exact(self.head - coarse) + self.tail
        error = dot_error(np.abs(rest.mid).sum(axis=1), coarse.shape[1]) + rest.rad.sum(axis=1)
        return Split.of(coarse.sum(axis=1), FloatBalls(rest.mid.sum(axis=1), upper(error)))
