"""The symmetric elimination of verify/psd/textbook.py, made fast and given a budget."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq

from svmref.arithmetic.deadline import require_time
from svmref.arithmetic.rationals import Array, fmpq_array, fraction_array, to_fraction

EXACT_BUDGET = 20_000_000
"""The work allowed, in multiplications of one-word rationals: a few seconds. It is counted, not
timed, so every machine gives up on the same matrices."""

_COST_OF_READING = 12

Vector = tuple[Fraction, ...]
Shift = Fraction | Array
"""What is added to the diagonal: one Fraction, or one for each row."""


@dataclass(frozen=True, eq=False, repr=False)
class Factorisation:
    """K = L·diag(d)·Lᵀ in Fractions. L is n × rank, triangular once its rows are permuted."""

    L: Array
    d: Vector

    @property
    def rank(self) -> int:
        return len(self.d)

    def __repr__(self) -> str:
        return f"<Factorisation L·diag(d)·Lᵀ of {len(self.L)} rows and rank {self.rank}>"


def eliminate(
    matrix: Array, shift: Shift, *, budget: int = EXACT_BUDGET
) -> Factorisation | Vector | None:
    """Factorise (K + Kᵀ)/2 + shift·I, or find a negative direction. None is past the budget.

    What is left, the Schur complement S, is PSD exactly when K is. A column of S is computed
    only when it is needed, so a matrix of low rank is cheap.
    """
    order = len(matrix)
    rest = np.arange(order)
    diagonal = fmpq_array(matrix.diagonal()) + fmpq_array(np.broadcast_to(np.asarray(shift), order))
    lower = np.zeros((order, 0), dtype=object)
    weights = np.zeros(0, dtype=object)
    pivots: list[int] = []
    cost_per_row = _COST_OF_READING
    while len(rest):
        require_time()
        lowest, pivot = rest[diagonal[rest].argmin()], rest[diagonal[rest].argmax()]
        if diagonal[lowest] < 0:
            return _lift({lowest: fmpq(1)}, lower, pivots)
        # Once the diagonal of S is zero, all of S must be read to see that it is zero too.
        if cost_per_row * len(rest) * (1 if diagonal[pivot] else len(rest) // 2) > budget:
            return None
        budget -= cost_per_row * len(rest)
        rest = rest[rest != pivot]
        column = (fmpq_array(matrix[rest, pivot]) + fmpq_array(matrix[pivot, rest])) / 2
        column -= lower[rest] @ (weights * lower[pivot])
        if diagonal[pivot] == 0:
            for row, entry in zip(rest, column, strict=True):
                if entry != 0:
                    return _lift({pivot: fmpq(1), row: -entry}, lower, pivots)
            continue
        multipliers = np.full(order, fmpq(0), dtype=object)
        multipliers[pivot], multipliers[rest] = fmpq(1), column / diagonal[pivot]
        diagonal[rest] -= column * multipliers[rest]
        lower = np.column_stack([lower, multipliers])
        weights = np.append(weights, diagonal[pivot])
        pivots.append(pivot)
        words = max(m.height_bits() for m in multipliers) // 64
        cost_per_row += 2 + 6 * words + words * words // 16  # of one more multiplication
    return Factorisation(fraction_array(lower), tuple(map(to_fraction, weights)))


def _lift(direction: dict[int, fmpq], lower: Array, pivots: list[int]) -> Vector:
    """Extend a direction s of the Schur complement to v with Lᵀv = 0, so that vᵀKv = sᵀSs."""
    vector = dict(direction)
    for step, pivot in reversed(list(enumerate(pivots))):
        vector[pivot] = -sum((lower[row, step] * entry for row, entry in vector.items()), fmpq(0))
    return tuple(to_fraction(vector.get(row, fmpq(0))) for row in range(len(lower)))
