"""Let the free multipliers make up for what snapping and balancing do to w.

With more free terms than dimensions they can do so completely. Nothing here is trusted.
"""

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.judge.multipliers import Multipliers
from svmref.kernels.float_pairs import FloatPairs
from svmref.kernels.points import take

_MAX_TERMS = 200
"""So many free terms take part. Solving for them and scoring them stays cheap."""


def steadied(multipliers: Multipliers, snapped: Array) -> Array:
    """`snapped`, with its roomiest terms moved so that the sums hold and w is near the candidate's.

    The steps s minimise ‖w(snapped + s) − w(α)‖², subject to each group's sum.
    """
    program, before, after = multipliers.program, multipliers.floats, float_array(snapped)
    caps = float_array(program.caps)
    with np.errstate(all="ignore"):
        room = np.minimum(after, caps - after)
        free = np.argsort(-room, kind="stable")[: min(_MAX_TERMS, np.count_nonzero(room > 0))]
        moved = np.flatnonzero(after != before)
        pull = _hessian(multipliers, free, moved) @ (after - before)[moved]
        sums = zip(program.totals, program.group_sums(snapped), strict=True)
        missing = np.array([nearest_float(total - found) for total, found in sums])
        signs = program.members[:, free] * program.signs[free]
        steps = _least_steps(_hessian(multipliers, free, free), pull, signs, missing)
    steady = snapped.copy()
    steady[free] = np.minimum(np.maximum(after[free] + steps, 0), program.caps[free])
    return steady


def _hessian(multipliers: Multipliers, left: Array, right: Array) -> Array:
    """sign_j·sign_k·(K + constant) between two lists of terms."""
    program = multipliers.program
    if len(left) == 0 or len(right) == 0:
        return np.zeros((len(left), len(right)))
    pairs = FloatPairs(*(take(program.points, program.rows[terms]) for terms in (left, right)))
    signs = np.outer(program.signs[left], program.signs[right])
    return np.asarray(signs * (program.kernel.evaluate(pairs) + program.constant))


def _least_steps(hessian: Array, pull: Array, signs: Array, missing: Array) -> Array:
    """Minimise ½sᵀHs + pullᵀs subject to signs·s = missing. No steps where floats overflow."""
    size = abs(hessian).max(initial=0) or 1
    system = np.block([[hessian / size, signs.T], [signs, np.zeros((len(signs), len(signs)))]])
    wanted = np.append(-pull / size, missing)
    if not (np.isfinite(system).all() and np.isfinite(wanted).all()):
        return np.zeros(len(pull))
    solution: Array = np.linalg.lstsq(system, wanted)[0]
    return np.nan_to_num(solution[: len(pull)])
