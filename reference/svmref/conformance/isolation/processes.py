"""Child processes that cannot block us or flood us, and on POSIX cannot outlive us."""

import math
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import psutil

from svmref.conformance.isolation.pipes import Inlet, Outlet
from svmref.conformance.misbehaviour import Garbage

MAX_REPLY_BYTES = 64 * 2**20
LOG_CHARACTERS = 2000
SCRATCH_VARIABLE = "SVMREF_SCRATCH"

# On Windows, Ctrl-C is noticed only between two waits.
WAIT_SECONDS = 0.2
# Time for a healthy process to run its exit handlers, such as those that save coverage data.
EXIT_SECONDS = 2.0

_LOG_BYTES = 2**16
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
        self.requests = 0
        self._changed, self._ended = threading.Condition(), threading.Event()
        self._output = Outlet(self._changed, MAX_REPLY_BYTES)
        self._errors = Outlet(self._changed, _LOG_BYTES)
        try:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=self._output.write_end,
                stderr=self._errors.write_end,
                process_group=group,
                env=env,
            )
        except BaseException:
            self._finish()
            raise
        assert self._process.stdin is not None
        self._input = Inlet(self._process.stdin)
        threading.Thread(target=self._await_end, daemon=True).start()

    @property
    def log(self) -> str:
        """The end of its standard error since the last request."""
        with self._changed:
            text = self._errors.data.decode(errors="replace")
        return _EXTENSION_LIST.sub("", text).strip()[-LOG_CHARACTERS:]

    @property
    def is_idle(self) -> bool:
        """Whether it still runs, and has said nothing since its last reply."""
        with self._changed:
            return not (self._ended.is_set() or self._output.data.strip())

    def exchange(
        self,
        request: bytes,
        *,
        is_whole: Callable[[bytearray], bool] | None = None,
        timeout: float = math.inf,
    ) -> bytes:
        """Send a request, and read until the reply `is_whole` or the process has ended.

        Without `is_whole` this is the last request, and the input is closed after it.
        Raises TimeoutError, or Garbage for a reply past MAX_REPLY_BYTES.
        """
        deadline = time.monotonic() + timeout
        if self.requests:
            self._errors.take()
        self.requests += 1
        self._input.send(request)
        if is_whole is None:
            self._input.close()
        with self._changed:
            while not self._output.has_overflowed:
                has_ended = self._output.is_finished and self._errors.is_finished
                if has_ended or (is_whole is not None and is_whole(self._output.data)):
                    return self._output.take()
                if time.monotonic() > deadline:
                    raise TimeoutError
                self._changed.wait(min(deadline - time.monotonic(), WAIT_SECONDS))
        raise Garbage(f"the reply is longer than {MAX_REPLY_BYTES} bytes")

    def ending(self) -> str | None:
        """How it ended, or None if it exited with 0."""
        self._ended.wait()
        code = self._process.returncode
        if code >= 0:
            return f"exited with code {code}" if code else None
        names = {member.value: member.name for member in signal.Signals}
        return f"was killed by {names.get(-code, f'signal {-code}')}"

    def close(self, *, grace: float = 0.0) -> None:
        """Give it `grace` seconds to see its input end; then kill it and its descendants."""
        descendants = [] if self._ended.is_set() else _descendants(self._process.pid)
        try:
            self._input.close()
            self._ended.wait(grace)
        finally:
            if not self._ended.is_set():
                self._process.kill()
            for descendant in descendants:
                with suppress(psutil.Error):
                    descendant.kill()
            self._ended.wait()

    def _await_end(self) -> None:
        self._process.wait()
        self._ended.set()
        self._finish()

    def _finish(self) -> None:
        self._output.finish()
        self._errors.finish()


class ProcessGroup:
    """A process group and a scratch folder that go away on `close`, or when this process dies.

    Windows has no such groups: there it is only the folder, and only `close` removes it.
    """

    def __init__(self) -> None:
        self._scratch = tempfile.mkdtemp(prefix="svmref-", dir=os.environ.get(SCRATCH_VARIABLE))
        self._guard = _started_guard(self._scratch) if _has_process_groups() else None

    def start(self, command: Sequence[str], **variables: str) -> Child:
        """Start a process inside, with these environment variables added."""
        env = {**os.environ, SCRATCH_VARIABLE: self._scratch, **variables}
        return Child(command, group=self._guard.pid if self._guard else None, env=env)

    def close(self) -> None:
        """Kill everything inside. The guard is reaped last, so its id cannot have been reused."""
        if self._guard is not None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            self._guard.communicate()
        shutil.rmtree(self._scratch, ignore_errors=True)


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder that is removed even if the worker using it is killed."""
    return tempfile.TemporaryDirectory(dir=os.environ.get(SCRATCH_VARIABLE))


def _has_process_groups() -> bool:
    return os.name == "posix" and hasattr(os, "killpg")


def _started_guard(scratch: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", _GUARD, "svmref-guard", scratch],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        process_group=0,
    )


def _descendants(pid: int) -> list[psutil.Process]:
    """The processes below `pid`: some may have left its process group, and Windows has none."""
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.Error:
        return []
