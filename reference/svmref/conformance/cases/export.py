"""The fixed cases and their certified answers as JSON files, for those who want no Python."""

import json
from collections.abc import Callable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from svmref.arithmetic.balls import ball_bounds, working_precision
from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import float_down, float_up
from svmref.conformance.case import Case
from svmref.conformance.cases.files import case_text, make_folder
from svmref.conformance.judges.kernels import BALL_BITS
from svmref.conformance.judges.perceptrons import replay
from svmref.conformance.judges.voting import possible_winners
from svmref.conformance.protocol.requests import number_text
from svmref.conformance.tasks import KernelTask, MulticlassTask, PerceptronTask, Task
from svmref.errors import NotSeparable
from svmref.formats.atomic import write_atomically
from svmref.formats.certificates.files import write_certificate
from svmref.kernels.pairs import BallPairs, ExactPairs
from svmref.kernels.points import as_points
from svmref.oracle.solve import solve
from svmref.problems.problem import Problem

INDEX_FORMAT = "svmref-case-index"
INDEX_VERSION = 1
SCHEMA_FILE = "protocol.schema.json"


def schema_text() -> str:
    """The JSON Schema of requests, replies and case files."""
    return resources.files("svmref.conformance.protocol").joinpath("schema.json").read_text("utf-8")


def export_cases(
    cases: Sequence[Case],
    folder: Path,
    *,
    suite_version: int,
    progress: Callable[[int, int, str], None] | None = None,
) -> None:
    """Write ID.json for each case, then the schema and index.json, which lists the cases."""
    make_folder(folder)
    for done, case in enumerate(cases):
        if progress is not None:
            progress(done, len(cases), case.id)
        _export(case, folder / f"{case.id}.json")
    index = {"format": INDEX_FORMAT, "version": INDEX_VERSION, "suite_version": suite_version}
    index["cases"] = [_notes(case) | {"file": f"{case.id}.json"} for case in cases]
    write_atomically(folder / SCHEMA_FILE, schema_text())
    write_atomically(folder / "index.json", json.dumps(index, indent=1) + "\n")


def _export(case: Case, path: Path) -> None:
    make_folder(path.parent)
    task = case.task()
    answer = _answer(task, path.with_suffix(".certificate.json"))
    write_atomically(path, case_text(task, **_notes(case), answer=answer))


def _notes(case: Case) -> dict[str, Any]:
    return {"id": case.id, "hunts": case.hunts, "tags": sorted(case.tags), "since": case.since}


def _answer(task: Task, certificate_path: Path) -> dict[str, Any]:
    if isinstance(task, KernelTask):
        return _kernel_answer(task)
    if isinstance(task, PerceptronTask):
        return _perceptron_answer(task)
    if isinstance(task, MulticlassTask):
        return {"labels": possible_winners(task, tol=0.0)}
    certificate, answer = _svm_answer(task)
    write_certificate(certificate, certificate_path)
    return answer | {"certificate": certificate_path.name}


def _svm_answer(problem: Problem) -> tuple[Any, dict[str, Any]]:
    try:
        optimum = solve(problem)
    except NotSeparable as claim:
        return claim.certificate, {"separable": False}
    answer = {
        "objective": _ends(optimum.objective),
        "bias": _ends(optimum.bias),
        "scores": [_ends(score) for score in optimum.decision_bounds(problem.X)],
        "alpha": [number_text(value) for value in optimum.alpha],
        "b": number_text(optimum.b),
    }
    if optimum.w is not None:
        answer["w"] = [number_text(value) for value in optimum.w]
    return optimum.certificate, answer


def _kernel_answer(task: KernelTask) -> dict[str, Any]:
    right = as_points(task.kernel, task.Z, "Z")
    pairs = ExactPairs(as_points(task.kernel, task.X, like=right), right)
    with working_precision(BALL_BITS):
        rows = [ball_bounds(row, BALL_BITS) for row in task.kernel.evaluate(BallPairs(pairs))]
    return {"K": [[_ends(row.at(j)) for j in range(len(row))] for row in rows]}


def _perceptron_answer(task: PerceptronTask) -> dict[str, Any]:
    """The exact run, with its weights rounded to doubles."""
    run = replay(task)
    *w, b = (number_text(float(weight)) for weight in run.weights)
    decided = run.close_call is None
    return {"w": w, "b": b, "mistakes": list(run.mistakes), "decided_in_doubles": decided}


def _ends(interval: Interval) -> list[str]:
    return [number_text(float_down(interval.lo)), number_text(float_up(interval.hi))]
