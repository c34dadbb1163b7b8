"""The functions under test."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from svmref.conformance.case import Part
from svmref.conformance.tasks import Task
from svmref.errors import InputError

FUNCTIONS = ("fit", "multiclass", "kernel", "perceptron")


@dataclass(frozen=True)
class Implementation:
    """Any of the four functions that the suite can test, and a name for reports.

    `fit(problem)` returns a `Candidate`, `multiclass(task)` the predicted labels,
    `kernel(k, X, Z)` a matrix, and `perceptron(task)` a `PerceptronAnswer` or (w, b).
    `recipe(task)` may give the library's own call for a task, which reports show with a failure.
    `source` is the call of `load_adapter` that made it, for tests that can be pasted.
    """

    fit: Callable[..., Any] | None = None
    multiclass: Callable[..., Any] | None = None
    kernel: Callable[..., Any] | None = None
    perceptron: Callable[..., Any] | None = None
    name: str = ""
    recipe: Callable[[Task], str] | None = None
    source: str = ""

    def __post_init__(self) -> None:
        for role in FUNCTIONS:
            function = getattr(self, role)
            if function is not None and not callable(function):
                raise InputError(f"{role} must be a function, not {type(function).__name__}")
        if not self.parts:
            raise InputError("nothing to test: give fit, multiclass, kernel or perceptron")

    @property
    def parts(self) -> tuple[Part, ...]:
        """The parts of the suite that it can take."""
        given: dict[Part, bool] = {
            "svm": self.fit is not None or self.multiclass is not None,
            "kernel": self.kernel is not None,
            "perceptron": self.perceptron is not None,
        }
        return tuple(part for part, is_given in given.items() if is_given)


def gathered(fit: Callable[..., Any] | Implementation | None, **others: Any) -> Implementation:
    """One implementation from the arguments of `run_suite`, whose first may be a whole one."""
    given = {role: function for role, function in others.items() if function is not None}
    if isinstance(fit, Implementation):
        return Implementation(**{**vars(fit), **given})
    return Implementation(fit=fit, **given)
