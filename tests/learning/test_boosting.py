import math
from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.learning.boosting import Round, Vote, adaboost, boosting_error_bound
from tests.theory.samples import assert_frozen, inner, refuses, samples, signs

ONE_ERROR_EACH = [[-1, 1, 1], [1, -1, 1], [1, 1, -1]]


@given(samples(entries=signs, min_rows=3, max_rows=8, max_columns=6), st.integers(0, 6))
def test_boosting_drives_down_the_training_error(sample, rounds):
    votes, y = sample
    vote = adaboost(votes, y, rounds=rounds)
    errors = [step.error for step in vote.rounds]
    assert all(0 <= error < F(1, 2) for error in errors)
    for step, following in pairwise(vote.rounds):
        wrong = [row[step.hypothesis] != label for row, label in zip(votes, y, strict=True)]
        assert (sum(following.weights), inner(following.weights, wrong)) == (1, F(1, 2))
    training_error = F(
        sum(vote.predict(h) != label for h, label in zip(votes, y, strict=True)), len(y)
    )
    assert training_error**2 <= vote.squared_error_bound <= F(boosting_error_bound(errors)) ** 2
    for h in votes:
        score = inner(vote.w, h)
        assert abs(score) < 1e-9 or vote.predict(h) == np.sign(score)


def test_three_rounds_by_hand():
    vote = adaboost(ONE_ERROR_EACH, [1, 1, 1], rounds=3)
    assert [(t.hypothesis, t.error) for t in vote.rounds] == [
        (0, F(1, 3)),
        (1, F(1, 4)),
        (2, F(1, 6)),
    ]
    assert vote.w == pytest.approx(np.log([2, 3, 5]))
    assert vote.squared_error_bound == F(8, 9) * F(3, 4) * F(5, 9)
    assert [vote.predict(h) for h in ([1, 1, -1], [-1, -1, 1])] == [1, -1]
    assert boosting_error_bound([F(1, 3), 0]) == pytest.approx(math.exp(-2 * (1 / 36 + 1 / 4)))
    twice = Vote(2, (Round(0, F(2, 7), ()),) * 2)
    # Odds of 3 against 2·2, and of 4 against 2·2.
    for error, sign in [(F(1, 4), -1), (F(1, 5), 0), (F(1, 6), 1)]:
        steps = Round(0, error, ()), Round(1, F(1, 3), ()), Round(1, F(1, 3), ())
        assert Vote(2, steps).predict([1, -1]) == sign
    assert twice.w == pytest.approx((2 * math.log(5 / 2), 0))


def test_it_stops_at_a_perfect_or_a_useless_hypothesis():
    perfect = adaboost([[1, 1], [1, -1]], [1, -1], rounds=5)
    assert (len(perfect.rounds), perfect.w, perfect.predict([1, -1])) == (1, (0, math.inf), -1)
    for y in ([1, -1], [-1, -1]):
        useless = adaboost([[1], [1]], y, rounds=5)
        assert (useless.rounds, useless.predict([1])) == ((), 0)
    assert len(adaboost([[1]], [1], rounds=5).rounds) == 1


def test_long_runs_need_rounded_weights():
    votes = np.random.default_rng(0).choice([1, -1], (12, 30))
    refuses("exact=False.*20,000", adaboost, votes, [1] * 12, rounds=100)
    rounded, exact = (
        adaboost(votes, [1] * 12, rounds=100, exact=False),
        adaboost(votes, [1] * 12, rounds=3),
    )
    assert [t.error for t in rounded.rounds[:3]] == pytest.approx([t.error for t in exact.rounds])
    assert (len(rounded.rounds), sum(rounded.rounds[-1].weights)) == (100, 1)
    assert {rounded.predict(h) for h in votes} == {1}


def test_hypotheses():
    refuses("at least one", adaboost, [], [], rounds=1)
    refuses("at least one", adaboost, [[]], [1], rounds=1)
    refuses(r"votes\[0\]\[0\]", adaboost, [[0]], [1], rounds=1)
    refuses(r"votes\[1\] has", adaboost, [[1], [1, 1]], [1, 1], rounds=1)


def test_results_are_immutable():
    vote = adaboost([[1]], [1], rounds=1)
    assert_frozen(vote, *vote.rounds)
