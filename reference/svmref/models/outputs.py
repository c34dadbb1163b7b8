"""Whether what a model predicts follows from its machines' scores."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.formats.data.dataset import label_name
from svmref.formats.digits import printed_digits, printing_error
from svmref.models.model import Outputs, TrainedModel
from svmref.models.voting import possible_winners

_ROWS_ALONE = 4
"""So many rows are scored once more, each in a call of its own."""


class Fault(NamedTuple):
    """A wrong output, at one training row."""

    condition: str
    row: int
    detail: str


def output_faults(model: TrainedModel, outputs: Outputs, lo: Array, hi: Array) -> Iterator[Fault]:
    """Given that each machine's scores, a column each, lie within [lo, hi]."""
    if not model.classes:
        yield from _wrong_values(outputs.predicted, lo[:, 0], hi[:, 0])
        return
    contests = [machine.split.contest for machine in model.machines]
    winners = possible_winners(contests, lo, hi, len(model.classes))
    labels = [label_name(label) for label in outputs.predicted.tolist()]
    yield from _losers("voting", "the predicted label", labels, winners, model.classes)
    if outputs.class_scores is not None:
        scores = outputs.class_scores(np.arange(len(labels)))
        highest = _highest(scores, winners, model.classes)
        what = "the class with the highest decision_function"
        yield from _losers("scores", what, highest, winners, model.classes)
        yield from _changed_alone(outputs.class_scores, scores, lo, hi)


def _wrong_values(predicted: Array, lo: Array, hi: Array) -> Iterator[Fault]:
    error = printing_error(predicted, printed_digits(predicted))
    wrong = np.flatnonzero((predicted + error < lo) | (predicted - error > hi))
    for row in wrong[:1].tolist():
        detail = (
            f"the predicted value is {predicted[row]:.10g}, but the model's coefficients give "
            f"{(lo[row] + hi[row]) / 2:.10g}; it is wrong on {len(wrong):,} of {len(lo):,} rows"
        )
        yield Fault("prediction", row, detail)


def _losers(
    condition: str, what: str, chosen: Sequence[str], winners: Array, classes: Sequence[str]
) -> Iterator[Fault]:
    """The first row whose chosen class cannot win there."""
    numbers = {name: number for number, name in enumerate(classes)}
    wrong = [
        row
        for row, label in enumerate(chosen)
        if label not in numbers or not winners[row, numbers[label]]
    ]
    for row in wrong[:1]:
        due = " or ".join(classes[number] for number in np.flatnonzero(winners[row]).tolist())
        detail = (
            f"{what} is {chosen[row]}, but the machines' scores choose {due}; "
            f"it is wrong on {len(wrong):,} of {len(chosen):,} rows"
        )
        yield Fault(condition, row, detail)


def _highest(scores: Array, winners: Array, classes: Sequence[str]) -> list[str]:
    """The class with the highest score. Of several, one that cannot win, if there is such."""
    is_highest = ~(scores < scores.max(axis=1, keepdims=True))
    return [classes[number] for number in np.argmax(is_highest * (2 - winners), axis=1).tolist()]


def _changed_alone(
    class_scores: Callable[[Array], Array], together: Array, lo: Array, hi: Array
) -> Iterator[Fault]:
    """A row's class scores may move by as much as its machines' may, if no vote is in doubt."""
    settled = np.flatnonzero(((lo > 0) | (hi < 0)).all(axis=1))
    for row in settled[:: 1 + len(settled) // _ROWS_ALONE].tolist():
        change = np.abs(class_scores(np.array([row]))[0] - together[row]).max()
        if not change <= (hi[row] - lo[row]).sum():
            detail = f"decision_function changes by {change:.3g} when this row is scored alone"
            yield Fault("batch", row, detail)
