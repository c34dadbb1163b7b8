"""`check` on regression, one-class and the two ν problems."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVR, NuSVC, NuSVR, OneClassSVM

from svmref import (
    Candidate,
    InputError,
    NuClassification,
    NuRegression,
    OneClass,
    Regression,
    check,
    solve,
)
from svmref.kernels import Gaussian, Linear, Precomputed
from tests.judge.searches.definitions import exact
from tests.oracle.samples import CRITERIA, outcome

RNG = np.random.default_rng(0)
X = RNG.normal(size=(12, 2)) + 1
T = X[:, 0] + RNG.normal(size=12) / 2
Y = np.where(np.median(T) < T, 1, -1)
W = RNG.choice([0.5, 1, 2], 12)
RBF = Gaussian(0.5)
PROBLEMS = [
    Regression(X, T, C=W, epsilon=0.2),
    Regression(X, T, bias="penalized", loss="squared_epsilon_insensitive"),
    Regression(sparse.csr_array(X), T, kernel=RBF, bias="none"),
    OneClass(X, nu=0.3, weights=W),
    OneClass(RBF.gram(X), kernel=Precomputed()),
    NuClassification(X, Y, nu=0.7, weights=W),
    NuClassification(X, Y, kernel=RBF),
    NuRegression(X, T, nu=0.4, C=W),
    NuRegression(X, T, kernel=RBF, nu=1, C=1000),  # a tube of width 0
]


def column(*xs):
    return [[x] for x in xs]


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_optimum_passes_in_every_form_and_a_wrong_model_fails(problem, criterion):
    optimum = solve(problem)
    c, b = optimum.dual_coef, optimum.b
    forms = {"dual_coef": c, "b": b, "w": optimum.w, "decision": optimum.decision_function}
    assert outcome(problem, criterion, **forms) == "pass"
    vectors = {"support_vectors": problem.X[c != 0], "dual_coef": c[c != 0]}
    assert outcome(problem, criterion, b=b, **vectors) == "pass"
    wrong = Candidate(dual_coef=0.7 * c, b=0.7 * b)
    assert check(problem, wrong, criterion=criterion, tol=0.011).status == "fail"


@pytest.mark.parametrize(
    ("problem", "estimator"),
    [
        (Regression(X, T, kernel=RBF), SVR(gamma=0.5)),
        (OneClass(X, kernel=RBF), OneClassSVM(gamma=0.5)),
        (NuClassification(X, Y, kernel=RBF), NuSVC(gamma=0.5, tol=1e-4)),
        (NuRegression(X, T, kernel=RBF), NuSVR(gamma=0.5)),
    ],
)
def test_libsvm_passes_at_its_tolerance(problem, estimator):
    fitted = estimator.fit(X, getattr(problem, "y", None))
    saved = {"support_vectors": fitted.support_vectors_, "dual_coef": fitted.dual_coef_}
    assert outcome(problem, b=fitted.intercept_, **saved) == "pass"


@pytest.mark.parametrize("scale", [F(1, 100), 1, 100])
@pytest.mark.parametrize("criterion", ["kkt", "decision"])
def test_tol_is_in_the_units_of_f_whatever_the_margin_is(scale, criterion):
    """f = x/scale, and r = scale²."""
    problem = NuClassification(column(-scale, scale), [-1, 1], nu=0.5)
    c = np.array([-1, 1]) / (2 * F(scale) ** 2)
    assert outcome(problem, criterion, dual_coef=c, b=0.00099) == "pass"
    assert outcome(problem, criterion, dual_coef=c, b=0.00101) in ("margin", "score")


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    ("r", "b", "passes"),
    [(2, 0, True), (6, 0, True), (4, 2, True), (4, 3, False), (7, 0, False), (1.5, 0, False)],
)
def test_any_optimal_margin_passes(criterion, r, b, passes):
    """w = 2, and r − b and r + b may each be anywhere in [2, 6]."""
    problem = NuClassification(column(-3, -1, 1, 3), [-1, -1, 1, 1], nu=0.5)
    candidate = Candidate(dual_coef=np.array([0, -1, 1, 0]) / r, b=b / r)
    assert check(problem, candidate, criterion=criterion).status == ("pass" if passes else "fail")


@pytest.mark.parametrize("criterion", CRITERIA)
def test_no_answer_is_right_where_the_margin_is_zero(criterion):
    problem = NuClassification(column(0, 0, 1, 1), [0, 1, 0, 1])
    answer = {"dual_coef": [-1e15, 1e15, -1e15, 1e15], "b": 0}
    assert outcome(problem, criterion, **answer) == "separability"


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_constant_model_passes_where_w_is_zero_and_the_margin_is_not(criterion):
    problem = NuClassification(column(-1, 0, 1), [-1, 1, -1], nu=F(2, 3))
    assert outcome(problem, criterion, dual_coef=[-1, 2, -1], b=-1) == "pass"
    assert outcome(problem, criterion, dual_coef=[-1, 2, -1], b=0) in (
        "margin",
        "objective",
        "score",
    )


def test_coefficients_of_zero_are_wrong_however_small_nu_is():
    problem = NuClassification(column(-1, 1), [-1, 1], nu=1e-9)
    assert outcome(problem, dual_coef=[0, 0], b=0) in ("balance", "margin")


def test_the_tube_of_nu_regression_is_found_from_the_scores():
    problem = NuRegression(column(0, 0, 0, 0), [-3, -1, 1, 3], nu=0.75)
    c = np.array([-1, -0.5, 0.5, 1])
    assert outcome(problem, dual_coef=c, b=0.00099) == "pass"
    verdict = check(problem, Candidate(dual_coef=c, b=0.25))
    assert (verdict.measured, verdict.detail.endswith("half-width 1")) == (0.25, True)
    assert "only in a tube of width 0" in check(problem, Candidate(dual_coef=c / 2, b=0)).detail
    assert outcome(problem.replace(nu=0.5), dual_coef=c, b=0) == "balance"


@pytest.mark.parametrize("loss", ["epsilon_insensitive", "squared_epsilon_insensitive"])
def test_equal_rows_with_other_targets_get_their_own_share(loss):
    problem = Regression(
        column(0, 0, 0, 0, 1, 1), [3, 0, 2, 1, 5, 4], C=[1, 2, 1, 1, 3, 1], loss=loss
    )
    optimum = solve(problem)
    merged = [optimum.dual_coef[k] for k in (5, 0, 3, 2, 4, 1)]
    assert (
        outcome(problem, support_vectors=column(1, 0, 0, 0, 1, 0), dual_coef=merged, b=optimum.b)
        == "pass"
    )


def test_the_gap_is_relative_to_the_size_of_a_negative_optimum_and_absolute_at_zero():
    verdict = check(OneClass(column(2, 4)), Candidate(w=[2.5], b=-5))
    assert (verdict.objective.lo, verdict.optimum.lo, verdict.measured) == (-1.875, -2, 0.0625)
    verdict = check(OneClass(column(-1, 1)), Candidate(w=[0], b=0.5))
    assert (verdict.measured, "absolute" in verdict.detail) == (0.5, True)


def test_regression_is_not_stretched():
    problem = Regression(column(0, 1), [0, 1], C=1e9, epsilon=0)
    assert [outcome(problem, w=[w], b=0) for w in (1, 0.9995)] == ["pass", "objective"]


@pytest.mark.parametrize(
    ("forms", "cause"),
    [
        ({"dual_coef": [1, -1], "b": 0}, "dual_coef .* must hold 12"),
        ({"alpha": np.zeros(12), "b": 0}, "alpha must hold 24"),
        ({"dual_coef": np.zeros(12)}, "needs b"),
    ],
)
def test_bad_input(forms, cause):
    with pytest.raises(InputError, match=cause):
        outcome(PROBLEMS[0], **forms)


def objective_by_definition(problem, w, b):
    """The tube's width and the margin are the best of all that can be best."""
    f, C, half_norm = exact(X).reshape(X.shape) @ w + b, exact(problem.costs), w @ w / 2
    if isinstance(problem, Regression):
        slack = np.maximum(abs(exact(T) - f) - F(problem.epsilon), 0)
        power = 2 if "squared" in problem.loss else 1
        return half_norm + (problem.bias == "penalized") * b**2 / 2 + C @ slack**power
    total = F(problem.nu) * C.sum()
    if isinstance(problem, OneClass):
        return half_norm + total * b + C @ np.maximum(-f, 0)
    if isinstance(problem, NuRegression):
        errors = abs(exact(T) - f)
        return half_norm + min(total * e + C @ np.maximum(errors - e, 0) for e in [0, *errors])
    slope = C @ np.maximum(1 - Y.astype(object) * f, 0) - total
    r = max(-slope / (2 * half_norm), 0)
    return r**2 * half_norm + r * slope


