"""The problem that the parameters of a scikit-learn estimator pose, by its documentation."""

import math
from typing import Any

from svmref.errors import InputError
from svmref.formats.conventions import named_gamma
from svmref.formats.libsvm.header import Kind, cannot_judge
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed
from svmref.kernels.points import as_points
from svmref.models.training import Parameters
from svmref.problems import problem, regression

_JUDGED = (
    "SVC, NuSVC, LinearSVC, SVR, NuSVR, LinearSVR, OneClassSVM and estimators with their "
    "attributes. For any other solver of an SVM, call check(Problem(...), Candidate(...))"
)
_STOCHASTIC = ("alpha", "learning_rate", "eta0")
"""Parameters of gradient descent, whose estimators may have a `C` that is not the SVM's."""
SINGLE_PRECISION = 1e-6
"""How far an estimator's own value of a documented formula may be off: a few float32 roundings."""


def has(estimator: Any, *names: str) -> bool:
    """Whether it has all of these attributes."""
    return all(hasattr(estimator, name) for name in names)


def is_like_libsvm(estimator: Any) -> bool:
    """Whether its answer is coefficients of support vectors, and not just a weight vector."""
    return has(estimator, "kernel", "dual_coef_", "intercept_")


def kind_of(estimator: Any) -> Kind:
    """Which formulation a fitted estimator answers. Any other is refused, with the reason."""
    name = type(estimator).__name__
    if isinstance(estimator, type):
        raise InputError(f"expected a fitted estimator, not the class {estimator.__name__}")
    if has(estimator, "fit") and not _is_fitted(estimator):
        raise InputError(f"this {name} is not fitted")
    kind = _kernel_kind(estimator) if is_like_libsvm(estimator) else _linear_kind(estimator)
    if kind is None:
        raise cannot_judge(f"this {name}", _JUDGED)
    return kind


def parameters_of(estimator: Any, X: Any) -> Parameters:
    """Those of an estimator that was fitted on X."""
    kind = kind_of(estimator)
    given = {key: getattr(estimator, key) for key in ("C", "nu", "epsilon") if has(estimator, key)}
    if is_like_libsvm(estimator):
        return Parameters(kind=kind, kernel=_kernel(estimator, X), **given)
    bias = "penalized" if getattr(estimator, "penalized_intercept", True) else "free"
    given.setdefault("epsilon", 0.0)
    return Parameters(
        kind=kind,
        bias=bias if getattr(estimator, "fit_intercept", True) else "none",
        loss=estimator.loss,
        constant_feature=getattr(estimator, "intercept_scaling", 1),
        **given,
    )


def _is_fitted(estimator: Any) -> bool:
    fitted = ("n_features_in_", "classes_", "coef_", "dual_coef_")
    return any(has(estimator, name) for name in fitted)


def _kernel_kind(estimator: Any) -> Kind | None:
    """scikit-learn gives every one of them both C and nu, and sets the unused one to 0."""
    has_cost, has_nu = (bool(getattr(estimator, key, None)) for key in ("C", "nu"))
    if has(estimator, "classes_"):
        return "nu_classification" if has_nu else "classification" if has_cost else None
    if has_nu:
        return "nu_regression" if has_cost and not has(estimator, "offset_") else "one_class"
    return "regression" if has_cost and has(estimator, "epsilon") else None


def _linear_kind(estimator: Any) -> Kind | None:
    if not has(estimator, "C", "loss", "coef_") or any(has(estimator, k) for k in _STOCHASTIC):
        return None
    is_classifier = has(estimator, "classes_")
    losses = tuple(problem.LOSSES if is_classifier else regression.LOSSES)
    for key, values in {"loss": losses, "penalty": ("l2",), "multi_class": ("ovr",)}.items():
        if (value := getattr(estimator, key, values[0])) not in values:
            raise cannot_judge(f"this {type(estimator).__name__} with {key}={value!r}", _JUDGED)
    return "classification" if is_classifier else "regression"


def _kernel(estimator: Any, X: Any) -> Kernel:
    match estimator.kernel:
        case "linear":
            return Linear()
        case "precomputed":
            return Precomputed()
        case "rbf":
            return Gaussian(_gamma(estimator, X))
        case "poly" | "polynomial":
            degree, coef0 = getattr(estimator, "degree", 3), getattr(estimator, "coef0", 0.0)
            return Polynomial(degree, gamma=_gamma(estimator, X), coef0=coef0)
    what = "a kernel function" if callable(estimator.kernel) else f"kernel={estimator.kernel!r}"
    raise cannot_judge(what, 'the kernels "linear", "poly", "rbf" and "precomputed"')


def _gamma(estimator: Any, X: Any) -> Any:
    """For "scale", the estimator's own value where it differs from the formula only by rounding."""
    gamma = getattr(estimator, "gamma", "scale")
    if not isinstance(gamma, str):
        return gamma
    documented = named_gamma(gamma, as_points(Linear(), X))
    own = float(getattr(estimator, "_gamma", documented))
    return own if math.isclose(own, documented, rel_tol=SINGLE_PRECISION) else documented
