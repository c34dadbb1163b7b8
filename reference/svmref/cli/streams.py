"""Standard streams that survive a closed pipe and a terminal without Unicode."""

import codecs
import errno
import io
import unicodedata
from typing import Any, TextIO

_SPELLINGS = {
    **dict(zip("−–—·×‖’‘“”", "---*x|''\"\"", strict=True)),
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "±": "+/-",
    "→": "->",
    "⇒": "=>",
    "…": "...",
    "Σ": "sum ",
    "½": "1/2",
    "²": "^2",
    "ᵀ": "^T",
    "√": "sqrt ",
    "∞": "inf",
    "λ": "lambda",
    "⟨": "<",
    "⟩": ">",
    "∈": "in",
}


class _ForgivingFile(io.FileIO):
    """Drops what nobody reads any more, so that `svmref … | head` keeps its exit code."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows says EINVAL
                raise
            return len(data)


def _spell(character: str) -> str:
    """An ASCII spelling: alpha for α, <= for ≤, else an escape."""
    name = unicodedata.name(character, "")
    if character not in _SPELLINGS and name.startswith("GREEK"):
        return name.split()[-1].lower()
    return _SPELLINGS.get(character, ascii(character)[1:-1])


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_spell, error.object[error.start : error.end])), error.end


def hardened(stream: TextIO | None) -> TextIO:
    """A stream to the same place that fails neither on a character nor on a closed pipe."""
    if stream is None:
        return io.StringIO()
    codecs.register_error("svmref.spell", _spell_out)
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO):
        stream.reconfigure(errors="svmref.spell")
        return stream
    buffer = io.BufferedWriter(_ForgivingFile(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, "svmref.spell", line_buffering=True)
