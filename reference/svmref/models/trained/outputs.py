"""Asking a fitted estimator for scores and labels, in the forms that it accepts."""

import copy
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.models.trained.tables import as_table


def asked(method: Callable[[Any], Any], Z: Any) -> Array:
    """method(Z), for a copy of Z in doubles. Columns keep their order, so names do not matter."""
    rows = as_table(Z).astype(np.float64, copy=True)
    if not isinstance(rows, np.ndarray):
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*feature names")
        return np.asarray(method(rows))


def pairwise_view(estimator: Any) -> Any:
    """An SVC whose decision_function gives each pair's own score, or None if there is no such."""
    if len(estimator.classes_) == 2:
        return estimator
    if not hasattr(estimator, "decision_function_shape"):
        return None
    view = copy.copy(estimator)
    view.decision_function_shape = "ovo"
    return view
