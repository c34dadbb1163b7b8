"""What every command shares in answering: exit codes, plain text and JSON."""

import json
import sys
from collections.abc import Iterable
from enum import IntEnum
from typing import Any


class ExitCode(IntEnum):
    """The exit codes of every command."""

    RIGHT = 0
    WRONG = 1
    BAD_INPUT = 2
    INCONCLUSIVE = 3


def printable(text: str) -> str:
    """The text with control characters spelled out, so that no file can steer a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(text: str) -> None:
    """Print to standard output, with no markup."""
    print(printable(text))


def warn(text: str) -> None:
    """Print to standard error, with no markup."""
    print(f"svmref: {printable(text)}", file=sys.stderr)


def say_fields(fields: Iterable[tuple[str, str]]) -> None:
    """Print names and values in two columns."""
    rows = list(fields)
    width = max(len(name) for name, _ in rows) + 2
    for name, value in rows:
        say(name.ljust(width) + value.replace("\n", "\n" + " " * width))


def say_json(document: Any) -> None:
    """Print one strict JSON document, in ASCII."""
    print(json.dumps(document, indent=2, allow_nan=False))
