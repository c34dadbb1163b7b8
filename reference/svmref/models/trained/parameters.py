"""The problem that the parameters of a scikit-learn estimator pose, by its documentation."""

import math
from collections.abc import Mapping
from typing import Any, Literal

import numpy as np

from svmref.arithmetic.arrays import number_array
from svmref.arithmetic.rationals import Array, float_array
from svmref.errors import InputError
from svmref.formats.conventions import named_gamma
from svmref.formats.libsvm.header import cannot_judge
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed
from svmref.kernels.points import as_points

Family = Literal["SVC", "LinearSVC"]

_JUDGED = (
    "SVC, LinearSVC and estimators with their attributes. For any other solver of an SVM, "
    "call check(Problem(...), Candidate(...))"
)
_VARIANCE_ROUNDING = 1e-6


def family_of(estimator: Any) -> Family:
    """Which of the two an estimator resembles. Any other is refused, with the reason."""
    name = type(estimator).__name__
    if isinstance(estimator, type):
        raise InputError(f"expected a fitted estimator, not the class {estimator.__name__}")
    if not hasattr(estimator, "classes_"):
        if hasattr(estimator, "fit") and not hasattr(estimator, "n_features_in_"):
            raise InputError(f"this {name} has no classes_: it is not fitted, or no classifier")
        raise cannot_judge(f"this {name}, which is no classifier", _JUDGED)
    if getattr(estimator, "nu", None):
        raise cannot_judge(f"this {name}: ν-SVC is another problem", _JUDGED)
    if all(hasattr(estimator, key) for key in ("C", "kernel", "dual_coef_", "intercept_")):
        return "SVC"
    if not all(hasattr(estimator, key) for key in ("C", "loss", "coef_")):
        raise cannot_judge(f"this {name}", _JUDGED)
    legal = {"loss": ("hinge", "squared_hinge"), "penalty": ("l2",), "multi_class": ("ovr",)}
    for key, values in legal.items():
        if (value := getattr(estimator, key, values[0])) not in values:
            raise cannot_judge(f"this {name} with {key}={value!r}", _JUDGED)
    return "LinearSVC"


def kernel_of(estimator: Any, X: Any) -> Kernel:
    """The kernel of an SVC that was fitted on X."""
    match estimator.kernel:
        case "linear":
            return Linear()
        case "precomputed":
            return Precomputed()
        case "rbf":
            return Gaussian(_gamma(estimator, X))
        case "poly":
            degree, coef0 = getattr(estimator, "degree", 3), getattr(estimator, "coef0", 0.0)
            return Polynomial(degree, gamma=_gamma(estimator, X), coef0=coef0)
    what = "a kernel function" if callable(estimator.kernel) else f"kernel={estimator.kernel!r}"
    raise cannot_judge(what, 'the kernels "linear", "poly", "rbf" and "precomputed"')


def class_numbers(estimator: Any, y: Any, n: int) -> Array:
    """For each row, the place of its label in `classes_`."""
    labels = np.asarray(y, dtype=object)
    if labels.shape not in ((n,), (n, 1)):
        raise InputError(f"y must hold one label for each of {n} rows, not shape {labels.shape}")
    classes = np.asarray(estimator.classes_).tolist()
    places = {label: place for place, label in enumerate(classes)}
    given = labels.ravel().tolist()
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


def class_weights(estimator: Any, class_of_row: Array, counted: Array) -> Array:
    """The factor of C for each class. "balanced" is n/(k·count), where a row counts `counted`."""
    chosen, classes = getattr(estimator, "class_weight", None), np.asarray(estimator.classes_)
    if chosen is None or isinstance(chosen, Mapping):
        return np.array([(chosen or {}).get(label, 1.0) for label in classes.tolist()], dtype=float)
    if chosen != "balanced":
        raise InputError(f'class_weight must be a dict or "balanced", not {chosen!r:.60}')
    if hasattr(estimator, "class_weight_"):
        return np.asarray(estimator.class_weight_, dtype=float)
    counts = np.bincount(class_of_row, weights=counted)
    return np.asarray(counts.sum() / (len(classes) * np.where(counts > 0, counts, math.inf)))


def _gamma(estimator: Any, X: Any) -> Any:
    """For "scale", the estimator's own value where it differs from the formula only by rounding."""
    gamma = getattr(estimator, "gamma", "scale")
    if not isinstance(gamma, str):
        return gamma
    documented = named_gamma(gamma, as_points(Linear(), X))
    own = float(getattr(estimator, "_gamma", documented))
    return own if math.isclose(own, documented, rel_tol=_VARIANCE_ROUNDING) else documented
