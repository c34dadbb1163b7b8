"""Measure a condition with more and more effort, until its enclosure settles the verdict."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from svmref.arithmetic.balls import BALLS, EXACT, FLOATS, SPLIT, Arithmetic
from svmref.arithmetic.deadline import require_time
from svmref.errors import Undecided
from svmref.judge.evidence import Evidence
from svmref.judge.verdict import Measurement, Promise, Verdict, grade, verdict_on

_TINY_WORK = 500
"""Up to so many kernel values, rationals or balls are as quick as floats."""
_WIDE_BALLS = Arithmetic("balls", 1024)


@dataclass(frozen=True)
class Effort:
    """How tightly to measure.

    Attributes:
        arithmetic: for the candidate's scores.
        rtol: for the optimum, where one is needed.
        resolution: the share of tol that a shortcut may leave open.
    """

    arithmetic: Arithmetic
    rtol: Fraction
    resolution: Fraction


def efforts(evidence: Evidence) -> Iterator[Effort]:
    """Floats; floats with less left open; floats in two parts; then rationals or balls."""
    problem, forms = evidence.problem, evidence.answer.forms.values()
    precise = EXACT if problem.kernel.is_rational else BALLS
    is_tiny = all(form.work(problem.points) <= _TINY_WORK for form in forms)
    quick = precise if is_tiny else FLOATS
    yield Effort(quick, evidence.first_rtol, Fraction(1, 100))
    yield Effort(quick, evidence.first_rtol / 1000, Fraction(1, 10**6))
    if not is_tiny:
        yield Effort(SPLIT, Fraction(1, 10**12), Fraction(1, 10**6))
    yield Effort(precise, Fraction(1, 10**30), Fraction(1, 10**9))
    if precise == BALLS:
        yield Effort(_WIDE_BALLS, Fraction(1, 10**200), Fraction(1, 10**9))


def settle(evidence: Evidence, measure: Callable[[Effort], Measurement], tol: Fraction) -> Verdict:
    """The verdict of the least effort that gives one; inconclusive if none does."""
    criterion, last = evidence.promise.criterion, None
    reason = "the measurement is too close to a threshold to tell"
    for effort in efforts(evidence):
        try:
            require_time()
            last = measure(effort)
            verdict = grade(criterion, last, tol)
        except OverflowError:  # floats cannot enclose it
            continue
        except Undecided as error:
            reason = str(error)
            break
        if verdict is not None:
            return verdict
    if last is None:
        return undecided(evidence.promise, reason)
    return verdict_on(
        criterion, "inconclusive", replace(last, detail=f"{last.detail}; {reason}"), tol
    )


def undecided(promise: Promise, reason: str) -> Verdict:
    """The verdict where nothing could be measured."""
    return Verdict(
        status="inconclusive", criterion=promise.criterion, condition="undecided", detail=reason
    )
