"""One candidate on trial: measure each condition, more and more tightly, until it is settled."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from svmref.arithmetic.balls import BALLS, EXACT, FLOATS, Arithmetic
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Array, Extended, exact_sum, is_infinite
from svmref.errors import NotSeparable, Undecided
from svmref.judge import criteria
from svmref.judge.answer import Broken, Model, read_model
from svmref.judge.facts import DECISION, Facts, Place
from svmref.judge.multipliers import balance_verdict, box_verdict, reaches
from svmref.judge.verdict import Criterion, Measurement, Verdict, grade, verdict_on
from svmref.oracle.optimum import enclosure_of
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem
from svmref.verify.psd.shift import repair_effect
from svmref.verify.scores import expansion_of, widened

_COMPARED: tuple[Place, ...] = ("training", "beyond")
_EXTRAPOLATION = 10
"""Outside the data a small error grows, so there scores get so many times the tolerance."""
_TINY_WORK = 500
"""Up to so many kernel values, rationals or balls are as quick as floats."""


@dataclass(frozen=True)
class Effort:
    """The arithmetic in which a candidate is measured, and how tight an optimum it is held to."""

    arithmetic: Arithmetic
    rtol: Fraction


Measure = Callable[[Effort], tuple[Measurement, Callable[[], Extended]]]
"""A measurement, and a way to get its rounding allowance if that is needed."""


def judge(
    problem: Problem,
    candidate: Candidate,
    criterion: Criterion,
    tol: Fraction,
    precision: str,
    allowance: Fraction | None = None,
) -> Verdict:
    """The first fail; else the first inconclusive; else the criterion's own pass."""
    seen = []
    try:
        model = read_model(problem, candidate, criterion, precision)
        for verdict in Trial(
            Facts(problem, model, precision, allowance), criterion, tol
        ).verdicts():
            if verdict.status == "fail":
                return verdict
            seen.append(verdict)
    except Broken as error:
        condition, detail = error.condition, error.detail
    except NotSeparable as error:
        condition, detail = "separability", f"there is no optimum, since {error}"
    else:
        main = (verdict for verdict in seen if verdict.condition not in ("bias", "consistency"))
        return next(chain((verdict for verdict in seen if not verdict), main))
    return Verdict(status="fail", criterion=criterion, condition=condition, detail=detail)


