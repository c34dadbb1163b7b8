"""The five results: for each a property, and a counterexample for each of its conditions.

Expected values come from the definitions, in plain Fractions, and share no code with svmref.
"""

import math
from fractions import Fraction as F
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref import (
    Candidate,
    InputError,
    NotSeparable,
    Problem,
    check_psd,
    feature_map,
    geometric_margin,
    kkt_residuals,
    mistake_bound,
    perceptron,
    solve,
    solve_qp,
)
from svmref.kernels import Gaussian, Linear, Polynomial
from svmref.learning.perceptron_rule import textbook_perceptron
from svmref.solvers.qp import QPSolution
from svmref.verify.margins import functional_margin
from tests.kernels import by_definition
from tests.theory.samples import (
    basis,
    inner,
    rationals,
    samples,
    separable,
    small,
    tables,
    with_both_labels,
)

# 1. K is a kernel exactly when its Gram matrices are symmetric and positive semidefinite.


def determinant(G, rows):
    def term(columns):
        swaps = sum(a > b for a, b in combinations(columns, 2))
        return (-1) ** swaps * math.prod(G[i][j] for i, j in zip(rows, columns, strict=True))

    return sum(map(term, permutations(rows)))


@given(by_definition.expressions(by_definition.rational_leaves), tables(rationals, max_rows=4))
def test_a_kernel_has_psd_gram_matrices(kernel, X):
    result = check_psd(kernel, X)
    assert result.status == "psd"
    L, d = result.factorisation.L, result.factorisation.d
    assert all(weight > 0 for weight in d)
    assert ((L * d) @ L.T).tolist() == by_definition.gram(kernel, X, X)


@given(tables(max_rows=4), st.lists(st.tuples(small, small, small), max_size=2))
def test_a_symmetric_matrix_is_psd_or_has_a_witness(X, dents):
    """It is PSD exactly when no principal minor is negative."""
    G, n = np.array(X) @ np.array(X).T, len(X)
    for i, j, dent in dents:
        G[i % n, j % n] = G[j % n, i % n] = G[i % n, j % n] + dent
    minors = (determinant(G, rows) for k in range(n) for rows in combinations(range(n), k + 1))
    result = check_psd(G)
    if min(minors) >= 0:
        assert result.status == "psd"
    else:
        v = np.array(result.witness)
        assert result.status == "indefinite"
        assert v @ G @ v == result.value < 0


@pytest.mark.parametrize(
    ("G", "status"),
    [
        pytest.param([[2, 1], [0, 2]], "asymmetric", id="not symmetric"),
        pytest.param([[-1]], "indefinite", id="a negative squared length"),
        pytest.param([[1, 2], [2, 1]], "indefinite", id="against Cauchy-Schwarz"),
        pytest.param([[0, 1], [1, 0]], "indefinite", id="a zero vector with a positive product"),
        pytest.param([[0, -2], [-2, 0]], "indefinite", id="a zero vector with a negative product"),
        pytest.param([[1, 1, 0], [1, 1, 1], [0, 1, 1]], "indefinite", id="only pairs are PSD"),
        pytest.param([[1, 1], [1, 1 - F(1, 10**40)]], "indefinite", id="below any tolerance"),
    ],
)
def test_no_kernel_has_this_gram_matrix(G, status):
    result = check_psd(G)
    assert (bool(result), result.status) == (False, status)
    assert status == "asymmetric" or np.array(result.witness) @ G @ result.witness < 0


# 2. cK, K + c, K + K′ and K·K′ are kernels, with feature maps built from those of K and K′.

parts = st.sampled_from([Linear(), Linear() + 2, 3 * Linear(), Polynomial(2, F(1, 2), 1)])
two_points = tables(rationals, min_rows=2, max_rows=2, max_columns=2)


def features(kernel, x):
    """The pairs (d_k, φ_k(x)) in K(x, z) = Σ d_k·φ_k(x)·φ_k(z)."""
    phi = feature_map(kernel, len(x))
    return list(zip(phi.weights, phi.exact(x), strict=True))


def through_features(kernel, x, z):
    pairs = zip(features(kernel, x), features(kernel, z), strict=True)
    return sum(d * a * b for (d, a), (_, b) in pairs)


@given(parts, parts, two_points)
def test_a_product_of_kernels_has_the_outer_product_as_its_map(K, J, points):
    x, z = points
    outer = [(d * e, a * b) for d, a in features(K, x) for e, b in features(J, x)]
    assert features(K * J, x) == outer
    assert through_features(K * J, x, z) == by_definition.value(K * J, x, z)


