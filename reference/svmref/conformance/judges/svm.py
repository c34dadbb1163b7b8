"""One fit, judged by `check`; or a claim that the data are not separable, judged by the oracle."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.conformance.case import Judgement, Settings, Subject, condition_of
from svmref.conformance.judges.allowance_v1 import allowance_v1
from svmref.conformance.judges.common import beyond_precision
from svmref.conformance.misbehaviour import Garbage
from svmref.errors import InputError, NotConverged, NotSeparable, Undecided
from svmref.judge.check import check
from svmref.judge.verdict import Verdict
from svmref.oracle.optimum import Optimum
from svmref.oracle.solve import solve
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

UNRESOLVED = "rounding alone can move a margin by more than tol"

_CONDITIONS = {
    "balance": "Σαy is not 0",
    "bias": "b does not fit the problem's bias",
    "box": "α is outside [0, C]",
    "box: above cap": "α is above C",
    "box: negative": "α is negative",
    "consistency": "the model disagrees with itself",
    "margin": "a KKT condition is broken",
    "margin: at cap": "a row with α = C lies beyond its margin",
    "margin: at zero": "a row with α = 0 lies short of its margin",
    "margin: free": "a row with 0 < α < C lies off its margin",
    "objective": "the objective is above the optimum",
    "score": "the scores are not the optimum's",
    "separability": "answers a problem that has no answer",
    "support": "a support vector is no training row",
}


def judge_fit(problem: Problem, subject: Subject, settings: Settings) -> Judgement:
    """The subject's answer to one problem."""
    return fit_and_judge(problem, subject, settings)[1]


def judge_termination(problem: Problem, subject: Subject, settings: Settings) -> Judgement:
    """The same, except that a subject which says that it did not converge is excused."""
    try:
        return judge_fit(problem, subject, settings)
    except NotConverged as error:
        return Judgement("skipped", str(error), cause="gave up on a test of termination")


def fit_and_judge(
    problem: Problem, subject: Subject, settings: Settings
) -> tuple[Candidate | None, Judgement]:
    """The subject's candidate, if it gave one, and the outcome."""
    if not is_resolved(problem, settings):
        return None, beyond_precision(settings, UNRESOLVED)
    try:
        candidate = subject.answer(problem)
    except NotSeparable:
        return None, replace(_judge_claim(problem), task=problem)
    try:
        verdict = check(problem, candidate, **settings.promise)
    except InputError as error:
        raise Garbage(f"the answer does not fit the problem: {error}") from None
    if verdict.status == "inconclusive" and not _resolves_objective(problem, verdict, settings):
        return None, beyond_precision(settings, "C magnifies the margins' rounding beyond tol")
    return candidate, _outcome(verdict, problem)


def is_resolved(problem: Problem, settings: Settings) -> bool:
    """Whether the rounding allowance A of the optimum is at most tol.

    Then an answer near the optimum passes or fails, with nothing in between. Most problems are
    settled without solving them, as α has a known bound and |b| ≤ 1 + the largest score.
    No case is skipped for a user who states the allowance.
    """
    if settings.allowance is not None or not isinstance(problem, Problem):
        return True
    if not problem.is_hard.any():
        at_most = 2 * allowance_v1(problem, _alpha_bound(problem), 1, settings.precision)
        if at_most <= settings.tol:
            return True
    try:
        optimum = certified(problem)
    except Undecided:
        return False
    return optimum is None or _allowance(optimum, settings) <= settings.tol


@lru_cache(maxsize=512)
def certified(problem: Problem) -> Optimum | None:
    """The certified optimum, or None if the data are certified not to be separable."""
    try:
        return solve(problem)
    except NotSeparable:
        return None


def _alpha_bound(problem: Problem) -> Array:
    """α ≤ C under hinge loss. Under squared hinge α = 2Cξ, and Cξ² ≤ ΣC, the objective at f = 0."""
    C = float_array(problem.costs)
    return C if problem.loss == "hinge" else np.asarray(2 * np.sqrt(C * C.sum()))


def _allowance(optimum: Optimum, settings: Settings) -> float:
    return allowance_v1(optimum.problem, optimum.alpha, optimum.b, settings.precision)


def _resolves_objective(problem: Problem, verdict: Verdict, settings: Settings) -> bool:
    """Under "gap", whether margins that are off by A leave the objective within tol."""
    optimum = (
        certified(problem) if verdict.criterion == "gap" and isinstance(problem, Problem) else None
    )
    if optimum is None:
        return True
    damage = _allowance(optimum, settings) * float_array(problem.costs[problem.is_soft]).sum()
    return bool(damage <= settings.tol * nearest_float(optimum.objective.lo))


def _judge_claim(problem: Problem) -> Judgement:
    cause = "wrongly claims that the data are not separable"
    if not problem.is_hard.any():
        message = "NotSeparable was raised, but every C is finite, so there is an optimum."
        return Judgement("fail", message, cause=cause)
    optimum = certified(problem)
    if optimum is None:
        return Judgement("pass", "NotSeparable was raised, and that is certified.")
    message = f"NotSeparable was raised, but there is an optimum, of objective {optimum.objective}."
    return Judgement("fail", message, cause=cause)


def _outcome(verdict: Verdict, problem: Problem) -> Judgement:
    if verdict:
        return Judgement("pass", verdict.message, verdict=verdict)
    cause = verdict.cause or _CONDITIONS.get(condition_of(verdict), condition_of(verdict))
    if verdict.status == "inconclusive":
        cause = "too close to tell"
    excess = verdict.measured / verdict.allowed if verdict.measured and verdict.allowed else 0.0
    return Judgement(verdict.status, verdict.message, cause, excess, verdict, problem)
