"""The syntax of a program's reply. Its values then go the way of a function's, in replies.py."""

import json
import reprlib
from collections.abc import Mapping
from typing import Any

from svmref.conformance.misbehaviour import Garbage, Raised
from svmref.conformance.protocol.replies import ReplyReader
from svmref.errors import NotConverged, NotSeparable, Unsupported
from svmref.formats.strict_json import unique_members

_DECLINED: dict[str, tuple[type[Exception], str]] = {
    "unsupported": (Unsupported, "the program declined the task"),
    "not_converged": (NotConverged, "the program did not converge"),
    "not_separable": (NotSeparable, "the program found the data not separable"),
    "error": (Raised, "the program reported an error"),
}
# Any reply may have these, whatever its task.
_COMMON_KEYS = ("status", "message", "id", "supports")


def parse_reply(output: bytes) -> dict[str, Any]:
    """The one JSON object that a program printed, with floats for its JSON numbers."""
    try:
        reply = json.loads(output, object_pairs_hook=unique_members, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise Garbage(f"the reply is not JSON ({error}): {output[:200]!r}") from None
    if not isinstance(reply, dict):
        raise Garbage(f"the reply must be a JSON object, not {output[:200]!r}")
    return reply


def answer_fields(reply: Mapping[str, Any], task: str, reader: ReplyReader) -> dict[str, Any]:
    """The fields that answer the task. A reply that does not answer raises its own exception."""
    status, message = reply.get("status", "ok"), reply.get("message", "")
    if not isinstance(message, str) or status not in ("ok", *_DECLINED):
        raise Garbage(f"status must be ok, {', '.join(_DECLINED)}; and message a string")
    if status != "ok":
        kind, usual = _DECLINED[status]
        raise kind(message[:2000] or usual)
    given = {name: value for name, value in reply.items() if name not in _COMMON_KEYS}
    if unknown := sorted(given.keys() - reader.depths.keys()):
        known = ", ".join(reader.depths)
        raise Garbage(f"a {task} reply has no field {unknown[0][:40]!r}, only {known}")
    if reader.required is not None and reader.required not in given:
        raise Garbage(f'the {task} reply lacks "{reader.required}"')
    return {name: _field(value, name, reader.depths[name]) for name, value in given.items()}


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
