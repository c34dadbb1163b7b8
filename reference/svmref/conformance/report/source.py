"""Tasks as Python source, for reports and for tests that can be pasted."""

import inspect
import math
import re
import textwrap
from typing import Any

import numpy as np

from svmref import kernels
from svmref.arithmetic.tables import is_sparse
from svmref.conformance.case import Settings
from svmref.conformance.roles import ROLES, role_of
from svmref.conformance.tasks import Task
from svmref.problems.formulation import Formulation

LINE_WIDTH = 92

_IMPORTS = {
    "Fraction": "from fractions import Fraction",
    "np": "import numpy as np",
    "csr_array": "from scipy.sparse import csr_array",
}


def literal(value: Any) -> str:
    """An expression for a number, an array, a sparse matrix, a kernel or a collection of them."""
    if is_sparse(value):
        stored = ", ".join(literal(a.tolist()) for a in (value.data, value.indices, value.indptr))
        return f"csr_array(({stored}), shape={value.shape})"
    if isinstance(value, np.ndarray):
        return f"np.array({literal(value.tolist())})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(literal, value)))}}}" if value else "set()"
    if isinstance(value, kernels.Kernel):
        arguments = ", ".join(f"{name}={literal(part)}" for name, part in vars(value).items())
        return f"{type(value).__name__}({arguments})"
    if isinstance(value, np.generic):
        return literal(value.item())
    return "np.inf" if value == math.inf else repr(value)


def task_source(task: Task) -> str:
    """An expression that builds the task, with one argument on each line."""
    arguments = _problem_arguments(task) if isinstance(task, Formulation) else vars(task)
    lines = (_folded(f"{name}={literal(value)},") for name, value in arguments.items())
    return "\n".join([f"{type(task).__name__}(", *lines, ")"])


def count_entries(task: Task) -> int:
    """How many numbers or items it takes to write the task's points."""
    collections = (task.X, task.Z) if hasattr(task, "Z") else (task.X,)
    return sum(X.nnz + X.shape[0] if is_sparse(X) else sum(map(len, X)) for X in collections)


def pasteable_test(task: Task, settings: Settings, implementation: str = "") -> str:
    """A pytest test that fails for as long as the implementation is wrong on this task.

    Without an expression for the `implementation`, it expects the user's function to be in scope.
    """
    role = role_of(task).name
    subject = "implementation" if implementation else f"{role}={role}"
    loading = f"implementation = {implementation}\n" if implementation else ""
    promise = settings.promise
    options = "".join(f", {key}={value!r}" for key, value in promise.items() if value is not None)
    body = (
        f"task = {task_source(task)}\n{loading}"
        f"report = run_suite({subject}, replay=[task]{options})\n"
        "assert report.ok, str(report)"
    )
    return f"{_imports(body)}\n\n\ndef test_smallest_failure():\n    " + body.replace(
        "\n", "\n    "
    )


def _problem_arguments(problem: Formulation) -> dict[str, Any]:
    """Its constructor's arguments, less a bias, a loss or weights that are the default."""
    parameters = inspect.signature(type(problem)).parameters
    given = {name: getattr(problem, name) for name in parameters}
    return {
        name: value.tolist() if name == "y" else value
        for name, value in given.items()
        if not (isinstance(value, str | None) and value == parameters[name].default)
    }


def _folded(argument: str) -> str:
    """An indented argument, broken at spaces unless a string might hold them."""
    if "'" in argument or '"' in argument:
        return f"    {argument}"
    return textwrap.fill(
        argument,
        LINE_WIDTH,
        initial_indent=" " * 4,
        subsequent_indent=" " * 8,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _imports(code: str) -> str:
    used = set(re.findall(r"\w+(?=[(.])", code))
    problems = {kind.__name__ for kind in Formulation.__subclasses__()}
    homes = {
        "svmref": problems | {"run_suite"},
        "svmref.conformance": {role.task_type.__name__ for role in ROLES} - problems,
        "svmref.conformance.adapters": {"load_adapter"},
        "svmref.kernels": set(kernels.__all__),
    }
    lines = [line for name, line in _IMPORTS.items() if name in used]
    lines += [
        f"from {home} import {', '.join(sorted(names & used))}"
        for home, names in homes.items()
        if names & used
    ]
    return "\n".join(lines)
