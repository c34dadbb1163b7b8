"""The float checker steps aside when the processor does not round as its bounds assume."""

import ctypes
import platform
import sys

import pytest

from svmref.arithmetic.rounding import require_ieee_arithmetic

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="sets x86's MXCSR register"
)
MXCSR = 7  # its place in fenv_t, in 32-bit words
MODES = {"down": 0x2000, "up": 0x4000, "toward zero": 0x6000, "flush to zero": 0x8040}


@pytest.mark.parametrize("mode", MODES)
def test_any_other_mode_is_noticed(mode):
    libc, usual, changed = ctypes.CDLL(None), (ctypes.c_uint32 * 8)(), (ctypes.c_uint32 * 8)()
    libc.fegetenv(usual)
    libc.fegetenv(changed)
    changed[MXCSR] |= MODES[mode]
    require_ieee_arithmetic()
    libc.fesetenv(changed)
    try:
        with pytest.raises(OverflowError, match="floating-point mode"):
            require_ieee_arithmetic()
    finally:
        libc.fesetenv(usual)
