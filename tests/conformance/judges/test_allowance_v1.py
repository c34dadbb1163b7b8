"""The allowance by which version 1 of the suite skips cases is the formula that was released."""

import math

import numpy as np
import pytest
from scipy import sparse

from svmref import Problem
from svmref.conformance.judges.allowance_v1 import allowance_v1
from svmref.kernels import Gaussian, Polynomial, Precomputed
from tests.oracle.samples import INF, line


@pytest.mark.parametrize(
    ("problem", "size"),
    [
        (Problem([[3, -4], [1, 2]], [1, -1]), 25 * 2 + 11 * 5),
        (Problem(sparse.csr_array([[3, 0, -4], [1, 0, 2]]), [1, -1]), 25 * 2 + 11 * 5),
        (Problem([[3, -4], [1, 2]], [1, -1], bias="penalized"), 25 * 2 + 11 * 5 + 7),
        (Problem([[3, -4], [1, 2]], [1, -1], kernel=Polynomial(2)), 2 * (625 * 2 + 121 * 5)),
        (Problem([[3, 4], [3, 0]], [1, -1], kernel=Gaussian(0.125)), 2 + 5 * 9 * math.exp(-2)),
    ],
)
def test_the_allowance_counts_the_size_of_every_term(problem, size):
    expected = 40 * 2.0**-52 * (size + 3)
    assert allowance_v1(problem, np.array([2.0, -5]), -3, "float64") == pytest.approx(
        expected, rel=1e-12, abs=0
    )


def test_the_allowance_covers_the_repair_of_a_gram_matrix_and_underflow():
    problem = Problem([[4, -1], [-1.5, 4]], [1, -1], kernel=Precomputed()).shifted(0.25)
    assert allowance_v1(problem, np.array([2.0, 6]), 0, "float64") == pytest.approx(3.5)
    assert allowance_v1(line([1e-30], [1]), np.array([1e60]), 0, "float32") > 1e20
    assert allowance_v1(line([1e200], [1]), np.ones(1), 0, "float64") == INF


def test_points_that_the_precision_cannot_tell_apart_count_as_one():
    """In float32, 2²⁴ and 2²⁴ + 3 may each move by 2. A point far away counts for nothing."""
    problem = line([2**24, 2**24 + 3, 1e30], [1, -1, 1], kernel=Gaussian(1))
    at_first = problem.points[:1]
    norms = 2**25 + 3
    size = 1 + 2 * (3 + norms * 2.0**-23) * norms
    found = allowance_v1(problem, np.array([0, 1, 1e20]), 0, "float32", at_first)
    assert found == pytest.approx(40 * 2.0**-23 * size, rel=1e-12)


def test_small_scores_get_a_small_allowance():
    found = allowance_v1(line([0.5] * 3, [1] * 3), np.array([1.0, 0, 0]), 0, "float64")
    assert found == 10 * 2.0**-52
