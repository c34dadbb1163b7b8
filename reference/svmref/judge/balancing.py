"""Make each group's Σ sign·α exactly its total, by changing as little as can be.

Rounding can undo a tie: the costs [1/3, 1/3, 1/3, 1] balance, and their floats do not. Then no α
near the answer is both feasible and optimal for its bias. So where no α can take up the
difference without breaking its condition, those at their caps move together with their costs, by
no more than rounding. witness.py charges for that too. Nothing here is trusted.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, is_infinite, rational
from svmref.judge.allowance import EPSILON
from svmref.problems.program import Program


def balanced(
    program: Program, alpha: Array, residual: Array, tol: Fraction, precision: str
) -> tuple[Program, Array]:
    """A program and a feasible point of it, from an α within the box and its residuals."""
    for members, found, total in zip(
        program.members, program.group_sums(alpha), program.totals, strict=True
    ):
        rises = program.signs * (1 if total > found else -1) > 0
        limits = np.where(rises, program.caps, 0)
        # An α that leaves a bound takes on a second condition, which its term may break.
        harm = np.maximum(
            np.where(rises, residual * (alpha == 0), -residual * (alpha == program.caps)), 0
        )
        order = np.lexsort((-float_array(alpha), harm))
        order = order[members[order]]
        alpha, rest = _moved(
            alpha, order[harm[order] <= float(tol) / 2], limits, abs(total - found)
        )
        if rest:
            capped = order[(alpha == program.caps)[order]]
            stretched, left = _moved(alpha, capped, rounded_costs(program, rises, precision), rest)
            if left == 0:
                costs = np.where(stretched != alpha, stretched, program.costs)
                program, alpha = replace(program, costs=costs), stretched
            else:
                alpha, _ = _moved(alpha, order, limits, rest)
    return program, alpha


def rounded_costs(program: Program, upward: Array, precision: str) -> Array:
    """Each cost as far up or down as computing it may round it, as C times a class weight does."""
    with np.errstate(over="ignore"):
        factors = 1 + np.where(upward, 2, -2) * EPSILON[precision]
        return np.asarray(float_array(program.costs) * factors)


def _moved(alpha: Array, terms: Array, limits: Array, amount: Fraction) -> tuple[Array, Fraction]:
    """α after its terms in turn move toward their limits, by `amount` in all; and what is left."""
    moved = alpha.astype(object) if amount else alpha
    for term in terms[alpha[terms] != limits[terms]]:
        if amount == 0:
            break
        value, limit = rational(alpha[term]), limits[term]
        step = amount if is_infinite(limit) else min(amount, abs(rational(limit) - value))
        moved[term], amount = value + (step if limit > alpha[term] else -step), amount - step
    return moved, amount
