"""Running a user's program: once for each request, or once for many."""

import json
import os
import shlex
import shutil
import weakref
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from svmref.conformance.isolation.processes import EXIT_SECONDS, Child
from svmref.conformance.misbehaviour import Crashed, Garbage
from svmref.conformance.protocol.json_replies import parse_reply
from svmref.errors import InputError


def command_words(command: str | os.PathLike[str] | Sequence[str]) -> tuple[str, ...]:
    """The words of a command whose program exists. A string is split, but no shell runs it."""
    if isinstance(command, os.PathLike) or (isinstance(command, str) and os.path.isfile(command)):
        command = [os.fspath(command)]
    try:
        words = _split(command) if isinstance(command, str) else list(map(os.fspath, command))
    except ValueError as error:
        raise InputError(f"cannot split the command {command!r}: {error}") from None
    if not words:
        raise InputError("the command is empty")
    if shutil.which(words[0]) is None:
        raise InputError(f"cannot run {words[0]}: there is no executable of that name")
    return tuple(words)


def run_program(words: Sequence[str], request: bytes = b"") -> tuple[bytes, str]:
    """The standard output and the end of the standard error of a program that exits with 0."""
    with closing(_started(words)) as child:
        output = child.exchange(request)
        if ending := child.ending():
            raise Crashed(f"{words[0]} {ending}", child.log)
        return output, child.log


class FreshProcesses:
    """One process for each request. `log` is the standard error of the last."""

    def __init__(self, words: Sequence[str]) -> None:
        self.log, self._words = "", words

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The reply, as a JSON object."""
        output, self.log = run_program(self._words, _line(request))
        return parse_reply(output)

    def close(self) -> None:
        """There is nothing to end."""


class PersistentProcess:
    """One process that gets a request a line and gives a reply a line.

    A reply must never be taken for that of a later request. So each request has an id, which
    the program may repeat, and a process that is out of step is replaced.
    """

    def __init__(self, words: Sequence[str]) -> None:
        self.log, self._words = "", words
        self._child: Child | None = None
        self._last_line = b""

    def __reduce__(self) -> tuple[type, tuple[Sequence[str]]]:
        return type(self), (self._words,)

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The reply, as a JSON object."""
        try:
            if self._child is not None and self._child.is_idle:
                reply = self._ask_again(self._child, request)
                if reply is not None:
                    return reply
            return self._ask_afresh(request)
        except BaseException:
            self.close(grace=0.0)
            raise

    def close(self, *, grace: float = EXIT_SECONDS) -> None:
        """End the process. The next request starts another."""
        child, self._child = self._child, None
        if child is not None:
            self._cleanup.detach()
            child.close(grace=grace)

    def _ask_afresh(self, request: dict[str, Any]) -> dict[str, Any]:
        self.close(grace=0.0)
        self._child = child = _started(self._words)
        self._cleanup = weakref.finalize(self, child.close)
        line = self._exchange(child, request)
        if not line:
            raise Crashed(f"{self._words[0]} exited without a reply", self.log)
        if not _answers_last_request(reply := parse_reply(line), child):
            raise Garbage(f"the reply has the id {reply['id']!r:.40}, not {child.requests}")
        return reply

    def _ask_again(self, child: Child, request: dict[str, Any]) -> dict[str, Any] | None:
        """None if the process had quit, or its line may belong to the request before.

        A line without an id that repeats the last one may be a second copy of it, as from a
        program that forks. Then the true reply is still to come, and asking twice shows it.
        """
        before = self._last_line
        line = self._exchange(child, request)
        if not line or self._child is None:
            return None
        if not _answers_last_request(reply := parse_reply(line), child):
            return None
        is_suspect = line == before and "id" not in reply
        return None if is_suspect and self._exchange(child, request) != line else reply

    def _exchange(self, child: Child, request: dict[str, Any]) -> bytes:
        """The reply's line; empty if the process exits with 0 instead. More lines end it."""
        output = child.exchange(_line(request | {"id": child.requests + 1}), is_whole=_has_line)
        self.log = child.log
        if not _has_line(output) and (ending := child.ending()):
            raise Crashed(f"{self._words[0]} {ending}", self.log)
        self._last_line, _, surplus = output.strip().partition(b"\n")
        if surplus:
            self.close(grace=0.0)
        return self._last_line


def _answers_last_request(reply: dict[str, Any], child: Child) -> bool:
    return reply.get("id", child.requests) in (child.requests, str(child.requests))


def _has_line(output: bytes | bytearray) -> bool:
    return b"\n" in output and not output.isspace() and b"\n" in output.lstrip()


def _line(request: dict[str, Any]) -> bytes:
    return json.dumps(request, separators=(",", ":")).encode() + b"\n"


def _started(words: Sequence[str]) -> Child:
    try:
        return Child(words)
    except OSError as error:
        raise Crashed(f"cannot start {words[0]}: {error.strerror}") from None


def _split(command: str) -> list[str]:
    """On Windows a backslash separates folders, and escapes nothing."""
    return shlex.split(command.replace("\\", "\\\\") if os.sep == "\\" else command)
