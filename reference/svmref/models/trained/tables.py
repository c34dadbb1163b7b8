"""Parts and extensions of a table of rows, dense or sparse, that is never changed in place."""

from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array


def as_table(X: Any) -> Any:
    """CSR if X is sparse, with any repeated entries as they are; else a numpy array."""
    return X.tocsr() if hasattr(X, "tocsr") else np.asarray(X)


def subset(X: Any, rows: Array, *, gram: bool) -> Any:
    """These rows; of a Gram matrix, these columns too."""
    if len(rows) == np.shape(X)[0]:
        return X
    table = as_table(X)
    return table[rows][:, rows] if gram else table[rows]


def with_constant(X: Any, value: float) -> Any:
    """X with one more feature, which is how LIBLINEAR gets its bias."""
    column = np.full((X.shape[0], 1), value, dtype=np.float64)
    if isinstance(X, np.ndarray):
        return np.hstack([X, column])
    return sparse.hstack([sparse.csr_array(X), sparse.csr_array(column)], format="csr")


def dense(values: Any) -> Array:
    """A numpy array, from a sparse one too."""
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values)
