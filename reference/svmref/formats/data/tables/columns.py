"""A table by columns, each kept as one string so that a large file stays small in memory."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from svmref.errors import InputError
from svmref.formats.data.tables.rows import Row
from svmref.formats.text import counted, quoted

SEPARATOR = "\0"  # no text that was read contains it

_CELLS_PER_BATCH = 200_000


@dataclass(frozen=True)
class Column:
    """A column's position from 1, its name or "", and its cells joined by SEPARATOR."""

    position: int
    name: str
    joined: str

    @property
    def cells(self) -> list[str]:
        """From top to bottom."""
        return self.joined.split(SEPARATOR)

    def __str__(self) -> str:
        return f"column {self.position}" + (f" ({quoted(self.name)})" if self.name else "")


def gather_columns(rows: Iterable[Row], width: int) -> tuple[list[int], list[Column]]:
    """The line of each row, and the columns, still without names."""
    lines: list[int] = []
    pieces: list[list[str]] = [[] for _ in range(width)]
    for batch in _batches(iter(rows), max(16, _CELLS_PER_BATCH // width)):
        lines += [row.line for row in batch]
        fitted = [row.cells if len(row.cells) == width else _trimmed(row, width) for row in batch]
        for piece, cells in zip(pieces, zip(*fitted, strict=True), strict=True):
            piece.append(SEPARATOR.join(cells))
    return lines, [Column(n, "", SEPARATOR.join(piece)) for n, piece in enumerate(pieces, start=1)]


def _batches(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while batch := list(islice(rows, size)):
        yield batch


def _trimmed(row: Row, width: int) -> list[str]:
    """A row may end in separators, but it may neither lack a cell nor have one too many."""
    if len(row.cells) < width or row.width > width:
        raise InputError(
            f"line {row.line} has {counted(row.width, 'cell')}, but other rows have {width}"
        )
    return row.cells[:width]
