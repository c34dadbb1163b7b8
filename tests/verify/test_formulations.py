"""For every formulation, the checker's bounds contain what the definitions give."""

from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref import InvalidCertificate, Regression, solve, verify_certificate
from svmref.arithmetic.balls import BALLS, FLOATS, SPLIT
from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import fraction_array
from svmref.formats.certificates.files import certificate_text, parse_certificate
from svmref.kernels import Linear
from svmref.oracle.certify import certify
from svmref.solvers.repair import feasible_floats
from tests.problems import definitions
from tests.verify import textbook

more_examples = settings(max_examples=3 * settings().max_examples)
TINY = F(1, 10**200)


def objective_at(certificate, b=None, width=None):
    problem = certificate.problem
    c = definitions.coefficients(problem, certificate.alpha)
    g = definitions.scores(problem, c)
    b = certificate.b if b is None else b
    width = definitions.width_of(certificate) if width is None else width
    return definitions.primal(problem, definitions.dot(c, g), g, b, width)


def contains(outer, inner):
    return outer.lo <= inner.lo and inner.hi <= outer.hi


@more_examples
@given(definitions.problems())
def test_the_exact_optimum_attains_both_the_primal_and_the_dual(problem):
    optimum = solve(problem, exact=True)
    certificate = parse_certificate(certificate_text(optimum.certificate))
    assert verify_certificate(certificate).bias == optimum.bias
    assert optimum.objective.lo == optimum.objective.hi == objective_at(certificate)
    assert optimum.objective.lo == definitions.dual(problem, certificate.alpha)


@given(definitions.problems().filter(lambda p: getattr(p, "bias", "free") == "free"))
def test_the_intervals_of_biases_end_where_the_objective_starts_to_rise(problem):
    optimum = solve(problem, exact=True)
    certificate, best = optimum.certificate, optimum.objective.lo
    if not optimum.has_model:
        assert optimum.margin is None
        return
    r = problem.unit(certificate.spread)
    assert certificate.b / r in optimum.bias
    assert r in optimum.functional_margin
    assert optimum.epsilon is None or definitions.width_of(certificate) in optimum.epsilon
    for end, step in ((optimum.bias.lo, -TINY), (optimum.bias.hi, TINY)):
        if isinstance(end, F):
            assert objective_at(certificate, b=r * (end + step)) > best
            assert len(problem.program.totals) > 1 or objective_at(certificate, b=end) == best


@more_examples
@given(definitions.problems(), st.sampled_from([FLOATS, SPLIT, BALLS]), st.data())
def test_any_feasible_point_encloses_the_optimum(problem, arithmetic, data):
    optimum = solve(problem, exact=True)
    factors = st.sampled_from([1, 1, 0, 0.5, 1 + 1e-9, 3])
    noise = data.draw(st.lists(factors, min_size=len(optimum.alpha), max_size=len(optimum.alpha)))
    alpha, w = feasible_floats(problem.program, optimum.alpha * noise), None
    if problem.kernel == Linear() and data.draw(st.booleans()):
        size = problem.X.shape[1] + problem.program.constant
        w = np.array(data.draw(st.lists(st.floats(-2, 2), min_size=size, max_size=size)))
    found = certify(problem, alpha, arithmetic, F(0), w)
    if found is None:  # split floats take no mostly empty sparse table
        assert arithmetic == SPLIT
        return
    known = verify_certificate(parse_certificate(certificate_text(found.certificate)))
    assert optimum.objective.lo in known.objective
    assert known.objective.lo <= max(definitions.dual(problem, found.certificate.alpha), 0)
    assert contains(known.bias, optimum.bias)
    assert contains(known.functional_margin, optimum.functional_margin)
    assert optimum.epsilon is None or contains(known.epsilon, optimum.epsilon)
    assert optimum.margin is None or known.margin.lo <= optimum.margin.hi
    if found.has_model and optimum.has_model:
        scores = optimum.decision_function(problem.X)
        bounds = found.decision_bounds(problem.X)
        assert all(score in each for score, each in zip(scores, bounds, strict=True))


@given(definitions.problems(kernels=[Linear()]), st.data())
def test_a_certificate_with_its_own_w_bounds_the_optimum_by_that_w(problem, data):
    size = problem.X.shape[1] + problem.program.constant
    w = np.array(data.draw(st.lists(st.floats(-2, 2), min_size=size, max_size=size)))
    alpha = solve(problem, exact=True).certificate.alpha
    certificate = certify(problem, alpha, BALLS, F(0), w).certificate
    own = definitions.exact(certificate.w)
    g = [definitions.dot(definitions.exact(x), own) for x in textbook.rows_of(problem)]
    width = definitions.width_of(certificate)
    upper = definitions.primal(problem, definitions.dot(own, own), g, certificate.b, width)
    assert certificate.objective == Interval(definitions.dual(problem, alpha), upper)


@more_examples
@given(definitions.problems(), st.data())
def test_a_damaged_certificate_is_accepted_only_if_its_claim_is_still_true(problem, data):
    certificate = solve(problem, exact=True).certificate
    alpha, step = fraction_array(certificate.alpha), data.draw(st.sampled_from([TINY, -TINY]))
    first, second = (data.draw(st.integers(0, len(alpha) - 1)) for _ in range(2))
    alpha[first] += step
    alpha[second] += data.draw(st.sampled_from([0, step, -step]))
    moved = certificate.objective.lo + step
    changes = [{"alpha": alpha}, {"b": certificate.b + step}, {"spread": certificate.spread + step}]
    with pytest.raises(InvalidCertificate):
        verify_certificate(replace(certificate, objective=Interval(moved, moved)))
    damaged = replace(certificate, **data.draw(st.sampled_from(changes)))
    try:
        verify_certificate(damaged)
    except InvalidCertificate:
        return
    assert objective_at(damaged) == definitions.dual(problem, damaged.alpha) == damaged.objective.lo


@given(definitions.problems(kernels=textbook.IRRATIONAL, max_rows=6))
def test_gaussian_problems_are_certified_however_degenerate(problem):
    optimum = solve(problem)
    known = verify_certificate(optimum.certificate).objective
    assert known.width <= F(1e-9) * (1 if 0 in known else max(known.lo, -known.hi))
    lower = definitions.dual(problem, optimum.certificate.alpha)
    noise = F(1, 10**12) * (1 + abs(lower))
    assert known.lo - noise <= lower <= known.hi + noise


def test_an_exact_claim_needs_its_own_w_to_be_the_optimal_one():
    problem = Regression([[1, 0]], [2], C=10, epsilon=0, bias="none")
    certificate = solve(problem).certificate
    assert verify_certificate(replace(certificate, w=np.array([2, 0]))).objective == Interval(2, 2)
    for claimed in (Interval(2, 2), Interval(2, F(5, 2))):
        with pytest.raises(InvalidCertificate, match="not exactly the optimum"):
            verify_certificate(replace(certificate, w=np.array([2, 1]), objective=claimed))
