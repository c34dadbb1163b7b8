"""From a data file and the shared options to a Problem."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Number
from svmref.cli.options import DataOptions, ProblemOptions, not_negative, number
from svmref.cli.output import warn
from svmref.cli.summary import data_fields, problem_fields
from svmref.errors import InputError
from svmref.formats.conventions import named_gamma, weighted_costs
from svmref.formats.data.dataset import Dataset, label_name
from svmref.formats.data.files import parse_data, read_data
from svmref.formats.data.labels import folded
from svmref.formats.data.tables.layout import TableOptions
from svmref.formats.digits import allowing_for_printing
from svmref.formats.numerals import is_decimal
from svmref.formats.text import quoted
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed
from svmref.problems.problem import Problem

EXAMPLE = """\
x1,x2,label
1,1,no
2,1,no
1,3,no
3,2,no
2,2,no
4,5,no
3,4,yes
5,3,yes
4,4,yes
5,6,yes
6,4,yes
3,6,yes
"""

_KERNEL_PARAMETERS = {
    "linear": (),
    "polynomial": ("gamma", "degree", "coef0"),
    "gaussian": ("gamma",),
    "precomputed": (),
}
_ALIASES = {"poly": "polynomial", "rbf": "gaussian"}


@dataclass(frozen=True)
class Posed:
    """A problem, the rows of the file that it is about, and the names of classes −1 and +1."""

    problem: Problem
    dataset: Dataset
    source: str
    classes: tuple[str, str]

    def fields(self) -> list[tuple[str, str]]:
        """What was read and what was chosen, for a summary."""
        positives = int((self.problem.y > 0).sum())
        sizes = (self.problem.n - positives, positives)
        sides = zip(self.classes, ("−1", "+1"), sizes, strict=True)
        classes = ", ".join(f"{name} is {sign} ({size:,})" for name, sign, size in sides)
        return [
            *data_fields(self.source, self.dataset),
            ("classes", classes),
            *problem_fields(self.problem),
        ]


def pose(path: Path | None, reading: DataOptions, posing: ProblemOptions) -> Posed:
    """The two-class problem on a file, or on the built-in example if there is none."""
    dataset = load(path, reading, precomputed=kernel_name(posing.kernel) == "precomputed")
    C, weights = not_negative(posing.cost, "-C"), class_weights(dataset, posing.weight)
    if posing.classes is not None and posing.positive is not None:
        raise InputError("give --classes or --positive, not both")
    if posing.positive is not None:
        positive = find_label(dataset, posing.positive, "--positive")
        _require_two_or_more(dataset)
        others = [label for label in dataset.classes if label != positive]
        negative = others[0] if len(others) == 1 else "the rest"
    else:
        negative, positive = _two_classes(dataset, posing.classes)
        kept = np.flatnonzero((dataset.labels == negative) | (dataset.labels == positive))
        dataset = _rows(dataset, kept, square=kernel_name(posing.kernel) == "precomputed")
    problem = Problem(
        dataset.X,
        np.where(dataset.labels == positive, 1, -1),
        kernel=_kernel(posing, dataset.X),
        C=weighted_costs(C, weights, dataset.labels) if weights else C,
        bias=posing.bias,
        loss=posing.loss,
    )
    source = "the built-in example" if path is None else str(path)
    names = (label_name(negative), label_name(positive))
    return Posed(allowing_for_printing(problem), dataset, source, names)


def load(path: Path | None, reading: DataOptions, *, precomputed: bool) -> Dataset:
    """The file's data, or the built-in example."""
    table: dict[str, Any] = vars(reading) | {"ignore": tuple(reading.ignore or ())}
    encoding = table.pop("encoding")
    if path is None:
        return parse_data(EXAMPLE, TableOptions(**table), precomputed=precomputed)
    return read_data(path, **table, encoding=encoding, precomputed=precomputed)


def kernel_name(given: str) -> str:
    """The kernel's own name, for a name or an alias in any letter case."""
    name = _ALIASES.get(given.lower(), given.lower())
    if name not in _KERNEL_PARAMETERS:
        why = " (it is not positive semidefinite)" if name == "sigmoid" else ""
        raise InputError(
            "--kernel must be linear, polynomial (poly), gaussian (rbf) or precomputed, "
            f"not {quoted(given)}{why}"
        )
    return name


