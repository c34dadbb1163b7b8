"""The two shapes of an answer: LIBSVM's coefficients, and LIBLINEAR's weights."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from svmref.arithmetic.balls import FLOATS
from svmref.arithmetic.rationals import Array, float_array
from svmref.arithmetic.tables import dense
from svmref.kernels import Kernel, Linear
from svmref.kernels.points import Points, as_points, count, take
from svmref.models.model import ScoreBounds
from svmref.models.training import Parameters
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation
from svmref.problems.nu_classification import NuClassification
from svmref.problems.problem import Problem
from svmref.verify.scores import Expansion, expansion_from


def machine_coefficients(coefficients: Array, counts: Sequence[int]) -> list[tuple[Array, Array]]:
    """For each machine in LIBSVM's layout, which support vectors it uses, and their coefficients.

    The vectors are grouped by class, `counts` of each; without classes they are one group. In
    the pair i < j, those of class i use row j − 1 of the coefficients, and those of j use row i.
    """
    groups = np.split(np.arange(sum(counts)), np.cumsum(counts)[:-1])
    machines = [(groups[0], coefficients[0])] if len(counts) == 1 else []
    for i, j in combinations(range(len(counts)), 2):
        values = np.concatenate([coefficients[j - 1, groups[i]], coefficients[i, groups[j]]])
        machines.append((np.concatenate([groups[i], groups[j]]), values))
    return [(vectors[values != 0], values[values != 0]) for vectors, values in machines]


def row_form(problem: Formulation, coefficients: Array) -> dict[str, Any]:
    """A Candidate's field for one signed coefficient a row. `alpha` admits support vectors too."""
    if isinstance(problem, Problem):
        return {"alpha": coefficients * problem.y + 0.0}
    return {"dual_coef": coefficients}


def coefficient_scale(problem: Formulation, coefficients: Array) -> float:
    """What LIBSVM multiplied α by before saving it: 1/r = Σ|c|/(νΣW) in ν-classification."""
    if not isinstance(problem, NuClassification):
        return 1.0
    with np.errstate(over="ignore"):
        scale = float(np.abs(coefficients).sum() / float(2 * problem.program.totals[0]))
    return scale if math.isfinite(scale) else 1.0


def promised_tol(problem: Formulation, coefficients: Array, tol: float) -> float:
    """LIBSVM tests `tol` before it scales the model. No model is held to less than `tol`."""
    return min(float(tol) * max(1.0, coefficient_scale(problem, coefficients)), 1e100)


def linear_candidate(
    parameters: Parameters, w: Array, b: float, decision: Callable[[Any], Array] | None = None
) -> Candidate:
    """f = w·x + b. Where the rows are extended by a feature s, b/s is one more weight."""
    if not parameters.extends_rows:
        return Candidate(w=w, b=b, decision=decision)
    s = parameters.constant_feature
    extended = None if decision is None else partial(_extended_scores, decision, b, s)
    return Candidate(w=np.append(w, b / s), decision=extended)


def kernel_scores(
    kernel: Kernel, X: Any, rows: Array, coefficients: Array, b: float
) -> ScoreBounds:
    """Σ_j c_j·K(x, X[rows[j]]) + b, for each row x of X."""
    points, used = as_points(kernel, X), coefficients != 0
    expansion = Expansion(kernel, take(points, rows[used]), float_array(coefficients[used]))
    return _scores(expansion, points, b)


def linear_scores(X: Any, w: Array, b: float) -> ScoreBounds:
    """w·x + b, for each row x of X."""
    points = as_points(Linear(), X)
    return _scores(expansion_from(float_array(w), points), points, b)


def unknown_scores(n: int) -> ScoreBounds:
    """Bounds that allow any score."""
    return np.full(n, -math.inf), np.full(n, math.inf)


def _scores(expansion: Expansion, points: Points, b: float) -> ScoreBounds:
    try:
        scores = expansion.scores(points, FLOATS)
    except OverflowError:
        return unknown_scores(count(points))
    return scores.lo + b, scores.hi + b


def _extended_scores(decision: Callable[[Any], Array], b: float, s: float, Z: Any) -> Array:
    """The scores of points with the constant feature, which a fresh point may have changed."""
    return np.asarray(decision(Z[:, :-1]) + b * (dense(Z[:, -1:]).ravel() / s - 1))
