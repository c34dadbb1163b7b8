"""The models that `svm-train` writes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from svmref.errors import InputError
from svmref.formats.libsvm.header import (
    Header,
    cannot_judge,
    leading_numbers,
    require_line_count,
    split_header,
)
from svmref.formats.sparse_rows import parse_sparse_rows
from svmref.formats.text import Line, quoted

_KEYWORDS = (
    *("svm_type", "kernel_type", "degree", "gamma", "coef0", "nr_class", "total_sv", "rho"),
    *("label", "probA", "probB", "prob_density_marks", "nr_sv"),
)
_OTHER_TYPES = {
    "nu_svc": "a ν-SVC model (nu_svc)",
    "one_class": "a one-class model (one_class)",
    "epsilon_svr": "a regression model (epsilon_svr)",
    "nu_svr": "a regression model (nu_svr)",
}
_KERNEL_PARAMETERS = {
    "linear": (),
    "polynomial": ("degree", "gamma", "coef0"),
    "rbf": ("gamma",),
    "precomputed": (),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class LibsvmModel:
    """A C-SVC model: one machine f = Σ coefficient·K(vector, x) − rho for each pair of labels.

    The vectors are grouped by label, `counts` of each; column j of `vectors` is feature index j.
    `coefficients` has a row for each other label and a column for each vector.
    """

    kernel_type: str
    parameters: dict[str, float]
    labels: tuple[int, ...]
    counts: tuple[int, ...]
    rho: NDArray[np.float64]
    coefficients: NDArray[np.float64]
    vectors: "csr_array[np.float64, tuple[int, int]]"
    lines: tuple[int, ...]


def parse_libsvm_model(lines: Sequence[Line]) -> LibsvmModel:
    """The model in these lines. One of another type than C-SVC is refused."""
    header, body = split_header(lines, _KEYWORDS, "SV")
    if (kind := header.word("svm_type")) != "c_svc":
        what = _OTHER_TYPES.get(kind, f"a model of the unknown svm_type {quoted(kind)}")
        raise cannot_judge(what, "C-SVC classifiers (svm-train -s 0)")
    parameters = _kernel_parameters(header)
    labels = header.labels()
    k = len(labels)
    counts, [total] = header.integers("nr_sv", k), header.integers("total_sv", 1)
    if sum(counts) != total:
        raise InputError(f"{header.place('nr_sv')}: the counts do not add up to total_sv, {total}")
    rho = header.numbers("rho", k * (k - 1) // 2)
    require_line_count(body, total, "support vectors")
    rows = [leading_numbers(line, k - 1) for line in body]
    numbers = tuple(line.number for line in body)
    return LibsvmModel(
        kernel_type=header.word("kernel_type"),
        parameters=parameters,
        labels=labels,
        counts=tuple(counts),
        rho=np.array(rho),
        coefficients=np.array([row[0] for row in rows]).reshape(total, k - 1).T,
        vectors=parse_sparse_rows([Line(n, row[1]) for n, row in zip(numbers, rows, strict=True)]),
        lines=numbers,
    )


def _kernel_parameters(header: Header) -> dict[str, float]:
    kernel = header.word("kernel_type")
    if kernel not in _KERNEL_PARAMETERS:
        why = ", which is not positive semidefinite" if kernel == "sigmoid" else ""
        what = f"a model with the kernel {quoted(kernel)}{why}"
        raise cannot_judge(what, "the linear, polynomial, rbf and precomputed kernels")
    return {
        name: header.integers(name, 1)[0] if name == "degree" else header.numbers(name, 1)[0]
        for name in _KERNEL_PARAMETERS[kernel]
    }
