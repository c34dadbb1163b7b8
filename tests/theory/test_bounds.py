"""These bounds are too loose for a simulation to refute. Their formulas are pinned here against
plain floats, their inverses are checked, and their lemmas are tested in the files beside this."""

import math
from fractions import Fraction as F
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref.theory import bounds
from svmref.theory.probabilities import unseen_point_probability
from tests.theory.samples import proper, refuses

sizes = st.integers(1, 5000)


def assert_inverse(bound, size, epsilon, **options):
    m = size(epsilon, **options)
    assert bound(m, **options) <= math.nextafter(epsilon, 1)
    assert bound(m - 1, **options) > epsilon


@given(sizes, st.integers(0, 6), proper, proper)
def test_vc_bound_and_its_inverses(m, d, epsilon, delta):
    growth = sum(math.comb(2 * m, i) for i in range(d + 1))
    options = {"dimension": d, "delta": delta}
    assert bounds.vc_bound(m, **options) == pytest.approx(2 / m * math.log2(2 * growth / delta))
    assert_inverse(bounds.vc_bound, bounds.vc_sample_size, epsilon, **options)
    closed = max(4 / epsilon * math.log2(2 / delta), 8 * d / epsilon * math.log2(13 / epsilon))
    assert -1e-9 < bounds.blumer_sample_size(epsilon, **options) - closed < 1
    assert bounds.vc_sample_size(epsilon, **options) <= bounds.blumer_sample_size(
        epsilon, **options
    )


@given(st.integers(2, 30), st.integers(1, 400), proper)
def test_vc_bound_holds_where_the_failure_probability_is_known(N, m, delta):
    """A halfplane may cut off any one unseen point of N on a parabola, and then errs 1/N."""
    fails = F(1, N) > bounds.vc_bound(m, dimension=3, delta=delta)
    assert (unseen_point_probability(N, m) if fails else 0) <= delta
    assert bounds.vc_bound(m, dimension=m, delta=delta) > 1


@given(sizes, proper, st.integers(1, 3), proper, proper, st.booleans())
def test_margin_bound_and_its_inverse(m, gamma, R, epsilon, delta, observed):
    k = (math.ceil if observed else math.floor)(4 * R**2 / gamma**2)
    share = delta / (k * (k + 1)) if observed else delta
    options = {"margin": gamma, "radius": R, "delta": delta, "observed": observed}
    expected = 2 / m * (k * math.log2(4 * m + 1) + math.log2(2 / share))
    assert bounds.margin_bound(m, **options) == pytest.approx(expected, rel=1e-12)
    assert_inverse(bounds.margin_bound, bounds.margin_sample_size, epsilon, **options)


@given(sizes, st.integers(1, 9), st.integers(1, 10**6), proper, proper)
def test_luckiness_bound_and_its_inverse(m, k, count, epsilon, delta):
    options = {"level": k, "labellings": count, "delta": delta}
    expected = 2 / m * math.log2(2 * count * k * (k + 1) / delta)
    assert bounds.luckiness_bound(m, **options) == pytest.approx(expected)
    assert_inverse(bounds.luckiness_bound, bounds.luckiness_sample_size, epsilon, **options)


def hull_terms(m, H, theta, delta, N):
    log_cases = math.log(N * (N + 1) ** 2 / delta) + N * math.log(H)
    return 2 * math.exp(-N * theta**2 / 8) + math.sqrt(log_cases / (2 * m))


@given(
    st.integers(1, 10**5), st.integers(1, 50), st.sampled_from([0.25, 0.5, 1, 3]), proper, proper
)
def test_convex_hull_bound_takes_the_best_number_of_voters(m, H, theta, delta, seen):
    bound = partial(bounds.convex_hull_bound, m, hypotheses=H, theta=theta, delta=delta)
    terms = partial(hull_terms, m, H, theta, float(delta))
    assert bound(voters=7, margin_error=seen) == pytest.approx(seen + terms(7))
    best = min(map(terms, range(1, 2000)))
    assert bound() == pytest.approx(best) or 1 < best <= bound()


@settings(max_examples=5)
@given(proper, proper)
def test_convex_hull_sample_size_inverts_the_bound(epsilon, theta):
    options = {"hypotheses": 10, "theta": theta, "delta": 0.05}
    assert_inverse(bounds.convex_hull_bound, bounds.convex_hull_sample_size, epsilon, **options)


def test_known_values():
    assert bounds.vc_sample_size(0.1, dimension=3, delta=0.05) == 680
    assert bounds.margin_sample_size(0.1, margin=0.5, delta=0.05) == 4645
    margin = partial(bounds.margin_bound, margin=0.5, delta=0.05)
    assert margin(345) < 1 < margin(344)
    assert bounds.margin_bound(1, margin=1, delta=0.5) == pytest.approx(8 * math.log2(5) + 4)
    hull = partial(bounds.convex_hull_bound, theta=0.5, delta=0.05)
    assert round(hull(1000, hypotheses=10), 3) == 0.430
    assert hull(1, hypotheses=10**9) == hull(1, hypotheses=10**9, voters=17)
    assert hull(1, hypotheses=1, voters=1) == pytest.approx(hull_terms(1, 1, 0.5, 0.05, 1))


def test_the_search_for_voters_passes_the_early_rise():
    theta, m = F(1, 10**12), 10**30
    assert bounds.convex_hull_bound(m, hypotheses=10, theta=theta, delta=0.05) < 0.01


def test_sample_sizes_are_right_at_the_boundary():
    tiny, third = F(1, 10**60), F(1, 3)
    for size, exact in [(bounds.vc_sample_size, 18), (bounds.blumer_sample_size, 36)]:
        deltas = (F(1, 4) - tiny, F(1, 4), F(1, 4) + tiny)
        assert [size(third, dimension=0, delta=d) for d in deltas] == [exact + 1, exact, exact]
    assert bounds.luckiness_sample_size(third, level=1, labellings=1, delta=0.5) == 18
    lucky = bounds.luckiness_sample_size(0.5, level=1, labellings=1, delta=0.5)
    assert bounds.luckiness_bound(lucky, level=1, labellings=1, delta=0.5) == 0.5
    assert bounds.blumer_sample_size(F(13, 16), dimension=13, delta=0.5) == 512


def test_hypotheses():
    hull = partial(bounds.convex_hull_bound, theta=1, delta=0.5)
    refuses("m must", bounds.vc_bound, 0, dimension=1, delta=0.5)
    refuses("delta must", bounds.vc_bound, 1, dimension=1, delta=1)
    refuses("epsilon must", bounds.vc_sample_size, 0, dimension=1, delta=0.5)
    refuses("limit is 5,000", bounds.vc_sample_size, 0.5, dimension=5001, delta=0.5)
    refuses("no point within", bounds.margin_bound, 1, margin=1.01, delta=0.5)
    refuses("level must", bounds.luckiness_bound, 1, level=0, labellings=1, delta=0.5)
    refuses("labellings must", bounds.luckiness_bound, 1, level=1, labellings=0, delta=0.5)
    refuses("m must", hull, 0, hypotheses=1)
    refuses("hypotheses must", hull, 1, hypotheses=0)
    refuses("voters must", hull, 1, hypotheses=1, voters=0)
