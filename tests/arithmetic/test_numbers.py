"""No value is rounded on the way in, and every rounding goes the stated way."""

import math
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from flint import fmpq
from hypothesis import example, given
from hypothesis import strategies as st

from svmref import InputError
from svmref.arithmetic.arrays import number_array
from svmref.arithmetic.rationals import (
    exact_sum,
    float_down,
    float_up,
    from_text,
    is_infinite,
    nearest_float,
    number,
    rational,
    to_fmpq,
    to_text,
)

scaled = st.builds(lambda f, e: f * Fraction(2) ** e, st.fractions(), st.integers(-1200, 1200))


@given(scaled)
@example(Fraction(10) ** 400)
@example(-(Fraction(10) ** 400))
@example(Fraction(1, 10**400))
@example(Fraction(1, 2))
def test_floats_below_and_above_are_neighbours(x):
    lo, hi = float_down(x), float_up(x)
    assert lo <= x <= hi
    assert lo == hi if lo == x or hi == x else hi == math.nextafter(lo, math.inf)
    assert nearest_float(x) == nearest_float(to_fmpq(x))
    assert nearest_float(x) in (lo, hi)


@given(scaled)
def test_text_keeps_every_digit(x):
    assert from_text(to_text(x)) == x


def test_text_may_be_longer_than_python_converts():
    assert from_text(to_text(Fraction(7**9000, 3))) * 3 == 7**9000


def test_only_infinity_is_infinite():
    assert [to_text(math.inf), to_text(-math.inf)] == ["inf", "-inf"]
    assert not any(map(is_infinite, [sys.float_info.max, Fraction(10) ** 400, 10**400]))


@pytest.mark.parametrize("text", ["", "1/0", "1/-2", "0.5", "1e3", " 1", "1\n", "+1", "١", "inf"])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="not an integer or a ratio"):
        from_text(text)


def test_every_kind_of_real_number_is_read_exactly():
    values = [np.float32(0.1), Decimal("0.1"), np.uint64(2**64 - 1), fmpq(1, 3), np.True_]
    exact = [Fraction(13421773, 2**27), Fraction(1, 10), 2**64 - 1, Fraction(1, 3), 1]
    assert list(map(rational, values)) == exact
    assert rational(Fraction(np.int64(2**62))) * 4 == 2**64
    assert [type(number(v, "x")) for v in values[:3]] == [float, Fraction, int]


@pytest.mark.parametrize(
    "value", [math.nan, math.inf, "1", None, 1j, True, Decimal("NaN"), Decimal("1e-999999999")]
)
def test_what_is_no_real_number_is_refused(value):
    with pytest.raises(InputError, match="gamma"):
        number(value, "gamma")


def test_sums_are_exact():
    assert exact_sum(np.array([1e300, 0, 1e-300, -1e300, -1, 1, 1])) == Fraction(1e-300) + 1


BIG = 2**53 + 1


@pytest.mark.parametrize(
    "values",
    [
        [[BIG]],
        [[BIG, 0.5]],
        [[-BIG, 0.5]],
        np.array([[BIG, 1]]),
        pd.DataFrame({"a": [BIG], "b": [0.5]}),
    ],
)
def test_big_integers_are_not_rounded(values):
    assert abs(rational(number_array(values, "X", ndim=2)[0, 0])) == BIG


def test_an_integer_far_beyond_the_floats_is_not_rounded():
    assert rational(number_array([2**60 + 1], "X", ndim=1)[0]) == 2**60 + 1


def test_a_long_double_is_not_rounded():
    third = np.array([1], dtype=np.longdouble) / 3
    exact = Fraction(*third[0].as_integer_ratio())
    assert rational(number_array(third, "X", ndim=1)[0]) == number(third[0], "x") == exact


def test_an_array_is_a_frozen_copy_in_floats_where_they_suffice():
    source = np.ones(2)
    array = number_array(source, "X", ndim=1)
    source[0] = 5
    assert (array.tolist(), array.flags.writeable) == ([1, 1], False)
    assert number_array([Fraction(1, 2), 2**60], "X", ndim=1).dtype == np.float64
    mixed = number_array([Fraction(1, 3), math.inf, 0.5], "C", ndim=1, allow_inf=True)
    assert number_array(np.array([1, math.inf]), "C", ndim=1, allow_inf=True).tolist() == [
        1,
        math.inf,
    ]
    with pytest.raises(InputError, match=r"C\[1\] must be finite"):
        number_array(np.array([1, -math.inf]), "C", ndim=1, allow_inf=True)
    assert mixed.tolist() == [Fraction(1, 3), math.inf, 0.5]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([[1, 2], [3, math.nan]], r"X\[1, 1\] must be finite"),
        (np.array([[1, math.inf]]), r"X\[0, 1\] must be finite"),
        ([[Fraction(1, 3), math.inf]], r"X\[0, 1\] must be finite"),
        ([[1, None]], r"X\[0, 1\] must be a real number"),
        ([[1, "2"]], r"X\[0, 1\] must be a real number"),
        ([[1j]], "real number"),
        ([[1, 2], [3, 4], [5]], "row 2 has 1 values where row 0 has 2"),
        ([[1, [2]], [3, 4]], "nested unevenly"),
        ([[[1]]], r"a table of numbers.*shape \(1, 1, 1\)"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (np.array([["2020"]], dtype="datetime64[ns]"), "real numbers"),
    ],
)
def test_bad_tables_name_the_place(values, cause):
    with pytest.raises(InputError, match=cause):
        number_array(values, "X", ndim=2)
