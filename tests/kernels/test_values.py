"""Every arithmetic gives the kernel's value, by a computation that shares no code with it."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from svmref import InputError
from svmref.arithmetic.rationals import fmpq_array, fraction_array, rational
from svmref.kernels import (
    Gaussian,
    Linear,
    Polynomial,
    Precomputed,
    SetIntersection,
    Subsets,
    Substrings,
)
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.pairs import DiagonalPairs, ExactPairs
from svmref.kernels.points import as_points, count, row_keys, take
from svmref.kernels.products import inner_products, products_with, weighted_sum
from svmref.problems.problem import Problem
from tests.kernels import by_definition

floats = st.just(0.0) | st.integers(-300, 300).map(lambda n: n / 100)
fractions = st.fractions(-3, 3, max_denominator=7)
kernels = by_definition.expressions(by_definition.leaves)
rational_kernels = by_definition.expressions(by_definition.rational_leaves)


@st.composite
def two_tables(draw, entries):
    row = st.lists(entries, min_size=(d := draw(st.integers(1, 3))), max_size=d)
    return [draw(st.lists(row, min_size=1, max_size=3)) for _ in range(2)]


def wide(table):
    """The same points as a very sparse matrix."""
    return sparse.csr_array(np.pad(np.array(table, dtype=float), ((0, 0), (20, 20))))


@given(rational_kernels, two_tables(floats | fractions))
def test_exact_gram(kernel, tables):
    assert kernel.is_rational
    assert kernel.exact_gram(*tables).tolist() == by_definition.gram(kernel, *tables)


@given(rational_kernels, two_tables(floats), st.sampled_from([sparse.csr_array, wide]))
def test_exact_gram_of_sparse_points(kernel, tables, form):
    X, Z = map(form, tables)
    expected = by_definition.gram(kernel, *tables)
    for pair in ((X, Z), (X.toarray(), Z), (X, Z.toarray())):
        assert kernel.exact_gram(*pair).tolist() == expected


@given(kernels, two_tables(floats | fractions))
def test_enclosure_is_tight_and_holds_the_value(kernel, tables):
    x, z = tables[0][0], tables[1][0]
    expected, interval = by_definition.value(kernel, x, z), kernel.enclose(x, z)
    noise = (1 + abs(expected)) / 10**90
    assert interval.lo - noise <= expected <= interval.hi + noise
    assert interval.width <= (0 if kernel.is_rational else (1 + abs(expected)) / 10**25)


@given(by_definition.leaves, two_tables(floats) | two_tables(fractions), st.booleans())
def test_float_gram(kernel, tables, as_sparse):
    expected = np.array(by_definition.gram(kernel, *tables), dtype=float)
    gram = kernel.gram(*(map(wide, tables) if as_sparse else tables))
    assert gram.dtype == np.float64
    np.testing.assert_allclose(gram, expected, rtol=1e-12, atol=1e-12)


@given(kernels, two_tables(floats), st.booleans())
def test_diagonal(kernel, tables, as_sparse):
    X = tables[0]
    diagonal = kernel.evaluate(DiagonalPairs(as_points(kernel, wide(X) if as_sparse else X)))
    assert fraction_array(diagonal).tolist() == [by_definition.value(kernel, x, x) for x in X]


@given(two_tables(floats), st.sampled_from([np.array, wide]))
def test_products_through_w_and_distances(tables, form):
    X, Z = map(form, tables)
    coefficients = fmpq_array(np.arange(len(tables[1])) - 0.5)
    through_w = products_with(X, weighted_sum(Z, coefficients))
    assert through_w.tolist() == (inner_products(X, Z) @ coefficients).tolist()
    exact = [[[Fraction(v) for v in row] for row in table] for table in tables]
    expected = [[sum((np.array(x) - z) ** 2) for z in exact[1]] for x in exact[0]]
    assert fraction_array(ExactPairs(X, Z).squared_distances()).tolist() == expected


@pytest.mark.parametrize(
    "form", [np.array, wide, lambda X: [[Fraction(x) + Fraction(1, 3)] for (x,) in X]]
)
@pytest.mark.parametrize("offset", [3.0, 1e3, 1e8, 1e15])
def test_squared_distances_do_not_cancel(form, offset):
    gram = Gaussian(1).gram(form([[offset], [offset + 1], [offset + 3]]))
    np.testing.assert_allclose(gram[0], np.exp([0, -1, -9]), rtol=1e-14)


def test_a_call_is_exact_only_on_exact_inputs():
    assert Polynomial(3)([Fraction(1, 3)], [2]) == Fraction(8, 27)
    assert type(Linear()([1], [2])) is Fraction
    for x, z in (([1.0], [2]), ([1], np.float32([2])), (wide([[1]]), wide([[2]]))):
        assert type(Linear()(x, z)) is float
        assert Linear()(x, z) == 2
    assert Gaussian(1)([0], [1]) == math.exp(-1)
    assert type(Subsets()({0.5}, {0.5})) is Fraction


def test_a_tiny_value_is_rounded_outward():
    interval = Gaussian(1).enclose([0], [1e6])
    assert interval.lo == 0 < interval.hi < Fraction(1, 10**380)


def test_more_bits_give_a_tighter_enclosure():
    assert 0 < Gaussian(1).enclose([0], [1], bits=512).width < Fraction(1, 2**500)


def test_sets_and_strings():
    sets = [{1, 2, 3}, frozenset({2, 3, 4, 5}), set()]
    assert SetIntersection().exact_gram(sets).tolist() == [[3, 2, 0], [2, 4, 0], [0, 0, 0]]
    assert Subsets().gram(sets).tolist() == [[8, 4, 1], [4, 16, 1], [1, 1, 1]]
    assert Substrings(2).exact_gram(["aaab", "a", "ba"], ["aabaa"]).tolist() == [[5], [0], [1]]
    assert Substrings(3)("abcabc", "cabc") == 3
    assert [rational(v) for v in Subsets().evaluate(DiagonalPairs(tuple(sets)))] == [8, 16, 1]


def test_a_precomputed_kernel_is_symmetrised_and_shifted_on_training_rows_only():
    points = Problem([[2, 1], [0, 3]], [1, -1], kernel=Precomputed()).shifted(0.25).points
    fresh = as_points(Precomputed(), [[5, 7], [1, 2], [0, 0]], like=points)
    second = take(points, np.array([1]))
    for pairs, convert in ((ExactPairs, fraction_array), (FloatPairs, np.asarray)):
        gram = convert(Precomputed().evaluate(pairs(points, points)))
        assert gram.tolist() == [[2.25, 0.5], [0.5, 3.25]]
        assert convert(Precomputed().evaluate(pairs(points, second))).tolist() == [[0.5], [3.25]]
        assert convert(Precomputed().evaluate(pairs(fresh, second))).tolist() == [[7], [2], [0]]
    assert fraction_array(Precomputed().evaluate(DiagonalPairs(second))).tolist() == [3.25]
    assert (count(fresh), row_keys(second)) == (3, [1])
    with pytest.raises(InputError, match="own K"):
        Precomputed().evaluate(DiagonalPairs(fresh))


def test_repeated_sparse_entries_add_up_and_zeros_do_not_matter():
    X = sparse.csr_array(([1.0, 1.0, 1.0, 2.0, 1.0, 0.0], [1, 0, 0, 0, 1, 2], [0, 3, 6]), (2, 3))
    assert Linear().exact_gram(X).tolist() == [[5, 5], [5, 5]]
    assert row_keys(as_points(Linear(), X)) == [((0, 2.0), (1, 1.0))] * 2
    assert X.nnz == 6
    assert row_keys(as_points(Linear(), [[0.0, 1], [-0.0, 1]])) == [(0, 1)] * 2
