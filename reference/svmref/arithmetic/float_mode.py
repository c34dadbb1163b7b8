"""The processor's floating-point mode, on which every float error bound rests."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from svmref.arithmetic.rounding import TINY, UNIT
from svmref.errors import Undecided

_LINUX_DEFAULT = ctypes.c_void_p(-1)
"""FE_DFL_ENV, in glibc and in musl."""


def require_ieee_arithmetic() -> None:
    """Raise Undecided unless this thread rounds to nearest and underflows gradually."""
    if not _is_default():
        raise Undecided(
            "the processor is not in its default floating-point mode, as after importing a "
            "library that was built with -ffast-math; import svmref first, or in another process"
        )


@contextmanager
def default_float_mode() -> Iterator[None]:
    """On Linux, compute in the default mode, and then return to the caller's."""
    if _is_default() or sys.platform != "linux":
        yield
        return
    libc, callers = ctypes.CDLL(None), ctypes.create_string_buffer(256)
    libc.fegetenv(callers)
    try:
        libc.fesetenv(_LINUX_DEFAULT)
        # BLAS's own threads keep the mode in which they were started.
        if not (np.eye(256) * (TINY / 4) @ np.eye(256)).diagonal().all():
            libc.fesetenv(callers)
        yield
    finally:
        libc.fesetenv(callers)


def _is_default() -> bool:
    one, small = np.float64(1), np.float64(TINY)
    with np.errstate(under="ignore"):
        return bool(small / 4 * 4 == small and one + UNIT / 2 == one and one - UNIT / 4 == one)
