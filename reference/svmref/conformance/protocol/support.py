"""What a program declares that it supports, so that it need not be started only to decline."""

import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from svmref.conformance.misbehaviour import Garbage
from svmref.errors import Unsupported

_LISTS = {"tasks": "task", "kernels": "kernel", "biases": "bias", "losses": "loss"}
_FLAGS = {"weights": "no weights", "hard_margin": "no hard margin"}


def read_support(declared: Any) -> dict[str, Any]:
    """The "supports" of a reply: lists of names, and flags. What it leaves out is not limited."""
    keys = (*_LISTS, *_FLAGS)
    if not isinstance(declared, dict) or declared.keys() - keys:
        raise Garbage(f"supports must be an object with any of {', '.join(keys)}")
    for key, value in declared.items():
        is_list = isinstance(value, list) and all(isinstance(name, str) for name in value)
        if not (is_list if key in _LISTS else isinstance(value, bool)):
            wanted = "a list of strings" if key in _LISTS else "true or false"
            raise Garbage(f"supports.{key} must be {wanted}, not {reprlib.repr(value)}")
    return declared


def require_supported(request: Mapping[str, Any], declared: Mapping[str, Any]) -> None:
    """Raise Unsupported if the request lies outside the declaration."""
    for key, field in _LISTS.items():
        for name in _names(request.get(field)):
            if key in declared and name not in declared[key]:
                raise Unsupported(f"declared: no {field} {name}")
    costs = set(request.get("C", ()))
    needs = {
        "weights": len(costs) > 1 or set(request.get("weights", ())) - {"1.0"},
        "hard_margin": "Infinity" in costs,
    }
    for flag, refusal in _FLAGS.items():
        if needs[flag] and declared.get(flag) is False:
            raise Unsupported(f"declared: {refusal}")


def _names(value: Any) -> Iterator[str]:
    """A string, or the type of a kernel and of each kernel within it."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield value["type"]
        for part in value.values():
            yield from _names(part) if isinstance(part, dict) else ()
