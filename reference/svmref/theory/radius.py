"""The radius of a sample in a kernel's feature space."""

from fractions import Fraction

import numpy as np
from flint import ctx

from svmref.arithmetic.rationals import to_fraction
from svmref.kernels.pairs import BallPairs, ExactPairs
from svmref.kernels.points import take
from svmref.problems.problem import Problem
from svmref.theory.reals import PRECISIONS


def largest_squared_norm(problem: Problem) -> Fraction:
    """R² = max K(x, x): exact for a rational kernel, else rounded up."""

    def squared_norm(row: int) -> Fraction:
        x = take(problem.points, np.array([row]))
        if problem.kernel.is_rational:
            return to_fraction(problem.kernel.evaluate(ExactPairs(x, x)).item())
        with ctx.workprec(PRECISIONS[0]):
            value = problem.kernel.evaluate(BallPairs(ExactPairs(x, x))).item()
            return to_fraction(value.upper().fmpq())

    return max(map(squared_norm, range(problem.n)))
