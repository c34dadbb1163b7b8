"""A perceptron against an exact replay, and against the theorems that hold in any order."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product, zip_longest

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array, float_array, fraction_array
from svmref.conformance.case import Judgement, Settings, Subject
from svmref.conformance.judges.common import PASSED, beyond_precision, worst_excess
from svmref.conformance.tasks import PerceptronAnswer, PerceptronTask
from svmref.learning.perceptron_rule import textbook_perceptron


@dataclass(frozen=True, eq=False)
class Replay:
    """The exact run. The bias is the last of the `weights`, and is 0 if the task has none.

    `allowed` bounds the rounding error of each weight. `close_call` is a row at which rounding
    could turn a mistake into none or the reverse, after which the runs would part for good.
    """

    weights: Array
    mistakes: tuple[int, ...]
    allowed: Array
    close_call: int | None


def replay(task: PerceptronTask, precision: str = "float64") -> Replay:
    """Run the perceptron in rationals, and bound what floats may do differently.

    After M updates, whose absolute values add up to W, a weight is off by at most (M + 1)·ε·W and
    a score by (M + d + 2)·ε·⟨W, |x|⟩. If every product and sum fits a float, both are exact.
    """
    rows = _extended_rows(task)
    sizes, epsilon = np.abs(float_array(rows)), float(np.finfo(precision).eps)
    steps = textbook_perceptron(rows, task.y, max_passes=task.passes)
    updated = {(step.epoch, step.row): np.array(step.w) for step in steps}
    w, total = 0 * rows[0], np.zeros(rows.shape[1])
    mistakes: list[int] = []
    close_calls = []
    for epoch, i in product(range(min(steps[-1].epoch + 2, task.passes)), range(len(rows))):
        if abs(w @ rows[i]) < (len(mistakes) + len(w) + 2) * epsilon * (total @ sizes[i]):
            close_calls.append(i)
        if (epoch, i) in updated:
            w, total = updated[epoch, i], total + sizes[i]
            mistakes.append(i)
    grid = max(value.denominator for value in rows.flat)
    if Fraction((sizes @ total).max()) * grid**2 <= 1 / epsilon:
        epsilon, close_calls = 0.0, []
    allowed = (len(mistakes) + 1) * epsilon * total
    return Replay(w, tuple(mistakes), allowed, next(iter(close_calls), None))


def judge_trace(task: PerceptronTask, subject: Subject, settings: Settings) -> Judgement:
    """The same mistakes, where they are reported, and the same final w and b."""
    truth = replay(task, settings.precision)
    if truth.close_call is not None:
        return beyond_precision(settings, f"row {truth.close_call} scores within rounding of 0")
    answer = subject.answer(task)
    if answer.mistakes is not None and answer.mistakes != truth.mistakes:
        return _parting(answer.mistakes, truth.mistakes)
    weights = _weights(answer)
    (j,), excess = worst_excess(float_array(np.abs(weights - truth.weights)), truth.allowed)
    if excess <= 1:
        return PASSED
    name = "b" if j == len(weights) - 1 else f"w[{j}]"
    message = (
        f"{name} is {float(weights[j])}, but the exact run ends with {float(truth.weights[j])}, "
        f"after {len(truth.mistakes)} mistakes; rounding allows {truth.allowed[j]:.3g}"
    )
    return Judgement("fail", message, cause="differs from the exact run")


def mistake_limit(task: PerceptronTask, separator: tuple[int, ...]) -> int:
    """⌊R²/γ²⌋ for a known separator u, whose last entry is its bias. γ = min y⟨u, x⟩/‖u‖."""
    rows, u = _extended_rows(task), np.array(separator, dtype=object)
    least = min(task.y.astype(object) * (rows @ u))
    return int(_squared_radius(rows) * (u @ u) / least**2)


def judge_bound(task: PerceptronTask, limit: int, subject: Subject, _: Settings) -> Judgement:
    """At most `limit` mistakes. Without a trace, use that M mistakes leave ‖w‖² + b² ≤ M·R²."""
    answer = subject.answer(task)
    weights = _weights(answer)
    implied = -(-(weights @ weights) // _squared_radius(_extended_rows(task)))
    made = max(implied, len(answer.mistakes or ()))
    if made <= limit:
        return PASSED
    message = f"the answer takes at least {made} mistakes, but R²/γ² allows {limit}"
    return Judgement("fail", message, cause="breaks the mistake bound")


def judge_separation(task: PerceptronTask, subject: Subject, _: Settings) -> Judgement:
    """With more passes than the mistake bound, one is free of mistakes: the answer separates."""
    margins = task.y.astype(object) * (_extended_rows(task) @ _weights(subject.answer(task)))
    row = int(margins.argmin())
    if margins[row] > 0:
        return PASSED
    message = (
        f"row {row} has y·f(x) = {float(margins[row])} after {task.passes} passes, "
        "which is more than the mistake bound"
    )
    return Judgement("fail", message, cause="stops with mistakes left")


def _parting(given: tuple[int, ...], wanted: tuple[int, ...]) -> Judgement:
    k, rows = next((k, p) for k, p in enumerate(zip_longest(given, wanted)) if p[0] != p[1])
    ours, theirs = ("never made" if row is None else f"on row {row}" for row in rows)
    message = f"mistake number {k + 1} is {ours}, but in the exact run it is {theirs}"
    return Judgement("fail", message, cause="differs from the exact run")


def _extended_rows(task: PerceptronTask) -> Array:
    """The rows in Fractions, with one more feature for the bias: 1 if there is one, else 0."""
    X = sparse.csr_array(task.X, copy=True).toarray()
    return fraction_array(np.column_stack([X, np.full(len(X), float(task.bias))]))


def _weights(answer: PerceptronAnswer) -> Array:
    return fraction_array(np.append(answer.w, answer.b))


def _squared_radius(rows: Array) -> Fraction:
    return Fraction(max((rows * rows).sum(axis=1)))
