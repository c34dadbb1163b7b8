"""From a file to numbered lines of text, for every reader."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, NamedTuple, TypeAlias

from svmref.errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]

MAX_FILE_BYTES = 2**30
MAX_LINES = 10_000_000

_CHUNK_BYTES = 2**20
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


class Line(NamedTuple):
    """A line's number, from 1, and its text without the line end."""

    number: int
    text: str


@contextmanager
def reading(path: FilePath) -> Iterator[None]:
    """Put the file's name before the message of any InputError."""
    name = "standard input" if os.fspath(path) == "-" else os.fspath(path)
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}", witness=error.witness) from error
    except MemoryError:
        raise InputError(f"{name}: the file does not fit in memory") from None


def read_text(path: FilePath, *, encoding: str | None = None, strict: bool = False) -> str:
    """The text of a file, of standard input for "-", or of a gzip, bzip2 or xz archive."""
    try:
        with ExitStack() as stack:
            piped = os.fspath(path) == "-"
            stream = sys.stdin.buffer if piped else stack.enter_context(open(path, "rb"))
            if not piped:
                _require_small(os.fstat(stream.fileno()).st_size)
            data = _read_limited(_unpacked(stream), encoding)
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from error
    return decode(data, encoding=encoding, strict=strict)


def decode(data: bytes | bytearray, *, encoding: str | None = None, strict: bool = False) -> str:
    """UTF-8 unless a byte-order mark or `encoding` says otherwise, with every line end as \\n.

    Unless `strict`, a stray byte is spelled out: it can be in a name, but never in a number.
    """
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark))
    name = encoding or next(marked, "utf-8")
    try:
        text = data.decode(name, "strict" if strict else "backslashreplace")
    except LookupError:
        raise InputError(f"there is no text encoding {name!r}") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"line {line} is not {name} text; name its encoding") from None
    if "\0" in text:
        raise InputError(
            "it is not a text file. Save a spreadsheet as CSV; "
            "for UTF-16 without a byte-order mark, pass --encoding utf-16-le"
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def all_lines(text: str) -> list[str]:
    """The lines, up to the last that is not empty."""
    if text.count("\n") > MAX_LINES:
        raise InputError(f"it has more than {MAX_LINES:,} lines, which is the limit")
    return text.rstrip("\n").split("\n")


def filled_lines(text: str) -> list[Line]:
    """The lines that are not blank."""
    numbered = enumerate(all_lines(text), start=1)
    return [Line(number, line) for number, line in numbered if line and not line.isspace()]


def quoted(text: str) -> str:
    """A user's text for a message: in quotes, and cut if it is long."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "1,200 rows"."""
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def _unpacked(stream: IO[bytes]) -> IO[bytes] | io.BufferedIOBase:
    start = stream.peek(10) if isinstance(stream, io.BufferedReader) else b""
    if start.startswith(b"\x1f\x8b"):
        return gzip.open(stream)
    if start.startswith(b"BZh") and start[4:10] == b"1AY&SY":
        return bz2.open(stream)
    if start.startswith(b"\xfd7zXZ\0"):
        return lzma.open(stream)
    return stream


def _read_limited(stream: IO[bytes] | io.BufferedIOBase, encoding: str | None) -> bytearray:
    data = bytearray(stream.read(_CHUNK_BYTES))
    decode(data, encoding=encoding)  # refuses a binary file at its first chunk
    while chunk := stream.read(_CHUNK_BYTES):
        data += chunk
        _require_small(len(data))
    return data


def _require_small(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"it is larger than {MAX_FILE_BYTES:,} bytes, which is the limit")
