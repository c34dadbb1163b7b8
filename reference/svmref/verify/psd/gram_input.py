"""Read a matrix, or a function on a sample, without changing any value."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.arithmetic.arrays import has_masked
from svmref.arithmetic.precision import given_epsilon
from svmref.arithmetic.rationals import float_array, rational
from svmref.arithmetic.tables import dense, is_sparse
from svmref.errors import InputError

MAX_PSD_ROWS = 20_000
"""A dense matrix of this order takes 3.2 GB, and the check holds several."""


def require_order_within_limit(order: int) -> None:
    if order > MAX_PSD_ROWS:
        raise InputError(f"{order} rows are past the PSD check's limit of {MAX_PSD_ROWS}")


def read_matrix(values: Any) -> tuple[NDArray[Any], float]:
    """Return a square matrix in float64 or in Fractions, and the machine epsilon it came in."""
    if has_masked(values):
        raise InputError("the matrix has masked entries")
    if is_sparse(values):
        require_order_within_limit(max(values.shape))
        values = dense(values)
    matrix = np.asarray(values) if hasattr(values, "__array__") else _from_rows(values)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.size == 0:
        raise InputError(f"expected a non-empty square matrix, got shape {matrix.shape}")
    require_order_within_limit(len(matrix))
    exact = _unrounded(matrix)
    return exact, given_epsilon(matrix, exact)


def _unrounded(matrix: NDArray[Any]) -> NDArray[Any]:
    if matrix.dtype.kind == "f" and matrix.itemsize <= 8 and np.isfinite(matrix).all():
        return matrix.astype(np.float64, copy=False)
    if matrix.dtype.kind in "biu" and -(2**53) < int(matrix.min()) <= int(matrix.max()) < 2**53:
        return matrix.astype(np.float64)
    exact = np.empty(matrix.shape, dtype=object)
    for place, value in np.ndenumerate(matrix):
        exact[place] = rational(value, f"entry {place}")
    floats = float_array(exact)
    return floats if (floats == exact).all() else exact


def tabulate(function: Callable[[Any, Any], Any], sample: Iterable[Any]) -> NDArray[Any]:
    """Return function(x, z) for every ordered pair of the sample, so that asymmetry shows."""
    if not isinstance(sample, Iterable):
        raise InputError(f"the sample must be a sequence of points, got {type(sample).__name__}")
    points = list(np.asarray(sample) if hasattr(sample, "columns") else sample)
    require_order_within_limit(len(points))
    table = np.empty((len(points), len(points)), dtype=object)
    for i, j in np.ndindex(table.shape):
        value = function(points[i], points[j])
        table[i, j] = value.flat[0] if isinstance(value, np.ndarray) and value.size == 1 else value
    return _narrowed(table)


def _from_rows(rows: Any) -> NDArray[Any]:
    try:
        return _narrowed(np.array(rows, dtype=object))
    except ValueError:
        raise InputError("expected a square matrix, got rows of different shapes") from None


def _narrowed(table: NDArray[Any]) -> NDArray[Any]:
    """Store objects that are all floats of one type as that type, which is much faster."""
    kinds = {type(value) for value in table.flat}
    if len(kinds) == 1 and issubclass(kind := kinds.pop(), float | np.floating):
        return table.astype(kind)
    return table
