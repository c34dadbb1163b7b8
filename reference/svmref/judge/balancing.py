"""Make each group's Σ sign·α exactly its total, by changing as little as can be.

Rounding can undo a tie: the costs [1/3, 1/3, 1/3, 1] balance, and their floats do not. Then no α
near the answer is both feasible and optimal for its bias. So where no α can take up the
difference without breaking its condition, those at their caps move together with their costs, by
no more than rounding. witness.py charges for that too. Nothing here is trusted.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, is_float, is_infinite, rational
from svmref.judge.allowance import EPSILON
from svmref.problems.program import Program


def balanced(
    program: Program, alpha: Array, residual: Array, tol: Fraction, precision: str
) -> tuple[Program, Array]:
    """A program and a feasible point of it, from an α within the box and its residuals."""
    sums = zip(program.members, program.group_sums(alpha), program.totals, strict=True)
    for members, found, total in sums:
        rises = program.signs * (1 if total > found else -1) > 0
        limits = np.where(rises, program.caps, 0)
        order, harmless = _least_harm_first(program, alpha, residual, rises, tol)
        order = order[members[order]]
        alpha, rest = _moved(alpha, order[harmless[order]], limits, abs(total - found))
        if rest == 0:
            continue
        capped = order[(alpha == program.caps)[order]]
        with_costs, left = _moved(alpha, capped, rounded_costs(program, rises, precision), rest)
        if left == 0:
            costs = np.where(with_costs != alpha, with_costs, program.costs)
            program, alpha = replace(program, costs=costs), with_costs
        else:
            alpha, _ = _moved(alpha, order, limits, rest)
    return program, alpha


def _least_harm_first(
    program: Program, alpha: Array, residual: Array, rises: Array, tol: Fraction
) -> tuple[Array, Array]:
    """The terms in order, the larger α first among equals; and which do no harm to speak of.

    An α that leaves a bound takes on a second condition, which its term may break.
    """
    leaves_a_bound = alpha == np.where(rises, 0, program.caps)
    harm = np.maximum(np.where(leaves_a_bound, np.where(rises, residual, -residual), 0), 0)
    return np.lexsort((-float_array(alpha), harm)), harm <= float(tol) / 2


def rounded_costs(program: Program, upward: Array, precision: str) -> Array:
    """Each cost as far up or down as computing it may round it, as C times a class weight does."""
    with np.errstate(over="ignore"):
        factors = 1 + np.where(upward, 2, -2) * EPSILON[precision]
        ends = float_array(program.costs) * factors
    # The float of a cost that underflows may lie on the other side of it.
    return np.where(upward, np.maximum(ends, program.costs), np.minimum(ends, program.costs))


def _moved(alpha: Array, terms: Array, limits: Array, amount: Fraction) -> tuple[Array, Fraction]:
    """α after its terms in turn move toward their limits, by `amount` in all; and what is left."""
    moved = alpha.copy()
    for term in terms[alpha[terms] != limits[terms]]:
        if amount == 0:
            break
        value, limit = rational(alpha[term]), limits[term]
        step = amount if is_infinite(limit) else min(amount, abs(rational(limit) - value))
        value, amount = value + (step if limit > alpha[term] else -step), amount - step
        moved = moved if is_float(value) else moved.astype(object, copy=False)
        moved[term] = value
    return moved, amount
