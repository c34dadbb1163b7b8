"""Fresh points at which to compare models: the same on every machine."""

from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import float_array
from svmref.problems.problem import Problem

_PROBES = 16
_BETWEEN = (0.5, 0.25, 0.625, 0.875)
_BEYOND = (0.5, 1.25, 0.375, -0.25)


def fresh_points(problem: Problem, precision: str, *, beyond: bool) -> Any:
    """Points t·x_i + (1 − t)·x_j in the form of `problem.X`, which `precision` holds exactly.

    They lie between training points; with `beyond`, some lie a little outside them.
    """
    steps = np.arange(_PROBES)
    first = steps * problem.n // _PROBES
    second = (first + 1 + steps * 7 % max(problem.n - 1, 1)) % problem.n
    if isinstance(problem.X, tuple):
        return [_blend(problem.X[i], problem.X[j]) for i, j in zip(first, second, strict=True)]
    shares = np.resize(_BEYOND if beyond else _BETWEEN, (_PROBES, 1))
    if isinstance(problem.points, sparse.csr_array):
        X = problem.points
        mixed = sparse.csr_array(X[first].multiply(shares) + X[second].multiply(1 - shares))
        indices, ends = mixed.indices.astype(np.int32), mixed.indptr.astype(np.int32)
        return sparse.csr_array((_rounded(mixed.data, precision), indices, ends), shape=mixed.shape)
    with np.errstate(all="ignore"):
        left, right = float_array(problem.X[first]), float_array(problem.X[second])
        return _rounded(left * shares + right * (1 - shares), precision)


def _rounded(values: Any, precision: str) -> Any:
    with np.errstate(all="ignore"):
        return np.nan_to_num(values.astype(precision)).astype(np.float64)


def _blend(a: Any, b: Any) -> Any:
    return a[: (len(a) + 1) // 2] + b[len(b) // 2 :] if isinstance(a, str) else a | b
