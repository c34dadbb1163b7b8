"""An interior-point method in w itself, for a linear problem whose columns differ widely in size.

In the dual, w is a sum whose terms cancel, so floats lose it. Here w is a variable beside α, the
columns are scaled to unit size, and each step is a least-squares problem, solved by QR.

With A the terms' signed rows and v = (w, biases), the optimum solves

    A·v + ξ + ρα − s = target,    (w, totals) = Aᵀα,    s·α = 0,    ξ·(cap − α) = 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg

from svmref.arithmetic.deadline import require_time
from svmref.arithmetic.float_balls import accurate_product
from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.arithmetic.tables import dense, float_table
from svmref.problems.program import Program
from svmref.solvers.large.dual import EPSILON
from svmref.solvers.large.interior_point import MAX_STEPS, TO_BOUNDARY, longest_step
from svmref.solvers.memory import require_memory
from svmref.solvers.qp import ridge
from svmref.verify.floats.tables import squared_norms

_TOLERABLE_NOISE = 1e-5
"""In margins. Beyond, a search in the dual rarely reaches a gap that can be certified."""
_QR_ROWS = 4096
_COPIES = 5
"""Of the table, that the method holds at once."""
_FINAL_GAP = 1e-14
"""Relative to Σα. Below it, rounding in the margins decides the gap."""
_STRETCH_ROOM = 1 + 2.0**-40
"""Stretching w a little further keeps the hard terms on target under the checker's error bounds."""


class PrimalSolution(NamedTuple):
    """w, with the constant feature's weight last if there is one; and α, on its bounds."""

    w: Array
    alpha: Array


@dataclass(frozen=True, eq=False)
class _Terms:
    """The terms of positive cost. `norm_weights` is 1 for each entry of w, and 0 for each bias."""

    A: Array
    norm_weights: Array
    totals: Array
    target: Array
    ridge: Array
    capped: Array
    caps: Array


class _Point(NamedTuple):
    """`sizes` is α and then cap − α of the capped terms; `prices` is s and then ξ."""

    v: Array
    sizes: Array
    prices: Array


def loses_w_in_the_dual(program: Program) -> bool:
    """Whether rounding n multipliers of size C moves a score by a share that no search survives."""
    points = dense(float_table(program.points))
    with np.errstate(all="ignore"):
        cost = float_array(program.costs[program.is_soft]).max(initial=0)
        noise = (
            EPSILON * cost * len(program) ** 0.5 * squared_norms(points - points.mean(axis=0)).max()
        )
    return bool(noise > _TOLERABLE_NOISE * (np.abs(float_array(program.targets)).max() or np.inf))


def minimise_primal(program: Program, tick: Callable[[], None]) -> PrimalSolution:
    """Both points, as well as floats allow. May raise LinAlgError."""
    kept = np.flatnonzero(program.costs > 0)
    terms = _terms_of(program, kept)
    with np.errstate(all="ignore"):
        point, is_at_bound = _follow_the_path(terms, tick)
        alpha = np.zeros(len(program))
        alpha[kept] = _matching_alpha(terms, point, is_at_bound)
        hard = program.is_hard[kept]
        reached = (terms.A[hard] @ point.v / terms.target[hard]).min(initial=np.inf)
        w = point.v[terms.norm_weights > 0] * (_STRETCH_ROOM / min(reached, 1) if hard.any() else 1)
    if not (np.isfinite(w).all() and np.isfinite(alpha).all()):
        raise linalg.LinAlgError("the iterates overflowed")
    return PrimalSolution(w, alpha)


def _terms_of(program: Program, kept: Array) -> _Terms:
    table = float_table(program.points)
    require_memory(_COPIES * 8 * len(kept) * table.shape[1])
    points = dense(table)[program.rows[kept]]
    features = np.hstack([points, np.ones((len(kept), program.constant))])
    width, groups = features.shape[1], len(program.totals)
    caps = float_array(program.caps)[kept]
    return _Terms(
        A=np.hstack([features, program.members[:, kept].T]) * program.signs[kept, None],
        norm_weights=np.repeat([1.0, 0.0], [width, groups]),
        totals=np.append(np.zeros(width), [nearest_float(total) for total in program.totals]),
        target=float_array(program.targets[kept]),
        ridge=ridge(program)[kept],
        capped=np.flatnonzero(caps < np.inf),
        caps=caps,
    )


