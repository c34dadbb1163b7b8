"""scikit-learn, and estimators that look like its SVMs or its Perceptron."""

import copy
import inspect
import pickle
import sys
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import cloudpickle

from svmref.conformance.adapters import limits
from svmref.conformance.adapters.estimator_calls import (
    ROLES_OF_FAMILIES,
    Call,
    call_for,
    family_for,
    require_documented_step,
    solver_options,
)
from svmref.conformance.implementation import Implementation
from svmref.conformance.judges.estimators.bench import Maker
from svmref.conformance.misbehaviour import Garbage
from svmref.conformance.report.source import literal
from svmref.conformance.roles import ROLE_NAMES
from svmref.conformance.tasks import (
    EstimatorTask,
    KernelTask,
    MulticlassTask,
    PerceptronTask,
    Predictor,
    Task,
)
from svmref.errors import InputError, NotConverged, Unsupported
from svmref.kernels import Kernel
from svmref.models.estimators.attributes import candidate_from_estimator
from svmref.models.estimators.calls import asked
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation

_IMPLIED = {
    "kernel": ("linear",),
    "coef0": (0.0,),
    "loss": ("hinge", "epsilon_insensitive"),
    "fit_intercept": (True,),
}
"""What an estimator without the parameter can be assumed to do."""


def sklearn_adapter(
    *, tol: float = 1e-3, precision: str = "float64", parameters: Mapping[str, Any] | None = None
) -> Implementation:
    """The seven estimators of `sklearn.svm`, Perceptron and pairwise_kernels.

    They are fed arrays of this `precision`, and each takes those `parameters` that it has.
    """
    try:
        import sklearn
        from sklearn import linear_model, svm
    except ImportError:
        raise InputError("scikit-learn is not installed: pip install scikit-learn") from None
    classes = {name: getattr(svm, name, linear_model.Perceptron) for name in ROLES_OF_FAMILIES}
    given = dict(parameters or {})
    drivers = {name: _Driver(kind, tol, precision, given) for name, kind in classes.items()}
    _require_known(list(drivers.values()))

    def answer(task: Task) -> Any:
        return drivers[family_for(task)].answer(task)

    def recipe(task: Task) -> str:
        if isinstance(task, KernelTask):
            return _pairwise_recipe(task)
        return drivers[family_for(task)].recipe(task)

    functions: dict[str, Any] = dict.fromkeys([*ROLE_NAMES, "estimator"], answer)
    functions["kernel"] = partial(_pairwise, precision=precision)
    return Implementation(**functions, name=f"scikit-learn {sklearn.__version__}", recipe=recipe)


def estimator_adapter(
    estimator: Any,
    *,
    tol: float = 1e-3,
    precision: str = "float64",
    parameters: Mapping[str, Any] | None = None,
) -> Implementation:
    """An estimator class or instance. Its parameters tell which of scikit-learn's it resembles."""
    driver = _Driver(estimator, tol, precision, dict(parameters or {}))
    _require_known([driver])
    roles = [*ROLES_OF_FAMILIES[driver.family], *["estimator"] * (driver.family != "Perceptron")]
    functions: dict[str, Any] = dict.fromkeys(roles, driver.answer)
    package = sys.modules.get(driver.kind.__module__.partition(".")[0])
    name = f"{driver.kind.__module__}.{driver.name} {getattr(package, '__version__', '')}".strip()
    return Implementation(**functions, name=name, recipe=driver.recipe)


