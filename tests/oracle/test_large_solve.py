"""`solve` past the size at which it starts in floats."""

import math
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest

from svmref import (
    Candidate,
    InputError,
    NotSeparable,
    Problem,
    Undecided,
    check,
    solve,
    verify_certificate,
)
from svmref.formats.certificates.files import certificate_text, parse_certificate
from svmref.kernels import Gaussian, Linear, Precomputed
from tests.solvers.data import blobs


@pytest.mark.parametrize("bias", ["free", "none", "penalized"])
def test_the_float_enclosure_contains_the_exact_optimum(bias):
    problem = Problem(*blobs(400, 3), bias=bias)
    floats, exact = solve(problem, exact=False), solve(problem, exact=True)
    assert floats.certificate.arithmetic.kind == "floats"
    assert floats.objective.lo <= exact.objective.lo == exact.objective.hi <= floats.objective.hi
    assert floats.bias.lo <= exact.bias.lo <= exact.bias.hi <= floats.bias.hi


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(0.5)], ids=repr)
def test_a_float_certificate_verifies_from_its_file(kernel):
    optimum = solve(Problem(*blobs(1000, 3), kernel=kernel, C=10))
    assert optimum.certificate.arithmetic.kind == "floats"
    established = verify_certificate(parse_certificate(certificate_text(optimum.certificate)))
    assert established.objective.width <= 1e-9 * established.objective.lo


def test_a_rounded_gram_matrix_agrees_with_its_kernel():
    X, y = blobs(400, 3)
    given = solve(Problem(X @ X.T, y, kernel=Precomputed()))
    assert given.shift > 0
    assert float(given.objective.lo) == pytest.approx(
        float(solve(Problem(X, y)).objective.lo), 1e-8
    )


@pytest.mark.parametrize(
    "transform", [lambda X: X + 1e6, lambda X: X * 1e5, lambda X: X.astype(int) * Fraction(1, 3)]
)
def test_it_escalates_where_floats_cannot_certify(transform):
    X, y = blobs(320, 2)
    optimum = solve(Problem(transform(X), y))
    assert optimum.certificate.arithmetic.kind != "floats"
    assert optimum.objective.width <= 1e-9 * optimum.objective.lo


def test_inseparable_data_get_their_certificate():
    with pytest.raises(NotSeparable) as refusal:
        solve(Problem(*blobs(400, 3), C=math.inf))
    assert verify_certificate(refusal.value.certificate) is None


def test_a_search_cut_short_gives_a_true_enclosure():
    problem = Problem(*blobs(800, 5), kernel=Gaussian(0.2))

    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(Undecided, match="time limit") as late:
        solve(problem, time_limit=1e-9)
    with pytest.raises(KeyboardInterrupt) as interrupted:
        solve(problem, progress=interrupt)
    truth = solve(problem).objective
    for best in (late.value.best, interrupted.value.best):
        assert best.objective.lo <= truth.lo <= truth.hi <= best.objective.hi


def test_check_never_holds_the_gram_matrix():
    problem = Problem(*blobs(3000, 5), kernel=Gaussian(0.2))
    optimum = solve(problem)
    tracemalloc.start()
    try:
        assert check(problem, Candidate(alpha=optimum.alpha, b=optimum.b))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * problem.n * np.count_nonzero(optimum.alpha) / 5


def test_a_weight_of_zero_is_settled():
    X, y = blobs(160, 2)
    assert solve(Problem(np.vstack([X, X]), np.append(y, -y))).margin is None
    assert solve(Problem(np.vstack([X, X[::-1] / 2]), np.arange(320) % 10 > 0)).margin is None


@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_rows_whose_cost_is_negligible_get_an_optimal_alpha(loss):
    C = 10.0 ** np.random.default_rng(0).integers(-14, 3, 320)
    problem = Problem(*blobs(320, 2), C=C, loss=loss)
    optimum = solve(problem)
    assert check(problem, Candidate(alpha=optimum.alpha, b=optimum.b))


def test_a_scaled_gram_matrix_is_not_separated_by_its_shift():
    x = np.array([[0.1], [0.2], [0.3], [0.7]])
    with pytest.raises(Undecided, match="hangs on rounding"):
        solve(Problem(x @ x.T, [1, -1, 1, -1], kernel=1e20 * Precomputed(), C=math.inf))


@pytest.mark.parametrize(
    "options", [{"progress": 3}, {"exact": np.array([1, 2])}, {"time_limit": math.nan}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        solve(Problem(*blobs(4, 1)), **options)


def test_unusual_options_are_taken():
    problem = Problem(*blobs(320, 2), kernel=Gaussian(1))
    assert solve(problem, rtol=10**400, time_limit=math.inf).objective.lo > 0
    with pytest.raises(Undecided, match="1e-09 s"):
        solve(problem, time_limit=Fraction(1, 10**9))
