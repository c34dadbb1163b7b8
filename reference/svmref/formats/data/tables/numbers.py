"""Reading a table's numbers, with one decimal mark for the whole table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmref.errors import InputError
from svmref.formats.data.tables.cells import is_numeric
from svmref.formats.data.tables.columns import SEPARATOR, Column
from svmref.formats.numerals import DECIMAL, parse_decimal
from svmref.formats.text import quoted

_PLAIN_COLUMN = re.compile(rf"{DECIMAL}(?:\0{DECIMAL})*+")
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_GROUPS = r"[-+]?[1-9][0-9]{{0,2}}(?:[{}'\u00a0\u202f][0-9]{{3}})+(?:[{}][0-9]+)?"


@dataclass(frozen=True)
class Notation:
    """The decimal mark, and whether the other mark may stand between groups of three digits."""

    mark: Literal[".", ","]
    grouped: bool = False

    def plain(self, cell: str) -> str | None:
        """The cell with a decimal point and no groups, or None if it is in another notation."""
        other = "," if self.mark == "." else "."
        cell = cell.replace("−", "-")
        if re.fullmatch(_GROUPS.format(other if self.grouped else "", self.mark), cell):
            cell = re.sub(rf"[{other}'\u00a0\u202f]", "", cell)
        return None if other in cell else cell.replace(self.mark, ".")


def choose_notation(
    columns: Sequence[Column], lines: Sequence[int], requested: Literal["point", "comma"] | None
) -> Notation:
    """The notation that the cells show. 1,234 shows none: it may be 1.234 or 1234."""
    if requested is not None:
        return Notation("." if requested == "point" else ",", grouped=True)
    doubtful, decimal_comma = None, False
    for column in (column for column in columns if "," in column.joined):
        for line, cell in zip(lines, column.cells, strict=True):
            if "," not in cell or not is_numeric(cell):
                continue
            if "." in cell or cell.count(",") > 1:
                last = cell.rfind(",") > cell.rfind(".") >= 0
                return Notation("," if last else ".", grouped=True)
            if _MAYBE_THOUSANDS.fullmatch(cell):
                doubtful = doubtful or f"line {line}, {column}: {quoted(cell)}"
            else:
                decimal_comma = True
    if doubtful and not decimal_comma:
        raise InputError(
            f"{doubtful} may have a decimal comma or a comma between thousands; "
            "pass --decimal comma or --decimal point"
        )
    commas = sum(column.joined.count(",") for column in columns)
    points = sum(column.joined.count(".") for column in columns) if decimal_comma else 0
    return Notation("," if decimal_comma and commas >= points else ".")


def parse_column(column: Column, lines: Sequence[int], notation: Notation) -> NDArray[np.float64]:
    """The column's values, or an InputError that names the first cell without one."""
    swapped = column.joined if notation.mark == "." else column.joined.translate({44: 46, 46: 44})
    if _PLAIN_COLUMN.fullmatch(swapped):
        values = np.fromstring(swapped.replace(SEPARATOR, " "), sep=" ")
        if np.isfinite(values).all():
            return values
    places = (f"line {line}, {column}" for line in lines)
    cells = zip(column.cells, places, strict=True)
    return np.array([_parse_cell(cell, place, notation) for cell, place in cells])


def _parse_cell(cell: str, place: str, notation: Notation) -> float:
    plain = notation.plain(cell)
    if plain is None and is_numeric(cell):
        mark = "point" if notation.mark == "." else "comma"
        raise InputError(
            f"{place}: {quoted(cell)} does not fit the decimal {mark} of this table (--decimal)"
        )
    return parse_decimal(plain if plain is not None and is_numeric(cell) else cell, place)
