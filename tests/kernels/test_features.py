import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from svmref.kernels import (
    Gaussian,
    Linear,
    Polynomial,
    Precomputed,
    SetIntersection,
    Subsets,
    Substrings,
)
from svmref.kernels.features import feature_map
from tests.theory.samples import assert_frozen, inner, into_ball, rationals, refuses, tables

constants = st.sampled_from([0, 1, 3, F(2, 3), 0.1])
sets = st.frozensets(st.sampled_from([1, 2, "a"]))
strings = st.text("ab", max_size=5)
pairs = tables(entries=rationals, min_rows=2, max_rows=2, max_columns=2)


def closure(leaves):
    def grown(parts):
        return (
            st.builds(lambda c, k: c * k, constants, parts)
            | st.builds(lambda k, c: k + c, parts, constants)
            | st.builds(lambda k, j: k + j, parts, parts)
            | st.builds(lambda k, j: k * j, parts, leaves)
            | st.builds(lambda k, e: k**e, leaves, st.integers(1, 3))
        )

    return grown(leaves | grown(leaves))


def assert_identity(kernel, sample):
    phi, gram = feature_map(kernel, sample), kernel.exact_gram(sample)
    assert [[phi.inner(x, z) for z in sample] for x in sample] == gram.tolist()
    assert all(weight >= 0 for weight in phi.weights)
    assert len(phi.names) == phi.dimension == len(phi.exact(sample[0]))
    assert all(type(value) is F for value in phi.exact(sample[0]))
    plain = phi.transform(sample)
    assert plain @ plain.T == pytest.approx(gram.astype(float), abs=1e-12 * float(gram.max()))
    assert list(phi(sample[-1])) == list(plain[-1])


@given(closure(st.sampled_from([Linear(), Polynomial(2, F(1, 2), 3)])), pairs)
def test_every_closure_operation_has_its_map(kernel, sample):
    assert_identity(kernel, sample)


@given(st.integers(1, 4), constants.filter(bool), constants, tables(entries=rationals, max_rows=3))
def test_polynomial_features_are_the_monomials(d, gamma, coef0, sample):
    kernel, n = Polynomial(d, gamma, coef0), len(sample[0])
    assert feature_map(kernel, n).dimension == math.comb(n + d - (coef0 == 0), d)
    assert_identity(kernel, sample)


@given(
    st.tuples(closure(st.sampled_from([SetIntersection(), Subsets()])), st.tuples(sets, sets))
    | st.tuples(closure(st.builds(Substrings, st.integers(1, 3))), st.tuples(strings, strings))
)
def test_sets_and_strings_have_features(case):
    assert_identity(*case)


@given(tables(entries=rationals, max_rows=4))
def test_a_gram_matrix_factorises_into_features(X):
    gram = Linear().exact_gram(X)
    phi = feature_map(Precomputed(), gram)
    assert [[phi.inner(a, b) for b in gram] for a in gram] == gram.tolist()
    assert phi.dimension == len(phi.names) == np.linalg.matrix_rank(np.array(X, dtype=float))
    assert feature_map(Precomputed() + 2, gram).inner(gram[0], gram[-1]) == gram[0, -1] + 2


@given(pairs, st.sampled_from([F(1, 4), 1, 2]), st.integers(0, 8))
def test_the_gaussian_series_is_within_its_bound(sample, g, p):
    x, z = map(into_ball, sample)
    phi = feature_map(Gaussian(g), len(x), order=p)
    series = sum((2 * g * inner(x, z)) ** j / math.factorial(j) for j in range(p + 1))
    assert phi(x) @ phi(z) == pytest.approx(math.exp(-g * (inner(x, x) + inner(z, z))) * series)
    assert abs(phi(x) @ phi(z) - Gaussian(g)(x, z)) <= phi.error_bound(1) + 1e-15
    assert phi.error_bound(3) == pytest.approx((18 * g) ** (p + 1) / math.factorial(p + 1))


@given(closure(st.sampled_from([Gaussian(F(1, 4)), Linear()])), pairs, st.integers(0, 3))
def test_the_error_bound_carries_through_the_closure(kernel, sample, order):
    x, z = map(into_ball, sample)
    phi = feature_map(kernel, sample, order=order)
    assert abs(phi(x) @ phi(z) - kernel(x, z)) <= phi.error_bound(1) + 1e-12


