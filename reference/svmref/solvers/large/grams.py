"""Gram matrices that can be solved with: held whole, or as a factor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from scipy import linalg, sparse

from svmref.arithmetic.rationals import Array
from svmref.arithmetic.tables import dense
from svmref.verify.floats.tables import squared_norms

Solve = Callable[[Array], Array]
"""Applies an inverse to the columns of a matrix."""

_ROWS_PER_BLOCK = 2048
_NEGLIGIBLE, _TOLERABLE = 1e-11, 1e-4
"""The share of K's diagonal at which a low-rank factor is complete, and still of use."""


class Gram(Protocol):
    """What a search by working sets needs of K."""

    @property
    def diagonal(self) -> Array:
        """K_ii."""

    def times(self, vector: Array) -> Array:
        """K·vector."""

    def block(self, rows: Array, columns: Array) -> Array:
        """A fresh copy of K[rows][:, columns]."""

    def keep(self, rows: Array) -> None:
        """A hint that these rows will be needed again."""


@dataclass(frozen=True, eq=False)
class DenseGram:
    """K itself."""

    matrix: Array

    @cached_property
    def diagonal(self) -> Array:
        return self.matrix.diagonal().copy()

    def times(self, vector: Array) -> Array:
        return np.asarray(linalg.blas.dsymv(1.0, self.matrix.T, vector))

    def block(self, rows: Array, columns: Array) -> Array:
        return gather(self.matrix, rows, columns)

    def keep(self, rows: Array) -> None:
        """Every row is at hand."""

    def inverse(self, rows: Array, extra: Array) -> Solve:
        """(K[rows][:, rows] + diag(extra))⁻¹."""
        return _cholesky_inverse(self.block(rows, rows), extra)


@dataclass(frozen=True, eq=False)
class FactoredGram:
    """K = FFᵀ, for a dense or sparse F with a row for each point."""

    factor: Any

    @cached_property
    def diagonal(self) -> Array:
        return squared_norms(self.factor)

    def times(self, vector: Array) -> Array:
        return np.asarray(self.factor @ (vector @ self.factor))

    def block(self, rows: Array, columns: Array) -> Array:
        return np.asarray(dense(self.factor[rows] @ self.factor[columns].T))

    def keep(self, rows: Array) -> None:
        """A product with the factor is cheaper than one with stored rows."""

    def inverse(self, rows: Array, extra: Array) -> Solve:
        """(FFᵀ + E)⁻¹ = E⁻¹ − E⁻¹F(I + FᵀE⁻¹F)⁻¹FᵀE⁻¹, in n·d² operations for d columns."""
        width = self.factor.shape[1]
        if len(rows) <= 2 * width:
            return _cholesky_inverse(self.block(rows, rows), extra)
        factor = self.factor if len(rows) == self.factor.shape[0] else self.factor[rows]
        weights = 1 / extra[:, None]
        inner = np.zeros((width, width))
        for start in range(0, len(rows), _ROWS_PER_BLOCK):
            part = slice(start, start + _ROWS_PER_BLOCK)
            scaled = factor[part] * np.sqrt(weights[part])
            inner += dense(scaled.T @ scaled)
        inner_inverse = _cholesky_inverse(inner, np.ones(width))
        return lambda r: weights * (r - factor @ inner_inverse(factor.T @ (weights * r)))


@dataclass(frozen=True, eq=False)
class GatheredGram:
    """K[places][:, places], for terms that share points. Each point's values are computed once."""

    inner: Gram
    places: Array

    @cached_property
    def diagonal(self) -> Array:
        return np.asarray(self.inner.diagonal[self.places])

    def times(self, vector: Array) -> Array:
        return np.asarray(self.inner.times(np.bincount(self.places, vector))[self.places])

    def block(self, rows: Array, columns: Array) -> Array:
        return self.inner.block(self.places[rows], self.places[columns])

    def keep(self, rows: Array) -> None:
        self.inner.keep(self.places[rows])


def low_rank_factor(gram: Gram, max_rank: int) -> Array | None:
    """F with K ≈ FFᵀ, by pivoted Cholesky; None if `max_rank` columns leave too much out."""
    remainder, everyone = gram.diagonal.copy(), np.arange(len(gram.diagonal))
    columns = np.zeros((max_rank, len(everyone)))
    for rank in range(max_rank):
        pivot = int(remainder.argmax())
        if not remainder[pivot] > _NEGLIGIBLE * gram.diagonal.max():
            return columns[:rank].T.copy()
        row = gram.block(np.array([pivot]), everyone)[0]
        columns[rank] = (row - columns[:rank, pivot] @ columns[:rank]) / remainder[pivot] ** 0.5
        remainder -= columns[rank] ** 2
    return columns.T.copy() if remainder.sum() <= _TOLERABLE * gram.diagonal.sum() else None


def with_constant(factor: Any, constant: float) -> Any:
    """The factor of K + constant."""
    column = np.full((factor.shape[0], 1), np.sqrt(constant))
    if isinstance(factor, np.ndarray):
        return np.hstack([factor, column])
    return sparse.hstack([factor, sparse.csr_array(column)], format="csr")


def gather(matrix: Array, rows: Array, columns: Array) -> Array:
    """matrix[np.ix_(rows, columns)], several times as fast. A row numbered −1 is left unset."""
    block = np.empty((len(rows), len(columns)))
    for target, row in zip(block, rows.tolist(), strict=True):
        if row >= 0:
            matrix[row].take(columns, out=target, mode="clip")
    return block


def _cholesky_inverse(matrix: Array, extra: Array) -> Solve:
    """Overwrites `matrix`. Raises LinAlgError if rounding has left it indefinite."""
    matrix[np.diag_indices_from(matrix)] += extra
    factor = linalg.cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
    return lambda right: linalg.cho_solve(factor, right, check_finite=False)
