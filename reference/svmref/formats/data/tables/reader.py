"""From a table's text to a Dataset."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.errors import InputError
from svmref.formats.data.dataset import Dataset
from svmref.formats.data.labels import merge_spellings
from svmref.formats.data.tables import layout, roles, rows
from svmref.formats.data.tables.cells import is_missing, is_numeric
from svmref.formats.data.tables.columns import SEPARATOR, Column, gather_columns
from svmref.formats.data.tables.layout import TableOptions
from svmref.formats.data.tables.numbers import Notation, choose_notation, parse_column
from svmref.formats.text import Line, counted, quoted

_SAMPLE_ROWS = 60


@dataclass(frozen=True)
class _Table:
    columns: list[Column]
    lines: list[int]
    header_line: int | None
    skipped_lines: list[int]


def parse_table(text: str, lines: Sequence[Line], options: TableOptions) -> Dataset:
    """The data of a delimited table. `lines` are the filled lines of `text`."""
    delimiter = rows.choose_delimiter(lines, options.delimiter)
    table = _cut(text, lines, delimiter, options)
    label, reason, features = _assign_roles(table, options)
    for column in features:
        if roles.holds_words(column):
            _refuse_words(column, table.lines)
    worded = _has_word_labels(label)
    numeric = features if worded else [*features, label]
    notation = choose_notation(numeric, table.lines, options.decimal)

    X = np.empty((len(table.lines), len(features)))
    for j, column in enumerate(features):
        X[:, j] = parse_column(column, table.lines, notation)
    labels = _words(label, table.lines) if worded else parse_column(label, table.lines, notation)
    used = {column.position for column in (label, *features)}
    unused = [column for column in table.columns if column.position not in used]
    return Dataset(
        X=X,
        labels=labels,
        lines=np.array(table.lines),
        format="table",
        label_column=f"{label}, {reason}",
        feature_names=tuple(column.name or str(column) for column in features),
        notes=_notes(table, delimiter, notation, unused),
    )


def _cut(text: str, lines: Sequence[Line], delimiter: str, options: TableOptions) -> _Table:
    """The named columns of the data rows."""
    stream = rows.split_rows(text, delimiter)
    sample = list(islice(stream, _SAMPLE_ROWS))
    found = layout.find_layout(sample, options)
    header, above = found.header, sample[: found.start]
    numbers, columns = gather_columns(chain(sample[found.start :], stream), found.width)
    if header is None and layout.first_row_is_header(columns, numbers[0], options):
        header, numbers = sample[found.start], numbers[1:]
        columns = [replace(c, joined=c.joined.partition(SEPARATOR)[2]) for c in columns]
    if not numbers:
        raise InputError("it has a header, but no data rows")
    if header is None and above:
        layout.refuse_misfit_header(above[-1], found.width, options, delimiter)
    if header is None and options.header is None:
        header = _commented_header(lines, numbers[0], delimiter, found.width)
    if header is not None:
        columns = [replace(c, name=header.cells[c.position - 1]) for c in columns]
    filled = [column for column in columns if column.name or column.joined.strip(SEPARATOR)]
    skipped = [row.line for row in above if row is not header]
    return _Table(filled, numbers, header.line if header else None, skipped)


def _commented_header(
    lines: Sequence[Line], first_line: int, delimiter: str, width: int
) -> rows.Row | None:
    """A header in a comment right above the data, as numpy.savetxt writes it."""
    before = list(takewhile(lambda line: line.number < first_line, lines))
    if not before or not before[-1].text.startswith("#"):
        return None
    names = before[-1].text[1:].split(None if delimiter == " " else delimiter)
    cells = [name.strip() for name in names]
    fits = len(cells) == width and not any(map(is_numeric, cells))
    return rows.Row(before[-1].number, cells) if fits else None


def _assign_roles(table: _Table, options: TableOptions) -> tuple[Column, str, list[Column]]:
    """The label column, why it is that, and the feature columns."""
    ignored = {roles.find_column(table.columns, n, "--ignore").position for n in options.ignore}
    has_header = table.header_line is not None
    kept = [
        column
        for column in table.columns
        if column.position not in ignored and not roles.is_row_names(column, has_header=has_header)
    ]
    if len(kept) < 2:
        raise InputError("a label and at least one feature are needed, besides ids and row numbers")
    if options.label is None:
        label, reason = roles.choose_label(kept)
    else:
        label, reason = roles.find_column(table.columns, options.label, "--label"), "as asked"
    return label, reason, [column for column in kept if column.position != label.position]


def _refuse_words(column: Column, lines: Sequence[int]) -> None:
    cells = zip(lines, column.cells, strict=True)
    line, cell = next((line, cell) for line, cell in cells if not is_numeric(cell))
    raise InputError(
        f"line {line}, {column}: {quoted(cell)} is not a number. "
        f"If this column is no feature, pass --ignore {column.position}"
    )


def _has_word_labels(column: Column) -> bool:
    """Words, perhaps beside one number. A word among numbers is damage, and so is 1- beside 1."""
    distinct = {cell for cell in set(column.cells) if not is_missing(cell)}
    words = {cell for cell in distinct if not is_numeric(cell)}
    if words == distinct:
        return True
    near_numbers = any(character.isdigit() for word in words for character in word)
    return not near_numbers and (roles.holds_words(column) or len(distinct) == 2 * len(words) == 2)


def _words(column: Column, lines: Sequence[int]) -> NDArray[Any]:
    cells = column.cells
    distinct = set(cells)
    # "-" is a class beside "+", and missing anywhere else.
    missing = {cell for cell in distinct if is_missing(cell)} - (
        {"-"} if "+" in distinct else set()
    )
    for line, cell in zip(lines, cells, strict=True):
        if cell in missing:
            shown = f" ({quoted(cell)})" if cell else ""
            raise InputError(f"line {line}, {column}: the label is missing{shown}")
    return np.array(merge_spellings(cells), dtype=object)


def _notes(
    table: _Table, delimiter: str, notation: Notation, unused: Sequence[Column]
) -> tuple[str, ...]:
    notes = [f"{rows.DELIMITERS.get(delimiter, quoted(delimiter))}-separated"]
    if notation.mark == ",":
        notes.append("decimal comma")
    notes.append(f"header on line {table.header_line}" if table.header_line else "no header")
    if table.skipped_lines:
        where = ", ".join(map(str, table.skipped_lines))
        notes.append(f"skipped {counted(len(table.skipped_lines), 'line')} of text ({where})")
    notes += [f"left out {column}" for column in unused]
    return tuple(notes)
