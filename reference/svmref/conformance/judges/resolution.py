"""Whether the declared precision can resolve a case, judged by the allowance A of its optimum.

No case is skipped for a user who states the allowance.
"""

import math

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.conformance.case import Settings
from svmref.conformance.judges.allowance_v1 import allowance_v1
from svmref.conformance.judges.optima import certified
from svmref.errors import Undecided
from svmref.judge.allowance import allowance_of
from svmref.judge.evidence import sample_of
from svmref.kernels.points import take
from svmref.oracle.optimum import Optimum
from svmref.problems.formulation import Formulation
from svmref.problems.losses import HINGE
from svmref.problems.problem import Problem

UNRESOLVED = "rounding alone can move a margin by more than tol"

_WORTH_ASKING = 16
"""In tol. A is several times the usual error, so up to here a right answer often passes."""


def is_resolved(problem: Formulation, settings: Settings) -> bool:
    """Whether A ≤ tol. Then an answer near the optimum passes or fails, with nothing in between."""
    return _is_within(problem, settings, settings.tol)


def is_worth_asking(problem: Formulation, settings: Settings) -> bool:
    """Whether a right answer can be expected to pass. Version 1 asks only what is resolved."""
    reach = 1 if settings.suite_version == 1 else _WORTH_ASKING
    return _is_within(problem, settings, reach * settings.tol)


def resolves_objective(problem: Formulation, settings: Settings) -> bool:
    """Whether margins that are off by A leave the objective within a relative tol."""
    optimum = certified(problem)
    if optimum is None:
        return True
    costs = float_array(problem.program.costs[problem.program.is_soft])
    damage = _at_optimum(optimum, settings) * costs.sum()
    return bool(damage <= settings.tol * abs(nearest_float(optimum.objective.lo)))


def _is_within(problem: Formulation, settings: Settings, limit: float) -> bool:
    """Most problems are settled without solving them, as α has a known bound."""
    if settings.allowance is not None or 2 * _at_most(problem, settings) <= limit:
        return True
    try:
        optimum = certified(problem)
    except Undecided:
        return False
    return optimum is None or _at_optimum(optimum, settings) <= limit


def _at_most(problem: Formulation, settings: Settings) -> float:
    """Half a bound on A, from α ≤ C and |b| ≤ the largest target + the largest score.

    Under a squared loss α = 2Cξ, and Cξ² is at most the objective at f = 0.
    """
    program = problem.program
    if program.is_hard.any():
        return math.inf
    C, targets = float_array(program.costs), float_array(program.targets)
    at_zero = (C * np.maximum(targets, 0) ** 2).sum()
    alpha = C if program.loss == HINGE else 2 * np.sqrt(C * at_zero)
    return _allowance(problem, alpha[: problem.n], abs(targets).max(), settings)


def _at_optimum(optimum: Optimum, settings: Settings) -> float:
    """ν-classification's promise widens by 1/r where r < 1, just as its A does."""
    if not optimum.has_model:
        return 0.0
    found = _allowance(optimum.problem, optimum.dual_coef, optimum.b, settings)
    return found * min(nearest_float(optimum.functional_margin.lo), 1)


def _allowance(problem: Formulation, dual_coef: Array, b: float, settings: Settings) -> float:
    if settings.suite_version == 1 and isinstance(problem, Problem):
        return allowance_v1(problem, dual_coef, b, settings.precision)
    rows = take(problem.points, sample_of(np.arange(problem.n)))
    return float(allowance_of(problem, dual_coef, b, settings.precision, rows).one)
