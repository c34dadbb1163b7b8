"""Calling somebody's function so that whatever goes wrong becomes a known exception."""

import os
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from svmref.conformance.isolation.input_copies import require_unchanged, writable_copy
from svmref.conformance.misbehaviour import Misbehaved, Raised
from svmref.errors import NotConverged, NotSeparable, Unsupported

TRACEBACK_FRAMES = 8
MESSAGE_CHARACTERS = 2000

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


@dataclass(frozen=True)
class Resident:
    """A function that stays in its process. A worker's reply carries only a handle to it."""

    function: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def guarded_call(name: str, function: Callable[..., Any], **arguments: Any) -> Any:
    """Call `function` on copies of the arguments. Only the exceptions of `Subject` get out."""
    # One copy for the same object, so that `X is Z` still tells a Gram matrix.
    copies = {id(value): writable_copy(value) for value in arguments.values()}
    try:
        reply = function(*(copies[id(value)] for value in arguments.values()))
    except (Misbehaved, Unsupported, NotConverged, KeyboardInterrupt):
        raise
    except BaseException as error:
        if not (name == "fit" and isinstance(error, NotSeparable)):
            raise _raised(name, error) from error
        raise
    for place, value in arguments.items():
        require_unchanged(place, value, copies[id(value)])
    return reply


def error_line(error: BaseException) -> str:
    """The type and the message of an exception, as the end of a traceback shows them."""
    return "".join(traceback.format_exception_only(error)).strip()[:MESSAGE_CHARACTERS]


def _raised(name: str, error: BaseException) -> Raised:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(_OUR_FOLDER)]
    details = "".join(traceback.format_list(theirs[-TRACEBACK_FRAMES:]))
    return Raised(f"{name} raised {error_line(error)}", details)
