"""An implementation in any language: one JSON request in, one JSON reply out, one process each."""

import json
import os
import reprlib
import shlex
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from svmref.conformance.implementation import Implementation
from svmref.conformance.isolation.processes import Child
from svmref.conformance.misbehaviour import Crashed, Garbage, Raised
from svmref.conformance.protocol.requests import double_text, points_to_json, task_to_json
from svmref.conformance.tasks import (
    KernelTask,
    MulticlassTask,
    PerceptronAnswer,
    PerceptronTask,
    Task,
)
from svmref.errors import InputError, NotConverged, NotSeparable, Unsupported
from svmref.kernels import Kernel
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

# For each task, the fields that a reply may have, and how deep in lists their numbers lie.
REPLY_FIELDS: dict[str, dict[str, int | None]] = {
    "fit": {"alpha": 1, "b": 0, "w": 1, "support_vectors": 2, "dual_coef": 1, "model": None},
    "predict": {"scores": 1},
    "multiclass": {"labels": 1},
    "kernel": {"K": 2},
    "perceptron": {"w": 1, "b": 0, "mistakes": 1},
}
_REQUIRED = {"predict": "scores", "multiclass": "labels", "kernel": "K", "perceptron": "w"}
_DECLINED: dict[str, tuple[type[Exception], str]] = {
    "unsupported": (Unsupported, "the program declined the task"),
    "not_converged": (NotConverged, "the program did not converge"),
    "not_separable": (NotSeparable, "the program found the data not separable"),
    "error": (Raised, "the program reported an error"),
}


def command_adapter(command: str | Sequence[str], *, tol: float = 1e-3) -> Implementation:
    """The program that speaks the protocol. It is told to reach `tol`."""
    program = _Program(command_words(command), tol)
    return Implementation(
        fit=program.fit,
        multiclass=program.multiclass,
        kernel=program.kernel,
        perceptron=program.perceptron,
        name=shlex.join(program.words),
    )


def command_words(command: str | os.PathLike[str] | Sequence[str]) -> tuple[str, ...]:
    """The words of a command whose program exists. A string is split, but no shell runs it."""
    if isinstance(command, os.PathLike) or (isinstance(command, str) and os.path.isfile(command)):
        command = [os.fspath(command)]
    try:
        words = shlex.split(command) if isinstance(command, str) else list(map(os.fspath, command))
    except ValueError as error:
        raise InputError(f"cannot split the command {command!r}: {error}") from None
    if not words:
        raise InputError("the command is empty")
    if shutil.which(words[0]) is None:
        raise InputError(f"cannot run {words[0]}: there is no executable of that name")
    return tuple(words)


def run_program(words: Sequence[str], request: bytes = b"") -> tuple[bytes, str]:
    """The standard output and the end of the standard error of a program that exits with 0."""
    try:
        child = Child(words)
    except OSError as error:
        raise Crashed(f"cannot start {words[0]}: {error.strerror}") from None
    with closing(child):
        output = child.exchange(request)
        if ending := child.ending():
            raise Crashed(f"{words[0]} {ending}", child.log)
        return output, child.log


def parse_reply(task: str, output: bytes) -> dict[str, Any]:
    """The fields of a reply, with floats for its numbers. Anything else raises its own outcome."""
    try:
        reply = json.loads(output, object_pairs_hook=_unique, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise Garbage(f"the reply is not JSON ({error}): {output[:200]!r}") from None
    if not isinstance(reply, dict):
        raise Garbage(f"the reply must be a JSON object, not {output[:200]!r}")
    status, message = reply.pop("status", "ok"), reply.pop("message", "")
    if not isinstance(message, str) or status not in ("ok", *_DECLINED):
        raise Garbage(f"status must be ok, {', '.join(_DECLINED)}; and message a string")
    if status != "ok":
        kind, usual = _DECLINED[status]
        raise kind(message[:2000] or usual)
    depths = REPLY_FIELDS[task]
    if unknown := sorted(reply.keys() - depths.keys()):
        raise Garbage(f"a {task} reply has no field {unknown[0][:40]!r}, only {', '.join(depths)}")
    if task in _REQUIRED and _REQUIRED[task] not in reply:
        raise Garbage(f'the {task} reply lacks "{_REQUIRED[task]}"')
    return {name: _field(value, name, depths[name]) for name, value in reply.items()}


@dataclass(frozen=True)
class _Program:
    words: tuple[str, ...]
    tol: float

    def fit(self, problem: Problem) -> Candidate:
        request = self._request(problem)
        fields = self._ask(request)
        if "model" in fields:
            again = request | {"task": "predict", "model": fields.pop("model")}
            fields["decision"] = partial(self._predict, again)
        try:
            return Candidate(**fields)
        except InputError:
            forms = "alpha, w, model, or support_vectors with dual_coef"
            raise Garbage(f"the fit reply needs {forms}") from None

    def multiclass(self, task: MulticlassTask) -> Any:
        return self._ask(self._request(task))["labels"]

    def kernel(self, kernel: Kernel, X: Any, Z: Any) -> Any:
        return self._ask(self._request(KernelTask(kernel, X, Z)))["K"]

    def perceptron(self, task: PerceptronTask) -> PerceptronAnswer:
        return PerceptronAnswer(**self._ask(self._request(task)))

    def _predict(self, request: dict[str, Any], Z: Any) -> Any:
        return self._ask(request | _expanded(points_to_json("Z", Z, double_text)))["scores"]

    def _request(self, task: Task) -> dict[str, Any]:
        request = _expanded(task_to_json(task, spell=double_text))
        trains = isinstance(task, Problem | MulticlassTask)
        return request | {"tol": double_text(self.tol)} if trains else request

    def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        line = json.dumps(request, separators=(",", ":")) + "\n"
        output, log = run_program(self.words, line.encode())
        try:
            return parse_reply(request["task"], output)
        except Garbage as error:
            raise Garbage(str(error), log) from None


def _expanded(request: dict[str, Any]) -> dict[str, Any]:
    """A program may rely on X and Z being there in full."""
    if any(f"{name}_csr" in request and name not in request for name in "XZ"):
        raise Unsupported("the sparse input is too wide to send in full")
    return request


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key occurs twice")
    return fields


def _field(value: Any, name: str, depth: int | None) -> Any:
    if depth is None and isinstance(value, str):
        return value
    if depth and isinstance(value, list):
        return [_field(item, f"{name}[{i}]", depth - 1) for i, item in enumerate(value)]
    if depth == 0 and isinstance(value, str | float) and "_" not in str(value):
        try:
            return float(value)
        except ValueError:
            pass
    wanted = "a string" if depth is None else "a list" if depth else "a number"
    raise Garbage(f"{name} must be {wanted}, not {reprlib.repr(value)}")
