"""`run_suite`: the conformance suite in one call."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Literal, TypeAlias

from svmref.conformance.implementation import Implementation, gathered
from svmref.conformance.misbehaviour import Crashed, TimedOut
from svmref.conformance.report.expected import Listing, marked, read_expected, stale_entries
from svmref.conformance.report.report import Report
from svmref.conformance.report.results import NOT_RUN, Result
from svmref.conformance.run.selection import (
    Patterns,
    Replays,
    Search,
    Step,
    chosen_steps,
    known_ids,
    pinned_version,
)
from svmref.conformance.run.steps import checked_settings, checked_timeout, run_step
from svmref.conformance.subjects import open_subject

# A part is given up if the process is lost on this many cases before its first answer,
MAX_LOSSES_AT_START = 20
# or if timeouts in a row have cost this long, and there were at least this many.
MAX_WAIT_IN_A_ROW_SECONDS = 300.0
MIN_LOSSES_IN_A_ROW = 3

ProgressCallback: TypeAlias = Callable[[int, int, str], None]


def run_suite(
    fit: Callable[..., Any] | Implementation | None = None,
    *,
    multiclass: Callable[..., Any] | None = None,
    kernel: Callable[..., Any] | None = None,
    perceptron: Callable[..., Any] | None = None,
    tol: float = 1e-3,
    criterion: Literal["kkt", "gap", "decision"] | None = None,
    precision: Literal["float32", "float64"] = "float64",
    timeout: float | None = 60,
    select: Patterns = None,
    exclude: Patterns = None,
    suite_version: int | None = None,
    expected_failures: Listing = None,
    search: int = 0,
    seed: int = 0,
    save_to: str | os.PathLike[str] | None = None,
    replay: Replays | None = None,
    progress: ProgressCallback | None = None,
) -> Report:
    """Test an implementation, and report on every case of the parts that it has.

    Args:
        fit: `fit(problem)` returns a `Candidate`, or raises `Unsupported`, `NotConverged` or
            `NotSeparable`. An adapter's whole `Implementation` may stand here instead.
        multiclass: `multiclass(task)` returns the one-versus-one prediction for each row of task.Z.
        kernel: `kernel(k, X, Z)` returns the matrix of k(x, z).
        perceptron: `perceptron(task)` returns (w, b) or a `PerceptronAnswer`.
        tol, criterion, precision: What the implementation promises, as for `check`.
        timeout: Seconds for each call, made in a worker process. None calls it in this process.
        select, exclude: Case ids, folders of ids, globs or "tag:NAME".
        suite_version: Leave out the cases that were added after this version.
        expected_failures: A file, or a mapping from case id to reason. Stale entries fail.
        search, seed: Also try this many generated inputs in each part, and shrink a failure.
        save_to: The folder in which a search saves the input that failed.
        replay: Saved files or tasks, to run in place of the fixed cases.
        progress: Called with (inputs done, inputs in all, the id of the running case).
    """
    implementation = gathered(fit, multiclass=multiclass, kernel=kernel, perceptron=perceptron)
    settings = checked_settings(tol, criterion, precision)
    expected = read_expected(expected_failures)
    steps = chosen_steps(
        implementation.parts,
        version=suite_version,
        select=select,
        exclude=exclude,
        search=search,
        seed=seed,
        replay=replay,
    )
    results: list[Result] = []
    with closing(open_subject(implementation, checked_timeout(timeout))) as subject:
        for step, tick in _announced(steps, progress or (lambda *_: None)):
            result = given_up(step, results, timeout or 0.0)
            if result is None:
                result = run_step(step, subject, settings, save_to=save_to, tick=tick)
            results.append(marked(result, expected))
    return Report(
        results=tuple(results),
        name=implementation.name,
        suite_version=pinned_version(suite_version),
        settings=settings,
        stale=stale_entries(expected, results, known_ids(step.id for step in steps)),
    )


def _announced(
    steps: Sequence[Step], progress: ProgressCallback
) -> Iterator[tuple[Step, Callable[[], None]]]:
    """Each step, with the function by which a search says that it has tried one more input."""
    sizes = [step.examples if isinstance(step, Search) else 1 for step in steps]
    done, total = 0, sum(sizes)

    def tick(counter: Iterator[int], end: int, step_id: str) -> None:
        progress(next(counter, end), total, step_id)

    for step, size in zip(steps, sizes, strict=True):
        progress(done, total, step.id)
        yield step, partial(tick, iter(range(done + 1, done + size)), done + size, step.id)
        done += size
    progress(total, total, "")


def given_up(step: Step, earlier: Sequence[Result], timeout: float) -> Result | None:
    """The result of a step not worth running, since the process is lost on every case of its part.

    An expected failure is known to be local, so it counts as an answer.
    """
    tried = [r for r in earlier if r.part == step.part and r.status != "skipped"]
    losses: list[Result] = []
    for result in reversed(tried):
        if result.cause not in (Crashed.cause, TimedOut.cause, NOT_RUN) or result.expected:
            break
        losses.append(result)
    waited = sum(timeout for result in losses if result.status == "timeout")
    is_hopeless = len(losses) == len(tried) >= MAX_LOSSES_AT_START
    if not is_hopeless and (
        waited < MAX_WAIT_IN_A_ROW_SECONDS or len(losses) < MIN_LOSSES_IN_A_ROW
    ):
        return None
    return Result(
        case_id=step.id,
        status=losses[0].status,
        part=step.part,
        hunts=step.hunts,
        message="The implementation crashed or hung on case after case, so this part was given up.",
        cause=NOT_RUN,
    )
