"""Kernel values where the two sides differ in form, and the forms at their limits."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy import sparse

from svmref.kernels import Gaussian, Linear, Precomputed, Substrings
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.pairs import BallPairs, DiagonalPairs, ExactPairs
from svmref.kernels.points import GramRows, as_points, take
from svmref.kernels.products import inner_products, products_with, squared_distances, weighted_sum
from tests.theory.samples import assert_frozen, refuses

X = np.array([[3.0, 0, -1], [0, 5, 2], [-4, 1, 0]])
Z = np.array([[1.0, 0, 7], [-6, 2, 0]])


def widened(table, columns):
    return np.hstack([table, np.zeros((len(table), columns))])


@pytest.mark.parametrize("empty_columns", [0, 40])
@pytest.mark.parametrize("left", [np.array, sparse.csr_array])
@pytest.mark.parametrize("right", [np.array, sparse.csr_array])
def test_dense_and_sparse_sides_mix(left, right, empty_columns):
    x, z = left(widened(X, empty_columns)), right(widened(Z, empty_columns))
    distances = ((X[:, None] - Z) ** 2).sum(axis=2)
    assert inner_products(x, z).tolist() == (X @ Z.T).astype(int).tolist()
    assert squared_distances(x, z).tolist() == distances.astype(int).tolist()
    assert Gaussian(0.125).gram(x, z) == pytest.approx(np.exp(-distances / 8), rel=1e-12)
    w = weighted_sum(z, inner_products(z, z)[0])
    assert products_with(x, w).tolist() == (X @ (Z @ Z[0] @ Z)).astype(int).tolist()


@pytest.mark.parametrize(("columns", "copies"), [(16, 2), (17, 0)])
def test_a_dense_copy_is_made_only_up_to_eight_times_the_entries(columns, copies, monkeypatch):
    made, table = [], sparse.csr_array(widened(X, columns - 3))  # 2 entries a row
    monkeypatch.setattr("svmref.kernels.products.dense", lambda t: made.append(t) or t.toarray())
    assert (inner_products(table, table)[0, 0], len(made)) == (10, copies)


def test_a_weighted_sum_needs_a_coefficient_for_each_row():
    with pytest.raises(ValueError, match="zip"):
        weighted_sum(sparse.csr_array(X), inner_products(Z, Z)[0])


def test_fresh_fractions_stay_exact_beside_sparse_points():
    assert Linear().exact_gram([[F(1, 3), 0, 0]], sparse.csr_array(Z)).tolist() == [[F(1, 3), -2]]
    assert sparse.issparse(as_points(Linear(), X, like=sparse.csr_array(Z)))


def test_a_gram_matrix_starts_unshifted():
    assert Precomputed().exact_gram([[2, 1], [1, 3]]).tolist() == [[2, 1], [1, 3]]
    assert GramRows(X, np.arange(3), training=True).epsilon == 0
    fresh = as_points(Precomputed(), Z, like=as_points(Precomputed(), X))
    assert as_points(Precomputed(), Z[:1], like=fresh).matrix.shape == (1, 3)


def test_a_zero_factor_makes_any_kernel_rational():
    assert [(c * Gaussian(1)).is_rational for c in (0, 1)] == [True, False]
    refuses("not -1$", Linear().__neg__)


def test_rows_are_taken_from_every_form():
    assert take(as_points(Substrings(1), ["a", "b", "c"]), np.array([2, 0])) == ("c", "a")
    assert take(X, np.array([2, 0])).tolist() == X[[2, 0]].tolist()


def test_the_limits_are_inclusive(monkeypatch):
    monkeypatch.setattr("svmref.kernels.points.MAX_ROWS", 2)
    monkeypatch.setattr("svmref.kernels.points.MAX_COLUMNS", 3)
    assert as_points(Linear(), Z).shape == (2, 3)
    refuses("has 3 rows", as_points, Linear(), Z.T)


def test_holders_of_arrays_are_immutable_and_hash_by_identity():
    exact = ExactPairs(X, Z)
    holders = [exact, BallPairs(exact), FloatPairs(X, Z), DiagonalPairs(X), GramRows(X, X, True)]
    assert_frozen(*holders)
    assert len({*holders, BallPairs(exact)}) == len(holders) + 1
