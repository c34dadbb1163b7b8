"""The PSD check as in the textbook. Every faster method in this package is tested against it."""

from fractions import Fraction

import numpy as np

from svmref.arithmetic.elimination import Factorisation, Vector
from svmref.arithmetic.rationals import Array, fraction_array


def symmetric_elimination(K: Array) -> Factorisation | Vector:
    """For a symmetric K: K = L·diag(d)·Lᵀ with d > 0, or else a witness v with vᵀKv < 0.

    Each step completes one square: it takes d·l·lᵀ off the rest S, which clears the pivot's row
    and column. The rows of V undergo the same steps, so that S = V·K·Vᵀ throughout. Hence a
    direction s with sᵀSs < 0 gives the witness v = s·V.
    """
    S, V = fraction_array(K), fraction_array(np.eye(len(K)))
    columns: list[Array] = []
    d: list[Fraction] = []
    while S.any():
        lowest, pivot = S.diagonal().argmin(), S.diagonal().argmax()
        if S[lowest, lowest] < 0:
            return tuple(V[lowest])
        if S[pivot, pivot] == 0:  # a zero diagonal: s = e_i − S_ij·e_j has sᵀSs = −2·S_ij²
            i, j = np.argwhere(S)[0]
            return tuple(V[i] - S[i, j] * V[j])
        column = S[pivot] / S[pivot, pivot]
        columns.append(column)
        d.append(S[pivot, pivot])
        S, V = S - np.outer(column, S[pivot]), V - np.outer(column, V[pivot])
    return Factorisation(np.array(columns, dtype=object).reshape(len(d), len(K)).T, tuple(d))