def _follow_the_path(terms: _Terms, tick: Callable[[], None]) -> tuple[_Point, Array]:
    """Mehrotra's method. Also tells which sizes are heading for 0."""
    alpha = np.where(terms.caps < np.inf, terms.caps / 2, 1 / np.where(terms.ridge, terms.ridge, 1))
    sizes = np.append(alpha, alpha[terms.capped])
    unit = np.abs(terms.target).max() or 1.0
    now = _Point(np.zeros(terms.A.shape[1]), sizes, np.full(len(sizes), unit))
    is_at_bound, infeasibility = np.zeros(len(sizes), dtype=bool), 1.0
    for _ in range(MAX_STEPS):
        tick()
        gap, direction = now.sizes @ now.prices, _newton_system(terms, now)
        if max(gap / (unit * now.sizes[: len(alpha)].sum()), infeasibility) <= _FINAL_GAP:
            break
        move = direction(np.zeros(len(sizes)))
        length = longest_step(now.sizes, move.sizes, now.prices, move.prices)
        reachable = (now.sizes + length * move.sizes) @ (now.prices + length * move.prices)
        move = direction(
            (reachable / gap) ** 3 * gap / len(sizes) - length * move.sizes * move.prices
        )
        length = TO_BOUNDARY * longest_step(now.sizes, move.sizes, now.prices, move.prices)
        if not np.isfinite(length * move.v).all():
            break
        is_at_bound = move.sizes / now.sizes < move.prices / now.prices
        now = _Point(*(old + length * change for old, change in zip(now, move, strict=True)))
        infeasibility *= 1 - length
    return now, is_at_bound


def _newton_system(terms: _Terms, now: _Point) -> Callable[[Array], _Point]:
    """Map the wanted products size·price to a move.

    Eliminating the prices leaves Δα = D·(pull − A·Δv), and (N + AᵀDA)·Δv = AᵀD·pull − mismatch.
    """
    A, n = terms.A, len(terms.target)
    owner = np.append(np.arange(n), terms.capped)
    sense = np.where(np.arange(len(owner)) < n, 1.0, -1.0)
    alpha = now.sizes[:n]
    D = 1 / (np.bincount(owner, now.prices / now.sizes) + terms.ridge)
    R, scales = _scaled_triangle(A * np.sqrt(D)[:, None], terms.norm_weights)
    mismatch = terms.norm_weights * now.v + terms.totals - alpha @ A
    shortfall = terms.target - A @ now.v - terms.ridge * alpha

    def direction(aim: Array) -> _Point:
        v_move = np.zeros(len(now.v))
        alpha_move = D * (shortfall + np.bincount(owner, sense * aim / now.sizes))
        for _ in range(3):  # R alone squares the condition number; refinement wins that back
            missing = alpha_move @ A - mismatch - terms.norm_weights * v_move
            step = scales * linalg.cho_solve((R, False), scales * missing, check_finite=False)
            v_move, alpha_move = v_move + step, alpha_move - D * (A @ step)
        size_move = sense * alpha_move[owner]
        return _Point(v_move, size_move, (aim - now.prices * size_move) / now.sizes - now.prices)

    return direction


def _scaled_triangle(table: Array, diagonal: Array) -> tuple[Array, Array]:
    """The R of QR for the table above diag(diagonal), with unit columns; and their scales."""
    scales = 1 / np.sqrt(squared_norms(table.T) + diagonal)
    R = np.diag(diagonal * scales)
    for start in range(0, len(table), _QR_ROWS):
        require_time()
        stacked = np.vstack([table[start : start + _QR_ROWS] * scales, R])
        R = np.asarray(np.linalg.qr(stacked, mode="r"))
    return R, scales


def _matching_alpha(terms: _Terms, point: _Point, is_at_bound: Array) -> Array:
    """α on its bounds, with the free values moved the least that makes Aᵀα = (w, totals) again."""
    n = len(terms.target)
    alpha, at_cap = np.where(is_at_bound[:n], 0.0, point.sizes[:n]), terms.capped[is_at_bound[n:]]
    alpha[at_cap] = terms.caps[at_cap]
    free = np.flatnonzero((alpha > 0) & (alpha < terms.caps))
    room = np.minimum(alpha, terms.caps - alpha)[free]
    wanted = terms.norm_weights * point.v + terms.totals
    missing = wanted - accurate_product(alpha[None, :], terms.A).mid[0]
    weights = np.where(terms.norm_weights, 1.0, np.abs(terms.A).max())  # a total must hold
    alpha[free] += room * np.linalg.lstsq((terms.A[free] * weights).T * room, missing * weights)[0]
    return np.asarray(alpha.clip(0, terms.caps))
