"""An SVM training problem."""

import math
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from scipy import sparse

from svmref.arithmetic.arrays import dense, frozen, number_array
from svmref.arithmetic.rationals import Array, Number, number, rational
from svmref.errors import InputError
from svmref.kernels import Kernel, Linear
from svmref.kernels.custom import require_kernel
from svmref.kernels.points import GramRows, Points, as_points, count, sparse_copy
from svmref.problems.labels import signs_and_classes

Bias: TypeAlias = Literal["free", "none", "penalized"]
Loss: TypeAlias = Literal["hinge", "squared_hinge"]

_LINEAR = Linear()
_MAX_SHOWN = 2000


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Problem:
    """Minimise ½‖w‖² + Σ C_i·loss(y_i f(x_i)), plus ½b² if the bias is penalised.

    f(x) = ⟨w, φ(x)⟩ + b = Σ α_i y_i K(x_i, x) + b. The loss of a margin m is max(0, 1 − m) or
    its square. C is one number or one a row; 0 ignores a row, and math.inf demands m ≥ 1.
    Of two labels the greater is +1. A float stands for the rational that it is.

    Attributes:
        X: a private copy: float64, Fractions where floats would round, CSR, sets or strings.
        y: the labels as integers ±1.
        classes: the given labels that stand for −1 and +1.
        costs: C, one a row.
        points: X in the canonical form that the kernel reads.
    """

    X: Any
    y: Array
    kernel: Kernel
    C: Any
    bias: Bias
    loss: Loss
    classes: tuple[Any, Any]
    costs: Array
    points: Points

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        kernel: Kernel = _LINEAR,
        C: Any = 1.0,
        bias: str = "free",
        loss: str = "hinge",
    ) -> None:
        kernel = require_kernel(kernel)
        require_choice("bias", bias, get_args(Bias))
        require_choice("loss", loss, get_args(Loss))
        points = as_points(kernel, X)
        n = count(points)
        if n == 0:
            raise InputError("X has no rows")
        signs, classes = signs_and_classes(y, n)
        C, costs = _costs(C, n)
        vars(self).update(X=_as_given(X, points), y=signs, kernel=kernel, C=C, bias=bias, loss=loss)
        vars(self).update(classes=classes, costs=costs, points=points)

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.y)

    @property
    def shift(self) -> Fraction:
        """The ε in (K + Kᵀ)/2 + εI of a precomputed kernel; 0 until the oracle sets it."""
        return self.points.shift if isinstance(self.points, GramRows) else Fraction(0)

    @property
    def is_hard(self) -> Array:
        """Which rows must reach margin 1: those with C = inf."""
        return np.asarray(self.costs == math.inf)

    @property
    def is_soft(self) -> Array:
        """Which rows pay for their loss: those with 0 < C < inf."""
        return np.asarray((self.costs > 0) & ~self.is_hard)

    @property
    def caps(self) -> Array:
        """The upper bound on each α: C under hinge loss; none under squared hinge, unless C = 0."""
        return self.costs if self.loss == "hinge" else np.where(self.costs > 0, math.inf, 0.0)

    def replace(self, **changes: Any) -> "Problem":
        """The same problem with some of X, y, kernel, C, bias and loss changed."""
        names = ("X", "y", "kernel", "C", "bias", "loss")
        for name in changes:
            require_choice("what is replaced", name, names)
        changed = Problem(**({name: getattr(self, name) for name in names} | changes))
        if "y" not in changes:
            vars(changed).update(classes=self.classes)
        if "X" not in changes and changed.kernel.domain == self.kernel.domain:
            vars(changed).update(points=self.points)
        return changed

    def shifted(self, shift: Number) -> "Problem":
        """The same problem with the precomputed kernel (K + Kᵀ)/2 + shift·I."""
        exact = rational(shift, "the shift")
        if exact == self.shift:
            return self
        if exact < 0 or not isinstance(self.points, GramRows):
            raise InputError("a shift must be at least 0, and only a precomputed kernel takes one")
        changed = copy(self)
        vars(changed).update(points=replace(self.points, shift=exact))
        return changed

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickling drops the arrays' read-only marks."""
        vars(self).update(
            {k: frozen(v) if isinstance(v, np.ndarray) else v for k, v in state.items()}
        )

    def __repr__(self) -> str:
        """Code that rebuilds a small problem, given the kernels, Fraction and inf."""
        X = self.X.toarray() if self._is_small_and_sparse else self.X
        if sparse.issparse(X) or np.size(X) > _MAX_SHOWN:
            data = f"<{self.n} rows>"
        else:
            data = f"{X.tolist() if isinstance(X, np.ndarray) else list(X)!r}, {self.y.tolist()}"
        per_row = isinstance(self.C, np.ndarray)
        C = repr(self.C) if not per_row else "..." if self.n > _MAX_SHOWN else self.C.tolist()
        options = f"kernel={self.kernel!r}, C={C}, bias={self.bias!r}, loss={self.loss!r}"
        return f"Problem({data}, {options})"

    @property
    def _is_small_and_sparse(self) -> bool:
        return isinstance(self.X, sparse.csr_array) and math.prod(self.X.shape) <= _MAX_SHOWN


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a `value` that is none of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; not {value!r:.60}")


def require_problem(problem: object) -> None:
    """Refuse anything but a Problem."""
    if not isinstance(problem, Problem):
        raise InputError(f"expected a Problem(X, y, ...), not a {type(problem).__name__}")


def _as_given(X: Any, points: Points) -> Any:
    if isinstance(points, GramRows):
        return points.matrix
    return sparse_copy(X, "X") if sparse.issparse(X) else points


def _costs(C: Any, n: int) -> tuple[Any, Array]:
    """C as given, and spread over the rows."""
    if isinstance(C, np.ndarray) and C.ndim == 0:
        C = C[()]
    if isinstance(C, str) or not hasattr(C, "__len__"):
        infinite = isinstance(C, float | np.floating) and bool(np.isposinf(C))
        C = math.inf if infinite else number(C, "C")
        if C < 0:
            raise InputError(f"C must be at least 0, not {C}")
        return C, frozen(np.repeat(number_array([C], "C", ndim=1, allow_inf=True), n))
    costs = number_array(dense(C), "C", ndim=1, allow_inf=True)
    if len(costs) != n:
        raise InputError(f"C has {len(costs)} values for {n} rows")
    if (costs < 0).any():
        row = int(np.argmax(costs < 0))
        raise InputError(f"C[{row}] must be at least 0, not {costs[row]}")
    return costs, costs
