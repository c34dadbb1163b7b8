"""A closed interval with exact ends."""

import math
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Extended, Number, is_infinite, nearest_float, rational
from svmref.errors import InputError

_ROOT_BITS = 128


@dataclass(frozen=True, repr=False)
class Interval:
    """All x with lo ≤ x ≤ hi. Each end is a Fraction or ±math.inf.

    `x in interval` compares exactly; `float(interval)` is its middle; printing rounds outward.
    """

    lo: Extended
    hi: Extended

    def __post_init__(self) -> None:
        for name, end in (("lo", self.lo), ("hi", self.hi)):
            if type(end) is not Fraction and not is_infinite(end):
                object.__setattr__(self, name, rational(end, "an interval's end"))
        if self.lo > self.hi:
            raise InputError(f"the interval {self} has its ends in the wrong order")

    @property
    def width(self) -> Extended:
        """hi − lo."""
        return math.inf if is_infinite(self.lo) or is_infinite(self.hi) else self.hi - self.lo

    @property
    def mid(self) -> Fraction:
        """The midpoint; the finite end of a half-line; 0 for the whole line."""
        ends = [end for end in (self.lo, self.hi) if isinstance(end, Fraction)]
        return sum(ends, Fraction(0)) / max(len(ends), 1)

    def __contains__(self, value: Number) -> bool:
        given: Any = value[()] if isinstance(value, np.ndarray) else value
        if isinstance(given, np.generic | Fraction):  # numpy's numbers overflow or round
            given = rational(given) if -math.inf < value < math.inf else float(value)
        return bool(self.lo <= given <= self.hi)

    def __float__(self) -> float:
        return nearest_float(self.mid)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(_plus(self.lo, other.lo), _plus(self.hi, other.hi))

    def __neg__(self) -> "Interval":
        return Interval(-self.hi, -self.lo)

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, factor: Fraction) -> "Interval":
        """A bounded interval times a number."""
        return Interval(*sorted((self.lo * factor, self.hi * factor)))

    def __str__(self) -> str:
        return f"[{_decimal(self.lo, ROUND_FLOOR)}, {_decimal(self.hi, ROUND_CEILING)}]"

    def __repr__(self) -> str:
        return f"<Interval {self}>"


def point(value: Number) -> Interval:
    """[value, value]."""
    return Interval(value, value)


def around_zero(radius: Extended) -> Interval:
    """[−radius, radius]."""
    return Interval(-radius, radius)


def largest(*intervals: Interval) -> Interval:
    """An enclosure of the maximum of the enclosed numbers."""
    return Interval(max(each.lo for each in intervals), max(each.hi for each in intervals))


def square_root(value: Extended) -> Interval:
    """An enclosure of √(p/q) = √(pq)/q for a finite p/q ≥ 0: a point if that is rational."""
    p, q = value.as_integer_ratio()
    scaled = p * q << 2 * _ROOT_BITS
    below = math.isqrt(scaled)
    above = below if below * below == scaled else below + 1
    return Interval(Fraction(below, q << _ROOT_BITS), Fraction(above, q << _ROOT_BITS))


def _plus(a: Extended, b: Extended) -> Extended:
    """a + b, without converting a Fraction to a float on the way to ±inf."""
    return a if is_infinite(a) else b if is_infinite(b) else a + b


def _decimal(end: Extended, rounding: str) -> str:
    if is_infinite(end):
        return str(end)
    context = Context(prec=15, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    value = context.normalize(context.divide(*end.as_integer_ratio()))
    return format(value, "f" if -6 < value.adjusted() < 15 else "e")
