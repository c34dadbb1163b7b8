"""What `svmref test` and `svmref export` share: choosing cases, and the progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from svmref.cli.output import printable


@dataclass(frozen=True, kw_only=True)
class CaseOptions:
    """Which fixed cases to take."""

    select: Annotated[
        list[str] | None,
        typer.Option(
            "--select", "-k", metavar="PATTERN", help="An id, folder, glob or tag:NAME. Repeatable."
        ),
    ] = None
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Leave these out. Repeatable.")
    ] = None
    suite_version: Annotated[
        int | None, typer.Option(metavar="N", help="Leave out cases added after this version.")
    ] = None


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int, str], None] | None]:
    """A function that moves a bar on standard error, or None if that is no terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(file=sys.stderr),
        transient=True,
    ) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda done, total, name: bar.update(
            task, completed=done, total=total, description=printable(name)
        )
