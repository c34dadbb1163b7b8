"""A fitted scikit-learn estimator, judged in one call."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError
from svmref.formats.data.dataset import label_name
from svmref.judge.answer import Broken
from svmref.judge.check import check
from svmref.judge.verdict import Verdict
from svmref.kernels import Linear
from svmref.kernels.points import as_points
from svmref.models.multiclass import (
    ModelVerdict,
    Split,
    combined,
    one_versus_rest,
    pair,
    possible_winners,
    voting_verdict,
)
from svmref.models.trained.fitted import (
    Machine,
    Training,
    candidate_from_estimator,
    linear_machines,
    svc_machines,
)
from svmref.models.trained.outputs import asked, pairwise_view
from svmref.models.trained.parameters import class_numbers, family_of, row_weights
from svmref.models.trained.tables import as_table, subset

__all__ = ["candidate_from_estimator", "check_estimator"]

DEFAULT_TOL = 1e-3


def check_estimator(
    estimator: Any,
    X: Any,
    y: Any,
    *,
    sample_weight: Any = None,
    tol: float | None = None,
    criterion: str | None = None,
    precision: str = "float64",
) -> ModelVerdict:
    """Judge an estimator that was fitted on X, y and sample_weight, by its own parameters.

    It may be an SVC, a LinearSVC or anything with their attributes, also inside a Pipeline, a
    parameter search, a OneVsRestClassifier or a OneVsOneClassifier. Each two-class machine is
    judged by `check`, and `predict` must follow from their scores on the training rows.

    Args:
        tol: by default an SVC's own `tol`, which is a promise about its KKT conditions. A
            LinearSVC's `tol` promises nothing about its objective, so that is held to 1e-3.
        criterion, precision: as in `check`.
    """
    estimator, X = _unwrapped(estimator, X)
    options: dict[str, Any] = {"tol": tol, "criterion": criterion, "precision": precision}
    if hasattr(estimator, "estimators_") and type(estimator).__name__.startswith("OneVs"):
        return _check_wrapper(estimator, X, y, sample_weight, options)
    family = family_of(estimator)
    data = _training(estimator, X, y, sample_weight)
    own = (
        getattr(estimator, "tol", None) if family == "SVC" and criterion in (None, "kkt") else None
    )
    options["tol"] = next(value for value in (tol, own, DEFAULT_TOL) if value is not None)

    view = pairwise_view(estimator) if family == "SVC" else estimator
    machines = svc_machines(estimator, view, data) if family == "SVC" else None
    judged = [
        (machine.split, _judged(machine, estimator, data, options))
        for machine in machines or linear_machines(estimator, data)
    ]
    outputs = []
    if hasattr(view, "decision_function") and hasattr(estimator, "predict"):
        outputs = [asked(view.decision_function, data.X), asked(estimator.predict, data.X)]
    return _with_voting(estimator, judged, outputs, options["tol"])


def _unwrapped(estimator: Any, X: Any) -> tuple[Any, Any]:
    """The estimator inside searches and pipelines, and X as it saw it."""
    if hasattr(estimator, "best_estimator_"):
        return _unwrapped(estimator.best_estimator_, X)
    if hasattr(estimator, "steps") and hasattr(estimator, "classes_"):
        seen = estimator[:-1].transform(X) if len(estimator.steps) > 1 else X
        return _unwrapped(estimator[-1], seen)
    return estimator, X


def _training(estimator: Any, X: Any, y: Any, sample_weight: Any) -> Training:
    as_points(Linear(), X)
    table = as_table(X)
    n, width = table.shape
    if width != getattr(estimator, "n_features_in_", width):
        raise InputError(
            f"X has {width} columns, but the estimator was fitted on {estimator.n_features_in_}"
        )
    if n != getattr(estimator, "shape_fit_", [n])[0]:
        raise InputError(
            f"X has {n} rows, but the estimator was fitted on {estimator.shape_fit_[0]}"
        )
    return Training(table, class_numbers(estimator, y, n), row_weights(sample_weight, n))


def _judged(machine: Machine, estimator: Any, data: Training, options: dict[str, Any]) -> Verdict:
    answer = machine.answer
    if isinstance(answer, Broken):
        verdict = Verdict(
            status="fail", criterion="kkt", condition=answer.condition, detail=answer.detail
        )
    else:
        verdict = check(machine.problem, answer, **options)
    if verdict.status == "fail" and (cause := _own_cause(estimator, data, verdict)):
        verdict = replace(verdict, cause=cause)
    return machine.split.located(verdict)


def _own_cause(estimator: Any, data: Training, verdict: Verdict) -> str | None:
    """What only the estimator can tell about a fail."""
    if _counts_only_weighted_rows(estimator, data):
        return verdict.cause or "support_ counts only the rows whose weight is not 0"
    limit = getattr(estimator, "max_iter", -1)
    if limit is not None and 0 <= limit <= np.max(getattr(estimator, "n_iter_", -1)):
        return f"it stopped at max_iter={limit}"
    return None


def _counts_only_weighted_rows(estimator: Any, data: Training) -> bool:
    """Whether the classes of `support_` fit `n_support_` only once weightless rows are gone."""
    if not (hasattr(estimator, "support_") and hasattr(estimator, "n_support_")):
        return False
    support, kept = np.asarray(estimator.support_), np.flatnonzero(data.weights > 0)
    if support.max(initial=0) >= len(kept) or (kept[support] == support).all():
        return False
    counts = np.unique(data.class_of_row[kept[support]], return_counts=True)[1]
    return list(counts) == [count for count in estimator.n_support_ if count]


def _check_wrapper(
    wrapper: Any, X: Any, y: Any, sample_weight: Any, options: dict[str, Any]
) -> ModelVerdict:
    """These two wrappers fit a copy of their estimator for each machine, on labels 0 and 1."""
    n, count = np.shape(X)[0], len(wrapper.classes_)
    class_of_row, weights = class_numbers(wrapper, y, n), row_weights(sample_weight, n)
    in_pairs = type(wrapper).__name__.startswith("OneVsOne")
    seen, splits = as_table(X) if in_pairs else X, one_versus_rest(class_of_row, count)
    if count == 2 or in_pairs:
        splits = [pair(class_of_row, j, i) for i, j in combinations(range(count), 2)]
    judged, scores = [], []
    for split, inner in zip(splits, wrapper.estimators_, strict=True):
        gram = getattr(inner, "kernel", None) == "precomputed"
        rows, labels = subset(seen, split.rows, gram=gram), (split.y > 0).astype(int)
        verdict = check_estimator(inner, rows, labels, sample_weight=weights[split.rows], **options)
        judged.append((split, split.located(verdict)))
        scores.append(inner.decision_function(as_table(X)[:, split.rows] if gram else seen))
    outputs = [np.column_stack(scores), wrapper.predict(X)]
    return _with_voting(wrapper, judged, outputs, options["tol"] or DEFAULT_TOL)


def _with_voting(
    estimator: Any, judged: Sequence[tuple[Split, Verdict]], outputs: Sequence[Array], tol: float
) -> ModelVerdict:
    """`outputs` are the raw scores and the predicted labels of the training rows, or empty."""
    classes = list(map(label_name, np.asarray(estimator.classes_).tolist()))
    machines = {split.name(classes): verdict for split, verdict in judged}
    if not outputs:
        return combined(machines, None)
    scores, predicted = outputs
    scores = scores.reshape(len(predicted), -1).astype(np.float64)
    if scores.shape[1] != len(judged):
        raise InputError(
            f"decision_function has {scores.shape[1]} columns for {len(judged)} machines"
        )
    splits = [split for split, _ in judged]
    winners = possible_winners(splits, scores - float(tol), scores + float(tol), len(classes))
    labels = list(map(label_name, predicted.tolist()))
    return combined(machines, voting_verdict(winners, labels, classes, judged[0][1].criterion))
