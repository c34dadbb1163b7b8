"""The float checker's constants and formulas are those of theories/Floats/ErrorBounds.v."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from proofs.bridge.programs import probe
from svmref.arithmetic import rounding
from svmref.kernels.points import MAX_COLUMNS, MAX_ROWS

ROUNDINGS = st.integers(0, rounding.MAX_ROUNDINGS)


def fl(exact):
    """Round to nearest, ties to even, as dividing two integers does."""
    return Fraction(exact.numerator / exact.denominator)


def test_the_constants_are_the_proved_ones():
    proved = probe(ask="constants", roundings=[])
    assert Fraction(rounding.SLACK) == Fraction(proved["slack"])
    assert Fraction(rounding.TINY) == Fraction(proved["tiny"])
    assert proved["max_roundings"] == rounding.MAX_ROUNDINGS
    assert max(MAX_COLUMNS, MAX_ROWS) <= proved["max_terms"]
    with pytest.raises(OverflowError):
        rounding.gamma(proved["max_roundings"] + 1)


@given(st.lists(ROUNDINGS, min_size=1))
@example([*range(5000), rounding.MAX_ROUNDINGS])
def test_gamma_is_at_least_the_proved_one(counts):
    proved = probe(ask="constants", roundings=counts)["gammas"]
    for count, least in zip(counts, proved, strict=True):
        assert Fraction(rounding.gamma(count)) >= Fraction(least)


@given(st.floats(0, 1e300), ROUNDINGS)
@example(0.0, 1)
@example(5e-324, 1)
@example(1e-300, 3)
def test_the_formulas_are_the_proved_ones(size, count):
    def upper(computed):
        return fl(fl(computed * Fraction(rounding.SLACK)) + Fraction(rounding.TINY))

    dot_error = upper(fl(Fraction(rounding.gamma(count)) * Fraction(size)))
    assert rounding.upper(size) == upper(Fraction(size))
    assert rounding.dot_error(size, count) == dot_error
    assert rounding.dot_error(np.array([size]), count).item() == dot_error
