"""Tasks as Python source, for reports and for tests that can be pasted."""

import math
import re
from dataclasses import fields
from typing import Any

import numpy as np
from scipy import sparse

from svmref import kernels
from svmref.conformance.case import KernelTask, MulticlassTask, PerceptronTask, Settings, Task
from svmref.problems.problem import Problem

_IMPORTS = {
    "Fraction": "from fractions import Fraction",
    "np": "import numpy as np",
    "csr_array": "from scipy.sparse import csr_array",
}


def literal(value: Any) -> str:
    """An expression for a number, an array, a sparse matrix, a kernel or a collection of them."""
    if sparse.issparse(value):
        stored = ", ".join(literal(a.tolist()) for a in (value.data, value.indices, value.indptr))
        return f"csr_array(({stored}), shape={value.shape})"
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist())})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(literal, value)))}}}" if value else "set()"
    if isinstance(value, kernels.Kernel):
        return _call_source(value)
    if isinstance(value, np.generic):
        return literal(value.item())
    return "np.inf" if value == math.inf else repr(value)


def task_source(task: Task) -> str:
    """An expression that builds the task."""
    if not isinstance(task, Problem):
        return _call_source(task, indented=True)
    options = {"kernel": task.kernel, "C": task.C, "bias": task.bias, "loss": task.loss}
    usual = {"bias": "free", "loss": "hinge"}
    given = (f"{k}={literal(v)}" for k, v in options.items() if k not in usual or usual[k] != v)
    y = [int(label) for label in task.y]
    return f"Problem(\n    X={literal(task.X)},\n    y={y},\n    {', '.join(given)},\n)"


def count_entries(task: Task) -> int:
    """How many numbers or items it takes to write the task's points."""
    collections = (task.X, task.Z) if hasattr(task, "Z") else (task.X,)
    return sum(X.nnz + X.shape[0] if sparse.issparse(X) else sum(map(len, X)) for X in collections)


def pasteable_test(task: Task, settings: Settings) -> str:
    """A pytest test that fails for as long as the implementation is wrong on this task."""
    roles = {KernelTask: "kernel", PerceptronTask: "perceptron", MulticlassTask: "multiclass"}
    role = roles.get(type(task), "fit")
    options = "".join(f", {key}={value!r}" for key, value in vars(settings).items() if value)
    body = (
        f"task = {task_source(task)}\n"
        f"report = run_suite({role}={role}, replay=[task]{options})\n"
        "assert report.ok, str(report)"
    )
    return f"{_imports(body)}\n\n\ndef test_smallest_failure():\n    " + body.replace(
        "\n", "\n    "
    )


def _call_source(value: Any, *, indented: bool = False) -> str:
    arguments = [f"{field.name}={literal(getattr(value, field.name))}" for field in fields(value)]
    if indented:
        return f"{type(value).__name__}(\n" + "".join(f"    {a},\n" for a in arguments) + ")"
    return f"{type(value).__name__}({', '.join(arguments)})"


def _imports(code: str) -> str:
    used = set(re.findall(r"\w+(?=[(.])", code))
    homes = {
        "svmref": {"Problem", "run_suite"},
        "svmref.conformance": {"KernelTask", "MulticlassTask", "PerceptronTask"},
        "svmref.kernels": set(kernels.__all__),
    }
    lines = [line for name, line in _IMPORTS.items() if name in used]
    lines += [
        f"from {home} import {', '.join(sorted(names & used))}"
        for home, names in homes.items()
        if names & used
    ]
    return "\n".join(lines)
