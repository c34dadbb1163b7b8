"""The textbook way to train an SVM: hand its dual to a general QP solver."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cvxopt
import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.errors import InputError, NotConverged
from svmref.kernels import Linear
from svmref.kernels.float_pairs import FloatPairs
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem, require_problem
from svmref.problems.program import Program

MAX_ROWS = 10_000
"""The dense QP needs n² memory and n³ time."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class QPSolution(Candidate):
    """cvxopt's α and b, with the slack ξ of each row and its own objective. Not certified."""

    slack: Array
    objective: float


def dual_hessian(program: Program) -> Array:
    """The matrix Q of the dual, in floats."""
    with np.errstate(all="ignore"):
        gram = program.kernel.evaluate(FloatPairs(program.points, program.points))
        return hessian_of(program, gram)


def hessian_of(program: Program, gram: Array) -> Array:
    """Q_kl = sign_k·sign_l·(K + constant), plus the loss's ridge on the diagonal."""
    by_term = gram[program.rows][:, program.rows] + program.constant
    return np.asarray(np.outer(program.signs, program.signs) * by_term + np.diag(ridge(program)))


def ridge(program: Program) -> Array:
    """ρ = curvature/C for each soft term, in floats."""
    curvature = float(program.loss.curvature)
    with np.errstate(all="ignore"):
        return np.where(
            program.is_soft & (curvature > 0), curvature / float_array(program.costs), 0.0
        )


def solve_qp(problem: Problem, *, tol: float = 1e-9) -> QPSolution:
    """Minimise ½αᵀQα − Σα over 0 ≤ α ≤ C, with Σαy = 0 for a free bias, by cvxopt.

    The multiplier of the equality is b, and those of α ≤ C are the slacks ξ. For the linear
    kernel, w = Σ α_i y_i x_i. The answer is approximate, and on degenerate problems sometimes
    wrong: `solve` certifies it.
    Raises NotConverged where cvxopt gives up, as it does on inseparable hard margins.
    """
    require_problem(problem)
    if problem.n > MAX_ROWS:
        raise InputError(f"solve_qp takes at most {MAX_ROWS:,} rows; `solve` takes more")
    program = problem.program
    alpha, slack, biases, objective = minimise_dual(program, dual_hessian(program), tol)
    coefficients = program.signed(alpha)
    b = biases.sum() + program.constant * coefficients.sum()
    w = None
    if problem.kernel == Linear():
        X: Any = problem.points
        w = np.asarray(coefficients @ (float_array(X) if X.dtype == object else X))
    return QPSolution(alpha=alpha, b=float(b), w=w, slack=slack, objective=objective)


class DualSolution(NamedTuple):
    """α and ξ for each term, each group's bias, and the objective."""

    alpha: Array
    slack: Array
    biases: Array
    objective: float


def minimise_dual(program: Program, hessian: Array, tol: float) -> DualSolution:
    """The dual of any program, by cvxopt, without the terms of cost 0."""
    alpha, slack = np.zeros((2, len(program)))
    kept = np.flatnonzero(program.costs > 0)
    if len(kept) == 0:
        return DualSolution(alpha, slack, np.zeros(len(program.totals)), 0.0)
    caps, targets = float_array(program.caps)[kept], float_array(program.targets)[kept]
    equalities = (program.members * program.signs)[:, kept]
    totals = np.array([nearest_float(total) for total in program.totals])
    result = _box_qp(hessian[np.ix_(kept, kept)], -targets, caps, (equalities, totals), tol)
    alpha[kept] = np.ravel(result["x"])
    slack[kept[np.isfinite(caps)]] = np.ravel(result["z"])[len(kept) :]
    slack += alpha * ridge(program)
    return DualSolution(alpha, slack, np.array(list(result["y"])), -result["primal objective"])


def _box_qp(
    hessian: Array, linear: Array, caps: Array, equalities: tuple[Array, Array], tol: float
) -> Any:
    """cvxopt's form is: minimise ½xᵀPx + qᵀx subject to Gx ≤ h and Ax = b."""
    if not np.isfinite(hessian).all():
        raise NotConverged("the kernel's values overflow in floats")
    n, capped = len(caps), np.flatnonzero(np.isfinite(caps)).tolist()
    P, q = cvxopt.matrix(hessian), cvxopt.matrix(linear)
    columns = [*range(n), *capped]
    G = cvxopt.spmatrix([-1.0] * n + [1.0] * len(capped), range(len(columns)), columns)
    h = cvxopt.matrix(np.concatenate([np.zeros(n), caps[capped]]))
    equality = [cvxopt.matrix(side * 1.0) for side in equalities if len(side)]
    options = {"show_progress": False, "abstol": tol**2, "reltol": tol, "feastol": tol}
    try:
        result = cvxopt.solvers.qp(P, q, G, h, *equality, options=options)
    except (ArithmeticError, ValueError) as error:
        raise NotConverged(f"cvxopt failed: {error}") from None
    if result["status"] != "optimal":
        raise NotConverged(f"cvxopt stopped with status {result['status']!r}")
    return result
