"""From an approximate α to one that is feasible with zero tolerance."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import (
    Array,
    float_array,
    float_down,
    fmpq_array,
    is_infinite,
    nearest_float,
    objects,
    to_fmpq,
)
from svmref.problems.program import Program


def feasible_floats(program: Program, alpha: Array) -> Array:
    """A feasible α near `alpha`: float64, unless no floats have the groups' totals.

    Whole multiples of the largest value's ulp add up without rounding, so a sum can be set.
    """
    caps = program.caps
    caps = caps if caps.dtype == np.float64 else np.array([float_down(cap) for cap in caps])
    alpha = np.clip(np.nan_to_num(float_array(alpha), posinf=0.0), 0.0, caps)
    if not program.totals:
        return alpha
    unit = math.ulp(alpha.max())
    totals = [total / Fraction(unit) for total in program.totals]
    units, limits = (
        np.floor(values / unit).astype(np.int64).astype(object)
        for values in (alpha, np.minimum(caps, unit * 2.0**52 * 2))
    )
    if all(total.denominator == 1 for total in totals):
        units, left_over = _balanced(program, units, limits, list(map(int, totals)), alpha)
        if not left_over:
            return np.asarray(units.astype(np.float64) * unit)
    return feasible_rationals(program, alpha)


def feasible_rationals(program: Program, alpha: Array) -> Array:
    """A feasible α of fmpq near the finite `alpha`. A float that is nearest to its C means C."""
    values, totals = fmpq_array(np.maximum(alpha, 0)), list(map(to_fmpq, program.totals))
    room = values.sum() + sum(map(abs, totals)) + 1
    caps = objects(room if is_infinite(cap) else to_fmpq(cap) for cap in program.caps.tolist())
    at_cap = values >= caps
    if alpha.dtype == np.float64:
        at_cap |= alpha >= float_array(program.caps)
    values[at_cap] = caps[at_cap]
    return _balanced(program, values, caps, totals, float_array(alpha))[0]


def snapped(program: Program, alpha: Array, residuals: Array) -> Array:
    """An interior-point α, put on each bound that it is nearer to than its slope is to 0."""
    caps, scale = float_array(program.caps), alpha.max()
    at_zero = alpha < residuals * np.minimum(caps, scale)
    at_cap = caps - alpha < -residuals * np.minimum(caps, scale)
    return np.where(at_cap, caps, np.where(at_zero, 0.0, alpha))


def polished(program: Program, hessian: Array, alpha: Array) -> Array:
    """`alpha` after the Newton step that puts its free terms on target, if that is feasible."""
    caps, equalities = float_array(program.caps), program.members * program.signs
    free, groups = np.flatnonzero((alpha > 0) & (alpha < caps)), len(equalities)
    totals = np.array([nearest_float(total) for total in program.totals])
    with np.errstate(all="ignore"):
        border = equalities[:, free]
        system = np.block(
            [[hessian[np.ix_(free, free)], border.T], [border, np.zeros((groups, groups))]]
        )
        wanted = np.append(float_array(program.targets[free]), totals)
        misses = wanted - np.append(hessian[free] @ alpha, equalities @ alpha)
        if not (np.isfinite(system).all() and np.isfinite(misses).all()):
            return alpha
        moved = alpha.copy()
        moved[free] += np.linalg.lstsq(system, misses)[0][: len(free)]
    return moved if (moved >= 0).all() and (moved <= caps).all() else alpha


def _balanced(
    program: Program, values: Array, caps: Array, totals: list[Any], sizes: Array
) -> tuple[Array, bool]:
    """Give each group's Σ sign·value its total; and tell if the caps left too little room.

    Free values give way first, so that bounded ones keep their place; then those that can fall.
    Within each kind, the greater `sizes` go first.
    """
    values, left_over, positive = values.copy(), False, program.signs > 0
    for members, total in zip(program.members, totals, strict=True):
        excess = values[members & positive].sum() - values[members & ~positive].sum() - total
        if excess == 0:
            continue
        falls, free = positive == (excess > 0), (values > 0) & (values < caps)
        order = np.lexsort((-sizes, ~(free | falls), ~free))
        excess = abs(excess)
        for term in order[members[order]]:
            change = min(excess, values[term] if falls[term] else caps[term] - values[term])
            values[term] += -change if falls[term] else change
            excess -= change
            if excess == 0:
                break
        left_over |= excess != 0
    return values, left_over
