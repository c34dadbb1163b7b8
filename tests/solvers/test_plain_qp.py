"""The textbook cvxopt path, its residuals, and margins."""

import math

import cvxopt
import numpy as np
import pytest

from svmref import (
    Candidate,
    InputError,
    NotConverged,
    Problem,
    check,
    geometric_margin,
    kkt_residuals,
    solve,
    solve_qp,
)
from svmref.verify.margins import functional_margin
from tests.verify import textbook

PAIR = Problem([[0], [1]], [-1, 1], C=3)


@pytest.mark.parametrize("problem", list(textbook.grid_of_problems()))
def test_cvxopt_meets_the_kkt_conditions_under_every_formulation(problem):
    solution = solve_qp(problem)
    assert max(kkt_residuals(problem, solution)) < 1e-6
    assert solution.objective == pytest.approx(float(solve(problem).objective), rel=1e-7)
    assert check(problem, solution, criterion="gap", tol=1e-6)
    assert cvxopt.solvers.options == {}


@pytest.mark.parametrize(
    ("changes", "alpha", "b", "expected"),
    [
        ({}, [2, 2], -1, (0, 0, 0, 0)),
        ({}, [1.5, 2], -1, (0.5, 0, 0, 0)),
        ({"C": 1.75}, [2, 2], -1, (0, 0, 0.25, 0)),
        ({}, [2.5, 2.5], -1, (0, 0, 0, 1.25)),
        ({}, [1, 1], -1, (0, 0, 0, 2)),
        ({"C": math.inf}, [1, 1], -0.5, (0, 0.5, 0, 0.5)),
        ({"bias": "penalized"}, [2, 2], -1, (1, 0, 0, 0)),
        ({"loss": "squared_hinge"}, [2, 2], -1, (2, 0, 0, 0)),
    ],
)
def test_each_residual_measures_its_own_condition(changes, alpha, b, expected):
    residuals = kkt_residuals(PAIR.replace(**changes), Candidate(alpha=alpha, b=b))
    names = ("stationarity", "primal_feasibility", "dual_feasibility", "complementary_slackness")
    assert residuals._asdict() == dict(zip(names, expected, strict=True))


@pytest.mark.parametrize("X", [[[1], [1]], [[1e200], [1e200]]])
def test_cvxopt_says_when_it_gives_up(X):
    with pytest.raises(NotConverged):
        solve_qp(Problem(X, [-1, 1], C=math.inf))


def test_margins_are_signed_and_only_the_functional_one_scales():
    X, y = [[3, 4], [-6, -8]], [1, -1]
    assert [functional_margin(X, y, w, 5) for w in ([3, 4], [6, 8])] == [30, 55]
    assert geometric_margin(X, y, [3, 4], 5) == geometric_margin(X, y, [6, 8], 10) == 6
    assert geometric_margin(X, [-1, 1], [3, 4]) == -10


@pytest.mark.parametrize(
    "call",
    [
        lambda: geometric_margin([[1]], [1], [0]),
        lambda: geometric_margin([[1]], [1], [1, 2]),
        lambda: kkt_residuals(PAIR, Candidate(w=[1], b=0)),
        lambda: kkt_residuals(PAIR, Candidate(alpha=[1], b=0)),
        lambda: solve_qp(Problem(np.zeros((10_001, 1)), np.ones(10_001))),
        lambda: solve_qp([[1]]),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()
