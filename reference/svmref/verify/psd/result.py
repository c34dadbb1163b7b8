"""What is established about a matrix."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from svmref.arithmetic.elimination import Factorisation, Vector


@dataclass(frozen=True, eq=False, repr=False)
class PsdResult:
    """What `check_psd` established. It is true for "psd" and "rounding".

    - "psd": K is symmetric and PSD. `factorisation` is None where a verified Cholesky showed it.
    - "rounding": (K + Kᵀ)/2 + `shift`·I is PSD, and `shift` and any asymmetry are within rounding.
      K itself may or may not be PSD; a `witness` or a `pair` shows that it is not.
    - "indefinite": `value` = vᵀKv < 0 for v = `witness`, by more than rounding explains.
    - "asymmetric": K_ij and K_ji differ by more than rounding at `pair` = (i, j).
    - "undecided": floats cannot tell, and exact work ran out of its budget.
    """

    status: Literal["psd", "rounding", "indefinite", "asymmetric", "undecided"]
    factorisation: Factorisation | None = None
    witness: Vector | None = None
    value: Fraction | None = None
    pair: tuple[int, int] | None = None
    shift: Fraction = Fraction(0)

    def __bool__(self) -> bool:
        return self.status in ("psd", "rounding")

    def __repr__(self) -> str:
        sizes = (("vᵀKv", self.value), ("shift", self.shift))
        shown = "".join(f", {name} ≈ {_decimal(size):.3g}" for name, size in sizes if size)
        return f"<PsdResult {self.status!r}: {self}{shown}>"

    def __str__(self) -> str:
        if self.status == "psd" and self.factorisation is not None:
            return f"positive semidefinite: exact factorisation of rank {self.factorisation.rank}"
        if self.status == "psd":
            return "positive semidefinite: verified Cholesky factorisation"
        if self.status == "rounding":
            return "symmetric and positive semidefinite up to rounding"
        if self.status == "asymmetric" and self.pair is not None:
            return "not symmetric: K[{0}, {1}] differs from K[{1}, {0}]".format(*self.pair)
        if self.status == "indefinite":
            return "not positive semidefinite: the witness v has vᵀKv < 0"
        return "undecided: too near singular for floats, and too large for exact arithmetic"


def _decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator
