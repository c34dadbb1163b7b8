"""The KKT conditions of the SVM as four plain numbers, in floats. `check` is the rigorous form."""

from typing import NamedTuple

import numpy as np

from svmref.arithmetic.arrays import number_array
from svmref.arithmetic.rationals import Array, float_array, nearest_float, rational
from svmref.errors import InputError
from svmref.kernels.float_pairs import FloatPairs
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem, require_problem
from svmref.solvers.qp import QPSolution


class KKTResiduals(NamedTuple):
    """The largest violation of each condition. All four are 0 exactly at an optimum."""

    stationarity: float
    primal_feasibility: float
    dual_feasibility: float
    complementary_slackness: float


def kkt_residuals(problem: Problem, solution: Candidate) -> KKTResiduals:
    """How far α and b are from each condition, with w = Σ α_i y_i φ(x_i) and margins m = y·f(x).

        stationarity             Σαy = 0 (or b = 0, or b = Σαy); α = 2Cξ under squared hinge
        primal feasibility       m ≥ 1 − ξ and ξ ≥ 0
        dual feasibility         0 ≤ α ≤ C
        complementary slackness  α·(m − 1 + ξ) = 0; (C − α)·ξ = 0 under hinge

    The slacks ξ are those of `solve_qp`; for any other candidate they are the hinge losses.
    """
    require_problem(problem)
    alpha, b = _alpha_and_bias(problem, solution)
    gram = problem.kernel.evaluate(FloatPairs(problem.points, problem.points))
    margins = problem.y * (gram @ (alpha * problem.y) + b)
    slack = np.where(problem.is_hard, 0.0, np.maximum(0.0, 1 - margins))
    if isinstance(solution, QPSolution):
        slack = np.where(problem.is_soft, solution.slack, slack)

    soft = problem.is_soft
    costs, balance = float_array(problem.costs)[soft], alpha @ problem.y
    in_bias = {"free": balance, "none": b, "penalized": b - balance}[problem.bias]
    hinge = problem.loss == "hinge"
    in_slack = 0.0 if hinge else alpha[soft] - 2 * costs * slack[soft]
    unused_cost = (costs - alpha[soft]) * slack[soft] if hinge else 0.0
    return KKTResiduals(
        stationarity=_largest(abs(in_bias), np.abs(in_slack)),
        primal_feasibility=_largest(1 - slack - margins, -slack),
        dual_feasibility=_largest(-alpha, alpha - float_array(problem.caps)),
        complementary_slackness=_largest(abs(alpha * (margins - 1 + slack)), np.abs(unused_cost)),
    )


def _alpha_and_bias(problem: Problem, solution: Candidate) -> tuple[Array, float]:
    if getattr(solution, "alpha", None) is None or getattr(solution, "b", None) is None:
        raise InputError("kkt_residuals needs a solution with alpha and b")
    alpha = float_array(number_array(solution.alpha, "alpha", ndim=1))
    if len(alpha) != problem.n:
        raise InputError(f"alpha has {len(alpha)} values for {problem.n} rows")
    return alpha, nearest_float(rational(solution.b, "b"))


def _largest(*violations: Array | float) -> float:
    return float(np.max([np.max(each, initial=0.0) for each in violations]))
