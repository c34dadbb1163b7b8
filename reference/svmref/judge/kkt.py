"""The criterion "kkt". A pass needs a witness; a fail needs a breach by the candidate's own α."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.errors import Undecided
from svmref.judge.answer import read_answer
from svmref.judge.efforts import Effort, efforts, settle
from svmref.judge.evidence import SAMPLED_ROWS, Evidence, sample_of
from svmref.judge.feasibility import infeasibilities
from svmref.judge.multipliers import Multipliers, read_multipliers
from svmref.judge.verdict import Measurement, Promise, Verdict
from svmref.judge.witness import Witness, best_witness, worst_violations
from svmref.judge.wording import term_in_words
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation
from svmref.verify.kkt import margins_of, residuals

_NO_WITNESS = (
    "the rows meet their conditions, but alpha is feasible and at its bounds only roughly, "
    "and making it exactly so moves the scores by {:.3g}"
)


def kkt_verdicts(evidence: Evidence, alpha: Array) -> Iterator[Verdict]:
    """The verdicts on α and b. A small infeasibility is forgiven if a witness pays for it."""
    tol = evidence.promise.tol
    multipliers = read_multipliers(evidence.problem, alpha, evidence.promise.precision)
    yield from infeasibilities(multipliers, tol, least_size=multipliers.program.costs.max())
    if not multipliers.program.totals:
        yield settle(evidence, lambda _: _bias_mismatch(evidence, multipliers), tol)
    witnessed = cache(partial(_witness, evidence, multipliers))
    verdict = settle(evidence, lambda e: _measure(evidence, multipliers, witnessed(e), e), tol)
    if verdict.status == "fail":  # a plain infeasibility says more than the margins that it spoils
        yield from infeasibilities(multipliers, tol)
    elif verdict.allowance is not None and verdict.measured is not None and not verdict:
        if verdict.measured > tol + verdict.allowance:  # no witness, and rounding is no excuse
            yield from infeasibilities(multipliers, Fraction(0))
        shared = settle(
            evidence, lambda e: _shared_error(evidence, multipliers, witnessed(e), e), tol
        )
        yield from [shared] if shared.status == "fail" else []
    yield verdict


def witness_of(problem: Formulation, candidate: Candidate, promise: Promise) -> Witness:
    """The cheapest witness that any effort finds, for tests that check a pass by other means."""
    answer = read_answer(problem, candidate, "kkt", promise.precision)
    assert answer.alpha is not None
    evidence = Evidence(problem, answer, promise)
    multipliers = read_multipliers(problem, answer.alpha, promise.precision)
    found = []
    for effort in efforts(evidence):
        with suppress(OverflowError, Undecided):
            found.append(_witness(evidence, multipliers, effort))
            if found[-1].cost.hi <= promise.tol:
                break
    return min(found, key=lambda witness: witness.cost.hi)


def _witness(evidence: Evidence, multipliers: Multipliers, effort: Effort) -> Witness:
    scores = evidence.scores(effort.arithmetic)
    return best_witness(multipliers, scores, evidence.answer.b, evidence.promise.tol, effort)


def _bias_mismatch(evidence: Evidence, multipliers: Multipliers) -> Measurement:
    """A bias that belongs to no group is part of w(α)."""
    size = point(abs(evidence.answer.b - multipliers.program.penalised_bias(multipliers.alpha)))
    detail = "b is not the sum of the coefficients, as a penalised bias requires"
    return Measurement(
        "bias", detail, size, allowance=lambda: evidence.overall_allowance(np.zeros(0))
    )


def _measure(
    evidence: Evidence, multipliers: Multipliers, witness: Witness, effort: Effort
) -> Measurement:
    """The witness's cost; and the candidate's own violation, if that is less, as the breach.

    The term to show is one that the witness could not help by moving its α, if there is one.
    """
    tol, residual = evidence.promise.tol, _residuals(evidence, multipliers, effort)
    worst = _worst_term(evidence, multipliers, residual, *_unsnapped(multipliers, witness))
    if worst.value.lo <= tol < witness.cost.hi:
        conditions = multipliers.clearly_below_cap, multipliers.clearly_above_zero
        worst = _worst_term(evidence, multipliers, residual, *conditions)
    own, cost = worst.value, witness.cost
    if own.hi <= tol and cost.lo > 2 * tol:
        detail = _NO_WITNESS.format(nearest_float(witness.distance.lo))
        worst = replace(worst, detail=detail, row=None, kind="")
    return replace(worst, value=cost, breach=Interval(min(own.lo, cost.lo), min(own.hi, cost.hi)))


def _residuals(evidence: Evidence, multipliers: Multipliers, effort: Effort) -> Bounds:
    margins = margins_of(multipliers.program, evidence.scores(effort.arithmetic), Fraction(0))
    return residuals(multipliers.program, multipliers.alpha, margins)


def _unsnapped(multipliers: Multipliers, witness: Witness) -> tuple[Array, Array]:
    """The terms below their caps, and those above 0, in the candidate and in its witness alike."""
    return (
        multipliers.clearly_below_cap & (witness.alpha < witness.program.caps),
        multipliers.clearly_above_zero & (witness.alpha > 0),
    )


def _worst_term(
    evidence: Evidence, multipliers: Multipliers, residual: Bounds, may_rise: Array, may_fall: Array
) -> Measurement:
    """The largest violation of these conditions.

    Its allowance is that of the worst rows, and of the support vectors, from which b is computed.
    """
    violation, spread = worst_violations(
        residual, may_rise=may_rise, may_fall=may_fall, hides_spread=multipliers.hides_spread
    )
    value, rows = violation.max(), multipliers.program.rows
    sizes = violation.lo if value.lo > 0 else violation.hi
    term, ranked = int(np.argmax(sizes)), np.argsort(-float_array(sizes))[:SAMPLED_ROWS]
    support = may_fall & may_rise if (may_fall & may_rise).any() else may_fall
    sample = rows[
        np.concatenate([[term], ranked[sizes[ranked] > 0], sample_of(np.flatnonzero(support))])
    ]
    found = Measurement("margin", "", value, allowance=lambda: evidence.allowance(sample).one)
    if value.hi == 0:
        return replace(found, detail="every row meets its KKT condition")
    kind = "at zero" if not may_fall[term] else "free" if may_rise[term] else "at cap"
    detail = term_in_words(evidence.problem, multipliers, term, residual.at(term), spread)
    return replace(found, detail=detail, row=int(rows[term]), kind=kind)


def _shared_error(
    evidence: Evidence, multipliers: Multipliers, witness: Witness, effort: Effort
) -> Measurement:
    """The mean error in the scores of the free terms, each of which is within tol if all is well.

    Rounding differs from row to row and mostly cancels in a mean, while a wrong b moves all alike.
    Each group counts equally, so a hidden spread cancels too.
    """
    program = multipliers.program
    errors = _residuals(evidence, multipliers, effort).signed(program.signs)
    free = np.logical_and(*_unsnapped(multipliers, witness))
    groups = list(free & program.members) if multipliers.hides_spread else [free]
    fewest = min(int(terms.sum()) for terms in groups)
    if fewest == 0:
        return Measurement("margin", "no alpha is free", point(0))
    mean = sum(
        (errors[terms].sum() * Fraction(1, int(terms.sum()) * len(groups)) for terms in groups),
        point(0),
    )
    detail = (
        f"the scores of the {free.sum()} rows with a free alpha are too "
        f"{'high' if mean.mid > 0 else 'low'} by {abs(float(mean)):.6g} on average"
    )
    allowance = evidence.allowance(program.rows[sample_of(np.flatnonzero(free))])
    by_chance = allowance.one / math.isqrt(fewest)
    size = Interval(max(mean.lo, -mean.hi, 0), max(mean.hi, -mean.lo))
    allowed = min(allowance.one, allowance.shared + by_chance)
    return Measurement("margin", detail, size, kind="free", allowance=lambda: allowed)
