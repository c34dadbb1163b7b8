from fractions import Fraction as F
from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref.learning.perceptron import perceptron
from svmref.oracle.separability import separability
from svmref.theory.growth import sauer_bound
from svmref.theory.shattering import (
    adversarial_labelling,
    fat_shattering_bound,
    halfspace_labellings,
    halfspace_vc_dimension,
    impossible_labelling,
    margin_labellings,
)
from svmref.verify.certificates import verify_certificate
from tests.theory.samples import (
    XOR,
    assert_frozen,
    basis,
    inner,
    into_ball,
    proper,
    refuses,
    small,
    tables,
)

few = settings(max_examples=settings.default.max_examples // 4)


@given(st.integers(1, 3), st.booleans(), st.data())
def test_no_set_beyond_the_vc_dimension_is_shattered(n, bias, data):
    X = [
        data.draw(st.tuples(*[small] * n)) for _ in range(halfspace_vc_dimension(n, bias=bias) + 1)
    ]
    y = impossible_labelling(X, bias=bias)
    assert not separability(X, y, bias="free" if bias else "none").separable


def test_the_middle_of_three_points_on_a_line_cannot_stand_alone():
    assert impossible_labelling([[0], [1], [2], [3]]) == (1, -1, 1, 1)


def test_the_vc_dimension_is_attained():
    assert halfspace_vc_dimension(2) == 3
    assert halfspace_labellings([[0, 0], *basis(2)]).shattered
    assert halfspace_vc_dimension(1, bias=False) == 1
    assert halfspace_labellings(basis(2), bias=False).shattered
    assert set(halfspace_labellings([[1], [2]], bias=False).impossible) == {(1, -1), (-1, 1)}


def test_each_labelling_of_a_square_has_its_certificate():
    square = halfspace_labellings(XOR[0])
    assert not square.shattered
    assert set(square.impossible) == {(1, 1, -1, -1), (-1, -1, 1, 1)}
    assert impossible_labelling(XOR[0]) in square.impossible
    for y, certificate in (square.achieved | square.impossible).items():
        assert tuple(certificate.problem.y) == y
        verify_certificate(certificate)


@few
@given(tables(max_rows=3), proper)
def test_fat_shattering_obeys_its_bound_and_sauers(table, gamma):
    X, d = list(map(into_ball, table)), fat_shattering_bound(gamma)
    labellings = margin_labellings(X, gamma)
    assert not labellings.shattered or len(X) <= d
    assert len(labellings.achieved) <= sauer_bound(d, len(X))
    assert adversarial_labelling(X) not in labellings.achieved or len(X) <= d


@given(tables())
def test_the_adversary_forces_a_mistake_on_every_point(X):
    y = adversarial_labelling(X)
    assert perceptron(X, y, max_passes=1).mistakes == len(X)
    # With thresholds r_i too: over all labellings, ‖Σ y_i·x_i‖² averages Σ‖x_i‖² ≤ N·R².
    sums = np.array(list(product((1, -1), repeat=len(X)))) @ np.array(X)
    assert (sums**2).sum() == len(sums) * sum(inner(x, x) for x in X)


@few
@given(st.integers(2, 3), st.integers(72, 100))
def test_margin_on_all_points_undercounts(N, percent):
    gamma = F(percent, 100)
    assert not margin_labellings(basis(N), gamma).achieved
    assert margin_labellings(basis(N)[:1], gamma).shattered


def test_fat_shattering_is_tight():
    assert margin_labellings([[3, 0], [0, 4]], F(12, 5)).shattered
    assert not margin_labellings([[3, 0], [0, 4]], F(12, 5) + F(1, 10**30)).achieved
    assert (fat_shattering_bound(F(1, 2)), fat_shattering_bound(2, radius=3)) == (4, 2)


def test_hypotheses_and_limits():
    refuses("independent", impossible_labelling, [[1], [2]])
    refuses("dimension must", halfspace_vc_dimension, 0)
    refuses("limit is 10", halfspace_labellings, basis(11))
    refuses("margin must", margin_labellings, [[1]], 0)


def test_results_are_immutable():
    assert_frozen(halfspace_labellings([[1]]))
