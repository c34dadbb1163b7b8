"""Lending inputs to an implementation: it gets writable copies, and a change is noticed.

The copies are writable because compiled code often refuses a read-only buffer.
"""

import copy
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from svmref.conformance.misbehaviour import ChangedInput


def is_sparse(value: Any) -> bool:
    """Whether it is a scipy sparse matrix, without narrowing it to a type that has no methods."""
    return sparse.issparse(value)


def writable_copy(value: Any) -> Any:
    """A copy that shares nothing with `value`, and whose arrays can be written."""
    loan = copy.deepcopy(value)
    for _, data in _data(loan, ""):
        if isinstance(data, np.ndarray):
            data.setflags(write=True)
    return loan


def require_unchanged(name: str, original: Any, loan: Any) -> None:
    """Raise ChangedInput if the loan no longer means what the original does.

    Sorting a sparse matrix's indices, or adding up its duplicates, keeps its meaning.
    """
    returned = dict(_data(loan, name))
    for place, data in _data(original, name):
        if not _same(data, returned.get(place)):
            raise ChangedInput(f"the implementation wrote to {place}")


def _data(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    """The arrays and collections in a task, by the names that a user knows."""
    if isinstance(value, np.ndarray | tuple | list) or is_sparse(value):
        yield place, value
        return
    for field in ("X", "y", "C", "costs", "labels", "Z"):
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
