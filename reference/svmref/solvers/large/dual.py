"""The dual problem in floats, in the signed variables β = yα."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.solvers.large.grams import DenseGram, Gram

EPSILON = 2.0**-52

AnyGram = TypeVar("AnyGram", bound=Gram, covariant=True)


@dataclass(frozen=True, eq=False)
class Dual(Generic[AnyGram]):
    """Minimise ½βᵀ(K + diag(ridge))β − targetᵀβ over lower ≤ β ≤ upper, with Σβ = total.

    One bound of each row is 0. `total` is None where there is no equality. With g the gradient
    and b the equality's multiplier, g + b is f(x) − y: it is 0 on the free rows of an optimum.
    """

    gram: AnyGram
    ridge: Array
    target: Array
    lower: Array
    upper: Array
    total: float | None

    def times(self, vector: Array) -> Array:
        return np.asarray(self.gram.times(vector) + self.ridge * vector)

    def gradient(self, beta: Array) -> Array:
        return np.asarray(self.times(beta) - self.target)

    def value(self, beta: Array, gradient: Array) -> float:
        """Minus the objective: a lower bound on the SVM's optimum."""
        return float(beta @ (self.target - gradient)) / 2

    def is_free(self, beta: Array) -> Array:
        return np.asarray((self.lower < beta) & (beta < self.upper))

    def residuals(self, beta: Array, gradient: Array, free: Array) -> Array:
        """g + b, with the b that suits the free rows, or else lies between the two worst rows."""
        if self.total is None:
            return gradient
        if free.any():
            return np.asarray(gradient - np.median(gradient[free]))
        rising, falling = gradient[beta < self.upper], gradient[beta > self.lower]
        ends = [*np.sort(rising)[:1], *np.sort(falling)[-1:]]
        return np.asarray(gradient - np.mean(ends))

    def violations(self, beta: Array, residuals: Array) -> Array:
        """By how much each row breaks its KKT condition. Negative for a bound that holds firmly."""
        rising = np.where(beta < self.upper, -residuals, -np.inf)
        return np.asarray(np.maximum(rising, np.where(beta > self.lower, residuals, -np.inf)))

    def gap(self, beta: Array, gradient: Array) -> float:
        """Estimate the duality gap. Rescaling w caps the price of a low margin at about Σα."""
        residuals, size = self.residuals(beta, gradient, self.is_free(beta)), np.abs(beta).sum()
        room = np.where(residuals > 0, beta - self.lower, self.upper - beta)
        reach = np.fmin(np.abs(residuals) / self.ridge, 1 / EPSILON)  # a ridge limits each move
        by_rows = np.abs(residuals) @ np.minimum(room, reach)
        worst = max(self.violations(beta, residuals).max(), 0)
        return float(by_rows if worst > 0.5 else min(by_rows, 2 * worst * size))

    def is_settled(self, beta: Array, gradient: Array) -> bool:
        """Whether the violations that are left are mere rounding."""
        residuals = self.residuals(beta, gradient, self.is_free(beta))
        return bool(self.violations(beta, residuals).max() <= 8 * self.noise(beta))

    def noise(self, beta: Array) -> float:
        """The rounding error to expect in a typical entry of the gradient."""
        norms = np.sqrt(np.abs(self.gram.diagonal))
        return float(EPSILON * np.linalg.norm(beta * norms) * norms.mean())

    def restricted(self, rows: Array, beta: Array, gradient: Array) -> "Dual[DenseGram]":
        """The problem in `rows` alone, with the other variables held at `beta`."""
        matrix = self.gram.block(rows, rows)
        matrix[np.diag_indices_from(matrix)] += self.ridge[rows]
        gram = DenseGram(matrix)
        target = gram.times(beta[rows]) - gradient[rows]
        total = None if self.total is None else self.total - beta.sum() + beta[rows].sum()
        return Dual(gram, np.zeros(len(rows)), target, self.lower[rows], self.upper[rows], total)

    def balanced(self, beta: Array) -> Array:
        """A point of the box near `beta` with the right sum. Free variables move first."""
        if self.total is None:
            return beta
        for movable in (self.is_free(beta), True):
            excess = beta.sum() - self.total
            room = movable * np.minimum(
                beta - self.lower if excess > 0 else self.upper - beta, np.abs(beta) + abs(excess)
            )
            if abs(excess) > 4 * EPSILON * np.abs(beta).sum() and room.any():
                moved = beta - room * np.clip(excess / room.sum(), -1, 1)
                beta = moved.clip(self.lower, self.upper)
        return beta
