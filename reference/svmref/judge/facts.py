"""What is known about a model and its problem. Each fact is computed once, when first needed."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np

from svmref.arithmetic.balls import FLOATS, Arithmetic
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Extended, float_array, fmpq_array, is_infinite, rational
from svmref.errors import Undecided
from svmref.judge.allowance import rounding_allowance
from svmref.judge.answer import Model, finite_vector
from svmref.judge.criteria import primal_objective
from svmref.judge.probes import fresh_points
from svmref.kernels.points import Points, as_points, count
from svmref.oracle.goal import is_within
from svmref.oracle.optimum import Optimum
from svmref.oracle.solve import solve
from svmref.problems.problem import Problem

Place: TypeAlias = Literal["training", "between", "beyond"]
"""The training points, or one of the two sets of fresh points."""

DECISION = "decision function"
USUAL_RTOL = Fraction(1, 10**9)


@dataclass(frozen=True, eq=False)
class Facts:
    """Scores, objectives, optima and allowances."""

    problem: Problem
    model: Model
    precision: str
    given_allowance: Fraction | None = None
    _optima: dict[Fraction, Optimum] = field(default_factory=dict)
    _scores: dict[tuple[str, Place, Arithmetic | None], Bounds] = field(default_factory=dict)
    _allowances: dict[Place, float] = field(default_factory=dict)

    def inputs(self, place: Place) -> Any:
        """The points in the form in which the solver got X."""
        if place == "training":
            return self.problem.X
        return fresh_points(self.problem, self.precision, beyond=place == "beyond")

    def points(self, place: Place) -> Points:
        """The points in the form that the kernel reads."""
        if place == "training":
            return self.problem.points
        return as_points(self.problem.kernel, self.inputs(place), like=self.problem.points)

    def scores(self, form: str, place: Place, arithmetic: Arithmetic) -> Bounds:
        """f(x) by the named form of the model."""
        key = (form, place, None if form == DECISION else arithmetic)
        if key not in self._scores:
            self._scores[key] = (
                self._call_decision(place)
                if form == DECISION
                else self.model.forms[form].scores(self.points(place), arithmetic) + self.model.b
            )
        scores = self._scores[key]
        return scores if arithmetic == FLOATS else scores.exactly()

    def margins(self, arithmetic: Arithmetic) -> Bounds:
        """y·f(x) on the training rows, by the form that is judged."""
        form = next(iter(self.model.forms))
        return self.scores(form, "training", arithmetic).signed(self.problem.y)

    def objective(self, arithmetic: Arithmetic, tol: Fraction, raised_by: Extended = 0) -> Interval:
        """The model's primal objective, if each of its margins were higher by `raised_by`."""
        form = next(iter(self.model.forms.values()))
        squared_norm = (form.scores(form.centres, arithmetic) * form.coefficients).sum()
        if self.problem.bias == "penalized":
            squared_norm += point(self.model.b**2)
        margins = self.margins(arithmetic) + raised_by
        return primal_objective(self.problem, margins, squared_norm, tol)

    def optimum(self, rtol: Fraction = USUAL_RTOL) -> Optimum:
        """An optimum within rtol, or else the best that can be had."""
        for optimum in self._optima.values():
            if is_within(optimum.objective, rtol):
                return optimum
        if rtol not in self._optima:
            try:
                self._optima[rtol] = solve(self.problem, rtol=rtol)
            except Undecided as error:
                if error.best is None:
                    raise
                self._optima[rtol] = error.best
        return self._optima[rtol]

    def allowance(self, place: Place = "training") -> Extended:
        """A. The certified α and b stand in where the candidate has none. α counts up to C."""
        if self.given_allowance is not None:
            return self.given_allowance
        if place not in self._allowances:
            alpha = self.optimum().alpha if self.model.alpha is None else self.model.alpha
            alpha = np.minimum(np.abs(float_array(alpha)), float_array(self.problem.caps))
            b = self.model.b if self.model.forms else self.optimum().certificate.b
            points = self.points(place)
            allowance = rounding_allowance(self.problem, alpha, b, self.precision, points)
            self._allowances[place] = allowance
        allowance = self._allowances[place]
        return allowance if is_infinite(allowance) else rational(allowance)

    def _call_decision(self, place: Place) -> Bounds:
        assert self.model.decision is not None
        inputs = self.inputs(place)
        scores = self.model.decision(list(inputs) if isinstance(inputs, tuple) else inputs.copy())
        values = finite_vector(scores, "the decision function's result", count(self.points(place)))
        values = fmpq_array(values) if values.dtype == object else values
        return Bounds(values, values)
