"""Likely causes of a fail: common mistakes under which the same answer would pass.

A cause is a hint for whoever reads the verdict. It never changes the status.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.errors import InputError, Undecided
from svmref.judge.allowance import EPSILON
from svmref.judge.answer import Broken, Model, read_model
from svmref.judge.trial import judge
from svmref.judge.verdict import Verdict
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial
from svmref.kernels.float_pairs import FloatPairs
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem
from svmref.solvers.qp import hessian_of

_MAX_ROWS = {"kkt": 3000, "gap": 150, "decision": 150}
"""Each guess costs one more check, and for two of the criteria one more solve."""
_BIASES = {"free": "a free bias", "none": "no bias", "penalized": "a penalised bias"}


def likely_cause(
    problem: Problem, candidate: Candidate, verdict: Verdict, tol: Fraction, precision: str
) -> str | None:
    """The first mistake that explains the fail, if any does."""
    criterion = verdict.criterion
    if problem.n > _MAX_ROWS[criterion] or verdict.condition in ("finite", "consistency"):
        return None
    if criterion != "decision":
        candidate = replace(candidate, decision=None)
    guesses = [(cause, other, candidate) for cause, other in _other_problems(problem)]
    with suppress(Broken):
        model = read_model(problem, candidate, criterion, precision)
        if verdict.condition == "margin" and (
            cause := _rounded_kernel(problem, model, tol, precision)
        ):
            return cause
        guesses[:0] = [(cause, problem, other) for cause, other in _other_readings(problem, model)]
    # After a near miss, a slightly different problem may pass by chance: it must pass clearly.
    near_miss = verdict.measured is not None and verdict.measured < 5 * tol
    strictness = tol / 10 if near_miss else tol
    for cause, other_problem, other_candidate in guesses:
        with suppress(InputError, Undecided):
            if judge(other_problem, other_candidate, criterion, strictness, precision):
                return cause
    by_margin = verdict.condition == "margin"
    if by_margin and _only_the_bias_is_wrong(problem, model, strictness, precision):
        return "alpha is optimal, but b is not"
    if tol <= 0.01 and judge(problem, candidate, criterion, 20 * tol, precision):
        return "a small error: the answer would pass at 20 times the tolerance"
    return None


def _other_readings(problem: Problem, model: Model) -> Iterator[tuple[str, Candidate]]:
    if model.alpha is None:
        return
    alpha, b = model.alpha, model.b
    if (alpha < 0).any():
        yield "the values are alpha·y, not alpha", Candidate(alpha=np.abs(alpha), b=b)
    if problem.bias != "none":
        yield (
            "b has the wrong sign (rho is −b), or the labels are swapped",
            Candidate(alpha=alpha, b=-b),
        )
    counted = np.flatnonzero(problem.costs > 0)
    if len(counted) < problem.n:
        moved = np.zeros_like(alpha)
        moved[counted] = np.abs(alpha[: len(counted)])
        cause = "the row numbers count only the rows whose weight is not 0"
        yield cause, Candidate(alpha=moved, b=b)


def _other_problems(problem: Problem) -> Iterator[tuple[str, Problem]]:
    yield "the answer is optimal for flipped signs", problem.replace(y=-problem.y)
    costs = float_array(problem.costs)
    factors = {"C/2": 0.5, "2C": 2.0, "C/n": 1 / problem.n, "n·C": problem.n}
    if problem.is_soft.any():
        for name, factor in factors.items():
            with np.errstate(over="ignore"):
                scaled = costs * factor
            yield f"the answer is optimal for {name}", problem.replace(C=scaled)
        yield "the answer is optimal for a hard margin: C is ignored", problem.replace(C=math.inf)
        other_loss = "hinge" if problem.loss == "squared_hinge" else "squared_hinge"
        cause = f"the answer is optimal for the {other_loss.replace('_', ' ')} loss"
        yield cause, problem.replace(loss=other_loss)
    if costs.min() < costs.max():
        for C in sorted({1.0, costs[0], costs.min(), (costs / problem.n).sum(), costs.max()}):
            yield (
                "the answer is optimal for one common C: weights are ignored",
                problem.replace(C=C),
            )
    for bias, name in _BIASES.items():
        if bias != problem.bias:
            yield f"the answer is optimal for {name}", problem.replace(bias=bias)
    for name, kernel in _other_kernels(problem.kernel):
        yield f"the answer is optimal for {name}", problem.replace(kernel=kernel)


def _other_kernels(kernel: Kernel) -> Iterator[tuple[str, Kernel]]:
    if isinstance(kernel, Gaussian | Polynomial):
        gamma = Fraction(kernel.gamma)
        guesses = {
            "gamma/2": gamma / 2,
            "2·gamma": 2 * gamma,
            "gamma = 1": Fraction(1),
            "1/gamma": 1 / gamma,
        }
        for name, value in guesses.items():
            if value != gamma:
                yield name, replace(kernel, gamma=value)
        yield "the linear kernel", Linear()
    if isinstance(kernel, Polynomial):
        for coef0 in sorted({0, 1} - {kernel.coef0}):
            yield f"coef0 = {coef0}", replace(kernel, coef0=coef0)


def _rounded_kernel(problem: Problem, model: Model, tol: Fraction, precision: str) -> str | None:
    """Which way of computing the Gram matrix, if any, makes the KKT conditions hold."""
    with np.errstate(all="ignore"):
        for cause, gram in _rounded_grams(problem):
            lower, upper = _bias_range(problem, model, gram.astype(np.float64), precision)
            b = nearest_float(model.b) if problem.bias == "free" else 0.0
            if lower - 1.01 * tol <= b <= upper + 1.01 * tol:
                return cause
    return None


def _rounded_grams(problem: Problem) -> Iterator[tuple[str, Array]]:
    gram = problem.kernel.evaluate(FloatPairs(problem.points, problem.points))
    yield "the answer is optimal for the Gram matrix rounded to float32", gram.astype(np.float32)
    if isinstance(problem.kernel, Gaussian) and isinstance(problem.points, np.ndarray):
        cause = "the answer is optimal for squared distances that cancel in ‖x‖² + ‖z‖² − 2⟨x, z⟩"
        for dtype in (np.float64, np.float32):
            X: Array = float_array(problem.points).astype(dtype)
            norms = (X * X).sum(axis=1)
            distances = norms[:, None] + norms - 2 * X @ X.T
            for each in (distances, np.maximum(distances, 0)):
                yield cause, np.exp(-nearest_float(problem.kernel.gamma) * each).astype(np.float32)


def _only_the_bias_is_wrong(problem: Problem, model: Model, tol: Fraction, precision: str) -> bool:
    with np.errstate(all="ignore"):
        gram = problem.kernel.evaluate(FloatPairs(problem.points, problem.points))
        lower, upper = _bias_range(problem, model, gram, precision)
    return problem.bias == "free" and lower - upper <= 2 * tol


def _bias_range(problem: Problem, model: Model, gram: Array, precision: str) -> tuple[float, float]:
    """In plain floats, the bounds that the KKT conditions put on the multiplier b."""
    assert model.alpha is not None
    alpha, caps, counted = float_array(model.alpha), float_array(problem.caps), problem.costs > 0
    wanted = -problem.y * (hessian_of(problem.program, gram) @ alpha - 1)
    may_rise = counted & (alpha < caps * (1 - 8 * EPSILON[precision]))
    may_fall = counted & (alpha > 0)
    raises_b = np.where(problem.y > 0, may_rise, may_fall)
    lowers_b = np.where(problem.y > 0, may_fall, may_rise)
    return wanted[raises_b].max(initial=-math.inf), wanted[lowers_b].min(initial=math.inf)
