"""What only an estimator can tell about a fail: a likely cause, or another reading of it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmref.judge.verdict import Verdict
from svmref.models.estimators.attributes import attribute
from svmref.models.estimators.data import balanced_weights
from svmref.models.estimators.parameters import has, is_like_libsvm
from svmref.models.model import Review, Standard, inconclusive
from svmref.models.training import Contest, Parameters, Split, TrainingData, pose
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation

_STOPS_EARLY = (
    "LIBLINEAR's tol promises nothing about the objective: fit with tol=1e-6 and a larger "
    "max_iter, and scale the features"
)


def reviews(
    estimator: Any, parameters: Parameters, data: TrainingData, split: Split, candidate: Candidate
) -> list[Review]:
    """For the machine of this split, whose answer is `candidate`."""

    def other_readings(verdict: Verdict, standard: Standard) -> Verdict:
        if verdict.status != "fail" or _is_scikit_learns(estimator):
            return verdict
        for reading, problem in _unstated_conventions(estimator, parameters, data, split):
            if standard.check(problem, candidate):
                return inconclusive(verdict, "convention", f"it passes {reading}")
        return verdict

    def ignored_class_weights(verdict: Verdict, standard: Standard) -> Verdict:
        if verdict.status != "fail" or np.ptp(data.class_weights[split.rows]) == 0:
            return verdict
        unweighted = replace(data, class_weights=np.ones(len(data.y)))
        ignores = standard.check(pose(parameters, unweighted, split), candidate)
        return replace(verdict, cause="class_weight is ignored") if ignores else verdict

    weights = [ignored_class_weights] if parameters.kind == "classification" else []
    return [other_readings, *weights, partial(_with_own_cause, estimator, parameters, data)]


def _is_scikit_learns(estimator: Any) -> bool:
    return any(base.__module__.startswith("sklearn.svm") for base in type(estimator).__mro__)


def _unstated_conventions(
    estimator: Any, parameters: Parameters, data: TrainingData, split: Split
) -> Iterator[tuple[str, Formulation]]:
    """Problems that a look-alike may mean by the same parameters."""
    states_bias = has(estimator, "penalized_intercept") or has(estimator, "intercept_scaling")
    if parameters.bias == "penalized" and not states_bias:
        reading = "for a free bias; if that is meant, give it penalized_intercept=False"
        yield reading, pose(replace(parameters, bias="free"), data, split)
    if split.contest.negative is None and (data.class_weights != 1).any():
        both_sides = replace(split, contest=Contest(0, 1))
        yield "if class weights scale the rest's rows too", pose(parameters, data, both_sides)
    is_balanced = getattr(estimator, "class_weight", None) == "balanced"
    if is_balanced and not has(estimator, "class_weight_") and np.ptp(data.weights) > 0:
        counted = data.weights if is_like_libsvm(estimator) else None
        other = replace(data, class_weights=balanced_weights(data.y, counted)[data.y])
        reading = f'if "balanced" counts {"rows" if counted is None else "sample weights"}'
        yield reading, pose(parameters, other, split)


def _with_own_cause(
    estimator: Any, parameters: Parameters, data: TrainingData, verdict: Verdict, _: Standard
) -> Verdict:
    if verdict.status != "fail":
        return verdict
    causes = [next(_own_causes(estimator, parameters, data), verdict.cause)]
    if not is_like_libsvm(estimator) and verdict.condition not in ("consistency", "finite", "bias"):
        causes.append(_STOPS_EARLY)
    return replace(verdict, cause="; ".join(filter(None, causes)) or None)


def _own_causes(estimator: Any, parameters: Parameters, data: TrainingData) -> Iterator[str]:
    limit = getattr(estimator, "max_iter", -1)
    if limit is not None and 0 <= limit <= np.max(getattr(estimator, "n_iter_", -1)):
        yield f"it stopped at max_iter={limit}"
    if getattr(estimator, "class_weight", None) is not None and has(estimator, "class_weight_"):
        own, due = attribute(estimator, "class_weight_"), np.zeros(len(data.classes))
        due[data.y] = data.class_weights
        if own.tolist() != due.tolist():
            yield f"class_weight_ is {own.round(4).tolist()}, not {due.round(4).tolist()}"
    if parameters.kind == "nu_classification" and np.ptp(data.class_weights) > 0:
        yield "class_weight is ignored, as in LIBSVM's ν-classification; use sample_weight"
