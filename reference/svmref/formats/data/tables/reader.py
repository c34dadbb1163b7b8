"""From a table's lines to a Dataset."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmref.errors import InputError
from svmref.formats.data.dataset import Dataset
from svmref.formats.data.labels import merge_spellings
from svmref.formats.data.options import TableOptions
from svmref.formats.data.tables import roles
from svmref.formats.data.tables.cells import is_missing, is_numeric, is_word
from svmref.formats.data.tables.columns import SEPARATOR, Column, clean_columns, gather_columns
from svmref.formats.data.tables.layout import find_layout
from svmref.formats.data.tables.numbers import (
    Notation,
    choose_notation,
    parse_column,
    shows_decimal,
)
from svmref.formats.data.tables.rows import DELIMITERS, choose_delimiter, split_rows
from svmref.formats.text import counted, quoted

_SAMPLE_ROWS = 60
_WIDE_SAMPLE_ROWS = 12  # where a line is so long that reading it cell by cell takes time
_LONG_LINE = 5000


def parse_table(lines: Sequence[str], options: TableOptions) -> Dataset:
    """The data of a delimited table."""
    delimiter = choose_delimiter(lines, options.delimiter)
    size = _WIDE_SAMPLE_ROWS if len(lines[-1]) > _LONG_LINE else _SAMPLE_ROWS
    sample = list(islice(split_rows(lines, delimiter), size))
    width, start, header = find_layout(sample, lines, delimiter, options)
    if start == len(sample):
        raise InputError("it has a header, but no data rows")
    names = [*(header.cells if header else ()), *[""] * width][:width]
    body = lines[sample[start].line - 1 :]
    numbers: Sequence[int] = range(sample[start].line, len(lines) + 1)
    numerals = (cell for row in sample[start:] for cell in row.cells if is_numeric(cell))
    is_plain = all("." not in line for line in body) or any(shows_decimal(".", n) for n in numerals)
    is_plain &= options.decimal != "comma"
    columns = clean_columns(body, sample[start], names, delimiter) if is_plain else None
    if columns is None:
        rows = islice(split_rows(lines, delimiter), start, None)
        numbers, columns = gather_columns((r for r in rows if not r.is_remark(width)), names)
    filled = [c for c in columns if c.name or c.numbers is not None or c.joined.strip(SEPARATOR)]
    notes = [f"{DELIMITERS.get(delimiter, quoted(delimiter))}-separated"]
    notes.append(f"header on line {header.line}" if header else "no header")
    if skipped := [str(r.line) for r in sample[:start] if not header or r.line != header.line]:
        notes.append(f"skipped {counted(len(skipped), 'line')} of text ({', '.join(skipped)})")
    return dataset_of(filled, numbers, replace(options, delimiter=delimiter), *notes)


def dataset_of(
    columns: Sequence[Column], lines: Sequence[int], options: TableOptions, form: str, *layout: str
) -> Dataset:
    """Give each column its role, and read its values. `form` and `layout` begin the notes."""
    ignored = [roles.find_column(columns, name, "--ignore") for name in options.ignore]
    kept = [roles.find_column(columns, name, "--keep") for name in options.keep]
    label, reason = None, "as asked"
    if options.label is not None and (options.label, options.task) != ("none", "one_class"):
        label = roles.find_column(columns, options.label, "--label")
    first_named = next((column.position for column in columns if column.name), 0)
    left_out = [
        c
        for c in columns
        if c is not label and c not in kept
        if c in ignored or roles.names_rows(c, first_named)
    ]
    used = [column for column in columns if column not in left_out]
    if options.label is None and len(used) > 1:
        label, reason = roles.choose_label([c for c in used if c not in kept], options.task)
    features = [_as_feature(column, lines) for column in used if column is not label]
    if not features or (label is None and options.task != "one_class"):
        count = "one column" if used else "no column"
        raise InputError(f"it has {count} of data; a label and at least one feature are needed")

    has_words = label is not None and options.task != "regression" and _holds_words(label)
    numeric = features if label is None or has_words else [*features, label]
    notation = choose_notation(numeric, lines, options)
    X = np.column_stack([parse_column(column, lines, notation) for column in features])
    notes = [form, *["decimal comma"] * (notation.mark == ","), *layout]
    notes += [f"left out {column}" for column in left_out]
    for column, values in zip(features, X.T, strict=True):
        if column not in kept and roles.looks_like_row_numbers(column, values):
            notes.append(f"{column} looks like row numbers, but is read as a feature")
            advice = f"pass --ignore {column.position}, or --keep {column.position} if it is one"
            warnings.warn(f"{notes[-1]}; {advice}", stacklevel=2)
    return Dataset(
        X=X,
        labels=_words(label, lines) if label and has_words else _numbers(label, lines, notation),
        lines=np.array(lines),
        format="table",
        label_column=f"{label}, {reason}" if label else None,
        feature_names=tuple(column.name or str(column) for column in features),
        notes=tuple(notes),
    )


def _as_feature(column: Column, lines: Sequence[int]) -> Column:
    """True and false are 1 and 0. Other words are refused, as is a header that holds numbers."""
    first = column.joined.partition(SEPARATOR)[0]
    if not is_word(first):
        return column
    if set(cells := column.joined.casefold().split(SEPARATOR)) <= {"true", "false"}:
        return replace(column, numbers=np.array([cell == "true" for cell in cells], float))
    advice = f"If this column is no feature, pass --ignore {column.position}"
    if not column.name and not _holds_words(column):
        advice = "If this line is the header, pass --header"
    raise InputError(f"line {lines[0]}, {column}: {quoted(first)} is not a number. {advice}")


def _holds_words(column: Column) -> bool:
    """Words, perhaps beside one number. A word among numbers is damage, and so is 1- beside 1."""
    words = {v: n for v, n in column.counts.items() if isinstance(v, str)}
    if len(words) == len(column.counts):
        return True
    is_pair = len(column.counts) == 2 and len(words) == 1
    are_many = is_pair or 2 * sum(words.values()) >= column.counts.total()
    return are_many and not any(character.isdigit() for word in words for character in word)


def _words(column: Column, lines: Sequence[int]) -> NDArray[Any]:
    cells = column.cells
    missing = {cell for cell in set(cells) if is_missing(cell) and cell not in column.counts}
    for line, cell in zip(lines, cells, strict=True) if missing else ():
        if cell in missing:
            shown = f" ({quoted(cell)})" if cell else ""
            raise InputError(f"line {line}, {column}: the label is missing{shown}")
    return np.array(merge_spellings(cells), dtype=object)


def _numbers(column: Column | None, lines: Sequence[int], notation: Notation) -> NDArray[Any]:
    return parse_column(column, lines, notation).copy() if column else np.ones(len(lines))
