"""Intervals, bounds and balls contain the exact result."""

import math
import operator
from fractions import Fraction

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from hypothesis import example, given
from hypothesis import strategies as st

from svmref import InputError, Interval
from svmref.arithmetic.balls import Arithmetic, ball_bounds
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import around_zero, largest, point, square_root
from svmref.arithmetic.rationals import fmpq_array, objects

floats = st.floats(-1e100, 1e100) | st.integers(-30, 30).map(lambda n: n / 10)
pairs = st.tuples(floats, floats).map(sorted) | floats.map(lambda x: [x, x])


def bounds(rows, exact):
    lo, hi = (fmpq_array(ends) if exact else ends for ends in np.array(rows).T)
    return Bounds(lo, lo if (lo == hi).all() else hi)


def assert_tight(result, values, exact):
    """`result` is the hull of the values: exactly, or to a few rounding steps."""
    lo, hi = min(values), max(values)
    slack = 0 if exact else max(abs(lo), abs(hi)) / 2**49 + Fraction(1, 2**1070)
    assert lo - slack <= result.lo <= lo
    assert hi <= result.hi <= hi + slack


@pytest.mark.parametrize("exact", [False, True])
@given(a=pairs, b=pairs)
@example(a=[0.1, 0.1], b=[0.7, 0.7])
@example(a=[-0.3, 0.1], b=[-0.7, 0.9])
@example(a=[0.1, 0.3], b=[-0.7, -0.7])
@example(a=[-0.3, -0.3], b=[0.2, 0.7])
@example(a=[1e-200, 1e-200], b=[1e-200, 1e-200])
def test_each_operation_gives_the_hull_of_its_results(exact, a, b):
    x, z = bounds([a], exact), bounds([b], exact)
    corners = [(Fraction(p), Fraction(q)) for p in a for q in b]
    for operation in (operator.add, operator.sub, operator.mul):
        assert_tight(operation(x, z).at(0), [operation(p, q) for p, q in corners], exact)
    if b[0] > 1e-100:
        assert_tight((x / z).at(0), [p / q for p, q in corners], exact)
    assert_tight(x.maximum(z).at(0), [max(p, q) for p, q in corners], True)
    inside = [Fraction(p) for p in a] + [0] * (a[0] < 0 < a[1])
    assert_tight(abs(x).at(0), [abs(p) for p in inside], True)
    assert_tight(x.squared().at(0), [p * p for p in inside], exact)
    for sign in (1, -1):
        assert_tight(x.signed(np.array([sign])).at(0), [sign * p for p in inside], True)


@pytest.mark.parametrize("exact", [False, True])
@given(rows=st.lists(pairs, min_size=1, max_size=5))
@example(rows=[[0.1, 0.1], [0.7, 0.7]])
@example(rows=[[0.1, 0.2], [-0.7, 0.9]])
def test_sums_and_extremes(exact, rows):
    vector, ends = bounds(rows, exact), [[Fraction(r[k]) for r in rows] for k in (0, 1)]
    assert_tight(vector.sum(), list(map(sum, ends)), exact)
    assert vector.max() == Interval(*map(max, ends))
    assert vector.min() == Interval(*map(min, ends))
    assert vector[np.array([len(rows) - 1])].at(0) == Interval(*rows[-1])
    assert vector[np.zeros(len(rows), dtype=bool)].sum() == point(0)


def test_other_numbers_are_rounded_outward_into_floats():
    one, third = bounds([[1.0, 1.0]], False), Fraction(1, 3)
    for value in (third, Bounds(objects([fmpq(1, 3)]), objects([fmpq(1, 3)]))):
        assert one.enclose(value).at(0) == Interval(1 / 3, math.nextafter(1 / 3, 1))
    either_side = Interval(math.nextafter(1 / 3, 0), math.nextafter(1 / 3, 1))
    assert one.enclose(objects([third])).at(0) == either_side  # an array takes a step both ways
    assert one.enclose(np.array([2**53 + 1])).at(0) == Interval(2**53 - 1, 2**53 + 2)
    assert one.enclose(bounds([[1.0, 2.0]], True)).at(0) == Interval(1, 2)
    widened = bounds([[0.0, 0.0]], True).enclose(bounds([[1.0, 2.0]], False))
    assert (widened.is_exact, widened.at(0)) == (True, Interval(1, 2))


@pytest.mark.parametrize(
    "operation",
    [
        lambda x: x * x,
        lambda x: -x * x,
        lambda x: x + x,
        lambda x: x / 0.0,
        lambda x: x * 0.0 / Bounds(np.array([-0.5]), np.array([0.5])),
        lambda x: x + 10**400,
        lambda x: x[np.array([0, 0])].sum(),
        lambda x: Bounds(x.lo, x.hi * math.nan),
    ],
)
def test_floats_give_up_rather_than_overflow(operation):
    with pytest.raises(OverflowError):
        operation(bounds([[0.0, 1e308]], False))


@given(st.fractions(min_value=0))
@example(Fraction(2))
def test_square_root(x):
    root = square_root(x)
    assert root.lo**2 <= x <= root.hi**2
    assert 0 <= root.lo <= root.hi <= root.lo * (1 + Fraction(1, 2**127))
    assert square_root(x * x) == point(x)


def test_interval_operations():
    a, line = Interval(1, 3), Interval(-math.inf, math.inf)
    assert [a + a, a - Interval(0, 5), a * Fraction(-2)] == [
        Interval(2, 6),
        Interval(-4, 3),
        Interval(-6, -2),
    ]
    assert line + point(10**400) == point(10**400) - line == line
    assert largest(a, Interval(2, 2.5)) == Interval(2, 3)
    assert around_zero(2) == Interval(-2, 2)
    assert [x in a for x in (0.5, 1, 3, 3.5)] == [False, True, True, False]
    assert [each.mid for each in (a, line, Interval(5, math.inf))] == [2, 0, 5]
    assert [each.width for each in (a, Interval(-math.inf, 10**400))] == [2, math.inf]
    assert type(Interval(0.5, 1).hi) is Fraction
    with pytest.raises(InputError, match="wrong order"):
        Interval(1, 0)


def test_intervals_print_rounded_outward():
    assert str(point(Fraction(-1, 3))) == "[-0.333333333333334, -0.333333333333333]"
    assert str(Interval(-math.inf, 10**5000)) == "[-inf, 1e+5000]"
    assert str(Interval(0, 1200)) == "[0, 1200]"


def test_balls_become_rational_bounds():
    with ctx.workprec(64):
        tiny = arb(-1e12).exp()
        result = ball_bounds(objects([arb(-1) / 3, arb(0), tiny, -tiny, arb(2) ** -1100]), 64)
    assert Fraction(-1, 3) in result.at(0)
    assert 0 < result.at(0).width < Fraction(1, 2**60)
    assert result.at(1) == point(0)
    assert result.at(2) == -result.at(3) == Interval(0, Fraction(1, 2**1264))
    assert ball_bounds(objects([arb(2) ** -5000]), 64).at(0) == result.at(2)
    assert result.at(4) == point(Fraction(1, 2**1100))


@pytest.mark.parametrize(("kind", "bits"), [("balls", 31), ("balls", 2**16 + 1), ("magic", 64)])
def test_unknown_arithmetics_are_refused(kind, bits):
    with pytest.raises(InputError):
        Arithmetic(kind, bits)
