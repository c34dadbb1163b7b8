"""Evidence that anyone can check without solving anything. Building one proves nothing."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from svmref.arithmetic.arrays import number_array
from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import Array, rational
from svmref.errors import InputError
from svmref.problems.problem import Problem, require_problem


@dataclass(frozen=True, eq=False)
class OptimumCertificate:
    """The claim that the optimum of `problem` lies in `objective`, with (α, b) as evidence.

    `alpha` is exact: float64 where that holds it, else Fractions. Under exact arithmetic the
    claim is that (α, b) is optimal and `objective` is the one point that it attains.
    """

    problem: Problem
    alpha: Array
    b: Fraction
    objective: Interval
    arithmetic: Arithmetic

    def __post_init__(self) -> None:
        if not isinstance(self.objective, Interval) or not isinstance(self.arithmetic, Arithmetic):
            raise InputError("a certificate's objective is an Interval, and it names an Arithmetic")
        object.__setattr__(self, "alpha", _one_a_row(self.alpha, "alpha", self.problem))
        object.__setattr__(self, "b", rational(self.b, "b"))


@dataclass(frozen=True, eq=False)
class OverlapCertificate:
    """The claim that the hard-margin rows of `problem` are not separable.

    The evidence is `weights` λ ≥ 0 with Σλ = 1, Σ λ_i y_i φ(x_i) = 0 and, with a bias,
    Σ λ_i y_i = 0: a point that the convex hulls of the two classes share.
    """

    problem: Problem
    weights: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", _one_a_row(self.weights, "weights", self.problem))


Certificate: TypeAlias = OptimumCertificate | OverlapCertificate


def _one_a_row(values: Any, name: str, problem: Problem) -> Array:
    require_problem(problem)
    array = number_array(values, name, ndim=1)
    if len(array) != problem.n:
        raise InputError(f"{name} has {len(array)} values for {problem.n} rows")
    return array
