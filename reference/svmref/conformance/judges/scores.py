"""A candidate's scores at fresh points, and how far they can be from the optimum's."""

import math
from typing import Any

import numpy as np

from svmref.arithmetic.balls import BALLS, FLOATS
from svmref.arithmetic.rationals import Array, nearest_float
from svmref.errors import InvalidCertificate
from svmref.judge.answer import read_answer
from svmref.judge.verdict import Verdict
from svmref.kernels import Kernel
from svmref.kernels.points import as_points
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem
from svmref.solvers.repair import feasible_floats
from svmref.verify.enclosure import enclose, scored_point


def scores_of(
    problem: Problem, candidate: Candidate, verdict: Verdict, Z: Any, precision: str
) -> Array:
    """f(z) from the candidate's coefficients; from its decision function if it has no others."""
    model = read_answer(problem, candidate, verdict.criterion, precision)
    if not model.forms and model.decision is not None:
        return np.asarray(model.decision(Z))
    points = as_points(problem.kernel, Z, like=problem.points)
    return (model.w.scores(points, FLOATS) + model.b).lo


def distance_to_optimum(
    problem: Problem, candidate: Candidate, verdict: Verdict, precision: str
) -> float:
    """A bound on ‖w − w*‖ for a candidate that passed: √(2·gap), by strong convexity.

    Under "kkt" the gap is the candidate's own duality gap. Under "decision" the promise is about
    the scores themselves, and nothing is added for w.
    """
    if verdict.objective is not None and verdict.optimum is not None:
        return math.sqrt(2 * max(nearest_float((verdict.objective - verdict.optimum).hi), 0))
    if verdict.criterion != "kkt":
        return 0.0
    model = read_answer(problem, candidate, "kkt", precision)
    assert model.alpha is not None
    alpha = feasible_floats(problem.program, model.alpha)
    b = problem.program.penalised_bias(alpha) if problem.bias == "penalized" else model.b
    try:
        return nearest_float(enclose(scored_point(problem.program, alpha, BALLS), b).radius)
    except InvalidCertificate:
        return math.inf


def distances(kernel: Kernel, Z: Any, X: Any) -> Array:
    """‖φ(z) − φ(x)‖ for each pair, with room for the rounding of K(z,z) + K(x,x) − 2K(z,x)."""
    norms = kernel.gram(Z).diagonal()[:, None] + kernel.gram(X).diagonal()
    return np.asarray(np.sqrt(np.maximum(norms * (1 + 2.0**-30) - 2 * kernel.gram(Z, X), 0)))
