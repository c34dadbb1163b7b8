"""A table by columns: numbers where numpy reads them, else cells joined to stay small in memory."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from svmref.errors import InputError
from svmref.formats.data.tables.cells import is_missing, is_word, rough_value, unquoted
from svmref.formats.data.tables.rows import Row
from svmref.formats.text import counted, quoted

SEPARATOR = "\0"  # no text that was read contains it

_CELLS_PER_BATCH = 200_000


@dataclass(frozen=True, eq=False)
class Column:
    """A column's position from 1, its name or "", and its `numbers` or its `joined` cells."""

    position: int
    name: str
    joined: str = ""
    numbers: NDArray[np.float64] | None = None

    @property
    def cells(self) -> list[str]:
        """From top to bottom."""
        return self.joined.split(SEPARATOR)

    @cached_property
    def counts(self) -> Counter[float | str]:
        """How often each value occurs. "-" is a class beside "+", and missing anywhere else."""
        if self.numbers is not None:
            values, times = np.unique(self.numbers, return_counts=True)
            return Counter(dict(zip(values.tolist(), times.tolist(), strict=True)))
        cells, counts = Counter(self.cells), Counter[float | str]()
        for cell, count in cells.items():
            if not is_missing(cell) or (cell == "-" and "+" in cells):
                counts[rough_value(cell)] += count
        return counts

    @cached_property
    def has_fractions(self) -> bool:
        """Whether some number is not whole, as no class and no identifier is."""
        if self.numbers is not None:
            return bool(self.numbers[0] % 1 or (self.numbers != np.rint(self.numbers)).any())
        return any(isinstance(v, float) and v % 1 for v in map(rough_value, self.cells))

    def __str__(self) -> str:
        return f"column {self.position}" + (f" ({quoted(self.name)})" if self.name else "")


def gather_columns(rows: Iterator[Row], names: Sequence[str]) -> tuple[list[int], list[Column]]:
    """The line of each row, and the columns. A row may end in separators."""
    width, lines = len(names), list[int]()
    pieces: list[list[str]] = [[] for _ in names]
    while batch := list(islice(rows, 1 + _CELLS_PER_BATCH // width)):
        for row in batch:
            if len(row.cells) < width or any(row.cells[width:]):
                found = counted(row.width, "cell")
                raise InputError(f"line {row.line} has {found}, but other rows have {width}")
        lines += [row.line for row in batch]
        for piece, cells in zip(pieces, zip(*(r.cells for r in batch), strict=False), strict=False):
            piece.append(SEPARATOR.join(cells))
    return lines, [Column(j + 1, names[j], SEPARATOR.join(pieces[j])) for j in range(width)]


def clean_columns(
    body: Sequence[str], first: Row, names: Sequence[str], delimiter: str
) -> list[Column] | None:
    """The same columns, faster, if each line is a row of plain finite numbers and bare words."""
    kinds = [("", object if is_word(cell) else float) for cell in first.cells[: len(names)]]
    try:
        table = np.loadtxt(body, kinds, None, None if delimiter == " " else delimiter, ndmin=1)
    except (ValueError, TypeError):
        return None
    columns = []
    for j, values in enumerate(table[field] for field in table.dtype.names or ()):
        if values.dtype == float and np.isfinite(values).all():
            columns.append(Column(j + 1, names[j], numbers=values))
        elif values.dtype == object and not set('"#') & set("".join(values)):
            columns.append(Column(j + 1, names[j], SEPARATOR.join(map(unquoted, values))))
    return columns if (len(table), len(columns)) == (len(body), len(names)) else None
