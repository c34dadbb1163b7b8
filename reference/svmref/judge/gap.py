"""The criterion "gap": the model's objective is within relative tol of the certified optimum."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Extended, exact_sum, float_array, is_infinite
from svmref.judge.efforts import Effort
from svmref.judge.evidence import SAMPLED_ROWS, USUAL_RTOL, Evidence
from svmref.judge.objective import Primal, objective_of
from svmref.judge.verdict import Measurement
from svmref.oracle.optimum import Optimum
from svmref.verify.kkt import margins_of

_ZERO = Fraction(0)


def measure_gap(evidence: Evidence, effort: Effort) -> Measurement:
    """The objective's excess over the optimum."""
    optimum, model = evidence.optimum(effort.rtol), primal_of(evidence, effort.arithmetic)
    if is_zero(optimum.objective):  # a rough enclosure must not turn a relative gap absolute
        optimum = evidence.optimum(min(effort.rtol, USUAL_RTOL))
    objective, excess = excess_of(optimum, model, evidence.promise.tol)
    detail = f"the objective's {'absolute' if is_zero(optimum.objective) else 'relative'} excess"
    found = Measurement(
        "objective",
        f"{detail} over the optimum",
        excess,
        allowance=partial(_allowance, evidence, optimum, model, excess),
        objective=objective,
        optimum=optimum.objective,
    )
    if objective.lo < math.inf:
        return found
    program = evidence.problem.program
    hard = np.flatnonzero(program.is_hard)
    term = hard[np.argmin(model.margins.hi[hard])]
    detail = f"C is infinite, and the margin y·f(x) is only {float(model.margins.at(term)):.10g}"
    return replace(found, detail=detail, row=int(program.rows[term]))


def primal_of(evidence: Evidence, arithmetic: Arithmetic) -> Primal:
    """The judged form of the candidate, as the objective sees it."""
    program, w, b = evidence.problem.program, evidence.answer.w, evidence.answer.b
    norm = (w.scores(w.centres, arithmetic) * w.coefficients).sum() + point(program.constant * b**2)
    return Primal(margins_of(program, evidence.scores(arithmetic), _ZERO), norm * Fraction(1, 2), b)


def excess_of(optimum: Optimum, model: Primal, tol: Fraction) -> tuple[Interval, Interval]:
    """The model's objective P, and (P − P*)/|P*|; or P − P* where P* = 0."""
    best = optimum.objective
    # At an optimum of 0, shrinking would make any model optimal.
    objective = objective_of(optimum.problem, model, tol, rescale=not is_zero(best))
    above, size = objective - best, _size(best)
    lo = above.lo if is_infinite(above.lo) else above.lo / size.hi
    hi = math.inf if is_infinite(above.hi) or size.lo == 0 else above.hi / size.lo
    return objective, Interval(max(lo, _ZERO), max(hi, _ZERO))


def is_zero(optimum: Interval) -> bool:
    """As in `solve`: the optimum is 0, or is negative at most by too little to tell."""
    return optimum.hi == 0 or optimum.lo < 0 < optimum.hi


def _size(optimum: Interval) -> Interval:
    """What an excess is relative to."""
    return point(1) if is_zero(optimum) else optimum if optimum.lo >= 0 else -optimum


def _allowance(evidence: Evidence, optimum: Optimum, model: Primal, excess: Interval) -> Extended:
    """The part of the excess that an error of A in each score can explain.

    That is what the loss would shed if every margin were higher by A, and A·Σα for the rest of
    the objective, which is about Σ α·score; for the optimum's α or the candidate's.
    """
    program, certificate = evidence.problem.program, optimum.certificate
    nearest = np.argsort(abs(float_array((model.margins - program.targets).lo)))[:SAMPLED_ROWS]
    rounding, size = (
        evidence.overall_allowance(program.rows[nearest].tolist()),
        _size(optimum.objective).lo,
    )
    if is_infinite(rounding) or size == 0:
        return math.inf
    unit = max(evidence.problem.unit(certificate.spread), _ZERO)
    own = unit * exact_sum(evidence.earning_alpha)
    in_norm = rounding * unit * max(exact_sum(certificate.alpha), own) / size
    raised = replace(model, margins=model.margins + rounding)
    rest = excess_of(optimum, raised, evidence.promise.tol)[1].lo
    if is_infinite(excess.lo):
        return in_norm if is_infinite(rest) else math.inf
    return in_norm + max(excess.lo - rest, _ZERO)
