"""A fitted scikit-learn estimator, judged in one call."""

from typing import Any

from svmref.models.estimators.wrappers import read_estimator
from svmref.models.judge import judge_model
from svmref.models.model import DEFAULT_TOL, Standard
from svmref.models.verdict import ModelVerdict


def check_estimator(
    estimator: Any,
    X: Any,
    y: Any = None,
    *,
    sample_weight: Any = None,
    tol: float | None = None,
    criterion: str | None = None,
    precision: str = "float64",
    allowance: float | None = None,
) -> ModelVerdict:
    """Judge an estimator that was fitted on X, y and sample_weight, by its own parameters.

    It may be an SVC, NuSVC, LinearSVC, SVR, NuSVR, LinearSVR or OneClassSVM, or anything with
    their attributes, also inside a Pipeline, a parameter search or another wrapper. Each machine
    is judged by `check`, and `predict` and `decision_function` must follow from their scores.

    Args:
        y: the labels or targets. A one-class estimator needs none.
        tol: by default the estimator's own `tol`, which is a promise about its KKT conditions.
            That of LinearSVC and LinearSVR promises nothing about the objective, which is held
            to 1e-3.
        criterion, precision, allowance: as in `check`.
    """
    model = read_estimator(estimator, X, y, sample_weight)
    standard = Standard(
        tol=DEFAULT_TOL if tol is None else tol,
        criterion=criterion,
        precision=precision,
        allowance=allowance,
    )
    return judge_model(model, standard, as_promised=tol is None)
