"""Fails for an α outside its box, or off its sums. Rounding is always excused."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmref.arithmetic.interval import point
from svmref.arithmetic.rationals import (
    Array,
    Extended,
    exact_sum,
    float_array,
    nearest_float,
    rational,
)
from svmref.judge.allowance import SMALLEST_NORMAL, drift_of_sums
from svmref.judge.multipliers import Multipliers
from svmref.judge.verdict import Measurement, Verdict, verdict_on


def infeasibilities(
    multipliers: Multipliers, tol: Fraction, least_size: Extended = 0
) -> Iterator[Verdict]:
    """A fail for each constraint that α breaks by more than rounding, and by more than tol.

    tol is relative to the largest α for the box and to Σα for a sum, or else to `least_size`.
    It excuses no error that could move a score by more than tol.
    """
    sizes, least = abs(multipliers.floats), nearest_float(least_size)
    norms, longest = (
        float_array(multipliers.norms.hi)[multipliers.program.rows],
        multipliers.longest,
    )
    in_box, in_sums = np.zeros(len(sizes)), 0.0
    if tol:
        with np.errstate(all="ignore"):
            in_box = float(tol) * np.fmin(max(sizes.max(), least), 1 / (norms * longest))
            in_sums = float(tol) * min(max(sizes.sum(), least), 1 / longest**2)
    yield from _outside_the_box(multipliers, in_box)
    yield from _unbalanced(multipliers, in_sums)


def _outside_the_box(multipliers: Multipliers, slack: Array) -> Iterator[Verdict]:
    program, alpha = multipliers.program, multipliers.floats
    at_zero = np.maximum(slack, multipliers.residue_at_zero)
    at_cap = np.maximum(slack, multipliers.residue_at_cap)
    negative, above = -alpha > at_zero, -multipliers.room > at_cap
    if not (negative | above).any():
        return
    term = int(np.argmax(np.where(negative, -alpha, np.where(above, -multipliers.room, 0))))
    if negative[term]:
        kind, where, bound, allowed = "negative", "negative", 0, at_zero[term]
    else:
        bound, allowed = program.caps[term], at_cap[term]
        kind, where = "above cap", f"above C = {nearest_float(bound):.10g}"
    excess = point(abs(rational(multipliers.alpha[term]) - rational(bound)))
    detail = f"alpha = {alpha[term]:.10g} is {where}"
    measurement = Measurement("box", detail, excess, int(program.rows[term]), kind)
    yield verdict_on("kkt", "fail", measurement, allowed)


def _unbalanced(multipliers: Multipliers, slack: float) -> Iterator[Verdict]:
    program, alpha, precision = multipliers.program, multipliers.alpha, multipliers.precision
    by_drift = drift_of_sums(precision) * exact_sum(abs(alpha))
    allowed: Extended = max(slack, len(program) * SMALLEST_NORMAL[precision])
    allowed = by_drift if by_drift > allowed else allowed
    names = ["positive ", "negative "] if len(program.totals) == 2 else [""]
    for name, found, total in zip(names, program.group_sums(alpha), program.totals, strict=False):
        if abs(found - total) > allowed:
            detail = (
                f"the {name}coefficients sum to {nearest_float(found):.10g}, where "
                f"{'nu' if total else 'a free bias'} requires {nearest_float(total):.10g}"
            )
            measurement = Measurement("balance", detail, point(abs(found - total)))
            yield verdict_on("kkt", "fail", measurement, allowed)
