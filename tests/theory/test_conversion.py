import math
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.theory.conversion import (
    all_bad_bound,
    all_bad_probability,
    batch_failure_bound,
    batch_sizes,
    wrong_selection_bound,
    wrong_selection_probability,
)
from svmref.theory.probabilities import binomial_below
from tests.theory.samples import proper, refuses

deltas = st.sampled_from([F(1, 3), F(1, 10), F(1, 1000)])
E_BELOW = sum(F(1, math.factorial(j)) for j in range(60))  # e, less about 1e-82


@given(proper, st.integers(1, 30), deltas)
def test_some_visited_hypothesis_is_good(epsilon, M, delta):
    n = batch_sizes(epsilon, mistakes=M, delta=delta).training
    chernoff = all_bad_bound(n, epsilon, mistakes=M)
    assert chernoff == pytest.approx((2 / math.e) ** (n * epsilon / 4))
    assert all_bad_probability(n, epsilon, mistakes=M) <= chernoff <= delta**1.22


@given(st.integers(0, 100), proper, proper, proper)
def test_a_bad_hypothesis_rarely_wins(n, epsilon, good_share, overlap):
    good = good_share * epsilon / 2
    both = max(overlap * good, epsilon + good - 1)
    exact = wrong_selection_probability(n, only_bad=epsilon - both, only_good=good - both)
    bound = wrong_selection_bound(n, epsilon)
    assert exact <= bound == pytest.approx(math.exp(-n * epsilon * (1 - 0.5**0.5) ** 2))
    # The notes' own two tails, either side of 3ε/4.
    cut = 3 * epsilon * n / 4
    assert binomial_below(n, epsilon, math.floor(cut) + 1) <= math.exp(-n * epsilon / 32)
    assert 1 - binomial_below(n, epsilon / 2, math.ceil(cut)) <= math.exp(-n * epsilon / 24)


def test_wrong_selection_matches_enumeration():
    chance = {1: F(1, 3), -1: F(1, 5), 0: F(7, 15)}
    for n in range(5):
        outcomes = [steps for steps in product(chance, repeat=n) if sum(steps) <= 0]
        expected = sum(math.prod(map(chance.get, steps)) for steps in outcomes)
        assert wrong_selection_probability(n, only_bad=chance[1], only_good=chance[-1]) == expected


@given(proper, st.integers(1, 10**4), deltas)
def test_the_sizes_give_confidence_delta(epsilon, M, delta):
    n1, n2 = batch_sizes(epsilon, mistakes=M, delta=delta)
    assert n1 == math.ceil(max(4 * M / epsilon, 16 / epsilon * math.log(1 / delta)))
    assert n2 == math.ceil(32 / epsilon * math.log(M / delta))
    failure = batch_failure_bound(epsilon, mistakes=M, delta=delta)
    parts = all_bad_bound(n1, epsilon, mistakes=M) + M * wrong_selection_bound(n2, epsilon)
    assert failure == pytest.approx(parts, rel=1e-12, abs=0)
    assert failure <= delta**1.22 + delta**2.74 <= delta


def test_sizes_at_the_boundary():
    half = F(1, 2)
    assert batch_sizes(half, mistakes=1, delta=1 / E_BELOW**2) == (64, 128)
    assert batch_sizes(half, mistakes=1, delta=1 / (E_BELOW + F(1, 10**70)) ** 2) == (65, 129)
    assert batch_sizes(half, mistakes=1, delta=0.9) == batch_sizes(half, mistakes=1, delta=F(1, 3))
    assert batch_sizes(half, mistakes=0, delta=0.1) == (0, 0)
    assert batch_failure_bound(half, mistakes=0, delta=0.1) == 0
    assert batch_sizes(0.1, mistakes=9, delta=0.1) == (369, 1440)
    assert round(float(all_bad_probability(369, F(1, 10), mistakes=9)), 5) == 0.00459


def test_hypotheses_and_limits():
    assert all_bad_bound(8, 0.5, mistakes=1) == pytest.approx(2 / math.e)
    refuses("at least 4", all_bad_bound, 7, 0.5, mistakes=1)
    refuses("mistakes must", batch_sizes, 0.5, mistakes=-1, delta=0.1)
    refuses("only_bad − only_good", wrong_selection_probability, 1, only_bad=0.75, only_good=0.5)
    refuses("100,000,000", wrong_selection_probability, 6000, only_bad=0.25, only_good=0.25)
