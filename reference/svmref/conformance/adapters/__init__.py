"""Ready-made implementations to give to `run_suite`: libraries, estimators and programs."""

from svmref.conformance.adapters.command import command_adapter
from svmref.conformance.adapters.estimators import estimator_adapter, sklearn_adapter
from svmref.conformance.adapters.executables import liblinear_adapter, libsvm_adapter
from svmref.conformance.adapters.loading import load_adapter

__all__ = [
    "command_adapter",
    "estimator_adapter",
    "liblinear_adapter",
    "libsvm_adapter",
    "load_adapter",
    "sklearn_adapter",
]
