from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref import NuClassification, NuRegression, OneClass, Problem, solve
from svmref.kernels import Linear, Polynomial
from svmref.theory.nu import equivalent_c_svc, nu_shares
from tests.theory.samples import refuses, samples, small, with_both_labels

shares = st.integers(1, 8).map(lambda eighths: F(eighths, 8))


@st.composite
def nu_problems(draw, kinds=(NuClassification, OneClass, NuRegression)):
    X, y = with_both_labels(draw(samples(min_rows=2)))
    kind, nu = draw(st.sampled_from(kinds)), draw(shares)
    kernel = draw(st.sampled_from([Linear(), Polynomial(2, coef0=1)]))
    weights = draw(st.none() | st.tuples(*[st.integers(1, 3)] * len(X)))
    if kind is OneClass:
        return OneClass(X, kernel=kernel, nu=nu, weights=weights)
    if kind is NuRegression:
        return NuRegression(X, [draw(small) for _ in X], kernel=kernel, nu=nu, C=weights or 1)
    positive = F(int(np.dot(weights or 1, np.equal(y, 1)).sum()), sum(weights or [1] * len(X)))
    largest = 2 * min(positive, 1 - positive)
    return NuClassification(X, y, kernel=kernel, nu=nu * largest, weights=weights)


def shortfalls(problem, optimum):
    """The slack of each row where that is positive, from the model as a user sees it."""
    f = optimum.decision_function(problem.X)
    if isinstance(problem, NuRegression):
        return abs(problem.y - f) - float(optimum.certificate.spread)
    return -f if isinstance(problem, OneClass) else 1 - problem.y * f


@given(nu_problems())
def test_nu_lies_between_margin_errors_and_support_vectors(problem):
    errors, support = nu_shares(problem)
    optimum = solve(problem, exact=True)
    assert errors <= problem.nu
    assert problem.nu <= support or optimum.epsilon.lo == 0
    if optimum.has_model:
        with_slack = shortfalls(problem, optimum) > 1e-9
        assert errors == pytest.approx(np.average(with_slack, weights=problem.costs))
        assert support == pytest.approx(np.average(optimum.dual_coef != 0, weights=problem.costs))


@given(nu_problems(kinds=[NuClassification]))
def test_nu_classification_is_c_svc_at_one_over_r(problem):
    by_nu = solve(problem, exact=True)
    if by_nu.certificate.spread == 0:
        refuses("r is 0", equivalent_c_svc, problem)
        return
    r, c_svc = -by_nu.certificate.spread, equivalent_c_svc(problem)
    by_c = solve(c_svc, exact=True)
    assert r in by_nu.functional_margin
    assert [F(cost) * r for cost in c_svc.costs] == list(problem.costs)
    assert by_nu.certificate.b / r in by_c.bias
    without_bias = by_c.decision_function(problem.X) - by_c.b
    assert by_nu.decision_function(problem.X) - by_nu.b == pytest.approx(without_bias, abs=1e-9)


def test_bad_input():
    many = NuClassification(np.zeros((202, 1)), [1, -1] * 101)
    for function in (nu_shares, equivalent_c_svc):
        refuses("not a Problem", function, Problem([[1]], [1]))
        refuses("limit is 200", function, many)
