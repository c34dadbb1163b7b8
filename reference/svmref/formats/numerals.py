"""Decimal numbers in text files. Each stands for the nearest double, as it does in LIBSVM."""

import math
import re

from svmref.errors import InputError
from svmref.formats.text import quoted

# Stricter than float(), which also takes "nan", "1_000" and the digits of other scripts.
DECIMAL = r"[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"

_DECIMAL = re.compile(DECIMAL)
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.IGNORECASE)


def is_decimal(text: str) -> bool:
    """Whether the text is a plain decimal number, with or without an exponent."""
    return _DECIMAL.fullmatch(text) is not None


def spells_non_finite(text: str) -> bool:
    """Whether the text is a spelling of NaN or infinity."""
    return _NOT_FINITE.fullmatch(text) is not None


def parse_decimal(text: str, place: str) -> float:
    """The finite double nearest to the text, or an InputError that starts with `place`."""
    if not text:
        raise InputError(f"{place}: the value is missing")
    if spells_non_finite(text):
        raise InputError(f"{place}: {quoted(text)} is NaN or infinite; values must be finite")
    if not is_decimal(text):
        raise InputError(f"{place}: {quoted(text)} is not a number")
    value = float(text)
    if math.isinf(value):
        raise InputError(f"{place}: {quoted(text)} is too large for a double")
    return value


def shortest(value: float) -> str:
    """The shortest decimal that reads back as the same double: 1, not 1.0."""
    return repr(float(value)).removesuffix(".0")
