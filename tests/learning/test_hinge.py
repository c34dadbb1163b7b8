from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref.errors import Undecided
from svmref.learning import hinge as program
from svmref.learning.hinge import minimize_hinge
from svmref.learning.separator import Separator, hinge
from tests.theory.samples import XOR, assert_frozen, inner, rationals, refuses, samples


def assert_optimal(X, y, bias):
    """Weak duality: feasible multipliers that sum to the loss prove that it is least."""
    best = minimize_hinge(X, y, bias=bias)
    signed = [weight * label for weight, label in zip(best.multipliers, y, strict=True)]
    assert all(0 <= weight <= 1 for weight in best.multipliers)
    assert all(inner(signed, map(F, column)) == 0 for column in zip(*X, strict=True))
    assert (sum(signed) if bias else best.separator.b) == 0
    assert sum(best.multipliers) == best.loss == best.separator.hinge_loss(X, y)
    assert best.separator.errors(X, y) <= best.loss


@given(samples(entries=rationals, max_rows=10), st.booleans())
def test_the_least_hinge_loss_is_certified_and_bounds_the_errors(sample, bias):
    assert_optimal(*sample, bias)


@given(samples(max_rows=10), st.booleans(), st.sampled_from([F(1, 10**30), 10**30, 10**400]))
def test_it_is_exact_where_floats_are_no_guide(sample, bias, scale):
    assert_optimal([[scale * a for a in x] for x in sample[0]], sample[1], bias)


@pytest.mark.parametrize("positives", [0.5, 0.8])  # at 0.8, w = 0 and every positive ties
def test_a_good_float_answer_needs_no_exact_step(positives, monkeypatch):
    generator, built = np.random.default_rng(0), []
    X, y = (
        generator.normal(size=(40, 3)).tolist(),
        generator.choice([1, -1], 40, p=[positives, 1 - positives]).tolist(),
    )
    matrix = program.matrix
    monkeypatch.setattr(program, "matrix", lambda rows: built.append(len(rows)) or matrix(rows))
    assert_optimal(X, y, bias=True)
    assert built.count(4) == 1  # one basis


def test_a_gap_is_never_returned(monkeypatch):
    for multiplier in (0, 9):
        monkeypatch.setattr(program, "_dual_simplex", lambda *_, m=multiplier: ((0,), (m,)))
        with pytest.raises(Undecided):
            minimize_hinge([[1]], [1], bias=False)


def test_least_hinge_is_not_fewest_errors():
    X, y = [[1]] * 3 + [[4]], [1, 1, 1, -1]
    best = minimize_hinge(X, y, bias=False).separator
    assert (best.w, best.errors(X, y), Separator([1]).errors(X, y)) == ((F(-1, 4),), 3, 1)
    assert (minimize_hinge(X, y).loss, minimize_hinge(*XOR).loss) == (0, 4)


def test_a_tie_is_an_error():
    assert [hinge(t) for t in (-1, 0, 0.5, 1, 2)] == [2, 1, 0.5, 0, 0]
    f = Separator([2], -2)
    assert [f.errs([x], 1) for x in (0, 1, 1.25)] == [True, True, False]
    assert [f.errs([x], -1) for x in (0, 1, 2)] == [False, True, True]
    assert f.errors([[0], [1], [1.25]], [1, 1, 1]) == 2
    assert Separator([2]).score([3]) == 6


def test_limits():
    refuses("limit is 64", minimize_hinge, [[0] * 65], [1])
    refuses("limit is 5,000", minimize_hinge, [[0]] * 5_001, [1] * 5_001)


def test_results_are_immutable():
    assert_frozen(minimize_hinge([[1]], [1]), Separator([1]))
