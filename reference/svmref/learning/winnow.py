"""Littlestone's Winnow, which learns a monotone OR of r of n variables in O(r·log n) mistakes."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from svmref.arithmetic.display import brief_repr
from svmref.errors import InputError
from svmref.learning.boolean import bits
from svmref.theory.arguments import whole
from svmref.theory.vectors import Vector, dot, sign


@dataclass(frozen=True)
class Winnow:
    """An online learner on {0,1}ⁿ with multiplicative updates."""

    w: Vector

    __repr__ = brief_repr

    @classmethod
    def start(cls, variables: int) -> Self:
        """Every weight is 1."""
        return cls((Fraction(1),) * whole(variables, "variables", least=1))

    def predict(self, x: Any) -> int:
        """+1 iff ⟨w, x⟩ ≥ n."""
        return 1 if dot(self.w, bits(x)) >= len(self.w) else -1

    def errs(self, x: Any, y: int) -> bool:
        """Whether the prediction differs from y."""
        return self.predict(x) != sign(y)

    def updated(self, x: Any, y: int) -> Self:
        """Double the active weights if y = +1 (a promotion), else halve them (a demotion)."""
        factor, active = Fraction(2) ** sign(y), bits(x)
        if len(active) != len(self.w):
            raise InputError(f"x has {len(active)} variables, not {len(self.w)}")
        return type(self)(tuple(w * factor ** active[j] for j, w in enumerate(self.w)))


def winnow_promotion_bound(variables: int, relevant: int) -> int:
    """P ≤ r·⌈lg n⌉: each promotion doubles a relevant weight that is still below n."""
    r = whole(relevant, "relevant")
    n = whole(variables, "variables", least=max(r, 1))
    return r * (n - 1).bit_length()


def winnow_mistake_bound(variables: int, relevant: int) -> int:
    """3r·⌈lg n⌉ + 1: P promotions, and at most 2P + 1 demotions, as the weights stay positive."""
    return 3 * winnow_promotion_bound(variables, relevant) + 1
