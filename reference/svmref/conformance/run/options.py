"""The options of a run, refused at once rather than once for each case."""

import math
from numbers import Real
from typing import Any

from svmref.conformance.case import SUITE_VERSION, Settings
from svmref.errors import InputError

# Each job is two processes; this many is past any machine's cores, and short of its process table.
MAX_JOBS = 256


def checked_settings(
    tol: Any, criterion: Any, precision: Any, allowance: Any = None, suite_version: Any = None
) -> Settings:
    """The promise, and the version of the suite that judges it."""
    if not _is_number(tol) or not 0 < tol < math.inf:
        raise InputError(f"tol must be a positive number, not {tol!r}")
    if criterion not in (None, "kkt", "gap", "decision"):
        raise InputError(f"criterion must be kkt, gap or decision, not {criterion!r}")
    if precision not in ("float32", "float64"):
        raise InputError(f"precision must be float32 or float64, not {precision!r}")
    if allowance is not None and not (_is_number(allowance) and 0 <= allowance < math.inf):
        raise InputError(f"allowance must be a finite number, 0 or more, not {allowance!r}")
    rounding = None if allowance is None else float(allowance)
    return Settings(float(tol), criterion, precision, rounding, pinned_version(suite_version))


def pinned_version(version: int | None) -> int:
    """The suite version to run: the latest, unless one is pinned."""
    if version is not None and (type(version) is not int or not 1 <= version <= SUITE_VERSION):
        raise InputError(f"no suite version {version!r}: the latest here is {SUITE_VERSION}")
    return version or SUITE_VERSION


def checked_timeout(timeout: Any) -> float | None:
    """Seconds for each call, or None for calls in this process."""
    if timeout is not None and not (_is_number(timeout) and timeout > 0):
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return None if timeout is None else float(timeout)


def checked_jobs(jobs: Any) -> int:
    """How many cases may run at once."""
    if type(jobs) is not int or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be a whole number from 1 to {MAX_JOBS}, not {jobs!r}")
    return jobs


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)
