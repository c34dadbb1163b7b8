"""The witness of a pass under "kkt": an exactly feasible α′, and biases, next to the candidate's.

Its cost is its own KKT violation, plus the most by which it moves a training score. A pass says
that this cost is within the tolerance, so whatever was forgiven in α has been paid for in scores.
snapping.py, steadying.py and balancing.py only propose α′. This module certifies it.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Array, float_array, fmpq_array, rational
from svmref.judge.balancing import balanced
from svmref.judge.efforts import Effort
from svmref.judge.multipliers import Multipliers
from svmref.judge.snapping import snappings
from svmref.judge.steadying import steadied
from svmref.kernels.points import take
from svmref.problems.program import Program
from svmref.verify.kkt import margins_of, residuals, violations
from svmref.verify.scores import Expansion

_ZERO = Fraction(0)
_FEW_CHANGES = 256
"""Scoring so many changed multipliers is cheap beside scoring the candidate."""


@dataclass(frozen=True, eq=False)
class Witness:
    """A feasible point of `program`, whose groups have the biases b ± spread.

    Attributes:
        program: the candidate's, in the units of f. See balancing.py for when a cost may differ.
        violation: the largest KKT violation of the witness.
        distance: the largest |f′(x) − f(x)| over the rows with a cost.
    """

    program: Program
    alpha: Array
    b: Fraction
    spread: Fraction
    violation: Interval
    distance: Interval

    @property
    def cost(self) -> Interval:
        """What a pass must bound."""
        return self.violation + self.distance


def best_witness(
    multipliers: Multipliers, scores: Bounds, b: Fraction, tol: Fraction, effort: Effort
) -> Witness:
    """The cheapest of a few witnesses for a candidate with these scores f(x) and this b."""
    program, residual = multipliers.program, multipliers.residuals(scores)

    def certified(alpha: Array, slopes: Array) -> Witness:
        proposal = balanced(program, alpha, slopes, tol, multipliers.precision)
        return _certified(multipliers, proposal, scores, b, tol, effort)

    found = []
    for snapped, slopes in snappings(multipliers, float_array(residual.lo), tol):
        found.append(plain := certified(snapped, slopes))
        if plain.cost.hi > tol and _is_spoilt_by_its_changes(plain, tol):
            found.append(certified(steadied(multipliers, snapped), slopes))
        if found[-1].cost.hi <= tol:
            break
    return min(found, key=lambda witness: witness.cost.hi)


def _is_spoilt_by_its_changes(witness: Witness, tol: Fraction) -> bool:
    """Whether it might pass, were its scores the candidate's. A pass may take up to 2·tol."""
    return witness.distance.hi > 0 and witness.violation.lo - witness.distance.hi <= 2 * tol


def worst_violations(
    residual: Bounds, *, may_rise: Array, may_fall: Array, hides_spread: bool
) -> tuple[Bounds, Fraction]:
    """Each term's KKT violation, and the spread, which adds to every residual.

    A hidden spread is taken where the largest violation is least, so no other does better.
    """
    spread = _ZERO
    if hides_spread:
        floor = [rational((-residual.hi[may_rise]).max())] if may_rise.any() else []
        ceiling = [-rational(residual.lo[may_fall].max())] if may_fall.any() else []
        spread = sum(floor + ceiling, _ZERO) / max(len(floor + ceiling), 1)
    return violations(residual + spread, may_rise=may_rise, may_fall=may_fall), spread


def _certified(
    multipliers: Multipliers,
    proposal: tuple[Program, Array],
    scores: Bounds,
    b: Fraction,
    tol: Fraction,
    effort: Effort,
) -> Witness:
    """Check the proposed α′ with zero tolerance, and enclose its cost."""
    program, alpha = proposal
    inside = (alpha >= 0).all() and (alpha <= program.caps).all()
    if not inside or program.group_sums(alpha) != program.totals:
        raise AssertionError("a witness must be exactly feasible")
    counted, norms = program.rows[program.costs > 0], multipliers.norms
    rows, steps = _changes(program, multipliers.alpha, alpha)
    bound = _effect_bound(rows, steps, norms, counted)
    if len(rows) > _FEW_CHANGES and bound <= effort.resolution * tol:
        by_w = scores.enclose(Bounds(-np.ones(len(scores)), np.ones(len(scores)))) * bound
    else:
        by_w = _effect(program, rows, steps, effort.arithmetic)
    own_b = b - _middle(by_w[counted]) if program.totals else program.penalised_bias(alpha)
    moved = by_w + (own_b - b)
    violation, spread = worst_violations(
        residuals(program, alpha, margins_of(program, scores + moved, _ZERO)),
        may_rise=alpha < program.caps,
        may_fall=alpha > 0,
        hides_spread=multipliers.hides_spread,
    )
    in_caps = _changes(program, multipliers.program.costs, program.costs)
    distance = abs(moved[counted]).max() if len(counted) else point(0)
    distance += point(_effect_bound(*in_caps, norms, counted))
    return Witness(program, alpha, own_b, spread, violation.max(), distance)


def _changes(program: Program, before: Array, after: Array) -> tuple[Array, Array]:
    """The row of each term whose value differs, and sign·(after − before), exactly."""
    terms = np.flatnonzero(before != after)
    steps = fmpq_array(after[terms]) - fmpq_array(before[terms])
    return program.rows[terms], np.where(program.signs[terms] > 0, steps, -steps)


def _effect(program: Program, rows: Array, steps: Array, arithmetic: Arithmetic) -> Bounds:
    """Σ step_j·K(x, x_j) at each training row x."""
    change = Expansion(program.kernel, take(program.points, rows), steps)
    return change.scores(program.points, arithmetic)


def _effect_bound(rows: Array, steps: Array, norms: Bounds, counted: Array) -> Fraction:
    """A bound on that effect at the counted rows, since |K(x, z)| ≤ ‖φ(x)‖·‖φ(z)‖."""
    if len(rows) == 0 or len(counted) == 0:
        return _ZERO
    return rational((norms[rows] * abs(steps)).sum().hi * norms[counted].max().hi)


def _middle(values: Bounds) -> Fraction:
    """The midrange: taking it away leaves the values least in size. A free bias can do that."""
    return (values.max() + values.min()).mid / 2 if len(values) else _ZERO
