"""How each task is put to scikit-learn's estimators: which family takes it, and how."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svmref.arithmetic.tables import is_sparse
from svmref.conformance.adapters import limits
from svmref.conformance.tasks import EstimatorTask, MulticlassTask, PerceptronTask
from svmref.errors import Unsupported
from svmref.problems.nu_classification import NuClassification
from svmref.problems.nu_regression import NuRegression
from svmref.problems.one_class import OneClass
from svmref.problems.problem import Problem
from svmref.problems.regression import Regression

# SVC has no limit of its own, and would turn every stall into a timeout.
MAX_SVC_ITERATIONS = 3_000_000
MAX_LINEAR_PASSES = 200_000

ROLES_OF_FAMILIES = {
    "SVR": ("regression",),
    "LinearSVR": ("regression",),
    "NuSVC": ("nu_classification",),
    "NuSVR": ("nu_regression",),
    "OneClassSVM": ("one_class",),
    "SVC": ("fit", "multiclass"),
    "LinearSVC": ("fit",),
    "Perceptron": ("perceptron",),
}
"""A family is the scikit-learn class that an estimator resembles."""


@dataclass(frozen=True)
class Call:
    """How to pose a task: `needed` defines the problem, and `wanted` only helps to solve it."""

    needed: dict[str, Any]
    wanted: dict[str, Any]
    y: Any
    weights: Any = None


def family_for(task: Any) -> str:
    """Which of scikit-learn's own classes comes nearest to a task."""
    match task:
        case Problem():
            return "SVC" if (task.bias, task.loss) == ("free", "hinge") else "LinearSVC"
        case Regression():
            is_libsvms = (task.bias, task.loss) == ("free", "epsilon_insensitive")
            return "SVR" if is_libsvms else "LinearSVR"
        case EstimatorTask():
            return task.family
    families = {NuClassification: "NuSVC", NuRegression: "NuSVR", OneClass: "OneClassSVM"}
    return (families | {MulticlassTask: "SVC", PerceptronTask: "Perceptron"})[type(task)]


def call_for(task: Any, family: str, tol: float) -> Call:
    """Raises Unsupported where the family cannot be asked."""
    if isinstance(task, PerceptronTask):
        return _perceptron_call(task)
    wanted = solver_options(family, tol)
    if isinstance(task, MulticlassTask):
        C, weights = _cost_and_weights(task.C)
        return Call({"C": C, **limits.kernel_options(task.kernel)}, wanted, task.labels, weights)
    needed = _linear_form(task) if family.startswith("Linear") else _kernel_form(task, family)
    costs = limits.soft_costs(task) if isinstance(task, Problem) else limits.floats(task.costs)
    C, weights = _cost_and_weights(costs)
    if hasattr(task, "C"):
        needed = {"C": C} | needed
    elif C != 1:
        weights = costs
    needed |= {
        key: limits.double(getattr(task, key)) for key in ("nu", "epsilon") if hasattr(task, key)
    }
    is_regression = isinstance(task, Regression | NuRegression)
    return Call(
        needed,
        wanted,
        limits.floats(task.y) if is_regression else getattr(task, "y", None),
        weights,
    )


def solver_options(family: str, tol: float) -> dict[str, Any]:
    """What makes an estimator of the family reach `tol`, or say that it has not."""
    if not family.startswith("Linear"):
        return {"tol": tol, "max_iter": MAX_SVC_ITERATIONS}
    tol *= limits.LINEAR_TOL_FACTOR
    return {"dual": True, "tol": tol, "max_iter": MAX_LINEAR_PASSES, "random_state": 0}


def require_documented_step(task: PerceptronTask, kind: type) -> None:
    """scikit-learn's own Perceptron does not take the textbook's step on sparse rows."""
    is_sklearn = any(base.__module__.startswith("sklearn.linear_model") for base in kind.__mro__)
    if is_sklearn and task.bias and is_sparse(task.X):
        raise Unsupported("documented: on sparse X, Perceptron scales the bias step by 0.01")


def _kernel_form(problem: Any, family: str) -> dict[str, Any]:
    if isinstance(problem, Problem):
        limits.require_c_svc(problem)
    elif family_for(problem) != family:
        raise Unsupported("only a free bias with the ε-insensitive loss")
    return limits.kernel_options(problem.kernel)


def _linear_form(problem: Any) -> dict[str, Any]:
    limits.require_liblinear_form(problem)
    return {"loss": problem.loss, "fit_intercept": problem.bias == "penalized"}


def _perceptron_call(task: PerceptronTask) -> Call:
    if len(np.unique(task.y)) < 2:
        raise Unsupported("both classes need a row")
    needed = {"fit_intercept": task.bias, "max_iter": task.passes}
    return Call(needed, {"shuffle": False, "tol": None, "eta0": 1.0}, task.y)


def _cost_and_weights(costs: Any) -> tuple[float, Any]:
    """C, and the sample weights that multiply it without rounding."""
    if not costs.any():
        raise Unsupported("some row needs C > 0")
    return (float(costs[0]), None) if (costs == costs[0]).all() else (1.0, costs)
