"""The interval of optimal biases, given the optimal w.

Row i has margin exactly 1 at b = t_i = y_i − ⟨w, φ(x_i)⟩. The loss is convex in b, so its
minimisers form an interval, and both ends rise with every t_i. Bounds on t therefore give
bounds on the ends.
"""

import math

import numpy as np
from flint import fmpq

from svmref.arithmetic.rationals import Array, Extended, float_array, fmpq_array, rational
from svmref.problems.problem import Problem


def least_bias(problem: Problem, targets: Array) -> Extended:
    """The least b that minimises the loss, for these t; −inf if there is none."""
    return _least(problem, targets, problem.y > 0)


def greatest_bias(problem: Problem, targets: Array) -> Extended:
    """The greatest such b: the least one of the mirrored problem, mirrored."""
    return -_least(problem, -targets, problem.y < 0)


def _least(problem: Problem, targets: Array, positive: Array) -> Extended:
    """Minimise over the soft rows, then move into the range that the hard rows allow."""
    b: Extended = -math.inf
    soft, hard = problem.is_soft, problem.is_hard
    if (soft & positive).any():
        rows = np.flatnonzero(soft)[_ascending(targets[soft])]
        minimise = _hinge_minimiser if problem.loss == "hinge" else _squared_hinge_minimiser
        b = rational(minimise(targets[rows], positive[rows], _weights(problem.costs[rows])))
    if (hard & positive).any():
        b = max(b, rational(targets[hard & positive].max()))
    if (hard & ~positive).any():
        b = min(b, rational(targets[hard & ~positive].min()))
    return b


def _ascending(values: Array) -> Array:
    """The sorting order. Rounding keeps order, so long rationals are compared only on ties."""
    if values.dtype != object:
        return np.argsort(values, kind="stable")
    keys = list(zip(float_array(values).tolist(), values.tolist(), strict=True))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__))


def _weights(costs: Array) -> Array:
    """Exact numbers in proportion to C."""
    return np.ones(len(costs), dtype=int) if (costs == costs[0]).all() else fmpq_array(costs)


def _hinge_minimiser(targets: Array, positive: Array, weights: Array) -> object:
    """The slope right of b is Σ_{t_i ≤ b} C_i − Σ_{y_i > 0} C_i: a weighted quantile of t."""
    return targets[np.argmax(np.cumsum(weights) >= weights[positive].sum())]


def _squared_hinge_minimiser(targets: Array, positive: Array, weights: Array) -> fmpq:
    """The slope is 2·Σ C_i·(b − t_i) over the rows with a loss, so it is 0 at their mean t.

    Sweep b upward. At its t_i a positive row stops paying and a negative row starts.
    """
    targets, weights = fmpq_array(targets), fmpq_array(weights)
    mass: fmpq = weights[positive].sum()
    moment: fmpq = (weights[positive] * targets[positive]).sum()
    for target, change in zip(targets, np.where(positive, -weights, weights), strict=True):
        if mass * target >= moment:
            break
        mass, moment = mass + change, moment + change * target
    return moment / mass
