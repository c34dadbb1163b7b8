"""The active-set method on a `Program`: slower than floats, and never short of digits."""

from collections.abc import Callable

import numpy as np

from svmref.arithmetic.balls import EXACT
from svmref.arithmetic.rationals import Array
from svmref.kernels import Linear
from svmref.problems.program import Program
from svmref.solvers.active_set import Minimum, minimise
from svmref.solvers.box_qp import BoxQP, dual_qp
from svmref.solvers.repair import feasible_rationals
from svmref.verify.kkt import margins_of, residuals
from svmref.verify.scores import expansion_of

Tick = Callable[[Array], None]


def minimise_exactly(program: Program, start: Array, tick: Tick) -> Minimum:
    """The optimal α for a rational kernel, or a ray that shows that there is none."""
    qp, alpha = dual_qp(program), feasible_rationals(program, start)
    return minimise(qp, alpha, _gradient(program, qp, alpha), tick)


def minimise_rounded(program: Program, start: Array, bits: int, tick: Tick) -> Array:
    """A feasible α that is optimal for the kernel rounded to so many bits."""
    qp, alpha = dual_qp(program, bits), feasible_rationals(program, start)
    found = minimise(qp, alpha, _gradient(program, qp, alpha), tick)
    return feasible_rationals(program, found.alpha)


def _gradient(program: Program, qp: BoxQP, alpha: Array) -> Array:
    """Qα + p. Through w that takes n·d operations, however many support vectors there are."""
    if program.kernel == Linear():
        scores = expansion_of(program, alpha).scores(program.points, EXACT)
        margins = margins_of(program, scores, program.penalised_bias(alpha))
        return residuals(program, alpha, margins).lo
    support = np.flatnonzero(alpha)
    return np.asarray(qp.times(support.tolist(), alpha[support]) + qp.linear)
