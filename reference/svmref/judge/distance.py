"""How far some scores are from those of the nearest optimal model. w* is unique, and b is not."""

import heapq
import math
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.interval import Interval, largest, point
from svmref.arithmetic.rationals import (
    Extended,
    is_infinite,
    nearest_float,
    objects,
    rational,
    to_fmpq,
)
from svmref.judge.balancing import rounded_costs
from svmref.judge.verdict import Measurement
from svmref.problems.formulation import Formulation
from svmref.verify.biases import greatest_bias, kinks_of, least_bias
from svmref.verify.enclosure import Enclosure

_HALF = Fraction(1, 2)
_MAX_SPLITS = 200
"""Enough to find one margin to 60 bits. Where many fit alike, it bounds the work."""


@dataclass(frozen=True)
class Ends:
    """Enclosures of the two ends of an interval of optimal biases."""

    least: Interval
    greatest: Interval

    @property
    def hull(self) -> Interval:
        """Contains every optimal bias."""
        return Interval(self.least.lo, self.greatest.hi)

    def nearest_to(self, b: Fraction) -> Interval:
        """Contains the optimal bias that is nearest to b."""
        return Interval(
            min(max(b, self.least.lo), self.greatest.lo),
            max(min(b, self.greatest.hi), self.least.hi),
        )


def distance_to_optimum(
    problem: Formulation,
    enclosure: Enclosure,
    scores: Bounds,
    optimal: Bounds,
    precision: str,
    resolution: Fraction,
) -> Measurement:
    """The least max_i |scores_i − f*_i| over the optimal models f*; `optimal` is ⟨w*, φ_i⟩."""
    groups = _optimal_biases(enclosure, precision)
    if problem.is_divided:
        unit = problem.model_bounds(tuple(ends.hull for ends in groups), enclosure.norm).unit
        unit = point(1) if enclosure.norm.hi == 0 else unit  # at w* = 0, any margin is as good
        return _with_any_margin(scores, optimal, groups, unit, resolution)
    bias = Ends(_mean([g.least for g in groups]), _mean([g.greatest for g in groups]))
    return _with_any_bias(scores, optimal, bias)


def _optimal_biases(enclosure: Enclosure, precision: str) -> list[Ends]:
    """Each group's, for any costs within rounding of the given ones.

    Where the costs tie there is a whole interval of biases, and rounding them may leave one end.
    """
    program = enclosure.at.program
    if not program.totals:
        return [Ends(enclosure.biases[0], enclosure.biases[0])]
    kinks = kinks_of(program, enclosure.optimal_scores)
    lowering, raising = (
        replace(program, costs=rounded_costs(program, program.signs == sign, precision))
        for sign in (-1, 1)
    )
    return [
        Ends(
            Interval(*(least_bias(lowering, group, end) for end in (kinks.lo, kinks.hi))),
            Interval(*(greatest_bias(raising, group, end) for end in (kinks.lo, kinks.hi))),
        )
        for group in range(len(program.totals))
    ]


def _mean(intervals: list[Interval]) -> Interval:
    total = sum(intervals, point(0))
    return Interval(total.lo / len(intervals), total.hi / len(intervals))


def _with_any_bias(scores: Bounds, optimal: Bounds, bias: Ends) -> Measurement:
    """The least over b in [b₁, b₂] of max_i |r_i − b|, with r = scores − optimal.

    The best b is the midrange of r, moved into the interval. So the distance is the largest of
    (max r − min r)/2, max r − b₂ and b₁ − min r.
    """
    differences = scores - optimal
    top, bottom = differences.max(), differences.min()
    too_high, too_low = top - bias.greatest, bias.least - bottom
    value = largest((top - bottom) * _HALF, too_high, too_low, point(0))
    row = int(np.argmax(differences.lo) if too_high.lo >= too_low.lo else np.argmin(differences.hi))
    expected = optimal.at(row) + bias.hull
    ends = sorted({f"{nearest_float(end):.8g}" for end in (expected.lo, expected.hi)}, key=float)
    detail = f"the score is {float(scores.at(row)):.8g}, and the optimum's is {' to '.join(ends)}"
    return Measurement("score", detail, value, row)


def _with_any_margin(
    scores: Bounds, optimal: Bounds, groups: list[Ends], unit: Interval, resolution: Fraction
) -> Measurement:
    """The same for f* = (⟨w*, φ⟩ + b)/r, where b − r and b + r are the two groups' biases.

    The range of 1/r is split until the piece that may be nearest is narrow. No piece is nearer,
    which bounds the distance from below; one optimal model in that piece bounds it from above.
    """
    if unit.lo <= 0:
        return Measurement("score", "the margin r is too small to tell", Interval(0, math.inf))

    def entry(piece: Interval) -> tuple[Extended, Extended, Extended, Measurement]:
        bias = _biases_at(piece, groups)
        found = _with_any_bias(scores, optimal * _as_bounds(piece), Ends(bias, bias))
        return found.value.lo, piece.width, piece.lo, found

    pieces = [entry(Interval(0 if is_infinite(unit.hi) else 1 / unit.hi, 1 / unit.lo))]
    size = abs(optimal).max().hi
    for _ in range(_MAX_SPLITS):
        _, width, start, _ = pieces[0]
        if width * size <= resolution:
            break
        heapq.heapreplace(pieces, entry(Interval(start, start + width / 2)))
        heapq.heappush(pieces, entry(Interval(start + width / 2, start + width)))
    least, width, start, found = pieces[0]
    most = _distance_at(scores, optimal, groups, rational(start + width / 2))
    return replace(found, value=Interval(least, max(least, most)))


def _biases_at(inverse: Interval, groups: list[Ends]) -> Interval:
    """Contains each optimal b/r with 1/r in `inverse`: it is (b − r)/r + 1, and (b + r)/r − 1."""
    below, above = (_times(ends.hull, inverse) for ends in groups)
    return Interval(*sorted((max(below.lo + 1, above.lo - 1), min(below.hi + 1, above.hi - 1))))


def _times(values: Interval, factor: Interval) -> Interval:
    """values·factor, for a bounded factor ≥ 0."""
    ends = (values.lo, values.hi)
    products = [
        end if is_infinite(end) else end * by for end in ends for by in (factor.lo, factor.hi)
    ]
    return Interval(min(products), max(products))


def _distance_at(
    scores: Bounds, optimal: Bounds, groups: list[Ends], inverse: Fraction
) -> Extended:
    """An upper bound on the distance to one optimal model, whose 1/r is about `inverse`."""
    differences, allowed = scores - optimal * inverse, _biases_at(point(inverse), groups)
    b = rational(min(max((differences.max() + differences.min()).mid / 2, allowed.lo), allowed.hi))
    below, above = (
        ends.nearest_to((b + side) / inverse) for ends, side in zip(groups, (-1, 1), strict=True)
    )
    bias, margin = (above + below) * _HALF, (above - below) * _HALF
    if margin.lo <= 0:
        return math.inf
    return abs(scores - (optimal + _as_bounds(bias)) / _as_bounds(margin)).max().hi


def _as_bounds(interval: Interval) -> Bounds:
    return Bounds(objects([to_fmpq(interval.lo)]), objects([to_fmpq(interval.hi)]))
