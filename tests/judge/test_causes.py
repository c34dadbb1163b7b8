"""A fail names the mistake behind it."""

import pytest

from svmref import Candidate, assert_optimal, check, solve
from svmref.kernels import Gaussian
from tests.oracle.samples import FAR, GRID, PAIR, outcome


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


def test_a_fail_explains_itself():
    verdict = check(FAR, Candidate(alpha=[10, 10], b=-40960))
    assert (verdict.row, verdict.condition, verdict.measured) == (1, "margin", 9)
    assert (verdict.objective.lo, verdict.optimum.lo) == (60, 2)
    assert 1e-3 < verdict.allowed < 1.01e-3
    for part in ("fail", "row 1", "at most 1", "Objective 60", "optimum 2", "float32"):
        assert part in str(verdict)
    assert outcome(FAR, precision="float32", alpha=[10, 10], b=-40960) == "inconclusive"
    with pytest.raises(AssertionError, match=r"(?s)row 1.*Problem\(\[\[4096"):
        assert_optimal(FAR, Candidate(alpha=[10, 10], b=-40960))
    assert_optimal(FAR, Candidate(alpha=[2, 2], b=-8193))
