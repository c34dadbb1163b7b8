"""The Python bounds have the constants of the theorems in theories/Generalization."""

import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from proofs.bridge.programs import evaluate
from svmref.theory.bounds import (
    blumer_sample_size,
    convex_hull_bound,
    margin_bound,
    margin_sample_size,
    vc_bound,
)
from svmref.theory.conversion import batch_failure_bound, batch_sizes
from svmref.theory.probabilities import binomial_below

SHARES = st.integers(1, 99).map(lambda percent: Fraction(percent, 100))
MARGINS = st.integers(2, 10).map(lambda tenths: Fraction(tenths, 10))
SIZES = st.integers(1, 5000)


def near(value):
    """The proved formula's logarithms are taken in floats."""
    return pytest.approx(float(value), rel=1e-12)


@given(st.integers(0, 12), SHARES, st.integers(0, 14))
def test_the_binomial_tail(n, p, k):
    assert binomial_below(n, p, k) == evaluate(ask="binomial_below", n=n, p=p, k=k)


@given(st.integers(1, 40), st.integers(0, 3), SHARES)
def test_the_vc_bound(m, d, delta):
    proved = evaluate(ask="vc_epsilon", m=m, d=d, delta=delta)
    assert vc_bound(m, dimension=d, delta=delta) == near(proved)


@given(SIZES, MARGINS, SHARES)
def test_the_margin_bound(m, gamma, delta):
    proved = evaluate(ask="margin_epsilon", m=m, k=math.floor(4 / gamma**2), delta=delta)
    assert margin_bound(m, margin=gamma, delta=delta) == near(proved)


@given(SIZES, MARGINS, SHARES)
def test_the_bound_for_an_observed_margin(m, gamma, delta):
    k = math.ceil(4 / gamma**2)
    proved = evaluate(ask="margin_epsilon", m=m, k=k, delta=delta / (k * (k + 1)))
    assert margin_bound(m, margin=gamma, delta=delta, observed=True) == near(proved)


@given(SIZES, st.integers(1, 20), st.integers(1, 400), SHARES, SHARES)
def test_the_voting_bound(m, hypotheses, N, theta, delta):
    proved = evaluate(ask="voting_excess", m=m, voters=hypotheses, N=N, theta=theta, delta=delta)
    bound = convex_hull_bound(m, hypotheses=hypotheses, voters=N, theta=theta, delta=delta)
    assert bound == near(proved)


@given(SHARES, st.integers(1, 1000), SHARES)
def test_the_batch_sizes_meet_the_hypotheses_of_online_to_batch(epsilon, M, delta):
    first, second = batch_sizes(epsilon, mistakes=M, delta=delta)
    risk = min(delta, Fraction(1, 3))
    assert first >= max(4 * M / epsilon, 16 / epsilon * math.log(1 / risk))
    assert second >= 32 / epsilon * math.log(M / risk)
    assert first + second <= (36 * M + 48 * math.log(1 / risk)) / epsilon
    assert batch_failure_bound(epsilon, mistakes=M, delta=delta) <= risk**1.22 + risk**2.74


@given(SHARES, st.integers(0, 100), SHARES)
def test_the_closed_form_meets_the_hypotheses_of_vc_sample_size(epsilon, d, delta):
    m = blumer_sample_size(epsilon, dimension=d, delta=delta)
    assert m >= max(4 / epsilon * math.log2(2 / delta), 8 * d / epsilon * math.log2(13 / epsilon))


@given(SHARES, MARGINS, SHARES)
def test_the_least_size_for_a_margin_is_within_the_proved_one(epsilon, gamma, delta):
    k = math.floor(4 / gamma**2)
    proved = max(4 / epsilon * math.log2(2 / delta), 8 * k / epsilon * math.log2(48 * k / epsilon))
    assert margin_sample_size(epsilon, margin=gamma, delta=delta) <= math.ceil(proved)
