"""A pass says little where tol is so wide that w = 0 would pass too. Then the verdict says so."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import point
from svmref.arithmetic.rationals import Extended, fmpq_array, is_infinite, nearest_float
from svmref.errors import Undecided
from svmref.judge.efforts import efforts
from svmref.judge.evidence import Evidence
from svmref.judge.gap import excess_of
from svmref.judge.objective import Primal
from svmref.judge.verdict import Verdict
from svmref.oracle.optimum import enclosure_of
from svmref.problems.program import Program
from svmref.verify.biases import kinks_of, least_bias
from svmref.verify.kkt import margins_of

WIDE_TOLERANCE = "wide tolerance"
_ZERO = Fraction(0)


def with_warning(evidence: Evidence, verdict: Verdict) -> Verdict:
    """A pass, with the tol that would tell the optimum from w = 0 if this one does not."""
    if sum(evidence.problem.program.totals):  # the coefficients cannot all be 0
        return verdict
    measure = {"kkt": _by_own_scores, "gap": _by_objective, "decision": _by_optimal_scores}
    with suppress(Undecided, OverflowError):
        distance = nearest_float(measure[verdict.criterion](evidence))
        if 0 < distance <= max(evidence.promise.tol, verdict.allowed or 0):
            telling = math.floor(math.log10(distance) - math.log10(2))  # a pass may take 2·tol
            warning = (
                f"but tol is so wide that w = 0 would pass too: tol=1e{telling:+03d} would tell"
            )
            return replace(verdict, detail=f"{verdict.detail}, {warning}", kind=WIDE_TOLERANCE)
    return verdict


def _by_own_scores(evidence: Evidence) -> Extended:
    """How far the candidate's scores are from a constant; 0 if rounding explains that."""
    scores = evidence.scores(next(efforts(evidence)).arithmetic)
    distance = _from_constant(evidence.problem.program, scores)
    if distance > 2 * evidence.promise.tol:  # spares every ordinary pass the allowance
        return distance
    return distance if distance > evidence.overall_allowance() else _ZERO


def _by_optimal_scores(evidence: Evidence) -> Extended:
    optimum = evidence.optimum()
    distance = _from_constant(evidence.problem.program, enclosure_of(optimum).optimal_scores)
    return distance / optimum.functional_margin.hi if optimum.has_model else _ZERO


def _from_constant(program: Program, scores: Bounds) -> Extended:
    """A lower bound on the distance to the scores of w = 0: a constant, or 0 without a bias."""
    if program.totals or program.constant:
        return max(scores.max().lo - scores.min().hi, _ZERO) / 2
    return abs(scores).max().lo


def _by_objective(evidence: Evidence) -> Extended:
    """The excess of w = 0 at its best bias, which is at least ½‖w*‖²/|P*|; 0 if w* may be 0."""
    optimum, program = evidence.optimum(), evidence.problem.program
    norm, zeros = enclosure_of(optimum).norm, fmpq_array(np.zeros(evidence.problem.n))
    if norm.lo == 0 or program.is_hard.any():
        return _ZERO
    kinks = kinks_of(program, Bounds(zeros, zeros)).lo
    biases = [least_bias(program, group, kinks) for group in range(len(program.totals))]
    finite = [Fraction(b) for b in biases if not is_infinite(b)] or [optimum.certificate.b]
    b = sum(finite, _ZERO) / len(finite)
    flat = Primal(
        margins_of(program, Bounds(zeros, zeros), b), point(program.constant * b**2 / 2), b
    )
    return excess_of(optimum, flat, evidence.promise.tol)[1].hi
