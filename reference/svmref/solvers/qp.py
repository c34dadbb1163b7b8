"""The textbook way to train an SVM: hand its dual to a general QP solver."""

from dataclasses import dataclass
from typing import Any

import cvxopt
import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.errors import InputError, NotConverged
from svmref.kernels.pairs import FloatPairs
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem, require_problem

MAX_ROWS = 10_000
"""The dense QP needs n² memory and n³ time."""


@dataclass(frozen=True, kw_only=True, eq=False)
class QPSolution(Candidate):
    """cvxopt's α and b, with the slack ξ of each row and its own objective. Not certified."""

    slack: Array
    objective: float


def dual_hessian(problem: Problem) -> Array:
    """The matrix Q of the dual, in floats."""
    with np.errstate(all="ignore"):
        gram = problem.kernel.evaluate(FloatPairs(problem.points, problem.points))
        return hessian_of(problem, gram)


def hessian_of(problem: Problem, gram: Array) -> Array:
    """Q_ij = y_i y_j K_ij. A penalised bias adds 1 to K; squared hinge adds 1/(2C_i) to Q_ii."""
    hessian = np.outer(problem.y, problem.y) * (gram + (problem.bias == "penalized"))
    return np.asarray(hessian + np.diag(_ridge(problem)))


def solve_qp(problem: Problem, *, tol: float = 1e-9) -> QPSolution:
    """Minimise ½αᵀQα − Σα over 0 ≤ α ≤ C, with Σαy = 0 for a free bias, by cvxopt.

    The multiplier of the equality is b, and those of α ≤ C are the slacks ξ. The answer is
    approximate, and on degenerate problems sometimes wrong: `solve` certifies it.
    Raises NotConverged where cvxopt gives up, as it does on inseparable hard margins.
    """
    require_problem(problem)
    if problem.n > MAX_ROWS:
        raise InputError(f"solve_qp takes at most {MAX_ROWS:,} rows; `solve` takes more")
    alpha, slack = np.zeros(problem.n), np.zeros(problem.n)
    rows = np.flatnonzero(problem.costs > 0)
    if len(rows) == 0:
        return QPSolution(alpha=alpha, b=0.0, slack=slack, objective=0.0)
    caps = float_array(problem.caps)[rows]
    signs = problem.y[rows] if problem.bias == "free" else None
    result = _box_qp(dual_hessian(problem)[np.ix_(rows, rows)], caps, signs, tol)
    alpha[rows] = np.ravel(result["x"])
    slack[rows[np.isfinite(caps)]] = np.ravel(result["z"])[len(rows) :]
    slack += alpha * _ridge(problem)
    biases = {"free": sum(result["y"]), "none": 0.0, "penalized": alpha @ problem.y}
    objective = -result["primal objective"]
    return QPSolution(alpha=alpha, b=float(biases[problem.bias]), slack=slack, objective=objective)


def _ridge(problem: Problem) -> Array:
    squared = problem.is_soft & (problem.loss == "squared_hinge")
    with np.errstate(all="ignore"):
        return np.where(squared, 0.5 / float_array(problem.costs), 0.0)


def _box_qp(hessian: Array, caps: Array, signs: Array | None, tol: float) -> Any:
    """cvxopt's form is: minimise ½xᵀPx + qᵀx subject to Gx ≤ h and Ax = b."""
    if not np.isfinite(hessian).all():
        raise NotConverged("the kernel's values overflow in floats")
    n, capped = len(caps), np.flatnonzero(np.isfinite(caps)).tolist()
    P, q = cvxopt.matrix(hessian), cvxopt.matrix(-np.ones(n))
    columns = [*range(n), *capped]
    G = cvxopt.spmatrix([-1.0] * n + [1.0] * len(capped), range(len(columns)), columns)
    h = cvxopt.matrix(np.concatenate([np.zeros(n), caps[capped]]))
    equality = () if signs is None else (cvxopt.matrix(signs[None, :] * 1.0), cvxopt.matrix(0.0))
    options = {"show_progress": False, "abstol": tol**2, "reltol": tol, "feastol": tol}
    try:
        result = cvxopt.solvers.qp(P, q, G, h, *equality, options=options)
    except (ArithmeticError, ValueError) as error:
        raise NotConverged(f"cvxopt failed: {error}") from None
    if result["status"] != "optimal":
        raise NotConverged(f"cvxopt stopped with status {result['status']!r}")
    return result
