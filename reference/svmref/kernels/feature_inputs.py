"""Every kind of kernel input as a table of numbers, from which the features are then built."""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from svmref.arithmetic.elimination import Factorisation, eliminate
from svmref.arithmetic.rationals import Array, fraction_array
from svmref.arithmetic.tables import dense
from svmref.errors import InputError
from svmref.kernels.discrete import Substrings
from svmref.kernels.expressions import Kernel
from svmref.kernels.points import GramRows, as_points

MAX_GRAM_ROWS = 100
"""The largest precomputed matrix that is factorised, which is done in exact arithmetic."""


@dataclass(frozen=True)
class Inputs:
    """What the table's columns stand for, and how points become its rows.

    The columns are coordinates, or counts of the `tokens`: set elements or substrings. For a
    precomputed kernel they are orthogonal directions, and come with `weights`.
    """

    width: int
    table: Callable[[Any], Array]
    tokens: tuple[Any, ...] = ()
    weights: tuple[Fraction, ...] = ()


def inputs_of(kernel: Kernel, sample: Any) -> Inputs:
    """The table for `kernel` on points like `sample`, which for vectors may be their dimension."""
    if kernel.domain == "vectors":
        return _coordinates(kernel, sample)
    points = as_points(kernel, sample, "the sample")
    if isinstance(points, GramRows):
        return _directions(kernel, points)
    return _tokens(kernel, list(points))


def _coordinates(kernel: Kernel, sample: Any) -> Inputs:
    def points(X: Any) -> Any:
        return as_points(kernel, X)

    width = int(sample) if isinstance(sample, Integral) else points(sample).shape[1]
    if width < 1:
        raise InputError(f"the dimension must be at least 1, not {width}")

    def table(X: Any) -> Array:
        rows = points(X)
        if rows.shape[1] != width:
            raise InputError(f"X has {rows.shape[1]} columns, but the map is for {width}")
        return np.asarray(dense(rows))

    return Inputs(width, table)


def _tokens(kernel: Kernel, sample: Sequence[Any]) -> Inputs:
    counters = _substring_kernels(kernel)

    def bag(point: Any) -> Counter[Hashable]:
        if isinstance(point, str):
            return Counter({u: n for k in counters for u, n in k.counts(point).items()})
        return Counter(point)

    known = {token for point in sample for token in bag(point)}
    tokens = tuple(sorted(known, key=repr))

    def table(X: Any) -> Array:
        points: Any = as_points(kernel, X)
        bags = [bag(point) for point in points]
        for i, counts in enumerate(bags):
            if unknown := counts.keys() - known:
                token = min(map(repr, unknown))
                raise InputError(f"X[{i}] holds {token:.60}, which the map's sample does not")
        counts_by_row = [[counts[token] for token in tokens] for counts in bags]
        return np.array(counts_by_row, dtype=np.float64).reshape(len(bags), len(tokens))

    return Inputs(len(tokens), table, tokens=tokens)


def _substring_kernels(kernel: Kernel) -> set[Substrings]:
    if isinstance(kernel, Substrings):
        return {kernel}
    return {leaf for part in kernel.parts for leaf in _substring_kernels(part)}


def _directions(kernel: Kernel, gram: GramRows) -> Inputs:
    """From K = L·diag(d)·Lᵀ. A point's row of kernel values is L·z; its features are z, over d."""
    n = len(gram.matrix)
    if n > MAX_GRAM_ROWS:
        raise InputError(f"the matrix has {n:,} rows; a feature map's limit is {MAX_GRAM_ROWS}")
    factors = eliminate(gram.matrix, Fraction(0), budget=sys.maxsize)  # the rows are few
    if not isinstance(factors, Factorisation) or (gram.matrix != gram.matrix.T).any():
        raise InputError("the matrix is not exactly symmetric and PSD, so it has no feature map")
    L = factors.L
    ending_at = {np.flatnonzero(row)[-1]: i for i, row in enumerate(L) if row.any()}

    def table(X: Any) -> Array:
        rows: Any = as_points(kernel, X, like=gram)
        values = fraction_array(rows.matrix)
        z = np.zeros((len(values), factors.rank), dtype=object)
        for k, i in sorted(ending_at.items()):  # these rows of L are triangular
            z[:, k] = (values[:, i] - z[:, :k] @ L[i, :k]) / L[i, k]
        return z

    return Inputs(factors.rank, table, weights=tuple(1 / d for d in factors.d))