@dataclass(frozen=True, eq=False)
class Trial:
    """The conditions on one model."""

    facts: Facts
    criterion: Criterion
    tol: Fraction

    @property
    def problem(self) -> Problem:
        return self.facts.problem

    @property
    def model(self) -> Model:
        return self.facts.model

    def verdicts(self) -> Iterator[Verdict]:
        """One verdict for each condition that applies, the cheapest first."""
        if self.problem.bias == "none" and self.model.b != 0:
            size = point(abs(self.model.b))
            measurement = Measurement("bias", "b is not 0, in a problem without bias", size)
            yield verdict_on(self.criterion, "fail", measurement, 0)
        if self.criterion == "kkt" and self.model.alpha is not None:
            yield from self._kkt(self.model.alpha)
        elif self.criterion == "gap":
            yield self._gap()
        else:
            yield self._settle(partial(self._decision, "between"))
            if self.problem.kernel.domain == "vectors":
                wider = replace(self, tol=_EXTRAPOLATION * self.tol)
                yield wider._settle(partial(wider._decision, "beyond"))
        first, *others = [*self.model.forms, *([DECISION] if self.model.decision else [])]
        for other in others:
            for place in _COMPARED:
                yield self._settle(partial(self._consistency, (first, other), place))

    def _kkt(self, alpha: Array) -> Iterator[Verdict]:
        problem = self.problem
        strict, lenient = reaches(problem, alpha, self.tol, self.facts.precision)
        box = box_verdict(problem, alpha, strict, lenient)
        balance = balance_verdict(problem, alpha, self.facts.precision)
        yield from (verdict for verdict in (box, balance) if verdict is not None)
        if problem.bias == "penalized":
            size = point(abs(self.model.b - exact_sum(problem.program.signed(alpha))))
            detail = "b is not the sum of alpha·y, as a penalised bias requires"
            yield self._settle(lambda _: (Measurement("bias", detail, size), self.facts.allowance))

        def measure(effort: Effort) -> tuple[Measurement, Callable[[], Extended]]:
            margins = self.facts.margins(effort.arithmetic)
            return criteria.kkt_violation(
                problem, alpha, margins, strict, lenient
            ), self.facts.allowance

        yield self._settle(measure)

    def _gap(self) -> Verdict:
        found: dict[str, Any] = {}

        def measure(effort: Effort) -> tuple[Measurement, Callable[[], Extended]]:
            optimum = self.facts.optimum(effort.rtol).objective
            objective = self.facts.objective(effort.arithmetic, self.tol)
            found.update(objective=objective, optimum=optimum)
            excess = criteria.objective_excess(objective, optimum)
            allowance = partial(self._gap_allowance, effort, excess)
            if not is_infinite(objective.lo):
                detail = f"the objective's {'absolute' if optimum.hi == 0 else 'relative'} excess"
                return Measurement("objective", f"{detail} over the optimum", excess), allowance
            margins = self.facts.margins(effort.arithmetic)
            hard = np.flatnonzero(self.problem.is_hard)
            row = int(hard[np.argmin(margins.hi[hard])])
            detail = f"C is infinite, and the margin y·f(x) is only {float(margins.at(row)):.10g}"
            return Measurement("objective", detail, excess, row), allowance

        return replace(self._settle(measure), **found)

    def _gap_allowance(self, effort: Effort, excess: Interval) -> Extended:
        """A, plus the part of the excess that would go if every margin were higher by A."""
        rounding = self.facts.allowance()
        if is_infinite(rounding):
            return rounding
        objective = self.facts.objective(effort.arithmetic, self.tol, raised_by=rounding)
        rest = criteria.objective_excess(objective, self.facts.optimum(effort.rtol).objective).lo
        if is_infinite(excess.lo):
            return rounding if is_infinite(rest) else math.inf
        return rounding + max(excess.lo - rest, 0)

    def _decision(self, place: Place, effort: Effort) -> tuple[Measurement, Callable[[], Extended]]:
        enclosure = enclosure_of(self.facts.optimum(effort.rtol))
        name = DECISION if self.model.decision else next(iter(self.model.forms))
        scores, optimal = (
            self.facts.scores(name, "training", effort.arithmetic),
            enclosure.optimal_scores,
        )
        if self.problem.kernel.domain == "gram":  # a fresh row does not tell its own K(z, z)
            return criteria.score_distance(scores, optimal, enclosure), self.facts.allowance
        points, dual = self.facts.points(place), enclosure.at
        fresh = expansion_of(self.problem.program, dual.alpha).scores(points, dual.arithmetic)
        optimal = criteria.joined(
            optimal, widened(fresh, self.problem.kernel, points, enclosure.radius)
        )
        scores = criteria.joined(scores, self.facts.scores(name, place, effort.arithmetic))
        measurement = criteria.score_distance(scores, optimal, enclosure)
        if measurement.row is not None and measurement.row >= self.problem.n:
            measurement = self._at_fresh_point(measurement, place, measurement.row - self.problem.n)
        return measurement, lambda: max(self.facts.allowance(), self.facts.allowance(place))

    def _consistency(
        self, names: tuple[str, str], place: Place, effort: Effort
    ) -> tuple[Measurement, Callable[[], Extended]]:
        first, second = (self.facts.scores(name, place, effort.arithmetic) for name in names)
        measurement = criteria.disagreement(names, first, second)
        if place != "training":
            measurement = self._at_fresh_point(measurement, place, measurement.row or 0)
        return measurement, lambda: max(self.facts.allowance(), self.facts.allowance(place))

    def _settle(self, measure: Measure) -> Verdict:
        reason = "the measurement is too close to a threshold to tell"
        last = None
        for effort in self._efforts():
            try:
                last, allowance = measure(effort)
                verdict = grade(self.criterion, last, self.tol, allowance)
            except OverflowError:
                continue
            except Undecided as error:
                reason = str(error)
                break
            if verdict is not None:
                return self._unless_repair_decides(verdict)
        if last is None:
            return Verdict(
                status="inconclusive",
                criterion=self.criterion,
                condition="undecided",
                detail=reason,
            )
        last = replace(last, detail=f"{last.detail}; {reason}")
        return verdict_on(self.criterion, "inconclusive", last, self.tol)

    def _unless_repair_decides(self, verdict: Verdict) -> Verdict:
        """The solver saw a precomputed K as it was given, and was measured on a repaired one.

        A KKT fail already allows for the difference. Nothing else does if it is above tol.
        """
        if self.problem.kernel.domain != "gram" or verdict.condition in ("bias", "consistency"):
            return verdict
        if self.criterion == "kkt" and verdict.status == "fail":
            return verdict
        alphas = [] if self.model.alpha is None else [self.model.alpha]
        alphas += [] if self.criterion == "kkt" else [self.facts.optimum().alpha]
        effect = max(repair_effect(self.problem.program, alpha) for alpha in alphas)
        if effect <= self.tol:
            return verdict
        detail = f"making the Gram matrix positive semidefinite moves scores by {effect:.3g}"
        return replace(verdict, status="inconclusive", detail=f"{verdict.detail}; but {detail}")

    def _efforts(self) -> Iterator[Effort]:
        work = max(
            (form.work(self.problem.points) for form in self.model.forms.values()), default=0
        )
        precise = EXACT if self.problem.kernel.is_rational else BALLS
        yield Effort(FLOATS if work > _TINY_WORK else precise, Fraction(1, 10**9))
        yield Effort(FLOATS if work > _TINY_WORK else precise, Fraction(1, 10**12))
        yield Effort(precise, Fraction(1, 10**30))
        if precise == BALLS:
            yield Effort(Arithmetic("balls", 1024), Fraction(1, 10**200))

    def _at_fresh_point(self, measurement: Measurement, place: Place, index: int) -> Measurement:
        inputs = self.facts.inputs(place)
        z = inputs[index] if isinstance(inputs, list | np.ndarray) else None
        shown = repr(z.tolist() if isinstance(z, np.ndarray) else z)
        where = (
            f"the fresh point {shown}" if z is not None and len(shown) < 120 else "a fresh point"
        )
        return replace(measurement, row=None, detail=f"at {where}, {measurement.detail}")
