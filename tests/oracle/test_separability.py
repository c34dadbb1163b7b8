"""Either answer comes with evidence that holds exactly."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given

from svmref import separability
from svmref.kernels import Gaussian, Polynomial, Precomputed, SetIntersection
from tests.verify import textbook

XOR = ([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1])


@given(textbook.degenerate_problems(textbook.RATIONAL + textbook.IRRATIONAL[:1]))
def test_the_evidence_holds(problem):
    answer = separability(problem.X, problem.y, kernel=problem.kernel, bias=problem.bias != "none")
    if not answer:
        weights = answer.certificate.weights
        assert min(weights) >= 0
        assert sum(map(F, weights)) == 1
        assert problem.bias == "none" or sum(map(F, weights * problem.y)) == 0
        assert not any(textbook.scores(problem, weights))
        return
    if answer.w is None:
        scores = textbook.scores(problem, answer.coefficients * problem.y)
    else:
        scores = [answer.w @ list(map(F, row)) for row in textbook.rows_of(problem)]
    assert min((np.array(scores) + answer.b) * problem.y) > 1 - F(1, 10**20)
    assert problem.bias != "none" or answer.b == 0


def test_xor_needs_a_kernel():
    assert separability(*XOR).certificate.weights.tolist() == [0.25] * 4
    assert separability(*XOR, kernel=Polynomial(2))
    assert separability(*XOR, kernel=Gaussian(1))


def test_a_gap_of_one_rounding_step_is_seen_either_way():
    ends = [[0, 0], [2, 2], [0, 9]]
    assert separability([*ends, [1, math.nextafter(1, 0)]], [1, 1, 1, -1])
    assert not separability([*ends, [1, math.nextafter(1, 2)]], [1, 1, 1, -1])


@pytest.mark.parametrize(("bias", "separable"), [(True, True), (False, False)])
def test_other_inputs(bias, separable):
    assert separability([[1], [2]], [-1, 1], bias=bias).separable is separable
    assert (
        bool(separability([[1, 2], [2, 4]], [-1, 1], kernel=Precomputed(), bias=bias)) is separable
    )
    assert (
        bool(separability([set(), {1}], [-1, 1], kernel=SetIntersection(), bias=bias)) is separable
    )
