"""From an approximate α to one that is feasible with zero tolerance."""

import math

import numpy as np
from flint import fmpq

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
    units = np.floor(alpha / unit).astype(np.int64).astype(object)
    return np.asarray(_balanced(units, problem.y, alpha < caps).astype(np.float64) * unit)


def feasible_rationals(problem: Problem, alpha: Array) -> Array:
    """A feasible α of fmpq near the finite `alpha`. A float that is nearest to its C means C."""
    values = np.maximum(fmpq_array(alpha), fmpq(0))
    caps = objects(None if is_infinite(cap) else to_fmpq(cap) for cap in problem.caps.tolist())
    at_cap = np.array([cap is not None and a >= cap for a, cap in zip(values, caps, strict=True)])
    if alpha.dtype == np.float64:
        at_cap |= alpha >= float_array(problem.caps)
    values[at_cap] = caps[at_cap]
    return _balanced(values, problem.y, ~at_cap) if problem.bias == "free" else values


def snapped(problem: Problem, alpha: Array, residuals: Array) -> Array:
    """An interior-point α, put on each bound that it is nearer to than its slope is to 0."""
    caps, scale = float_array(problem.caps), alpha.max()
    at_zero = alpha < residuals * np.minimum(caps, scale)
    at_cap = caps - alpha < -residuals * np.minimum(caps, scale)
    return np.where(at_cap, caps, np.where(at_zero, 0.0, alpha))


def _balanced(values: Array, signs: Array, below_cap: Array) -> Array:
    """Make Σ signs·values 0 by lowering the heavier class: large free values first."""
    excess = values[signs > 0].sum() - values[signs < 0].sum()
    heavier = np.flatnonzero((signs > 0) == (excess > 0))
    order = heavier[np.lexsort((-float_array(values[heavier]), ~below_cap[heavier]))]
    values, excess = values.copy(), abs(excess)
    for row in order:
        if excess == 0:
            break
        cut = min(excess, values[row])
        values[row], excess = values[row] - cut, excess - cut
    return values
