"""The failures that LIBSVM has too. Its descendants inherit them, so they are seldom the news.

libsvm.toml is a file of expected failures whose reasons are the causes.
`python tools/libsvm_failures.py` writes it.
"""

import os
from dataclasses import replace
from functools import cache

from svmref.conformance.report.expected import Expected, read_expected
from svmref.conformance.report.results import Result


def compared_with_libsvm(result: Result) -> Result:
    """The result, marked if LIBSVM fails this case too, on the same condition and cause."""
    entry = libsvm_failures().failures.get(result.case_id)
    is_shared = entry is not None and entry.holds_for(result) and entry.reason == result.cause
    return replace(result, shared_with_libsvm=is_shared)


@cache
def libsvm_failures() -> Expected:
    """The shipped list."""
    return read_expected(os.path.join(os.path.dirname(__file__), "libsvm.toml"))
