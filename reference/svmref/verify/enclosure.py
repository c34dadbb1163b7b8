"""Everything that a feasible α establishes about the optimum of a `Program`."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, around_zero, point, square_root
from svmref.arithmetic.rationals import Array, Extended, fmpq_array, is_infinite, rational
from svmref.errors import InvalidCertificate
from svmref.kernels.products import weighted_sum
from svmref.problems.program import Program
from svmref.verify.biases import greatest_bias, kinks_of, least_bias
from svmref.verify.duality import dual_objective, stretched_gap, term_gaps
from svmref.verify.kkt import margins_of
from svmref.verify.precomputed import require_psd
from svmref.verify.scores import Expansion, expansion_from, expansion_of, widened

_ZERO = Fraction(0)


@dataclass(frozen=True, eq=False)
class ScoredPoint:
    """A feasible α of a legal program, and a w with its score on each row. See `scored_point`.

    Attributes:
        own_w: None where w is w(α); else the vector that was given in its place.
    """

    program: Program
    alpha: Array
    own_w: Array | None
    w: Expansion
    arithmetic: Arithmetic
    scores: Bounds


@dataclass(frozen=True, eq=False)
class Enclosure:
    """Certified bounds on the optimum. See `enclose`.

    Attributes:
        objective: contains the optimal objective.
        squared_norm: contains ‖w‖² for the w that was scored.
        radius: ‖w − w*‖ ≤ radius, since primal and dual both worsen by at least ½‖w − w*‖².
    """

    at: ScoredPoint
    b: Fraction
    spread: Fraction
    margins: Bounds
    objective: Interval
    squared_norm: Interval
    radius: Fraction

    @cached_property
    def optimal_scores(self) -> Bounds:
        """⟨w*, φ(x)⟩ for each training row."""
        program = self.at.program
        return widened(self.at.scores, program.kernel, program.points, self.radius)

    @cached_property
    def biases(self) -> tuple[Interval, ...]:
        """Every optimal bias of each group, or the one b. At radius 0 it is exactly their set."""
        program, kinks = self.at.program, self._kinks
        return tuple(
            Interval(least_bias(program, g, kinks.lo), greatest_bias(program, g, kinks.hi))
            for g in range(len(program.totals))
        ) or (point(self.b) + around_zero(self.radius * program.constant),)

    @cached_property
    def inner_biases(self) -> tuple[tuple[Extended, Extended], ...]:
        """For each of `biases`, (u, v): some optimal bias is ≤ u, and some optimal bias is ≥ v."""
        program, kinks = self.at.program, self._kinks
        return tuple(
            (least_bias(program, g, kinks.hi), greatest_bias(program, g, kinks.lo))
            for g in range(len(program.totals))
        ) or ((self.biases[0].hi, self.biases[0].lo),)

    @cached_property
    def _kinks(self) -> Bounds:
        return kinks_of(self.at.program, self.optimal_scores)

    @cached_property
    def norm(self) -> Interval:
        """Contains ‖w*‖."""
        lo = square_root(max(self.squared_norm.lo, _ZERO)).lo - self.radius
        return Interval(max(lo, _ZERO), square_root(self.squared_norm.hi).hi + self.radius)


def scored_point(
    program: Program, alpha: Array, arithmetic: Arithmetic, own_w: Array | None = None
) -> ScoredPoint:
    """Check the kernel, and α with zero tolerance; then score the training rows."""
    require_psd(program)
    require_terms(alpha < 0, "alpha[{}] is negative")
    require_terms(alpha > program.caps, "alpha[{}] is above its C")
    for found, total in zip(program.group_sums(alpha), program.totals, strict=True):
        if found != total:
            raise InvalidCertificate(f"Σ alpha·y is not {total}, as a free bias requires")
    if arithmetic.kind == "exact" and not program.kernel.is_rational:
        raise InvalidCertificate("a Gaussian kernel cannot be evaluated exactly")
    w = expansion_of(program, alpha) if own_w is None else expansion_from(own_w, program.points)
    return ScoredPoint(program, alpha, own_w, w, arithmetic, w.scores(program.points, arithmetic))


def enclose(at: ScoredPoint, b: Fraction, spread: Fraction = _ZERO) -> Enclosure:
    """D(α) ≤ optimum ≤ D(α) + gap."""
    program, alpha = at.program, at.alpha
    _require_biases(at, b, spread)
    margins = margins_of(program, at.scores, b, spread)
    # Σ α·m is ⟨w(α), w⟩ + Σ total·b_group, where w includes the constant feature's weight b.
    support: Array = alpha != 0
    paid = sum(t * bias for t, bias in zip(program.totals, (b + spread, b - spread), strict=False))
    product = (margins[support] * alpha[support]).sum() - point(paid)
    if at.own_w is None:
        norm = dual_norm = product
        gap = stretched_gap(program, alpha, margins, norm)
    else:
        norm, distance = _norm_and_distance(at, at.own_w, b)
        dual_norm = product * Fraction(2) - norm + point(distance)
        gap = (point(distance / 2) + Interval(0, term_gaps(program, alpha, margins))).hi
    if is_infinite(gap):
        raise InvalidCertificate("the model does not separate the rows with C = inf")
    value = dual_objective(program, alpha, dual_norm, margins)
    floor = -math.inf if any(program.totals) else _ZERO  # without totals, α = 0 is feasible
    objective = Interval(max(value.lo, floor), value.hi + gap)
    norm -= point(program.constant * b**2)
    return Enclosure(at, b, spread, margins, objective, norm, rational(square_root(2 * gap).hi))


def _require_biases(at: ScoredPoint, b: Fraction, spread: Fraction) -> None:
    """Only a group's bias is free. The constant feature's weight is part of w."""
    program = at.program
    if spread != 0 and len(program.totals) != 2:
        raise InvalidCertificate("the spread is not 0, in a problem without two groups")
    if not program.totals and not program.constant and b != 0:
        raise InvalidCertificate("b is not 0, in a problem without bias")
    if program.constant and at.own_w is None and b != program.penalised_bias(at.alpha):
        raise InvalidCertificate("b is not Σ alpha·y, as a penalised bias requires")


def _norm_and_distance(at: ScoredPoint, own_w: Array, b: Fraction) -> tuple[Interval, Fraction]:
    """‖w‖² and ‖w − w(α)‖², exactly, each with the constant feature."""
    program, w = at.program, fmpq_array(own_w)
    dual = expansion_of(program, at.alpha)
    difference = w.copy()
    for column, value in weighted_sum(dual.centres, fmpq_array(dual.coefficients)).items():
        difference[column] -= value
    in_bias = program.constant * (b - program.penalised_bias(at.alpha)) ** 2
    norm = rational(w @ w) + program.constant * b**2
    return point(norm), rational(difference @ difference) + in_bias


def require_terms(broken: Array, message: str) -> None:
    """Reject with `message`, filled in with the first broken term, if there is one."""
    if broken.any():
        raise InvalidCertificate(message.format(int(np.argmax(broken))))
