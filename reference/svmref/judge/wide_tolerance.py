"""A pass says little where tol is so wide that w = 0 would pass too. Then the verdict says so."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Extended, fmpq_array, is_infinite, nearest_float
from svmref.errors import Undecided
from svmref.judge.efforts import efforts
from svmref.judge.evidence import Evidence
from svmref.judge.gap import excess_of, is_zero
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
    measure = {"kkt": _by_own_scores, "gap": _by_objective, "decision": _by_optimal_scores}
    with suppress(Undecided, OverflowError):
        distance = measure[verdict.criterion](evidence)
        if 0 < nearest_float(distance.hi) <= max(evidence.promise.tol, verdict.allowed or 0):
            detail = f"{verdict.detail}, but {_warning(distance)}"
            return replace(verdict, detail=detail, kind=WIDE_TOLERANCE)
    return verdict


def _warning(distance: Interval) -> str:
    least, most = nearest_float(distance.lo), nearest_float(distance.hi)
    if least == 0:
        return f"w = 0 would pass too: it is optimal to {most:.2g}, so only a smaller tol can tell"
    telling = math.floor(math.log10(least) - math.log10(2))  # a pass may take 2·tol
    return f"tol is so wide that w = 0 would pass too: tol=1e{telling:+03d} would tell"


def _by_own_scores(evidence: Evidence) -> Interval:
    """How far the candidate's scores are from those of w = 0; 0 if rounding explains that."""
    scores = evidence.scores(next(efforts(evidence)).arithmetic)
    distance = _from_no_weight(evidence.problem.program, scores, evidence.answer.b)
    is_large = distance > 2 * evidence.promise.tol  # spares every ordinary pass the allowance
    return point(distance if is_large or distance > evidence.overall_allowance() else 0)


def _by_optimal_scores(evidence: Evidence) -> Interval:
    optimum = evidence.optimum()
    distance = _from_no_weight(evidence.problem.program, enclosure_of(optimum).optimal_scores, 0)
    return point(distance / optimum.functional_margin.hi if optimum.has_model else 0)


def _from_no_weight(program: Program, scores: Bounds, b: Fraction | int) -> Extended:
    """A lower bound on the distance from ⟨w, φ⟩ + b to a constant; to 0, without a bias.

    A one-class optimum may be constant on the training rows, so there w itself must not show.
    """
    if sum(program.totals):
        return abs(scores - Fraction(b)).max().lo
    if program.totals or program.constant:
        return max(scores.max().lo - scores.min().hi, _ZERO) / 2
    return abs(scores).max().lo


def _by_objective(evidence: Evidence) -> Interval:
    """The excess of w = 0 at its best bias; 0 where w* is 0, or the optimum is taken for 0."""
    optimum, program = evidence.optimum(), evidence.problem.program
    norm, zeros = enclosure_of(optimum).norm, fmpq_array(np.zeros(evidence.problem.n))
    if norm.hi == 0 or is_zero(optimum.objective) or program.is_hard.any():
        return point(0)
    kinks = kinks_of(program, Bounds(zeros, zeros)).lo
    biases = [least_bias(program, group, kinks) for group in range(len(program.totals))]
    finite = [Fraction(b) for b in biases if not is_infinite(b)] or [optimum.certificate.b]
    b = sum(finite, _ZERO) / len(finite)
    flat = Primal(
        margins_of(program, Bounds(zeros, zeros), b), point(program.constant * b**2 / 2), b
    )
    return excess_of(optimum, flat, evidence.promise.tol)[1]
