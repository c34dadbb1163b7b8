"""All pairs (x, z) of two lists of points, in one arithmetic.

A kernel states its formula once, in terms of `Pairs`. Each class here supplies the
primitives in its own numbers: rationals or Arb balls. Plain floats are in float_pairs.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from flint import arb, fmpq

from svmref.arithmetic.rationals import (
    Array,
    Number,
    fmpq_array,
    objects,
    to_fmpq,
)
from svmref.errors import InputError
from svmref.kernels.points import count
from svmref.kernels.products import inner_products, squared_distances, squared_norms

Matrix = TypeVar("Matrix")
"""One value a pair. Two matrices add with + and multiply with *, entry by entry."""
Matrix_co = TypeVar("Matrix_co", covariant=True)


class Pairs(Protocol[Matrix_co]):
    """The primitives from which every kernel is built."""

    def constant(self, value: Number) -> Matrix_co:
        """`value` for every pair."""

    def inner(self) -> Matrix_co:
        """⟨x, z⟩."""

    def gaussian(self, gamma: Number) -> Matrix_co:
        """exp(−gamma·‖x − z‖²)."""

    def precomputed(self) -> Matrix_co:
        """The stored kernel values."""

    def table(self, function: Callable[[Any, Any], int]) -> Matrix_co:
        """function(x, z), for sets and strings."""


@dataclass(frozen=True, eq=False)
class ExactPairs:
    """Object arrays of fmpq."""

    left: Any
    right: Any

    @property
    def shape(self) -> tuple[int, int]:
        return count(self.left), count(self.right)

    def constant(self, value: Number) -> Array:
        return np.full(self.shape, to_fmpq(value), dtype=object)

    def inner(self) -> Array:
        return inner_products(self.left, self.right)

    def squared_distances(self) -> Array:
        return squared_distances(self.left, self.right)

    def gaussian(self, gamma: Number) -> Array:
        raise InputError("a Gaussian kernel's values are irrational: they have no exact form")

    def precomputed(self) -> Array:
        return stored_block(self.left, self.right, fmpq_array, to_fmpq(self.left.shift))

    def table(self, function: Callable[[Any, Any], int]) -> Array:
        return objects((fmpq(function(x, z)) for x in self.left for z in self.right), self.shape)


@dataclass(frozen=True, eq=False)
class BallPairs:
    """Object arrays of Arb balls at flint's working precision, from the exact primitives."""

    exact: ExactPairs

    def constant(self, value: Number) -> Array:
        return np.full(self.exact.shape, arb(to_fmpq(value)), dtype=object)

    def inner(self) -> Array:
        return _balls(self.exact.inner())

    def gaussian(self, gamma: Number) -> Array:
        rate, distances = arb(-to_fmpq(gamma)), self.exact.squared_distances()
        return objects(((rate * each).exp() for each in distances.flat), distances.shape)

    def precomputed(self) -> Array:
        return _balls(self.exact.precomputed())

    def table(self, function: Callable[[Any, Any], int]) -> Array:
        return _balls(self.exact.table(function))


@dataclass(frozen=True, eq=False)
class DiagonalPairs:
    """Each point with itself, as a vector of fmpq. K(x, x) is rational for every kernel."""

    points: Any

    def constant(self, value: Number) -> Array:
        return np.full(count(self.points), to_fmpq(value), dtype=object)

    def inner(self) -> Array:
        return squared_norms(self.points)

    def gaussian(self, gamma: Number) -> Array:
        return self.constant(1)

    def precomputed(self) -> Array:
        if not self.points.training:
            raise InputError("a precomputed row does not tell its point's own K(z, z)")
        stored = fmpq_array(self.points.matrix.diagonal()[self.points.rows])
        return np.asarray(stored + to_fmpq(self.points.shift))

    def table(self, function: Callable[[Any, Any], int]) -> Array:
        return objects(fmpq(function(x, x)) for x in self.points)


def stored_block(left: Any, right: Any, convert: Callable[[Array], Array], shift: Any) -> Array:
    """K[i, j] for a fresh point i; (K[i, j] + K[j, i])/2 + shift·[i = j] for a training point."""
    values = convert(left.matrix[np.ix_(left.rows, right.rows)])
    if not left.training:
        return values
    symmetric = (values + convert(left.matrix[np.ix_(right.rows, left.rows)]).T) / 2
    symmetric[left.rows[:, None] == right.rows] += shift
    return np.asarray(symmetric)


def _balls(exact: Array) -> Array:
    return objects(map(arb, exact.flat), exact.shape)
