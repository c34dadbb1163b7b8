"""Perceptrons that also update on examples that are barely right, and so approach the best margin.

Both run without bias and in exact arithmetic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from svmref.arithmetic.rationals import Number
from svmref.theory.arguments import inverse_margin_squared, positive, proper, whole
from svmref.theory.vectors import (
    Vector,
    add_multiple,
    dot,
    labelled,
    origin,
    radius_squared,
    require_in_ball,
)


@dataclass(frozen=True)
class MarginRun:
    """The rows updated on, and w before the first update and after each."""

    updates: tuple[int, ...]
    path: tuple[Vector, ...]
    converged: bool

    @property
    def w(self) -> Vector:
        """The last weight vector."""
        return self.path[-1]


def margin_perceptron(
    X: Any, y: Any, *, margin: Number, eta: Number, max_passes: int = 1000
) -> MarginRun:
    """Update whenever y·⟨w, x⟩ ≤ (1 − η)·γ·‖w‖, on points of the unit ball.

    If some unit u has margin γ, it stops within `margin_perceptron_bound` updates. Once it has
    converged, its margin exceeds (1 − η)·γ.
    """
    examples = labelled(X, y)
    require_in_ball((x for x, _ in examples), 1, "X")
    goal = (1 - proper(eta, "eta")) * positive(margin, "margin")
    return _cycle(examples, lambda t, w: t * abs(t) <= goal**2 * dot(w, w), max_passes)


def margin_perceptron_bound(margin: Number, *, eta: Number) -> Fraction:
    """2/(ηγ) + 2/(ηγ)²."""
    slack = proper(eta, "eta") * positive(margin, "margin")
    return 2 / slack + 2 / slack**2


def threshold_perceptron(X: Any, y: Any, *, max_passes: int = 1000) -> MarginRun:
    """Update whenever y·⟨w, x⟩ ≤ R², where R = max ‖x‖. It needs no γ and no square root.

    If some unit u has margin γ, it stops within 3R²/γ² updates, at a margin above γ/3.
    """
    examples = labelled(X, y)
    threshold = radius_squared(x for x, _ in examples)
    return _cycle(examples, lambda t, _: t <= threshold, max_passes)


def threshold_perceptron_bound(margin: Number, *, radius: Number = 1) -> Fraction:
    """3R²/γ²."""
    return 3 * inverse_margin_squared(margin, radius)


def _cycle(
    examples: Sequence[tuple[Vector, int]],
    too_close: Callable[[Fraction, Vector], bool],
    max_passes: int,
) -> MarginRun:
    """Add y·x whenever `too_close(y·⟨w, x⟩, w)`, until a whole pass adds nothing."""
    updates: list[int] = []
    path = [origin(len(examples[0][0]))]
    for _ in range(whole(max_passes, "max_passes", least=1)):
        before = len(updates)
        for row, (x, y) in enumerate(examples):
            if too_close(y * dot(path[-1], x), path[-1]):
                updates.append(row)
                path.append(add_multiple(path[-1], y, x))
        if len(updates) == before:
            return MarginRun(tuple(updates), tuple(path), converged=True)
    return MarginRun(tuple(updates), tuple(path), converged=False)
