import math
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from svmref.errors import NotSeparable, Undecided
from svmref.kernels import Gaussian, Linear, Polynomial, Precomputed, Subsets, Substrings
from svmref.kernels.features import feature_map
from svmref.learning.perceptron import mistake_bound, novikoff_bound, perceptron
from svmref.learning.perceptron_rule import textbook_perceptron
from svmref.learning.perceptron_scan import PrimalForm
from svmref.learning.svm import exact_svm
from svmref.oracle.separability import separability
from tests.theory.samples import (
    XOR,
    assert_frozen,
    basis,
    inner,
    rationals,
    refuses,
    samples,
    separable,
)

constants = st.sampled_from([0, 1, F(1, 3), 4])


def textbook(X, y, root, passes):
    """The trace, w and b for the bias step c = root², which is one more feature, always `root`."""
    steps = textbook_perceptron([(*x, root) for x in X], y, max_passes=passes)
    *w, last = steps[-1].w
    return tuple((step.epoch, step.row) for step in steps), w, last * root


@given(samples(entries=rationals, max_rows=9), constants)
def test_both_forms_follow_the_textbook(sample, root):
    X, y = sample
    trace, w, b = textbook(X, y, root, 5)
    for kernel in (None, Linear()):
        run = perceptron(X, y, kernel=kernel, bias=root**2, max_passes=5)
        assert (run.trace, run.b, run.mistakes) == (trace, b, sum(run.alpha))
        assert run.converged == (trace[-1][0] < 4)
        assert run.passes == min(trace[-1][0] + 2, 5)
        assert list(run.decision_function(X)) == [inner(w, x) + b for x in X]
        assert run.w is None if kernel else list(run.w) == w


@given(separable())
def test_novikoffs_bound_and_its_invariants(sample):
    X, y, u, _ = sample
    bound, R2 = mistake_bound(X, y), max(inner(x, x) for x in X)
    run = perceptron(X, y, max_passes=math.floor(bound) + 1)
    least = min(abs(inner(u, x)) for x in X)
    assert run.converged
    assert run.mistakes <= bound <= F(R2 * inner(u, u), least**2) * (1 + 1e-9)
    assert inner(run.w, u) >= run.mistakes * least
    assert inner(run.w, run.w) <= run.mistakes * R2


@given(separable(bias=True), constants.filter(bool))
def test_the_bound_with_a_bias(sample, c):
    X, y, u, beta = sample
    least, R2 = min(abs(inner(u, x) + beta) for x in X), max(inner(x, x) for x in X)
    run = perceptron(X, y, bias=c, max_passes=10**6)
    stated = (R2 + c) * (inner(u, u) + F(beta**2) / c) / least**2
    assert run.mistakes <= mistake_bound(X, y, bias=c) <= stated * (1 + 1e-9)
    if len(set(y)) == 2:
        mistakes = perceptron(X, y, bias=R2, max_passes=10**6).mistakes
        assert mistakes <= 4 * R2 * 2 * exact_svm(X, y).objective


@given(samples(max_columns=2))
def test_the_dual_form_needs_only_inner_products(sample):
    X, y = [(*x, 1)[:2] for x in sample[0]], sample[1]
    run = perceptron(X, y, max_passes=4)
    assert list(run.w) == list((run.alpha * y) @ np.array(X))
    rotated = [(F(3 * a - 4 * b, 5), F(4 * a + 3 * b, 5)) for a, b in X]
    assert perceptron(rotated, y, max_passes=4).trace == run.trace
    only_updates = perceptron(
        [X[i] for i in run.updates], [y[i] for i in run.updates], max_passes=1
    )
    assert (only_updates.mistakes, list(only_updates.w)) == (run.mistakes, list(run.w))
    gram = Linear().exact_gram(X)
    assert perceptron(gram, y, kernel=Precomputed(), max_passes=4).trace == run.trace


@given(samples(max_columns=2))
def test_a_kernel_runs_as_its_features_do(sample):
    X, y = sample
    kernel = (Linear() + 1) * Linear() + Linear()  # all its weights are 1
    features = [feature_map(kernel, X).exact(x) for x in X]
    dual, primal = (
        perceptron(X, y, kernel=kernel, max_passes=4),
        perceptron(features, y, max_passes=4),
    )
    assert dual.trace == primal.trace
    assert list(dual.decision_function(X)) == list(primal.decision_function(features))


@given(samples(max_rows=4))
def test_it_stops_exactly_on_separable_data(sample):
    X, y = sample
    if separability(X, y, bias="none").separable:
        assert perceptron(X, y, max_passes=math.floor(mistake_bound(X, y)) + 1).converged
    else:
        assert not perceptron(X, y, max_passes=20).converged
        with pytest.raises(NotSeparable):
            mistake_bound(X, y)