@pytest.mark.parametrize("problem", [p for p in PROBLEMS if p.kernel == Linear()])
@pytest.mark.parametrize("noise", [0.01, 0.3, 3])
def test_the_objective_is_the_formulations_own(problem, noise):
    optimum, rng = solve(problem), np.random.default_rng(1)
    w, b = optimum.w + noise * rng.normal(size=2), optimum.b + noise * rng.normal()
    objective = check(problem, Candidate(w=w, b=b), tol=100).objective
    assert objective.lo == objective.hi == objective_by_definition(problem, exact(w), F(b))


@pytest.mark.parametrize(
    ("precision", "power"),
    [("float32", power) for power in range(60, 80, 2)]
    + [("float64", power) for power in range(508, 544, 4)],
)
def test_a_nu_classifier_whose_coefficients_underflow_is_not_failed(precision, power):
    rows = np.array([[3.0], [5], [-1], [-2]]) * 2.0**power
    problem = NuClassification(rows, [1, 1, -1, -1], nu=0.7, weights=[1, 2, 3, 1])
    certificate = solve(problem, exact=True).certificate
    unit = problem.unit(certificate.spread)
    rounded = (exact(certificate.alpha) / unit).astype(float).astype(precision)
    answer = {"alpha": rounded, "b": float(certificate.b / unit)}
    assert outcome(problem, precision=precision, **answer) in ("pass", "inconclusive")


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_a_nu_classifier_of_zeros_fails_where_nothing_underflows(precision, scale):
    problem = NuClassification(X * scale, Y, nu=0.7)
    assert outcome(problem, precision=precision, alpha=np.zeros(12), b=0) == "balance"
