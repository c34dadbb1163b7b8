"""A fitted SVC or LinearSVC as machines: for each, the problem posed and the answer given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError
from svmref.judge.answer import Broken
from svmref.kernels import Linear, Precomputed
from svmref.models.multiclass import Split, one_versus_rest, pair, pair_coefficients
from svmref.models.trained.outputs import asked
from svmref.models.trained.parameters import class_weights, kernel_of
from svmref.models.trained.tables import as_table, dense, subset, with_constant
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class Training:
    """What an estimator was fitted on."""

    X: Any
    class_of_row: Array
    weights: Array


@dataclass(frozen=True, eq=False)
class Machine:
    """One machine. It has a Broken in place of a candidate if its attributes make none."""

    split: Split
    problem: Problem
    answer: Candidate | Broken


def candidate_from_estimator(estimator: Any, problem: Problem) -> Candidate:
    """The answer of a two-class estimator that was fitted on `problem.X` and `problem.y`."""
    b = getattr(estimator, "intercept_", None)
    decision = _decision(estimator, lambda Z: Z, 0)
    if not hasattr(estimator, "dual_coef_"):
        w = getattr(estimator, "coef_", None)
        return Candidate(w=None if w is None else dense(w), b=b, decision=decision)
    coefficients = dense(estimator.dual_coef_).ravel()
    everything = Split(1, 0, np.arange(problem.n), problem.y)
    try:
        answer = _expansion(estimator, everything, np.arange(len(coefficients)), coefficients)
    except Broken as error:
        raise InputError(error.detail) from None
    w = getattr(estimator, "coef_", None) if problem.kernel == Linear() else None
    return replace(answer, b=b, w=None if w is None else dense(w), decision=decision)


def svc_machines(estimator: Any, view: Any, data: Training) -> Iterator[Machine]:
    """One machine for each pair of classes. `view` gives their raw scores, or is None."""
    kernel = kernel_of(estimator, data.X)
    gram = kernel == Precomputed()
    factors = class_weights(estimator, data.class_of_row, np.ones(len(data.weights)))
    costs = _costs(estimator.C, factors[data.class_of_row] * data.weights)
    if len(estimator.classes_) == 2:
        split = pair(data.class_of_row, 1, 0)
        problem = Problem(data.X, split.y, kernel=kernel, C=costs)
        yield Machine(split, problem, candidate_from_estimator(estimator, problem))
        return
    classes, coefficients, counts, intercepts = _layout(estimator, data)
    parts = zip(combinations(classes, 2), pair_coefficients(coefficients, counts), strict=True)
    for machine, ((first, second), (vectors, values)) in enumerate(parts):
        split = pair(data.class_of_row, first, second)
        X = subset(data.X, split.rows, gram=gram)
        problem = Problem(X, split.y, kernel=kernel, C=costs[split.rows])
        inputs = partial(_among_all, rows=split.rows, n=len(costs)) if gram else lambda Z: Z
        try:
            answer = _expansion(estimator, split, vectors, values)
        except Broken as error:
            yield Machine(split, problem, error)
        else:
            decision = _decision(view, inputs, machine)
            yield Machine(split, problem, replace(answer, b=intercepts[machine], decision=decision))


def linear_machines(estimator: Any, data: Training) -> Iterator[Machine]:
    """One machine for two classes, else one for each class, whose weight scales only its own side.

    The intercept is s·v, where v is the regularised weight of a constant feature s.
    """
    count, weights = len(estimator.classes_), np.atleast_2d(dense(estimator.coef_))
    two = [pair(data.class_of_row, 1, 0)] if count == 2 else []
    splits = two or one_versus_rest(data.class_of_row, count)
    if weights.shape != (len(splits), data.X.shape[1]):
        raise InputError(f"coef_ has shape {weights.shape}; pass the data on which it was fitted")
    intercepts = np.broadcast_to(getattr(estimator, "intercept_", 0.0), len(splits))
    factors = class_weights(estimator, data.class_of_row, data.weights)[data.class_of_row]
    has_bias = getattr(estimator, "fit_intercept", True)
    scaling = getattr(estimator, "intercept_scaling", 1) if has_bias else 1
    for machine, (split, w, b) in enumerate(zip(splits, weights, intercepts, strict=True)):
        costs = _costs(
            estimator.C, np.where((split.y > 0) | (count == 2), factors, 1) * data.weights
        )
        pose = partial(Problem, y=split.y, C=costs, loss=estimator.loss)
        decision = _decision(estimator, lambda Z: Z, machine)
        if scaling == 1:
            problem = pose(data.X, bias="penalized" if has_bias else "none")
            yield Machine(split, problem, Candidate(w=w, b=b, decision=decision))
        else:
            extended = decision and partial(_extended, decision, float(b), scaling)
            answer = Candidate(w=np.append(w, b / scaling), decision=extended)
            yield Machine(split, pose(with_constant(data.X, scaling), bias="none"), answer)


def _costs(C: Any, factors: Array) -> Array:
    """C times each factor, where a factor of 0 also cancels an infinite C."""
    return np.asarray(np.where(factors > 0, C, 0.0) * factors)


def _layout(estimator: Any, data: Training) -> tuple[list[int], Array, list[int], Array]:
    """The classes that have machines, which may be only those with weight, and their attributes."""
    coefficients, intercepts = dense(estimator.dual_coef_), dense(estimator.intercept_)
    counts = dense(getattr(estimator, "n_support_", [])).tolist()
    classes = list(range(len(estimator.classes_)))
    if len(counts) < len(classes):
        classes = np.unique(data.class_of_row[data.weights > 0]).tolist()
    k = len(classes)
    shapes = (len(counts), coefficients.shape, intercepts.shape)
    if k < 2 or shapes != (k, (k - 1, sum(counts)), (k * (k - 1) // 2,)):
        raise InputError(
            f"n_support_, dual_coef_ and intercept_ have the sizes {shapes}, "
            f"which is not one machine for each pair of {k} classes"
        )
    return classes, coefficients, counts, intercepts


def _expansion(estimator: Any, split: Split, vectors: Array, values: Array) -> Candidate:
    """These support vectors with these α·y: by row number, by value, or both, as they are given."""
    forms: dict[str, Any] = {}
    stored = getattr(estimator, "support_vectors_", None)
    if stored is not None and np.shape(stored)[0] > vectors.max(initial=0):
        forms.update(support_vectors=as_table(stored)[vectors], dual_coef=values)
    if hasattr(estimator, "support_"):
        forms.update(alpha=_alpha(dense(estimator.support_), split, vectors, values))
    return Candidate(**forms)


def _alpha(support: Array, split: Split, vectors: Array, values: Array) -> Array:
    if support.ndim != 1 or len(support) <= vectors.max(initial=-1):
        raise InputError("support_ does not have one row number for each column of dual_coef_")
    rows = support[vectors]
    for row in rows[~np.isin(rows, split.rows)]:
        raise Broken("support", f"support_ names row {row}, which is none of this machine's rows")
    places = np.searchsorted(split.rows, rows)
    return np.bincount(places, weights=values, minlength=len(split.rows)) * split.y + 0.0


def _decision(
    estimator: Any, inputs: Callable[[Any], Any], machine: int
) -> Callable[[Any], Array] | None:
    """One column of the estimator's decision_function, if it has one."""
    if not hasattr(estimator, "decision_function"):
        return None

    def decision(Z: Any) -> Array:
        scores = asked(estimator.decision_function, inputs(Z))
        return scores[:, machine] if scores.ndim == 2 else scores

    return decision


def _among_all(Z: Array, rows: Array, n: int) -> Array:
    """Kernel values against a pair's rows, with zeros for all the other training rows."""
    wide = np.zeros((len(Z), n))
    wide[:, rows] = Z
    return wide


def _extended(decision: Callable[[Any], Array], b: float, scaling: float, Z: Any) -> Array:
    """The scores of points with the constant feature, which a fresh point may have rounded."""
    return np.asarray(decision(Z[:, :-1]) + b * (dense(Z[:, -1:]).ravel() / scaling - 1))
