"""Sequential minimal optimisation: cheap steps that find roughly which rows are free."""

from collections.abc import Callable

import numpy as np
from scipy.linalg.blas import daxpy

from svmref.arithmetic.rationals import Array
from svmref.solvers.large.dual import Dual
from svmref.solvers.large.grams import DenseGram

_STEPS_PER_PULSE = 1000


def smo(
    dual: Dual[DenseGram], start: Array, tolerance: float, steps: int, pulse: Callable[[], None]
) -> tuple[Array, bool]:
    """Move pairs until none violates KKT by `tolerance`; tell whether `steps` sufficed.

    β_i rises where the gradient is least, and the β_j falls that gains most with it. One extra
    variable with φ = 0 joins them. Without an equality it is unbounded, and a pair with it is a
    step in one coordinate.
    """
    n, slack = len(start), np.inf if dual.total is None else 0.0
    beta = [*start.tolist(), 0.0]
    lower, upper = [*dual.lower.tolist(), -slack], [*dual.upper.tolist(), slack]
    gradient = np.append(dual.gradient(start), 0.0)
    rows = [*dual.gram.matrix, np.zeros(n)]
    diagonal = np.append(dual.gram.diagonal, 0.0)
    halves = diagonal * (0.5 + 1e-12) + 1e-150  # keeps every curvature positive
    cannot_rise = np.where(np.less(beta, upper), 0.0, np.inf)
    cannot_fall = np.where(np.greater(beta, lower), 0.0, np.inf)
    slopes, gains, curvatures = np.empty((3, n + 1))
    for step in range(steps):
        if step % _STEPS_PER_PULSE == 0:
            pulse()
        i = np.add(gradient, cannot_rise, out=slopes).argmin()
        least = slopes[i]
        np.subtract(gradient, cannot_fall, out=slopes)
        if not slopes[slopes.argmax()] - least > tolerance:
            return np.array(beta[:n]), True
        slopes -= least
        np.add(halves, halves[i], out=curvatures)
        daxpy(rows[i], curvatures, n, -1.0)
        np.abs(slopes, out=gains)
        gains *= slopes
        gains /= curvatures
        j = gains.argmax()
        room_i, room_j = upper[i] - beta[i], beta[j] - lower[j]
        move = min(abs(float(slopes[j] / curvatures[j])) / 2, room_i, room_j)
        beta[i] = upper[i] if move == room_i else beta[i] + move
        beta[j] = lower[j] if move == room_j else beta[j] - move
        daxpy(rows[i], gradient, n, move)
        daxpy(rows[j], gradient, n, -move)
        cannot_rise[i] = 0.0 if beta[i] < upper[i] else np.inf
        cannot_fall[j] = 0.0 if beta[j] > lower[j] else np.inf
        cannot_fall[i] = cannot_rise[j] = 0.0
    return np.array(beta[:n]), False