@given(parts, parts, st.sampled_from([F(1, 3), 2]), two_points)
def test_sums_and_constants_have_their_maps(K, J, c, points):
    x, z = points
    assert features(K + J, x) == features(K, x) + features(J, x)
    assert features(K + c, x) == [*features(K, x), (c, 1)]
    assert features(c * K, x) == [(c * d, a) for d, a in features(K, x)]
    for kernel in (K + J, K + c, c * K):
        assert through_features(kernel, x, z) == by_definition.value(kernel, x, z)


@pytest.mark.parametrize(
    ("build", "function"),
    [
        pytest.param(lambda K: -1 * K, lambda x, z: -x * z, id="cK needs c >= 0"),
        pytest.param(lambda K: K + -1, lambda x, z: x * z - 1, id="K + c needs c >= 0"),
        pytest.param(lambda K: K + -1 * K**2, lambda x, z: x * z - (x * z) ** 2, id="K - K'"),
        pytest.param(lambda K: (K + 1) ** -1, lambda x, z: F(1, x * z + 1), id="1/K"),
    ],
)
def test_what_closure_does_not_give(build, function):
    assert check_psd(function, [2, 3]).status == "indefinite"
    with pytest.raises(InputError):
        build(Linear())


# 3. With ‖x‖ ≤ R and a margin γ, the perceptron makes at most R²/γ² mistakes: 1/γ² for R = 1.


@given(separable())
def test_the_perceptron_keeps_to_its_mistake_bound(sample):
    X, y, u, _ = sample
    R2, least = max(inner(x, x) for x in X), min(abs(inner(u, x)) for x in X)
    bound = mistake_bound(X, y)
    assert bound <= F(R2 * inner(u, u), least**2)  # the best margin is at least that of u

    passes = math.floor(bound) + 1
    steps = textbook_perceptron(X, y, max_passes=passes)
    assert len(steps) <= bound
    assert all(label * inner(steps[-1].w, x) > 0 for x, label in zip(X, y, strict=True))
    for M, step in enumerate(steps, start=1):  # the two halves of the proof
        assert inner(step.w, u) >= M * least
        assert inner(step.w, step.w) <= M * R2
    assert perceptron(X, y, max_passes=passes).trace == tuple((s.epoch, s.row) for s in steps)


def test_no_smaller_bound_holds():
    X, y = basis(4), [1, -1, 1, -1]
    assert len(textbook_perceptron(X, y)) == mistake_bound(X, y) == 4


def test_the_bound_needs_the_radius():
    """The margin is 2, so 1/γ² is 1/4."""
    X, y = 4 * np.array(basis(4)), [1] * 4
    assert geometric_margin(X, y, [1] * 4) == 2
    assert len(textbook_perceptron(X, y)) == mistake_bound(X, y) == 4


def test_the_bound_needs_a_margin():
    X, y = [[1], [2]], [-1, 1]
    assert {step.epoch for step in textbook_perceptron(X, y)} == set(range(1000))
    with pytest.raises(NotSeparable):
        mistake_bound(X, y)


def test_the_bound_needs_a_bias_to_be_counted_as_a_feature():
    X, y = [[1], [-1]], [1, -1]
    assert mistake_bound(X, y) == 1
    assert perceptron(X, y, bias=True).mistakes == mistake_bound(X, y, bias=True) == 2


def test_the_bound_needs_updates_on_mistakes_alone():
    X, y = [[1]], [1]
    eager = textbook_perceptron(X, y, max_passes=5, needs_update=lambda w, x, label: True)
    assert (len(eager), mistake_bound(X, y)) == (5, 1)


# 4. cvxopt's solution of the dual meets the KKT conditions.


@st.composite
def svm_problems(draw):
    X, y = with_both_labels(draw(samples(min_rows=2, max_rows=8)))
    cost = st.sampled_from([0.25, 1, 4])
    return Problem(
        X,
        y,
        kernel=draw(st.sampled_from([Linear(), Polynomial(2, 0.25, 1), Gaussian(0.5)])),
        C=draw(cost | st.lists(cost, min_size=len(X), max_size=len(X))),
        bias=draw(st.sampled_from(["free", "none", "penalized"])),
        loss=draw(st.sampled_from(["hinge", "squared_hinge"])),
    )


@given(svm_problems())
def test_cvxopts_solution_meets_the_kkt_conditions(problem):
    solution = solve_qp(problem)
    assert max(kkt_residuals(problem, solution)) < 1e-6
    assert solution.objective == pytest.approx(float(solve(problem).objective), rel=1e-6)

    nudged = Candidate(alpha=solution.alpha + 0.01 * (problem.y > 0), b=solution.b + 0.5)
    assert max(kkt_residuals(problem, nudged)) > 1e-3


PAIR = Problem([[0], [1]], [-1, 1], C=3)  # α = (2, 2), w = 2 and b = −1 are optimal
FAR = Problem([[0], [1], [5]], [-1, 1, 1], C=3)  # the same, with a point far outside the margin


