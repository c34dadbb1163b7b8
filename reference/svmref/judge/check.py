"""`check`: judge somebody's answer by the promise that their solver makes."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import cast, get_args

from svmref.arithmetic.balls import BALLS
from svmref.arithmetic.rationals import number
from svmref.errors import InputError, NotSeparable, Undecided
from svmref.judge.allowance import EPSILON
from svmref.judge.answer import Broken, read_model
from svmref.judge.causes import likely_cause
from svmref.judge.facts import Facts
from svmref.judge.trial import judge
from svmref.judge.verdict import Criterion, Verdict
from svmref.oracle.solve import solve, with_legal_kernel
from svmref.problems.arguments import at_least_zero
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem, require_choice, require_problem

_MAX_ROWS_TO_SOLVE = 300
"""Up to here a verdict that needs no optimum still shows it, if the candidate does not pass."""


def check(
    problem: Problem,
    candidate: Candidate,
    *,
    tol: float = 1e-3,
    criterion: str | None = None,
    precision: str = "float64",
    allowance: float | None = None,
) -> Verdict:
    """Judge `candidate` as an answer to `problem`: pass, fail (certified) or inconclusive.

    Args:
        tol: the solver's promise, in the criterion's own units.
        criterion: "kkt" (α is feasible, and no row breaks its KKT condition by more than tol
            margin units), "gap" (the objective is within relative tol of the optimum) or
            "decision" (scores are within tol of the optimum's, for one optimal bias).
            The default is the first of these that the candidate has the values for.
        precision: that of the solver's inputs and outputs, "float64" or "float32". It earns a
            rounding allowance A: a pass up to tol + min(A, tol), a fail beyond tol + A.
        allowance: A itself, in the units of f, for those who know their arithmetic.
    """
    require_problem(problem)
    if not isinstance(candidate, Candidate):
        raise InputError(f"expected a Candidate(...), not a {type(candidate).__name__}")
    tolerance = Fraction(number(tol, "tol"))
    if not 0 <= tolerance <= 1e100:
        raise InputError(f"tol must be between 0 and 1e100, not {tol}")
    require_choice("precision", precision, EPSILON)
    given = None if allowance is None else Fraction(at_least_zero(allowance, "allowance"))
    chosen = _criterion(candidate, criterion)
    try:
        problem = with_legal_kernel(problem)
    except Undecided as error:
        return Verdict(
            status="inconclusive", criterion=chosen, condition="undecided", detail=str(error)
        )
    verdict = judge(problem, candidate, chosen, tolerance, precision, given)
    if not verdict and verdict.optimum is None and problem.n <= _MAX_ROWS_TO_SOLVE:
        verdict = _beside_the_optimum(problem, candidate, verdict, precision)
    if verdict.status != "fail":
        return verdict
    return replace(verdict, cause=likely_cause(problem, candidate, verdict, tolerance, precision))


def assert_optimal(
    problem: Problem,
    candidate: Candidate,
    *,
    tol: float = 1e-3,
    criterion: str | None = None,
    precision: str = "float64",
    allowance: float | None = None,
) -> None:
    """`check` for tests: raise AssertionError with the explanation unless the verdict is a pass."""
    __tracebackhide__ = True  # pytest then points at the caller
    verdict = check(
        problem, candidate, tol=tol, criterion=criterion, precision=precision, allowance=allowance
    )
    if not verdict:
        raise AssertionError(f"{verdict}\n{problem!r}")


def _criterion(candidate: Candidate, criterion: str | None) -> Criterion:
    if criterion is not None:
        require_choice("criterion", criterion, get_args(Criterion))
        return cast(Criterion, criterion)
    if candidate.alpha is not None or candidate.dual_coef is not None:
        return "kkt"
    return "gap" if candidate.w is not None else "decision"


def _beside_the_optimum(
    problem: Problem, candidate: Candidate, verdict: Verdict, precision: str
) -> Verdict:
    """`verdict` with both objectives; a fail if it turns out that there is no optimum."""
    try:
        verdict = replace(verdict, optimum=solve(problem).objective)
    except Undecided:
        return verdict
    except NotSeparable as error:
        detail = f"there is no optimum, since {error}"
        return Verdict(
            status="fail", criterion=verdict.criterion, condition="separability", detail=detail
        )
    with suppress(Broken):
        facts = Facts(
            problem, read_model(problem, candidate, verdict.criterion, precision), precision
        )
        if facts.model.forms:
            return replace(verdict, objective=facts.objective(BALLS, Fraction(0)))
    return verdict
