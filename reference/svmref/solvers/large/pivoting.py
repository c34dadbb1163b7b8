"""The active-set method in floats: one row enters or leaves the free set at each step.

Its cost follows the number of free rows, and conditioning does not slow it. So it suits a kernel
of nearly low rank or a huge C, where few rows are free and SMO crawls.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from svmref.arithmetic.rationals import Array
from svmref.solvers.large.dual import EPSILON, Dual
from svmref.solvers.large.grams import DenseGram

STEP_OVERHEAD = 5e6
"""What the interpreter adds to a step, in the time of so many operations of a factorisation."""
_STEPS_PER_PULSE = 16


def interior_point_operations(size: int) -> float:
    """About what the interior-point method would cost in place of pivoting: 30 factorisations."""
    return 30 * (size**3 + 4 * STEP_OVERHEAD)


def pivot(
    dual: Dual[DenseGram], start: Array, operations: float, pulse: Callable[[], None]
) -> tuple[Array, bool]:
    """Lower the objective from a feasible β; tell whether so many operations reached its minimum.

    A step goes to the minimum over the free rows, or to the first bound on the way. At a minimum,
    the worst violator is freed. A row that rounding sends straight back is not freed again.
    """
    beta, free, gradient = start.copy(), dual.is_free(start), dual.gradient(start)
    refused, entered, steps = np.zeros(len(beta), dtype=bool), -1, 0
    while (operations := operations - _step_operations(int(free.sum()))) > 0:
        if (steps := steps + 1) % _STEPS_PER_PULSE == 0:
            pulse()
        rows = free.nonzero()[0]
        moved, blocked = _newton_step(dual, rows, beta[rows], gradient[rows])
        gradient += (moved - beta[rows]) @ dual.gram.matrix[rows]
        stood_still, beta[rows] = np.array_equal(moved, beta[rows]), moved
        if blocked is not None:
            free[blocked], refused[blocked] = False, stood_still and blocked == entered
            continue
        residuals = dual.residuals(beta, gradient, free)
        violations = np.where(free | refused, -np.inf, dual.violations(beta, residuals))
        entered = int(violations.argmax())
        if not violations[entered] > dual.noise(beta):
            return beta, True
        free[entered] = True
    return beta, False


def _step_operations(size: int) -> float:
    """Gathering the system costs as much as solving it, at some hundreds of rows."""
    return STEP_OVERHEAD + (size + 500) * size**2


def _newton_step(
    dual: Dual[DenseGram], rows: Array, beta: Array, gradient: Array
) -> tuple[Array, int | None]:
    """The free rows after the step, and the one that cut it short.

    A singular system gets the least damping that rounding allows. Its step is then huge along a
    direction without curvature, which is followed to a bound.
    """
    size, members = len(rows), dual.members[:, rows]
    members = members[members.any(axis=1)]
    if size == len(members):
        return beta, None
    system = np.zeros((size + len(members),) * 2)
    system[:size, :size] = dual.gram.matrix[rows[:, None], rows]
    system[size:, :size], system[:size, size:] = members, members.T
    diagonal = np.einsum("ii->i", system)[:size]
    diagonal += 4 * EPSILON * diagonal + np.finfo(float).tiny ** 0.25
    move = lapack.dgesv(system, np.append(-gradient, np.zeros(len(members))))[2][:size]
    bounds = np.where(move > 0, dual.upper[rows], dual.lower[rows])
    lengths = np.where(move != 0, (bounds - beta) / move, np.inf)
    first = int(lengths.argmin())
    if not lengths[first] < 1:
        return beta + move, None
    moved = (beta + lengths[first] * move).clip(dual.lower[rows], dual.upper[rows])
    moved[first] = bounds[first]
    return moved, int(rows[first])
