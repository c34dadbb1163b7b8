"""Whether a solver's α is feasible, and which of its values count as being at a bound."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmref.arithmetic.interval import point
from svmref.arithmetic.rationals import Array, exact_sum, float_array, rational
from svmref.judge.allowance import EPSILON, balance_allowance
from svmref.judge.verdict import Measurement, Verdict, verdict_on
from svmref.kernels.pairs import DiagonalPairs
from svmref.problems.problem import Problem
from svmref.verify.floats.scores import float_diagonal

_FEW = 8


@dataclass(frozen=True, eq=False)
class Reach:
    """How far each α may be from 0, and from its cap, and still count as being there."""

    zero: Array
    cap: Array

    def may_fall(self, alpha: Array) -> Array:
        """The rows whose α is above 0."""
        return np.asarray(alpha > self.zero)

    def may_rise(self, problem: Problem, alpha: Array) -> Array:
        """The rows whose α is below its cap. A row with C = 0 has no condition."""
        return np.asarray((_room(problem, alpha) > self.cap) & (problem.costs > 0))


def reaches(problem: Problem, alpha: Array, tol: Fraction, precision: str) -> tuple[Reach, Reach]:
    """The reach that a pass may use, and the wider one that a fail must survive.

    A few ε·C_i from C_i is at the bound. The same distance from 0 is too, but only if so small
    an α cannot move a score by tol/n: with large features and a large C, every α is that small.
    Rounding in the largest α can leave a residue in any other; a fail must allow for that.
    """
    few_epsilon, sizes = _FEW * EPSILON[precision], np.abs(float_array(alpha))
    caps = float_array(problem.caps)
    own = few_epsilon * np.where(np.isfinite(caps), caps, 0.0)
    residue = few_epsilon * min(sizes.max(), np.finfo(np.float64).max)
    widest = np.maximum(own, residue)
    distances = np.stack([sizes, np.abs(float_array(_room(problem, alpha)))])
    harmless = np.zeros(problem.n)
    if ((distances > 0) & (distances <= widest)).any():
        harmless = np.minimum(widest, _harmless_alpha(problem, tol))
        harmless = np.where(caps > 0, np.minimum(harmless, caps / 4), harmless)  # never at both
    strict = Reach(zero=harmless, cap=np.maximum(own, harmless))
    return strict, Reach(np.maximum(strict.zero, residue), np.maximum(strict.cap, residue))


def box_verdict(problem: Problem, alpha: Array, strict: Reach, lenient: Reach) -> Verdict | None:
    """A verdict if some α is below 0 or above its C."""
    room = _room(problem, alpha)
    for status, reach in (("fail", lenient), ("inconclusive", strict)):
        below, above = alpha < -reach.zero, room < -reach.cap
        if not (below | above).any():
            continue
        row = int(np.argmax(np.where(below, -alpha, np.where(above, -room, 0))))
        value, cap = float_array(alpha)[row], float_array(problem.caps)[row]
        detail = f"alpha = {value:.10g} is " + (
            "negative" if below[row] else f"above C = {cap:.10g}"
        )
        excess = (
            -rational(alpha[row])
            if below[row]
            else rational(alpha[row]) - rational(problem.caps[row])
        )
        allowed = reach.zero[row] if below[row] else reach.cap[row]
        measurement = Measurement("box", detail, point(excess), row)
        return verdict_on(
            "kkt", "fail" if status == "fail" else "inconclusive", measurement, allowed
        )
    return None


def balance_verdict(problem: Problem, alpha: Array, precision: str) -> Verdict | None:
    """A fail if the bias is free and Σαy is not 0, within its allowance."""
    if problem.bias != "free":
        return None
    excess = abs(exact_sum(problem.program.signed(alpha)))
    allowed = Fraction(balance_allowance(problem, precision)) * exact_sum(np.abs(alpha))
    if excess <= allowed:
        return None
    detail = "the sum of alpha·y is not 0, as a free bias requires"
    return verdict_on("kkt", "fail", Measurement("balance", detail, point(excess)), allowed)


def _room(problem: Problem, alpha: Array) -> Array:
    """cap − α. Near the cap a float subtraction is exact, and elsewhere its error is harmless."""
    caps = problem.caps
    if caps.dtype == alpha.dtype == np.float64:
        with np.errstate(over="ignore"):
            return np.asarray(caps - alpha)
    pairs = zip(caps.tolist(), alpha.tolist(), strict=True)
    return np.array(
        [c if c == np.inf else rational(c) - rational(a) for c, a in pairs], dtype=object
    )


def _harmless_alpha(problem: Problem, tol: Fraction) -> Array:
    """The α_i that moves no score by more than tol/n, since |K_ij| ≤ √(K_ii·K_jj)."""
    try:
        diagonal = float_diagonal(problem.kernel, problem.points)
    except OverflowError:
        diagonal = float_array(problem.kernel.evaluate(DiagonalPairs(problem.points)))
    norms = np.sqrt(diagonal + (problem.bias == "penalized"))
    with np.errstate(all="ignore"):
        return np.asarray(np.nan_to_num(float(tol) / problem.n / norms / norms.max(), nan=0.0))
