"""A program whose two groups are the two sides of a tube, where the tube may close.

If both sides have one bias at the optimum, then adding to both α of a row changes nothing but the
totals, and the free rows' system is singular. The program with one group has no such freedom.
"""

from dataclasses import replace

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.problems.program import Program

_TELLING_SHARE = 0.05
"""Of Σα. An open tube's iterates shed nearly all of their overlap before they stall."""


def seems_closed(program: Program, alpha: Array) -> bool:
    """Whether the program is a tube, and much of α pulls rows both ways at once."""
    if len(program.totals) != 2 or len(program) % 2:
        return False
    rows, groups = program.rows.reshape(2, -1), program.groups.reshape(2, -1)
    is_tube = (rows[0] == rows[1]).all() and (groups == [[0], [1]]).all()
    return bool(is_tube and alpha.reshape(2, -1).min(axis=0).sum() > _TELLING_SHARE * alpha.sum())


def closed(program: Program) -> Program:
    """The same terms with one bias: a relaxation of the dual."""
    return replace(
        program, groups=0 * program.groups, totals=(program.totals[0] + program.totals[1],)
    )


def reopened(program: Program, alpha: Array) -> Array | None:
    """An α of `closed(program)`, with rows raised on both sides in turn until the totals hold.

    None if it is past them already, as it is where the optimal tube is open.
    """
    sides, caps = alpha.reshape(2, -1), float_array(program.caps).reshape(2, -1)
    missing = nearest_float(program.totals[0]) - sides[0].sum()
    if missing < 0:
        return None
    room = (caps - sides).min(axis=0)
    raised = (missing - (np.cumsum(room) - room)).clip(0, room)
    return np.where(raised == caps - sides, caps, sides + raised).ravel()
