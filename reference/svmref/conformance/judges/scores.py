"""A candidate's scores at fresh points, and how far they can be from the optimum's."""

import math
from typing import Any

import numpy as np

from svmref.arithmetic.balls import FLOATS
from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.conformance.judges.optima import optimum_of
from svmref.judge.answer import read_answer
from svmref.judge.verdict import Verdict
from svmref.kernels import Kernel
from svmref.kernels.points import as_points
from svmref.oracle.optimum import enclosure_of
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation
from svmref.verify.scores import Expansion

_ROOM = 1 + 2.0**-30
"""For the rounding of ‖u‖² + ‖v‖² − 2⟨u, v⟩, which cancels."""


def scores_of(
    problem: Formulation, candidate: Candidate, verdict: Verdict, Z: Any, precision: str
) -> Array:
    """f(z) from the candidate's coefficients; from its decision function if it has no others."""
    model = read_answer(problem, candidate, verdict.criterion, precision)
    if not model.forms and model.decision is not None:
        return np.asarray(model.decision(Z))
    points = as_points(problem.kernel, Z, like=problem.points)
    return (model.w.scores(points, FLOATS) + model.b).lo


def distance_to_optimum(
    problem: Formulation, candidate: Candidate, verdict: Verdict, precision: str
) -> float:
    """A bound on ‖w − w*‖: the distance to the certificate's w, plus that one's certified radius.

    An answer that has only scores makes its promise about them, and nothing is added for w.
    """
    model = read_answer(problem, candidate, verdict.criterion, precision)
    if not model.forms:
        return 0.0
    w, optimum = model.w, optimum_of(problem)
    other = Expansion(problem.kernel, problem.points, optimum.dual_coef)
    norms = _inner(w, w) + _inner(other, other)
    apart = math.sqrt(max(norms * _ROOM - 2 * _inner(w, other), 0))
    return apart + nearest_float(enclosure_of(optimum).radius / optimum.functional_margin.lo)


def _inner(u: Expansion, v: Expansion) -> float:
    return float(u.scores(v.centres, FLOATS).lo @ float_array(v.coefficients))


def distances(kernel: Kernel, Z: Any, X: Any) -> Array:
    """‖φ(z) − φ(x)‖ for each pair, from K(z,z) + K(x,x) − 2K(z,x)."""
    norms = kernel.gram(Z).diagonal()[:, None] + kernel.gram(X).diagonal()
    return np.asarray(np.sqrt(np.maximum(norms * _ROOM - 2 * kernel.gram(Z, X), 0)))
