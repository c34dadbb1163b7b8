"""Decomposition: solve for the free rows and the worst violators, and hold the rest still."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.solvers.finders.dual import Dual
from svmref.solvers.finders.grams import DenseGram, Gram
from svmref.solvers.finders.interior_point import interior_point
from svmref.solvers.finders.newton import polish
from svmref.solvers.finders.smo import smo

MAX_WORKING_ROWS = 7000
"""The dense matrix of a working set and its Cholesky factor then take 800 MB."""

_NEWCOMERS = 512
_ROUGH = 0.1
_NEAR = 0.05
_SMO_TOLERANCES = (1e-2, 1e-3, 1e-5)


def improve(
    dual: Dual[Gram], beta: Array, gradient: Array, pulse: Callable[[], None]
) -> tuple[Array, Array]:
    """One round. Far from the optimum it only cuts the violations; near it, it solves fully."""
    residuals = dual.residuals(beta, gradient)
    violations, free = dual.violations(beta, residuals), dual.is_free(beta)
    worst = violations.max()
    newcomers = max(_NEWCOMERS, int(free.sum()) // 2)
    crowded = free.sum() + _NEWCOMERS > MAX_WORKING_ROWS
    if crowded:
        rows = _worst(violations, residuals, np.arange(len(beta)), MAX_WORKING_ROWS // 3)
    else:
        newcomers = min(newcomers, MAX_WORKING_ROWS - int(free.sum()))
        fixed = _worst(violations, residuals, np.flatnonzero(~free), newcomers)
        rows = np.union1d(np.flatnonzero(free), fixed)
    part = dual.restricted(rows, beta, gradient)
    left_out = np.delete(violations, rows).max(initial=-np.inf)
    if crowded or (left_out > -worst / 4 and worst > _NEAR):
        solved = _reduce(part, beta[rows], _ROUGH * worst, pulse)
    else:
        solved = _solve(part, beta[rows], pulse)
    moved = beta.copy()
    moved[rows] = solved
    dual.gram.keep(np.flatnonzero(dual.is_free(moved) & free))
    return moved, gradient + dual.times(moved - beta)


def _worst(violations: Array, residuals: Array, among: Array, size: int) -> Array:
    """The worst rows that would rise and as many that would fall, so that their sum can hold."""
    rising = (violations == -residuals)[among]
    sides = [side[np.argsort(-violations[side])] for side in (among[rising], among[~rising])]
    ranks = np.concatenate([np.arange(len(side)) for side in sides])
    return np.sort(np.concatenate(sides)[np.argsort(ranks, kind="stable")[:size]])


def _reduce(
    part: Dual[DenseGram], start: Array, tolerance: float, pulse: Callable[[], None]
) -> Array:
    beta, reached = smo(part, start, tolerance, _smo_budget(len(start)), pulse)
    return beta if reached else _by_interior_point(part, beta, pulse)


def _solve(part: Dual[DenseGram], start: Array, pulse: Callable[[], None]) -> Array:
    """SMO until Newton's method can take over; the interior-point method if it never can."""
    beta = start
    for tolerance in _SMO_TOLERANCES:
        beta, reached = smo(part, beta, tolerance, _smo_budget(len(start)), pulse)
        polished = _polished(part, beta, pulse)
        if polished is not None:
            return polished
        if not reached:
            break
    return _by_interior_point(part, beta, pulse)


def _by_interior_point(part: Dual[DenseGram], fallback: Array, pulse: Callable[[], None]) -> Array:
    with suppress(np.linalg.LinAlgError):
        beta = interior_point(part, 1e-12, lambda _: pulse())
        polished = _polished(part, beta, pulse)
        if polished is not None:
            return polished
        if part.value(beta, part.gradient(beta)) > part.value(fallback, part.gradient(fallback)):
            return beta
    return fallback


def _polished(part: Dual[DenseGram], beta: Array, pulse: Callable[[], None]) -> Array | None:
    with suppress(np.linalg.LinAlgError):
        return polish(part, beta, pulse)
    return None


def _smo_budget(size: int) -> int:
    """Steps that cost about half of what the interior-point method would."""
    return 2 * size + size**3 // (100 * (size + 1000)) * 2
