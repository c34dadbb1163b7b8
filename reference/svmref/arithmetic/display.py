"""Exact results as people read them: short in print, with every digit still in the value."""

import dataclasses
import reprlib
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import nearest_float

_SHOWN_DIGITS = Context(prec=10, Emin=MIN_EMIN, Emax=MAX_EMAX)
_LONGEST_RATIO = 1000  # past this denominator, a decimal is easier to read than p/q


class ReadableFraction(Fraction):
    """A Fraction that prints as p/q where that is short, and otherwise as 10 decimal digits."""

    __slots__ = ()

    def __repr__(self) -> str:
        p, q = self.as_integer_ratio()
        if q <= _LONGEST_RATIO and abs(p) < 10**_SHOWN_DIGITS.prec:
            return str(Fraction(p, q))
        return f"{_SHOWN_DIGITS.divide(p, q):g}"

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        return format(nearest_float(self), spec) if spec else str(self)


def brief_repr(result: Any) -> str:
    """The repr of a dataclass: long collections cut, long fractions as decimals, None left out."""
    fields = {f.name: getattr(result, f.name) for f in dataclasses.fields(result) if f.repr}
    shown = (f"{name}={brief(value)}" for name, value in fields.items() if value is not None)
    return f"{type(result).__name__}({', '.join(shown)})"


def brief(value: Any) -> str:
    """The repr of any value, cut in the same way."""
    return _Brief().repr(value)


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxother = 2, 200

    def repr1(self, x: Any, level: int) -> str:
        if isinstance(x, Fraction):
            return repr(ReadableFraction(x))
        if isinstance(x, float):
            return f"{x:.6g}"
        if isinstance(x, np.ndarray) and x.ndim:
            return self.repr_list(list(x[: self.maxlist + 1]), level)
        if isinstance(x, np.generic):
            return self.repr1(x.item(), level)
        return super().repr1(x, level)
