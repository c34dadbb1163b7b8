import math
from fractions import Fraction as F
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from svmref.learning.margin_perceptron import (
    margin_perceptron,
    margin_perceptron_bound,
    threshold_perceptron,
    threshold_perceptron_bound,
)
from svmref.learning.separator import Separator
from svmref.learning.svm import exact_svm
from tests.theory.samples import assert_frozen, inner, into_ball, refuses, separable

units = st.integers(-2, 2)


def best_squared_margin(X, y):
    return 1 / (2 * exact_svm(X, y, bias=False).objective)


@given(separable(entries=units, max_rows=4), st.sampled_from([F(1, 2), F(1, 4), F(9, 10)]))
def test_the_margin_perceptron_nears_the_best_margin(sample, eta):
    X, y = list(map(into_ball, sample[0])), sample[1]
    gamma = F(math.isqrt(math.floor(10**6 * best_squared_margin(X, y))), 1000)
    bound = margin_perceptron_bound(gamma, eta=eta)
    run = margin_perceptron(X, y, margin=gamma, eta=eta, max_passes=math.floor(bound) + 1)
    least = min(Separator(run.w).margins(X, y))
    assert run.converged
    assert len(run.updates) <= bound
    assert least > 0
    assert least**2 > ((1 - eta) * gamma) ** 2 * inner(run.w, run.w)
    step = (1 - eta / 2) * gamma
    for before, after in pairwise(inner(w, w) for w in run.path):
        excess = after - before - step**2  # ‖w′‖ ≤ ‖w‖ + step, with the roots squared away
        assert before * (eta * gamma) ** 2 < 1 or excess <= 0 or excess**2 <= 4 * step**2 * before


@given(separable(entries=units, max_rows=4))
def test_the_threshold_perceptron_gets_a_third_of_the_best_margin(sample):
    X, y, _, _ = sample
    gamma2, R2 = best_squared_margin(X, y), max(inner(x, x) for x in X)
    run = threshold_perceptron(X, y, max_passes=10**6)
    least = min(Separator(run.w).margins(X, y))
    assert len(run.updates) <= 3 * R2 / gamma2
    assert least > R2
    assert 9 * least**2 > gamma2 * inner(run.w, run.w)


def test_ties_update_and_budgets_end():
    run = threshold_perceptron([[-2]], [-1])
    assert (run.updates, run.path, run.converged) == ((0, 0), ((0,), (2,), (4,)), True)
    # After the first update, row 1 has margin exactly (1 − η)·γ = 3/5.
    X, y = [[1, 0], [F(3, 5), F(4, 5)]], [1, 1]
    assert margin_perceptron(X, y, margin=F(4, 5), eta=F(1, 4)).updates == (0, 1)
    assert margin_perceptron(X, y, margin=F(4, 5), eta=F(26, 100)).updates == (0,)
    stuck = margin_perceptron([[1], [1]], [1, -1], margin=0.5, eta=0.5, max_passes=1)
    assert (stuck.updates, stuck.converged) == ((0, 1), False)
    assert len(threshold_perceptron([[0]], [1]).updates) == 1000
    assert len(margin_perceptron([[0]], [1], margin=1, eta=0.5).updates) == 1000


def test_bounds_and_hypotheses():
    assert margin_perceptron_bound(F(1, 3), eta=F(1, 2)) == 12 + 72
    assert (threshold_perceptron_bound(F(1, 2)), threshold_perceptron_bound(1, radius=3)) == (
        12,
        27,
    )
    refuses("ball", margin_perceptron, [[1.5]], [1], margin=0.5, eta=0.5)
    refuses("eta must", margin_perceptron, [[1]], [1], margin=0.5, eta=1)
    refuses("max_passes must", threshold_perceptron, [[1]], [1], max_passes=0)


def test_results_are_immutable():
    assert_frozen(threshold_perceptron([[1]], [1]))
