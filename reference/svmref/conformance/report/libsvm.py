"""The failures that LIBSVM has too. Its descendants inherit them, so they are seldom the news.

libsvm.toml is a file of expected failures. `python tools/libsvm_failures.py` writes it.
"""

from dataclasses import replace
from functools import cache
from importlib import resources

from svmref.conformance.report.expected import Expected, read_expected
from svmref.conformance.report.results import Result


def compared_with_libsvm(result: Result) -> Result:
    """The result, marked if LIBSVM breaks the same condition on the same case."""
    entry = libsvm_failures().failures.get(result.case_id)
    return replace(result, shared_with_libsvm=entry is not None and entry.holds_for(result))


@cache
def libsvm_failures() -> Expected:
    """The shipped list."""
    with resources.as_file(resources.files("svmref.conformance.report") / "libsvm.toml") as path:
        return read_expected(path)
