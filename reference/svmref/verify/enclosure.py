"""Everything that a feasible α establishes about the optimum."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, around_zero, point, square_root
from svmref.arithmetic.rationals import Array, Extended, is_infinite, rational
from svmref.errors import InvalidCertificate
from svmref.problems.problem import Problem
from svmref.verify.biases import greatest_bias, least_bias
from svmref.verify.duality import dual_objective, duality_gap, imbalance, squared_norm
from svmref.verify.kkt import margins_of
from svmref.verify.psd.shift import require_legal_kernel
from svmref.verify.scores import expansion_of, widened


@dataclass(frozen=True, eq=False)
class DualPoint:
    """A feasible α of a legal problem, with the scores ⟨w(α), φ(x_i)⟩. See `dual_point`."""

    problem: Problem
    alpha: Array
    arithmetic: Arithmetic
    scores: Bounds


@dataclass(frozen=True, eq=False)
class Enclosure:
    """Certified bounds on the optimum. See `enclose`.

    Attributes:
        objective: contains the optimal objective.
        radius: ‖w(α) − w*‖ ≤ radius, since the dual falls by at least ½‖w(α) − w*‖².
    """

    dual: DualPoint
    b: Fraction
    margins: Bounds
    objective: Interval
    radius: Fraction

    @cached_property
    def optimal_scores(self) -> Bounds:
        """⟨w*, φ(x_i)⟩ for each training row."""
        problem = self.dual.problem
        return widened(self.dual.scores, problem.kernel, problem.points, self.radius)

    @cached_property
    def bias(self) -> Interval:
        """Contains every optimal bias. At radius 0 it is exactly their set."""
        problem = self.dual.problem
        if problem.bias == "free":
            targets = self._targets
            return Interval(least_bias(problem, targets.lo), greatest_bias(problem, targets.hi))
        return point(self.b) + around_zero(self.radius if problem.bias == "penalized" else 0)

    @cached_property
    def inner_bias(self) -> tuple[Extended, Extended]:
        """(u, v), in either order: some optimal bias is ≤ u, and some optimal bias is ≥ v."""
        problem = self.dual.problem
        if problem.bias != "free":
            return self.bias.hi, self.bias.lo
        return least_bias(problem, self._targets.hi), greatest_bias(problem, self._targets.lo)

    @cached_property
    def _targets(self) -> Bounds:
        return -self.optimal_scores + self.dual.problem.y.astype(np.float64)

    @cached_property
    def norm(self) -> Interval:
        """Contains ‖w*‖."""
        square = squared_norm(self.dual.alpha, self.margins)
        if self.dual.problem.bias == "penalized":
            square -= point(self.b**2)
        lo = square_root(max(square.lo, Fraction(0))).lo - self.radius
        return Interval(max(lo, Fraction(0)), square_root(square.hi).hi + self.radius)

    @property
    def margin(self) -> Interval | None:
        """Contains 1/‖w*‖; None if w* is certainly 0."""
        if self.norm.hi == 0:
            return None
        return Interval(1 / self.norm.hi, math.inf if self.norm.lo == 0 else 1 / self.norm.lo)


def dual_point(problem: Problem, alpha: Array, arithmetic: Arithmetic) -> DualPoint:
    """Check the kernel, and α with zero tolerance; then score the training rows."""
    require_legal_kernel(problem)
    require_rows(alpha < 0, "alpha[{}] is negative")
    require_rows(alpha > problem.caps, "alpha[{}] is above its C")
    if problem.bias == "free" and imbalance(problem, alpha) != 0:
        raise InvalidCertificate("Σ alpha·y is not 0, as a free bias requires")
    if arithmetic.kind == "exact" and not problem.kernel.is_rational:
        raise InvalidCertificate("a Gaussian kernel cannot be evaluated exactly")
    scores = expansion_of(problem, alpha).scores(problem.points, arithmetic)
    return DualPoint(problem, alpha, arithmetic, scores)


def enclose(dual: DualPoint, b: Fraction) -> Enclosure:
    """D(α) ≤ optimum ≤ D(α) + gap."""
    problem, alpha = dual.problem, dual.alpha
    if problem.bias == "none" and b != 0:
        raise InvalidCertificate("b is not 0, in a problem without bias")
    if problem.bias == "penalized" and b != imbalance(problem, alpha):
        raise InvalidCertificate("b is not Σ alpha·y, as a penalised bias requires")
    margins = margins_of(problem, dual.scores, b)
    gap = duality_gap(problem, alpha, margins)
    if is_infinite(gap):
        raise InvalidCertificate("the model does not separate the rows with C = inf")
    value = dual_objective(problem, alpha, margins)
    objective = Interval(max(value.lo, Fraction(0)), value.hi + gap)
    return Enclosure(dual, b, margins, objective, rational(square_root(2 * gap).hi))


def require_rows(broken: Array, message: str) -> None:
    """Reject with `message`, filled in with the first broken row, if there is one."""
    if broken.any():
        raise InvalidCertificate(message.format(int(np.argmax(broken))))
