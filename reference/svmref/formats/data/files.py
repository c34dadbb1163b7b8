"""Reading a data file of any supported format."""

from collections.abc import Sequence
from typing import Literal

from svmref.errors import InputError
from svmref.formats.data.dataset import Dataset
from svmref.formats.data.labelled_text import looks_like_prose
from svmref.formats.data.libsvm_data import looks_like_libsvm, parse_libsvm_data
from svmref.formats.data.tables.layout import TableOptions
from svmref.formats.data.tables.reader import parse_table
from svmref.formats.text import FilePath, filled_lines, read_text, reading


def read_data(
    path: FilePath,
    *,
    label: str | None = None,
    ignore: Sequence[str] = (),
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    encoding: str | None = None,
    precomputed: bool = False,
) -> Dataset:
    """Read LIBSVM format or a table such as CSV; the content tells which.

    The options settle what a table leaves in doubt, and an InputError names the one that is needed.
    `label` and `ignore` take column names, numbers from 1, "first" or "last". With `precomputed`,
    the rows are those of a kernel matrix.
    """
    options = TableOptions(label, tuple(ignore), header, delimiter, decimal)
    with reading(path):
        return parse_data(read_text(path, encoding=encoding), options, precomputed=precomputed)


def parse_data(
    text: str, options: TableOptions | None = None, *, precomputed: bool = False
) -> Dataset:
    """The data in a file's text."""
    lines = filled_lines(text)
    options = options or TableOptions()
    if not lines:
        raise InputError("it is empty")
    if lines[0].text.startswith(("svm_type ", "solver_type ", "{")):
        raise InputError("it looks like a model or a certificate, not like data")
    if options.delimiter is None and looks_like_libsvm(lines):
        if options != TableOptions():
            raise InputError(
                "it is in LIBSVM format, where the label comes first and no column has a name; "
                "--label, --ignore, --header and --decimal are for tables"
            )
        return parse_libsvm_data(lines, precomputed=precomputed)
    try:
        dataset = parse_table(text, lines, options)
    except InputError:
        if looks_like_prose(lines):
            raise InputError(
                "it holds text, not numbers. Turn labelled text into features first, in Python: "
                "svmref.formats.read_labelled_text reads it, and svmref.learning has tf-idf"
            ) from None
        raise
    rows, columns = dataset.X.shape
    if precomputed and rows != columns:
        raise InputError(f"a kernel matrix must be square, but this one is {rows} by {columns}")
    return dataset
