"""A certified optimum, and what can be read off it."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from svmref.arithmetic.arrays import frozen
from svmref.arithmetic.balls import BALLS, EXACT, FLOATS
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import (
    Array,
    float_array,
    float_down,
    float_up,
    fmpq_array,
    nearest_float,
    to_fmpq,
)
from svmref.kernels import Linear
from svmref.kernels.points import GramRows, Points, as_points
from svmref.kernels.products import weighted_sum
from svmref.problems.certificates import OptimumCertificate
from svmref.problems.problem import Problem
from svmref.verify.enclosure import Enclosure
from svmref.verify.scores import Expansion, expansion_of, widened

_CHEAP_PAIRS = 20_000
"""Up to so many kernel values, scores are computed in the certificate's own arithmetic."""
_TIGHT = 2.0**-36


@dataclass(frozen=True, eq=False, repr=False)
class Optimum:
    """The result of `solve`. Intervals are certified; floats are roundings of the certificate."""

    certificate: OptimumCertificate
    _enclosure: Enclosure = field(repr=False)

    @property
    def problem(self) -> Problem:
        """The problem that was certified, with its shift."""
        return self.certificate.problem

    @property
    def objective(self) -> Interval:
        """Contains the optimal objective; a point where it is known exactly."""
        return self.certificate.objective

    @property
    def bias(self) -> Interval:
        """Contains every optimal bias; exactly their set where the objective is exact."""
        return self._enclosure.bias

    @property
    def margin(self) -> Interval | None:
        """Contains 1/‖w‖; None where w = 0."""
        return self._enclosure.margin

    @property
    def shift(self) -> Fraction:
        """The ε that made a precomputed kernel (K + Kᵀ)/2 + εI positive semidefinite; else 0."""
        return self.problem.shift

    @property
    def b(self) -> float:
        """One optimal bias: the middle of their interval, or its one finite end."""
        return nearest_float(self.certificate.b)

    @cached_property
    def alpha(self) -> Array:
        """One optimal α, in float64. The certificate has its exact values."""
        alpha, caps = float_array(self.certificate.alpha), float_array(self.problem.caps)
        if self.certificate.arithmetic != EXACT:  # making Σαy 0 in floats takes α just off C
            reach = np.minimum(math.ulp(alpha.max()), 1e-9 * np.where(caps < math.inf, caps, 0))
            alpha = np.where(alpha > caps - reach, caps, alpha)
        return frozen(alpha)

    @cached_property
    def w(self) -> Array | None:
        """Σ α_i y_i x_i in float64 for the linear kernel; None for any other."""
        if self.problem.kernel != Linear():
            return None
        w = np.zeros(self.problem.X.shape[1])
        exact = weighted_sum(self._expansion.centres, fmpq_array(self._expansion.coefficients))
        w[list(exact)] = [nearest_float(value) for value in exact.values()]
        return frozen(w)

    def decision_function(self, Z: Any) -> Array:
        """f(z) = Σ α_i y_i K(x_i, z) + b for each row z of Z, in float64."""
        scores = self._scores(self._points(Z))
        middles: Any = scores.lo / 2 + scores.hi / 2
        if scores.is_exact:
            return float_array(middles + to_fmpq(self.certificate.b))
        with np.errstate(over="ignore"):
            return np.asarray(middles + self.b)

    def decision_bounds(self, Z: Any) -> list[Interval]:
        """For each row z of Z, an interval that holds f(z) for the optimal w and every optimal b.

        The ends are floats, and hold `decision_function(Z)` too. A precomputed row that is no
        training row has unbounded ends unless the optimum is exact, as K(z, z) is unknown.
        """
        points = self._points(Z)
        scores, radius = self._scores(points), self._enclosure.radius
        if isinstance(points, GramRows) and radius > 0:
            optimal = self._known_rows(points, scores)
        else:
            scores = widened(scores, self.problem.kernel, points, radius)
            optimal = [scores.at(row) for row in range(len(scores))]
        bias = _hull(self.bias, point(self.certificate.b))
        bias = bias if scores.is_exact else _hull(bias, point(self.b))
        totals = (interval + bias for interval in optimal)
        return [Interval(float_down(total.lo), float_up(total.hi)) for total in totals]

    def _known_rows(self, points: GramRows, scores: Bounds) -> list[Interval]:
        training = {tuple(row): i for i, row in enumerate(self.problem.X.tolist())}
        rows = [training.get(tuple(row)) for row in points.matrix.tolist()]
        return [
            Interval(-math.inf, math.inf)
            if row is None
            else _hull(self._enclosure.optimal_scores.at(row), scores.at(i))
            for i, row in enumerate(rows)
        ]

    def _points(self, Z: Any) -> Points:
        return as_points(self.problem.kernel, Z, "Z", like=self.problem.points)

    @cached_property
    def _expansion(self) -> Expansion:
        return expansion_of(self.problem, self.certificate.alpha)

    def _scores(self, points: Points) -> Bounds:
        """Floats for a large batch, unless they lose digits that the certificate has."""
        arithmetic = self.certificate.arithmetic
        if arithmetic == FLOATS or self._expansion.work(points) > _CHEAP_PAIRS:
            try:
                scores = self._expansion.scores(points, FLOATS)
                loose = scores.hi - scores.lo > _TIGHT * np.maximum(1, abs(scores.hi + self.b))
                if arithmetic == FLOATS or not loose.any():
                    return scores
            except OverflowError:
                arithmetic = BALLS if arithmetic == FLOATS else arithmetic
        return self._expansion.scores(points, arithmetic)

    def __repr__(self) -> str:
        return f"<Optimum objective={self.objective} bias={self.bias} margin={self.margin}>"


def enclosure_of(optimum: Optimum) -> Enclosure:
    """The checker's own result, for the rest of the oracle."""
    return optimum._enclosure


def _hull(a: Interval, b: Interval) -> Interval:
    return Interval(min(a.lo, b.lo), max(a.hi, b.hi))
