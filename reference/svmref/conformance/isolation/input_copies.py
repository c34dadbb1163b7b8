"""An implementation gets writable copies of its inputs, and a change is noticed.

The copies are writable because compiled code often refuses a read-only buffer.
"""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmref.arithmetic.tables import is_sparse
from svmref.conformance.misbehaviour import ChangedInput


def writable_copy(value: Any) -> Any:
    """A copy that shares nothing with `value`, and whose arrays can be written."""
    given = copy.deepcopy(value)
    for _, data in _data(given, ""):
        for array in vars(data).values() if is_sparse(data) else [data]:
            if isinstance(array, np.ndarray):
                array.setflags(write=True)
    return given


def require_unchanged(name: str, original: Any, given: Any) -> None:
    """Raise ChangedInput if the copy no longer means what the original does.

    Sorting a sparse matrix's indices, or adding up its duplicates, keeps its meaning.
    """
    returned = dict(_data(given, name))
    for place, data in _data(original, name):
        if not _same(data, returned.get(place)):
            raise ChangedInput(f"the implementation wrote to {place}")


def _data(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    """The arrays and collections in a task, by the names that a user knows."""
    if isinstance(value, np.ndarray | tuple | list) or is_sparse(value):
        yield place, value
        return
    for field in ("X", "y", "C", "weights", "costs", "labels", "Z"):
        if hasattr(value, field):
            yield from _data(getattr(value, field), f"{place}.{field}")


def _same(before: Any, after: Any) -> bool:
    if type(before) is not type(after):
        return False
    if is_sparse(before):
        try:
            after.check_format()
        except ValueError:
            return False
        return bool(before.shape == after.shape and (before.copy() != after.copy()).nnz == 0)
    if isinstance(before, np.ndarray):
        return bool(np.array_equal(before, after))
    return bool(before == after)
