"""Any feasible α, however poor, gives bounds that hold the exact optimum."""

import math
from fractions import Fraction as F
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref import InvalidCertificate, NotSeparable, Problem, Undecided, solve
from svmref.arithmetic.balls import BALLS, EXACT, FLOATS
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import fraction_array
from svmref.kernels import Gaussian, Linear, Polynomial
from svmref.solvers.repair import feasible_floats
from svmref.verify import scores as scores_module
from svmref.verify.biases import greatest_bias, least_bias
from svmref.verify.certificates import established
from svmref.verify.enclosure import enclose, scored_point
from svmref.verify.scores import expansion_of, widened
from svmref.verify.separators import verify_separator
from tests.verify import textbook

GRID = list(textbook.grid_of_problems())
exact_solution = cache(lambda problem: solve(problem, exact=True))


def bias_for(problem, alpha, free):
    return {"free": free, "none": F(0), "penalized": problem.program.penalised_bias(alpha)}[
        problem.bias
    ]


def bias_ends(problem, kinks):
    program = problem.replace(bias="free").program
    return least_bias(program, 0, kinks), greatest_bias(program, 0, kinks)


def assert_holds_the_optimum(enclosure, optimum):
    problem, best = optimum.problem, optimum.certificate.alpha
    assert optimum.objective.lo in enclosure.objective
    assert enclosure.biases[0].lo <= optimum.bias.lo <= optimum.bias.hi <= enclosure.biases[0].hi
    ((at_most, at_least),) = enclosure.inner_biases
    assert optimum.bias.lo <= at_most
    assert optimum.bias.hi >= at_least
    true_scores = textbook.scores(problem, best)
    assert all(s in enclosure.optimal_scores.at(i) for i, s in enumerate(true_scores))
    squared_norm = textbook.squared_norm(problem, best, true_scores)
    assert enclosure.norm.lo**2 <= squared_norm <= enclosure.norm.hi**2
    if squared_norm:
        margin = established(problem, enclosure, enclosure.objective).margin
        assert margin.lo**2 <= 1 / squared_norm <= margin.hi**2


@pytest.mark.parametrize("problem", GRID)
@pytest.mark.parametrize("arithmetic", [EXACT, FLOATS], ids=str)
@pytest.mark.parametrize("factor", [0.8, 0.999, 1, 1.1])
def test_the_ends_are_the_textbook_objectives(problem, arithmetic, factor):
    optimum = exact_solution(problem)
    alpha = feasible_floats(problem.program, optimum.alpha * factor)
    b = bias_for(problem, alpha, optimum.certificate.b * F(factor))
    margins = [
        y * (g + b)
        for y, g in zip(problem.y.tolist(), textbook.scores(problem, alpha), strict=True)
    ]
    margins, hard = np.array(margins), problem.is_hard
    free = (alpha < problem.costs * (1 - 1e-9)) & (problem.loss == "hinge")
    leasts = [min([*margins[rows], 1]) for rows in (hard, hard | free)]
    if leasts[0] <= 0:
        with pytest.raises(InvalidCertificate, match="does not separate"):
            enclose(scored_point(problem.program, alpha, arithmetic), b)
        return
    enclosure = enclose(scored_point(problem.program, alpha, arithmetic), b)
    lo = textbook.dual(problem, alpha)
    hi = min(
        textbook.primal(problem, alpha, b, stretch)
        for stretch in [1] + [1 / F(m) for m in leasts if m > 0]
    )
    noise = 0 if arithmetic == EXACT else F(1, 10**9)
    assert max(lo, 0) - noise <= enclosure.objective.lo <= max(lo, 0)
    assert hi - noise <= enclosure.objective.hi <= hi + noise
    assert 2 * (hi - lo) - noise <= enclosure.radius**2 <= 2 * (hi - lo) + F(1, 10**8)
    assert_holds_the_optimum(enclosure, optimum)


@given(textbook.degenerate_problems(), st.sampled_from([0, 0.5, 1 - 1e-9, 1, 2]), st.booleans())
def test_any_feasible_alpha_holds_the_optimum(problem, factor, in_floats):
    try:
        optimum = solve(problem, exact=True)
        alpha = feasible_floats(problem.program, optimum.alpha * factor)
        dual = scored_point(problem.program, alpha, FLOATS if in_floats else BALLS)
        enclosure = enclose(dual, bias_for(problem, alpha, optimum.certificate.b))
    except (NotSeparable, InvalidCertificate):
        assert problem.is_hard.any()
    else:
        assert_holds_the_optimum(enclosure, optimum)


def test_the_radius_is_attained():
    """Against w* = 1, α = 1/2 gives w = 1/2 with a gap of 1/8, so ‖w − w*‖ = √(2·gap)."""
    problem = Problem([[1], [3]], [1, 1], C=math.inf, bias="none")
    enclosure = enclose(scored_point(problem.program, np.array([0.5, 0]), EXACT), F(0))
    assert (enclosure.objective, enclosure.radius) == (Interval(F(3, 8), F(1, 2)), F(1, 2))
    margin = established(problem, enclosure, enclosure.objective).margin
    assert (enclosure.norm, margin) == (Interval(0, 1), Interval(1, math.inf))
    assert enclosure.optimal_scores.at(1) == Interval(0, 3)


