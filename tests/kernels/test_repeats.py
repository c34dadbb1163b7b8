"""Repeated points are found in every form, and no others."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from svmref import Candidate, Problem, check, solve
from svmref.kernels import Gaussian, Linear, Substrings
from svmref.kernels.points import as_points
from svmref.kernels.repeats import first_equal_rows

# Beside 2⁶⁰ a 1 is lost from the projection, and two of the largest overflow it.
VALUES = st.sampled_from([0.0, -0.0, 1.0, 2.0**60, 5e-324, 1.7e308, -1.7e308])


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@given(rows=st.lists(st.tuples(VALUES, VALUES), min_size=1, max_size=12))
def test_each_row_gets_the_first_that_equals_it(form, rows):
    points = as_points(Linear(), form(np.array(rows)))
    assert first_equal_rows(points).tolist() == [rows.index(row) for row in rows]


def test_fractions_and_strings():
    thirds = as_points(Linear(), [[Fraction(1, 3)], [1 / 3], [Fraction(1, 3)]])
    assert first_equal_rows(thirds).tolist() == [0, 1, 0]
    assert first_equal_rows(as_points(Substrings(2), ["ab", "b", "b"])).tolist() == [0, 1, 1]


def test_a_fault_is_found_at_a_row_that_repeats_another():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 2))[rng.integers(80, size=200)]
    y = np.sign(X[:, 0])
    optimum = solve(Problem(X, y, kernel=Gaussian(1)))
    answer = Candidate(alpha=[*optimum.alpha, 0], b=optimum.b)
    for label, outcome in ((y[7], "pass"), (-y[7], "fail")):
        verdict = check(Problem([*X, X[7]], [*y, label], kernel=Gaussian(1)), answer)
        assert verdict.status == outcome
    assert verdict.row == 200
