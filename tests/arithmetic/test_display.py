import copy
import pickle
from dataclasses import dataclass, field
from fractions import Fraction as F

import numpy as np
import pytest

from svmref.arithmetic.display import ReadableFraction, brief, brief_repr


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (F(4), "4"),
        (F(-9, 4), "-9/4"),
        (F(0.1), "0.1000000000"),
        (F(10**67 + 1, 3 * 10**66), "3.333333333"),
        (F(10**5000), "1.000000000e+5000"),
        (F(2, 3 * 10**5000), "6.666666667e-5001"),
    ],
    ids=range(6),
)
def test_a_fraction_reads_as_a_number_and_keeps_its_value(value, text):
    readable = ReadableFraction(value)
    assert repr(readable) == str(readable) == f"{readable}" == text
    assert readable == copy.deepcopy(readable) == pickle.loads(pickle.dumps(readable)) == value
    assert hash(readable) == hash(value)


def test_it_takes_the_formats_of_a_float():
    assert f"{ReadableFraction(2, 3):.2f}" == "0.67"


def test_a_result_shows_its_first_entries():
    @dataclass
    class Result:
        w: object
        b: F
        hidden: int = field(repr=False)
        __repr__ = brief_repr

    assert repr(Result(np.arange(99), F(1, 2), 0)) == "Result(w=[0, 1, 2, 3, 4, 5, ...], b=1/2)"
    assert brief((np.float32(0.1), F(1, 3), "a")) == "(0.1, 1/3, 'a')"
