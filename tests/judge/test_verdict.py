"""The rule that turns an enclosed measurement into a verdict."""

import math
from fractions import Fraction as F

import pytest

from svmref import Interval
from svmref.arithmetic.interval import point
from svmref.judge.verdict import Measurement, Verdict, grade

TINY = F(1, 10**30)


def graded(lo, hi, allowance):
    return grade(
        "kkt", Measurement("margin", "too far", Interval(lo, hi), 3, allowance=allowance), F(10)
    )


@pytest.mark.parametrize(
    ("allowance", "lo", "hi", "expected"),
    [
        (3, 0, 13, ("pass", 13, 13)),
        (3, 13 + TINY, 15, ("fail", 13, 13)),
        (3, 13, 13 + TINY, None),
        (30, 0, 20, ("pass", 20, 20)),
        (30, 20, 21, None),
        (30, 20 + TINY, 40, ("inconclusive", 20, 20)),
        (30, 40, 40 + TINY, None),
        (30, 40 + TINY, math.inf, ("fail", 40, 40)),
        (math.inf, math.inf, math.inf, ("inconclusive", math.inf, 20)),
    ],
)
def test_the_whole_enclosure_must_lie_in_one_band(allowance, lo, hi, expected):
    verdict = graded(lo, hi, lambda: allowance)
    assert (verdict is not None and (verdict.status, verdict.measured, verdict.allowed)) == (
        expected or False
    )
    assert verdict is None or (verdict.allowance, bool(verdict)) == (
        allowance,
        expected[0] == "pass",
    )


def test_within_tol_the_allowance_is_not_even_computed():
    assert str(graded(0, 10, None)) == "pass (kkt): row 3: too far. Measured 10, allowed 10."


def test_a_message_has_only_what_is_known():
    assert graded(50, 50, lambda: 1).message == "row 3: too far. Measured 50, allowed 11."
    assert graded(25, 25, lambda: 30).message.endswith("precision can explain 30.")
    known = {"status": "inconclusive", "criterion": "gap", "condition": "x", "detail": "no"}
    assert Verdict(**known, optimum=point(1)).message == "no."
    verdict = Verdict(**known, objective=point(2), optimum=point(1), cause="luck")
    assert verdict.message == "no. Objective 2, certified optimum 1. Likely cause: luck."
