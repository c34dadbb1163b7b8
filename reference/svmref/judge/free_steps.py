"""Steps of the free multipliers that minimise a quadratic, in plain floats. Nothing is trusted."""

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.points import take
from svmref.problems.program import Program

_MAX_TERMS = 200
"""So many free terms take part. Solving for them and scoring them stays cheap."""


def roomiest_terms(program: Program, alpha: Array) -> Array:
    """The terms whose α is furthest from both of its bounds."""
    sizes = float_array(alpha)
    room = np.minimum(sizes, float_array(program.caps) - sizes)
    return np.argsort(-room, kind="stable")[: min(_MAX_TERMS, np.count_nonzero(room > 0))]


def hessian_between(program: Program, left: Array, right: Array) -> Array:
    """sign_j·sign_k·(K + constant) between two lists of terms."""
    if len(left) == 0 or len(right) == 0:
        return np.zeros((len(left), len(right)))
    pairs = FloatPairs(*(take(program.points, program.rows[terms]) for terms in (left, right)))
    signs = np.outer(program.signs[left], program.signs[right])
    return np.asarray(signs * (program.kernel.evaluate(pairs) + program.constant))


def least_curvature(program: Program) -> float:
    """The least cᵀKc/cᵀc over coefficients c of the rows; 0 where that is too dear to find."""
    one_a_row = np.unique(program.rows, return_index=True)[1]
    if len(one_a_row) > _MAX_TERMS:
        return 0.0
    hessian = hessian_between(program, one_a_row, one_a_row)
    return max(float(np.linalg.eigvalsh(hessian)[0]), 0.0) if np.isfinite(hessian).all() else 0.0


def least_steps(program: Program, alpha: Array, free: Array, hessian: Array, pull: Array) -> Array:
    """The steps s of the `free` terms that minimise ½sᵀHs + pullᵀs and restore each group's sum.

    There are none where floats overflow.
    """
    sums = zip(program.totals, program.group_sums(alpha), strict=True)
    missing = np.array([nearest_float(total - found) for total, found in sums])
    signs = program.members[:, free] * program.signs[free]
    size = abs(hessian).max(initial=0) or 1
    system = np.block([[hessian / size, signs.T], [signs, np.zeros((len(signs), len(signs)))]])
    wanted = np.append(-pull / size, missing)
    if not (np.isfinite(system).all() and np.isfinite(wanted).all()):
        return np.zeros(len(pull))
    solution: Array = np.linalg.lstsq(system, wanted)[0]
    return np.nan_to_num(solution[: len(pull)])


def stepped(program: Program, alpha: Array, free: Array, steps: Array) -> Array:
    """α after these steps, each of which stops at a bound."""
    moved = alpha.copy()
    moved[free] = np.minimum(np.maximum(float_array(alpha[free]) + steps, 0), program.caps[free])
    return moved
