"""The models that LIBLINEAR's `train` writes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmref.errors import InputError
from svmref.formats.libsvm.header import (
    cannot_judge,
    leading_numbers,
    require_line_count,
    split_header,
)
from svmref.formats.text import Line, counted, quoted
from svmref.problems.problem import Loss

_KEYWORDS = ("solver_type", "nr_class", "label", "nr_feature", "bias", "rho")
_LOSSES: dict[str, Loss] = {
    "L2R_L2LOSS_SVC_DUAL": "squared_hinge",
    "L2R_L2LOSS_SVC": "squared_hinge",
    "L2R_L1LOSS_SVC_DUAL": "hinge",
}
_OTHER_KINDS = {
    "_LR": "logistic regression",
    "_SVR": "regression",
    "L1R_": "L1-regularised",
    "MCSVM_CS": "Crammer–Singer",
    "ONECLASS": "one-class",
}


@dataclass(frozen=True, kw_only=True, eq=False)
class LiblinearModel:
    """One machine for each column of `weights`: that label against the rest.

    Two labels share one column. Row j is feature j + 1. With `bias` ≥ 0 there is one more row,
    the weight of a constant feature of that value.
    """

    loss: Loss
    labels: tuple[int, ...]
    bias: float
    weights: NDArray[np.float64]


def parse_liblinear_model(lines: Sequence[Line]) -> LiblinearModel:
    """The model in these lines. One that is no L2-regularised SVM classifier is refused."""
    header, body = split_header(lines, _KEYWORDS, "w")
    if (solver := header.word("solver_type")) not in _LOSSES:
        kind = next((kind for part, kind in _OTHER_KINDS.items() if part in solver), "unknown")
        what = f"a model of solver_type {quoted(solver)} ({kind})"
        raise cannot_judge(what, "L2-regularised SVM classifiers (-s 1, 2 and 3)")
    labels = header.labels()
    [features], [bias] = header.integers("nr_feature", 1), header.numbers("bias", 1)
    require_line_count(body, features + (bias >= 0), "weights")
    machines = 1 if len(labels) == 2 else len(labels)
    weights = np.array([_weights(line, machines) for line in body]).reshape(len(body), machines)
    return LiblinearModel(loss=_LOSSES[solver], labels=labels, bias=bias, weights=weights)


def _weights(line: Line, machines: int) -> list[float]:
    weights, rest = leading_numbers(line, machines)
    if rest:
        raise InputError(f"line {line.number}: expected only {counted(machines, 'number')}")
    return weights
