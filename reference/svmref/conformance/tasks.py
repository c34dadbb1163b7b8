"""What an implementation can be asked besides a problem, and the perceptron's answer."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmref.kernels import Kernel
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


Task: TypeAlias = Formulation | MulticlassTask | KernelTask | PerceptronTask


@dataclass(frozen=True, eq=False)
class PerceptronAnswer:
    """The final w and b, and if the implementation records it, the row of each mistake in order."""

    w: ArrayLike
    b: float = 0.0
    mistakes: tuple[int, ...] | None = None
