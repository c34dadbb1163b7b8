"""The worker process: it loads an implementation once, and answers calls until its input ends.

A message is a pickle after its length. A request is (method, arguments, released handles).
A reply is (None, value), or (the name of an exception, its arguments).
"""

import faulthandler
import itertools
import pickle
import traceback
from collections.abc import Callable
from typing import Any, BinaryIO

from svmref.conformance import misbehaviour
from svmref.conformance.implementation import FUNCTIONS
from svmref.conformance.isolation.in_process import InProcess
from svmref.errors import NotConverged, NotSeparable, Unsupported

LENGTH_BYTES = 8

# Takes the channel away from standard input and output before any other code can print to it.
BOOTSTRAP = """
import os, sys
requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.path[:], sys.argv[1:] = sys.argv[1:], []
from svmref.conformance.isolation.worker import serve
serve(requests, replies)
"""

EXCEPTIONS: tuple[type[Exception], ...] = (
    *misbehaviour.Misbehaved.__subclasses__(),
    misbehaviour.Misbehaved,
    Unsupported,
    NotConverged,
    NotSeparable,
)


def framed(message: Any) -> bytes:
    """A message as it travels."""
    data = pickle.dumps(message)
    return len(data).to_bytes(LENGTH_BYTES) + data


def is_whole(frame: bytes | bytearray) -> bool:
    """Whether all of a message has arrived."""
    return len(frame) >= LENGTH_BYTES + int.from_bytes(frame[:LENGTH_BYTES])


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer each request in turn."""
    faulthandler.enable()
    calls = _Calls()
    while header := requests.read(LENGTH_BYTES):
        method, arguments, released = pickle.loads(requests.read(int.from_bytes(header)))
        calls.release(released)
        replies.write(_reply(getattr(calls, method), arguments))
        replies.flush()


def _reply(method: Callable[..., Any], arguments: tuple[Any, ...]) -> bytes:
    try:
        return framed((None, method(*arguments)))
    except EXCEPTIONS as error:
        kind = next(kind for kind in EXCEPTIONS if isinstance(error, kind))
        details = (error.details,) if isinstance(error, misbehaviour.Misbehaved) else ()
        return framed((kind.__name__, (str(error), *details)))


class _Calls:
    """What the parent may ask. A `decision` stays here, and the parent gets a handle to it."""

    def __init__(self) -> None:
        self._subject = InProcess()
        self._decisions: dict[int, Callable[..., Any]] = {}
        self._handles = itertools.count()

    def load(self, shipment: bytes) -> None:
        try:
            implementation = pickle.loads(shipment)
        except Exception as error:
            reason = "".join(traceback.format_exception_only(error)).strip()
            raise misbehaviour.Raised(reason) from error
        self._subject = InProcess(**{role: getattr(implementation, role) for role in FUNCTIONS})

    def fit(self, problem: Any) -> dict[str, Any]:
        fields = self._subject.fit_fields(problem)
        if "decision" not in fields:
            return fields
        handle = next(self._handles)
        self._decisions[handle] = fields["decision"]
        return {**fields, "decision": handle}

    def decision(self, handle: int, Z: Any) -> Any:
        return self._decisions[handle](Z)

    def call(self, role: str, *arguments: Any) -> Any:
        return getattr(self._subject, role)(*arguments)

    def release(self, handles: list[int]) -> None:
        for handle in handles:
            del self._decisions[handle]
