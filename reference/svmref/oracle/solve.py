"""`solve`: search in the cheapest arithmetic that may do, certify, and escalate."""

import math
from collections.abc import Callable, Generator, Iterator
from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import BALLS, FLOATS
from svmref.arithmetic.rationals import Array, float_array, is_infinite, nearest_float, number
from svmref.errors import InputError, Interrupted, NotConverged, Undecided
from svmref.kernels import Linear
from svmref.kernels.points import GramRows
from svmref.oracle.certify import certify, is_within, meets_kkt
from svmref.oracle.optimum import Optimum
from svmref.oracle.precise import (
    SMALL_ROWS,
    exact_is_cheap,
    exact_optimum,
    refuse_coinciding_rows,
    rounded_optima,
)
from svmref.oracle.watch import OutOfTime, Progress, Watch
from svmref.problems.problem import Problem, require_problem
from svmref.solvers.large import find
from svmref.solvers.qp import dual_hessian, solve_qp
from svmref.solvers.repair import feasible_floats, snapped
from svmref.verify.psd.choose_shift import choose_shift
from svmref.verify.psd.shift import hangs_on_shift
from svmref.verify.scores import expansion_of

MAX_PRECISE_ENTRIES = 10_000_000
"""The most entries of Q that the search holds as rationals: about 2 GB."""
_PRECISE_PAIRS_PER_SECOND = 100_000
_FINISHED_ROWS = 1000
_TIGHT = Fraction(1, 10**6)


