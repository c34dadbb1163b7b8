"""The Gram matrix of a `Kernel` on a sample, accurate enough to be judged."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from svmref.arithmetic.balls import BALLS, working_precision
from svmref.arithmetic.rationals import Array, fmpq_array, objects
from svmref.errors import InputError
from svmref.kernels import Kernel
from svmref.kernels.pairs import BallPairs, DiagonalPairs, ExactPairs
from svmref.kernels.points import as_points
from svmref.verify.psd.gram_input import tabulate


def values_as_written(kernel: Kernel, sample: Any) -> Any:
    """Those of a user's kernel that need not be legal: exact, if its code runs on rationals."""
    names = ("__call__", "gram")
    overridden = {n for n in names if getattr(type(kernel), n) is not getattr(Kernel, n)}
    if "__call__" in overridden:
        return tabulate(kernel, sample)
    if kernel.is_rational and not overridden:
        with suppress(TypeError, InputError):  # np.tanh, a float factor or a Gaussian
            return kernel.exact_gram(sample)
    return kernel.gram(sample)


def scaled_gram(kernel: Kernel, sample: Any) -> tuple[Array, Array]:
    """The floats nearest to K_ij/(s_i·s_j), and the powers of two s_i ≈ √K_ii.

    Plain floats underflow or overflow on extreme points, and lose digits to a high degree.
    """
    points = as_points(kernel, sample, "the sample")
    diagonal = kernel.evaluate(DiagonalPairs(points))
    scales = objects(Fraction(2) ** ((k.p.bit_length() - k.q.bit_length()) // 2) for k in diagonal)
    with working_precision(BALLS.bits):
        s = objects(map(arb, fmpq_array(scales)))
        scaled = kernel.evaluate(BallPairs(ExactPairs(points, points))) / np.outer(s, s)
    return scaled.astype(np.float64), scales