def test_error_bounds_by_hand():
    G, L = Gaussian(F(1, 8)), Linear()  # at radius 3 and order 0, G errs by at most 9/4
    for kernel, factor in [
        (5 * G + 7, 5),
        (G + 2 * G, 3),
        ((3 * G + 2) * (4 * G), 5 * 4 + 4 * 3),
        ((G + L) ** 3, 3 * 10**2),
        ((2 * L * L) ** 3 * G, 162**3),
        (Polynomial(2, 2, 1) * G, 19**2),
        (L, 0),
    ]:
        assert feature_map(kernel, 1, order=0).error_bound(3) == factor * 9 / 4
    assert feature_map(L, 1).error_bound(0) == 0


def test_features_by_hand():
    phi = feature_map(Polynomial(2), 2)
    assert (phi.names, phi.weights) == (("x1·x1", "x1·x2", "x2·x2"), (1, 2, 1))
    assert phi([3, 5]) == pytest.approx([9, 15 * math.sqrt(2), 25])
    assert phi.exact(sparse.csr_array([[3, 5]])) == phi.exact([3, 5]) == (9, 15, 25)
    assert feature_map(Polynomial(2, 1, 1), 1).names == ("x1·x1", "x1", "1")
    assert feature_map(Gaussian(1), 1, order=1).names == ("e", "e·x1")
    assert feature_map(Subsets(), [{1, 2}]).names == ("[1]·[2]", "[1]", "[2]", "1")
    assert feature_map(Precomputed(), np.eye(2)).names == ("v1", "v2")
    assert feature_map(Substrings(2) + Substrings(1), ["aaa"]).exact("aaa") == (2, 3)
    assert feature_map(0 * Gaussian(1), 1).inner([1], [2]) == 0


def test_each_row_of_a_table_gets_its_own_gaussian_factor():
    plain = feature_map(Gaussian(0.5), 1, order=1).transform([[1], [2]])
    assert plain == pytest.approx(np.array([[1, 1], [1, 2]]) * np.exp([[-0.5], [-2]]))


def test_tiny_weights_meet_huge_values():
    phi = feature_map(Gaussian(1e-12), 1, order=40)
    assert phi([2e6]) @ phi([1e6]) == pytest.approx(math.exp(-1))
    refuses("overflow", feature_map(Polynomial(2), 1), [1e200])


@pytest.mark.parametrize(
    ("kernel", "sample", "size"),
    [
        (Linear() + Linear() + 1, 3, 7),
        (0 * Linear() + 0, 3, 1),
        (0 * Linear() + Linear(), 3, 4),
        (2 * Linear() * (Linear() + 1), 3, 12),
        (Polynomial(3, 1, 1), 3, 20),
        (Gaussian(1), 3, 10),
        (Subsets(), [{1, 2, 3}], 8),
        (Substrings(2) * Substrings(1) * Substrings(2) + Substrings(3), ["abaa"], 20),
    ],
)
def test_the_size_is_known_beforehand(kernel, sample, size, monkeypatch):
    monkeypatch.setattr("svmref.kernels.features.MAX_FEATURES", max(size, 3))
    assert feature_map(kernel, sample, order=2).dimension == size
    monkeypatch.setattr("svmref.kernels.features.MAX_FEATURES", size - 1)
    refuses("limit", feature_map, kernel, sample, order=2)


def test_bad_input_and_limits():
    refuses("limit of 100,000", feature_map, Polynomial(100), 1000)
    refuses("limit of 100,000", feature_map, Linear(), 10**12)
    refuses("limit of 100,000", feature_map, Subsets(), [set(range(99))])
    refuses("limit is 100$", feature_map, Precomputed(), np.eye(101))
    assert feature_map(Precomputed(), np.zeros((100, 100))).dimension == 0
    refuses("give the order", feature_map, Gaussian(1), 1)
    for order in (-1, 201, 1.5):
        refuses("from 0 to 200", feature_map, Gaussian(1), 1, order=order)
    assert feature_map(Linear(), 1, order=200).order == 200
    refuses("irrational", feature_map(Gaussian(1), 1, order=1).exact, [1])
    refuses("radius", feature_map(Linear(), 1).error_bound, -0.5)
    refuses("kernel must", feature_map, "rbf", 1)
    refuses("at least 1", feature_map, Linear(), 0)
    refuses("1 columns", feature_map(Linear(), 2), [1])
    refuses("3 columns", feature_map(Linear(), 2), [1, 2, 3])
    refuses("holds 2", feature_map(Subsets(), [{1}]), {1, 2})
    for gram in ([[0, 1], [1, 0]], [[-1]], [[1, 2], [2, 1]], [[1, 1], [0, 1]], [[1, 0], [1, 1]]):
        refuses("not exactly symmetric and PSD", feature_map, Precomputed(), gram)


def test_results_are_immutable():
    phi = feature_map(Linear(), 1)
    assert_frozen(phi, phi._inputs, phi._features)
    assert repr(phi) == "FeatureMap(kernel=Linear(), order=None)"
