"""Is a matrix, or a function on a sample, positive semidefinite? Every answer has evidence.

The mathematics is in textbook.py, and the policy on rounding in diagnosis.py.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from svmref.arithmetic.elimination import Factorisation
from svmref.arithmetic.float_mode import default_float_mode
from svmref.arithmetic.precision import DOUBLE
from svmref.arithmetic.rationals import Array, objects
from svmref.arithmetic.rounding import TINY, UNIT
from svmref.errors import InputError
from svmref.kernels import Kernel, Precomputed
from svmref.kernels.custom import require_kernel
from svmref.kernels.points import as_points, count
from svmref.verify.psd.diagnosis import diagnose
from svmref.verify.psd.gram_input import read_matrix, require_order_within_limit, tabulate
from svmref.verify.psd.kernel_values import scaled_gram, values_as_written
from svmref.verify.psd.result import PsdResult as PsdResult


@default_float_mode()
def check_psd(subject: Any, sample: Any = None, *, epsilon: float | None = None) -> PsdResult:
    """Check a matrix, `check_psd(K)`, or a kernel or any function of two points, `check_psd(k, X)`.

    `epsilon` is the machine epsilon in which the values were computed. It defaults to that of
    their type, and to 0 for integers and Fractions; with 0 nothing counts as rounding. For an
    expression in `Precomputed`, a fault of the stored matrix is reported as that matrix's.
    """
    if not (
        epsilon is None or (isinstance(epsilon, int | float | np.floating) and 0 <= epsilon < 1)
    ):
        raise InputError(f"epsilon must be a float in [0, 1), got {epsilon!r}")
    if not callable(subject):
        if sample is not None:
            raise InputError("a sample goes with a kernel or a function, not with a matrix")
        return _check_matrix(subject, epsilon)
    if sample is None:
        raise InputError("a kernel or a function needs a sample of points to be checked on")
    if isinstance(subject, Kernel):
        return _check_kernel(subject, sample, epsilon)
    return _check_matrix(tabulate(subject, sample), epsilon)


def _check_matrix(values: Any, epsilon: float | None) -> PsdResult:
    matrix, natural = read_matrix(values)
    return diagnose(matrix, natural if epsilon is None else float(epsilon), factorise=True)


def _check_kernel(kernel: Kernel, sample: Any, epsilon: float | None) -> PsdResult:
    if kernel.domain == "gram":
        stored = _check_matrix(sample, epsilon)
        if kernel == Precomputed() or stored.status != "psd":
            return stored
    require_order_within_limit(count(as_points(kernel, sample, "the sample")))
    try:
        kernel = require_kernel(kernel)
    except InputError:
        return _check_matrix(values_as_written(kernel, sample), epsilon)
    if kernel.is_rational:
        return _check_matrix(kernel.exact_gram(sample), epsilon)
    return _check_irrational(kernel, sample, max(epsilon or 0, DOUBLE))


def _check_irrational(kernel: Kernel, sample: Any, epsilon: float) -> PsdResult:
    """These values must be rounded, and our own rounding is never held against the kernel."""
    values = kernel.gram(sample)
    in_range = np.isfinite(values).all() and (values.diagonal() > TINY / UNIT).all()
    if not (in_range and (result := _check_matrix(values, epsilon))):
        scaled, scales = scaled_gram(kernel, sample)
        result = _scaled_back(_check_matrix(scaled, epsilon), scales)
    return PsdResult("rounding", shift=result.shift) if result.status == "rounding" else result


def _scaled_back(result: PsdResult, scales: Array) -> PsdResult:
    """The evidence on a matrix M, as evidence on S·M·S."""
    factors, witness = result.factorisation, result.witness
    return replace(
        result,
        factorisation=factors and Factorisation(factors.L * scales[:, None], factors.d),
        witness=witness and tuple(objects(witness) / scales),
        shift=result.shift * scales.max() ** 2,
    )
