"""`svmref test ADAPTER`: the conformance suite."""

import ast
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from svmref.cli.options import Json
from svmref.cli.output import say, warn
from svmref.cli.suite_options import CaseOptions, progress_bar
from svmref.conformance.adapters.loading import CHOICES, load_adapter
from svmref.conformance.report.documents import junit_text
from svmref.conformance.report.expected import Expectation, expected_text, marked, read_expected
from svmref.conformance.report.report import Report
from svmref.conformance.report.results import Result
from svmref.conformance.report.text import report_text
from svmref.conformance.run.runner import run_suite
from svmref.conformance.run.selection import known_ids
from svmref.conformance.run.steps import checked_settings
from svmref.errors import InputError
from svmref.formats.atomic import require_writable, write_atomically


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How the implementation is called and judged. A rerun repeats these."""

    tol: Annotated[
        float, typer.Option(help="The promised tolerance. The built-in adapters pass it on.")
    ] = 1e-3
    criterion: Annotated[
        Literal["kkt", "gap", "decision"] | None,
        typer.Option(help="By default kkt for α, gap for w, decision for scores alone."),
    ] = None
    precision: Annotated[
        Literal["float64", "float32"],
        typer.Option(help="Of its inputs and outputs. Estimators are fed it."),
    ] = "float64"
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each call.")] = 60.0
    in_process: Annotated[
        bool, typer.Option("--in-process", help="Use no worker and no timeout, for debugging.")
    ] = False
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="A parameter of the estimator. Repeatable."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """Inputs besides the fixed cases."""

    search: Annotated[
        int, typer.Option(metavar="N", help="Also try N generated inputs in each part.")
    ] = 0
    seed: Annotated[int, typer.Option(help="Of the search.")] = 0
    save_to: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where the search saves an input that fails.")
    ] = Path("svmref-failures")
    replay: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Run a saved input, not the fixed cases. Repeatable."),
    ] = None


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """What is expected, and where reports go."""

    expected_failures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Known failures; stale entries fail.")
    ] = None
    write_expected_failures: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List this run's failures there, keeping its reasons."),
    ] = None
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None
    report: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the JSON report.")] = (
        None
    )
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Explain every failure, not one of each cause.")
    ] = False


def command(
    adapter: Annotated[str, typer.Argument(metavar="ADAPTER", help=f"{CHOICES}.")],
    program: Annotated[
        list[str] | None,
        typer.Argument(metavar="[-- PROGRAM...]", help="For command, libsvm and liblinear."),
    ] = None,
    *,
    running: RunOptions,
    choosing: CaseOptions,
    searching: SearchOptions,
    reporting: ReportOptions,
    as_json: Json = False,
) -> None:
    """Run the conformance suite on an implementation.

    A Python module or file offers any of the functions fit, multiclass, kernel and perceptron.
    NAME picks one function, or an estimator that looks like SVC, LinearSVC or Perceptron.
    """
    checked_settings(running.tol, running.criterion, running.precision)
    listing = reporting.write_expected_failures
    for path in filter(None, (listing, reporting.junit, reporting.report)):
        require_writable(path)
    is_update = listing is not None and listing.is_file()
    previous = read_expected(reporting.expected_failures or (listing if is_update else None))
    with _output_diverted(), progress_bar() as progress:
        report = run_suite(
            load_adapter(adapter, command=program or (), **_adapter_options(running)),
            tol=running.tol,
            criterion=running.criterion,
            precision=running.precision,
            timeout=None if running.in_process else running.timeout,
            expected_failures=previous,
            progress=progress,
            **vars(choosing),
            **vars(searching),
        )
    if listing is not None:
        report = _relisted(report, previous, listing)
    _publish(report, reporting, partial(_rerun, adapter, program or [], running), as_json)
    raise typer.Exit(report.exit_code)


def _adapter_options(running: RunOptions) -> dict[str, Any]:
    parameters = dict(map(_parameter, running.param or ()))
    return {"tol": running.tol, "precision": running.precision, "parameters": parameters}


def _parameter(text: str) -> tuple[str, Any]:
    """NAME=VALUE, where the value is a Python literal or else a string."""
    name, equals, value = text.partition("=")
    if not equals or not name.isidentifier():
        raise InputError(f"--param takes NAME=VALUE, not {text!r}")
    try:
        return name, ast.literal_eval({"true": "True", "false": "False"}.get(value, value))
    except (ValueError, SyntaxError):
        return name, value


def _relisted(report: Report, previous: dict[str, Expectation], listing: Path) -> Report:
    """Write the list of expected failures, and return the report as the next run will see it."""
    known = known_ids(result.case_id for result in report.results)
    write_atomically(listing, expected_text(report.results, previous, known))
    expected = read_expected(listing)
    warn(f"{listing} now lists {len(expected)} expected failures")
    results = tuple(marked(result, expected) for result in report.results)
    return replace(report, results=results, stale={})


def _publish(
    report: Report, reporting: ReportOptions, rerun: Callable[[Result], str], as_json: bool
) -> None:
    if as_json:
        print(report.to_json(), end="")
    else:
        say(report_text(report, rerun=rerun, verbose=reporting.verbose))
    if reporting.junit is not None:
        write_atomically(reporting.junit, junit_text(report, rerun=rerun))
    if reporting.report is not None:
        write_atomically(reporting.report, report.to_json())


def _rerun(adapter: str, program: list[str], running: RunOptions, result: Result) -> str:
    """The command line that runs this case alone."""
    words = ["svmref", "test", adapter]
    for name, value in vars(running).items():
        flag = f"--{name.replace('_', '-')}"
        if value != getattr(RunOptions, name):
            values = value if isinstance(value, list) else [value]
            words += [flag] if value is True else [w for v in values for w in (flag, str(v))]
    if result.saved is not None or result.case_id.startswith("replay/"):
        words += ["--replay", str(result.saved or result.case_id.removeprefix("replay/"))]
    elif result.case_id.startswith("search/"):
        return ""
    else:
        words += ["--select", result.case_id]
    return shlex.join([*words, "--", *program] if program else words)


@contextmanager
def _output_diverted() -> Iterator[None]:
    """What the user's code prints in this process, from C too, goes to standard error."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)
