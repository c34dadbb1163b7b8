"""The checker for a separator. That for its absence is in `certificates`."""

from fractions import Fraction

from svmref.arithmetic.balls import Arithmetic
from svmref.arithmetic.rationals import rational
from svmref.errors import InvalidCertificate
from svmref.problems.program import Program
from svmref.verify.enclosure import require_terms
from svmref.verify.kkt import margins_of
from svmref.verify.scores import Expansion


def verify_separator(
    program: Program, w: Expansion, b: Fraction, arithmetic: Arithmetic
) -> Fraction:
    """A positive lower bound on every margin, or InvalidCertificate."""
    if b != 0 and not program.totals and not program.constant:
        raise InvalidCertificate("b is not 0, in a problem without bias")
    margins = margins_of(program, w.scores(program.points, arithmetic), b)
    require_terms(margins.lo <= 0, "row {} is not strictly on its own side")
    return rational(margins.min().lo)
