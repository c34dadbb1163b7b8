from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from svmref.arithmetic.float_balls import FloatBalls, accurate_product
from svmref.arithmetic.rationals import fraction_array
from svmref.arithmetic.rounding import MAX_ROUNDINGS, SLACK, TINY, dot_error, gamma

U, ETA = Fraction(1, 2**53), Fraction(1, 2**1074)
floats = st.floats(-1e150, 1e150)


@given(st.integers(0, MAX_ROUNDINGS), st.floats(0, 1e300))
def test_the_constants_are_at_least_the_proved_ones(k, size):
    assert gamma(k) >= k * U / (1 - k * U)
    underflow = MAX_ROUNDINGS * ETA
    assert dot_error(size, k) >= k * U / (1 - 2 * k * U) * (Fraction(size) + underflow) + underflow


def test_the_slack_pays_for_the_longest_chain_of_roundings():
    assert Fraction(SLACK) * (1 - 4 * MAX_ROUNDINGS * U) > 1
    assert TINY == 2**52 * ETA
    with pytest.raises(OverflowError):
        gamma(MAX_ROUNDINGS + 1)


@given(floats, floats, floats.map(abs), floats.map(abs))
def test_ball_operations_contain_every_corner(a, b, r, s):
    x, y = FloatBalls(np.array(a), np.array(r)), FloatBalls(np.array(b), np.array(s))
    for p in (Fraction(a) - Fraction(r), Fraction(a) + Fraction(r)):
        for q in (Fraction(b) - Fraction(s), Fraction(b) + Fraction(s)):
            for ball, exact in ((x + y, p + q), (x - y, p - q), (x * y, p * q)):
                assert abs(exact - Fraction(float(ball.mid))) <= float(ball.rad)


@given(
    st.integers(0, 2**32),
    st.sampled_from([1, 2, 31, 1100]),
    st.sampled_from([1, 1e-320, 1e-160, 1e140]),
    st.sampled_from([1, 1e-160, 1e140]),
    st.sampled_from([np.asarray, sparse.csr_array]),
)
def test_accurate_products_contain_the_exact_ones(seed, terms, left_scale, right_scale, layout):
    rng = np.random.default_rng(seed)
    left = rng.uniform(0.9, 1, (1, terms)) * left_scale
    right = rng.uniform([0.9, -1], 1, (terms, 2)) * right_scale
    product = accurate_product(left, layout(right))
    error = abs(fraction_array(left) @ fraction_array(right) - fraction_array(product.mid))
    assert (error <= fraction_array(product.rad)).all()
    if min(left_scale, right_scale) >= 1:
        assert (product.rad <= 2.0**-52 * (left @ abs(right))).all()
