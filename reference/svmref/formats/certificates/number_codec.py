"""Exact numbers as JSON strings, with a quick path for those that are doubles."""

import math
import re
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Number, is_float, objects
from svmref.formats.strict_json import Node, number_text

_SHORT_RATIO = re.compile(r"(-?[0-9]{1,16})(?:/([0-9]{1,300}))?")


def numbers_to_json(values: Array) -> list[Any]:
    """Nested lists of "p/q" strings, in the array's shape."""
    if values.dtype == object:
        texts = objects(map(number_text, values.ravel().tolist()))
    else:
        distinct, places = np.unique(values.ravel(), return_inverse=True)
        texts = objects(map(_double_text, distinct.tolist()))[places]
    nested: list[Any] = texts.reshape(values.shape).tolist()
    return nested


def number_from_json(node: Node, *, allow_inf: bool = False) -> Number:
    """A float if one holds the number exactly, else a Fraction."""
    if allow_inf and node.value == "inf":
        return math.inf
    exact = node.rational()
    return float(exact) if is_float(exact) else exact


def numbers_from_json(node: Node, *, allow_inf: bool = False) -> Array:
    """A list of numbers: float64 if that holds them all exactly, else objects."""
    values: list[Any] = list(map(plain_double, node.entries()))
    for index in [index for index, value in enumerate(values) if value is None]:
        values[index] = number_from_json(node.item(index), allow_inf=allow_inf)
    return np.array(values, dtype=np.float64 if set(map(type, values)) <= {float} else object)


def plain_double(text: object) -> float | None:
    """p/q where |p| < 2⁵³ and q is a power of two below 10³⁰⁰, so that the division is exact."""
    if isinstance(text, str) and (match := _SHORT_RATIO.fullmatch(text)):
        p, q = int(match[1]), int(match[2] or 1)
        if p.bit_length() <= 53 and q.bit_count() == 1:
            return p / q
    return None


def _double_text(value: float) -> str:
    if math.isinf(value):
        return str(value)
    p, q = value.as_integer_ratio()
    return str(p) if q == 1 else f"{p}/{q}"
