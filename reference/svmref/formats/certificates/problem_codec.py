"""Problems as JSON, with every number exact. Labels are stored as ±1."""

from typing import Any, get_args

import numpy as np

from svmref.formats.certificates.kernel_codec import kernel_from_json, kernel_to_json
from svmref.formats.certificates.number_codec import (
    number_from_json,
    numbers_from_json,
    numbers_to_json,
)
from svmref.formats.certificates.points_codec import points_from_json, points_to_json
from svmref.formats.strict_json import Node, as_node, number_text
from svmref.problems.problem import Bias, Loss, Problem


def problem_to_json(problem: Problem) -> dict[str, Any]:
    """The problem as it stands in a certificate."""
    per_row = isinstance(problem.C, np.ndarray)
    return {
        "kernel": kernel_to_json(problem.kernel),
        "bias": problem.bias,
        "loss": problem.loss,
        "C": numbers_to_json(problem.C) if per_row else number_text(problem.C),
        "y": problem.y.tolist(),
        "shift": number_text(problem.shift),
        "X": points_to_json(problem.points),
    }


def problem_from_json(document: Node | dict[str, Any]) -> Problem:
    """The problem, which must be a valid one."""
    node = as_node(document)
    node.allow_keys("kernel", "bias", "loss", "C", "y", "shift", "X")
    kernel = kernel_from_json(node["kernel"])
    bias, loss = node["bias"].choice(get_args(Bias)), node["loss"].choice(get_args(Loss))
    read_costs = numbers_from_json if isinstance(node["C"].value, list) else number_from_json
    C = read_costs(node["C"], allow_inf=True)
    y = [_sign(item) for item in node["y"].items()]
    shift = node["shift"].rational()
    X = points_from_json(node["X"], kernel.domain)
    with node.blamed():
        return Problem(X, y, kernel=kernel, C=C, bias=bias, loss=loss).shifted(shift)


def _sign(node: Node) -> int:
    if node.integer() not in (-1, 1):
        node.refuse("a label must be 1 or -1")
    return node.integer()
