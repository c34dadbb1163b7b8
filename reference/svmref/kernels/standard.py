"""The kernels on vectors, and the kernel that is given as a matrix."""

from dataclasses import dataclass

from svmref.arithmetic.rationals import Number
from svmref.kernels.expressions import Kernel, plus, power, times
from svmref.kernels.pairs import Matrix, Pairs
from svmref.kernels.points import Domain


@dataclass(frozen=True)
class Linear(Kernel):
    """⟨x, z⟩."""

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        return pairs.inner()


@dataclass(frozen=True)
class Polynomial(Kernel):
    """(gamma·⟨x, z⟩ + coef0)^degree, with an integer degree ≥ 1, gamma > 0 and coef0 ≥ 0."""

    degree: int
    gamma: Number = 1.0
    coef0: Number = 0.0

    def __post_init__(self) -> None:
        self._keep_count("degree")
        self._keep_constant("gamma", positive=True)
        self._keep_constant("coef0")
        self._check_expression()

    @property
    def total_degree(self) -> int:
        return self.degree

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        scaled = times(pairs.constant(self.gamma), pairs.inner())
        return power(plus(scaled, pairs.constant(self.coef0)), self.degree)


@dataclass(frozen=True)
class Gaussian(Kernel):
    """exp(−gamma·‖x − z‖²), with gamma > 0."""

    gamma: Number

    def __post_init__(self) -> None:
        self._keep_constant("gamma", positive=True)

    @property
    def is_rational(self) -> bool:
        return False

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        return pairs.gaussian(self.gamma)


@dataclass(frozen=True)
class Precomputed(Kernel):
    """X is the Gram matrix. A fresh point is its row of values against the training points."""

    @property
    def domain(self) -> Domain:
        return "gram"

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        return pairs.precomputed()
