"""What may be given as a kernel. Code that tells kernels apart by class sees only built-in ones."""

from dataclasses import replace
from typing import Any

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
        from svmref.kernels.tracing import formula_of  # no certificate holds a user's class

        return require_kernel(formula_of(kernel, _WAY_FORWARD))
    parts = {name: require_kernel(v) for name, v in vars(kernel).items() if isinstance(v, Kernel)}
    operation: Any = kernel
    rebuilt: Kernel = replace(operation, **parts)
    return kernel if rebuilt == kernel else rebuilt
