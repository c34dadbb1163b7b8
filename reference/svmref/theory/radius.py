"""The radius of a sample in a kernel's feature space."""

from fractions import Fraction

from svmref.arithmetic.rationals import to_fraction
from svmref.kernels.pairs import DiagonalPairs
from svmref.problems.problem import Problem


def largest_squared_norm(problem: Problem) -> Fraction:
    """R² = max K(x, x), exactly."""
    return to_fraction(problem.kernel.evaluate(DiagonalPairs(problem.points)).max())
