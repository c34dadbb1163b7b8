"""The checker for a separator. That for its absence is in `certificates`."""

from fractions import Fraction

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.rationals import rational
from svmref.errors import InvalidCertificate
from svmref.problems.problem import Problem
from svmref.verify.enclosure import require_rows
from svmref.verify.kkt import margins_of
from svmref.verify.scores import Expansion


def verify_separator(
    problem: Problem, w: Expansion, b: Fraction, arithmetic: Arithmetic
) -> Fraction:
    """A positive lower bound on every y_i·f(x_i), or InvalidCertificate."""
    if problem.bias == "none" and b != 0:
        raise InvalidCertificate("b is not 0, in a problem without bias")
    margins = margins_of(problem, w.scores(problem.points, arithmetic), b)
    require_rows(margins.lo <= 0, "row {} is not strictly on its own side")
    return rational(margins.min().lo)