@dataclass(frozen=True)
class _Driver:
    """Builds, fits and reads one estimator class or instance."""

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

    @cached_property
    def family(self) -> str:
        """The scikit-learn class whose parameters it has."""
        names = self.names
        if "nu" in names and "C" not in names:
            y = inspect.signature(self.kind.fit).parameters.get("y")  # type: ignore[attr-defined]
            needs_no_labels = y is None or y.default is None
            return "OneClassSVM" if needs_no_labels and "class_weight" not in names else "NuSVC"
        if names & {"C", "**"}:
            is_linear = "kernel" not in names and bool(names & {"loss", "fit_intercept"})
            if not names & {"epsilon", "nu"} or self._is_classifier:
                return "LinearSVC" if is_linear else "SVC"
            return "NuSVR" if "nu" in names else "LinearSVR" if is_linear else "SVR"
        if {"max_iter", "shuffle"} <= names and "loss" not in names:
            return "Perceptron"
        *others, last = ROLES_OF_FAMILIES
        raise InputError(f"{self.name} lacks the parameters of {', '.join(others)} or {last}")

    @property
    def _is_classifier(self) -> bool:
        """A classifier may have an `epsilon` too, as its name for a tolerance."""
        bases = " ".join(base.__name__ for base in self.kind.__mro__)
        if "SVR" in bases or "Regress" in bases:
            return False
        has_scores = hasattr(self.kind, "decision_function")
        return has_scores or "class_weight" in self.names or "SVC" in bases or "Classif" in bases

    def answer(self, task: Task) -> Any:
        """What the function of the task's role returns."""
        match task:
            case EstimatorTask():
                if task.family != self.family:
                    raise Unsupported(f"the case is for an estimator like {task.family}")
                return Maker(self._for_promise, self.precision)
            case PerceptronTask():
                require_documented_step(task, self.kind)
                fitted, _ = self._fitted(task)
                return fitted.coef_, getattr(fitted, "intercept_", 0.0)
            case MulticlassTask():
                return self._converged(task).predict(limits.floats(task.Z, self.precision))
        assert isinstance(task, Formulation)
        return self._candidate(task)

    def recipe(self, task: Task) -> str:
        """The estimator's own call, in terms of the task's fields."""
        if isinstance(task, EstimatorTask):
            return ""
        try:
            call = call_for(task, self.family, self.tol)
            options = _keywords(self._options(call))
        except Unsupported:
            return ""
        X = "X" if self.precision == "float64" else f"X.astype({self.precision!r})"
        y = ", labels" if isinstance(task, MulticlassTask) else "" if call.y is None else ", y"
        weights = (
            ""
            if call.weights is None
            else f", sample_weight={'C' if 'C' in call.needed else 'weights'}"
        )
        then = ".predict(Z)" if isinstance(task, MulticlassTask) else ""
        return f"{self.name}({options}).fit({X}{y}{weights}){then}"

    def _candidate(self, problem: Formulation) -> Candidate:
        fitted = self._converged(problem)
        try:
            candidate = candidate_from_estimator(fitted, problem)
        except InputError as error:
            raise Garbage(f"the fitted {self.name} makes no model: {error}") from None
        labels = partial(asked, fitted.predict) if hasattr(fitted, "predict") else None
        reloaded = (
            None if candidate.decision is None else partial(_reloaded_scores, fitted, problem)
        )
        return Predictor(**vars(candidate), labels=labels, reloaded=reloaded)

    def _for_promise(self, parameters: Mapping[str, Any]) -> Any:
        wanted = solver_options(self.family, self.tol) | {"random_state": 0}
        options = self._options(Call(dict(parameters), wanted, None))
        return self._built(options | {k: v for k, v in parameters.items() if k in options})

    def _options(self, call: Call) -> dict[str, Any]:
        options = call.needed | call.wanted | self.parameters
        for name, value in call.needed.items():
            if not self.names & {name, "**"} and value not in _IMPLIED.get(name, ()):
                raise Unsupported(f"{self.name} has no parameter {name}")
        return {name: value for name, value in options.items() if self.names & {name, "**"}}

    def _converged(self, task: Formulation | MulticlassTask) -> Any:
        fitted, complaint = self._fitted(task)
        if complaint:
            raise NotConverged(complaint)
        return fitted

    def _fitted(self, task: Any) -> tuple[Any, str]:
        """The fitted estimator, and its ConvergenceWarning if it gave one."""
        call = call_for(task, self.family, self.tol)
        model = self._built(self._options(call))
        data = [limits.floats(task.X, self.precision), *([] if call.y is None else [call.y])]
        weights = {} if call.weights is None else {"sample_weight": call.weights}
        if weights and not _parameter_names(model.fit) & {"sample_weight", "**"}:
            raise Unsupported(f"{self.name}.fit takes no sample_weight")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(*data, **weights)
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


def _reloaded_scores(fitted: Any, problem: Formulation, Z: Any) -> Any:
    decision = candidate_from_estimator(pickle.loads(cloudpickle.dumps(fitted)), problem).decision
    assert decision is not None
    return decision(Z)


def _pairwise_recipe(task: KernelTask) -> str:
    try:
        return f"pairwise_kernels(X, Z, {_keywords(_metric(task.kernel))})"
    except Unsupported:
        return ""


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


def _require_known(drivers: list[_Driver]) -> None:
    for name in drivers[0].parameters:
        if not any(driver.names & {name, "**"} for driver in drivers):
            raise InputError(
                f"{name} is no parameter of {', '.join(each.name for each in drivers)}"
            )


def _keywords(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in options.items())
