"""From an approximate α to one that is feasible with zero tolerance."""

import math

import numpy as np

from svmref.arithmetic.rationals import (
    Array,
    float_array,
    float_down,
    fmpq_array,
    is_infinite,
    objects,
    to_fmpq,
)
from svmref.problems.problem import Problem
from svmref.solvers.qp import dual_hessian


def feasible_floats(problem: Problem, alpha: Array) -> Array:
    """A feasible float64 α near `alpha`.

    Whole multiples of the largest value's ulp add up without rounding, so Σαy can be made 0.
    """
    caps = problem.caps
    caps = caps if caps.dtype == np.float64 else np.array([float_down(cap) for cap in caps])
    alpha = np.clip(np.nan_to_num(float_array(alpha), posinf=0.0), 0.0, caps)
    if problem.bias != "free":
        return alpha
    unit = math.ulp(alpha.max())
    units, limits = (
        np.floor(values / unit).astype(np.int64).astype(object)
        for values in (alpha, np.minimum(caps, unit * 2.0**52 * 2))
    )
    return np.asarray(_balanced(units, limits, problem.y).astype(np.float64) * unit)


def feasible_rationals(problem: Problem, alpha: Array) -> Array:
    """A feasible α of fmpq near the finite `alpha`. A float that is nearest to its C means C."""
    values = fmpq_array(np.maximum(alpha, 0))
    room = values.sum() + 1
    caps = objects(room if is_infinite(cap) else to_fmpq(cap) for cap in problem.caps.tolist())
    at_cap = values >= caps
    if alpha.dtype == np.float64:
        at_cap |= alpha >= float_array(problem.caps)
    values[at_cap] = caps[at_cap]
    return _balanced(values, caps, problem.y) if problem.bias == "free" else values


def snapped(problem: Problem, alpha: Array, residuals: Array) -> Array:
    """An interior-point α, put on each bound that it is nearer to than its slope is to 0."""
    caps, scale = float_array(problem.caps), alpha.max()
    at_zero = alpha < residuals * np.minimum(caps, scale)
    at_cap = caps - alpha < -residuals * np.minimum(caps, scale)
    return np.where(at_cap, caps, np.where(at_zero, 0.0, alpha))


def polished(problem: Problem, alpha: Array) -> Array:
    """`alpha` after the Newton step that puts its free rows on the margin, if that is feasible."""
    free = np.flatnonzero((alpha > 0) & (alpha < float_array(problem.caps)))
    hessian, signs = dual_hessian(problem), problem.y[free, None] * (problem.bias == "free")
    with np.errstate(all="ignore"):
        system = np.block([[hessian[np.ix_(free, free)], signs], [signs.T, np.zeros((1, 1))]])
        misses = np.append(1 - hessian[free] @ alpha, -alpha @ problem.y)
        if not (np.isfinite(system).all() and np.isfinite(misses).all()):
            return alpha
        moved = alpha.copy()
        moved[free] += np.linalg.lstsq(system, misses)[0][:-1]
    return moved if (moved >= 0).all() and (moved <= float_array(problem.caps)).all() else alpha


def _balanced(values: Array, caps: Array, signs: Array) -> Array:
    """Make Σ signs·values 0. Free values give way first, so that bounded ones keep their place."""
    excess = values[signs > 0].sum() - values[signs < 0].sum()
    heavier, free = (signs > 0) == (excess > 0), (values > 0) & (values < caps)
    order = np.lexsort((-float_array(values), ~free))
    values, excess = values.copy(), abs(excess)
    for row in order[(free | heavier)[order]]:
        if excess == 0:
            break
        change = min(excess, values[row] if heavier[row] else caps[row] - values[row])
        values[row] += -change if heavier[row] else change
        excess -= change
    return values
