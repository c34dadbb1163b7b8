"""Standard streams that survive a closed pipe and a terminal without Unicode."""

import errno
import io
from typing import Any, TextIO

from svmref.formats.spelling import SPELL_OUT


class _ForgivingFile(io.FileIO):
    """Drops what nobody reads any more, so that `svmref … | head` keeps its exit code."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows says EINVAL
                raise
            return len(data)


def hardened(stream: TextIO | None) -> TextIO:
    """A stream to the same place that fails neither on a character nor on a closed pipe."""
    if stream is None:
        return io.StringIO()
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO):
        stream.reconfigure(errors=SPELL_OUT)
        return stream
    buffer = io.BufferedWriter(_ForgivingFile(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, SPELL_OUT, line_buffering=True)
