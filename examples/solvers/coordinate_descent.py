"""Dual coordinate descent: a correct solver for the SVM whose bias is absent or penalised.

Without a free bias the dual has no equality, so each αᵢ can move alone:

    minimise ½αᵀQα − Σαᵢ   subject to   0 ≤ αᵢ ≤ capᵢ,   where Qᵢⱼ = yᵢyⱼKᵢⱼ.

The gradient g = Qα − 1 is each row's margin, less 1. α is optimal when gᵢ ≥ 0 wherever αᵢ can
still rise, and gᵢ ≤ 0 wherever it can still fall.

Run this file to put `fit` through the suite.
"""

import numpy as np
from numpy.typing import NDArray

from svmref import Candidate, NotConverged, NotSeparable, Problem, Unsupported, run_suite

Floats = NDArray[np.float64]


def fit(problem: Problem, *, tol: float = 1e-3, max_passes: int = 10_000) -> Candidate:
    """Return α and b that meet every KKT condition to within `tol`."""
    if problem.bias == "free":
        raise Unsupported("one coordinate cannot move alone while Σαy = 0")
    y = np.asarray(problem.y, dtype=float)
    C = np.asarray(problem.costs, dtype=float)
    # A penalised bias is the weight of one more feature, which is 1 on every row.
    constant = 1.0 if problem.bias == "penalized" else 0.0
    Q = np.outer(y, y) * (problem.kernel.gram(problem.X) + constant)
    if problem.loss == "squared_hinge":
        # The loss moves onto the diagonal, and α loses its cap.
        weighted = np.flatnonzero(C)
        Q[weighted, weighted] += 1 / (2 * C[weighted])
        C = np.where(C > 0, np.inf, 0.0)
    alpha = minimise(Q, C, tol=tol, max_passes=max_passes)
    b = constant * float(alpha @ y)
    return Candidate(
        alpha=alpha, b=b, decision=lambda Z: problem.kernel.gram(Z, problem.X) @ (alpha * y) + b
    )


def minimise(Q: Floats, cap: Floats, *, tol: float, max_passes: int) -> Floats:
    """Sweep over the rows that break their condition, until none does."""
    alpha = np.zeros_like(cap)
    for _ in range(max_passes):
        # Computed afresh, so that the test for stopping does not inherit the updates' rounding.
        gradient = Q @ alpha - 1
        violators = np.flatnonzero(violations(alpha, gradient, cap) > tol)
        if violators.size == 0:
            return alpha
        for i in violators:
            best = best_coordinate(alpha[i], gradient[i], Q[i, i], cap[i])
            gradient += (best - alpha[i]) * Q[i]
            alpha[i] = best
    raise NotConverged(f"still above the tolerance after {max_passes} passes")


def violations(alpha: Floats, gradient: Floats, cap: Floats) -> Floats:
    """The size of the projected gradient: how far each margin is from where α says it is."""
    wants_to_rise = np.where(alpha < cap, -gradient, 0.0)
    wants_to_fall = np.where(alpha > 0, gradient, 0.0)
    return np.maximum(wants_to_rise, wants_to_fall)


def best_coordinate(alpha: float, gradient: float, curvature: float, cap: float) -> float:
    """The minimum along one coordinate: α − gradient/curvature, clipped to [0, cap]."""
    if curvature > 0:
        return min(max(alpha - gradient / curvature, 0.0), cap)
    # K(x, x) = 0, so this row scores 0 whatever w is, and its gradient is −1 for good.
    if cap == np.inf:
        raise NotSeparable("a row at the origin cannot reach a margin of 1")
    return cap


if __name__ == "__main__":
    report = run_suite(fit)
    print(report)
    raise SystemExit(0 if report.ok else 1)
