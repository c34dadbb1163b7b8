"""Users' array-likes as read-only arrays of finite numbers, with no value rounded."""

import math
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, objects, rational
from svmref.errors import InputError

_EXACT_INTEGERS = 2**53


def number_array(values: Any, name: str, *, ndim: int, allow_inf: bool = False) -> Array:
    """A private copy: float64 if that holds every value exactly, else Fractions."""
    array = _unrounded(values, name)
    if array.ndim != ndim:
        wanted = "a flat list of numbers" if ndim == 1 else "a table of numbers, one row a point"
        raise InputError(f"{name} must be {wanted}, but it has shape {array.shape}")
    if array.dtype == object:
        array = _from_objects(array, name, allow_inf)
    else:
        array = np.array(array, dtype=np.float64, order="C")
        good = array > -math.inf if allow_inf else np.isfinite(array)
        if not good.all():
            place = tuple(np.argwhere(~good)[0].tolist())
            raise InputError(f"{_entry(name, place)} must be finite, not {array[place]}")
    return frozen(array)


def object_array(values: Any, name: str) -> Array:
    """`values` with every entry left as it is."""
    try:
        return np.asarray(values, dtype=object)
    except ValueError:
        raise InputError(f"{name} is ragged: {_ragged_row(values)}") from None


def dense(values: Any) -> Any:
    """A sparse matrix as an array; anything else as it is."""
    return values.toarray() if hasattr(values, "toarray") else values


def frozen(array: Array) -> Array:
    """`array`, marked read-only."""
    array.flags.writeable = False
    return array


def _unrounded(values: Any, name: str) -> Array:
    """A numeric array that float64 holds exactly, or else an object array."""
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked entries; every value is needed")
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} is ragged: {_ragged_row(values)}") from None
    if array.dtype.kind in "mM":
        raise InputError(f"{name} must hold real numbers, not {array.dtype}")
    if array.dtype.kind in "biuf" and array.dtype.itemsize <= 8:
        given_as_floats = isinstance(values, np.ndarray) and array.dtype.kind == "f"
        if given_as_floats or not (np.abs(array.astype(np.float64)) >= _EXACT_INTEGERS).any():
            return array
    # numpy and data frames both round big integers that stand beside floats.
    return np.asarray(values.astype(object) if hasattr(values, "astype") else values, dtype=object)


def _from_objects(array: Array, name: str, allow_inf: bool) -> Array:
    entries = (
        math.inf
        if allow_inf and isinstance(value, float | np.floating) and value == math.inf
        else rational(value, _entry(name, place))
        for place, value in np.ndenumerate(array)
    )
    exact = objects(entries, array.shape)
    floats = float_array(exact)
    return floats if (floats == exact).all() else exact


def _ragged_row(rows: Any) -> str:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for i, length in enumerate(lengths):
        if length != lengths[0]:
            return f"row {i} has {length} values where row 0 has {lengths[0]}"
    return "its entries are nested unevenly"


def _entry(name: str, place: tuple[int, ...]) -> str:
    return f"{name}[{', '.join(map(str, place))}]"
