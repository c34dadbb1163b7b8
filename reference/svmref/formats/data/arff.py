"""Weka's ARFF, read by scipy. Its columns get their roles as a table's do."""

import html
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmref.errors import InputError
from svmref.formats.data.dataset import Dataset
from svmref.formats.data.labels import LABEL_NAMES
from svmref.formats.data.options import TableOptions
from svmref.formats.data.tables.columns import SEPARATOR, Column
from svmref.formats.data.tables.reader import dataset_of
from svmref.formats.text import counted, quoted

_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")


def looks_like_arff(lines: Sequence[str]) -> bool:
    """Whether the first line that is no comment declares a relation."""
    return next(filter(_is_filled, lines), "").lstrip().lower().startswith("@relation")


def parse_arff(lines: Sequence[str], options: TableOptions) -> Dataset:
    """As in Weka, the label is the last attribute, unless another is named as the label."""
    if (options.header, options.delimiter, options.decimal) != (None, None, None):
        raise InputError("it is an ARFF file; --header, --delimiter and --decimal are for tables")
    filled = {n: line.strip() for n, line in enumerate(lines, start=1) if _is_filled(line)}
    start = next((n for n, line in filled.items() if line.lower() == "@data"), len(lines))
    rows = {number: line for number, line in filled.items() if number > start}
    if not rows:
        raise InputError("it is an ARFF file with no rows below @data")
    header = [line for number, line in filled.items() if number <= start]
    _require_full_rows(rows, sum(line.lower().startswith("@attribute") for line in header))
    records = _records(header, rows)
    columns = [_column(j, name, records[name]) for j, name in enumerate(records.dtype.names, 1)]
    is_named = any(column.name.casefold() in LABEL_NAMES for column in columns)
    takes_last = options.label is None and not is_named and options.task != "one_class"
    settled = replace(options, decimal="point", label="last" if takes_last else options.label)
    dataset = replace(dataset_of(columns, list(rows), settled, "ARFF"), format="arff")
    return replace(dataset, label_column=f"{columns[-1]}, the last") if takes_last else dataset


def _is_filled(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "%")


def _require_full_rows(rows: dict[int, str], width: int) -> None:
    """scipy would drop a surplus value without a word."""
    for number, line in rows.items():
        if line.startswith("{"):
            raise InputError(f"line {number}: sparse ARFF is not read; save it in LIBSVM format")
        if (count := len(re.split(r"\s*[,\t]\s*", _QUOTED.sub("x", line)))) != width:
            values = counted(count, "value")
            raise InputError(f"line {number} has {values} for {counted(width, 'attribute')}")


def _records(header: Sequence[str], rows: dict[int, str]) -> Any:
    from scipy.io.arff import loadarff  # slow to import, and rarely needed

    # scipy takes only ASCII words, and no space beside a comma.
    text = re.sub(r" *, *", ",", "\n".join([*header, *rows.values()]))
    stream = io.StringIO(text.encode("ascii", "xmlcharrefreplace").decode())
    try:
        return loadarff(stream)[0]
    except Exception as error:  # scipy's errors for a bad file share no narrower base
        read = stream.getvalue().count("\n", 0, stream.tell() - 1) - len(header)
        place = f"line {list(rows)[read]}: " if read >= 0 else ""
        raise InputError(f"{place}it cannot be read as ARFF: {quoted(str(error))}") from None


def _column(position: int, name: str, values: Any) -> Column:
    name = html.unescape(name)
    if values.dtype.kind == "f" and np.isfinite(values).all():
        return Column(position, name, numbers=values)
    return Column(position, name, html.unescape(SEPARATOR.join(values.astype(str).tolist())))
