"""The suite as pytest tests, one for each case."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import pytest

from svmref.conformance.implementation import Implementation, gathered
from svmref.conformance.report.expected import Listing, marked, read_expected, stale_entries
from svmref.conformance.report.results import Result
from svmref.conformance.report.text import result_text
from svmref.conformance.run.runner import given_up
from svmref.conformance.run.selection import Patterns, Replays, Step, chosen_steps, known_ids
from svmref.conformance.run.steps import checked_settings, checked_timeout, run_step
from svmref.conformance.subjects import OpenSubject, open_subject
from svmref.errors import InputError

ANY_PASS = "some-case-passes"


def pytest_suite(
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
) -> Callable[..., None]:
    """A parametrised test: write `test_conformance = pytest_suite(fit)` in a test file.

    The options are those of `run_suite`. One more test, "some-case-passes", keeps a run in which
    every case is skipped from being green. Each pytest process starts one worker, on first use.
    """
    implementation = gathered(fit, multiclass=multiclass, kernel=kernel, perceptron=perceptron)
    settings = checked_settings(tol, criterion, precision)
    expected = read_expected(expected_failures)
    choice: dict[str, Any] = {"select": select, "exclude": exclude, "search": search, "seed": seed}
    steps = chosen_steps(implementation.parts, version=suite_version, replay=replay, **choice)
    results: list[Result] = []

    @cache
    def subject(config: pytest.Config) -> OpenSubject:
        opened = open_subject(implementation, checked_timeout(timeout))
        config.add_cleanup(opened.close)
        return opened

    def run(step: Step, config: pytest.Config) -> Result:
        result = given_up(step, results, timeout or 0.0)
        if result is None:
            result = run_step(step, subject(config), settings, save_to=save_to)
        results.append(marked(result, expected))
        return results[-1]

    def some_case_passes(config: pytest.Config) -> bool:
        """Under xdist the passes may have gone to other processes, so it may have to find one."""
        done = {result.case_id for result in results}
        return any(results) or any(run(step, config) for step in steps if step.id not in done)

    by_id = {step.id: step for step in steps}
    unknown = stale_entries(expected, (), known_ids(by_id))

    @pytest.mark.parametrize("case_id", [*by_id, *unknown, ANY_PASS])
    def test(case_id: str, pytestconfig: pytest.Config) -> None:
        try:
            if case_id in by_id:
                result = run(by_id[case_id], pytestconfig)
                _conclude(result, stale_entries(expected, [result], expected).get(case_id))
            elif case_id in unknown:
                pytest.fail(f"stale expected failure: {unknown[case_id]}", pytrace=False)
            elif not some_case_passes(pytestconfig):
                pytest.fail("no case passed, so nothing was shown to be right", pytrace=False)
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    return test


def _conclude(result: Result, staleness: str | None) -> None:
    if not result.is_acceptable:
        pytest.fail(f"{result.status}: {result.cause}\n{result_text(result)}", pytrace=False)
    if staleness:
        pytest.fail(f"stale expected failure: {staleness}", pytrace=False)
    if result.expected is not None:
        pytest.xfail(result.expected)
    if result.status == "skipped":
        pytest.skip(result.message)
