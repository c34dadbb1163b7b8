"""Two labels of any kind as the signs ±1."""

import math
import re
from collections.abc import Collection
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from svmref.arithmetic.arrays import frozen, has_masked, object_array
from svmref.arithmetic.rationals import Array
from svmref.errors import InputError

_NUMERAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def signs_and_classes(y: Any, n: int) -> tuple[Array, tuple[Any, Any]]:
    """y as ±1, with the labels behind −1 and +1. The greater of two labels is +1."""
    if has_masked(y):
        raise InputError("y has masked entries; every label is needed")
    labels = object_array(y, "y")
    if labels.shape != (n,):
        raise InputError(f"y must hold one label for each of {n} rows, not shape {labels.shape}")
    values = labels.tolist()
    try:
        distinct = set(values)
        for label in filter(_is_missing, distinct):
            row = next(i for i, value in enumerate(values) if value is label)
            raise InputError(f"y[{row}] is {label}, which is no label")
        classes = in_order(distinct)
    except TypeError as error:
        raise InputError(f"the labels in y cannot be put in order: {error}") from None
    if len(classes) == 1 and classes[0] in (-1, 1):
        classes = [-1, 1]
    if len(classes) == 1 and (sign := _spelled(classes[0])) in (-1, 1):
        classes = [-1, classes[0]] if sign == 1 else [classes[0], 1]
    if len(classes) == 1:
        raise InputError(f"y has the one label {classes[0]!r}; give two, or use -1 or +1")
    if len(classes) > 2:
        shown = ", ".join(f"{label!r:.20}" for label in classes[:5])
        raise InputError(f"y has {len(classes)} labels ({shown}); a problem has two")
    signs = np.array([1 if value == classes[1] else -1 for value in values], dtype=np.int64)
    return frozen(signs), (classes[0], classes[1])


def in_order(labels: Collection[Any]) -> list[Any]:
    """Labels from least to greatest. Texts compare as text, but signed numerals as numbers.

    As text "+1" would come before "-1". "10" still comes before "9", as in scikit-learn.
    """
    numbers = {label: _spelled(label) for label in labels}
    if None in numbers.values() or not any(_text(label)[0] in "+-" for label in labels):
        return sorted(labels)
    return sorted(labels, key=lambda label: (numbers[label], label))


def _spelled(label: object) -> float | None:
    """The number that a text spells, if it does."""
    return float(_text(label)) if _NUMERAL.fullmatch(_text(label)) else None


def _text(label: object) -> str:
    text = label.decode(errors="replace") if isinstance(label, bytes) else label
    return text.strip().replace("−", "-") if isinstance(text, str) else ""


def _is_missing(label: object) -> bool:
    if isinstance(label, Real | Decimal):
        return label != label or label in (math.inf, -math.inf)
    return label is None or type(label).__name__ in ("NAType", "NaTType")
