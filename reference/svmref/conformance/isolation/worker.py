"""A Python process that makes calls for us, so that a crash or a hang ends only that process."""

import io
import os
import pickle
import sys
import threading
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

from svmref.conformance.isolation import serving
from svmref.conformance.isolation.processes import ProcessGroup
from svmref.conformance.misbehaviour import Crashed, Garbage, TimedOut


class Worker:
    """One life of a worker process. Any call that gets no proper reply closes it.

    A `Resident` in a reply arrives as a function that calls it there, for `timeout` seconds.
    """

    def __init__(self, timeout: float) -> None:
        self.is_closed = False
        self._timeout, self._closing = timeout, threading.Lock()
        self._released: list[int] = []
        self._group = ProcessGroup()
        self._child = self._group.start(
            [sys.executable, "-u", "-c", serving.BOOTSTRAP, *map(os.fspath, sys.path)],
            # The order of a set of strings must not change an answer from one run to the next.
            PYTHONHASHSEED=os.environ.get("PYTHONHASHSEED", "0"),
        )

    def call(self, target: Callable[..., Any] | int, *arguments: Any, timeout: float) -> Any:
        """The value of an importable function, or of the resident with this handle."""
        if self.is_closed:
            raise Crashed("the process that held this model has ended")
        released = [self._released.pop() for _ in range(len(self._released))]
        try:
            failure, value = self._exchange(pickle.dumps((target, arguments, released)), timeout)
        except BaseException:
            self.close()
            raise
        if failure is not None:
            raise failure(*value)
        return value

    def close(self, *, grace: float = 0.0) -> None:
        """End the process and every process that it started. Any thread may do so."""
        with self._closing:
            if not self.is_closed:
                self.is_closed = True
                try:
                    self._child.close(grace=grace)
                finally:
                    self._group.close()

    def _exchange(self, request: bytes, timeout: float) -> Any:
        serial, child = self._child.requests, self._child
        try:
            reply = child.exchange(
                serving.framed(serial, request), is_whole=serving.is_whole, timeout=timeout
            )
        except TimeoutError:
            raise TimedOut(f"no reply within {timeout:g} s", child.log) from None
        if not serving.is_whole(reply):
            raise Crashed(f"the process {child.ending() or 'exited without a reply'}", child.log)
        content = reply[serving.HEADER.size :]
        if not reply.startswith(serving.HEADER.pack(len(content), serial)):
            raise Garbage("the worker sent something other than the reply to this request")
        try:
            return _Unpickler(content, self._remote).load()
        except Exception as error:
            raise Garbage(f"the worker's reply cannot be read: {error}") from None

    def _remote(self, handle: int) -> Callable[..., Any]:
        function = partial(self.call, handle, timeout=self._timeout)
        weakref.finalize(function, self._released.append, handle)
        return function


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: bytes, remote: Callable[[int], Any]) -> None:
        super().__init__(io.BytesIO(content))
        self._remote = remote

    def persistent_load(self, handle: int) -> Any:
        return self._remote(handle)
