"""A library built with -ffast-math changes how the processor rounds. Results must not change."""

import ctypes
import platform
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from svmref import Candidate, Problem, Undecided, check, solve, verify_certificate
from svmref.arithmetic.balls import FLOATS
from svmref.kernels import Gaussian
from svmref.verify.scores import expansion_of

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="sets x86's MXCSR register"
)
MXCSR = 7  # its place in fenv_t, in 32-bit words
MODES = {"down": 0x2000, "up": 0x4000, "toward zero": 0x6000, "flush to zero": 0x8040}
X = np.random.default_rng(0).normal(size=(200, 3))
PROBLEM = Problem(X, X[:, 0] > X[:, 1] ** 2, kernel=Gaussian(0.5))


@contextmanager
def processor_mode(bits):
    libc, usual, changed = ctypes.CDLL(None), (ctypes.c_uint32 * 8)(), (ctypes.c_uint32 * 8)()
    libc.fegetenv(usual)
    libc.fegetenv(changed)
    changed[MXCSR] |= bits
    libc.fesetenv(changed)
    try:
        yield
        libc.fegetenv(changed)
        assert changed[MXCSR] & bits == bits, "the caller's mode must be put back"
    finally:
        libc.fesetenv(usual)


@pytest.mark.parametrize("mode", MODES)
def test_the_default_mode_is_restored_for_our_own_work(mode):
    usual = solve(PROBLEM)
    with processor_mode(MODES[mode]):
        optimum = solve(PROBLEM)
        known, scores = verify_certificate(optimum.certificate), optimum.decision_function(X)
        verdict = check(PROBLEM, Candidate(alpha=usual.alpha, b=usual.b))
    assert optimum.certificate.arithmetic == FLOATS
    assert (known.objective, known.bias, verdict.status) == (usual.objective, usual.bias, "pass")
    assert (scores == usual.decision_function(X)).all()


@pytest.mark.parametrize("mode", MODES)
def test_the_float_checker_runs_in_no_other_mode(mode):
    w = expansion_of(PROBLEM.program, np.ones(len(X)))
    with processor_mode(MODES[mode]), pytest.raises(Undecided, match="floating-point mode"):
        w.scores(X, FLOATS)
