"""Tasks as JSON: the requests of the protocol, the exported cases and the saved failures.

A real number is a string: the shortest decimal that reads back as the same double, or "Infinity".
Files may also hold "p/q", for a rational that is no double.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import from_text, is_float, is_infinite, to_text
from svmref.conformance.isolation.input_copies import is_sparse
from svmref.conformance.tasks import KernelTask, MulticlassTask, PerceptronTask, Task
from svmref.errors import InputError, Unsupported
from svmref.formats.certificates.kernel_codec import kernel_from_json, kernel_to_json
from svmref.kernels import Kernel
from svmref.problems.problem import Problem

PROTOCOL_VERSION = 1
# A sparse matrix is also written out in full, unless it has more cells than this.
MAX_EXPANDED_CELLS = 10**6

_KERNEL_NUMBERS = ("gamma", "coef0", "factor", "constant")


def number_text(value: Any) -> str:
    """A number, without loss."""
    if is_infinite(value):
        return "Infinity" if value > 0 else "-Infinity"
    if isinstance(value, float) or is_float(value):
        return repr(float(value))
    return to_text(value)


def double_text(value: Any) -> str:
    """A number for a program that computes in doubles."""
    if not is_float(value):
        raise Unsupported("the input holds a number that is no double")
    return number_text(value)


def number_from_text(text: str) -> float | Fraction:
    """The inverse of `number_text`."""
    if not isinstance(text, str):
        raise InputError(f"a number must be written as a string, not as {text!r}")
    if "/" not in text and not text.lstrip("-").isdigit():
        return float(text)
    exact = from_text(text)
    return float(exact) if is_float(exact) else exact


def task_to_json(task: Task, *, spell: Callable[[Any], str] = number_text) -> dict[str, Any]:
    """A task as a request. Short fields come first, so that a reader can decline early."""
    head: dict[str, Any] = {"protocol": PROTOCOL_VERSION}
    if isinstance(task, PerceptronTask):
        head |= {"task": "perceptron", "passes": int(task.passes), "bias": _bias_name(task.bias)}
        return head | {"y": _integers(task.y)} | points_to_json("X", task.X, spell)
    kernel = _respelled(kernel_to_json(task.kernel), lambda text: spell(from_text(text)))
    X = points_to_json("X", task.X, spell)
    if isinstance(task, Problem):
        head |= {"task": "fit", "kernel": kernel, "bias": task.bias, "loss": task.loss}
        return head | {"y": _integers(task.y), "C": [spell(c) for c in task.costs]} | X
    Z = points_to_json("Z", task.Z, spell)
    if isinstance(task, KernelTask):
        return head | {"task": "kernel", "kernel": kernel} | X | Z
    head |= {"task": "multiclass", "kernel": kernel}
    return head | {"y": _integers(task.labels), "C": [spell(c) for c in task.C]} | X | Z


def points_to_json(name: str, X: Any, spell: Callable[[Any], str]) -> dict[str, Any]:
    """Vectors as rows, sparse ones also as stored; strings as they are; sets as sorted lists."""
    if is_sparse(X):
        X = X.tocsr()
        stored = {
            "width": X.shape[1],
            "indptr": _integers(X.indptr),
            "indices": _integers(X.indices),
            "data": [spell(value) for value in X.data.tolist()],
        }
        is_small = X.shape[0] * X.shape[1] <= MAX_EXPANDED_CELLS
        expanded = points_to_json(name, X.toarray(), spell) if is_small else {}
        return expanded | {f"{name}_csr": stored}
    rows = X.tolist() if isinstance(X, np.ndarray) else list(X)
    if rows and isinstance(rows[0], str):
        return {f"{name}_strings": rows}
    if rows and isinstance(rows[0], set | frozenset):
        return {f"{name}_sets": [sorted(row, key=repr) for row in rows]}
    return {name: [[spell(value) for value in row] for row in rows]}


def task_from_json(request: Any) -> Task:
    """The inverse of `task_to_json`."""
    try:
        return _task(request)
    except KeyError as error:
        raise InputError(f"the request lacks {error}") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"the request is malformed: {error}") from None


def _task(request: dict[str, Any]) -> Task:
    if request["protocol"] != PROTOCOL_VERSION:
        raise InputError(f"protocol {request['protocol']!r} is not {PROTOCOL_VERSION}")
    kind, X = request["task"], points_from_json("X", request)
    if kind == "perceptron":
        y = Problem(X, request["y"]).y
        if type(request["passes"]) is not int or request["passes"] < 1:
            raise InputError("passes must be a positive integer")
        return PerceptronTask(X, y, request["passes"], request["bias"] != "none")
    kernel = _kernel(request["kernel"])
    if kind == "kernel":
        return KernelTask(kernel, X, points_from_json("Z", request))
    costs = [number_from_text(text) for text in request["C"]]
    if kind == "fit":
        C = costs[0] if len(set(costs)) == 1 and len(costs) == len(request["y"]) else costs
        return Problem(
            X, request["y"], kernel=kernel, C=C, bias=request["bias"], loss=request["loss"]
        )
    if kind == "multiclass":
        labels, Z = np.array(request["y"], dtype=int), points_from_json("Z", request)
        return MulticlassTask(X, labels, np.array(costs, dtype=float), kernel, Z)
    raise InputError(f"there is no task {kind!r}")


def points_from_json(name: str, request: dict[str, Any]) -> Any:
    """The inverse of `points_to_json`."""
    if stored := request.get(f"{name}_csr"):
        data = [float(number_from_text(text)) for text in stored["data"]]
        shape = (len(stored["indptr"]) - 1, stored["width"])
        matrix = sparse.csr_array((data, stored["indices"], stored["indptr"]), shape=shape)
        matrix.check_format()
        return matrix
    if f"{name}_strings" in request:
        return tuple(request[f"{name}_strings"])
    if f"{name}_sets" in request:
        return tuple(map(frozenset, request[f"{name}_sets"]))
    return np.array([[number_from_text(text) for text in row] for row in request[name]])


def _kernel(described: dict[str, Any]) -> Kernel:
    exact = _respelled(described, lambda text: to_text(number_from_text(text)))
    return kernel_from_json(exact)


def _respelled(kernel: dict[str, Any], respell: Callable[[str], str]) -> dict[str, Any]:
    def field(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return _respelled(value, respell)
        return respell(value) if key in _KERNEL_NUMBERS else value

    return {key: field(key, value) for key, value in kernel.items()}


def _integers(values: Any) -> list[int]:
    return [int(value) for value in values]


def _bias_name(has_bias: bool) -> str:
    return "free" if has_bias else "none"
