"""Parts of a user's table of rows, dense or sparse, which is never changed in place."""

from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array


def as_table(X: Any) -> Any:
    """CSR if X is sparse, with any repeated entries as they are; else a numpy array."""
    return X.tocsr() if hasattr(X, "tocsr") else np.asarray(X)


def subset(X: Any, rows: Array, *, gram: bool) -> Any:
    """These rows, which rise; of a Gram matrix, these columns too."""
    if len(rows) == np.shape(X)[0]:
        return X
    table = as_table(X)
    return table[rows][:, rows] if gram else table[rows]


def differing_rows(first: Any, second: Any, dtype: type) -> Array:
    """Which rows of two tables differ once they are rounded to `dtype`."""
    if first.shape != second.shape:
        return np.full(first.shape[0], True)
    with np.errstate(over="ignore"):
        differences = first.astype(dtype) != second.astype(dtype)
    return np.asarray(differences.sum(axis=1)).ravel() > 0


def same_entries(first: Any, second: Any) -> bool:
    """Whether two tables have one shape and equal entries."""
    first, second = as_table(first), as_table(second)
    return bool(first.shape == second.shape and (first != second).sum() == 0)
