"""The criterion "kkt". A pass needs a witness; a fail needs a breach by the candidate's own α."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Array, nearest_float
from svmref.errors import Undecided
from svmref.judge.answer import read_answer
from svmref.judge.efforts import Effort, efforts, settle
from svmref.judge.evidence import Evidence
from svmref.judge.feasibility import infeasibilities
from svmref.judge.multipliers import Multipliers, read_multipliers
from svmref.judge.verdict import Measurement, Promise, Verdict
from svmref.judge.violation import (
    Conditions,
    clearest_term,
    mean_error,
    own_conditions,
    unlifted_conditions,
    worst_term,
)
from svmref.judge.witness import Witness, best_witness
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation

_OfConditions = Callable[[Evidence, Multipliers, Bounds, Conditions], Measurement]
_NO_WITNESS = (
    "the rows meet their conditions, but alpha is feasible and at its bounds only roughly, "
    "and making it exactly so moves the scores by {:.3g}"
)


def kkt_verdicts(evidence: Evidence, alpha: Array) -> Iterator[Verdict]:
    """The verdicts on α and b, of which the first fail counts."""
    tol = evidence.promise.tol
    multipliers = read_multipliers(evidence.problem, alpha, evidence.promise.precision)
    measures = _Measures(evidence, multipliers)
    # What is left of an infeasibility after this is forgiven if a witness pays for it.
    yield from infeasibilities(multipliers, tol, least_size=multipliers.program.costs.max())
    if not multipliers.program.totals:
        yield settle(evidence, measures.bias, tol)
    verdict = settle(evidence, measures.margin, tol)
    if verdict.status == "fail":  # a plain infeasibility says more than the margins that it spoils
        yield from infeasibilities(multipliers, tol)
    if verdict.status == "inconclusive":
        yield from _other_fails(measures, verdict)
    yield verdict


def witness_of(problem: Formulation, candidate: Candidate, promise: Promise) -> Witness:
    """The cheapest witness that any effort finds, for tests that check a pass by other means."""
    answer = read_answer(problem, candidate, "kkt", promise.precision)
    assert answer.alpha is not None
    evidence = Evidence(problem, answer, promise)
    measures = _Measures(evidence, read_multipliers(problem, answer.alpha, promise.precision))
    found = []
    for effort in efforts(evidence):
        with suppress(OverflowError, Undecided):
            found.append(measures.witness(effort))
            if found[-1].cost.hi <= promise.tol:
                break
    return min(found, key=lambda witness: witness.cost.hi)


@dataclass(frozen=True, eq=False)
class _Measures:
    """The measurements of one candidate, each at a given effort."""

    evidence: Evidence
    multipliers: Multipliers
    _witnesses: dict[Effort, Witness] = field(default_factory=dict)

    def witness(self, effort: Effort) -> Witness:
        if effort not in self._witnesses:
            scores, b = self.evidence.scores(effort.arithmetic), self.evidence.answer.b
            tol = self.evidence.promise.tol
            self._witnesses[effort] = best_witness(self.multipliers, scores, b, tol, effort)
        return self._witnesses[effort]

    def bias(self, _: Effort) -> Measurement:
        """A bias that belongs to no group is part of w(α)."""
        implied = self.multipliers.program.penalised_bias(self.multipliers.alpha)
        detail = "b is not the sum of the coefficients, as a penalised bias requires"
        size = point(abs(self.evidence.answer.b - implied))
        return Measurement("bias", detail, size, allowance=self.evidence.overall_allowance)

    def margin(self, effort: Effort) -> Measurement:
        """The witness's cost; and the candidate's own violation, if that is less, as the breach.

        The term to show is one that the witness could not help, if there is one.
        """
        tol, witness = self.evidence.promise.tol, self.witness(effort)
        worst_of = partial(worst_term, self.evidence, self.multipliers, self._residual(effort))
        worst = worst_of(unlifted_conditions(self.multipliers, witness))
        if worst.value.lo <= tol < witness.cost.hi:
            worst = worst_of(own_conditions(self.multipliers))
        own, cost = worst.value, witness.cost
        if own.hi <= tol and cost.lo > 2 * tol:
            detail = _NO_WITNESS.format(nearest_float(witness.distance.lo))
            worst = replace(worst, detail=detail, row=None, kind="")
        breach = Interval(min(own.lo, cost.lo), min(own.hi, cost.hi))
        return replace(worst, value=cost, breach=breach)

    def unlifted(self, measure: _OfConditions, effort: Effort) -> Measurement:
        """`measure`, on the conditions that the witness could not help."""
        conditions = unlifted_conditions(self.multipliers, self.witness(effort))
        return measure(self.evidence, self.multipliers, self._residual(effort), conditions)

    def _residual(self, effort: Effort) -> Bounds:
        return self.multipliers.residuals(self.evidence.scores(effort.arithmetic))


def _other_fails(measures: _Measures, inconclusive: Verdict) -> Iterator[Verdict]:
    """Where rounding could explain the worst row, it may still not explain something else."""
    tol, cost, allowance = (
        measures.evidence.promise.tol,
        inconclusive.measured,
        inconclusive.allowance,
    )
    if cost is None or allowance is None:
        return
    if cost > tol + allowance:
        yield from infeasibilities(measures.multipliers, Fraction(0))
    for measure in (mean_error, clearest_term):
        verdict = settle(measures.evidence, partial(measures.unlifted, measure), tol)
        if verdict.status == "fail":
            yield verdict
