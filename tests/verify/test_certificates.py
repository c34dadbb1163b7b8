"""Certificates that break one condition each, by the smallest amount, are rejected."""

import math
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction as F

import pytest

from svmref import InputError, Interval, InvalidCertificate, Problem, verify_certificate
from svmref.arithmetic.balls import BALLS, EXACT, FLOATS
from svmref.arithmetic.interval import point
from svmref.kernels import Gaussian, Linear, Precomputed
from svmref.problems.certificates import OptimumCertificate, OverlapCertificate
from tests.verify import textbook

TINY = F(1, 10**200)
INF = math.inf


def exact(X, y, alpha, b, **options):
    """An exact claim whose objective is the dual's value, so that only (α, b) can be wrong."""
    problem = Problem([[x] for x in X], y, **options)
    return OptimumCertificate(problem, alpha, b, point(textbook.dual(problem, alpha)), EXACT)


ZIGZAG = ([0, 1, 2, 3], [-1, 1, -1, 1])
PAIR = ([0, 1], [-1, 1])


@pytest.mark.parametrize(
    ("certificate", "objective", "bias"),
    [
        (exact(*ZIGZAG, [F(5, 9), 1, 1, F(5, 9)], -1), F(26, 9), (-1, -1)),
        (exact(*PAIR, [2, 2], -1, C=INF), 2, (-1, -1)),
        (exact([1, -1], [1, -1], [0.25, 0.25], 0.5, C=0.25), F(3, 8), (-0.5, 0.5)),
        (exact([1], [1], [0], 1, C=INF), 0, (1, INF)),
        (exact([1], [-1], [0], -7), 0, (-INF, -1)),
        (exact([1], [1], [0], 9, C=0), 0, (-INF, INF)),
        (exact([1], [1], [0.5], 0, C=0.5, bias="none"), F(3, 8), (0, 0)),
        (exact([1], [1], [0.5], 0.5, bias="penalized"), F(1, 4), (0.5, 0.5)),
        (exact(*PAIR, [1, 1], -0.5, loss="squared_hinge"), 1, (-0.5, -0.5)),
    ],
)
def test_true_claims_are_accepted(certificate, objective, bias):
    established = verify_certificate(certificate)
    assert (established.objective, established.bias) == (point(objective), Interval(*bias))


@pytest.mark.parametrize(
    ("certificate", "cause"),
    [
        (exact([0, 0, 1], [-1, -1, 1], [2 + TINY, -TINY, 2], -1, C=9), r"alpha\[1\] is negative"),
        (exact(*PAIR, [2, 2], -1, C=[2, 2 - TINY]), r"alpha\[1\] is above"),
        (exact([1, 1], [1, 1], [1 - TINY, TINY], 0, C=[1, 0], bias="none"), r"alpha\[1\] is above"),
        (exact([0], [1], [TINY], 0, C=[0], bias="none", loss="squared_hinge"), "is above"),
        (exact(*PAIR, [2 + TINY, 2], -1, C=9), "Σ alpha·y is not 0"),
        (exact(*PAIR, [2 - TINY, 2], -1, C=9), "Σ alpha·y is not 0"),
        (exact([1], [1], [0.5], TINY, C=0.5, bias="none"), "b is not 0"),
        (exact([1], [1], [0.5], -TINY, C=0.5, bias="none"), "b is not 0"),
        (exact([1], [1], [0.25], 0.25 + F(1, 2**50), C=0.25, bias="penalized"), "b is not Σ"),
        (exact([1], [1], [0.25], F(1, 4) - TINY, C=0.25, bias="penalized"), "b is not Σ"),
        (exact(*PAIR, [2 + TINY, 2 + TINY], -1, C=9), "row 1 breaks"),
        (exact(*PAIR, [2 - TINY, 2 - TINY], -1, C=9), "row 1 breaks"),
        (exact(*PAIR, [2 - TINY, 2 - TINY], -1, C=INF), "row 1 breaks"),
        (exact([1, -1], [1, -1], [0.25, 0.25], F(1, 2) + TINY, C=0.25), "row 0 breaks"),
        (exact([1, -1], [1, -1], [0.25, 0.25], -F(1, 2) - TINY, C=0.25), "row 1 breaks"),
        (exact([1], [1], [0], 1 - TINY, C=INF), "row 0 breaks"),
        (exact([1], [1], [1 - TINY], 0, C=1, bias="none"), "row 0 breaks"),
        (exact([0, 1, 2], [-1, 1, 1], [2, 2 - TINY, TINY], -1, C=9), "breaks"),
        (exact(*PAIR, [1 + TINY, 1 + TINY], -0.5, loss="squared_hinge"), "row 0 breaks"),
        (exact(*PAIR, [1 - TINY, 1 - TINY], -0.5, loss="squared_hinge"), "row 0 breaks"),
        (exact(*PAIR, [0, 0], 0, C=INF), "does not separate"),
        (exact([0], [1], [0], 1, kernel=Gaussian(1)), "cannot be evaluated exactly"),
    ],
)
def test_one_broken_condition_is_enough(certificate, cause):
    with pytest.raises(InvalidCertificate, match=cause):
        verify_certificate(certificate)


@pytest.mark.parametrize("claim", [point(2 + TINY), point(2 - TINY), Interval(2, 2 + TINY)])
def test_an_exact_objective_must_be_exact(claim):
    with pytest.raises(InvalidCertificate, match="not exactly"):
        verify_certificate(replace(exact(*PAIR, [2, 2], -1, C=9), objective=claim))


