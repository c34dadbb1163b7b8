"""What an implementation can be asked besides a problem, and answers besides a Candidate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmref.kernels import Kernel
from svmref.kernels.custom import require_kernel
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation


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

    def __post_init__(self) -> None:
        vars(self).update(kernel=require_kernel(self.kernel))


@dataclass(frozen=True, eq=False)
class KernelTask:
    """Evaluate `kernel` on every pair of a row of X and a row of Z."""

    kernel: Kernel
    X: Any
    Z: Any

    def __post_init__(self) -> None:
        vars(self).update(kernel=require_kernel(self.kernel))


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


@dataclass(frozen=True, eq=False)
class EstimatorTask:
    """Try one `promise` of scikit-learn's contract on an estimator with these `parameters`.

    `family` is the scikit-learn class that it must resemble. It is fitted on X, y and the sample
    `weights`, and asked about Z. Labels are 0, 1, …, and `class_weight` may list one for each.
    """

    family: str
    promise: str
    parameters: dict[str, Any]
    X: Any
    y: Any
    Z: Any
    weights: Any = None


Task: TypeAlias = Formulation | MulticlassTask | KernelTask | PerceptronTask | EstimatorTask


@dataclass(frozen=True, eq=False)
class PerceptronAnswer:
    """The final w and b, and if the implementation records it, the row of each mistake in order."""

    w: ArrayLike
    b: float = 0.0
    mistakes: tuple[int, ...] | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Predictor(Candidate):
    """A `Candidate` that also offers what its users call. A function may return one instead.

    Attributes:
        labels: from a batch of points to the labels that the model predicts, as ±1.
        reloaded: from a batch of points to their scores, by a model that was saved and loaded.
    """

    labels: Callable[[Any], Any] | None = None
    reloaded: Callable[[Any], Any] | None = None
