"""A fail names the mistake behind it."""

import pytest

from svmref import Candidate, check, solve
from svmref.kernels import Gaussian
from tests.oracle.samples import GRID, PAIR


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"C": [0.5, 1, 1.5, 0.5, 1, 0.5, 2]}, "C/2"),
        ({"C": 1}, "weights are ignored"),
        ({"y": -GRID[0].y}, "wrong sign"),
        ({"bias": "penalized"}, "penalised bias"),
        ({"loss": "squared_hinge"}, "squared hinge"),
        ({"kernel": Gaussian(0.15)}, "gamma/2"),
    ],
)
def test_the_likely_cause_is_the_mistake_that_was_made(mistake, cause):
    problem = GRID[0].replace(C=[1, 2, 3, 1, 2, 1, 4], kernel=Gaussian(0.3))
    wrong = solve(problem.replace(**mistake))
    assert cause in check(problem, Candidate(alpha=wrong.alpha, b=wrong.b)).cause


def test_a_wrong_bias_is_told_from_a_wrong_alpha():
    assert check(PAIR, Candidate(alpha=[2, 2], b=0.3)).cause == "alpha is optimal, but b is not"
    assert check(PAIR, Candidate(alpha=[7, 7], b=0.3)).cause is None
