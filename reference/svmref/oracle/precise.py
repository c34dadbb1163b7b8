"""The search in rationals and balls: slower than floats, and never short of digits."""

from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq
from scipy import sparse

from svmref.arithmetic.balls import BALLS, EXACT, Arithmetic
from svmref.arithmetic.rationals import Array, float_array, objects, rational
from svmref.kernels import Linear
from svmref.kernels.pairs import DiagonalPairs
from svmref.kernels.points import row_keys, take
from svmref.oracle.certify import certify, meets_kkt, not_separable
from svmref.oracle.optimum import Optimum, enclosure_of
from svmref.problems.problem import Problem
from svmref.solvers.active_set import Outcome, minimise
from svmref.solvers.box_qp import BoxQP, dual_qp
from svmref.solvers.repair import feasible_floats, feasible_rationals, polished
from svmref.verify.duality import imbalance
from svmref.verify.kkt import margins_of, residuals
from svmref.verify.scores import expansion_of

Tick = Callable[[Array], None]

MAX_BITS = 16_384
SMALL_ROWS = 300
"""Up to here cvxopt starts the search and rationals or balls finish it. Beyond, floats go first."""
_MIN_POLISHED_SUPPORT = 8
_SHARP_SCORES = Fraction(1, 10**4)
"""A huge objective can be within rtol while the scores are still vague. A small problem goes on
until they are known to this, or until _SHARPENING_BITS."""
_SHARPENING_BITS = 512


def exact_is_cheap(problem: Problem, start: Array) -> bool:
    """Whether the exact α is short: about one kernel value's bits for each free support vector."""
    free = np.flatnonzero((start > 0) & (start < float_array(problem.caps)))
    diagonal = problem.kernel.evaluate(DiagonalPairs(take(problem.points, free)))
    return sum(int(value.height_bits()) for value in diagonal) <= max(2000, 40 * problem.n)


def exact_optimum(problem: Problem, start: Array, tick: Tick) -> Optimum | None:
    """The optimum for a rational kernel, or NotSeparable."""
    outcome = _exact_outcome(problem, start, tick)
    if outcome.ray is not None:
        raise not_separable(problem, outcome.ray)
    return certify(problem, outcome.alpha, EXACT, Fraction(0))


def rounded_optima(
    problem: Problem, start: Array, rtol: Fraction, tick: Tick
) -> Iterator[Optimum | None]:
    """Solve with the kernel rounded to more and more bits, and bound the true gap with balls."""
    if problem.n <= SMALL_ROWS and np.count_nonzero(start) >= _MIN_POLISHED_SUPPORT:
        start = polished(problem, start)
        optimum = certify(problem, feasible_floats(problem, start), BALLS, rtol)
        if optimum is not None and _is_sharp(optimum) and meets_kkt(optimum):
            yield optimum
    bits = 64 + (rtol.denominator // rtol.numerator).bit_length()
    alpha = feasible_rationals(problem, start)
    while bits <= MAX_BITS:
        qp = dual_qp(problem, bits)
        alpha = feasible_rationals(problem, minimise(qp, alpha, _gradient(qp, alpha), tick).alpha)
        balls = Arithmetic("balls", bits + 32)
        optimum = certify(problem, alpha, balls, rtol)
        if optimum is None or _weight_may_be_zero(optimum):
            if problem.kernel.is_rational:
                optimum = exact_optimum(problem, start, tick)
            else:
                optimum = _without_weight(problem, balls, tick) or optimum
        refine = problem.n <= SMALL_ROWS and bits < _SHARPENING_BITS
        if optimum is None or not refine or _is_sharp(optimum):
            yield optimum
        bits *= 2


def refuse_coinciding_rows(problem: Problem) -> None:
    """Raise NotSeparable if hard rows ask two things of one point, or a margin of φ = 0.

    For a kernel with a Gaussian in it, nothing else can prevent separation.
    """
    hard = np.flatnonzero(problem.is_hard).tolist()
    if not hard:
        return
    keys, first = row_keys(problem.points), dict[Hashable, int]()
    diagonal = problem.kernel.evaluate(DiagonalPairs(problem.points))
    for row in hard:
        twin = first.setdefault(keys[row], row)
        clash = problem.y[twin] != problem.y[row]
        if clash or (problem.bias == "none" and diagonal[row] == 0):
            ray = objects([fmpq(0)] * problem.n)
            ray[[twin, row]] = fmpq(1)
            raise not_separable(problem, ray)


def _weight_may_be_zero(optimum: Optimum) -> bool:
    norm = enclosure_of(optimum).norm
    return 2 * norm.lo < norm.hi


def _is_sharp(optimum: Optimum) -> bool:
    """Whether more digits would tell little more: the scores are pinned down, and so is w ≠ 0."""
    problem = optimum.problem
    largest = rational(problem.kernel.evaluate(DiagonalPairs(problem.points)).max())
    pinned = enclosure_of(optimum).radius ** 2 * largest <= _SHARP_SCORES**2
    return pinned and not _weight_may_be_zero(optimum)


def _exact_outcome(problem: Problem, start: Array, tick: Tick) -> Outcome:
    qp, alpha = dual_qp(problem), feasible_rationals(problem, start)
    if problem.kernel != Linear():
        return minimise(qp, alpha, _gradient(qp, alpha), tick)
    # Through w the gradient takes n·d operations, however many support vectors there are.
    scores = expansion_of(problem, alpha).scores(problem.points, EXACT)
    b = imbalance(problem, alpha) if problem.bias == "penalized" else Fraction(0)
    return minimise(qp, alpha, residuals(problem, alpha, margins_of(problem, scores, b)).lo, tick)


def _gradient(qp: BoxQP, alpha: Array) -> Array:
    support = np.flatnonzero(alpha)
    return np.asarray(qp.times(support.tolist(), alpha[support]) + qp.linear)


def _without_weight(problem: Problem, balls: Arithmetic, tick: Tick) -> Optimum | None:
    """The exact optimum if it has w = 0, which rounding can only come near.

    Then Σαy is 0 at each distinct point. Such an α is optimal for every kernel, so look for
    it with the rational kernel that is 1 on equal points and 0 elsewhere.
    """
    columns: dict[Hashable, int] = {}
    indices = [columns.setdefault(key, len(columns)) for key in row_keys(problem.points)]
    counted = problem.costs > 0
    if len(set(problem.y[counted])) == 2 and len(columns) == problem.n:
        return None
    one_hot = sparse.csr_array((np.ones(problem.n), indices, np.arange(problem.n + 1)))
    simpler = problem.replace(X=one_hot, kernel=Linear())
    alpha = _exact_outcome(simpler, np.zeros(problem.n), tick).alpha
    optimum = certify(problem, alpha, balls, Fraction(0))
    return optimum if optimum is not None and optimum.objective.width == 0 else None
