import math
from dataclasses import dataclass
from fractions import Fraction as F
from itertools import cycle, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from svmref.learning.online import (
    BatchRun,
    OnlinePerceptron,
    online_to_batch,
    true_error,
    visited_hypotheses,
)
from svmref.learning.winnow import Winnow, winnow_mistake_bound, winnow_promotion_bound
from svmref.theory.conversion import all_bad_probability, batch_sizes
from tests.theory.samples import assert_frozen, basis, inner, refuses, separable


@dataclass(frozen=True)
class Stubborn:
    """Wrong on the point "rare" alone, until it has made `left` more mistakes."""

    left: int

    def errs(self, x, y):
        return x == "rare" and self.left > 0

    def updated(self, x, y):
        return Stubborn(self.left - 1)


@given(separable(), st.data())
def test_a_conservative_learner_visits_at_most_m_plus_one(sample, data):
    X, y, u, _ = sample
    support = list(zip(X, y, strict=True))
    M = max(inner(x, x) for x in X) * inner(u, u) // min(inner(u, x) ** 2 for x in X)
    stream = data.draw(st.lists(st.sampled_from(support), max_size=30))
    visited = list(visited_hypotheses(OnlinePerceptron.start(len(u)), stream))
    assert len(visited) <= M + 1
    assert len(visited) <= M or true_error(visited[M], [(e, F(1, len(X))) for e in support]) == 0


def test_orthonormal_points_need_every_hypothesis():
    support = list(zip(basis(3), [1, -1, 1], strict=True))
    visited = list(visited_hypotheses(OnlinePerceptron.start(3), support * 2))
    distribution = list(zip(support, [F(1, 2), F(1, 3), F(1, 6)], strict=True))
    assert [true_error(h, distribution) for h in visited] == [1, F(1, 2), F(1, 6), 0]
    assert visited[-1].w == (1, -1, 1)
    assert [OnlinePerceptron((F(1, 2),)).errs([1], y) for y in (1, -1)] == [False, True]


def test_the_stubborn_learner_attains_the_binomial_term():
    n, M, epsilon = 6, 2, F(1, 2)
    chance = {"rare": epsilon / 2, "common": 1 - epsilon / 2}
    all_bad = sum(
        math.prod(map(chance.get, draws))
        for draws in product(chance, repeat=n)
        if Stubborn(0) not in visited_hypotheses(Stubborn(M), [(x, 1) for x in draws])
    )
    assert all_bad == all_bad_probability(n, epsilon, mistakes=M)


def test_the_failure_rate_of_the_conversion_is_the_exact_one():
    """With a rare point of mass 1/25, the result is right iff both samples hold that point."""
    generator, trials = np.random.default_rng(0), 300
    options = {"mistakes": 1, "epsilon": 0.9, "delta": F(1, 3)}
    stream = iter(lambda: ("rare" if generator.random() < 1 / 25 else "common", 1), None)
    right = sum(
        online_to_batch(Stubborn(1), stream, **options).hypothesis.left == 0 for _ in range(trials)
    )
    exact = math.prod(1 - (24 / 25) ** n for n in batch_sizes(**options))
    assert binomtest(right, trials, exact).pvalue > 1e-3


def test_the_conversion_draws_two_samples_and_tests_first_and_last():
    options = {"mistakes": 2, "epsilon": 0.5, "delta": 0.25}
    n1, n2 = batch_sizes(**options)
    stream = iter([("rare", 1)] * (n1 + 3) + [("common", 1)] * (n2 - 3) + ["unread"])
    run = online_to_batch(Stubborn(2), stream, **options)
    assert (run.test_errors, run.hypothesis, list(stream)) == ((3, 3, 0), Stubborn(0), ["unread"])
    assert BatchRun("abc", (2, 1, 1)).hypothesis == "b"
    assert online_to_batch(Stubborn(0), [], **options | {"mistakes": 0}).visited == (Stubborn(0),)
    refuses("made 3 mistakes", online_to_batch, Stubborn(3), cycle([("rare", 1)]), **options)
    refuses(f"need {n1 + n2}", online_to_batch, Stubborn(1), [("a", 1)] * (n1 + n2 - 1), **options)
    for mass in (F(1, 3), 1):
        refuses("not 1", true_error, Stubborn(0), [(("a", 1), mass)] * 2)


@given(st.integers(1, 5), st.data())
def test_winnow_against_an_adversary(n, data):
    relevant = data.draw(st.sets(st.integers(0, n - 1)))
    examples = [(x, 1 if any(x[j] for j in relevant) else -1) for x in product((0, 1), repeat=n)]
    learner, mistakes = Winnow.start(n), []
    while wrong := [(x, y) for x, y in examples if learner.errs(x, y)]:
        x, y = data.draw(st.sampled_from(wrong))
        learner, mistakes = learner.updated(x, y), [*mistakes, y]
        assert len(mistakes) <= winnow_mistake_bound(n, len(relevant))
        assert mistakes.count(1) <= winnow_promotion_bound(n, len(relevant))
        assert mistakes.count(-1) <= 2 * mistakes.count(1) + 1


def test_winnow_by_hand():
    assert len(list(visited_hypotheses(Winnow.start(8), [(basis(8)[0], 1)] * 9))) == 3 + 1
    assert Winnow.start(3).updated([1, 1, 0], 1).updated([0, 1, 1], -1).w == (2, 1, F(1, 2))
    assert [Winnow((F(w),)).predict([1]) for w in (0.5, 1, 2)] == [-1, 1, 1]
    assert [winnow_promotion_bound(n, 1) for n in (1, 2, 3, 8, 9)] == [0, 1, 2, 3, 4]
    assert (winnow_mistake_bound(8, 2), winnow_mistake_bound(1, 0)) == (19, 1)
    refuses("variables must", Winnow.start, 0)
    refuses("variables must", winnow_mistake_bound, 0, 0)
    refuses("variables must", winnow_mistake_bound, 2, 3)
    refuses("1 variables, not 2", Winnow.start(2).updated, [1], 1)
    refuses("3 variables, not 2", Winnow.start(2).updated, [1, 1, 1], 1)


def test_results_are_immutable():
    assert_frozen(OnlinePerceptron.start(1), Winnow.start(1), BatchRun((), ()))
