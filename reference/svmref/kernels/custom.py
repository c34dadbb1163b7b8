"""What may be given as a kernel, and how a user's subclass of `Kernel` is read.

Its `evaluate` is run once on kernels in place of matrices: `pairs.inner()` is `Linear()`, and + and
* are the closure operations. What comes out is the same formula in built-in kernels, and so is
positive semidefinite on any data. Code that tells kernels apart by class sees only those.
"""

from dataclasses import replace
from typing import Any

from svmref.arithmetic.rationals import Number, rational
from svmref.errors import InputError
from svmref.kernels.discrete import SetIntersection, Subsets, Substrings
from svmref.kernels.expressions import Kernel, Power, Product, Scaled, Shifted, Sum
from svmref.kernels.standard import Gaussian, Linear, Polynomial, Precomputed

_LEAVES = (Linear, Polynomial, Gaussian, Precomputed, SetIntersection, Subsets, Substrings)
_OPERATIONS = (Scaled, Shifted, Sum, Product, Power)
_WAY_FORWARD = "pass its Gram matrix as X, with kernel=Precomputed(), and test it with check_psd"


def require_kernel(kernel: Any) -> Kernel:
    """`kernel` in built-in kernels alone, or an InputError. Go on with what this returns."""
    if not isinstance(kernel, Kernel):
        hint = f"; to use a function, {_WAY_FORWARD}" if callable(kernel) else ""
        hint = f"; call it: {kernel.__name__}(...)" if isinstance(kernel, type) else hint
        raise InputError(f"kernel must be one of svmref.kernels, not {kernel!r:.60}{hint}")
    if type(kernel) in _LEAVES:
        return kernel
    if type(kernel) not in _OPERATIONS:
        return _formula(kernel)
    parts = {name: require_kernel(v) for name, v in vars(kernel).items() if isinstance(v, Kernel)}
    operation: Any = kernel
    rebuilt: Kernel = replace(operation, **parts)
    return kernel if rebuilt == kernel else rebuilt


class _Symbols:
    """The primitives of `Pairs`, as kernels."""

    inner, gaussian, precomputed = Linear, Gaussian, Precomputed

    def constant(self, value: Number) -> Number:
        return rational(value)


def _formula(kernel: Kernel) -> Kernel:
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
            f"to use it, {_WAY_FORWARD}"
        ) from error
    return require_kernel(formula)