@pytest.mark.parametrize("arithmetic", [EXACT, FLOATS], ids=str)
def test_stretching_rescues_a_huge_C(arithmetic):
    problem, alpha = Problem([[1], [2]], [1, 1], C=1e15, bias="none"), np.array([1 - 1e-6, 0])
    assert (
        0 < enclose(scored_point(problem.program, alpha, arithmetic), F(0)).objective.width < 1e-12
    )


@given(textbook.degenerate_problems(extreme=False), st.data())
def test_the_bias_interval_is_the_set_that_minimises_the_loss(problem, data):
    g = data.draw(
        st.lists(st.fractions(-3, 3, max_denominator=4), min_size=problem.n, max_size=problem.n)
    )
    targets = np.array([y - s for y, s in zip(problem.y.tolist(), g, strict=True)])
    (lo, hi), step = bias_ends(problem, targets), F(1, 10**9)
    if min(textbook.loss(problem, g, t) for t in targets) == math.inf:
        assert problem.is_hard.sum() > 1
        return
    inside = [max(lo, -99), min(hi, 99)]
    (least,) = {textbook.loss(problem, g, b) for b in inside}
    assert lo <= hi
    assert lo == -math.inf or textbook.loss(problem, g, lo - step) > least
    assert hi == math.inf or textbook.loss(problem, g, hi + step) > least


def test_targets_that_round_to_one_float_keep_their_order():
    problem = Problem([[0]] * 3, [1, -1, -1])
    targets = np.array([1 + F(k, 10**30) for k in (3, 1, 2)])
    assert bias_ends(problem, targets) == tuple(targets[1:])


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3), Gaussian(0.5) + Linear()], ids=repr)
@pytest.mark.parametrize("arithmetic", [BALLS, FLOATS], ids=str)
def test_scores_in_several_blocks(kernel, arithmetic, monkeypatch):
    monkeypatch.setattr(scores_module, "_BLOCK_PAIRS", 1)
    problem = Problem(np.arange(130)[:, None] % 7 / 4, np.resize([1, 1, -1], 130), kernel=kernel)
    alpha = fraction_array(np.zeros(130))
    alpha[[1, 2, 8, 129]] = [F(1, 3), 2, 5, 1]
    scores = expansion_of(problem.program, alpha).scores(problem.points, arithmetic)
    assert len(scores) == 130
    for i, expected in enumerate(textbook.scores(problem, alpha)):
        assert scores.at(i).lo - F(1, 10**99) <= expected <= scores.at(i).hi + F(1, 10**99)
        assert scores.at(i).width < 1e-10


@pytest.mark.parametrize("arithmetic", [EXACT, FLOATS], ids=str)
def test_a_score_moves_by_the_radius_times_the_norm_of_its_point(arithmetic):
    problem = Problem([[1, 1]], [1])
    scores = expansion_of(problem.program, np.zeros(1)).scores(problem.points, arithmetic)
    moved = widened(scores, Linear(), problem.points, F(3)).at(0)
    assert widened(scores, Linear(), problem.points, F(1)).at(0).hi > 1.41
    assert moved == -moved
    assert 18 <= moved.hi**2 < 18.01


def test_coefficients_that_are_no_floats_are_rounded_outward():
    problem, alpha = Problem([[1], [1]], [1, -1]), np.array([1 + F(1, 2**60), F(1)])
    assert F(1, 2**60) in expansion_of(problem.program, alpha).scores(problem.points, FLOATS).at(0)


def test_what_cancels_between_equal_points_is_exactly_zero():
    problem = Problem([[1], [1], [2]], [1, -1, 1], kernel=Gaussian(1))
    w = expansion_of(problem.program, np.array([0.1, 0.1, 0]))
    assert w.scores(problem.points, BALLS).at(2) == point(0)
    assert len(w.scores(problem.points[:0], BALLS)) == 0


def test_too_much_precise_work_is_undecided():
    problem = Problem(np.arange(7100)[:, None], np.ones(7100), kernel=Gaussian(1))
    with pytest.raises(Undecided, match="past the limit"):
        expansion_of(problem.program, np.ones(7100)).scores(problem.points, BALLS)


def test_a_separator_must_be_strict():
    problem = Problem([[1], [3]], [-1, 1])
    w = expansion_of(problem.program, np.array([0, 1.0]))
    assert point(verify_separator(problem.program, w, F(-4), EXACT)) == point(1)
    for b, cause in ((-3, "row 0"), (-9, "row 1"), (-10, "row 1")):
        with pytest.raises(InvalidCertificate, match=cause):
            verify_separator(problem.program, w, F(b), EXACT)
    positive = problem.replace(bias="none", y=[1, 1])
    assert verify_separator(positive.program, w, F(0), EXACT) == 3
    for b in (1, -1):
        with pytest.raises(InvalidCertificate, match="b is not 0"):
            verify_separator(positive.program, w, F(b), EXACT)
