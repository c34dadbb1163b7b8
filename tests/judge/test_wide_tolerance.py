"""A pass that w = 0 would get too says so, and names a tol that tells."""

import re

import numpy as np
import pytest

from svmref import Candidate, OneClass, Problem, Regression, check, solve
from svmref.kernels import Gaussian
from tests.oracle.samples import CRITERIA, PAIR, line

X = np.random.default_rng(0).normal(size=(10, 2))
FAINT = Problem(X, X[:, 0] > np.median(X[:, 0]), C=1e-5)


@pytest.mark.parametrize(
    "problem", [FAINT, FAINT.replace(bias="none"), Regression(X, X[:, 0], C=1e-5)]
)
@pytest.mark.parametrize("criterion", ["gap", "decision"])
def test_the_negated_optimum_passes_with_a_warning_and_fails_at_the_named_tol(problem, criterion):
    optimum = solve(problem)
    negated = Candidate(w=-optimum.w, b=optimum.b)
    verdict = check(problem, negated, criterion=criterion)
    assert (verdict.status, verdict.kind) == ("pass", "wide tolerance")
    tol = float(re.search(r"w = 0 would pass too: tol=(\S+) would tell", str(verdict))[1])
    for wrong in (negated, Candidate(w=[0, 0], b=optimum.b)):
        assert check(problem, wrong, criterion=criterion, tol=tol).status == "fail"
    right = check(problem, Candidate(w=optimum.w, b=optimum.b), criterion=criterion, tol=tol)
    assert (right.status, right.kind) == ("pass", "")


def test_kkt_warns_too():
    optimum = solve(FAINT)
    assert "w = 0 would pass" in str(check(FAINT, Candidate(alpha=optimum.alpha, b=optimum.b)))


@pytest.mark.parametrize("problem", [PAIR, line([0, 1, 2], [1, -1, 1], C=10)])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_there_is_no_warning_where_w_is_large_or_is_zero(problem, criterion):
    optimum = solve(problem)
    verdict = check(problem, Candidate(alpha=optimum.alpha, b=optimum.b), criterion=criterion)
    assert verdict
    assert "w = 0" not in str(verdict)


@pytest.mark.parametrize("criterion", ["kkt", "decision"])
def test_one_class_on_tiny_features_warns_and_fails_at_the_named_tol(criterion):
    problem, junk = OneClass((X + 2) * 1e-4, nu=0.25), Candidate(dual_coef=[0.25] * 10, b=0)
    verdict = check(problem, junk, criterion=criterion)
    assert (verdict.status, verdict.kind) == ("pass", "wide tolerance")
    tol = float(re.search(r"tol=(\S+) would tell", str(verdict))[1])
    assert check(problem, junk, criterion=criterion, tol=tol).status == "fail"


def test_a_one_class_optimum_that_is_zero_on_every_row_gets_no_warning():
    problem = OneClass(X, kernel=Gaussian(1e4), nu=0.25)
    verdict = check(problem, Candidate(dual_coef=[0.25] * 10, b=-0.25))
    assert verdict
    assert "w = 0" not in str(verdict)


def test_gap_asks_no_more_of_the_optimum_than_its_tol_needs():
    rng = np.random.default_rng(0)
    problem = Regression(
        rng.normal(size=(2000, 6)), rng.random(2000) < 0.02, epsilon=0, bias="penalized"
    )
    verdict = check(problem, Candidate(w=[0] * 6, b=0))
    assert verdict
    assert verdict.optimum.lo <= problem.y.sum() <= verdict.optimum.hi