def solve(
    problem: Problem,
    *,
    rtol: float | Fraction = 1e-9,
    exact: bool | None = None,
    time_limit: float | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Optimum:
    """The certified optimum of `problem`.

    Args:
        rtol: the objective's interval has hi − lo ≤ rtol·lo.
        exact: True for the exact rational optimum, which needs a rational kernel.
            False never insists on it, and None takes it where it is cheap.
        time_limit: seconds after which the search stops.
        progress: called a few times a second.

    Raises:
        NotSeparable: a hard margin is impossible; it carries the certificate.
        Undecided: rtol was not reached; it carries the best enclosure.
        KeyboardInterrupt: on Ctrl-C, with the best `Optimum` so far as its `best`.
    """
    require_problem(problem)
    tolerance = _tolerance(problem, rtol, exact)
    watch = _watch(time_limit, progress)
    problem = with_legal_kernel(problem)
    if exact and problem.shift > 0:
        raise Undecided(
            "the precomputed kernel is positive semidefinite only after a shift of "
            f"{nearest_float(problem.shift):.3g}, so it has no exact optimum of its own"
        )
    try:
        for optimum in _attempts(problem, tolerance, exact, watch):
            if optimum is not None and is_within(optimum.objective, tolerance):
                return _independent_of_shift(optimum)
            watch.keep(optimum)
        reason = "the search ran out of precision"
    except OutOfTime:
        reason = f"the time limit of {watch.time_limit:g} s ran out"
        _certify_latest(problem, watch)
    except Undecided as error:
        reason = str(error)
    except KeyboardInterrupt:
        _certify_latest(problem, watch)
        raise Interrupted(best=watch.best) from None
    best = watch.best if watch.best and not _hangs_on_shift(watch.best) else None
    if best is not None and tolerance > 0 and is_within(best.objective, tolerance):
        return best
    known = f"; the objective is in {best.objective}" if best else ""
    raise Undecided(reason + known, best=best)


def with_legal_kernel(problem: Problem) -> Problem:
    """`problem`, with a precomputed kernel shifted just enough to be positive semidefinite."""
    points = problem.points
    if not isinstance(points, GramRows) or points.shift > 0:
        return problem
    return problem.shifted(choose_shift(points.matrix, points.epsilon))


def _watch(time_limit: object, progress: Callable[[Progress], None] | None) -> Watch:
    if progress is not None and not callable(progress):
        raise InputError(f"progress must be a function, not {progress!r:.60}")
    if time_limit is None or (isinstance(time_limit, float) and time_limit == math.inf):
        return Watch(None, progress)
    seconds = number(time_limit, "time_limit")
    if seconds <= 0:
        raise InputError(f"time_limit must be positive, not {time_limit}")
    return Watch(nearest_float(seconds), progress)


def _tolerance(problem: Problem, rtol: object, exact: object) -> Fraction:
    tolerance = Fraction(number(rtol, "rtol"))
    if not isinstance(exact, bool | np.bool_ | None):
        raise InputError(f"exact must be True, False or None, not {exact!r:.60}")
    if exact and not problem.kernel.is_rational:
        raise InputError("exact=True needs a rational kernel; a Gaussian's optimum is irrational")
    if tolerance < 0 or (tolerance == 0 and not problem.kernel.is_rational):
        raise InputError(f"rtol must be positive, not {rtol}")
    return Fraction(0) if exact else tolerance


def _attempts(
    problem: Problem, rtol: Fraction, exact: bool | None, watch: Watch
) -> Iterator[Optimum | None]:
    """Ever more costly tries, each starting from the one before."""
    rational = problem.kernel.is_rational
    if not rational:
        refuse_coinciding_rows(problem)
    if problem.n <= SMALL_ROWS:
        start = _cvxopt_start(problem)
    else:
        start = yield from _in_floats(problem, rtol, watch)
    _require_room(problem, start)
    # Rounding the kernel makes any data separable, so only exact arithmetic can refute that.
    maybe_inseparable = problem.is_hard.any() and not start.any()
    needs_exact = rtol == 0 or maybe_inseparable or _weight_is_unclear(watch.best)
    if rational and (needs_exact or (exact is None and exact_is_cheap(problem, start))):
        watch.stage = "solving in rationals"
        yield exact_optimum(problem, start, watch.tick)
        return
    watch.stage = "solving in high precision"
    yield from rounded_optima(problem, start, rtol, watch.tick)


def _in_floats(
    problem: Problem, rtol: Fraction, watch: Watch
) -> Generator[Optimum | None, None, Array]:
    """Certify what the finders offer, and return the α from which a finer search should start."""
    watch.stage = "searching in floats"
    alpha, optimum = np.zeros(problem.n), None
    for found in find(problem, rtol=max(nearest_float(rtol), 1e-12), tick=watch.tick):
        alpha = found
        optimum = certify(problem, feasible_floats(problem, alpha), FLOATS, rtol)
        watch.keep(optimum)
        if optimum is not None and _leaves_doubt(optimum, rtol):
            return alpha
        yield optimum if rtol > 0 else None
    if rtol > 0 and _is_worth_rechecking(problem, alpha, watch):
        watch.stage = "checking in high precision"
        watch.tick(alpha)
        optimum = certify(problem, feasible_floats(problem, alpha), BALLS, rtol)
        watch.keep(optimum)
        yield None if optimum is None or _leaves_doubt(optimum, rtol) else optimum
    return np.zeros(problem.n) if optimum is None and problem.is_hard.any() else alpha


def _leaves_doubt(optimum: Optimum, rtol: Fraction) -> bool:
    """Whether a tight objective leaves open what a finer search settles at a moderate size.

    That is whether w = 0, and the α of rows whose C is too small to show in the gap.
    """
    problem = optimum.problem
    if not (_is_finishable(optimum) and is_within(optimum.objective, rtol)):
        return False
    if problem.kernel.is_rational and _weight_is_unclear(optimum):
        return True
    costs = float_array(problem.costs)
    return bool((costs[costs > 0] < 1e-6 * optimum.alpha.max()).any()) and not meets_kkt(optimum)


def _weight_is_unclear(optimum: Optimum | None) -> bool:
    if optimum is None or not _is_finishable(optimum):
        return False
    return optimum.margin is not None and is_infinite(optimum.margin.hi)


def _is_finishable(optimum: Optimum) -> bool:
    return optimum.problem.n <= _FINISHED_ROWS and is_within(optimum.objective, _TIGHT)


def _is_worth_rechecking(problem: Problem, alpha: Array, watch: Watch) -> bool:
    """A float α is often far better than float error bounds can show, and balls may show it.

    That check cannot be cut short, so it must fit well within a time limit.
    """
    seconds = expansion_of(problem, alpha).work(problem.points) / _PRECISE_PAIRS_PER_SECOND
    return watch.time_limit is None or seconds < watch.time_limit / 4


def _cvxopt_start(problem: Problem) -> Array:
    """cvxopt's α, moved onto the bounds that it is heading for; 0 where cvxopt fails."""
    try:
        solution = solve_qp(problem, tol=1e-7)
    except NotConverged:
        return np.zeros(problem.n)
    multiplier = solution.b if problem.bias == "free" else 0.0
    with np.errstate(all="ignore"):
        slopes = dual_hessian(problem) @ solution.alpha - 1 + multiplier * problem.y
        return np.nan_to_num(snapped(problem, solution.alpha, slopes), posinf=0.0)


def _require_room(problem: Problem, start: Array) -> None:
    needed = start > 0
    if problem.kernel == Linear():
        needed &= start < float_array(problem.caps)
    if problem.n * np.count_nonzero(needed) > MAX_PRECISE_ENTRIES:
        raise Undecided("floats do not reach this accuracy, and the problem is too large for more")


def _certify_latest(problem: Problem, watch: Watch) -> None:
    latest = np.zeros(problem.n) if watch.latest is None else watch.latest
    arithmetic = BALLS if problem.n <= SMALL_ROWS else FLOATS
    watch.keep(certify(problem, feasible_floats(problem, latest), arithmetic, Fraction(0)))


def _hangs_on_shift(optimum: Optimum) -> bool:
    return hangs_on_shift(optimum.problem, optimum.certificate.alpha)


def _independent_of_shift(optimum: Optimum) -> Optimum:
    if _hangs_on_shift(optimum):
        raise Undecided("whether the data are separable hangs on rounding in the Gram matrix")
    return optimum
