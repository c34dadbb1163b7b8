"""Certified answers to test SVM, kernel and perceptron implementations against.

Names load on first use, so that the checker and the pytest plugin import no solver.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from svmref.errors import (
    InputError,
    InvalidCertificate,
    NotConverged,
    NotSeparable,
    Undecided,
    Unsupported,
)

_HOMES = {
    "Candidate": "problems.candidate",
    "Interval": "arithmetic.interval",
    "Optimum": "oracle.optimum",
    "Problem": "problems.problem",
    "Verdict": "verify.verdict",
    "assert_optimal": "oracle.check",
    "check": "oracle.check",
    "check_estimator": "conformance.estimators",
    "check_psd": "verify.psd",
    "feature_map": "kernels.features",
    "geometric_margin": "solvers.margins",
    "kkt_residuals": "solvers.residuals",
    "mistake_bound": "learning.perceptron",
    "perceptron": "learning.perceptron",
    "run_suite": "conformance.runner",
    "separability": "oracle.separability",
    "solve": "oracle.solve",
    "solve_qp": "solvers.qp",
    "verify_certificate": "verify.certificates",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'svmref' has no attribute {name!r}")
    return getattr(import_module(f"svmref.{_HOMES[name]}"), name)
