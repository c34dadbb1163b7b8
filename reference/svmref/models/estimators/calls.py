"""Calling a fitted estimator, in the forms that it accepts, without changing it."""

import copy
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.models.tables import as_table

Scorer: TypeAlias = Callable[[Any], Array]


def asked(method: Callable[[Any], Any], Z: Any) -> Array:
    """method(Z), for a copy of Z in doubles. Columns keep their order, so names do not matter."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*feature names")
        return np.asarray(method(in_doubles(Z)))


def in_doubles(Z: Any) -> Any:
    """A copy that scikit-learn accepts: its sparse rows need 32-bit indices."""
    rows = as_table(Z).astype(np.float64, copy=True)
    if not isinstance(rows, np.ndarray):
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    return rows


def scorer(estimator: Any, X: Any, *, is_regressor: bool = False) -> Scorer | None:
    """What gives each machine's own score f: a regressor's `predict`, or `decision_function`.

    X holds rows that it can score.
    """
    if is_regressor:
        method = getattr(estimator, "predict", None)
    elif len(getattr(estimator, "classes_", ())) > 2 and hasattr(estimator, "dual_coef_"):
        method = _scores_of_pairs(estimator, X)
    else:
        method = getattr(estimator, "decision_function", None)
    return None if method is None else lambda Z: asked(method, Z)


def on_a_copy(estimator: Any, work: Callable[[Any], Any]) -> Any:
    """work(copy), in silence. None if it raises, as a fit may that needs more arguments."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return work(copy.deepcopy(estimator))
    except Exception:
        return None


def _scores_of_pairs(estimator: Any, X: Any) -> Scorer | None:
    """The decision_function of a copy whose shape is "ovo", if setting that has any effect."""
    own: Scorer | None = getattr(estimator, "decision_function", None)
    if own is None or getattr(estimator, "decision_function_shape", None) == "ovo":
        return own
    if "decision_function_shape" not in getattr(estimator, "__dict__", ()):
        return None
    view, first = copy.copy(estimator), as_table(X)[:1]
    view.decision_function_shape = "ovo"
    of_pairs: Scorer = view.decision_function
    with suppress(IndexError):  # scikit-learn's own, where a class has no weight
        if np.array_equal(asked(of_pairs, first), asked(own, first)):
            return None
    return of_pairs
