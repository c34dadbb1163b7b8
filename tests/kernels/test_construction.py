"""Kernels are immutable values, and no illegal one can be built."""

import dataclasses
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from svmref import InputError
from svmref.kernels import (
    Gaussian,
    Linear,
    Polynomial,
    Power,
    Precomputed,
    Product,
    Scaled,
    SetIntersection,
    Shifted,
    Subsets,
    Substrings,
    Sum,
)
from svmref.kernels.points import as_points

K, G = Linear(), Gaussian(0.5)
ALL = [K, G, Polynomial(2), Precomputed(), SetIntersection(), Subsets(), Substrings(1)]
ALL += [K + G, K * G, 2 * K, K + 1, K**2]


def test_operators_build_the_closure_operations():
    assert [Sum(K, G), Product(K, G), Power(K, 3)] == [K + G, K * G, K**3]
    assert 3 * K == K * 3 == np.float64(3) * K == Scaled(3, K)
    assert K + 1 == 1 + K == Shifted(K, 1)


@pytest.mark.parametrize("kernel", ALL, ids=repr)
def test_kernels_are_values(kernel):
    assert {kernel: 1}[pickle.loads(pickle.dumps(kernel))] == 1
    assert eval(repr(kernel)) == kernel
    with pytest.raises(dataclasses.FrozenInstanceError):
        kernel.gamma = 2


def test_parameters_are_readable_and_exact():
    kernel = Polynomial(np.int64(3), gamma=np.float32(0.1), coef0=Fraction(1, 3))
    assert dataclasses.astuple(kernel) == (3, float(np.float32(0.1)), Fraction(1, 3))
    assert (type(kernel.degree), type(kernel.gamma)) == (int, float)
    assert dataclasses.astuple(Polynomial(1)) == (1, 1.0, 0.0)


def test_only_a_gaussian_that_counts_makes_a_kernel_irrational():
    assert [k.is_rational for k in (G, K + G, G * K, G**2, G + 0, 0.5 * G)] == [False] * 6
    assert (0 * G + K).exact_gram([[2]]).tolist() == [[4]]
    with pytest.raises(InputError, match="irrational"):
        G.exact_gram([[1]])


def test_degrees_add_under_products_and_multiply_under_powers():
    P = Polynomial
    degrees = [k.total_degree for k in (K, P(3) + P(5), P(3) * P(5), P(3) ** 5, 2 * P(3) + 1)]
    assert degrees == [1, 5, 8, 15, 3]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: -1e-300 * K, "factor must be at least 0"),
        (lambda: K + -0.5, "constant must be at least 0"),
        (lambda: -K, "at least 0"),
        (lambda: K - G, "difference"),
        (lambda: 1 - K, "difference"),
        (lambda: K**0, "integer of at least 1"),
        (lambda: K**0.5, "integer"),
        (lambda: K**True, "integer"),
        (lambda: K * "2", "real number"),
        (lambda: K + math.nan, "finite"),
        (lambda: Gaussian(0), "gamma must be positive"),
        (lambda: Gaussian(-1), "gamma must be positive"),
        (lambda: Gaussian(math.inf), "finite"),
        (lambda: Polynomial(-1), "degree"),
        (lambda: Polynomial(2, gamma=0), "gamma must be positive"),
        (lambda: Polynomial(2, coef0=-1), "coef0 must be at least 0"),
        (lambda: Polynomial(257), "degree is above the limit of 256"),
        (lambda: Polynomial(129) * Polynomial(128), "degree is above"),
        (lambda: (K**17) ** 16, "degree is above"),
        (lambda: sum([K] * 128, K), "257 parts; the limit is 256"),
        (lambda: Substrings(0), "length"),
        (lambda: Sum(K, 1), "combines kernels"),
        (lambda: Scaled(1, len), "combines kernels"),
        (lambda: Shifted(len, 1), "combines kernels"),
        (lambda: K + Subsets(), "on vectors and on sets"),
        (lambda: Subsets() * Substrings(1), "on sets and on strings"),
        (lambda: Precomputed() * K, "on gram and on vectors"),
        (lambda: Precomputed()([1], [1]), "no formula"),
    ],
)
def test_illegal_kernels_are_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_the_limits_themselves_are_allowed():
    assert Polynomial(256)([1], [2]) == 2**256
    assert sum([K] * 128)([1], [2]) == 256


def broken_csr():
    X = sparse.csr_array(np.eye(2))
    X.indices[1] = 7
    return X


@pytest.mark.parametrize(
    ("kernel", "X", "Z", "cause"),
    [
        (K, [1, 2], None, "table of numbers"),
        (K, np.zeros((2, 0)), None, "0 columns"),
        (K, [[1, 2]], [[1]], "2 columns where the other points have 1"),
        (K, [[1]], [[1, 2]], "1 columns where the other points have 2"),
        (K, sparse.csr_array((1, 10**8 + 1)), None, "1 to 100,000,000"),
        (K, np.broadcast_to(0.0, (10**7 + 1, 1)), None, "limit is 10,000,000"),
        (K, sparse.coo_array([1.0, 2.0]), None, "must be a table"),
        (K, sparse.csr_array([[math.nan]]), None, "finite"),
        (K, sparse.csr_array([[2**53 + 1]]), None, "float64 cannot"),
        (K, sparse.csr_array(([1e308] * 2, [0, 0], [0, 2])), None, "sum is not finite"),
        (K, broken_csr(), None, "not a valid sparse matrix"),
        (Precomputed(), [[1, 2]], None, "1×2"),
        (Precomputed(), [[1]], np.eye(2), "each of the 2 training"),
        (Subsets(), [{1}, [2]], None, r"X\[1\] must be a set"),
        (Subsets(), {1, 2}, None, "sequence of sets"),
        (Subsets(), 3, None, "sequence of sets"),
        (Substrings(1), "ab", None, "sequence of strings"),
        (Substrings(1), ["a", b"b"], None, r"X\[1\] must be a string"),
    ],
)
def test_bad_points_are_refused(kernel, X, Z, cause):
    with pytest.raises(InputError, match=cause):
        kernel.gram(X, Z)


@pytest.mark.parametrize(
    ("matrix", "epsilon"),
    [
        (np.eye(1), 2.0**-52),
        (sparse.eye_array(1), 2.0**-52),
        (np.eye(1, dtype=np.float32), 2.0**-23),
        (np.eye(1, dtype=np.float16), 2.0**-23),
        (np.float32([[0.1, 0.7], [0.7, 0]]).tolist(), 2.0**-23),
        ([[1, 1 + 2.0**-22], [1 + 2.0**-22, 1]], 2.0**-52),
        ([[1 + 2.0**-20]], 2.0**-52),
        ([[1 + 2.0**-21]], 2.0**-23),
        ([[1 + 2.0**-23]], 2.0**-23),
        ([[1 + 2.0**-24]], 2.0**-52),
        ([[1]], 0),
        ([[Fraction(1, 3)]], 0),
        ([[Fraction(1, 3), 0.0], [0, 1]], 2.0**-52),
    ],
)
def test_a_gram_matrix_remembers_how_it_was_rounded(matrix, epsilon):
    assert as_points(Precomputed(), matrix).epsilon == epsilon
