"""A classifier as two-class machines and a vote, and the verdict on all of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import combinations

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.judge.verdict import Criterion, Verdict

_SEVERITY = {"fail": 0, "inconclusive": 1, "pass": 2}
_MAX_SHOWN = 20


@dataclass(frozen=True, eq=False)
class Split:
    """The task of one machine: class `positive` against class `negative`, or against the rest.

    Classes are numbers from 0. `rows` are the training rows that take part, and `y` their signs.
    """

    positive: int
    negative: int | None
    rows: Array
    y: Array

    def name(self, classes: Sequence[str]) -> str:
        """As in "cat vs dog"."""
        other = "the rest" if self.negative is None else classes[self.negative]
        return f"{classes[self.positive]} vs {other}"

    def located(self, verdict: Verdict) -> Verdict:
        """The machine's verdict, with its row counted among all training rows."""
        if verdict.row is None:
            return verdict
        return replace(verdict, row=int(self.rows[verdict.row]))


@dataclass(frozen=True, kw_only=True)
class ModelVerdict(Verdict):
    """The verdict on a whole classifier: that of its worst part, with all the parts beside it.

    Attributes:
        machines: the verdict on each two-class machine, by a name such as "cat vs dog".
        voting: whether the predicted labels follow from the scores; None if not examined.
    """

    machines: Mapping[str, Verdict]
    voting: Verdict | None

    def __str__(self) -> str:
        if len(self.machines) == 1 and (self.voting is None or self.voting):
            return super().__str__()
        passed = sum(map(bool, self.machines.values()))
        lines = [f"{self.status}: {passed} of {len(self.machines)} machines pass"]
        worst_first = sorted(self.machines.items(), key=lambda item: _SEVERITY[item[1].status])
        lines += [f"{name}: {_briefly(verdict)}" for name, verdict in worst_first[:_MAX_SHOWN]]
        if len(worst_first) > _MAX_SHOWN:
            lines.append(f"and {len(worst_first) - _MAX_SHOWN} more, none of them worse")
        if self.voting is not None:
            lines.append(f"voting: {self.voting.status}: {self.voting.message}")
        return "\n  ".join(lines)


def _briefly(verdict: Verdict) -> str:
    if not verdict or verdict.measured is None:
        return str(verdict)
    figures = f"measured {verdict.measured:.3g}, allowed {verdict.allowed:.3g}"
    return f"pass ({verdict.criterion}): {figures}"


def combined(machines: Mapping[str, Verdict], voting: Verdict | None) -> ModelVerdict:
    """A fail if any part fails, a pass if all pass, and inconclusive otherwise."""
    parts = [*machines.values(), *([] if voting is None else [voting])]
    worst = min(parts, key=lambda verdict: _SEVERITY[verdict.status])
    if worst:
        worst = max(machines.values(), key=lambda verdict: verdict.measured or 0)
    shared = {field.name: getattr(worst, field.name) for field in fields(Verdict)}
    return ModelVerdict(**shared, machines=dict(machines), voting=voting)


def pair(class_of_row: Array, positive: int, negative: int) -> Split:
    """One class against another, on the rows of those two."""
    rows = np.flatnonzero((class_of_row == positive) | (class_of_row == negative))
    return Split(positive, negative, rows, np.where(class_of_row[rows] == positive, 1, -1))


def one_versus_rest(class_of_row: Array, count: int) -> list[Split]:
    """Each class against all the others, on every row."""
    rows = np.arange(len(class_of_row))
    return [Split(c, None, rows, np.where(class_of_row == c, 1, -1)) for c in range(count)]


def pair_coefficients(coefficients: Array, counts: Sequence[int]) -> Iterator[tuple[Array, Array]]:
    """For each pair i < j in LIBSVM's layout, which support vectors it uses, and their α·y.

    The vectors are grouped by class. Against class j, those of class i use row j − 1 of the
    coefficients, and those of class j use row i.
    """
    groups = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])
    for i, j in combinations(range(len(counts)), 2):
        values = np.concatenate([coefficients[j - 1, groups[i]], coefficients[i, groups[j]]])
        yield np.concatenate([groups[i], groups[j]])[values != 0], values[values != 0]


def possible_winners(splits: Sequence[Split], lo: Array, hi: Array, count: int) -> Array:
    """For each row and class, whether it can win with scores somewhere in [lo, hi].

    One against the rest, the highest score wins; one against one, the most votes. Libraries
    break ties in different ways, so every class in a tie can win.
    """
    if splits[0].negative is None:
        return np.asarray(hi >= lo.max(axis=1, keepdims=True))
    surely, at_most = np.zeros((len(lo), count), dtype=int), np.zeros((len(lo), count), dtype=int)
    for machine, split in enumerate(splits):
        surely[:, split.positive] += lo[:, machine] > 0
        surely[:, split.negative] += hi[:, machine] < 0
        at_most[:, split.positive] += hi[:, machine] >= 0
        at_most[:, split.negative] += lo[:, machine] <= 0
    return np.asarray(at_most >= surely.max(axis=1, keepdims=True))


def voting_verdict(
    winners: Array, predicted: Sequence[str], classes: Sequence[str], criterion: Criterion
) -> Verdict:
    """Whether the label that was predicted for each training row is one that can win there."""
    numbers = {name: number for number, name in enumerate(classes)}
    wrong = [
        row
        for row, label in enumerate(predicted)
        if label not in numbers or not winners[row, numbers[label]]
    ]
    if not wrong:
        detail = "every predicted label follows from the machines' scores"
        return Verdict(status="pass", criterion=criterion, condition="voting", detail=detail)
    row = wrong[0]
    due = " or ".join(classes[number] for number in np.flatnonzero(winners[row]).tolist())
    detail = (
        f"the predicted label is {predicted[row]}, but the machines' scores choose {due}; "
        f"the label is wrong on {len(wrong):,} of {len(predicted):,} rows"
    )
    return Verdict(status="fail", criterion=criterion, condition="voting", detail=detail, row=row)
