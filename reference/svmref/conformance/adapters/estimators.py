"""scikit-learn, and estimators that look like its SVC, LinearSVC or Perceptron."""

import copy
import inspect
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from svmref.conformance.adapters import limits
from svmref.conformance.implementation import Implementation
from svmref.conformance.misbehaviour import Garbage
from svmref.conformance.report.source import literal
from svmref.conformance.tasks import KernelTask, MulticlassTask, PerceptronTask, Task
from svmref.errors import InputError, NotConverged, Unsupported
from svmref.kernels import Kernel
from svmref.models.estimators.attributes import candidate_from_estimator
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

# SVC has no limit of its own, and would turn every stall into a timeout.
MAX_SVC_ITERATIONS = 3_000_000
MAX_LINEAR_PASSES = 200_000


def sklearn_adapter(
    *, tol: float = 1e-3, precision: str = "float64", parameters: Mapping[str, Any] | None = None
) -> Implementation:
    """SVC, LinearSVC, Perceptron and pairwise_kernels.

    They are fed arrays of this `precision`, and each takes those `parameters` that it has.
    """
    try:
        import sklearn
        from sklearn.linear_model import Perceptron
        from sklearn.svm import SVC, LinearSVC
    except ImportError:
        raise InputError("scikit-learn is not installed: pip install scikit-learn") from None
    kinds = (SVC, LinearSVC, Perceptron)
    models = [_Model(kind, tol, precision, dict(parameters or {})) for kind in kinds]
    _require_known(models)
    svc, linear, perceptron = models

    def model_for(task: Task) -> _Model:
        if isinstance(task, Problem) and (task.bias, task.loss) != ("free", "hinge"):
            return linear
        return perceptron if isinstance(task, PerceptronTask) else svc

    return Implementation(
        fit=lambda problem: model_for(problem).fit(problem),
        multiclass=svc.multiclass,
        kernel=partial(_pairwise, precision=precision),
        perceptron=perceptron.perceptron,
        name=f"scikit-learn {sklearn.__version__}",
        recipe=lambda task: model_for(task).recipe(task),
    )


def estimator_adapter(
    estimator: Any,
    *,
    tol: float = 1e-3,
    precision: str = "float64",
    parameters: Mapping[str, Any] | None = None,
) -> Implementation:
    """An estimator class or instance. Its parameters tell which of the three it resembles."""
    model = _Model(estimator, tol, precision, dict(parameters or {}))
    _require_known([model])
    is_svm = bool(model.names & {"C", "**"})
    is_perceptron = {"max_iter", "shuffle"} <= model.names and "loss" not in model.names
    if not (is_svm or is_perceptron):
        raise InputError(f"{model.name} lacks the parameters of SVC, LinearSVC or Perceptron")
    package = sys.modules.get(model.kind.__module__.partition(".")[0])
    name = f"{model.kind.__module__}.{model.name} {getattr(package, '__version__', '')}".strip()
    if not is_svm:
        return Implementation(perceptron=model.perceptron, name=name, recipe=model.recipe)
    multiclass = None if model.is_linear else model.multiclass
    return Implementation(fit=model.fit, multiclass=multiclass, name=name, recipe=model.recipe)


@dataclass(frozen=True)
class _Call:
    """How to pose a task: `needed` defines the problem, and `wanted` only helps to solve it."""

    needed: dict[str, Any]
    wanted: dict[str, Any]
    weights: Any = None