@pytest.mark.parametrize("kind", [np.array, pd.DataFrame, sparse.csr_array, sparse.coo_matrix])
@pytest.mark.parametrize("kernel", [None, Linear()])
def test_floats_and_containers_agree_with_exact_arithmetic(kind, kernel):
    X = np.random.default_rng(0).integers(-4, 5, (150, 3))
    y = np.where(X @ [3, -2, 5] + 1.5 > 0, 1, -1)
    trace, w, b = textbook(X.tolist(), y.tolist(), 2, 4)
    for dtype in (int, float):
        run = perceptron(kind(X.astype(dtype)), y, kernel=kernel, bias=4, max_passes=4)
        assert (run.trace, run.b, run.exact) == (trace, b, dtype is int)
        scores = run.decision_function(kind(X[:5]))
        assert list(scores) == list(X[:5] @ w + b)
        assert isinstance(scores[0], F if dtype is int else float)
        assert isinstance(run.b, F if dtype is int else float)


def test_exact_arithmetic_sees_what_floats_round_away():
    X, y = [[1.0, 1e-200], [0, 1e-200]], [1, 1]
    assert perceptron(X, y, exact=True).mistakes == 1
    assert not perceptron(X, y, max_passes=3).converged
    assert not perceptron(np.array([[F(1, 3), 0.5]]), [1]).exact
    assert perceptron([[F(1, 3)]], [1], exact=False).w == [1 / 3]


def test_the_bounds_are_attained():
    assert perceptron(basis(4), [1] * 4).mistakes == novikoff_bound(F(1, 2)) == 4
    assert mistake_bound(basis(4), [1] * 4) == 4
    assert novikoff_bound(2, radius=3) == F(9, 4)
    X, y = [[1], [-1]], ["yes", "no"]
    assert perceptron(X, y, bias=True).mistakes == mistake_bound(X, y, bias=True) == 2
    assert mistake_bound(Linear().exact_gram(X), y, kernel=Precomputed(), bias=True) == 2


@pytest.mark.parametrize(
    ("kernel", "X"),
    [
        (Polynomial(2), XOR[0]),
        (Gaussian(1), XOR[0]),
        (Subsets(), [{1, 2}, set(), {1}, {2}]),
        (Substrings(2), ["abab", "cd", "ba", "dcd"]),
    ],
)
def test_kernels_separate_what_lines_cannot(kernel, X):
    run = perceptron(X, XOR[1], kernel=kernel)
    assert (run.converged, run.exact) == (True, kernel.is_rational)
    assert all(run.decision_function(X) * XOR[1] > 0)
    assert run.mistakes <= mistake_bound(X, XOR[1], kernel=kernel)


def test_bad_input():
    assert perceptron([[0]], [1]).passes == 1000
    refuses("no rows", perceptron, np.zeros((0, 2)), [])
    refuses("one label for each", perceptron, [[1]], [1, 1])
    refuses("finite", perceptron, [[math.nan]], [1])
    refuses("bias must not be negative", perceptron, [[1]], [1], bias=-1)
    refuses("False, True or a constant", perceptron, [[1]], [1], bias="free")
    refuses("kernel must", perceptron, [[1]], [1], kernel="rbf")
    refuses("max_passes", perceptron, [[1]], [1], max_passes=0)
    refuses("irrational", perceptron, [[1]], [1], kernel=Gaussian(1), exact=True)
    refuses("columns", perceptron([[1]], [1]).decision_function, [[1, 2]])
    refuses("limit is 10,000,000", perceptron, sparse.csr_array((9, 10**7), dtype=int), [1] * 9)


def test_floats_score_with_their_bias():
    run = perceptron([[1.0], [2.0]], [-1, 1], bias=True)
    assert (list(run.w), run.b, list(run.decision_function([[0], [5]]))) == ([2], -3, [-3, 7])


def test_blocks_keep_both_the_python_steps_and_the_wasted_rows_few(monkeypatch):
    X = np.random.default_rng(0).normal(size=(20_000, 5))
    margins, widths = PrimalForm.margins, []

    def counted(self, rows):
        widths.append(rows.stop - rows.start)
        return margins(self, rows)

    monkeypatch.setattr(PrimalForm, "margins", counted)
    run = perceptron(X, np.sign(X.sum(axis=1)), max_passes=1)
    assert len(widths) <= 1.2 * run.mistakes
    assert sum(widths) <= 5 * len(X)
    widths.clear()
    perceptron(np.ones_like(X), np.ones(len(X)), max_passes=1)
    assert len(widths) <= 20


def test_overflow_is_refused():
    refuses("overflow", perceptron, [[1e150]], [1])  # enough updates would get there
    refuses("overflow", perceptron, [[1e200]], [1], kernel=Linear())
    refuses("overflow", perceptron, [[1e200, 1e200], [1e200, -1e200]], [1, 1])
    refuses("overflow", perceptron, [[1e200, 1e200], [1e200, -2e200]], [1, 1])


def test_a_matrix_that_is_a_kernel_only_up_to_rounding_has_no_bound():
    with pytest.raises(Undecided):
        mistake_bound([[1, 1], [1, 1 - 2**-53]], [1, 1], kernel=Precomputed())


def test_results_are_immutable():
    run = perceptron([[1, 2]], [1])
    assert_frozen(run)
    assert run in {run}  # though it holds arrays
