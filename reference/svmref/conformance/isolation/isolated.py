"""Calling an implementation in a worker process, which is replaced after a crash or a hang."""

import os
import pickle
import sys
import weakref
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.conformance.implementation import Implementation
from svmref.conformance.isolation import worker
from svmref.conformance.isolation.pickling import pickled
from svmref.conformance.isolation.processes import ProcessGroup
from svmref.conformance.misbehaviour import Crashed, Garbage, Misbehaved, TimedOut
from svmref.conformance.tasks import MulticlassTask, PerceptronAnswer, PerceptronTask
from svmref.errors import InputError
from svmref.kernels import Kernel
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

# Starting Python and importing a solver do not count against a call's timeout.
START_SECONDS = 120.0
# Time for a healthy worker to run its exit handlers, such as those that save coverage data.
EXIT_SECONDS = 2.0


class Isolated:
    """A `Subject` in one persistent worker process. `timeout` is the limit for each call."""

    def __init__(self, implementation: Implementation, *, timeout: float) -> None:
        if os.name != "posix":
            raise InputError("worker processes need Linux or macOS; run in-process instead")
        self._shipment = pickled(implementation)
        self._timeout = timeout
        try:
            self._worker = self._started()
        except Crashed as error:
            raise InputError(f"{error}\n{error.details}".strip()) from None

    def fit(self, problem: Problem) -> Candidate:
        running = self._running()
        fields = running.ask("fit", (problem,), self._timeout)
        if "decision" in fields:
            handle = fields["decision"]
            fields["decision"] = partial(self._scores, running, handle)
            weakref.finalize(fields["decision"], running.released.append, handle)
        return Candidate(**fields)

    def multiclass(self, task: MulticlassTask) -> NDArray[np.float64]:
        return np.asarray(self._call("multiclass", task))

    def kernel(self, kernel: Kernel, X: Any, Z: Any) -> NDArray[np.float64]:
        return np.asarray(self._call("kernel", kernel, X, Z))

    def perceptron(self, task: PerceptronTask) -> PerceptronAnswer:
        answer: PerceptronAnswer = self._call("perceptron", task)
        return answer

    def close(self) -> None:
        """End the worker and every process that it started."""
        self._worker.close(grace=EXIT_SECONDS)

    def _call(self, *arguments: Any) -> Any:
        return self._running().ask("call", arguments, self._timeout)

    def _scores(self, owner: "_Worker", handle: int, Z: Any) -> Any:
        return owner.ask("decision", (handle, Z), self._timeout)

    def _running(self) -> "_Worker":
        if self._worker.is_closed:
            self._worker = self._started()
        return self._worker

    def _started(self) -> "_Worker":
        fresh = _Worker()
        try:
            fresh.ask("load", (self._shipment,), max(self._timeout, START_SECONDS))
        except Misbehaved as error:
            fresh.close()
            raise Crashed(f"the implementation cannot be loaded: {error}", error.details) from None
        return fresh


class _Worker:
    """One life of the worker process."""

    def __init__(self) -> None:
        self.released: list[int] = []
        self.is_closed = False
        self._group = ProcessGroup()
        path = [os.fspath(entry) for entry in sys.path]
        self._child = self._group.start(
            [sys.executable, "-u", "-c", worker.BOOTSTRAP, *path],
            # The order of a set of strings must not change an answer from one run to the next.
            PYTHONHASHSEED=os.environ.get("PYTHONHASHSEED", "0"),
        )

    def ask(self, method: str, arguments: tuple[Any, ...], timeout: float) -> Any:
        if self.is_closed:
            raise Crashed("the process that held this model has ended")
        released = [self.released.pop() for _ in range(len(self.released))]
        try:
            failure, value = self._exchange(worker.framed((method, arguments, released)), timeout)
        except BaseException:
            self.close()
            raise
        if failure is not None:
            raise next(kind for kind in worker.EXCEPTIONS if kind.__name__ == failure)(*value)
        return value

    def _exchange(self, request: bytes, timeout: float) -> tuple[str | None, Any]:
        try:
            reply = self._child.exchange(request, is_whole=worker.is_whole, timeout=timeout)
        except TimeoutError:
            raise TimedOut(f"no reply within {timeout:g} s", self._child.log) from None
        if not worker.is_whole(reply):
            ending = self._child.ending() or "exited without a reply"
            raise Crashed(f"the process {ending}", self._child.log)
        try:
            failure, value = pickle.loads(reply[worker.LENGTH_BYTES :])
        except Exception as error:
            raise Garbage(f"the worker's reply cannot be read: {error}") from None
        return failure, value

    def close(self, *, grace: float = 0.0) -> None:
        if not self.is_closed:
            self.is_closed = True
            try:
                self._child.close(grace=grace)
            finally:
                self._group.close()
