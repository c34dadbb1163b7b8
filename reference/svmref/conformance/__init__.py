"""The conformance suite: cases, the runner, adapters and reports.

Names load on first use, so that the pytest plugin costs nothing until it is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmref.conformance.case import (
        KernelTask,
        MulticlassTask,
        PerceptronAnswer,
        PerceptronTask,
    )
    from svmref.conformance.case_files import read_task
    from svmref.conformance.implementation import Implementation
    from svmref.conformance.pytest_tests import pytest_suite
    from svmref.conformance.results import Report, Result
    from svmref.conformance.runner import run_suite

__all__ = [
    "Implementation",
    "KernelTask",
    "MulticlassTask",
    "PerceptronAnswer",
    "PerceptronTask",
    "Report",
    "Result",
    "pytest_suite",
    "read_task",
    "run_suite",
]

_HOMES = {
    "Implementation": "implementation",
    "KernelTask": "case",
    "MulticlassTask": "case",
    "PerceptronAnswer": "case",
    "PerceptronTask": "case",
    "Report": "results",
    "Result": "results",
    "pytest_suite": "pytest_tests",
    "read_task": "case_files",
    "run_suite": "runner",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
