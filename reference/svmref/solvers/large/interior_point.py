"""Mehrotra's predictor-corrector method. Its steps are dear, but conditioning hardly slows it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.solvers.large.newton import Solvable, damped_inverse

MAX_STEPS = 100
_PATIENCE = 12
TO_BOUNDARY = 0.995


@dataclass(frozen=True, eq=False)
class _Bounds:
    """The finite bounds, as constraints sign·(β[row] − bound) ≥ 0."""

    row: Array
    sign: Array
    bound: Array

    def onto_rows(self, values: Array) -> Array:
        return np.bincount(self.row, values)


def interior_point(dual: Solvable, rtol: float, report: Callable[[Array], None]) -> Array:
    """A feasible β, put on the bounds that the iterates were heading for.

    Each finite bound has a slack s > 0 and a multiplier z > 0, and each step aims at s·z = μ
    for a smaller μ. It stops at a relative gap of `rtol`, or when it no longer gets anywhere.
    """
    bounds = _finite_bounds(dual)
    beta, b = _centre(dual), np.zeros(len(dual.totals))
    slack = bounds.sign * (beta[bounds.row] - bounds.bound)
    gradient = dual.gradient(beta)
    price = np.maximum(bounds.sign * gradient[bounds.row], 0) + np.abs(gradient).mean() + 1
    active = np.zeros(len(slack), dtype=bool)
    least_gap, idle, infeasibility = np.inf, 0, 1.0
    for _ in range(MAX_STEPS):
        report(beta)
        direction = _newton_system(dual, bounds, beta, gradient + b @ dual.members, slack, price)
        _, _, slack_move, price_move = direction(np.zeros(len(slack)))
        length = longest_step(slack, slack_move, price, price_move)
        gap, reachable = (
            slack @ price,
            (slack + length * slack_move) @ (price + length * price_move),
        )
        aim = (reachable / gap) ** 3 * gap / len(slack) - length * slack_move * price_move
        move, b_move, slack_move, price_move = direction(aim)
        length = TO_BOUNDARY * longest_step(slack, slack_move, price, price_move)
        if not np.isfinite(length * move).all():
            break
        active = slack_move / slack < price_move / price  # the slack vanishes faster than its price
        beta, b = beta + length * move, b + length * b_move
        slack, price = slack + length * slack_move, price + length * price_move
        gradient, gap = dual.gradient(beta), slack @ price
        infeasibility *= 1 - length
        least_gap, idle = (gap, 0) if gap < least_gap / 2 else (least_gap, idle + (length < 0.5))
        converged = gap <= rtol * np.abs(beta).sum() and infeasibility < 1e-6
        if converged or idle > _PATIENCE * 2 or dual.noise(beta) > 1 > 1e6 * infeasibility:
            break
    beta[bounds.row[active]] = bounds.bound[active]
    return dual.balanced(beta.clip(dual.lower, dual.upper))


def _finite_bounds(dual: Solvable) -> _Bounds:
    below, above = np.flatnonzero(dual.lower > -np.inf), np.flatnonzero(dual.upper < np.inf)
    signs = np.repeat([1.0, -1.0], [len(below), len(above)])
    return _Bounds(np.append(below, above), signs, np.append(dual.lower[below], dual.upper[above]))


def _centre(dual: Solvable) -> Array:
    """The middle of the box, but no further out than a generous guess at an unbounded α."""
    reach = 1e4 / (np.mean(dual.gram.diagonal + 1e4 * dual.ridge) or 1.0)
    return np.asarray((dual.lower + dual.upper).clip(-reach, reach) / 2)


def _newton_system(
    dual: Solvable, bounds: _Bounds, beta: Array, residuals: Array, slack: Array, price: Array
) -> Callable[[Array], tuple[Array, Array, Array, Array]]:
    """Map the wanted products s·z to the moves of β, b, s and z."""
    inverse = damped_inverse(dual, np.arange(len(beta)), bounds.onto_rows(price / slack))
    per_b = inverse(dual.members.T * 1.0)

    def direction(aim: Array) -> tuple[Array, Array, Array, Array]:
        pull = bounds.onto_rows(bounds.sign * aim / slack) - residuals
        move = inverse(pull[:, None])[:, 0]
        b_move = np.linalg.solve(dual.members @ per_b, dual.members @ (beta + move) - dual.totals)
        move -= per_b @ b_move
        slack_move = bounds.sign * move[bounds.row]
        return move, b_move, slack_move, (aim - price * slack_move) / slack - price

    return direction


def longest_step(slack: Array, slack_move: Array, price: Array, price_move: Array) -> float:
    """The largest t ≤ 1 that keeps slacks and prices non-negative."""
    return 1 / float(max(1, -(slack_move / slack).min(), -(price_move / price).min()))
