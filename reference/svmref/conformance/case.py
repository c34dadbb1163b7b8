"""What a case is, and how it talks to the implementation under test.

An implementation is up to four plain functions:

    fit(problem) -> Candidate
    multiclass(task) -> the predicted label of each row of task.Z
    kernel(k, X, Z) -> the matrix of k(x, z), one row for each x
    perceptron(task) -> PerceptronAnswer, or just (w, b)

A case never calls them itself. It calls a `Subject`, which turns whatever goes wrong into one of
the exceptions below.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmref.errors import InputError, NotConverged, SvmrefError, Undecided, Unsupported
from svmref.judge.verdict import Verdict
from svmref.kernels import Kernel
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

Part: TypeAlias = Literal["svm", "kernel", "perceptron"]
Status: TypeAlias = Literal[
    "pass", "fail", "inconclusive", "skipped", "not_converged", "error", "timeout"
]

PARTS: tuple[Part, ...] = ("svm", "kernel", "perceptron")

# On a case with this tag, a solver may honestly say NotConverged.
TERMINATION = "termination"


@dataclass(frozen=True)
class Settings:
    """The promise that the implementation makes; see `check`."""

    tol: float = 1e-3
    criterion: Literal["kkt", "gap", "decision"] | None = None
    precision: Literal["float32", "float64"] = "float64"


@dataclass(frozen=True, eq=False)
class MulticlassTask:
    """Train one C-SVC for each pair of labels, and let them vote on each row of Z.

    `labels` are integers, and `C` holds one cost for each row of X.
    """

    X: Any
    labels: NDArray[Any]
    C: NDArray[np.float64]
    kernel: Kernel
    Z: Any


@dataclass(frozen=True, eq=False)
class KernelTask:
    """Evaluate `kernel` on every pair of a row of X and a row of Z."""

    kernel: Kernel
    X: Any
    Z: Any


@dataclass(frozen=True, eq=False)
class PerceptronTask:
    """Run the perceptron from w = 0, b = 0 over the rows in order, for `passes` passes.

    On a mistake, y(w·x + b) ≤ 0: w += y·x, and b += y if `bias`. X is a float64 array or a scipy
    CSR matrix, and y is ±1. Stopping after a pass without a mistake changes nothing.
    """

    X: Any
    y: NDArray[Any]
    passes: int
    bias: bool = True


Task: TypeAlias = Problem | MulticlassTask | KernelTask | PerceptronTask


@dataclass(frozen=True, eq=False)
class PerceptronAnswer:
    """The final w and b, and if the implementation records it, the row of each mistake in order."""

    w: ArrayLike
    b: float = 0.0
    mistakes: tuple[int, ...] | None = None


class Misbehaved(SvmrefError):
    """The implementation gave no answer that could be judged. `details` is a traceback or a log."""

    status: Status = "error"
    cause = "misbehaved"

    def __init__(self, message: str = "", details: str = "") -> None:
        super().__init__(message)
        self.details = details


class Raised(Misbehaved):
    """It raised an exception, or replied with an error."""

    cause = "raised an exception"


class Crashed(Misbehaved):
    """Its process died."""

    cause = "crashed"


class TimedOut(Misbehaved):
    """It did not reply in time."""

    status: Status = "timeout"
    cause = "timed out"


class Garbage(Misbehaved):
    """Its reply has the wrong type, shape or syntax."""

    cause = "malformed reply"


class NotFinite(Misbehaved):
    """Its reply holds a NaN or an infinity."""

    cause = "returned NaN or infinity"


class ChangedInput(Misbehaved):
    """It wrote to the arrays that it was given."""

    cause = "changed its input"


class Subject(Protocol):
    """The implementation under test, as a case sees it.

    Replies are finite and have the right shapes. Every call, a candidate's `decision` too, may
    raise `Misbehaved`, `Unsupported` or `NotConverged`, and `fit` may raise `NotSeparable`.
    A `decision` stays callable until its case ends.
    """

    def fit(self, problem: Problem) -> Candidate: ...

    def multiclass(self, task: MulticlassTask) -> NDArray[np.float64]: ...

    def kernel(self, kernel: Kernel, X: Any, Z: Any) -> NDArray[np.float64]: ...

    def perceptron(self, task: PerceptronTask) -> PerceptronAnswer: ...


@dataclass(frozen=True, eq=False)
class Outcome:
    """A judge's finding.

    `message` explains it in full. `cause` is a short phrase without numbers, by which reports
    group failures. `excess` is measured / allowed, by which they sort them. `task` is the input
    that shows the failure, if that is not the case's own.
    """

    status: Status
    message: str = ""
    cause: str = ""
    excess: float = 0.0
    verdict: Verdict | None = None
    task: Task | None = None


@dataclass(frozen=True, eq=False)
class Case:
    """One question, the fault that it hunts, and its judge.

    `task()` builds the input, so that listing cases is cheap. `judge` deals with `NotSeparable`
    and lets the subject's other exceptions through. `since` is the first suite version to hold it.
    """

    id: str
    part: Part
    hunts: str
    task: Callable[[], Task]
    judge: Callable[[Subject, Settings], Outcome]
    tags: frozenset[str] = frozenset()
    since: int = 1


@dataclass(frozen=True, eq=False)
class Finding:
    """The end of a search: how many inputs had each status, and the smallest that failed."""

    counts: dict[Status, int]
    task: Task | None = None


def attempt(case: Case, subject: Subject, settings: Settings) -> Outcome:
    """Judge one case, giving each way of not answering an outcome of its own."""
    try:
        return case.judge(subject, settings)
    except Unsupported as error:
        return Outcome("skipped", str(error), cause="unsupported")
    except NotConverged as error:
        return Outcome("not_converged", str(error), cause="did not converge")
    except Misbehaved as error:
        message = f"{error}\n{error.details}".strip()
        return Outcome(error.status, message, cause=error.cause)
    except InputError as error:
        return Outcome("error", f"the reply cannot be judged: {error}", cause=Garbage.cause)
    except Undecided as error:
        return Outcome("inconclusive", str(error), cause="svmref could not decide")
