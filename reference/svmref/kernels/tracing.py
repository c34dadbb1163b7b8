"""A user's subclass of `Kernel`, as a formula in other kernels.

Its `evaluate` is run once on kernels in place of matrices: `pairs.inner()` is `Linear()`, and + and
* are the closure operations. What comes out is the same formula, and is PSD on any data.
"""

from typing import Any

from svmref.arithmetic.rationals import Number, rational
from svmref.errors import InputError
from svmref.kernels.expressions import Kernel
from svmref.kernels.standard import Gaussian, Linear, Precomputed


class _Symbols:
    """The primitives of `Pairs`, as kernels."""

    inner, gaussian, precomputed = Linear, Gaussian, Precomputed

    def constant(self, value: Number) -> Number:
        return rational(value)


def formula_of(kernel: Kernel, way_forward: str) -> Kernel:
    """The formula, or an InputError that names the kernel and the way forward."""
    symbols: Any = _Symbols()
    try:
        for method in ("__call__", "enclose", "gram", "exact_gram"):
            if getattr(type(kernel), method) is not getattr(Kernel, method):
                raise InputError(f"it overrides {method}")
        formula = kernel.evaluate(symbols)
        formula = formula if isinstance(formula, Kernel) else 0 * Linear() + formula
        if formula.domain != kernel.domain:
            raise InputError(f"its formula is not one on {kernel.domain}")
    except Exception as error:  # the user's code may raise anything
        raise InputError(
            f"the kernel {type(kernel).__name__} cannot be shown positive semidefinite: evaluate "
            "may only add and multiply inner(), gaussian(), precomputed() and constants ≥ 0; "
            f"to use it, {way_forward}"
        ) from error
    return formula
