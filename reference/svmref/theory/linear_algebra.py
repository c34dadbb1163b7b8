"""Exact matrices, by flint."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq_mat

from svmref.arithmetic.rationals import to_fmpq, to_fraction
from svmref.theory.vectors import Vector


def matrix(rows: Sequence[Sequence[Fraction | int]]) -> fmpq_mat:
    """The matrix with these rows."""
    return fmpq_mat([[to_fmpq(value) for value in row] for row in rows])


def independent_columns(A: fmpq_mat) -> list[int]:
    """The columns that are no combination of those before them."""
    echelon, rank = A.rref()
    return [next(j for j in range(A.ncols()) if echelon[i, j]) for i in range(rank)]


def dependence(points: Sequence[Sequence[Fraction | int]]) -> Vector | None:
    """Coefficients c ≠ 0 with Σ c_i·x_i = 0, or None if the points are linearly independent."""
    A = matrix(points).transpose()
    pivots, (echelon, _) = independent_columns(A), A.rref()
    extra = next((j for j in range(len(points)) if j not in pivots), None)
    if extra is None:
        return None
    c = {j: -to_fraction(echelon[i, extra]) for i, j in enumerate(pivots)} | {extra: Fraction(1)}
    return tuple(c.get(j, Fraction()) for j in range(len(points)))
