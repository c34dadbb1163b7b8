"""Measurements in the user's words. Nothing here decides a verdict."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import nearest_float
from svmref.judge.evidence import Evidence, Place
from svmref.judge.multipliers import Multipliers
from svmref.judge.verdict import Measurement
from svmref.problems.formulation import Formulation

_LONGEST_POINT = 120


def term_in_words(
    problem: Formulation, multipliers: Multipliers, term: int, residual: Interval, spread: Fraction
) -> str:
    """What the term's α asks of its row, and what the row has."""
    program, alpha = multipliers.program, float(multipliers.floats[term])
    C, sign = nearest_float(program.costs[term]), int(program.signs[term])
    implied_slack = float(program.loss.curvature) * alpha / C if C else 0.0
    target = nearest_float(program.targets[term]) - implied_slack
    margin, needed = float(residual) + target, target - nearest_float(spread)
    too_high = residual.mid + spread > 0
    if hasattr(problem, "classes"):
        subject, sign = f"alpha = {alpha:.10g} with C = {C:.10g} needs a margin y·f(x)", 1
    else:
        subject = f"the coefficient {sign * alpha + 0:.10g} with C = {C:.10g} needs a score f(x)"
    bound = "at most" if too_high == (sign > 0) else "at least"
    words = f"{subject} of {bound} {sign * needed + 0:.10g}, and it is {sign * margin + 0:.10g}"
    if multipliers.hides_spread:
        words += f", in the tube that fits best, of half-width {nearest_float(spread):.10g}"
    return f"{words}; {multipliers.remark}" if multipliers.remark else words


def at_fresh_point(
    evidence: Evidence, measurement: Measurement, place: Place, index: int
) -> Measurement:
    """`measurement` with its worst point spelled out, as that is no training row."""
    inputs = evidence.inputs(place)
    z = inputs[index] if isinstance(inputs, list | np.ndarray) else None
    shown = repr(z.tolist() if isinstance(z, np.ndarray) else z)
    is_short = z is not None and len(shown) < _LONGEST_POINT
    where = f"the fresh point {shown}" if is_short else "a fresh point"
    return replace(measurement, row=None, detail=f"at {where}, {measurement.detail}")
