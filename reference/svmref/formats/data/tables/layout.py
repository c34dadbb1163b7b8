"""Telling titles, the header and a row of units from the data, without ever dropping a record."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from svmref.errors import InputError
from svmref.formats.data.labels import LABEL_NAMES
from svmref.formats.data.tables.cells import is_missing, is_numeric, is_word, rough_value
from svmref.formats.data.tables.columns import Column
from svmref.formats.data.tables.rows import Row


@dataclass(frozen=True)
class TableOptions:
    """What the user has settled; None leaves the choice to the reader."""

    label: str | None = None
    ignore: tuple[str, ...] = ()
    header: bool | None = None
    delimiter: str | None = None
    decimal: Literal["point", "comma"] | None = None

    @property
    def label_names(self) -> frozenset[str]:
        """The words that show a row to be the header."""
        named = {self.label.casefold()} if self.label and is_word(self.label) else set()
        return LABEL_NAMES | named


@dataclass(frozen=True)
class Layout:
    """The data have `width` columns and start at row `start`. `header` is a row above that."""

    width: int
    start: int
    header: Row | None


def find_layout(sample: Sequence[Row], options: TableOptions) -> Layout:
    """The layout, from the first rows. A header made of numbers is left among the data."""
    with_numbers = [row for row in sample if any(map(is_numeric, row.cells))]
    if not with_numbers:
        raise InputError("it has no data rows: no line holds a number")
    width = _usual_width(with_numbers, sample)
    if width < 2:
        raise InputError("it has one column; a label and at least one feature are needed")
    records = [row for row in with_numbers if row.width == width]
    numeric = [j for j in range(width) if _mostly_numeric([row.cells[j] for row in records])]
    complete = (row for row in records if all(is_numeric(row.cells[j]) for j in numeric))
    above = sample[: sample.index(next(complete, records[0]))]

    wordy = [_is_wordy(row, records, numeric) for row in above]
    headers = [r for r, fits in zip(above, wordy, strict=True) if fits and _names_all(r, width)]
    if options.header is False or not headers:
        titles = [fits and row not in headers for row, fits in zip(above, wordy, strict=True)]
        return Layout(width, [*titles, False].index(False), None)
    header = max(headers, key=lambda row: (_has_label_name(row, options), _filled(row)))
    below = above[above.index(header) + 1 :]
    units = [_is_units(row, numeric) for row in below]
    return Layout(width, above.index(header) + 1 + [*units, False].index(False), header)


def refuse_misfit_header(above: Row, width: int, options: TableOptions, delimiter: str) -> None:
    """The line above headless data is a title, unless it is a header of another width."""
    is_title = _filled(above) < 2 or (delimiter == " " and not _has_label_name(above, options))
    if not is_title and above.width != width:
        raise InputError(
            f"line {above.line} names {above.width} columns, "
            f"but the rows below it have values in {width}"
        )


def first_row_is_header(columns: Sequence[Column], line: int, options: TableOptions) -> bool:
    """Whether a first row that holds numbers is a header, such as `0,1,2` or `400,410,label`."""
    if options.header is not None:
        return options.header
    first = [column.joined.partition("\0")[0] for column in columns]
    words = [column for column, cell in zip(columns, first, strict=True) if is_word(cell)]
    if not all(map(_first_is_stranger, words)):
        return False
    if any(cell.casefold() in options.label_names | {"y"} for cell in first):
        return True
    numbers = [cell for cell in first if is_numeric(cell)]
    start = _counts_up_from(numbers)
    has_index = _is_index_header(columns[0])
    if start is None or any(map(is_missing, first[has_index:])):
        return False
    stands_out = any(_only_first_is_bare(column.cells) for column in columns)
    if words or has_index or _adds_a_third_class(columns) or (stands_out and len(numbers) > 2):
        return True
    if stands_out or start + 3 <= len(numbers):
        raise InputError(
            f"line {line} ({', '.join(numbers[:4])}) may be a header or a data row; "
            "pass --header or --no-header"
        )
    return False


def _usual_width(with_numbers: Sequence[Row], sample: Sequence[Row]) -> int:
    """The commonest width of rows with numbers; a header breaks a tie."""
    votes, all_votes = Counter(r.width for r in with_numbers), Counter(r.width for r in sample)
    return max(votes, key=lambda width: (votes[width], all_votes[width]))


def _mostly_numeric(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_numeric, cells)) > len(cells)


def _is_wordy(row: Row, records: Sequence[Row], numeric: Sequence[int]) -> bool:
    """Whether a row is a title or a header, and not a damaged record."""
    if any(map(is_numeric, row.cells)):
        return False
    shares_a_label = any(
        cell and cell.casefold() == record.cells[j].casefold()
        for record in records
        for j, cell in enumerate(row.cells[: len(record.cells)])
    )
    values = [row.cells[j] for j in numeric if j < len(row.cells)]
    lacks_values = len(values) == len(numeric) and all(map(is_missing, values))
    return not shares_a_label and not lacks_values


def _is_units(row: Row, numeric: Sequence[int]) -> bool:
    """Words such as cm and kg over the numbers, and nothing that could be a label."""
    others = (row.cells[j] for j in set(range(len(row.cells))) - set(numeric))
    has_label = any(re.search(r"[\w+]", cell) for cell in others)
    return any(map(is_word, row.cells)) and not any(map(is_numeric, row.cells)) and not has_label


def _names_all(row: Row, width: int) -> bool:
    return row.width == width and _filled(row) >= max(2, width // 2 + 1)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _has_label_name(row: Row, options: TableOptions) -> bool:
    return any(cell.casefold() in options.label_names for cell in row.cells)


def _first_is_stranger(column: Column) -> bool:
    """Whether the first cell is neither repeated below nor one of two classes."""
    first, *rest = column.joined.casefold().split("\0")
    others = set(rest)
    return first not in others and (len(others) != 1 or not any(map(is_word, others)))


def _counts_up_from(numbers: Sequence[str]) -> int | None:
    """0 for 0, 1, 2, … and 1 for 1, 2, 3, …: the column names that data frames make up."""
    values = list(map(rough_value, numbers))
    runs = (start for start in (0, 1) if values == list(range(start, start + len(values))))
    return next(runs, None) if len(values) > 1 else None


def _is_index_header(column: Column) -> bool:
    """A blank above distinct whole numbers: a data frame that was saved with its index."""
    first, *rest = column.cells
    return not first and 1 < len(rest) == len(set(rest)) and all(map(str.isdigit, rest))


def _adds_a_third_class(columns: Sequence[Column]) -> bool:
    """Whether some column has two values below the first row, and none has two with it."""
    sizes = [(len(set(c.cells)), len(set(c.cells[1:]))) for c in columns]
    enough_rows = len(columns[0].cells) > 4
    return enough_rows and (3, 2) in sizes and all(size != 2 for size, _ in sizes)


def _only_first_is_bare(cells: Sequence[str]) -> bool:
    """A bare integer above words, or above numbers from a writer that never leaves one bare."""
    rest = cells[1:]
    if not rest or not cells[0].isdigit() or any(re.fullmatch(r"[-+]?\d+", c) for c in rest):
        return False
    padded = any(re.search(r"[.,][0-9]*0$|[eE][-+]00$", cell) for cell in rest)
    return padded or len(rest) >= 10 or all(map(is_word, rest))