def gamma_value(text: str, X: Any) -> Number:
    """The number that --gamma stands for."""
    return named_gamma(text, X) if text in ("auto", "scale") else number(text, "--gamma")


def class_weights(dataset: Dataset, pairs: list[str] | None) -> dict[Any, Number]:
    """The factor of C for each class that --weight names."""
    weights: dict[Any, Number] = {}
    for pair in pairs or ():
        name, equals, text = pair.rpartition("=")
        if not equals:
            raise InputError(f"--weight takes LABEL=NUMBER, as in -1=2.5, not {quoted(pair)}")
        label = find_label(dataset, name, "--weight")
        if label in weights:
            raise InputError(f"--weight names the class {quoted(name)} twice")
        weights[label] = not_negative(text, "--weight")
    return weights


def find_label(dataset: Dataset, name: str, option: str) -> Any:
    """The class that a user means: 1, +1 and 1.0 are one, and so are Spam and spam."""
    wanted = folded(name.strip())
    for label in dataset.classes:
        same_number = isinstance(label, float) and is_decimal(wanted) and float(wanted) == label
        if same_number or folded(label_name(label)) == wanted:
            return label
    raise InputError(f"{option}: there is no class {quoted(name)}; there are {_listed(dataset)}")


def _two_classes(dataset: Dataset, chosen: str | None) -> tuple[Any, Any]:
    """The negative class and the positive one."""
    _require_two_or_more(dataset)
    classes = dataset.classes
    if chosen is not None:
        classes = [find_label(dataset, name, "--classes") for name in chosen.split(",")]
        if len(classes) != 2 or classes[0] == classes[1]:
            raise InputError(f"--classes takes two different labels, not {quoted(chosen)}")
    if len(classes) > 2:
        first, second = map(label_name, classes[:2])
        where = f" in {dataset.label_column}" if dataset.label_column else ""
        raise InputError(
            f"an SVM separates two classes, but there are {len(classes):,} labels{where}: "
            f"{_listed(dataset)}. Keep two with --classes {first},{second}, or set one against "
            f"the rest with --positive {first}"
        )
    return classes[0], classes[1]


def _require_two_or_more(dataset: Dataset) -> None:
    if len(dataset.classes) < 2:
        only = quoted(label_name(dataset.classes[0]))
        raise InputError(f"every row has the label {only}, so there is one class; an SVM needs two")


def _listed(dataset: Dataset) -> str:
    """The first classes, each with the line on which it first occurs."""
    classes = dataset.classes
    shown = (
        f"{quoted(label_name(label))} (line {dataset.lines[np.argmax(dataset.labels == label)]})"
        for label in classes[:6]
    )
    return ", ".join(shown) + (", …" if len(classes) > 6 else "")


def _rows(dataset: Dataset, kept: Array, *, square: bool) -> Dataset:
    if len(kept) == len(dataset.labels):
        return dataset
    X: Any = dataset.X
    X = X[kept][:, kept] if square else X[kept]
    return replace(dataset, X=X, labels=dataset.labels[kept], lines=dataset.lines[kept])


def _kernel(posing: ProblemOptions, X: Any) -> Kernel:
    name = kernel_name(posing.kernel)
    for parameter in _KERNEL_PARAMETERS["polynomial"]:
        if getattr(posing, parameter) is not None and parameter not in _KERNEL_PARAMETERS[name]:
            warn(f"warning: --{parameter} has no effect on the {name} kernel")
    if name == "gaussian":
        return Gaussian(gamma_value("auto" if posing.gamma is None else posing.gamma, X))
    if name == "polynomial":
        return Polynomial(
            3 if posing.degree is None else posing.degree,
            gamma=1.0 if posing.gamma is None else gamma_value(posing.gamma, X),
            coef0=0.0 if posing.coef0 is None else number(posing.coef0, "--coef0"),
        )
    return Linear() if name == "linear" else Precomputed()
