"""Pipes that never block their owner. Threads serve them, as Windows cannot poll a pipe."""

import os
import secrets
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO

_CHUNK_BYTES = 2**16


class Inlet:
    """The way into a process. What is sent after the process has stopped reading is dropped."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._unsent: SimpleQueue[bytes | None] = SimpleQueue()
        threading.Thread(target=self._write, args=(stream,), daemon=True).start()

    def send(self, data: bytes) -> None:
        """Write this after what was sent before."""
        self._unsent.put(data)

    def close(self) -> None:
        """End the input after what was sent."""
        self._unsent.put(None)

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            for data in iter(self._unsent.get, None):
                stream.write(data)
                stream.flush()


class Outlet:
    """The way out of a process. `data` holds the last `kept` bytes that came and were not taken.

    The process's own children may hold the pipe open after it has ended. So the end is a mark
    that `finish` writes behind all that the process wrote. `changed` guards the attributes.
    """

    def __init__(self, changed: threading.Condition, kept: int) -> None:
        self.data, self.has_overflowed, self.is_finished = bytearray(), False, False
        self._changed, self._kept = changed, kept
        self._mark = secrets.token_hex(16).encode()
        read_end, self.write_end = os.pipe()
        threading.Thread(target=self._read, args=(read_end,), daemon=True).start()

    def take(self) -> bytes:
        """All that has come since the last call."""
        with self._changed:
            taken, self.data = bytes(self.data), bytearray()
        return taken

    def finish(self) -> None:
        """Say that the process has ended."""
        os.write(self.write_end, self._mark)
        os.close(self.write_end)

    def _read(self, read_end: int) -> None:
        with open(read_end, "rb", buffering=0) as stream:
            while not self.is_finished:
                self._add(stream.read(_CHUNK_BYTES))

    def _add(self, chunk: bytes) -> None:
        with self._changed:
            searched = max(len(self.data) - len(self._mark), 0)
            self.data += chunk
            end = self.data.find(self._mark, searched)
            if end >= 0:
                del self.data[end:]
            self.is_finished = end >= 0 or not chunk
            self.has_overflowed |= len(self.data) > self._kept
            del self.data[: -self._kept]
            self._changed.notify_all()
