"""Running one step of a run, a case or a search, to a result."""

import math
import os
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

from svmref.conformance.case import TROUBLE, Case, Judgement, Settings, Subject, attempt
from svmref.conformance.cases import case_for
from svmref.conformance.cases.files import save_task
from svmref.conformance.report.results import Result
from svmref.conformance.report.source import pasteable_test
from svmref.conformance.run.selection import Search, Step
from svmref.conformance.search.hunt import search
from svmref.conformance.subjects import OpenSubject
from svmref.errors import InputError


def checked_settings(tol: Any, criterion: Any, precision: Any) -> Settings:
    """The settings, refused now rather than once for each case."""
    if isinstance(tol, bool) or not isinstance(tol, Real) or not 0 < float(tol) < math.inf:
        raise InputError(f"tol must be a positive number, not {tol!r}")
    if criterion not in (None, "kkt", "gap", "decision"):
        raise InputError(f"criterion must be kkt, gap or decision, not {criterion!r}")
    if precision not in ("float32", "float64"):
        raise InputError(f"precision must be float32 or float64, not {precision!r}")
    return Settings(float(tol), criterion, precision)


def checked_timeout(timeout: Any) -> float | None:
    """Seconds for each call, or None for calls in this process."""
    if timeout is None:
        return None
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not float(timeout) > 0:
        raise InputError(f"timeout must be a positive number of seconds, not {timeout!r}")
    return float(timeout)


def run_step(
    step: Step,
    subject: OpenSubject,
    settings: Settings,
    *,
    save_to: str | os.PathLike[str] | None = None,
    tick: Callable[[], None] | None = None,
) -> Result:
    """Judge one step. A failure that a search finds is saved in the folder `save_to`."""
    start = time.perf_counter()
    outcome = _outcome(step, subject, settings, tick)
    result = Result(
        case_id=step.id,
        status=outcome.status,
        part=step.part,
        hunts=step.hunts,
        message=outcome.message,
        cause=outcome.cause,
        excess=outcome.excess,
        verdict=outcome.verdict,
        seconds=time.perf_counter() - start,
    )
    task = outcome.task
    if task is None or outcome.status not in TROUBLE:
        return result
    result = replace(result, task=task, recipe=subject.recipe(task))
    if not isinstance(step, Search):
        return result
    saved = None if save_to is None else save_task(task, Path(save_to), prefix=step.part)
    return replace(result, test=pasteable_test(task, settings, subject.outline.source), saved=saved)


def _outcome(
    step: Step, subject: Subject, settings: Settings, tick: Callable[[], None] | None
) -> Judgement:
    """A fault of our own says nothing about the implementation, and must not end the run."""
    try:
        if isinstance(step, Search):
            return _searched(step, subject, settings, tick)
        return _judged(step, subject, settings)
    except Exception:
        message = f"svmref itself failed; please report this.\n{traceback.format_exc()}"
        return Judgement("inconclusive", message, cause="internal error in svmref")


def _judged(case: Case, subject: Subject, settings: Settings) -> Judgement:
    outcome = attempt(case, subject, settings)
    needs_task = outcome.status in TROUBLE and outcome.task is None
    return replace(outcome, task=case.task()) if needs_task else outcome


def _searched(
    step: Search, subject: Subject, settings: Settings, tick: Callable[[], None] | None
) -> Judgement:
    finding = search(
        subject, settings, part=step.part, examples=step.examples, seed=step.seed, tick=tick
    )
    tally = ", ".join(f"{count} {status}" for status, count in finding.counts.items() if count)
    summary = f"search with seed {step.seed}: {tally}"
    if finding.task is not None:
        outcome = attempt(case_for(finding.task), subject, settings)
        if outcome.status not in TROUBLE:
            message = "This input failed once, but not when it was asked again."
            outcome = Judgement("fail", message, cause="the answer changes from call to call")
        return replace(outcome, message=f"{outcome.message}\n({summary})", task=finding.task)
    if finding.counts.get("pass"):
        return Judgement("pass", summary)
    if any(finding.counts.get(status) for status in TROUBLE):
        return Judgement("inconclusive", summary, cause="the search judged nothing")
    return Judgement("skipped", summary, cause="the search judged nothing")
