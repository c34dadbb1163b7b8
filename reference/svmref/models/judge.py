"""The one judge of a trained model: each machine by `check`, and then what it predicts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmref.judge.answer import Broken
from svmref.judge.verdict import Criterion, Verdict
from svmref.models.answers import unknown_scores
from svmref.models.model import DEFAULT_TOL, Machine, Outputs, ScoreBounds, Standard, TrainedModel
from svmref.models.outputs import output_faults
from svmref.models.verdict import ModelVerdict, combined


def judge_model(model: TrainedModel, *, tol: float | None, **options: Any) -> ModelVerdict:
    """`options` are those of `check`. Without `tol`, a machine is held to its solver's promise."""
    verdicts, bounds = {}, []
    for number, machine in enumerate(model.machines):
        verdict, standard, scores = _judge_machine(machine, tol, Standard(**options))
        verdicts[machine.split.name] = verdict
        if model.outputs is not None:
            lo, hi = _scores(model.outputs, number, scores)
            bounds.append((lo - float(standard.tol), hi + float(standard.tol)))
    if model.outputs is None:
        return combined(verdicts, None)
    lo, hi = np.transpose(bounds, (1, 2, 0))
    return combined(verdicts, _voting(model, model.outputs, (lo, hi), verdict.criterion))


def _judge_machine(
    machine: Machine, tol: float | None, standard: Standard
) -> tuple[Verdict, Standard, Callable[[], ScoreBounds] | None]:
    """The verdict, what the machine was held to, and a way to its scores if it has any."""
    standard = replace(standard, tol=DEFAULT_TOL if tol is None else tol)
    try:
        problem = machine.pose()
        answer = machine.read(problem)
    except Broken as error:
        criterion: Any = standard.criterion or "kkt"
        failed = partial(Verdict, status="fail", criterion=criterion)
        verdict, scores = failed(condition=error.condition, detail=error.detail), None
        reviews = machine.reviews
    else:
        if tol is None and answer.promise is not None and standard.criterion in (None, "kkt"):
            standard = replace(standard, tol=answer.promise)
        verdict = standard.check(problem, answer.candidate)
        scores = None if verdict.condition == "finite" else answer.scores
        reviews = [*answer.reviews, *machine.reviews]
    for review in reviews:
        verdict = review(verdict, standard)
    if verdict.row is not None:
        verdict = replace(verdict, row=int(machine.split.rows[verdict.row]))
    return verdict, standard, scores


def _scores(
    outputs: Outputs, machine: int, computed: Callable[[], ScoreBounds] | None
) -> ScoreBounds:
    """The model's own scores come first: its predictions were made from those."""
    if outputs.scores is None:
        return unknown_scores(len(outputs.predicted)) if computed is None else computed()
    own = outputs.scores[:, machine]
    return np.where(np.isnan(own), -np.inf, own), np.where(np.isnan(own), np.inf, own)


def _voting(
    model: TrainedModel, outputs: Outputs, scores: ScoreBounds, criterion: Criterion
) -> Verdict:
    for fault in output_faults(model, outputs, *scores):
        return Verdict(status="fail", criterion=criterion, **fault._asdict())
    detail = "every prediction follows from the machines' scores"
    return Verdict(status="pass", criterion=criterion, condition="voting", detail=detail)
