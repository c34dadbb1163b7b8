"""From a solver's α to a certificate that the checker has accepted."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import Array, float_array, fraction_array
from svmref.errors import InvalidCertificate, NotSeparable
from svmref.oracle.optimum import Optimum, enclosure_of
from svmref.problems.certificates import OptimumCertificate, OverlapCertificate
from svmref.problems.problem import Problem
from svmref.verify.biases import greatest_bias, least_bias
from svmref.verify.certificates import require_claim, verify_certificate
from svmref.verify.duality import imbalance
from svmref.verify.enclosure import DualPoint, dual_point, enclose
from svmref.verify.kkt import residuals, violations

_KKT_TOLERANCE = Fraction(1, 10**6)


def certify(
    problem: Problem, alpha: Array, arithmetic: Arithmetic, rtol: Fraction
) -> Optimum | None:
    """What a feasible α proves, however wide; None if it bounds nothing in this arithmetic."""
    alpha = fraction_array(alpha) if alpha.dtype == object else alpha
    try:
        dual = dual_point(problem, alpha, arithmetic)
        enclosure = enclose(dual, _best_bias(dual))
        claimed = _with_room(enclosure.objective, rtol)
        require_claim(enclosure, claimed)
    except (InvalidCertificate, OverflowError):
        return None
    return Optimum(OptimumCertificate(problem, alpha, enclosure.b, claimed, arithmetic), enclosure)


def is_within(objective: Interval, rtol: Fraction) -> bool:
    """Whether hi − lo ≤ rtol·lo."""
    return objective.width <= rtol * objective.lo


def meets_kkt(optimum: Optimum) -> bool:
    """Whether every row's α is near optimal. A row with a negligible C does not show in the gap."""
    problem, alpha = optimum.problem, optimum.alpha
    if not np.isfinite(alpha).all():
        return False
    residual = residuals(problem, alpha, enclosure_of(optimum).margins)
    broken = violations(residual, may_rise=alpha < float_array(problem.caps), may_fall=alpha > 0)
    return broken.max().lo <= _KKT_TOLERANCE


def not_separable(problem: Problem, ray: Array) -> NotSeparable:
    """The exception for a ray along which the dual is unbounded, with its verified certificate."""
    certificate = OverlapCertificate(problem, fraction_array(ray / ray.sum()))
    verify_certificate(certificate)
    rows = np.flatnonzero(ray).tolist()
    shown = ", ".join(map(str, rows[:12])) + (", …" if len(rows) > 12 else "")
    message = f"the data are not separable: no hyperplane gets all of rows {shown} right"
    return NotSeparable(message, certificate=certificate)


def _best_bias(dual: DualPoint) -> Fraction:
    """The b that goes with w(α): for a free bias, the middle of those that minimise the loss."""
    problem = dual.problem
    if problem.bias != "free":
        return imbalance(problem, dual.alpha) if problem.bias == "penalized" else Fraction(0)
    targets = problem.y - (dual.scores.lo / 2 + dual.scores.hi / 2)
    return Interval(*sorted((least_bias(problem, targets), greatest_bias(problem, targets)))).mid


def _with_room(objective: Interval, rtol: Fraction) -> Interval:
    """Widened within rtol, so that it verifies on a machine that rounds differently."""
    spare = rtol * objective.lo - objective.width
    room = max(min(objective.width, spare / (3 + rtol)), 0)
    return Interval(objective.lo - room, objective.hi + room)
