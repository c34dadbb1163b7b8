"""A candidate, read against its problem."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from svmref.arithmetic.arrays import dense, number_array, object_array
from svmref.arithmetic.rationals import Array, exact_sum, rational
from svmref.errors import InputError
from svmref.judge.matching import Unmatched, matched_alpha
from svmref.judge.verdict import Criterion
from svmref.kernels import Linear
from svmref.kernels.points import as_points, count
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem
from svmref.verify.scores import Expansion, expansion_of


class Broken(Exception):
    """The candidate fails before anything is measured."""

    def __init__(self, condition: str, detail: str) -> None:
        super().__init__(condition, detail)
        self.condition, self.detail = condition, detail


@dataclass(frozen=True, eq=False)
class Model:
    """Exact values. `forms` holds each given form of w by name, the one to judge first."""

    alpha: Array | None
    b: Fraction
    forms: dict[str, Expansion]
    decision: Callable[[Any], Any] | None


def read_model(
    problem: Problem, candidate: Candidate, criterion: Criterion, precision: str
) -> Model:
    """Raises InputError where the candidate does not fit the problem, and Broken on NaN."""
    alpha, forms = None, {}
    if candidate.alpha is not None:
        alpha = finite_vector(candidate.alpha, "alpha", problem.n)
        forms["alpha"] = expansion_of(problem.program, alpha)
    if candidate.dual_coef is not None:
        need_rows = (alpha is None and criterion == "kkt") or problem.kernel.domain == "gram"
        matched, forms["support vectors"] = _support(problem, candidate, precision, need_rows)
        alpha = matched if alpha is None else alpha
    if candidate.w is not None:
        w = {"w": _weights(problem, candidate.w)}
        forms = forms | w if criterion == "kkt" else w | forms
    if alpha is None and criterion == "kkt":
        raise InputError('the criterion "kkt" needs alpha or support vectors; try "gap"')
    if not forms and criterion == "gap":
        raise InputError('the criterion "gap" needs w, alpha or support vectors; try "decision"')
    return Model(alpha, _bias(problem, candidate, forms), forms, candidate.decision)


def finite_vector(values: Any, name: str, length: int | None) -> Array:
    """`values` as a flat exact array. A single row or column is taken as flat."""
    values = dense(values)
    array = values if isinstance(values, np.ndarray) else object_array(values, name)
    if sum(side != 1 for side in array.shape) > 1 or length not in (None, array.size):
        wanted = "be flat" if length is None else f"hold {length} number{'s' * (length != 1)}"
        raise InputError(f"{name} must {wanted}, but it has shape {array.shape}")
    flat = array.A1 if isinstance(array, np.matrix) else array.reshape(-1)
    _require_finite(flat, name)
    return number_array(flat, name, ndim=1)


def _require_finite(values: Array, name: str) -> None:
    if values.dtype == object:
        values = np.array([v if isinstance(v, float | np.floating) else 0.0 for v in values.flat])
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        index = int(np.argmin(np.isfinite(values)))
        place = name if values.size == 1 else f"entry {index} of {name}"
        raise Broken("finite", f"{place} is {values.flat[index]}, not a finite number")


def _support(
    problem: Problem, candidate: Candidate, precision: str, need_rows: bool
) -> tuple[Array | None, Expansion]:
    dual_coef = finite_vector(candidate.dual_coef, "dual_coef", None)
    if len(dual_coef) == 0:
        return np.zeros(problem.n), expansion_of(problem.program, np.zeros(problem.n))
    given = candidate.support_vectors
    if isinstance(given, np.ndarray):
        _require_finite(given, "support_vectors")
    vectors = as_points(problem.kernel, given, "support_vectors", like=problem.points)
    if count(vectors) != len(dual_coef):
        raise InputError(f"{count(vectors)} support vectors came with {len(dual_coef)} dual_coef")
    if not need_rows:
        return None, Expansion(problem.kernel, vectors, dual_coef)
    try:
        alpha = matched_alpha(problem, vectors, dual_coef, precision)
    except Unmatched as error:
        label = "+1" if dual_coef[error.index] > 0 else "-1"
        detail = f"support vector {error.index} is not a training row with label {label}"
        raise Broken("support", f"{detail}, as the sign of its coefficient says") from None
    return alpha, expansion_of(problem.program, alpha)


def _weights(problem: Problem, w: Any) -> Expansion:
    """w is itself a point of the linear kernel."""
    if problem.kernel != Linear():
        raise InputError(f"a weight vector w needs the linear kernel, not {problem.kernel}")
    row = finite_vector(w, "w", problem.X.shape[1])[None, :]
    return Expansion(Linear(), as_points(Linear(), row, "w", like=problem.points), np.ones(1))


def _bias(problem: Problem, candidate: Candidate, forms: dict[str, Expansion]) -> Fraction:
    if candidate.b is not None:
        return rational(finite_vector(candidate.b, "b", 1)[0])
    if problem.bias == "none" or not forms:
        return Fraction(0)
    duals = [form for name, form in forms.items() if name != "w"]
    if problem.bias == "penalized" and duals:
        return exact_sum(duals[0].coefficients)
    raise InputError(f'the candidate needs b, since the problem has bias="{problem.bias}"')
