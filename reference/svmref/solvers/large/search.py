"""Choose a search for a program, and decide which of its iterates are worth certifying."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.problems.program import Program
from svmref.solvers.large.dual import Dual
from svmref.solvers.large.grams import FactoredGram, Gram, low_rank_factor
from svmref.solvers.large.kernel_rows import CACHE_ENTRIES
from svmref.solvers.large.record import Iterate, Record
from svmref.solvers.large.setup import dual_of, gram_of
from svmref.solvers.large.tube import closed, reopened, seems_closed
from svmref.solvers.large.twins import Twins, merge_twins
from svmref.solvers.large.working_sets import by_interior_point, improve

MAX_FACTOR_COLUMNS = 1500
"""Up to here a linear problem is solved whole, at n·d² operations a step."""

_MAX_RANK = 600
"""Of a factor that stands in for a stiff kernel. Beyond, it costs more than it saves."""


def find(program: Program, *, rtol: float, tick: Callable[[Array], None]) -> Iterator[Array]:
    """Yield ever better α, each when its estimated relative gap is worth a check against `rtol`.

    It ends, after the best α that it has, when floats get no further; so it does on data that a
    hard margin cannot separate. `tick` is called often with the current α, and may raise.
    """
    if not float_array(program.costs).any():
        yield np.zeros(len(program))
        return
    with np.errstate(all="ignore"):
        twins = merge_twins(program)
    iterates = _iterates(_Position(program, twins, np.zeros(len(program)), tick), rtol)
    while (beta := _next_quietly(iterates)) is not None:
        yield np.minimum(twins.alpha(beta), float_array(program.caps))


def _next_quietly(iterates: Iterator[Array]) -> Array | None:
    """Overflow ends the search. Warnings are off only while it runs, not between its yields."""
    with np.errstate(all="ignore"), suppress(OverflowError):
        return next(iterates, None)
    return None


@dataclass
class _Position:
    """Where the search stands."""

    program: Program
    twins: Twins
    alpha: Array
    tick: Callable[[Array], None]

    def move(self, beta: Array) -> None:
        self.alpha = self.twins.alpha(beta)
        self.pulse()

    def pulse(self) -> None:
        self.tick(self.alpha)


def _iterates(position: _Position, rtol: float) -> Iterator[Array]:
    program = position.program
    gram = gram_of(program, position.twins.terms, position.pulse)
    dual = dual_of(program, position.twins.terms, position.twins.costs, gram)
    if program.is_hard.any() and not gram.diagonal.any():
        return  # floats see one point, so nothing would stop β from growing
    beta = dual.start()
    is_factored = isinstance(gram, FactoredGram)
    if isinstance(gram, FactoredGram) and gram.factor.shape[1] <= min(
        len(beta), MAX_FACTOR_COLUMNS
    ):
        beta = by_interior_point(cast(Dual[FactoredGram], dual), beta, position.move)
    yield from _by_working_sets(Iterate.at(dual, beta), position, rtol, may_restart=not is_factored)


def _by_working_sets(
    now: Iterate, position: _Position, rtol: float, *, may_restart: bool
) -> Iterator[Array]:
    """Improve β round by round, until neither its gap nor its value does."""
    record, last_move, may_close = Record(goal=rtol / 2), now.beta, True
    while record.is_gaining(now):
        position.move(now.beta)
        if record.should_offer(now):
            yield now.beta
            now = Iterate.at(now.dual, now.beta)  # sheds the rounding that updates have gathered
            if now.is_settled:
                return
        is_closing = may_close and seems_closed(position.program, position.alpha)
        beta, gradient, stiff = improve(
            now.dual, now.beta, now.gradient, last_move, position.pulse, insist=not is_closing
        )
        now, last_move = Iterate(now.dual, beta, gradient), beta - now.beta
        if stiff and is_closing:
            if seems_closed(position.program, position.twins.alpha(beta)):
                now, may_close = _restarted_with_one_bias(now, position, rtol), False
        elif stiff and may_restart and not now.is_hopeless:
            now, may_restart = _restarted_at_low_rank(now, position), False
    yield from record.last_offer(now)


def _restarted_with_one_bias(now: Iterate, position: _Position, rtol: float) -> Iterate:
    """The optimum of the closed tube, if that is feasible here: then it is optimal here too."""
    found = next(find(closed(position.program), rtol=rtol, tick=lambda _: position.pulse()), None)
    alpha = None if found is None else reopened(position.program, found)
    return now if alpha is None else Iterate.at(now.dual, position.twins.beta(alpha))


def _restarted_at_low_rank(now: Iterate, position: _Position) -> Iterate:
    """A stiff kernel is often nearly of low rank. If so, solve that one whole."""
    size = len(now.beta)
    factor = low_rank_factor(now.dual.gram, min(_MAX_RANK, size // 3, CACHE_ENTRIES // (2 * size)))
    if factor is None:
        return now
    stand_in: Gram = FactoredGram(factor)
    nearby = cast(Dual[FactoredGram], replace(now.dual, gram=stand_in))
    restarted = Iterate.at(now.dual, by_interior_point(nearby, nearby.start(), position.move))
    return restarted if restarted.value > now.value else now
