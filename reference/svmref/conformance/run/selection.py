"""Choosing the cases of a run: fixed, searched or replayed."""

import difflib
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeAlias

from svmref.conformance.case import Case, Part
from svmref.conformance.cases import SUITE_VERSION, case_for, fixed_cases
from svmref.conformance.cases.files import read_task
from svmref.conformance.roles import ROLES, parts_of
from svmref.conformance.tasks import Task
from svmref.errors import InputError

Patterns: TypeAlias = str | Iterable[str] | None
Replays: TypeAlias = Task | str | os.PathLike[str] | Iterable[Task | str | os.PathLike[str]]


@dataclass(frozen=True)
class Search:
    """A search of one part. In a run it counts as one case."""

    part: Part
    examples: int
    seed: int
    hunts = "any fault, on generated inputs"
    tags = frozenset({"search"})

    @property
    def id(self) -> str:
        return f"search/{self.part}"


Step: TypeAlias = Case | Search


def pinned_version(version: int | None) -> int:
    """The suite version to run: the latest, unless one is pinned."""
    if version is not None and (type(version) is not int or not 1 <= version <= SUITE_VERSION):
        raise InputError(f"no suite version {version!r}: the latest here is {SUITE_VERSION}")
    return version or SUITE_VERSION


def known_ids(running: Iterable[str]) -> set[str]:
    """Every id that a list of expected failures may name, in a run of these."""
    searches = (Search(part, 0, 0).id for part in parts_of())
    return {*running, *searches, *(case.id for case in fixed_cases(SUITE_VERSION))}


def chosen_steps(
    parts: Sequence[Part],
    *,
    version: int | None = None,
    select: Patterns = None,
    exclude: Patterns = None,
    search: int = 0,
    seed: int = 0,
    replay: Replays | None = None,
) -> list[Step]:
    """The steps of a run, in order. A search that was asked for runs whatever `select` says."""
    for name, value in (("search", search), ("seed", seed)):
        if type(value) is not int or value < 0:
            raise InputError(f"{name} must be a whole number, 0 or more, not {value!r}")
    cases = fixed_cases(pinned_version(version)) if replay is None else _replayed(replay, parts)
    steps: list[Step] = [*cases, *(Search(part, search, seed) for part in parts if search)]
    if select is not None:
        wanted = _matching(steps, select)
        steps = [step for step in steps if step.id in wanted or isinstance(step, Search)]
    unwanted = _matching(fixed_cases(SUITE_VERSION), exclude or (), also=steps)
    steps = [step for step in steps if step.id not in unwanted and step.part in parts]
    if not steps:
        raise InputError(f"no case is selected in the parts under test: {', '.join(parts)}")
    return steps


def _matching(
    steps: Iterable[Step], patterns: str | Iterable[str], *, also: Iterable[Step] = ()
) -> set[str]:
    """The ids that match. A pattern that matches nothing is a mistake, not an empty choice."""
    pool, ids = [*steps, *also], set()
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        if not isinstance(pattern, str):
            raise InputError(f"a pattern must be a string, not {pattern!r}")
        found = {step.id for step in pool if _matches(step, pattern)}
        if not found:
            close = difflib.get_close_matches(pattern, [step.id for step in pool], n=1)
            advice = f"; did you mean {close[0]}?" if close else ""
            raise InputError(f"no case matches {pattern!r}{advice}")
        ids |= found
    return ids


def _matches(step: Step, pattern: str) -> bool:
    """A pattern is an id, a folder of ids, a glob, or tag:NAME."""
    if pattern.startswith("tag:"):
        return pattern.removeprefix("tag:") in step.tags
    return fnmatchcase(step.id, pattern) or fnmatchcase(step.id, f"{pattern.rstrip('/')}/*")


def _replayed(replay: Any, parts: Sequence[Part]) -> list[Case]:
    is_one = isinstance(replay, str) or not isinstance(replay, Iterable)
    cases = [_replay(item, number) for number, item in enumerate([replay] if is_one else replay, 1)]
    for case in cases:
        if case.part not in parts:
            raise InputError(f"{case.id} is a {case.part} task, and that part is not under test")
    return cases


def _replay(item: Any, number: int) -> Case:
    if isinstance(item, str | os.PathLike):
        return replace(case_for(read_task(item)), id=f"replay/{Path(item).as_posix()}")
    if not any(isinstance(item, role.task_type) for role in ROLES):
        raise InputError(f"replay takes tasks and paths, not {type(item).__name__}")
    return replace(case_for(item), id=f"replay/{number}")
