"""The claims about support vector machines, checked in plain Fractions on the oracle's answers."""

import math
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref.errors import NotSeparable
from svmref.kernels import Linear, Subsets
from svmref.learning.separator import Separator
from svmref.learning.svm import dual_objective, exact_svm, notes_svm, primal_objective
from svmref.oracle.separability import separability
from svmref.oracle.solve import solve
from svmref.problems.problem import Problem
from svmref.verify.certificates import verify_certificate
from svmref.verify.margins import functional_margin, geometric_margin
from tests.theory.samples import (
    assert_frozen,
    costs,
    inner,
    rationals,
    refuses,
    samples,
    separable,
    with_both_labels,
)

few = settings(max_examples=settings.default.max_examples // 2)
mixed = samples(min_rows=2).map(with_both_labels)


@given(separable(bias=True), costs)
def test_scaling_changes_only_the_functional_margin(sample, c):
    X, y, u, beta = sample
    functional, geometric = functional_margin(X, y, u, beta), geometric_margin(X, y, u, beta)
    scaled = [c * a for a in u], c * beta
    assert functional_margin(X, y, *scaled) == c * functional > 0
    assert geometric_margin(X, y, *scaled) == pytest.approx(geometric)
    # The foot of each point on the plane is f(x)/‖u‖² along u.
    feet = [[F(inner(u, x) + beta, inner(u, u)) * a for a in u] for x in X]
    assert geometric**2 == pytest.approx(min(inner(foot, foot) for foot in feet))
    assert geometric_margin(X, [-y[0], *y[1:]], u, beta) < 0


@few
@given(samples(), st.booleans())
def test_a_separator_or_an_overlap_exists(sample, bias):
    X, y = sample
    answer = separability(X, y, bias=bias)
    if answer:
        assert min(Separator(answer.w, answer.b).margins(X, y)) >= 1
        assert bias or answer.b == 0
    else:
        weights = list(map(F, answer.certificate.weights))
        signed = [weight * label for weight, label in zip(weights, y, strict=True)]
        assert (min(weights) >= 0, sum(weights)) == (True, 1)
        assert all(
            inner(signed, column) == 0 for column in [*zip(*X, strict=True), [bias] * len(X)]
        )


@few
@given(separable())
def test_no_separator_beats_the_hard_margin(sample):
    X, y, u, _ = sample
    svm = exact_svm(X, y, bias=False)
    w = svm.separator.w
    assert min(svm.separator.margins(X, y)) == 1
    assert sum(svm.alpha) == inner(w, w) == 2 * svm.objective
    assert min(Separator(u).margins(X, y)) ** 2 / inner(u, u) <= 1 / inner(w, w)
    assert exact_svm(X, y, C=max(svm.alpha), bias=False).separator.w == w


@few
@given(mixed, costs, st.booleans(), st.data())
def test_no_separator_beats_the_soft_margin(sample, C, bias, data):
    X, y = sample
    svm = exact_svm(X, y, C=C, bias=bias)
    nudged = [a + data.draw(rationals) / 10 for a in svm.separator.w]
    rival = Separator(nudged, svm.separator.b + bias * data.draw(rationals) / 10)
    assert svm.objective == primal_objective(svm.separator, X, y, C=C)
    assert svm.objective <= primal_objective(rival, X, y, C=C)


@few
@given(mixed, costs, st.booleans(), st.data())
def test_the_dual_meets_the_primal_from_below(sample, C, bias, data):
    X, y = sample
    svm, gram = exact_svm(X, y, C=C, bias=bias), Linear().exact_gram(X)
    f = svm.separator
    assert dual_objective(svm.alpha, gram, y) == primal_objective(f, X, y, C=C)
    assert sum(svm.alpha) == inner(f.w, f.w) + C * f.hinge_loss(X, y)
    assert not bias or inner(svm.alpha, y) == 0
    other = [C * F(data.draw(st.integers(0, 3)), 3) for _ in X]
    assert bias or dual_objective(other, gram, y) <= svm.objective


@few
@given(mixed, costs)
def test_only_the_support_vectors_matter(sample, C):
    X, y = sample
    svm = exact_svm(X, y, C=C)
    for alpha, margin in zip(svm.alpha, svm.separator.margins(X, y), strict=True):
        assert alpha == C or margin >= 1
        assert alpha == 0 or margin <= 1
    kept = [(X[i], y[i]) for i, alpha in enumerate(svm.alpha) if alpha]
    assert exact_svm(*zip(*kept, strict=True), C=C).separator.w == svm.separator.w


@few
@given(mixed, costs, st.data())
def test_w_does_not_depend_on_the_order(sample, C, data):
    shuffled = zip(*data.draw(st.permutations(list(zip(*sample, strict=True)))), strict=True)
    assert exact_svm(*shuffled, C=C).separator.w == exact_svm(*sample, C=C).separator.w


@few
@given(samples(entries=rationals), costs)
def test_rational_data_have_a_rational_certificate(sample, C):
    certificate = solve(Problem(*sample, C=C), exact=True).certificate
    verify_certificate(certificate)
    assert isinstance(certificate.objective.lo, F)
    assert certificate.objective.lo == certificate.objective.hi


@few
@given(samples(), costs)
def test_the_notes_program_is_the_standard_one_at_half_c(sample, C):
    X, y = sample
    f = exact_svm(X, y, C=F(C) / 2, bias=False).separator
    notes = notes_svm(X, y, C=C)
    assert notes.objective.lo <= inner(f.w, f.w) + C * f.hinge_loss(X, y) <= notes.objective.hi
    assert notes.objective.hi - notes.objective.lo < 1e-6


def test_by_hand():
    svm = exact_svm([[0], [1]], [-1, 1])
    assert (svm.separator, svm.alpha, svm.objective) == (Separator([2], -1), (2, 2), 2)
    assert float(notes_svm([{1}, {2}], [1, -1], kernel=Subsets()).objective.hi) == pytest.approx(2)
    assert math.inf == notes_svm([[1]], [1], C=math.inf).optimum.certificate.problem.C
    with pytest.raises(NotSeparable):
        notes_svm([[1], [2]], [-1, 1])
    refuses("C must be positive", notes_svm, [[1]], [1], C=0)
    refuses("negative", dual_objective, [-0.5], [[1]], [1])


def test_results_are_immutable():
    assert_frozen(exact_svm([[1]], [1]), notes_svm([[1]], [1]))
