"""From a data file and the shared options to the problem that they state."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from svmref.cli.datasets import (
    class_weights,
    find_label,
    load,
    only_rows,
    require_two_or_more,
    two_classes,
)
from svmref.cli.kernels import chosen_kernel, kernel_name
from svmref.cli.options import DataOptions, ProblemOptions, not_negative
from svmref.cli.summary import data_fields, problem_fields
from svmref.errors import InputError
from svmref.formats.conventions import weighted_costs
from svmref.formats.data.dataset import Dataset, label_name
from svmref.formats.digits import allowing_for_printing
from svmref.problems.problem import Problem


@dataclass(frozen=True)
class FileProblem:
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


def read_problem(path: Path | None, reading: DataOptions, options: ProblemOptions) -> FileProblem:
    """The two-class problem on a file, or on the built-in example if there is none."""
    dataset = load(path, reading, precomputed=kernel_name(options.kernel) == "precomputed")
    C, weights = not_negative(options.cost, "-C"), class_weights(dataset, options.weight)
    if options.classes is not None and options.positive is not None:
        raise InputError("give --classes or --positive, not both")
    if options.positive is not None:
        positive = find_label(dataset, options.positive, "--positive")
        require_two_or_more(dataset)
        others = [label for label in dataset.classes if label != positive]
        negative = others[0] if len(others) == 1 else "the rest"
    else:
        negative, positive = two_classes(dataset, options.classes)
        kept = np.flatnonzero((dataset.labels == negative) | (dataset.labels == positive))
        dataset = only_rows(dataset, kept, square=kernel_name(options.kernel) == "precomputed")
    problem = Problem(
        dataset.X,
        np.where(dataset.labels == positive, 1, -1),
        kernel=chosen_kernel(options, dataset),
        C=weighted_costs(C, weights, dataset.labels) if weights else C,
        bias=options.bias,
        loss=options.loss,
    )
    source = "the built-in example" if path is None else str(path)
    names = (label_name(negative), label_name(positive))
    return FileProblem(allowing_for_printing(problem), dataset, source, names)
