"""Let the free multipliers make up for what snapping and balancing do to w.

With more free terms than dimensions they can do so completely. Nothing here is trusted.
"""

import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.judge.free_steps import hessian_between, least_steps, roomiest_terms, stepped
from svmref.judge.multipliers import Multipliers


def steadied(multipliers: Multipliers, snapped: Array) -> Array:
    """`snapped`, with its roomiest terms moved so that the sums hold and w is near the candidate's.

    The steps s minimise ‖w(snapped + s) − w(α)‖², subject to each group's sum.
    """
    program, before, after = multipliers.program, multipliers.floats, float_array(snapped)
    with np.errstate(all="ignore"):
        free, moved = roomiest_terms(program, snapped), np.flatnonzero(after != before)
        pull = hessian_between(program, free, moved) @ (after - before)[moved]
        steps = least_steps(program, snapped, free, hessian_between(program, free, free), pull)
    return stepped(program, snapped, free, steps)
