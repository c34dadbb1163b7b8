"""The criterion "decision": the scores are within tol of those of one optimal model."""

from dataclasses import replace

import numpy as np

from svmref.arithmetic.bounds import Bounds
from svmref.judge.distance import distance_to_optimum
from svmref.judge.efforts import Effort
from svmref.judge.evidence import DECISION, Evidence, Place
from svmref.judge.verdict import Measurement
from svmref.judge.wording import at_fresh_point
from svmref.oracle.optimum import enclosure_of
from svmref.verify.scores import widened


def measure_decision(evidence: Evidence, place: Place, effort: Effort) -> Measurement:
    """The distance to the nearest optimal model, over the training rows and those of `place`."""
    problem, enclosure = evidence.problem, enclosure_of(evidence.optimum(effort.rtol))
    form = DECISION if evidence.answer.decision else None
    scores, optimal = evidence.scores(effort.arithmetic, form), enclosure.optimal_scores
    if place != "training":
        points = evidence.points(place)
        fresh = enclosure.at.w.scores(points, enclosure.at.arithmetic)
        optimal = _joined(optimal, widened(fresh, problem.kernel, points, enclosure.radius))
        scores = _joined(scores, evidence.scores(effort.arithmetic, form, place))
    resolution = effort.resolution * evidence.promise.tol
    found = distance_to_optimum(
        problem, enclosure, *_alike(scores, optimal), evidence.promise.precision, resolution
    )
    return _located(evidence, found, place, first_fresh=problem.n)


def measure_consistency(
    evidence: Evidence, forms: tuple[str, str], place: Place, effort: Effort
) -> Measurement:
    """The largest difference between two forms of one model."""
    first, second = _alike(*(evidence.scores(effort.arithmetic, form, place) for form in forms))
    sizes = abs(first - second)
    index = int(np.argmax(sizes.lo))
    a, b = float(first.at(index)), float(second.at(index))
    detail = (
        f"the model disagrees with itself: its {forms[0]} gives {a:.10g}, its {forms[1]} {b:.10g}"
    )
    found = Measurement("consistency", detail, sizes.max(), index)
    return _located(evidence, found, place, evidence.problem.n if place == "training" else 0)


def _located(evidence: Evidence, found: Measurement, place: Place, first_fresh: int) -> Measurement:
    """`found` with its allowance. From `first_fresh` on, its row is a fresh point of `place`."""
    index = found.row or 0
    worst = [index] if index < first_fresh else []
    found = replace(found, allowance=lambda: evidence.overall_allowance(worst, place))
    return (
        found
        if index < first_fresh
        else at_fresh_point(evidence, found, place, index - first_fresh)
    )


def _alike(first: Bounds, second: Bounds) -> tuple[Bounds, Bounds]:
    """Both as rationals, if either is."""
    return (
        (first.exactly(), second.exactly())
        if first.is_exact or second.is_exact
        else (first, second)
    )


def _joined(first: Bounds, second: Bounds) -> Bounds:
    first, second = _alike(first, second)
    return Bounds(np.concatenate([first.lo, second.lo]), np.concatenate([first.hi, second.hi]))
