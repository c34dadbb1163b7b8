"""Small problems with known answers, and a short way to ask for a verdict."""

import math

from svmref import Candidate, Problem, check
from tests.verify import textbook

INF = math.inf
CRITERIA = ("kkt", "gap", "decision")
GRID = list(textbook.grid_of_problems())


def line(xs, y, **options):
    return Problem([[x] for x in xs], y, **options)


PAIR = line([0, 1], [-1, 1], C=10)
LOOSE = line([1, -1], [1, -1], C=0.25)  # w = 1/2, any b in [−1/2, 1/2]
FAR = line([4096, 4097], [-1, 1], C=10)


def outcome(problem, criterion=None, tol=1e-3, precision="float64", **forms):
    verdict = check(problem, Candidate(**forms), tol=tol, criterion=criterion, precision=precision)
    assert bool(verdict) == (verdict.status == "pass")
    return verdict.status if verdict.status != "fail" else verdict.condition
