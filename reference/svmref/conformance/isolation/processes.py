"""Child processes that cannot block us, flood us or outlive us. POSIX only."""

import contextlib
import os
import re
import selectors
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

from svmref.conformance.misbehaviour import Garbage

MAX_REPLY_BYTES = 64 * 2**20
LOG_CHARACTERS = 2000
SCRATCH_VARIABLE = "SVMREF_SCRATCH"

_CHUNK_BYTES = 2**16
_POLL_SECONDS = 0.05
# Python ends its report of a fatal error with a list so long that it would crowd out the rest.
_EXTENSION_LIST = re.compile(r"^Extension modules: .*", re.MULTILINE)

# Waits for its input to close, which happens even if our process is killed outright.
_GUARD = 'trap "" HUP INT TERM; read _; rm -rf "$1"; kill -s KILL 0'


class Child:
    """A process that reads requests on standard input and replies on standard output.

    The end of what it writes to standard error is kept, to explain a crash.
    """

    def __init__(
        self, command: Sequence[str], *, group: int | None = None, env: dict[str, str] | None = None
    ) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, process_group=group, env=env
        )
        streams = (self._process.stdin, self._process.stdout, self._process.stderr)
        self._input, self._output, self._errors = (stream for stream in streams if stream)
        for stream in (self._input, self._output, self._errors):
            os.set_blocking(stream.fileno(), False)
        self._log = b""

    @property
    def log(self) -> str:
        """The end of its standard error during the last exchange."""
        text = _EXTENSION_LIST.sub("", self._log.decode(errors="replace"))
        return text.strip()[-LOG_CHARACTERS:]

    def exchange(
        self,
        request: bytes,
        *,
        is_whole: Callable[[bytearray], bool] | None = None,
        timeout: float = float("inf"),
    ) -> bytes:
        """Send a request, and read until the reply `is_whole` or the process has ended.

        Without `is_whole` this is the last request, and the input is closed after it.
        Raises TimeoutError, or Garbage for a reply past MAX_REPLY_BYTES.
        """
        deadline = time.monotonic() + timeout
        unsent, reply, self._log = memoryview(request), bytearray(), b""
        with selectors.DefaultSelector() as selector:
            selector.register(self._input, selectors.EVENT_WRITE)
            selector.register(self._output, selectors.EVENT_READ)
            selector.register(self._errors, selectors.EVENT_READ)
            while not (is_whole and is_whole(reply)):
                # Its own children may hold the pipes open after it has ended.
                has_ended = self._process.poll() is not None
                ready = self._ready(selector, 0 if has_ended else _POLL_SECONDS)
                if self._input in ready and not (unsent := self._send(unsent)):
                    selector.unregister(self._input)
                    if is_whole is None:
                        self._input.close()
                if self._errors in ready:
                    self._log = (self._log + _read(self._errors, selector))[-_CHUNK_BYTES:]
                if self._output in ready:
                    reply += _read(self._output, selector)
                elif has_ended:
                    break
                if len(reply) > MAX_REPLY_BYTES:
                    raise Garbage(f"the reply is longer than {MAX_REPLY_BYTES} bytes")
                if time.monotonic() > deadline:
                    raise TimeoutError
        return bytes(reply)

    def _ready(self, selector: selectors.BaseSelector, seconds: float) -> set[object]:
        if selector.get_map():
            return {key.fileobj for key, _ in selector.select(seconds)}
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return set()

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[self._input.write(unsent[:_CHUNK_BYTES]) or 0 :]
        except BrokenPipeError:
            return unsent[:0]

    def ending(self) -> str | None:
        """How it ended, or None if it exited with 0."""
        code = self._process.wait()
        if code >= 0:
            return f"exited with code {code}" if code else None
        names = {member.value: member.name for member in signal.Signals}
        return f"was killed by {names.get(-code, f'signal {-code}')}"

    def close(self, *, grace: float = 0.0) -> None:
        """Give it `grace` seconds to see its input end; then kill it and its descendants."""
        running = self._process.poll() is None
        descendants = _descendants(self._process.pid) if running else []
        try:
            self._input.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
        finally:
            self._process.kill()
            for pid in descendants:
                with contextlib.suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
            self._process.wait()
            self._output.close()
            self._errors.close()


class ProcessGroup:
    """A process group and a scratch folder that go away on `close`, or when this process dies."""

    def __init__(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="svmref-")
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "svmref-guard", self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    def start(self, command: Sequence[str], **variables: str) -> Child:
        """Start a process inside, with these environment variables added."""
        env = {**os.environ, SCRATCH_VARIABLE: self._scratch, **variables}
        return Child(command, group=self._guard.pid, env=env)

    def close(self) -> None:
        """Kill everything inside. The guard is reaped last, so its id cannot have been reused."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._guard.pid, signal.SIGKILL)
        self._guard.communicate()
        shutil.rmtree(self._scratch, ignore_errors=True)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder that is removed even if the worker using it is killed."""
    return tempfile.TemporaryDirectory(dir=os.environ.get(SCRATCH_VARIABLE))


def _read(stream: IO[bytes], selector: selectors.BaseSelector) -> bytes:
    chunk = stream.read(_CHUNK_BYTES)
    if chunk == b"":
        selector.unregister(stream)
    return chunk or b""


def _descendants(pid: int) -> list[int]:
    """On Linux, the processes below `pid`: some may have left its process group."""
    children: dict[int, list[int]] = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError, IndexError):
            parent = int((entry / "stat").read_bytes().rpartition(b")")[2].split()[1])
            children.setdefault(parent, []).append(int(entry.name))
    found = children.pop(pid, [])
    for member in found:
        found.extend(children.pop(member, []))
    return found
