"""The perceptron as a lecture states it: exact, without bias, one example at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from svmref.arithmetic.display import brief_repr
from svmref.theory.arguments import whole
from svmref.theory.vectors import Vector, add_multiple, dot, labelled, origin


@dataclass(frozen=True)
class Step:
    """One update: its pass and its row, both counted from 0, and w after it."""

    epoch: int
    row: int
    w: Vector

    __repr__ = brief_repr


def is_mistake(w: Vector, x: Vector, y: int) -> bool:
    """y·⟨w, x⟩ ≤ 0. A tie counts, or w would never leave 0."""
    return y * dot(w, x) <= 0


def textbook_perceptron(
    X: Any,
    y: Any,
    *,
    max_passes: int = 1000,
    needs_update: Callable[[Vector, Vector, int], bool] = is_mistake,
) -> tuple[Step, ...]:
    """From w = 0, add y·x at each mistake, until a whole pass makes none. The labels are ±1.

    If ‖x‖ ≤ R and some unit u has every y·⟨u, x⟩ ≥ γ, there are at most R²/γ² steps.
    `perceptron` makes the same steps faster, and also takes a bias, a kernel and floats.
    """
    examples = labelled(X, y)
    w = origin(len(examples[0][0]))
    steps: list[Step] = []
    for epoch in range(whole(max_passes, "max_passes", least=1)):
        before = len(steps)
        for row, (x, label) in enumerate(examples):
            if needs_update(w, x, label):
                w = add_multiple(w, label, x)
                steps.append(Step(epoch, row, w))
        if len(steps) == before:
            break
    return tuple(steps)
