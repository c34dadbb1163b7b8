"""The same table of numbers, in each form in which users hold one."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array


class Form(NamedTuple):
    """`precision` is set where the form invites an estimator to compute in a lower one."""

    name: str
    table: Any
    precision: str | None = None


def dense_forms(table: Array) -> Iterator[Form]:
    """For a table of whole numbers, so that every form holds it exactly."""
    yield Form("a list", table.tolist())
    yield Form("in Fortran order", np.asfortranarray(table))
    yield Form("a strided view", np.repeat(np.repeat(table, 2, axis=0), 2, axis=1)[::2, 1::2])
    yield Form("a reversed view", table[::-1].copy()[::-1])
    yield Form("read-only", np.broadcast_to(table.copy(), table.shape))
    yield Form("big-endian", table.astype(table.dtype.newbyteorder(">")))
    yield Form("of int64", table.astype(np.int64))
    yield Form("of int8", table.astype(np.int8), "float32")
    yield Form("of float32", table.astype(np.float32), "float32")
    yield Form("of objects", table.astype(object))
    if find_spec("pandas"):
        yield Form("a data frame", frame(table))


def sparse_forms(table: Array) -> Iterator[Form]:
    """CSR comes first."""
    rows = sparse.csr_matrix(table)
    yield Form("a CSR matrix", rows.copy())
    yield Form("a CSR array", sparse.csr_array(table))
    yield Form("a CSC matrix", rows.tocsc())
    yield Form("a COO matrix", rows.tocoo())
    backwards = sparse.csr_matrix(table[:, ::-1])
    entries = (backwards.data, table.shape[1] - 1 - backwards.indices, backwards.indptr)
    yield Form("CSR with unsorted indices", sparse.csr_matrix(entries, shape=table.shape))
    full = sparse.csr_matrix(np.ones_like(table))
    full.data = table.ravel().copy()
    yield Form("CSR with stored zeros", full)
    rows.indices, rows.indptr = rows.indices.astype(np.int64), rows.indptr.astype(np.int64)
    yield Form("CSR with 64-bit indices", rows)


def frame(table: Array) -> Any:
    """A pandas data frame whose columns and index are not in rising order."""
    import pandas

    height, width = table.shape
    names = [f"x{width - column}" for column in range(width)]
    return pandas.DataFrame(table, columns=names, index=range(height, 0, -1))
