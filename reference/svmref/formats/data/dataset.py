"""What a data file holds, whatever its format."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from svmref.arithmetic.display import brief
from svmref.formats.numerals import shortest
from svmref.formats.text import counted

Matrix: TypeAlias = "NDArray[np.float64] | csr_array[np.float64, tuple[int, int]]"
Task: TypeAlias = Literal["classification", "regression", "one_class"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """Rows of features with their labels, and how the file was understood.

    `labels` are floats or strings, and all 1 in a table that has none. `lines` has each row's line
    in the file. `first_index` is the LIBSVM feature index of column 0, and `serials` are the `0:i`
    of precomputed rows. `notes` tell every choice that the reader made.
    """

    X: Matrix
    labels: NDArray[Any]
    lines: NDArray[np.int64]
    format: Literal["libsvm", "table", "arff"]
    label_column: str | None = None
    feature_names: tuple[str, ...] | None = None
    first_index: int = 1
    serials: NDArray[np.float64] | None = None
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        rows, features = self.X.shape
        size = f"{counted(rows, 'row')}, {counted(features, 'feature')}"
        return f"<Dataset: {size}, labels {brief(self.classes)}>"

    @property
    def classes(self) -> list[Any]:
        """The distinct labels in rising order; letter case plays no part in it."""
        distinct: list[Any] = np.unique(self.labels).tolist()
        return sorted(distinct, key=lambda v: v.casefold() if isinstance(v, str) else v)


def label_name(label: Any) -> str:
    """A label as its user would write it."""
    return shortest(label) if isinstance(label, float) else str(label)
