"""From a solver's α to a certificate that the checker has accepted."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import Array, fraction_array
from svmref.errors import InvalidCertificate, NotSeparable
from svmref.oracle.goal import allowed_width
from svmref.oracle.optimum import Optimum
from svmref.problems.certificates import OptimumCertificate, OverlapCertificate
from svmref.problems.formulation import Formulation
from svmref.problems.problem import Problem
from svmref.verify.biases import greatest_bias, kinks_of, least_bias
from svmref.verify.certificates import require_claim, verify_certificate
from svmref.verify.enclosure import ScoredPoint, enclose, scored_point


def certify(
    problem: Formulation,
    alpha: Array,
    arithmetic: Arithmetic,
    rtol: Fraction,
    own_w: Array | None = None,
) -> Optimum | None:
    """What a feasible α proves, however wide; None if it bounds nothing in this arithmetic.

    `own_w` is a primal point to use in place of w(α). A penalised bias is its last entry.
    """
    alpha = fraction_array(alpha) if alpha.dtype == object else alpha
    program = problem.program
    w = None if own_w is None else own_w[: len(own_w) - program.constant]
    try:
        at = scored_point(program, alpha, arithmetic, w)
        b, spread = _best_biases(at)
        b = Fraction(own_w[-1]) if own_w is not None and program.constant else b
        enclosure = enclose(at, b, spread)
        claimed = _with_room(enclosure.objective, rtol)
        require_claim(enclosure, claimed)
    except (InvalidCertificate, OverflowError):
        return None
    return Optimum(OptimumCertificate(problem, alpha, b, claimed, arithmetic, spread, w), enclosure)


def not_separable(problem: Formulation, ray: Array) -> NotSeparable:
    """The exception for a ray along which the dual is unbounded, with its verified certificate."""
    assert isinstance(problem, Problem), "no other formulation has hard terms"
    certificate = OverlapCertificate(problem, fraction_array(ray / ray.sum()))
    verify_certificate(certificate)
    rows = np.flatnonzero(ray).tolist()
    shown = ", ".join(map(str, rows[:12])) + (", …" if len(rows) > 12 else "")
    message = f"the data are not separable: no hyperplane gets all of rows {shown} right"
    return NotSeparable(message, certificate=certificate)


def _best_biases(at: ScoredPoint) -> tuple[Fraction, Fraction]:
    """The b and spread that go with w: in each group, the middle of the best biases."""
    program = at.program
    if not program.totals:
        return program.penalised_bias(at.alpha), Fraction(0)
    middles = at.scores.lo / 2 + at.scores.hi / 2
    kinks = kinks_of(program, Bounds(middles, middles)).lo
    best = [
        Interval(*sorted((least_bias(program, g, kinks), greatest_bias(program, g, kinks)))).mid
        for g in range(len(program.totals))
    ]
    return (best[0] + best[-1]) / 2, (best[0] - best[-1]) / 2


def _with_room(objective: Interval, rtol: Fraction) -> Interval:
    """Widened within rtol, so that it verifies on a machine that rounds differently."""
    spare = allowed_width(objective, rtol) - objective.width
    room = max(min(objective.width, spare / (3 + rtol)), 0)
    return Interval(objective.lo - room, objective.hi + room)