def answer(alpha, b, slack=None, w=None):
    if slack is None:
        return Candidate(alpha=alpha, b=b, w=w)
    return QPSolution(alpha=alpha, b=b, slack=np.array(slack), objective=math.nan)


# Each breaks one condition and no other, so no condition follows from the rest.
BROKEN = {
    "w = sum(alpha y x)": (PAIR, answer([2, 2], -1, w=[1.5]), (0.5, 0, 0, 0)),
    "sum(alpha y) = 0": (PAIR, answer([2.5, 2], -1), (0.5, 0, 0, 0)),
    "b = 0 without a bias": (PAIR.replace(bias="none"), answer([2, 2], -1), (1, 0, 0, 0)),
    "b = sum(alpha y)": (PAIR.replace(bias="penalized"), answer([1.75, 2], -1), (1.25, 0, 0, 0)),
    "alpha = 2 C slack": (PAIR.replace(loss="squared_hinge"), answer([1, 1], -0.5), (2, 0, 0, 0)),
    "margin >= 1 - slack": (PAIR, answer([0, 0], 0, slack=[0, 0]), (0, 1, 0, 0)),
    "a hard margin >= 1": (PAIR.replace(C=math.inf), answer([0, 0], 0.5), (0, 1.5, 0, 0)),
    "slack >= 0": (PAIR, answer([3, 3], -1.5, slack=[-0.5, -0.5]), (0, 0.5, 0, 0)),
    "alpha >= 0": (FAR.replace(X=[[0], [1], [1]]), answer([2, 2.5, -0.5], -1), (0, 0, 0.5, 0)),
    "alpha <= C": (PAIR.replace(C=1.75), answer([2, 2], -1), (0, 0, 0.25, 0)),
    "alpha (margin - 1 + slack) = 0": (FAR, answer([1, 0.75, 0.25], -1), (0, 0, 0, 2)),
    "(C - alpha) slack = 0": (PAIR, answer([1, 1], -0.5), (0, 0, 0, 1)),
}


@pytest.mark.parametrize(("problem", "solution", "residuals"), BROKEN.values(), ids=BROKEN)
def test_each_kkt_condition_is_measured(problem, solution, residuals):
    assert kkt_residuals(problem, solution) == residuals


def test_an_optimum_has_no_residual():
    assert kkt_residuals(FAR, answer([2, 2, 0], -1, w=[2])) == (0, 0, 0, 0)


# 5. The hard margin's optimum has the geometric margin 1/‖w‖, and no separator has more.


@given(separable(bias=True))
def test_the_widest_margin_is_one_over_the_norm_of_w(sample):
    X, y, u, beta = sample
    # A point's mirror image in the plane has the other label, so that both labels occur.
    depth = F(2 * (inner(u, X[0]) + beta), inner(u, u))
    X = [*X, [a - depth * c for a, c in zip(X[0], u, strict=True)]]
    y = [*y, -y[0]]
    optimum = solve(Problem(X, y, C=math.inf), exact=True)
    margin = geometric_margin(X, y, optimum.w, optimum.b)
    assert margin == pytest.approx(1 / np.linalg.norm(optimum.w))
    assert margin == pytest.approx(float(optimum.margin))

    nearest = min(abs(inner(u, x) + beta) for x in X) / math.hypot(*u)
    assert geometric_margin(X, y, u, beta) == pytest.approx(nearest)
    assert nearest <= margin * (1 + 1e-12)


@pytest.mark.parametrize(
    ("w", "b", "functional", "geometric"),
    [
        pytest.param(2, -1, 1, 1 / 2, id="the optimum"),
        pytest.param(4, -2, 2, 1 / 2, id="feasible but too long: more than 1/|w|"),
        pytest.param(1, -0.5, 0.5, 1 / 2, id="too short to be feasible: less than 1/|w|"),
        pytest.param(4, -1, 1, 1 / 4, id="not optimal: 1/|w|, but not the widest"),
        pytest.param(-2, 1, -1, -1 / 2, id="no separator: negative"),
    ],
)
def test_the_margin_is_one_over_the_norm_only_at_functional_margin_1(w, b, functional, geometric):
    X, y = [[0], [1]], [-1, 1]
    assert functional_margin(X, y, [w], b) == functional
    assert geometric_margin(X, y, [w], b) == geometric


def test_the_margin_needs_both_labels():
    X, y = [[1], [2]], [1, 1]
    optimum = solve(Problem(X, y, C=math.inf), exact=True)
    assert optimum.margin is None
    with pytest.raises(InputError, match="w = 0"):
        geometric_margin(X, y, optimum.w, optimum.b)
