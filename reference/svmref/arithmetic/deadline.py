"""A time limit for everything that runs within a `with` block, in this thread."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from svmref.arithmetic.rationals import nearest_float, number
from svmref.errors import InputError, Undecided

_DEADLINE: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(math.inf, math.inf))
"""When to stop, and the limit in seconds that this came from."""


class OutOfTime(Undecided):
    """The time limit has passed."""


@contextmanager
def limited_to(seconds: object) -> Iterator[None]:
    """Make `require_time` raise after so many seconds. None and inf keep any outer limit."""
    unlimited = seconds is None or (isinstance(seconds, float) and seconds == math.inf)
    limit = math.inf if unlimited else nearest_float(number(seconds, "time_limit"))
    if limit <= 0:
        raise InputError(f"time_limit must be positive, not {seconds}")
    token = _DEADLINE.set(min(_DEADLINE.get(), (time.monotonic() + limit, limit)))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def require_time(needed: float = 0.0) -> None:
    """Raise OutOfTime unless `needed` seconds are left. Long loops call this at every turn."""
    end, limit = _DEADLINE.get()
    if time.monotonic() + needed > end:
        raise OutOfTime(f"the time limit of {limit:g} s ran out")