@pytest.mark.parametrize("arithmetic", [BALLS, FLOATS], ids=str)
def test_an_enclosure_must_hold_both_objectives(arithmetic):
    problem, alpha = Problem([[0], [1]], [-1, 1], kernel=Gaussian(1)), [0.75, 0.75]
    lo, hi, noise = textbook.dual(problem, alpha), textbook.primal(problem, alpha, 0), F(1, 10**30)
    claim = OptimumCertificate(problem, alpha, 0, Interval(lo - noise, hi + noise), arithmetic)
    assert verify_certificate(claim).objective == claim.objective
    for ends in ((lo + noise, hi + noise), (lo - noise, hi - noise)):
        with pytest.raises(InvalidCertificate, match="show only"):
            verify_certificate(replace(claim, objective=Interval(*ends)))


def test_a_float_certificate_that_overflows_is_rechecked_exactly():
    claim = exact([0, 2.0**600], [-1, 1], [F(2, 4**600)] * 2, -1)
    assert verify_certificate(replace(claim, arithmetic=FLOATS)).margin == point(2**599)


def gram_claim(K, shift=0):
    problem = Problem(K, [1, -1], kernel=Precomputed(), C=0).shifted(shift)
    return OptimumCertificate(problem, [0, 0], 0, point(0), EXACT)


def test_a_precomputed_kernel_must_be_psd_after_a_shift_that_is_only_rounding():
    nearly = [[1, 1 + TINY], [1 + TINY, 1]]
    assert verify_certificate(gram_claim(nearly, TINY)).shift == TINY
    with pytest.raises(InvalidCertificate, match="positive semidefinite"):
        verify_certificate(gram_claim(nearly, TINY - TINY**2))
    with pytest.raises(InvalidCertificate, match="more than rounding"):
        verify_certificate(gram_claim(nearly, 1e-4))


@pytest.mark.parametrize("factor", [1, 10**20])
def test_a_shift_cannot_make_one_point_with_both_labels_separable(factor):
    problem = Problem([[1, 1], [1, 1]], [1, -1], kernel=factor * Precomputed(), C=INF)
    alpha = F(2**17, factor)
    claim = OptimumCertificate(problem.shifted(2.0**-17), [alpha] * 2, 0, point(alpha), EXACT)
    with pytest.raises(InvalidCertificate, match="because of the shift"):
        verify_certificate(claim)


def overlap(X, y, weights, **options):
    return OverlapCertificate(Problem(X, y, **{"C": INF} | options), weights)


LINE, HALVES = ([[0], [1], [2]], [1, -1, 1]), [F(1, 4), F(1, 2), F(1, 4)]


@pytest.mark.parametrize(
    "certificate",
    [
        overlap(*LINE, HALVES),
        overlap(*LINE, HALVES, bias="penalized"),
        overlap([[1], [2], [9]], [-1, 1, 1], [F(2, 3), F(1, 3), 0], bias="none", C=[INF, INF, 1]),
        overlap([[3], [3]], [1, -1], [0.5, 0.5], kernel=Gaussian(1)),
        overlap([[0]], [1], [1], kernel=Gaussian(1) * Linear(), bias="none"),
    ],
)
def test_a_true_overlap_is_accepted(certificate):
    assert verify_certificate(certificate) is None


@pytest.mark.parametrize(
    ("certificate", "cause"),
    [
        (overlap([[0], [1], [2]], [1, 1, -1], [-0.5, 1, 0.5]), r"weights\[0\] is negative"),
        (overlap(*LINE, [0, 0, 0]), "sum to 1"),
        (overlap(*LINE, [w * (1 + TINY) for w in HALVES]), "sum to 1"),
        (overlap(*LINE, HALVES, C=[INF, INF, 1e300]), r"weights\[2\] is on a row"),
        (overlap([[1], [2]], [-1, 1], [F(2, 3), F(1, 3)]), "same total weight"),
        (overlap([[1], [2]], [1, -1], [F(2, 3), F(1, 3)], bias="penalized"), "same total weight"),
        (overlap(*LINE, [F(1, 4) + TINY, F(1, 2), F(1, 4) - TINY]), "do not meet"),
        (overlap([[0], [TINY]], [1, -1], [0.5, 0.5], kernel=Gaussian(1)), "do not meet"),
        (overlap([[0, 1], [1, 2]], [1, -1], [0.5, 0.5], kernel=Precomputed()), "semidefinite"),
    ],
)
def test_a_false_overlap_is_rejected(certificate, cause):
    with pytest.raises(InvalidCertificate, match=cause):
        verify_certificate(certificate)


@pytest.mark.parametrize("alpha", [[2], [2, 2, 0], [2, math.nan]])
def test_a_malformed_certificate_is_bad_input(alpha):
    with pytest.raises(InputError, match="alpha"):
        replace(exact(*PAIR, [2, 2], -1), alpha=alpha)
    with pytest.raises(InputError, match="expected a certificate"):
        verify_certificate(alpha)


def test_the_checker_loads_no_solver():
    code = "import sys; from svmref import verify_certificate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "svmref.verify.certificates" in loaded
    assert not {"cvxopt", "svmref.solvers", "scipy.optimize"} & set(loaded)
