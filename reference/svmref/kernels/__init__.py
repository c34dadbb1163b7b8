"""Kernels as immutable values. `k1 + k2`, `k1 * k2`, `3 * k`, `k + 1` and `k ** 2` are kernels."""

from svmref.kernels.discrete import SetIntersection, Subsets, Substrings
from svmref.kernels.expressions import Kernel, Power, Product, Scaled, Shifted, Sum
from svmref.kernels.standard import Gaussian, Linear, Polynomial, Precomputed

__all__ = [
    "Gaussian",
    "Kernel",
    "Linear",
    "Polynomial",
    "Power",
    "Precomputed",
    "Product",
    "Scaled",
    "SetIntersection",
    "Shifted",
    "Subsets",
    "Substrings",
    "Sum",
]
