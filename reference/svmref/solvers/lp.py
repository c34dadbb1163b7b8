"""Separability as a linear program, by HiGHS. Its answers are floats, to be checked."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from svmref.arithmetic.rationals import Array


def separating_weights(features: Any, y: Array, *, bias: bool) -> Array | None:
    """Some v with y_i·⟨v, row i⟩ ≥ 1, with b last if there is a bias; None if HiGHS finds none."""
    rows, scales = _signed_rows(features, y, bias)
    ones = np.ones(len(y))
    result = linprog(np.zeros(len(scales)), A_ub=-rows, b_ub=-ones, bounds=(None, None))
    return np.asarray(result.x * scales) if result.status == 0 else None


def overlap_weights(features: Any, y: Array, *, bias: bool) -> Array | None:
    """Farkas's alternative: some λ ≥ 0 with Σλ = 1 and Σ λ_i y_i·(row i) = 0, at a vertex."""
    rows, scales = _signed_rows(features, y, bias)
    equations: Any = sparse.vstack([rows.T, sparse.csr_array(np.ones((1, len(y))))])
    result = linprog(np.zeros(len(y)), A_eq=equations, b_eq=np.append(0 * scales, 1))
    return np.asarray(result.x) if result.status == 0 else None


def _signed_rows(features: Any, y: Array, bias: bool) -> tuple[Any, Array]:
    """y_i·(x_i, 1), with each column scaled by a power of two to a size near 1, and the scales."""
    table = sparse.csr_array(features)
    if bias:
        table = sparse.hstack([table, sparse.csr_array(np.ones((len(y), 1)))], format="csr")
    _, exponents = np.frexp(abs(table).max(axis=0).toarray().ravel())
    scales = np.ldexp(1.0, -np.maximum(exponents, -1000))
    return sparse.csr_array(table.multiply(y[:, None]).multiply(scales)), scales
