"""Calling an implementation in this process, with every reply checked."""

import os
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.conformance.isolation.input_copies import require_unchanged, writable_copy
from svmref.conformance.misbehaviour import Misbehaved, Raised
from svmref.conformance.protocol.replies import (
    candidate_fields,
    count_rows,
    numbers,
    perceptron_answer,
)
from svmref.conformance.tasks import MulticlassTask, PerceptronAnswer, PerceptronTask
from svmref.errors import NotConverged, NotSeparable, Unsupported
from svmref.kernels import Kernel
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

TRACEBACK_FRAMES = 8
MESSAGE_CHARACTERS = 2000


class InProcess:
    """A `Subject` that runs here, where a debugger can follow it. It cannot stop a hang."""

    def __init__(
        self,
        fit: Callable[..., Any] | None = None,
        *,
        multiclass: Callable[..., Any] | None = None,
        kernel: Callable[..., Any] | None = None,
        perceptron: Callable[..., Any] | None = None,
    ) -> None:
        self._fit, self._multiclass = fit, multiclass
        self._kernel, self._perceptron = kernel, perceptron

    def fit(self, problem: Problem) -> Candidate:
        return Candidate(**self.fit_fields(problem))

    def fit_fields(self, problem: Problem) -> dict[str, Any]:
        """The arguments that build the candidate."""
        fields = candidate_fields(_call("fit", self._fit, problem=problem), problem)
        if "decision" in fields:
            fields["decision"] = partial(_scores, fields["decision"])
        return fields

    def multiclass(self, task: MulticlassTask) -> NDArray[np.float64]:
        labels = _call("multiclass", self._multiclass, task=task)
        return numbers(labels, "the predicted labels", (count_rows(task.Z),))

    def kernel(self, kernel: Kernel, X: Any, Z: Any) -> NDArray[np.float64]:
        matrix = _call("kernel", self._kernel, k=kernel, X=X, Z=Z)
        return numbers(matrix, "K", (count_rows(X), count_rows(Z)))

    def perceptron(self, task: PerceptronTask) -> PerceptronAnswer:
        return perceptron_answer(_call("perceptron", self._perceptron, task=task), task)

    def close(self) -> None:
        """There is nothing to end."""


def _scores(decision: Callable[..., Any], Z: Any) -> NDArray[np.float64]:
    return numbers(_call("decision", decision, Z=Z), "decision(Z)", (count_rows(Z),))


def _call(role: str, function: Callable[..., Any] | None, **arguments: Any) -> Any:
    """Call `function` on copies of the arguments. Only the exceptions of `Subject` get out."""
    if function is None:
        raise Unsupported(f"no {role} function was given")
    # One copy for the same object, so that `X is Z` still tells a Gram matrix.
    loans = {id(value): writable_copy(value) for value in arguments.values()}
    try:
        reply = function(*(loans[id(value)] for value in arguments.values()))
    except (Misbehaved, Unsupported, NotConverged, KeyboardInterrupt):
        raise
    except BaseException as error:
        if not (role == "fit" and isinstance(error, NotSeparable)):
            raise _raised(role, error) from error
        raise
    for name, value in arguments.items():
        require_unchanged(name, value, loans[id(value)])
    return reply


def _raised(role: str, error: BaseException) -> Raised:
    summary = "".join(traceback.format_exception_only(error)).strip()[:MESSAGE_CHARACTERS]
    ours, every = (
        os.path.dirname(os.path.dirname(__file__)),
        traceback.extract_tb(error.__traceback__),
    )
    frames = [frame for frame in every if not frame.filename.startswith(ours + os.sep)]
    details = "".join(traceback.format_list(frames[-TRACEBACK_FRAMES:]))
    return Raised(f"{role} raised {summary}", details)