@dataclass(frozen=True)
class _Model:
    estimator: Any
    tol: float
    precision: str
    parameters: dict[str, Any]

    @property
    def kind(self) -> type:
        return self.estimator if isinstance(self.estimator, type) else type(self.estimator)

    @property
    def name(self) -> str:
        return self.kind.__name__

    @cached_property
    def names(self) -> set[str]:
        """Its parameters. A constructor that takes any is taken to pass them to its base's."""
        names: set[str] = set()
        for base in self.kind.__mro__:
            if "__init__" in vars(base) and base is not object:
                names = names - {"**"} | _parameter_names(base)
                if "**" not in names:
                    break
        return names

    @property
    def is_linear(self) -> bool:
        return "kernel" not in self.names and bool(self.names & {"loss", "fit_intercept"})

    def fit(self, problem: Problem) -> Candidate:
        fitted = self._converged(problem, problem.y)
        try:
            return candidate_from_estimator(fitted, problem)
        except InputError as error:
            raise Garbage(f"the fitted {self.name} makes no model: {error}") from None

    def multiclass(self, task: MulticlassTask) -> Any:
        return self._converged(task, task.labels).predict(limits.floats(task.Z, self.precision))

    def perceptron(self, task: PerceptronTask) -> tuple[Any, Any]:
        fitted, _ = self._fitted(task, task.y)
        return fitted.coef_, getattr(fitted, "intercept_", 0.0)

    def recipe(self, task: Task) -> str:
        """The estimator's own call, in terms of the task's fields."""
        try:
            if isinstance(task, KernelTask):
                return f"pairwise_kernels(X, Z, {_keywords(_metric(task.kernel))})"
            call = self._call(task)
            options = _keywords(self._options(call))
        except Unsupported:
            return ""
        weights = "" if call.weights is None else ", sample_weight=C"
        labels = "labels" if isinstance(task, MulticlassTask) else "y"
        then = ".predict(Z)" if isinstance(task, MulticlassTask) else ""
        X = "X" if self.precision == "float64" else f"X.astype({self.precision!r})"
        return f"{self.name}({options}).fit({X}, {labels}{weights}){then}"

    def _call(self, task: Task) -> _Call:
        if isinstance(task, PerceptronTask):
            return _perceptron_call(task, self.kind)
        if isinstance(task, MulticlassTask):
            return _svc_call(task.kernel, task.C, self.tol)
        assert isinstance(task, Problem)
        if self.is_linear:
            return _linear_call(task, self.tol)
        limits.require_c_svc(task)
        return _svc_call(task.kernel, limits.soft_costs(task), self.tol)

    def _options(self, call: _Call) -> dict[str, Any]:
        """What an estimator without the parameter can be assumed to do is left out."""
        implied = {"kernel": "linear", "coef0": 0.0, "loss": "hinge", "fit_intercept": True}
        options = call.needed | call.wanted | self.parameters
        for name, value in call.needed.items():
            if not self.names & {name, "**"} and implied.get(name) != value:
                raise Unsupported(f"{self.name} has no parameter {name}")
        return {name: value for name, value in options.items() if self.names & {name, "**"}}

    def _converged(self, task: Problem | MulticlassTask, labels: Any) -> Any:
        fitted, complaint = self._fitted(task, labels)
        if complaint:
            raise NotConverged(complaint)
        return fitted

    def _fitted(self, task: Task, labels: Any) -> tuple[Any, str]:
        """The fitted estimator, and its ConvergenceWarning if it gave one."""
        call = self._call(task)
        model = self._built(self._options(call))
        weights = {} if call.weights is None else {"sample_weight": call.weights}
        if weights and not _parameter_names(model.fit) & {"sample_weight", "**"}:
            raise Unsupported(f"{self.name}.fit takes no sample_weight")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(limits.floats(task.X, self.precision), labels, **weights)
        stalls = (str(w.message) for w in caught if w.category.__name__ == "ConvergenceWarning")
        return model, next(stalls, "")

    def _built(self, options: dict[str, Any]) -> Any:
        if isinstance(self.estimator, type):
            return self.estimator(**options)
        model = copy.deepcopy(self.estimator)
        if hasattr(model, "set_params"):
            model.set_params(**options)
        else:
            vars(model).update(options)
        return model


def _svc_call(kernel: Kernel, costs: Any, tol: float) -> _Call:
    C, weights = _cost_and_weights(costs)
    wanted = {"tol": tol, "max_iter": MAX_SVC_ITERATIONS}
    return _Call({"C": C, **limits.kernel_options(kernel)}, wanted, weights)


def _linear_call(problem: Problem, tol: float) -> _Call:
    limits.require_liblinear_form(problem)
    C, weights = _cost_and_weights(limits.soft_costs(problem))
    needed = {"C": C, "loss": problem.loss, "fit_intercept": problem.bias == "penalized"}
    wanted = {"dual": True, "tol": tol * limits.LINEAR_TOL_FACTOR, "max_iter": MAX_LINEAR_PASSES}
    return _Call(needed, wanted | {"random_state": 0}, weights)


def _perceptron_call(task: PerceptronTask, kind: type) -> _Call:
    if len(np.unique(task.y)) < 2:
        raise Unsupported("both classes need a row")
    is_sklearn = any(base.__module__.startswith("sklearn.linear_model") for base in kind.__mro__)
    if is_sklearn and task.bias and sparse.issparse(task.X):
        raise Unsupported("documented: on sparse X, Perceptron scales the bias step by 0.01")
    needed = {"fit_intercept": task.bias, "max_iter": task.passes}
    return _Call(needed, {"shuffle": False, "tol": None, "eta0": 1.0})


def _cost_and_weights(costs: Any) -> tuple[float, Any]:
    """C, and the sample weights that multiply it without rounding."""
    return (float(costs[0]), None) if (costs == costs[0]).all() else (1.0, costs)


def _metric(kernel: Kernel) -> dict[str, Any]:
    options = limits.kernel_options(kernel)
    return {"metric": options.pop("kernel"), **options}


def _pairwise(kernel: Kernel, X: Any, Z: Any, *, precision: str) -> Any:
    from sklearn.metrics.pairwise import pairwise_kernels

    options = _metric(kernel)
    others = None if Z is X else limits.floats(Z, precision)
    return pairwise_kernels(limits.floats(X, precision), others, **options)


def _parameter_names(function: Callable[..., Any]) -> set[str]:
    """The names that can be passed, with "**" if any can."""
    found = inspect.signature(function).parameters.values()
    return {"**" if each.kind is each.VAR_KEYWORD else each.name for each in found}


def _require_known(models: list[_Model]) -> None:
    for name in models[0].parameters:
        if not any(model.names & {name, "**"} for model in models):
            raise InputError(f"{name} is no parameter of {', '.join(m.name for m in models)}")


def _keywords(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in options.items())
