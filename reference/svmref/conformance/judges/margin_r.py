"""ν-classification, whose solvers stop at tol first, and then divide their model by its margin r.

So the model's promise is tol/r. And where r is near 0, an honest solver may find that it is 0.
"""

from dataclasses import replace

import numpy as np

from svmref.arithmetic.rationals import float_array
from svmref.conformance.case import Judgement, Settings
from svmref.conformance.judges.optima import optimum_of
from svmref.models.answers import coefficient_scale, promised_tol
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation
from svmref.problems.nu_classification import NuClassification

TOO_FAINT = Judgement(
    "skipped",
    "a solver that stops at tol may find that the margin r is 0 here",
    cause="the margin is too small for this tol",
)
_REFUSED = Judgement("pass", "The problem was refused, and it has no margin.")


def promised(problem: Formulation, candidate: Candidate, settings: Settings) -> Settings:
    """The settings with the tol that this candidate is held to: tol/r under "kkt", if r < 1."""
    coefficients = _coefficients(candidate)
    if coefficients is None or settings.criterion not in (None, "kkt"):
        return settings
    return replace(settings, tol=promised_tol(problem, coefficients, settings.tol))


def judge_refusal(problem: Formulation, settings: Settings) -> Judgement | None:
    """What an exception in place of an answer earns; None if there is no excuse for it."""
    if not is_faint(problem, settings):
        return None
    return TOO_FAINT if optimum_of(problem).has_model else _REFUSED


def divided_by_noise(problem: Formulation, candidate: Candidate, settings: Settings) -> bool:
    """Whether the candidate's own r is within tol of 0, where a right solver's may be too.

    Then not even its sign is known, and the model says nothing about the solver.
    """
    coefficients = _coefficients(candidate)
    is_small = coefficients is None or settings.tol * coefficient_scale(problem, coefficients) >= 1
    return is_small and is_faint(problem, settings)


def is_faint(problem: Formulation, settings: Settings) -> bool:
    """Whether α within tol of the KKT conditions can have r ≤ tol.

    Its ‖w‖² = Σα·margin is then at most 2·tol·νΣW, and the optimum's ‖w‖² is no larger.
    """
    if not isinstance(problem, NuClassification):
        return False
    least_squared_norm = -2 * optimum_of(problem).objective.hi
    return bool(least_squared_norm <= 2 * settings.tol * 2 * problem.program.totals[0])


def _coefficients(candidate: Candidate) -> np.ndarray | None:
    given = candidate.dual_coef if candidate.alpha is None else candidate.alpha
    return None if given is None else float_array(np.asarray(given))
