"""Running several cases at once.

A job is a process that judges one case at a time, with a worker of its own for the
implementation. The threads here only wait for the jobs.
"""

import atexit
import math
import pickle
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

from svmref.conformance.case import Case, Settings
from svmref.conformance.isolation.guard import Resident
from svmref.conformance.isolation.pickling import pickled
from svmref.conformance.isolation.processes import EXIT_SECONDS
from svmref.conformance.isolation.worker import Worker
from svmref.conformance.misbehaviour import Crashed, Misbehaved
from svmref.conformance.report.results import Result
from svmref.conformance.run.steps import internal_error, judged, result_from
from svmref.conformance.subjects import Isolated


class Jobs:
    """At most `count` jobs, each started when it is first needed. The caller closes them."""

    def __init__(self, count: int, shipment: bytes, settings: Settings, timeout: float) -> None:
        self._opening = (shipment, settings, timeout)
        self._threads = ThreadPoolExecutor(count)
        self._workers: list[Worker] = []
        self._idle: list[Callable[[bytes], Result]] = []
        self._lock, self._is_closed = threading.Lock(), False

    def submit(self, cases: Iterable[Case]) -> dict[str, Future[Result]]:
        """Start on the cases in order, and return each one's future result by its id."""
        shipped = [(case, pickled(case)) for case in cases]
        return {case.id: self._threads.submit(self._run, case, data) for case, data in shipped}

    def close(self, *, patient: bool) -> None:
        """End the jobs: at once, or if `patient` after they have had the time to clean up."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        with self._lock:
            self._is_closed = True
        for worker in self._workers:
            worker.close(grace=2 * EXIT_SECONDS if patient else 0.0)
        self._threads.shutdown()

    def _run(self, case: Case, shipped: bytes) -> Result:
        try:
            with self._lock:
                job = self._idle.pop() if self._idle else None
            job = job or self._started()
            result = job(shipped)
        except Misbehaved as error:
            return result_from(case, internal_error(f"{error}\n{error.details}"), seconds=0.0)
        self._idle.append(job)
        return result

    def _started(self) -> Callable[[bytes], Result]:
        with self._lock:
            if self._is_closed:
                raise Crashed("the run has ended")
            self._workers.append(worker := Worker(math.inf))
        job: Callable[[bytes], Result] = worker.call(_opened, *self._opening, timeout=math.inf)
        return job


def _opened(shipment: bytes, settings: Settings, timeout: float) -> Resident:
    """In the job: the function from a pickled case to its result."""
    subject = Isolated(shipment, timeout=timeout)
    atexit.register(subject.close)
    return Resident(lambda case: judged(pickle.loads(case), subject, settings))
