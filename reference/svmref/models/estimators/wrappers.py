"""The SVM inside scikit-learn's wrappers, and the data as it saw them."""

from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError
from svmref.judge.verdict import Verdict
from svmref.models.estimators.data import class_names, class_numbers, row_weights
from svmref.models.estimators.machines import TWO_CLASSES, bare_model, score_table
from svmref.models.estimators.parameters import has
from svmref.models.estimators.pipelines import rows_seen_by_last_step
from svmref.models.model import Outputs, Standard, TrainedModel, inconclusive
from svmref.models.tables import as_table, subset
from svmref.models.training import (
    Contest,
    TrainingData,
    one_against_rest,
    splits_of,
)

_HOLDERS = {
    "FrozenEstimator": "estimator",
    "FixedThresholdClassifier": "estimator_",
    "TunedThresholdClassifierCV": "estimator_",
}
"""Wrappers around one estimator that was fitted on their data, and where they keep it."""


def read_estimator(estimator: Any, X: Any, y: Any, sample_weight: Any) -> TrainedModel:
    """The trained model in an estimator that was fitted on these, however deeply it is wrapped."""
    names = {base.__name__ for base in type(estimator).__mro__}
    read = partial(read_estimator, sample_weight=sample_weight)
    for name in names & set(_HOLDERS):
        if has(estimator, _HOLDERS[name]):
            return read(getattr(estimator, _HOLDERS[name]), X, y)
    if has(estimator, "best_estimator_"):
        return read(estimator.best_estimator_, X, y)
    if has(estimator, "calibrated_classifiers_"):
        return read(_calibrated(estimator), X, y)
    if has(estimator, "regressor_", "transformer_"):
        targets = estimator.transformer_.transform(np.reshape(np.asarray(y), (-1, 1)))
        return read(estimator.regressor_, X, np.asarray(targets))
    if "RFE" in names and has(estimator, "estimator_"):
        return read(estimator.estimator_, estimator.transform(X), y)
    if has(estimator, "steps") and getattr(estimator, "__sklearn_is_fitted__", lambda: True)():
        seen = rows_seen_by_last_step(estimator, X, y)
        return _doubted(read(estimator[-1], seen.X, y), seen.doubt)
    if names & {"OneVsOneClassifier", "OneVsRestClassifier"} and has(estimator, "estimators_"):
        return _ensemble(estimator, X, y, sample_weight, in_pairs="OneVsOneClassifier" in names)
    return bare_model(estimator, X, y, sample_weight)


def _calibrated(wrapper: Any) -> Any:
    if len(wrapper.calibrated_classifiers_) > 1 or wrapper.ensemble is True:
        raise InputError(
            "each model of this CalibratedClassifierCV was fitted on a part of the rows; "
            "fit it with ensemble=False, or check each model on its own rows"
        )
    return wrapper.calibrated_classifiers_[0].estimator


def _doubted(model: TrainedModel, doubt: str | None) -> TrainedModel:
    """The same model, whose machines cannot fail while it is in doubt what they were fitted on."""
    if doubt is None:
        return model

    def review(verdict: Verdict, _: Standard) -> Verdict:
        if verdict or verdict.condition in ("finite", "consistency"):
            return verdict
        return inconclusive(verdict, "training data", doubt)

    return replace(model, machines=[machine.reviewed_by(review) for machine in model.machines])


def _ensemble(wrapper: Any, X: Any, y: Any, sample_weight: Any, *, in_pairs: bool) -> TrainedModel:
    """These two wrappers fit a copy of their estimator for each machine, on labels 0 and 1."""
    n, classes = np.shape(X)[0] if has(X, "shape") else len(X), class_names(wrapper)
    data = TrainingData(
        X=as_table(X) if in_pairs else X,
        y=class_numbers(wrapper, y, n),
        classes=classes,
        weights=row_weights(sample_weight, n),
        class_weights=np.ones(n),
    )
    pairs = [Contest(later, earlier) for earlier, later in combinations(range(len(classes)), 2)]
    contests = pairs if in_pairs else one_against_rest(len(classes))
    splits = splits_of(data, "classification", contests if len(classes) > 2 else TWO_CLASSES)
    machines, scores = [], []
    for split, inner in zip(splits, wrapper.estimators_, strict=True):
        gram = in_pairs and getattr(wrapper, "pairwise_indices_", None) is not None
        rows = subset(data.X, split.rows, gram=gram) if in_pairs else X
        model = read_estimator(inner, rows, (split.y > 0).astype(int), data.weights[split.rows])
        machines.append(replace(model.machines[0], split=split))
        scores.append(inner.decision_function(data.X[:, split.rows] if gram else data.X))
    everywhere = wrapper.decision_function(X)

    def class_scores(rows: Array) -> Array:
        """A wrapper may take any input, so a part of its rows is not asked for anew."""
        return score_table(everywhere, n, len(classes))[rows]

    outputs = Outputs(
        predicted=np.asarray(wrapper.predict(X)),
        scores=np.column_stack(scores).astype(np.float64),
        class_scores=class_scores if len(classes) > 2 else None,
    )
    return TrainedModel(machines, classes, outputs)
