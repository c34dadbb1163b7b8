"""What a witness reports: values that it has just computed, each beside what the claim demands."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np

from svmref.arithmetic.rationals import nearest_float

Relation: TypeAlias = Literal["=", "≠", "<", "≤", ">", "≥"]

_TESTS: dict[Relation, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}
_LONGEST_SHOWN = 10**8  # a ratio of greater numbers is shown as a decimal


@dataclass(frozen=True)
class Fact:
    """`value` `relation` `expected`, about `subject`."""

    subject: str
    value: Any
    relation: Relation
    expected: Any

    @property
    def holds(self) -> bool:
        """Whether the relation is true of the values themselves, whatever their display."""
        return bool(_TESTS[self.relation](_plain(self.value), _plain(self.expected)))

    def __str__(self) -> str:
        if self.relation == "=" and self.holds:
            return f"{self.subject}: {shown(self.value)}"
        relation = self.relation if self.holds else f"should be {self.relation}"
        return f"{self.subject}: {shown(self.value)} {relation} {shown(self.expected)}"


Facts: TypeAlias = Iterator[Fact]


def shown(value: Any) -> str:
    """A value for people to read."""
    match _plain(value):
        case bool(flag):
            return "yes" if flag else "no"
        case (only,):
            return shown(only)
        case tuple(parts):
            return f"({', '.join(map(shown, parts))})"
        case Fraction() as q if q.denominator > _LONGEST_SHOWN:
            return f"{nearest_float(q):.4g}"
        case float(number):
            return f"{number:.4g}"
        case other:
            return str(other)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    return tuple(map(_plain, value)) if isinstance(value, list | tuple) else value
