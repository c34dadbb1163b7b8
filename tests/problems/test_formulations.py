"""Regression, one-class and the two ν problems: their arguments, and answers known by hand."""

import math
import pickle
from fractions import Fraction
from fractions import Fraction as F

import cvxopt
import numpy as np
import pytest

import svmref
from svmref import InputError, NuClassification, NuRegression, OneClass, Regression, solve
from svmref.arithmetic.interval import Interval, point
from svmref.kernels import Gaussian, Linear

X, Y = [[0], [1], [2], [3]], [0, 0, 1, 1]
EACH = [
    Regression(X, [0.5, 1, 2, F(1, 3)], C=[1, 2, 0, 3], epsilon=0, bias="none"),
    OneClass(X, kernel=Gaussian(0.5), nu=F(1, 3)),
    NuClassification(X, Y, weights=[1, 2, 3, 4], nu=0.25),
    NuRegression(X, Y, C=2),
]


@pytest.mark.parametrize("problem", EACH, ids=lambda p: type(p).__name__)
def test_a_problem_survives_repr_pickling_and_replace(problem):
    names = vars(svmref.kernels) | {"Fraction": Fraction, type(problem).__name__: type(problem)}
    copies = [eval(repr(problem), names), pickle.loads(pickle.dumps(problem)), problem.replace()]
    assert [solve(each).objective for each in copies] == [solve(problem).objective] * 3
    assert problem.replace(kernel=Gaussian(3)).program.kernel == Gaussian(3)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Regression(X, Y, epsilon=-0.1), "epsilon must be at least 0"),
        (lambda: Regression(X, Y, C=math.inf), "C must be finite"),
        (lambda: Regression(X, Y, loss="hinge"), "loss must be one of epsilon_insensitive"),
        (lambda: Regression(X, [1, 2, math.nan, 3]), r"y\[2\] must be finite"),
        (lambda: Regression(X, list("abcd")), r"y\[0\] must be a real number"),
        (lambda: NuRegression(X, [1, 2]), "y has 2 values for 4 rows"),
        (lambda: NuRegression(X, Y, C=0), "C must be above 0 for some row"),
        (lambda: NuRegression(X, Y, C=None), "C must be a real number"),
        (lambda: OneClass(X, nu=0), "nu must be above 0 and at most 1"),
        (lambda: OneClass(X, nu=1.5), "nu must be above 0 and at most 1"),
        (lambda: OneClass(X, weights=[1, -1, 1, 1]), r"weights\[1\] must be at least 0"),
        (lambda: NuClassification(X, [0, 0, 0, 1], nu=0.9), "largest feasible nu is 0.5"),
        (lambda: NuClassification(X, Y, weights=[1, 1, 0, 0]), "largest feasible nu is 0.0"),
    ],
)
def test_a_bad_argument_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_the_float_nearest_to_the_largest_nu_stands_for_it():
    assert F(0.8) > F(4, 5)
    assert NuClassification([*X, [4]], [*Y, 1], nu=0.8).nu == F(4, 5)


def test_constant_targets_leave_any_constant_in_the_tube():
    optimum = solve(Regression(X, [5] * 4, epsilon=F(1, 10), kernel=Gaussian(1)))
    assert (optimum.objective, optimum.bias) == (point(0), Interval(F(49, 10), F(51, 10)))
    assert not optimum.dual_coef.any()


def test_nu_classification_is_divided_by_its_margin():
    """Only rows 1 and 2 have α = 1, so w = 1, b − r lies in [−3, −2], and b + r in [−1, 0]."""
    optimum = solve(NuClassification(X, Y, nu=0.5))
    assert optimum.objective == point(F(-1, 2))
    assert optimum.functional_margin == Interval(F(1, 2), F(3, 2))
    assert optimum.bias == Interval(-3, -1)
    assert optimum.dual_coef.tolist() == [0, -1, 1, 0]
    assert optimum.decision_function([[1.5], [3]]).tolist() == [0, 1.5]


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(1)], ids=repr)
def test_without_a_margin_there_is_an_objective_and_no_classifier(kernel):
    optimum = solve(NuClassification([[0], [0], [1], [1]], [0, 1, 0, 1], kernel=kernel))
    assert (optimum.objective, optimum.has_model, optimum.margin) == (point(0), False, None)
    assert "no classifier" in repr(optimum)
    with pytest.raises(InputError, match="no classifier"):
        optimum.decision_function([[0]])


def test_nu_regression_finds_its_tube():
    optimum = solve(NuRegression([[0]] * 4, [0, 1, 3, 8], nu=0.5))
    assert (optimum.epsilon, optimum.bias) == (Interval(1, 4), Interval(F(3, 2), F(9, 2)))
    assert optimum.objective == point(8)


def primal_by_cvxopt(problem):
    """The primal in (w, b, r or ε, ξ), with one inequality for each side that a row has."""
    (n, d), costs = problem.X.shape, problem.costs
    f, slack = np.c_[problem.X, np.ones(n)], np.eye(n)
    in_b = in_width = 0.0
    if isinstance(problem, OneClass):
        G, h, in_b = np.c_[-f, np.zeros(n), -slack], np.zeros(n), problem.nu * costs.sum()
    elif isinstance(problem, NuClassification):
        G, h = np.c_[-problem.y[:, None] * f, np.ones(n), -slack], np.zeros(n)
        in_width = -problem.nu * costs.sum()
    else:
        is_free = isinstance(problem, NuRegression)
        G = np.vstack([np.c_[side * f, -np.ones(n) * is_free, -slack] for side in (1, -1)])
        h = np.r_[problem.y, -problem.y] + (0 if is_free else problem.epsilon)
        in_width = problem.nu * costs.sum() if is_free else 0
    G, h = np.vstack([G, -np.eye(d + 2 + n)[d + 1 :]]), np.r_[h, np.zeros(n + 1)]
    P, q = (
        np.diag(np.r_[np.ones(d), np.zeros(2 + n)]),
        np.r_[np.zeros(d), in_b, in_width or 1, costs],
    )
    options = {"show_progress": False, "reltol": 1e-10, "abstol": 1e-10}
    return cvxopt.solvers.qp(*map(cvxopt.matrix, (P, q, G, h)), options=options)["primal objective"]


@pytest.mark.parametrize("rows", [40, 320])
@pytest.mark.parametrize("kind", [Regression, OneClass, NuClassification, NuRegression])
def test_objectives_agree_with_cvxopt_on_the_primal(kind, rows):
    rng = np.random.default_rng(rows)
    X, costs = rng.normal(1, 1, size=(rows, 3)), rng.uniform(0.5, 2, rows)
    targets = X @ [1, -1, 0.2] + rng.normal(0, 0.5, rows)
    data = {OneClass: [X], NuClassification: [X, targets > 0]}.get(kind, [X, targets])
    problem = kind(*data, **{"C" if "Regression" in kind.__name__ else "weights": costs})
    assert float(solve(problem).objective) == pytest.approx(primal_by_cvxopt(problem), rel=1e-7)
