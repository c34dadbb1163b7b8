"""Sequential minimal optimisation: cheap steps that find roughly which rows are free."""

from collections.abc import Callable
from itertools import cycle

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
    step in one coordinate. A pair lies within one group, and the groups take turns.
    """
    n, slack = len(start), 0.0 if len(dual.totals) else np.inf
    beta = [*start.tolist(), 0.0]
    lower, upper = [*dual.lower.tolist(), -slack], [*dual.upper.tolist(), slack]
    gradient = np.append(dual.gradient(start), 0.0)
    rows = [*dual.gram.matrix, np.zeros(n)]
    diagonal = np.append(dual.gram.diagonal, 0.0)
    halves = diagonal * (0.5 + 1e-12) + 1e-150  # keeps every curvature positive
    groups = np.pad(dual.members, ((0, 0), (0, 1))) if len(dual.totals) else [True]
    turns = cycle(
        (
            np.where(group & np.less(beta, upper), 0.0, np.inf),
            np.where(group & np.greater(beta, lower), 0.0, np.inf),
        )
        for group in groups
    )
    groups_done = 0
    slopes, gains, curvatures = np.empty((3, n + 1))
    for step, (cannot_rise, cannot_fall) in zip(range(steps), turns, strict=False):
        if step % _STEPS_PER_PULSE == 0:
            pulse()
        i = np.add(gradient, cannot_rise, out=slopes).argmin()
        least = slopes[i]
        np.subtract(gradient, cannot_fall, out=slopes)
        if not slopes[slopes.argmax()] - least > tolerance:
            groups_done += 1
            if groups_done == len(groups):
                return np.array(beta[:n]), True
            continue
        groups_done = 0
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
