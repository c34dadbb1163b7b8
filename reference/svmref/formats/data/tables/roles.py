"""Which column is the label, and which are row numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmref.errors import InputError
from svmref.formats.data.labels import LABEL_NAMES
from svmref.formats.data.tables.cells import is_missing, is_numeric, is_word, rough_value
from svmref.formats.data.tables.columns import Column
from svmref.formats.text import quoted

_MOST_CLASSES = 100
_ROW_NAMES = frozenset({"id", "index", "unnamed: 0"})


@dataclass(frozen=True)
class _Profile:
    """A column that could be the label: its few distinct values, as numbers where they are."""

    column: Column
    values: frozenset[float | str]
    at_edge: bool

    @property
    def is_text(self) -> bool:
        return all(isinstance(value, str) for value in self.values)


def find_column(columns: Sequence[Column], wanted: str, option: str) -> Column:
    """The column of that name, else at that position from 1, or the first or last."""
    named = [column for column in columns if column.name == wanted] or [
        column for column in columns if column.name.casefold() == wanted.strip().casefold()
    ]
    if len(named) > 1:
        raise InputError(f"{option}: {_listed(named)} have the same name; give the number of one")
    places = {str(column.position): column for column in columns}
    places |= {"first": columns[0], "last": columns[-1]}
    if named or wanted in places:
        return named[0] if named else places[wanted]
    raise InputError(
        f"{option}: there is no column {quoted(wanted)}; the file has {_listed(columns)}"
    )


def is_row_names(column: Column, *, has_header: bool) -> bool:
    """Whether the column is an id, or a data frame's index, with another value in every row."""
    unnamed_first = has_header and column.position == 1 and not column.name
    if not unnamed_first and column.name.casefold() not in _ROW_NAMES:
        return False
    cells = column.cells
    measured = any(is_numeric(cell) and not cell.isdigit() for cell in cells)
    return len(set(cells)) == len(cells) and not measured


def choose_label(columns: Sequence[Column]) -> tuple[Column, str]:
    """The column that is named as the label, else the evident one; and the reason."""
    named = [c for c in columns if c.name.casefold() == "label"] or [
        c for c in columns if c.name.casefold() in LABEL_NAMES
    ]
    if named:
        return _only(named, "by its name")
    edges = (columns[0].position, columns[-1].position)
    profiles = [p for column in columns if (p := _profile(column, column.position in edges))]
    if texts := [p.column for p in profiles if p.is_text]:
        return _only(texts, "the only one with classes in words")
    coordinates = len(columns) > 2 and any(c.name.casefold() == "x" for c in columns)
    if not coordinates and (ys := [p.column for p in profiles if p.column.name.casefold() == "y"]):
        return _only(ys, "by its name")
    return _evident(profiles)


def holds_words(column: Column) -> bool:
    """Whether at least half of the column's first cells are words."""
    sample = column.joined.split("\0", 200)[:200]
    return 2 * sum(map(is_word, sample)) >= len(sample)


def _evident(profiles: Sequence[_Profile]) -> tuple[Column, str]:
    binary = [p for p in profiles if len(p.values) == 2]
    edges = [p for p in profiles if p.at_edge]
    if len(binary) == 1 and (binary[0].at_edge or not edges):
        return binary[0].column, "the only one with two whole numbers"
    signs = [p for p in binary if p.values == {-1, 1}]
    indicators = [p for p in binary if p.values == {0, 1}]
    if len(signs) == 1 and signs[0].at_edge and 1 < len(indicators) == len(binary) - 1:
        return signs[0].column, "the only one with −1 and +1"
    if not binary and len(edges) == 1:
        return edges[0].column, "the only first or last one with a few whole numbers"
    rivals = [p.column for p in profiles if p in binary or p in edges]
    raise _ask(rivals if len(rivals) > 1 else [])


def _profile(column: Column, at_edge: bool) -> _Profile | None:
    """None unless the column holds words or whole numbers: two, or a few that repeat."""
    if len(set(column.joined.split("\0", 1000)[:1000])) > 3 * _MOST_CLASSES:
        return None
    cells = column.cells
    values = frozenset(rough_value(cell) for cell in set(cells) if not is_missing(cell))
    whole = all(isinstance(value, str) or value.is_integer() for value in values)
    wordy = all(isinstance(value, str) for value in values)
    few = 2 < len(values) <= min(_MOST_CLASSES, len(cells) - 1 if wordy else len(cells) // 2)
    if (whole and (few or len(values) == 2)) or (wordy and len(values) == 1):
        return _Profile(column, values, at_edge)
    return None


def _only(columns: Sequence[Column], reason: str) -> tuple[Column, str]:
    if len(columns) > 1:
        raise _ask(columns)
    return columns[0], reason


def _ask(rivals: Sequence[Column]) -> InputError:
    doubt = "no column is evidently the label"
    if rivals:
        doubt = f"the label could be any of {_listed(rivals)}"
    return InputError(f"{doubt}; choose with --label NAME, a number from 1, first or last")


def _listed(columns: Sequence[Column]) -> str:
    shown = ", ".join(map(str, columns[:8]))
    return shown + (f" and {len(columns) - 8:,} more" if len(columns) > 8 else "")
