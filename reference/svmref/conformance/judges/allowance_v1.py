"""The worst-case rounding allowance by which version 1 of the suite skips a case. It is frozen.

    A = c·ε·(max_i Σ_j K̄_ij·|α_j| + |b|)

ε is the machine epsilon of the declared precision. K̄ is the size of the terms that make up K,
and how far K moves when its inputs are rounded. A is a threshold, not a bound to be certified,
so plain floats compute it.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array, Number, float_array, nearest_float
from svmref.judge.allowance import EPSILON, SMALLEST_NORMAL
from svmref.kernels import Linear
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.points import Points, count, take
from svmref.problems.problem import Problem
from svmref.verify.psd.shift import repair_effect

_BLOCK_PAIRS = 1_000_000


def _drift_factor(problem: Problem) -> float:
    """c = 32 + 4·√(n + d): a constant for an iteration's drift, and a random walk for sums."""
    points = problem.points
    if isinstance(points, sparse.csr_array):
        terms = int(np.diff(points.indptr).max())
    else:
        terms = points.shape[1] if isinstance(points, np.ndarray) else 0
    return 32 + 4 * math.sqrt(problem.n + terms)


def allowance_v1(
    problem: Problem, alpha: Array, b: Number, precision: str, points: Points | None = None
) -> float:
    """A, in margin units, over `points` (default: the training rows); inf if it overflows."""
    sizes, epsilon = np.abs(float_array(alpha)), EPSILON[precision]
    if sizes.max() < SMALLEST_NORMAL[precision]:  # the true α may have underflowed
        sizes = np.full(problem.n, SMALLEST_NORMAL[precision])
    with np.errstate(all="ignore"):
        scores = _score_sizes(problem, sizes, problem.points if points is None else points, epsilon)
        size = problem.kernel.total_degree * scores.max(initial=0.0) + abs(nearest_float(b))
        size += sizes.sum() * ((problem.bias == "penalized") + SMALLEST_NORMAL[precision] / epsilon)
        allowance = _drift_factor(problem) * epsilon * size + repair_effect(problem.program, sizes)
    return float(allowance) if math.isfinite(allowance) else math.inf


@dataclass(frozen=True, eq=False)
class _SizePairs(FloatPairs):
    """K̄ for each primitive."""

    epsilon: float

    def inner(self) -> Array:
        return FloatPairs(abs(self.left), abs(self.right)).inner()

    def gaussian(self, gamma: Number) -> Array:
        """Rounding x and z moves their distance r by up to δ = ε·(‖x‖ + ‖z‖).

        K̄ is the largest value of K within δ, plus δ/ε times its largest slope there.
        """
        g, r = nearest_float(gamma), np.sqrt(self.squared_distances())
        norms = _norms(self.left)[:, None] + _norms(self.right)
        delta = self.epsilon * norms
        value = np.exp(-g * np.maximum(r - delta, 0) ** 2)
        return np.where(value == 0, 0.0, value * (1 + 2 * g * (r + delta) * norms))

    def precomputed(self) -> Array:
        return np.abs(super().precomputed())


def _score_sizes(problem: Problem, sizes: Array, points: Any, epsilon: float) -> Array:
    """Σ_j K̄(z, x_j)·|α_j| for each point z."""
    support = np.flatnonzero(sizes)
    centres: Any = take(problem.points, support)
    if problem.kernel == Linear():
        return np.asarray(abs(_floats(points)) @ (abs(_floats(centres)).T @ sizes[support]))
    blocks = np.array_split(
        np.arange(count(points)), 1 + count(points) * len(support) // _BLOCK_PAIRS
    )
    pairs = (_SizePairs(take(points, rows), centres, epsilon) for rows in blocks)
    return np.concatenate([problem.kernel.evaluate(each) @ sizes[support] for each in pairs])


def _floats(table: Any) -> Any:
    return float_array(table) if isinstance(table, np.ndarray) else table


def _norms(table: Any) -> Array:
    return np.asarray(np.sqrt((_floats(table) ** 2).sum(axis=1)))
