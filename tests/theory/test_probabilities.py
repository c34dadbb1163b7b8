import math
from fractions import Fraction as F
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.theory.probabilities import (
    binomial_below,
    ghost_sample_probability,
    split_probability,
    unseen_point_probability,
    voter_deviation_bound,
    voter_deviation_probability,
)
from tests.theory.samples import proper, refuses


def test_binomial_sums_match_their_definition():
    for n, p, count in product(range(6), (0, F(2, 7), 1), range(8)):
        expected = sum(
            math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(min(count, n + 1))
        )
        assert binomial_below(n, p, count) == expected


@given(proper, st.integers(0, 30), proper, st.data())
def test_double_sampling_lemmas(epsilon, extra, excess, data):
    m = math.ceil(2 / epsilon) + extra
    assert ghost_sample_probability(m, epsilon + excess * (1 - epsilon), epsilon) >= F(1, 2)
    k = data.draw(st.integers(0, 2 * m))
    assert split_probability(m, k) <= F(1, 2**k)


def test_the_ghost_sample_counts_from_half_of_epsilon_m():
    assert ghost_sample_probability(1, F(11, 100), F(1, 10)) == F(11, 100)
    assert ghost_sample_probability(8, F(1, 2), F(1, 2)) == 1 - F(1 + 8, 256)
    assert ghost_sample_probability(9, F(1, 2), F(1, 2)) == 1 - F(1 + 9 + 36, 512)


def test_split_probability_matches_enumeration():
    for m in (1, 2, 3):
        halves = list(combinations(range(2 * m), m))
        for k in range(2 * m + 1):
            hits = sum(set(range(k)) <= set(half) for half in halves)
            assert split_probability(m, k) == F(hits, len(halves))


@given(st.integers(1, 4), st.integers(0, 5))
def test_unseen_point_probability_matches_enumeration(N, m):
    misses = sum(len(set(draws)) < N for draws in product(range(N), repeat=m))
    assert unseen_point_probability(N, m) == F(misses, N**m)


@given(st.integers(1, 120), proper, proper)
def test_sampled_voters_stay_near_their_mean(N, in_favour, theta):
    score = 2 * in_favour - 1
    exact = sum(
        math.comb(N, k) * in_favour**k * (1 - in_favour) ** (N - k)
        for k in range(N + 1)
        if F(2 * k - N, N) >= score + theta / 2
    )
    assert voter_deviation_probability(N, score, theta) == exact
    assert max(exact, voter_deviation_probability(N, -score, theta)) <= voter_deviation_bound(
        N, theta
    )
    assert voter_deviation_bound(N, theta) == pytest.approx(math.exp(-N * theta**2 / 8))


def test_hypotheses_and_limits():
    refuses("cannot mark 7 of 6", split_probability, 3, 7)
    refuses("m must", split_probability, 0, 0)
    refuses("m must", ghost_sample_probability, 0, 0.5, 0.5)
    refuses("points must", unseen_point_probability, 0, 1)
    refuses("voters must", voter_deviation_probability, 0, 0, 1)
    refuses("voters must", voter_deviation_bound, 0, 1)
    refuses("score", voter_deviation_probability, 1, 2, 1)
    refuses("limit is 10,000", binomial_below, 10**9, 0.5, 1)
    refuses("limit is 1,000,000", binomial_below, 10_000, F(1, 2**200), 1)
    refuses("limit is 10,000", split_probability, 10**9, 10**9)
    refuses("limit is 10,000", unseen_point_probability, 3, 10**9)
