"""Fresh points at which to compare models: the same on every machine."""

from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array, float_array
from svmref.problems.problem import Problem

_PROBES = 16
_BETWEEN = (0.5, 0.25, 0.625, 0.875)
_BEYOND = (0.5, 1.25, 0.375, -0.25)
_ASIDE = np.array([0, 2, 8, 10])
"""The probes that also step aside, in directions that the training points need not span."""
_MAX_SPARSE_STEPS = 10_000


def fresh_points(problem: Problem, precision: str, *, beyond: bool) -> Any:
    """Points t·x_i + (1 − t)·x_j in the form of `problem.X`, which `precision` holds exactly.

    They lie between training points. With `beyond`, some lie a little outside or aside.
    """
    steps = np.arange(_PROBES)
    first = steps * problem.n // _PROBES
    second = (first + 1 + steps * 7 % max(problem.n - 1, 1)) % problem.n
    if isinstance(problem.X, tuple):
        return [_blend(problem.X[i], problem.X[j]) for i, j in zip(first, second, strict=True)]
    shares = np.resize(_BEYOND if beyond else _BETWEEN, (_PROBES, 1))
    X: Any = problem.points if sparse.issparse(problem.X) else float_array(problem.X)
    with np.errstate(all="ignore"):
        mixed = X[first] * shares + X[second] * (1 - shares)
        if beyond and problem.kernel.domain == "vectors":
            mixed = mixed + _steps_aside(X)
        if isinstance(mixed, np.ndarray):
            return _rounded(mixed, precision)
        mixed = sparse.csr_array(mixed)
        indices, ends = mixed.indices.astype(np.int32), mixed.indptr.astype(np.int32)
        return sparse.csr_array((_rounded(mixed.data, precision), indices, ends), shape=mixed.shape)


def _steps_aside(X: Any) -> sparse.coo_array:
    """Up to a fifth of each column's range. A constant column takes the least of the others."""
    columns = np.arange(X.shape[1])
    if not isinstance(X, np.ndarray):
        columns = columns[:: 1 + len(columns) // _MAX_SPARSE_STEPS]
        ranges = (X[:, columns].max(axis=0) - X[:, columns].min(axis=0)).toarray().ravel()
    else:
        ranges = np.ptp(X, axis=0)
    ranges[ranges == 0] = ranges[ranges > 0].min() if ranges.any() else 1.0
    rows, positions = np.meshgrid(_ASIDE, np.arange(len(columns)), indexing="ij")
    shares = ((positions + 1) * (rows + 3) * 7919 % 101 - 50.5) / 256
    entries = ((shares * ranges).ravel(), (rows.ravel(), columns[positions.ravel()]))
    return sparse.coo_array(entries, shape=(_PROBES, X.shape[1]))


def _rounded(values: Array, precision: str) -> Array:
    return np.asarray(np.nan_to_num(values.astype(precision)), dtype=np.float64)


def _blend(a: Any, b: Any) -> Any:
    return a[: (len(a) + 1) // 2] + b[len(b) // 2 :] if isinstance(a, str) else a | b
