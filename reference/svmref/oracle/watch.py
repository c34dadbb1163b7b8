"""Progress and the time limit of one search."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import Array
from svmref.oracle.optimum import Optimum

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Progress:
    """What `solve` is doing, for how long it has run, and its best certified objective."""

    stage: str
    seconds: float
    objective: Interval | None


class OutOfTime(Exception):
    """The time limit has passed."""


@dataclass
class Watch:
    """Keeps the best certified optimum and the latest iterate, in case the search is cut short."""

    time_limit: float | None = None
    progress: Callable[[Progress], None] | None = None
    stage: str = "starting"
    best: Optimum | None = None
    latest: Array | None = None
    started: float = field(default_factory=time.monotonic)
    reported: float = -_REPORT_SECONDS

    def tick(self, alpha: Array) -> None:
        """Note the current iterate, report now and then, and raise OutOfTime past the limit."""
        self.latest = alpha
        seconds = time.monotonic() - self.started
        if self.progress is not None and seconds >= self.reported + _REPORT_SECONDS:
            self.reported = seconds
            objective = None if self.best is None else self.best.objective
            self.progress(Progress(self.stage, seconds, objective))
        if self.time_limit is not None and seconds > self.time_limit:
            raise OutOfTime

    def keep(self, optimum: Optimum | None) -> None:
        """Remember `optimum` if it is the tightest so far."""
        if optimum is None:
            return
        if self.best is None or optimum.objective.width < self.best.objective.width:
            self.best = optimum
