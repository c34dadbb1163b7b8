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

if TYPE_CHECKING:
    from svmref.arithmetic.interval import Interval
    from svmref.conformance.runner import run_suite
    from svmref.judge.check import assert_optimal, check
    from svmref.judge.verdict import Verdict
    from svmref.kernels.features import feature_map
    from svmref.learning.perceptron import mistake_bound, perceptron
    from svmref.models.estimators import check_estimator
    from svmref.oracle.optimum import Optimum
    from svmref.oracle.separability import separability
    from svmref.oracle.solve import solve
    from svmref.problems.candidate import Candidate
    from svmref.problems.problem import Problem
    from svmref.solvers.margins import geometric_margin
    from svmref.solvers.qp import solve_qp
    from svmref.solvers.residuals import kkt_residuals
    from svmref.verify.certificates import verify_certificate
    from svmref.verify.psd.check import check_psd

__all__ = [
    "Candidate",
    "InputError",
    "Interval",
    "InvalidCertificate",
    "NotConverged",
    "NotSeparable",
    "Optimum",
    "Problem",
    "Undecided",
    "Unsupported",
    "Verdict",
    "assert_optimal",
    "check",
    "check_estimator",
    "check_psd",
    "feature_map",
    "geometric_margin",
    "kkt_residuals",
    "mistake_bound",
    "perceptron",
    "run_suite",
    "separability",
    "solve",
    "solve_qp",
    "verify_certificate",
]

_HOMES = {
    "Candidate": "problems.candidate",
    "Interval": "arithmetic.interval",
    "Optimum": "oracle.optimum",
    "Problem": "problems.problem",
    "Verdict": "judge.verdict",
    "assert_optimal": "judge.check",
    "check": "judge.check",
    "check_estimator": "models.estimators",
    "check_psd": "verify.psd.check",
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


def __dir__() -> list[str]:
    return list(__all__)
