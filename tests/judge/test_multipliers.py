"""Which values of α count as being at a bound, and as feasible."""

import math
from fractions import Fraction as F

import numpy as np
import pytest

from svmref import Problem
from svmref.judge.allowance import balance_allowance
from svmref.judge.multipliers import Reach, balance_verdict, box_verdict, reaches

FEW = 8 * 2.0**-52
TOL = F(1, 1000)


def on_a_line(xs, C, **options):
    return Problem([[x] for x in xs], np.resize([1, -1], len(xs)), C=C, **options)


def test_the_reach_of_a_bound_is_a_few_epsilon_of_C_or_of_the_largest_alpha():
    problem = on_a_line([1] * 5, [64, 2, math.inf, 0, FEW])
    strict, lenient = reaches(problem, np.array([4, 2, 4 * FEW, 0, 0]), TOL, "float64")
    assert (strict.zero / FEW).tolist() == (strict.cap / FEW).tolist() == [64, 4, 4, 4, 0.25]
    assert (lenient.zero / FEW).tolist() == (lenient.cap / FEW).tolist() == [64, 4, 4, 4, 4]


def test_without_any_value_near_a_bound_only_C_has_a_reach():
    strict, _ = reaches(on_a_line([1, 1], [2, math.inf]), np.array([1.0, 0]), TOL, "float64")
    assert (strict.zero.tolist(), strict.cap.tolist()) == ([0, 0], [2 * FEW, 0])


@pytest.mark.parametrize(("bias", "extra"), [("free", 0), ("penalized", 1)])
@pytest.mark.parametrize("number", [float, lambda x: F(x) + F(1, 3**40)])
def test_an_alpha_counts_as_zero_only_if_it_moves_no_score_by_tol_over_n(bias, extra, number):
    problem = on_a_line([number(2), number(5)], 1e15, bias=bias)
    strict, _ = reaches(problem, np.array([1.0, 1]), TOL, "float64")
    expected = [5e-4 / math.sqrt((4 + extra) * (25 + extra)), 5e-4 / (25 + extra)]
    assert strict.zero == pytest.approx(expected)
    assert strict.cap.tolist() == [1e15 * FEW] * 2


def test_at_zero_tolerance_no_alpha_is_harmless():
    strict, _ = reaches(on_a_line([0, 0], 1), np.array([1, 2.0**-60]), F(0), "float64")
    assert strict.zero.tolist() == [0, 0]


def test_a_value_at_the_end_of_its_reach_is_at_the_bound():
    reach, alpha = Reach(np.full(5, 0.25), np.full(5, 0.25)), np.array([0.25, 0.3, 0.7, 0.75, -1])
    assert reach.may_fall(alpha).tolist() == [False, True, True, True, False]
    may_rise = reach.may_rise(on_a_line([1] * 5, [1, 1, 1, 1, 0]), alpha)
    assert may_rise.tolist() == [True, True, True, False, False]


@pytest.mark.parametrize(
    ("alpha", "expected"),
    [
        ([-1, 12], None),
        ([-1.5, 0], ("inconclusive", 0, 1.5, 1, "negative")),
        ([0, 14], ("inconclusive", 1, 4, 2, "above C = 10")),
        ([-3, 15], ("fail", 1, 5, 4, "above C = 10")),
        ([-7, 15], ("fail", 0, 7, 3, "negative")),
        ([5, F(-10, 3)], ("fail", 1, 10 / 3, 3, "negative")),
        ([5, F(44, 3)], ("fail", 1, 14 / 3, 4, "above C = 10")),
    ],
)
def test_the_box_names_the_worst_row(alpha, expected):
    strict, lenient = (Reach(np.full(2, a), np.full(2, b)) for a, b in ((1.0, 2.0), (3.0, 4.0)))
    verdict = box_verdict(on_a_line([1, 1], 10), np.array(alpha) * F(1), strict, lenient)
    if expected is None:
        assert verdict is None
    else:
        assert (verdict.status, verdict.row, verdict.measured, verdict.allowed) == expected[:4]
        assert expected[4] in verdict.detail


def test_the_balance_has_an_allowance_relative_to_the_sum():
    problem = on_a_line([1, 1], 10)
    share = F(balance_allowance(problem, "float64"))
    assert share == pytest.approx(2 ** (-52 * 2 / 3), rel=1e-12, abs=0)
    assert balance_verdict(problem, np.array([1 + share, 1 - share]), "float64") is None
    beyond = np.array([1 + share + F(1, 10**40), 1 - share])
    assert balance_verdict(problem, beyond, "float64").status == "fail"
    large = on_a_line([1] * 9999, 10)
    assert balance_allowance(large, "float32") == 432 * 2.0**-23
