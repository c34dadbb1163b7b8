"""Each measurement encloses its value, also when its inputs are only known within bounds."""

import math
from fractions import Fraction as F
from types import SimpleNamespace

import numpy as np
import pytest

from svmref import Interval, Problem
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import point
from svmref.arithmetic.rationals import fmpq_array
from svmref.judge import criteria
from svmref.judge.multipliers import Reach

INF = math.inf


def bounds(*entries):
    """Exact bounds from numbers, or from pairs (lo, hi)."""
    ends = np.array([e if isinstance(e, tuple) else (e, e) for e in entries], dtype=object)
    return Bounds(fmpq_array(ends[:, 0]), fmpq_array(ends[:, 1]))


def costs(*C, **options):
    return Problem([[0]] * len(C), [1] * len(C), C=list(C), **options)


def kkt(problem, alpha, margins, lenient=0.0):
    reaches = (Reach(np.full(problem.n, r), np.full(problem.n, r)) for r in (0.0, lenient))
    return criteria.kkt_violation(problem, np.array(alpha, dtype=float), margins, *reaches)


def test_the_kkt_violation_names_the_row_that_is_certainly_worst():
    found = kkt(costs(2, 2, 2), [1, 0, 2], bounds((1, 9), (0.25, 0.5), 1.25))
    assert (found.value, found.row) == (Interval(0.5, 8), 1)
    assert (
        found.detail == "alpha = 0 with C = 2 needs a margin y·f(x) of at least 1, and it is 0.375"
    )
    found = kkt(costs(1, 2, loss="squared_hinge"), [0, 1], bounds(1, 1.25))
    assert (found.value, found.row) == (point(0.5), 1)
    assert found.detail.endswith("at most 0.75, and it is 1.25")


def test_a_kkt_violation_is_certain_only_under_the_lenient_reach():
    found = kkt(costs(2, 2), [0, 0.125], bounds(1, 2), lenient=0.25)
    assert (found.value, found.row) == (Interval(0, 1), 1)
    assert kkt(costs(2), [0], bounds(3)).row is None


@pytest.mark.parametrize(
    ("problem", "margins", "expected"),
    [
        (costs(3, 5), [0.5, -1], point(18 + 1.5 + 10)),
        (costs(3, 5, loss="squared_hinge"), [0.5, -1], point(18 + 0.75 + 20)),
        (costs(3, 5), [(0, 0.5), 7], Interval(19.5, 21)),
        (costs(0, 0), [-9, -9], point(18)),
        # Rescaled by the least margin, down to exactly 1 − tol, if that is better.
        (costs(1000, 0), [0.75, -9], point(32)),
        (costs(1, 0), [0.75, -9], point(18.25)),
        (costs(1000), [F(74, 100)], point(278)),
        (costs(1000), [(0.5, 0.75)], Interval(32, 518)),
        (costs(INF), [2], point(18)),
        (costs(INF), [(0.75, 2)], Interval(18, 32)),
        (costs(INF), [(0.5, 0.75)], Interval(32, INF)),
        (costs(INF, 1), [0.5, 2], point(INF)),
        (costs(INF, 6), [0.75, 0.375], point(32 + 3)),
        (costs(INF, 6), [(0.75, 1), 0.375], Interval(18 + 3, 32 + 3.75)),
    ],
)
def test_the_primal_objective(problem, margins, expected):
    assert criteria.primal_objective(problem, bounds(*margins), point(36), F(1, 4)) == expected


def test_no_tolerance_rescales_a_margin_that_is_not_positive():
    objective = criteria.primal_objective(costs(INF), bounds((0, 0.5)), Interval(-1, 2), F(2))
    assert objective == Interval(0, INF)
    assert criteria.primal_objective(costs(INF), bounds(0.5), point(2), F(2)) == point(4)


@pytest.mark.parametrize(
    ("objective", "optimum", "excess"),
    [
        ((10, 12), (2, 4), (1.5, 5)),
        ((3, 3), (1, 1), (2, 2)),
        ((1, 1), (2, 4), (0, 0)),
        ((3, 5), (0, 0), (3, 5)),
        ((8, 8), (0, 4), (1, INF)),
        ((8, INF), (4, 4), (1, INF)),
        ((INF, INF), (4, 4), (INF, INF)),
    ],
)
def test_the_excess_is_relative_unless_the_optimum_is_zero(objective, optimum, excess):
    assert criteria.objective_excess(Interval(*objective), Interval(*optimum)) == Interval(*excess)


@pytest.mark.parametrize(
    ("scores", "distance", "row"),
    [
        ([10, 20], (0, 0), None),
        ([9, 22], (1.5, 1.5), 1),
        ([15, 27], (4, 5), 1),
        ([4, 15], (2, 3), 0),
        ([(15, 16), 25], (2, 4), 0),
    ],
)
def test_the_distance_in_scores_takes_the_best_optimal_bias(scores, distance, row):
    """The optimal biases are [b₁, b₂], with b₁ in [−4, −3] and b₂ in [2, 3]."""
    enclosure = SimpleNamespace(biases=[Interval(-4, 3)], inner_biases=[(-3, 2)])
    found = criteria.score_distance(bounds(*scores), bounds(10, 20), enclosure)
    assert found.value == Interval(*distance)
    assert row is None or found.row == row
    assert found.detail.endswith(("6 to 13", "16 to 23"))


def test_two_forms_disagree_by_their_largest_difference():
    floats = np.array([0.1, 2.0])
    found = criteria.disagreement(("w", "alpha"), Bounds(floats, floats), bounds(1, (5, 6)))
    assert (found.value, found.row) == (Interval(3, 4), 1)
    assert found.detail.endswith("its w gives 2, its alpha 5.5")
