"""Somebody's answer to a problem."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from svmref.arithmetic.display import brief_repr
from svmref.errors import InputError


@dataclass(frozen=True, kw_only=True, eq=False)
class Candidate:
    """A trained model f(x) = Σ c_i K(x_i, x) + b as LIBSVM saves it, in any of its forms.

    Every form that is given is judged, and they must agree with each other. The values are
    read by `check`, which knows the problem: it refuses wrong shapes and fails NaN.

    Attributes:
        alpha: α = |c| ≥ 0, one for each training row. Regression has two: first all those
            that raise f, then all that lower it.
        b: the bias. It may be left out where it is 0 (no bias) or Σ c_i (penalised).
        w: the weight vector, for the linear kernel.
        decision: a function from a batch of points to their scores f(x).
        support_vectors: the rows with c ≠ 0, for a solver that does not tell their numbers.
        dual_coef: c for each of those support vectors; without them, for each training row.
            In classification c is α·y.
    """

    alpha: Any = None
    b: Any = None
    w: Any = None
    decision: Callable[[Any], Any] | None = None
    support_vectors: Any = None
    dual_coef: Any = None

    __repr__ = brief_repr

    def __post_init__(self) -> None:
        if self.support_vectors is not None and self.dual_coef is None:
            raise InputError("a Candidate takes support_vectors only together with dual_coef")
        if all(form is None for form in (self.alpha, self.w, self.decision, self.dual_coef)):
            raise InputError("a Candidate needs alpha, dual_coef, w or decision")
        if self.decision is not None and not callable(self.decision):
            raise InputError("a Candidate's decision must be a function from points to scores")
