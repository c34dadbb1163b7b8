"""Whether a long run's drift explains a fail under "kkt". If so, the verdict is inconclusive.

A solver that adds each step to both α and its gradient rounds the two apart. When it zigzags, it
repeats one step, so every rounding leans the same way. Its stopping rule is then right for an α
that lies a little way from the one that it returns.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import FLOATS
from svmref.arithmetic.rationals import Array, exact_sum, float_array, nearest_float
from svmref.judge.allowance import EPSILON
from svmref.judge.answer import read_answer
from svmref.judge.free_steps import (
    hessian_between,
    least_curvature,
    least_steps,
    roomiest_terms,
    stepped,
)
from svmref.judge.multipliers import Multipliers, read_multipliers
from svmref.judge.trial import judge
from svmref.judge.verdict import Promise, Verdict
from svmref.kernels.points import take
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation
from svmref.problems.program import Program
from svmref.verify.scores import expansion_of

_MOST_STEPS = 100_000
"""So many roundings of one α may lean the same way. In float32 they come to 0.6% of it."""
_EXPLAINED = (
    "; but it would pass with the free alphas moved by at most {:.2g} and b to match. A long run "
    "can drift that far, so let the solver recompute its gradient before it stops"
)


def unless_drift_explains(
    problem: Formulation, candidate: Candidate, promise: Promise, fail: Verdict
) -> Verdict:
    """`fail`; but inconclusive if an α within drift of this one passes."""
    is_about_alpha = promise.criterion == "kkt" and fail.condition in ("margin", "balance")
    if promise.allowance is not None or not is_about_alpha:
        return fail
    answer = read_answer(problem, candidate, "kkt", promise.precision)
    assert answer.alpha is not None
    multipliers = read_multipliers(problem, answer.alpha, promise.precision)
    try:
        mended = _without_drift(multipliers, float(promise.tol))
        if mended is None:
            return fail
        shifts = _bias_shifts(multipliers, mended)
    except OverflowError:
        return fail
    for shift in shifts:
        verdict = judge(problem, Candidate(alpha=mended, b=answer.b + shift), promise)
        if verdict.condition == "undecided":
            return verdict
        if verdict:
            moved = abs(float_array(mended) - multipliers.floats).max()
            detail = fail.detail + _EXPLAINED.format(moved)
            return replace(fail, status="inconclusive", detail=detail, allowance=None)
    return fail


def _bias_shifts(multipliers: Multipliers, mended: Array) -> list[Fraction]:
    """How b goes along with α. Neither way makes a wrong b any less wrong.

    A free b that came from the solver's gradient stays. One that was computed from the drifted α
    moves so that the free rows keep their mean score.
    """
    program, alpha = multipliers.program, multipliers.alpha
    if not program.totals:
        return [program.penalised_bias(mended) - program.penalised_bias(alpha)]
    free = roomiest_terms(program, alpha)
    before, after = (exact_sum(_scores(program, each, free)) for each in (alpha, mended))
    return [Fraction(0), (before - after) / len(free)]


@np.errstate(all="ignore")
def _without_drift(multipliers: Multipliers, tol: float) -> Array | None:
    """Newton's step to the best α on the free terms, if drift can reach that far.

    It is damped so that a step of the full reach leaves a residual of tol/2.
    """
    program, alpha = multipliers.program, multipliers.alpha
    free = roomiest_terms(program, alpha)
    if len(free) == 0:
        return None
    ridge = float(program.loss.curvature) / float_array(program.costs[free])
    reach = _reach_of_drift(multipliers, ridge.min() + least_curvature(program), tol)
    hessian = hessian_between(program, free, free) + np.diag(ridge + tol / (2 * reach))
    margins = program.signs[free] * _scores(program, alpha, free)
    slopes = margins - float_array(program.targets[free]) + ridge * multipliers.floats[free]
    steps = least_steps(program, alpha, free, hessian, slopes)
    return stepped(program, alpha, free, steps) if 0 < abs(steps).max() <= reach else None


def _reach_of_drift(multipliers: Multipliers, flattest: float, tol: float) -> np.float64:
    """k steps may move α by k·ε·α/2. They sum to α, and each is a slope over ‖φ(x) − φ(z)‖².

    The slope is at least tol, and about flattest·α if the dual curves by `flattest` in every
    direction. So only a nearly flat dual has a long zigzag.
    """
    size, curvature = abs(multipliers.floats).max(), (2 * multipliers.longest) ** 2
    steps = np.fmin(size * curvature / (tol + flattest * size), _MOST_STEPS)
    return np.float64(steps * EPSILON[multipliers.precision] * size / 2)


def _scores(program: Program, alpha: Array, terms: Array) -> Array:
    """The score of each term's row by w(α), without any free bias."""
    bounds = expansion_of(program, alpha).scores(take(program.points, program.rows[terms]), FLOATS)
    return np.asarray(bounds.lo / 2 + bounds.hi / 2 + nearest_float(program.penalised_bias(alpha)))
