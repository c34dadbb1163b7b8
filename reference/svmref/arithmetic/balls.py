"""From Arb's balls to rational bounds, and the choice among the arithmetics."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from flint import arb, ctx, fmpq

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.rationals import Array, objects
from svmref.errors import InputError

MIN_BITS = 32
MAX_BITS = 1 << 16

_PRECISION_LOCK = threading.RLock()
_SMALLEST_EXPONENT = -1200
"""With the precision added, anything below this power of two is rounded outward."""


@dataclass(frozen=True)
class Arithmetic:
    """How kernel values are enclosed: exactly, in one or two floats, or in balls."""

    kind: Literal["exact", "floats", "split", "balls"]
    bits: int = 0

    def __post_init__(self) -> None:
        if self.kind not in ("exact", "floats", "split", "balls"):
            raise InputError(f"the arithmetic is exact, floats, split or balls, not {self.kind!r}")
        if self.kind == "balls" and not MIN_BITS <= self.bits <= MAX_BITS:
            raise InputError(f"balls take {MIN_BITS} to {MAX_BITS} bits, not {self.bits}")

    def __str__(self) -> str:
        return f"{self.bits}-bit balls" if self.kind == "balls" else self.kind


EXACT = Arithmetic("exact")
FLOATS = Arithmetic("floats")
SPLIT = Arithmetic("split")
BALLS = Arithmetic("balls", 128)


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with so many bits. flint keeps one precision for all threads, so they take turns."""
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def ball_bounds(balls: Array, bits: int) -> Bounds:
    """Rational bounds on each ball. exp(−1e12) has a trillion digits, so it is rounded outward."""
    floor = _SMALLEST_EXPONENT - bits
    lo = objects(-_rational_above((-ball).upper(), floor) for ball in balls)
    hi = objects(_rational_above(ball.upper(), floor) for ball in balls)
    return Bounds(lo, hi)


def _rational_above(end: arb, floor: int) -> fmpq:
    """The exact ball `end` as a rational, or the next of 0 and 2^floor if it is tinier."""
    mantissa, exponent = end.man_exp()
    if exponent + mantissa.bit_length() < floor:
        return fmpq(2) ** floor if mantissa > 0 else fmpq(0)
    return fmpq(mantissa) * fmpq(2) ** int(exponent)
