"""Problems as JSON, with every number exact. Labels are stored as ±1."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from svmref.formats.certificates.kernel_codec import kernel_from_json, kernel_to_json
from svmref.formats.certificates.number_codec import (
    number_from_json,
    numbers_from_json,
    numbers_to_json,
)
from svmref.formats.certificates.points_codec import points_from_json, points_to_json
from svmref.formats.strict_json import Node, as_node, number_text
from svmref.problems import problem as classification
from svmref.problems import regression
from svmref.problems.arguments import BIASES
from svmref.problems.formulation import Formulation
from svmref.problems.nu_classification import NuClassification
from svmref.problems.nu_regression import NuRegression
from svmref.problems.one_class import OneClass
from svmref.problems.problem import Problem


@dataclass(frozen=True)
class _Key:
    """How one argument of a formulation is written and read."""

    write: Callable[[Any], Any]
    read: Callable[[Node], Any]


def _costs_to_json(costs: Any) -> Any:
    if isinstance(costs, np.ndarray):
        return numbers_to_json(costs)
    return number_text(1 if costs is None else costs)


def _costs_from_json(node: Node) -> Any:
    read = numbers_from_json if isinstance(node.value, list) else number_from_json
    return read(node, allow_inf=True)


def _signs_from_json(node: Node) -> list[int]:
    for item in node.items():
        if item.integer() not in (-1, 1):
            item.refuse("a label must be 1 or -1")
    return node.entries()


def _choice(choices: Mapping[str, object]) -> _Key:
    return _Key(str, partial(Node.choice, choices=choices))


_NUMBER, _TARGETS = _Key(number_text, number_from_json), _Key(numbers_to_json, numbers_from_json)
_COSTS, _SIGNS = _Key(_costs_to_json, _costs_from_json), _Key(np.ndarray.tolist, _signs_from_json)

_FORMULATIONS: dict[str, tuple[Any, dict[str, _Key]]] = {
    "classification": (
        Problem,
        {"bias": _choice(BIASES), "loss": _choice(classification.LOSSES), "C": _COSTS, "y": _SIGNS},
    ),
    "regression": (
        regression.Regression,
        {
            "bias": _choice(BIASES),
            "loss": _choice(regression.LOSSES),
            "C": _COSTS,
            "epsilon": _NUMBER,
            "y": _TARGETS,
        },
    ),
    "one_class": (OneClass, {"nu": _NUMBER, "weights": _COSTS}),
    "nu_classification": (NuClassification, {"nu": _NUMBER, "weights": _COSTS, "y": _SIGNS}),
    "nu_regression": (NuRegression, {"nu": _NUMBER, "C": _COSTS, "y": _TARGETS}),
}


def formulation_name(problem: Formulation) -> str:
    """What files call this kind of problem."""
    return next(name for name, (kind, _) in _FORMULATIONS.items() if isinstance(problem, kind))


def problem_to_json(problem: Formulation) -> dict[str, Any]:
    """A C-SVC problem as it stands in version 1 of a file, which names no formulation."""
    _, keys = _FORMULATIONS[formulation_name(problem)]
    return {
        "kernel": kernel_to_json(problem.kernel),
        **{name: key.write(getattr(problem, name)) for name, key in keys.items()},
        "shift": number_text(problem.shift),
        "X": points_to_json(problem.points),
    }


def problem_from_json(document: Node | dict[str, Any]) -> Problem:
    """The C-SVC problem of a version 1 file, which must be a valid one."""
    problem: Problem = _read(as_node(document), "classification")
    return problem


def formulation_to_json(problem: Formulation) -> dict[str, Any]:
    """Any problem, with the name of its formulation."""
    return {"formulation": formulation_name(problem)} | problem_to_json(problem)


def formulation_from_json(document: Node | dict[str, Any]) -> Formulation:
    """The problem that `formulation_to_json` wrote, which must be a valid one."""
    node = as_node(document)
    problem: Formulation = _read(node, node["formulation"].choice(_FORMULATIONS), "formulation")
    return problem


def _read(node: Node, formulation: str, *other_keys: str) -> Any:
    kind, keys = _FORMULATIONS[formulation]
    node.allow_keys("kernel", *keys, "shift", "X", *other_keys)
    kernel = kernel_from_json(node["kernel"])
    arguments = {name: key.read(node[name]) for name, key in keys.items()}
    shift, X = node["shift"].rational(), points_from_json(node["X"], kernel.domain)
    with node.blamed():
        return kind(X, kernel=kernel, **arguments).shifted(shift)
