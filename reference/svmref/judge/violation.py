"""How far the candidate's own α and scores are from the KKT conditions. A fail rests on this."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import Array, Extended, float_array, nearest_float
from svmref.judge.evidence import SAMPLED_ROWS, Evidence, sample_of
from svmref.judge.multipliers import Multipliers
from svmref.judge.verdict import Measurement
from svmref.judge.witness import Witness, worst_violations
from svmref.judge.wording import term_in_words
from svmref.verify.kkt import violations


@dataclass(frozen=True, eq=False)
class Conditions:
    """The terms whose α may rise, which need a residual ≥ 0; and may fall, which need one ≤ 0."""

    may_rise: Array
    may_fall: Array

    @property
    def free(self) -> Array:
        """The terms that have both conditions."""
        return np.asarray(self.may_rise & self.may_fall)


def own_conditions(multipliers: Multipliers) -> Conditions:
    """Those that hold however α was rounded."""
    return Conditions(multipliers.clearly_below_cap, multipliers.clearly_above_zero)


def unlifted_conditions(multipliers: Multipliers, witness: Witness) -> Conditions:
    """Those of them that the witness did not lift by moving an α onto its bound."""
    own = own_conditions(multipliers)
    below_cap, above_zero = witness.alpha < witness.program.caps, witness.alpha > 0
    return Conditions(own.may_rise & below_cap, own.may_fall & above_zero)


def worst_term(
    evidence: Evidence, multipliers: Multipliers, residual: Bounds, conditions: Conditions
) -> Measurement:
    """The largest violation of these conditions."""
    may_rise, may_fall, rows = conditions.may_rise, conditions.may_fall, multipliers.program.rows
    violation, spread = worst_violations(
        residual, may_rise=may_rise, may_fall=may_fall, hides_spread=multipliers.hides_spread
    )
    value = violation.max()
    sizes = violation.lo if value.lo > 0 else violation.hi
    term = int(np.argmax(sizes))
    sample = rows[np.append(term, _terms_whose_rounding_counts(sizes, conditions))]
    found = Measurement("margin", "", value, allowance=lambda: evidence.allowance(sample).one)
    if value.hi == 0:
        return replace(found, detail="every row meets its KKT condition")
    kind = "at zero" if not may_fall[term] else "free" if may_rise[term] else "at cap"
    detail = term_in_words(evidence.problem, multipliers, term, residual.at(term), spread)
    return replace(found, detail=detail, row=int(rows[term]), kind=kind)


def _terms_whose_rounding_counts(sizes: Array, conditions: Conditions) -> Array:
    """The worst violators, and some of the support vectors from which a solver computes b."""
    worst = np.argsort(-float_array(sizes))[:SAMPLED_ROWS]
    support = conditions.free if conditions.free.any() else conditions.may_fall
    return np.append(worst[sizes[worst] > 0], sample_of(np.flatnonzero(support)))


def clearest_term(
    evidence: Evidence, multipliers: Multipliers, residual: Bounds, conditions: Conditions
) -> Measurement:
    """Among the worst violators, the one that is furthest beyond its own row's rounding and b's.

    Rows with large sums must not hide a fault in the others. A hidden spread ties rows together.
    """
    may_rise, may_fall, rows = conditions.may_rise, conditions.may_fall, multipliers.program.rows
    if multipliers.hides_spread or not conditions.free.any():
        return Measurement("margin", "no row can be judged alone", point(0))
    sizes = float_array(violations(residual, may_rise=may_rise, may_fall=may_fall).lo)
    in_b = evidence.allowance(rows[sample_of(np.flatnonzero(conditions.free))]).shared
    worst = np.argsort(-sizes)[:SAMPLED_ROWS].tolist()
    allowed = {term: evidence.allowance(rows[[term]]).one + in_b for term in worst}
    term = max(worst, key=lambda term: float(sizes[term]) - nearest_float(allowed[term]))
    alone = np.arange(len(rows)) == term
    found = worst_term(
        evidence, multipliers, residual, Conditions(may_rise & alone, may_fall & alone)
    )
    return replace(found, allowance=lambda: allowed[term])


def mean_error(
    evidence: Evidence, multipliers: Multipliers, residual: Bounds, conditions: Conditions
) -> Measurement:
    """The mean error in the scores of the free terms, each of which is within tol if all is well.

    Rounding differs from row to row and mostly cancels in a mean, while a wrong b moves all alike.
    Where the spread is hidden, both groups count equally, so that it cancels too.
    """
    program, free = multipliers.program, conditions.free
    masks = free & program.members if multipliers.hides_spread else [free]
    groups = [residual.signed(program.signs)[terms] for terms in masks]
    if min(map(len, groups)) == 0:
        return Measurement("margin", "no alpha is free", point(0))
    mean = sum(
        (errors.sum() * Fraction(1, len(errors) * len(groups)) for errors in groups), point(0)
    )
    detail = (
        f"the scores of the {free.sum()} rows with a free alpha are too "
        f"{'high' if mean.mid > 0 else 'low'} by {abs(float(mean)):.6g} on average"
    )
    allowed = max(_allowance_of_a_mean(evidence, program.rows[terms]) for terms in masks)
    size = Interval(max(mean.lo, -mean.hi, 0), max(mean.hi, -mean.lo))
    return Measurement("margin", detail, size, kind="free", allowance=lambda: allowed)


def _allowance_of_a_mean(evidence: Evidence, rows: Array) -> Extended:
    """What all share, plus the rest: n errors of typical size t have a mean of size t/√n."""
    allowance = evidence.allowance(rows[sample_of(np.arange(len(rows)))])
    return min(allowance.one, allowance.shared + allowance.typical / math.isqrt(len(rows)))
