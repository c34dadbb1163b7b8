"""The inside of a worker process: it makes the calls that it is sent, until its input ends.

A message is its length, its serial number and a pickle. A request is (a function or the handle
of a `Resident`, its arguments, the handles that are no longer needed). Its reply has the same
serial number, and is (None, the value) or (the type of an exception, its arguments).
"""

import faulthandler
import io
import itertools
import os
import pickle
import struct
from collections.abc import Callable
from typing import Any, BinaryIO

from svmref.conformance.isolation.guard import Resident
from svmref.conformance.misbehaviour import Misbehaved
from svmref.errors import InputError, NotConverged, NotSeparable, Unsupported

HEADER = struct.Struct("!QQ")

# Takes the channel away from standard input and output before any other code can print to it.
BOOTSTRAP = """
import os, sys
requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
os.dup2(2, 1)
sys.path[:], sys.argv[1:] = sys.argv[1:], []
from svmref.conformance.isolation.serving import serve
serve(requests, replies)
"""

# An exception travels as the first of these that it is: the parent may not know its own class.
_EXCEPTIONS: tuple[type[Exception], ...] = (
    *Misbehaved.__subclasses__(),
    Misbehaved,
    Unsupported,
    NotConverged,
    NotSeparable,
    InputError,
)


def framed(serial: int, content: bytes) -> bytes:
    """A message as it travels."""
    return HEADER.pack(len(content), serial) + content


def is_whole(data: bytes | bytearray) -> bool:
    """Whether all of a message has arrived."""
    return len(data) >= HEADER.size and len(data) >= HEADER.size + HEADER.unpack_from(data)[0]


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    """Answer each request in turn."""
    faulthandler.enable()
    residents, pid = _Residents(), os.getpid()
    while header := requests.read(HEADER.size):
        length, serial = HEADER.unpack(header)
        target, arguments, released = pickle.loads(requests.read(length))
        residents.release(released)
        try:
            reply = _reply(residents[target] if isinstance(target, int) else target, arguments)
        finally:
            if os.getpid() != pid:  # the call forked, and the copy has returned too
                os._exit(0)
        replies.write(framed(serial, residents.pickled(reply)))
        replies.flush()


def _reply(function: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[type | None, Any]:
    try:
        return None, function(*arguments)
    except _EXCEPTIONS as error:
        details = (error.details,) if isinstance(error, Misbehaved) else ()
        return next(kind for kind in _EXCEPTIONS if isinstance(error, kind)), (str(error), *details)


class _Residents(dict[int, Resident]):
    """The functions that stayed here, by the handles that the parent got in their place."""

    def __init__(self) -> None:
        self._handles = itertools.count()

    def pickled(self, reply: Any) -> bytes:
        stream = io.BytesIO()
        _Pickler(stream, self).dump(reply)
        return stream.getvalue()

    def admit(self, resident: Resident) -> int:
        handle = next(self._handles)
        self[handle] = resident
        return handle

    def release(self, handles: list[int]) -> None:
        for handle in handles:
            del self[handle]


class _Pickler(pickle.Pickler):
    def __init__(self, stream: BinaryIO, residents: _Residents) -> None:
        super().__init__(stream)
        self._residents = residents

    def persistent_id(self, value: Any) -> int | None:
        return self._residents.admit(value) if isinstance(value, Resident) else None
