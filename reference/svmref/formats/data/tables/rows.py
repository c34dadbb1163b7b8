"""Cutting a table's lines into rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from svmref.errors import InputError
from svmref.formats.data.tables.cells import SPREADSHEET_ERROR, is_numeric, unquoted
from svmref.formats.text import quoted

MAX_COLUMNS = 1_000_000

# In order of precedence, since a comma may be a decimal mark and a space mere padding.
DELIMITERS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}

_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 2000
# Neither "#N/A,…" nor "#2,5,…" is a comment: the first is damaged data, the second has an id.
_DATA = rf"{SPREADSHEET_ERROR}\s*(?:[,;\t|]| [-+0-9])|#[^\s#].*[,;\t| ]\"?[-+.]?[0-9]"
_COMMENT = re.compile(rf"\s*(?:```|(?!{_DATA})#)")
_TRAILING_COMMENT = re.compile(r"(?<=[^\s,;|]) ++# ")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?')


class Row(NamedTuple):
    """The cells of a row, stripped, and the line on which it starts."""

    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        """The number of cells up to the last that is filled."""
        return next((n for n in range(len(self.cells), 0, -1) if self.cells[n - 1]), 0)

    def is_remark(self, width: int) -> bool:
        """Whether it is a comment after all: it starts with # and has not the table's width."""
        return self.cells[0].startswith("#") and self.width != width


def choose_delimiter(lines: Sequence[str], requested: str | None) -> str:
    """Of the delimiters that cut most lines, the one that leaves the largest share of numbers."""
    if requested is not None:
        named = {name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t"}
        mark = named.get(requested, requested)
        if len(mark) != 1 or mark in '"\r\n\0':
            raise InputError(f"--delimiter takes one character, tab or space: {quoted(requested)}")
        return mark
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        return choose_delimiter(lines, hint[1])
    texts = (_uncommented(line[:_SAMPLE_CHARACTERS]) for line in lines)
    sample = list(islice((text for text in texts if re.search(r"\w", text)), _SAMPLE_LINES))
    return max(DELIMITERS, key=lambda mark: _fitness(sample, mark))


def split_rows(lines: Sequence[str], delimiter: str) -> Iterator[Row]:
    """The rows that are neither empty nor comments."""
    texts = (_prepared(line, n, delimiter) for n, line in enumerate(lines, start=1))
    reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            if any(clean := list(map(unquoted if "'" in lines[start - 1] else str.strip, cells))):
                yield Row(start, clean)
            start = reader.line_num + 1
    except csv.Error as error:
        fault = "a quote is misplaced or never closed, or a cell is too long"
        raise InputError(f"line {start}: {fault} ({error})") from None


def _uncommented(line: str) -> str:
    """A comment may follow the cells of a row, but the # in "Item # 2,5,0" starts none."""
    if _COMMENT.match(line):
        return ""
    comment = " # " in line and _TRAILING_COMMENT.search(line, line.rfind('"') + 1)
    return line[: comment.start()] if comment and re.search(r"\d", line[: comment.end()]) else line


def _prepared(line: str, number: int, delimiter: str) -> str:
    line = "" if number == 1 and _EXCEL_HINT.fullmatch(line) else _uncommented(line)
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    if line.count(delimiter) > MAX_COLUMNS:
        raise InputError(f"line {number} has more than {MAX_COLUMNS:,} columns, which is the limit")
    return line + "\n"


def _fitness(sample: Sequence[str], delimiter: str) -> tuple[bool, float]:
    """Whether the delimiter cuts half of the lines or more, and the share of numbers it leaves."""
    texts = (text.replace("\t", " ") if delimiter == " " else text for text in sample)
    rows = (next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)) for text in texts)
    filled = [[unquoted(cell) for cell in row if cell.strip()] for row in rows]
    shares = [sum(map(is_numeric, cells)) / len(cells) for cells in filled if len(cells) > 1]
    return 2 * len(shares) >= len(sample), sum(shares)
