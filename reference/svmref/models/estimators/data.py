"""The arguments of an estimator's `fit`, checked against what it remembers of them."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from svmref.arithmetic.arrays import number_array
from svmref.arithmetic.rationals import Array, float_array
from svmref.errors import InputError
from svmref.formats.data.dataset import label_name
from svmref.formats.libsvm.header import CLASSIFIERS, Kind
from svmref.kernels import Linear
from svmref.kernels.points import as_points
from svmref.models.estimators.parameters import SINGLE_PRECISION, is_like_libsvm
from svmref.models.tables import as_table
from svmref.models.training import INLIER_AND_OUTLIER, TrainingData


def training_data(estimator: Any, kind: Kind, X: Any, y: Any, sample_weight: Any) -> TrainingData:
    """Refuses data of another shape, or with other labels, than the estimator was fitted on."""
    table = _table(estimator, X)
    n = table.shape[0]
    weights, factors = row_weights(sample_weight, n), np.ones(n)
    if kind in CLASSIFIERS:
        y, classes = class_numbers(estimator, y, n), class_names(estimator)
        factors = _class_weights(estimator, y, weights)[y]
    elif kind == "one_class":
        y, classes = np.ones(n), INLIER_AND_OUTLIER
    else:
        y, classes = number_array(_one_a_row(y, "target", n), "y", ndim=1), ()
    return TrainingData(X=table, y=y, classes=classes, weights=weights, class_weights=factors)


def class_names(estimator: Any) -> tuple[str, ...]:
    """`classes_`, as a user would write them."""
    return tuple(map(label_name, np.asarray(estimator.classes_).tolist()))


def class_numbers(estimator: Any, y: Any, n: int) -> Array:
    """For each row, the place of its label in `classes_`."""
    given, classes = _one_a_row(y, "label", n).tolist(), np.asarray(estimator.classes_).tolist()
    places = {label: place for place, label in enumerate(classes)}
    if set(given) != set(places) or len(classes) < 2:
        raise InputError(
            f"the estimator has the classes {classes!r:.80}, which must be two or more and the "
            "labels in y; pass the data on which it was fitted"
        )
    return np.array([places[label] for label in given])


def row_weights(sample_weight: Any, n: int) -> Array:
    """One weight for each row. SVC drops a row with a negative weight, so that counts as 0."""
    if np.ndim(sample_weight) == 0:
        sample_weight = [1.0 if sample_weight is None else sample_weight] * n
    weights = float_array(number_array(sample_weight, "sample_weight", ndim=1))
    if len(weights) != n:
        raise InputError(f"sample_weight has {len(weights)} values for {n} rows")
    return np.maximum(weights, 0)


def balanced_weights(class_of_row: Array, counted: Array | None = None) -> Array:
    """n/(k·count) for each of k classes, where a row counts `counted`, or once."""
    counts = np.bincount(class_of_row, weights=counted)
    return np.asarray(counts.sum() / (len(counts) * np.where(counts > 0, counts, math.inf)))


def _table(estimator: Any, X: Any) -> Any:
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
    return table


def _one_a_row(y: Any, what: str, n: int) -> Array:
    values = np.asarray(y, dtype=object)
    if values.shape not in ((n,), (n, 1)):
        given = "None" if y is None else f"shape {values.shape}"
        raise InputError(f"y must hold one {what} for each of {n} rows, not {given}")
    return values.ravel()


def _class_weights(estimator: Any, class_of_row: Array, weights: Array) -> Array:
    """The factor of C for each class."""
    chosen = getattr(estimator, "class_weight", None)
    if chosen is None or isinstance(chosen, Mapping):
        labels = np.asarray(estimator.classes_).tolist()
        return np.array([_weight_of(label, chosen or {}) for label in labels], dtype=float)
    if chosen != "balanced":
        raise InputError(f'class_weight must be a dict or "balanced", not {chosen!r:.60}')
    return _balanced(estimator, class_of_row, weights)


def _weight_of(label: Any, class_weight: Mapping[Any, Any]) -> Any:
    """scikit-learn looks a label up as an integer if it can, so the key 1 names the class "1"."""
    if label not in class_weight and isinstance(label, str):
        with suppress(ValueError):
            label = int(label)
    return class_weight.get(label, 1.0)


def _balanced(estimator: Any, class_of_row: Array, weights: Array) -> Array:
    """SVC counts rows, and LinearSVC their weights. `class_weight_` only tells which was meant."""
    plain, weighted = balanced_weights(class_of_row), balanced_weights(class_of_row, weights)
    own = np.asarray(getattr(estimator, "class_weight_", []), dtype=float)
    for formula in (plain, weighted):
        if own.shape == formula.shape and np.allclose(own, formula, SINGLE_PRECISION, atol=0):
            return own
    return plain if is_like_libsvm(estimator) else weighted
