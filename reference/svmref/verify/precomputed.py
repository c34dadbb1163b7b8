"""Where the checker meets the rule on precomputed matrices. Every other kernel is PSD by design.

The proofs in `psd/` are loaded only for such a matrix: no other certificate rests on them.
"""

from svmref.arithmetic.interval import Interval, square_root
from svmref.arithmetic.rationals import Array
from svmref.errors import InvalidCertificate
from svmref.problems.program import Program


def require_psd(program: Program) -> None:
    """Duality needs a positive semidefinite kernel."""
    if program.kernel.domain == "gram":
        from svmref.verify.psd.shift import require_legal_kernel

        require_legal_kernel(program)


def require_harmless_shift(program: Program, alpha: Array) -> None:
    """A result must be about the matrix as given, not about its repair."""
    if program.kernel.domain == "gram":
        from svmref.verify.psd.shift import hangs_on_shift

        if hangs_on_shift(program, alpha):
            raise InvalidCertificate("the answer may hold only because of the shift")


def with_or_without_shift(norm: Interval, program: Program, alpha: Array) -> Interval:
    """An enclosure of ‖w‖, widened down to what is left without the shift. That can be far less."""
    if program.kernel.domain != "gram":
        return norm
    from svmref.verify.psd.shift import norm_from_shift

    added = norm_from_shift(program, alpha)
    return Interval(square_root(max(norm.lo**2 - added, 0)).lo, norm.hi) if added else norm
