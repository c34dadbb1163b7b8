"""What LIBSVM and scikit-learn make of the parameters that they are given."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Number, nearest_float, objects
from svmref.errors import InputError


def named_gamma(name: str, X: Any) -> float:
    """1/features for "auto". For "scale", that over the variance of all entries, zeros included."""
    rows, features = X.shape
    if name == "auto":
        return 1 / int(features)
    if name != "scale":
        raise InputError(f"gamma must be a number, auto or scale, not {name!r:.60}")
    stored = np.asarray(X if isinstance(X, np.ndarray) else X.data, dtype=np.float64)
    cells = int(rows) * int(features)
    with np.errstate(all="ignore"):
        mean = stored.sum() / cells
        variance = (np.square(stored - mean).sum() + (cells - stored.size) * mean**2) / cells
        return float(1 / (features * variance)) if variance else 1.0


def weighted_costs(C: Number, weights: Mapping[Any, Number], labels: Array) -> Array:
    """For each row, C times the weight of its class. A weight of 0 cancels an infinite C too."""
    costs = {label: C * weight if C and weight else 0.0 for label, weight in weights.items()}
    return objects(costs.get(label, C) for label in labels.tolist())


def through_float32(value: Number) -> float:
    """A number as Debian's svm-train and liblinear-train read it from their command line."""
    with np.errstate(over="ignore"):
        return float(np.float32(nearest_float(value)))
