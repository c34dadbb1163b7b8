"""Exact symmetric elimination: K = L·diag(d)·Lᵀ with d > 0, or a vector v with vᵀKv < 0."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray

from svmref.arithmetic.rationals import fmpq_array, fraction_array, to_fraction

EXACT_BUDGET = 20_000_000
"""The work allowed, in multiplications of one-word rationals: a few seconds. It is counted, not
timed, so every machine gives up on the same matrices."""

_COST_OF_READING = 12
_MAX_RANK_WORK = 500**3

Vector = tuple[Fraction, ...]
Shift = Fraction | NDArray[np.object_]
"""What is added to the diagonal: one Fraction, or one for each row."""


@dataclass(frozen=True, eq=False)
class Factorisation:
    """K = L·diag(d)·Lᵀ in Fractions. L is n × rank, triangular once its rows are permuted."""

    L: NDArray[np.object_]
    d: Vector

    @property
    def rank(self) -> int:
        return len(self.d)


def eliminate(
    matrix: NDArray[Any], shift: Shift, *, budget: int = EXACT_BUDGET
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
        lowest, pivot = rest[diagonal[rest].argmin()], rest[diagonal[rest].argmax()]
        if diagonal[lowest] < 0:
            return _lift({lowest: fmpq(1)}, lower, pivots)
        # Once the diagonal of S is zero, all of S must be read to see that it is zero too.
        if cost_per_row * len(rest) * (1 if diagonal[pivot] else len(rest) // 2) > budget:
            return None
        budget -= cost_per_row * len(rest)
        rest = rest[rest != pivot]
        column = _symmetric_part(matrix[rest, pivot], matrix[pivot, rest])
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
        cost_per_row += _multiplication_cost(max(m.height_bits() for m in multipliers))
    return Factorisation(fraction_array(lower), tuple(map(to_fraction, weights)))


def _lift(direction: dict[int, fmpq], lower: NDArray[np.object_], pivots: list[int]) -> Vector:
    """Extend a direction s of the Schur complement to v with Lᵀv = 0, so that vᵀKv = sᵀSs."""
    vector = dict(direction)
    for step, pivot in reversed(list(enumerate(pivots))):
        vector[pivot] = -sum((lower[row, step] * entry for row, entry in vector.items()), fmpq(0))
    return tuple(to_fraction(vector.get(row, fmpq(0))) for row in range(len(lower)))


def exact_rank(matrix: NDArray[Any]) -> int | None:
    """Return the rank, by flint's modular methods; None if that is too much work."""
    order = len(matrix)
    if order**3 > _MAX_RANK_WORK:
        return None
    integers, _ = fmpq_mat(order, order, fmpq_array(matrix).ravel().tolist()).numer_denom()
    words = 1 + max(entry.bit_length() for entry in integers.entries()) // 32
    return int(integers.rank()) if order**3 * words**2 <= _MAX_RANK_WORK else None


def quadratic_form(matrix: NDArray[Any], vector: Vector) -> Fraction:
    """Return vᵀKv exactly."""
    support = np.flatnonzero([entry != 0 for entry in vector])
    v = fmpq_array(np.array(vector, dtype=object)[support])
    terms = (v[k] * (fmpq_array(matrix[row, support]) @ v) for k, row in enumerate(support))
    return to_fraction(sum(terms, fmpq(0)))


def _multiplication_cost(bits: int) -> int:
    words = bits // 64
    return 2 + 6 * words + words * words // 16


def _symmetric_part(column: NDArray[Any], row: NDArray[Any]) -> NDArray[np.object_]:
    return (
        fmpq_array(row)
        if np.array_equal(column, row)
        else (fmpq_array(column) + fmpq_array(row)) / 2
    )
