"""Choose a search for a problem, and decide which of its iterates are worth certifying."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.kernels import Gaussian, Linear
from svmref.kernels.points import take
from svmref.problems.problem import Problem
from svmref.solvers.large.dual import Dual
from svmref.solvers.large.grams import FactoredGram, Gram, with_constant
from svmref.solvers.large.kernel_rows import CACHE_ENTRIES, KernelRows
from svmref.solvers.large.twins import Twins, merge_twins
from svmref.solvers.large.working_sets import MAX_WORKING_ROWS, by_interior_point, improve
from svmref.verify.floats.scores import float_diagonal
from svmref.verify.floats.tables import dense_if_cheaper, float_tables, squared_norms

MAX_FACTOR_COLUMNS = 1500
"""Up to here a linear problem is solved whole, at n·d² operations a step."""

_MAX_RANK = 600
_PATIENCE = 3
_HOPELESS_NOISE = 1e-3

SomeGram = TypeVar("SomeGram", bound=Gram)


def find(problem: Problem, *, rtol: float, tick: Callable[[Array], None]) -> Iterator[Array]:
    """Yield ever better α, each when its estimated relative gap is worth a check against `rtol`.

    It ends, after the best α that it has, when floats get no further; so it does on data that a
    hard margin cannot separate. `tick` is called often with the current α, and may raise.
    """
    if not float_array(problem.costs).any():
        yield np.zeros(problem.n)
        return
    with np.errstate(all="ignore"):
        twins = merge_twins(problem)
    position = _Position(twins, np.zeros(problem.n), tick)
    iterates = _iterates(problem, position, rtol)
    while (beta := _next_quietly(iterates)) is not None:
        yield np.minimum(twins.alpha(beta), float_array(problem.caps))


def _next_quietly(iterates: Iterator[Array]) -> Array | None:
    """Overflow ends the search. Warnings are off only while it runs, not between its yields."""
    with np.errstate(all="ignore"), suppress(OverflowError):
        return next(iterates, None)
    return None


@dataclass
class _Position:
    """Where the search stands."""

    twins: Twins
    alpha: Array
    tick: Callable[[Array], None]

    def move(self, beta: Array) -> None:
        self.alpha = self.twins.alpha(beta)
        self.pulse()

    def pulse(self) -> None:
        self.tick(self.alpha)


def _iterates(problem: Problem, position: _Position, rtol: float) -> Iterator[Array]:
    gram = _gram(problem, position)
    dual = _dual(problem, position.twins, gram)
    beta = np.zeros(len(position.twins.rows))
    if isinstance(gram, FactoredGram) and gram.factor.shape[1] <= min(
        len(beta), MAX_FACTOR_COLUMNS
    ):
        beta = _solved_whole(_dual(problem, position.twins, gram), position)
    yield from _by_working_sets(dual, beta, position, rtol)


def _solved_whole(dual: Dual[FactoredGram], position: _Position) -> Array:
    zero = np.zeros(len(position.twins.rows))
    return by_interior_point(dual, zero, position.move)


def _restarted_at_low_rank(
    dual: Dual[Gram], beta: Array, gradient: Array, position: _Position
) -> tuple[Array, Array]:
    """A kernel that is stiff for SMO is often nearly of low rank. If so, solve that one whole."""
    rank = min(_MAX_RANK, len(beta) // 3, CACHE_ENTRIES // (2 * len(beta)))
    factor = dual.gram.low_rank_factor(rank) if isinstance(dual.gram, KernelRows) else None
    if factor is None:
        return beta, gradient
    nearby = Dual(FactoredGram(factor), dual.ridge, dual.target, dual.lower, dual.upper, dual.total)
    start = _solved_whole(nearby, position)
    start_gradient = dual.gradient(start)
    better = dual.value(start, start_gradient) > dual.value(beta, gradient)
    return (start, start_gradient) if better else (beta, gradient)


def _by_working_sets(
    dual: Dual[Gram], beta: Array, position: _Position, rtol: float
) -> Iterator[Array]:
    """Improve β until neither its gap nor its value does."""
    gradient = dual.gradient(beta)
    goal, offered, idle, milestone, last_move = rtol / 2, np.inf, 0, np.inf, beta
    best, best_gap, best_value, may_restart = beta, np.inf, -np.inf, True
    while idle <= _PATIENCE * (1 + 4 * (dual.is_free(beta).sum() // (MAX_WORKING_ROWS // 2))):
        position.move(beta)
        value, gap = dual.value(beta, gradient), dual.gap(beta, gradient)
        if not np.isfinite(gap) or dual.noise(beta) > _HOPELESS_NOISE:
            break
        risen = value - best_value > 16 * dual.noise(beta) * np.abs(beta).sum() + 1e-14 * value
        idle, milestone = (0, gap) if risen or gap < 0.9 * milestone else (idle + 1, milestone)
        if risen or gap < best_gap:
            best, best_gap, best_value = beta, gap, max(value, best_value)
        if gap < offered and (gap <= goal * value or dual.is_settled(beta, gradient)):
            yield beta
            goal, offered = goal / 16, gap / 4
            gradient = dual.gradient(beta)  # sheds the rounding that its updates have gathered
            if dual.is_settled(beta, gradient):
                return
        moved, gradient, stiff = improve(dual, beta, gradient, last_move, position.pulse)
        beta, last_move = moved, moved - beta
        if stiff and may_restart and dual.noise(beta) <= _HOPELESS_NOISE:
            beta, gradient = _restarted_at_low_rank(dual, beta, gradient, position)
            may_restart = False
    if best_gap < offered:
        yield best


def _dual(problem: Problem, twins: Twins, gram: SomeGram) -> Dual[SomeGram]:
    y = problem.y[twins.rows].astype(np.float64)
    caps = twins.costs if problem.loss == "hinge" else np.inf
    ridge = np.zeros(len(y)) if problem.loss == "hinge" else 0.5 / twins.costs
    lower, upper = np.where(y > 0, 0.0, -caps), np.where(y > 0, caps, 0.0)
    return Dual(gram, ridge, y, lower, upper, 0.0 if problem.bias == "free" else None)


def _gram(problem: Problem, position: _Position) -> Gram:
    kernel = problem.kernel
    points: Any = take(problem.points, position.twins.rows)
    if kernel.domain == "vectors":
        points = float_array(points) if isinstance(points, np.ndarray) else points
        (points,) = dense_if_cheaper(*float_tables(points))
    if kernel == Linear():
        if problem.bias == "free" and isinstance(points, np.ndarray):
            points = points - points.mean(axis=0)
        return FactoredGram(with_constant(points, _constant(problem, squared_norms(points))))
    constant = _constant(problem, float_diagonal(kernel, points))
    return KernelRows(kernel, points, constant, position.pulse)


def _constant(problem: Problem, diagonal: Array) -> float:
    """What to add to K: 1 is the penalised bias.

    Under Σβ = 0 a constant changes nothing, but it keeps the free rows' system regular.
    """
    if problem.bias == "free" and not isinstance(problem.kernel, Gaussian):
        return float(np.median(diagonal)) / 16
    return float(problem.bias == "penalized")
