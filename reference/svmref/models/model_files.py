"""LIBSVM and LIBLINEAR model files, judged against their training data."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from svmref.arithmetic.balls import FLOATS
from svmref.arithmetic.rationals import Array, Number, float_array, objects
from svmref.errors import InputError, Unsupported
from svmref.formats.conventions import through_float32, weighted_costs
from svmref.formats.data.dataset import Dataset, label_name
from svmref.formats.digits import allowing_for_printing
from svmref.formats.libsvm.liblinear import LiblinearModel
from svmref.formats.libsvm.libsvm import LibsvmModel
from svmref.formats.libsvm.reader import Model, read_model
from svmref.formats.text import FilePath
from svmref.judge.answer import Broken
from svmref.judge.check import check
from svmref.judge.verdict import Verdict
from svmref.kernels import Kernel, Linear, Precomputed
from svmref.kernels.points import Points, as_points, count, take
from svmref.models import multiclass
from svmref.models.multiclass import ModelVerdict, Split
from svmref.models.trained import saved
from svmref.models.trained.saved import Saved
from svmref.models.trained.tables import subset, with_constant
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem
from svmref.verify.scores import Expansion

_NEGLIGIBLE = 1e-7
"""A doubt in margin units that no solver's tolerance comes near."""


@dataclass(frozen=True, kw_only=True)
class Training:
    """What a model file does not record: C, and its factor for each label that has one.

    For the rest, None leaves the choice as the file has it.
    """

    C: Number
    weights: Mapping[Any, Number]
    kernel: Kernel | None = None
    bias: str | None = None
    loss: str | None = None


@dataclass(frozen=True, eq=False)
class Machine:
    """One machine of a file. `points` are all training rows, as its problem would read them."""

    split: Split
    problem: Problem
    answer: Saved | Broken
    points: Points


def candidate_from_model_file(path: FilePath, problem: Problem) -> Candidate:
    """The answer in a model that was trained on the rows of `problem`, with labels ±1.

    Raises Unsupported if rows print so much alike that the file does not tell the answer.
    """
    model = read_model(path)
    if not set(model.labels) <= {-1, 1}:
        raise InputError(f"the model has the labels {list(model.labels)}, not -1 and 1")
    sign = model.labels[0]
    if isinstance(model, LiblinearModel):
        w, constant = saved.liblinear_weights(model, 0, problem.X.shape[1])
        return Candidate(w=sign * w, b=sign * constant * model.bias + 0.0)
    if len(model.labels) == 1:
        return Candidate(alpha=np.zeros(problem.n), b=sign)
    [(vectors, values)] = multiclass.pair_coefficients(model.coefficients, model.counts)
    table = problem.X if problem.kernel == Precomputed() else problem.points
    keys = saved.printing_of(model, table, 1, None).part(np.arange(problem.n), vectors)
    factor = sign * _undoing_float32(model, problem)
    values, b = factor * values, -factor * float(model.rho[0])
    try:
        answer = saved.libsvm_machine(model, problem, keys, vectors, values, b)
    except Broken as error:
        raise InputError(error.detail) from None
    in_order = sorted(answer.candidate.alpha[answer.candidate.alpha > 0]) == sorted(abs(values))
    if not in_order and answer.doubts["rows that print alike"]() > _NEGLIGIBLE:
        raise Unsupported(f"distinct rows print alike at the model file's {keys.digits} digits")
    return answer.candidate


def as_trained(model: Model, training: Training) -> Training:
    """C and the weights as float32, if an α at its bound shows that the trainer read them so."""
    weights = {label: through_float32(weight) for label, weight in training.weights.items()}
    rounded = replace(training, C=through_float32(training.C), weights=weights)
    labels = np.array(model.labels)
    asked, read = (weighted_costs(each.C, each.weights, labels) for each in (training, rounded))
    return rounded if saved.stops_at(model, float_array(read), float_array(asked)) else training


def machines_of(model: Model, dataset: Dataset, training: Training) -> Iterator[Machine]:
    """Each machine of the model, with the problem that it was trained on."""
    class_of_row = _class_numbers(model.labels, dataset)
    costs = weighted_costs(training.C, training.weights, dataset.labels)
    if isinstance(model, LibsvmModel):
        return _libsvm_machines(model, dataset, training, class_of_row, costs)
    return _liblinear_machines(model, dataset, training, class_of_row, costs)


def check_machines(
    machines: Iterator[Machine],
    labels: Sequence[int],
    predicted: Array | None,
    *,
    tol: float,
    **options: Any,
) -> ModelVerdict:
    """Judge each machine by `check`, and the labels `predicted` for the data by their vote."""
    classes = list(map(str, labels))
    verdicts, splits, scores = {}, [], []
    for machine in machines:
        verdict = _judged(machine, tol, options)
        verdicts[machine.split.name(classes)] = machine.split.located(verdict)
        splits.append(machine.split)
        if predicted is not None:
            scores.append(_score_bounds(machine, tol))
    if predicted is None:
        return multiclass.combined(verdicts, None)
    lo, hi = np.transpose(scores, (1, 2, 0))
    winners = multiclass.possible_winners(splits, lo, hi, len(classes))
    names = list(map(label_name, predicted.tolist()))
    voting = multiclass.voting_verdict(winners, names, classes, verdict.criterion)
    return multiclass.combined(verdicts, voting)


def _undoing_float32(model: LibsvmModel, problem: Problem) -> float:
    """The factor, within 2⁻²⁴ of 1, that takes an answer for C as float32 to one for C."""
    asked = np.unique(float_array(problem.costs[problem.is_soft]))
    read = np.array([through_float32(cost) for cost in asked])
    if not saved.stops_at(model, read, asked):
        return 1.0
    if len(set(asked / read)) > 1:
        raise Unsupported("the trainer reads class weights as float32, which poses another problem")
    return float(asked[0] / read[0])


def _class_numbers(labels: Sequence[int], dataset: Dataset) -> Array:
    """Each row's place among the model's labels. Both trainers cut a label to an integer."""
    if dataset.labels.dtype == object:
        raise InputError("the data have words for labels, but a model file knows only integers")
    cut = [int(label) for label in dataset.labels.tolist()]
    if set(cut) != set(labels):
        raise InputError(
            f"the model has the labels {sorted(labels)!r:.80}, but the data have "
            f"{sorted(set(cut))!r:.80}; give the file on which it was trained"
        )
    if len(labels) == 1:
        raise InputError("the data have one class, so the model has no machine to judge")
    places = {label: place for place, label in enumerate(labels)}
    return np.array([places[label] for label in cut])


def _libsvm_machines(
    model: LibsvmModel, dataset: Dataset, training: Training, class_of_row: Array, costs: Array
) -> Iterator[Machine]:
    kernel = training.kernel or saved.kernel_of(model)
    points = as_points(kernel, dataset.X)
    keys = saved.printing_of(model, dataset.X, dataset.first_index, dataset.serials)
    form = {"bias": training.bias or "free", "loss": training.loss or "hinge"}
    pairs = combinations(range(len(model.labels)), 2)
    parts = multiclass.pair_coefficients(model.coefficients, model.counts)
    for (first, second), (vectors, values), rho in zip(pairs, parts, model.rho, strict=True):
        split = multiclass.pair(class_of_row, first, second)
        X = subset(dataset.X, split.rows, gram=kernel == Precomputed())
        problem = Problem(X, split.y, kernel=kernel, C=_compact(costs[split.rows]), **form)
        problem, own_keys = allowing_for_printing(problem), keys.part(split.rows, vectors)
        try:
            answer = saved.libsvm_machine(model, problem, own_keys, vectors, values, 0.0 - rho)
        except Broken as error:
            yield Machine(split, problem, error, points)
        else:
            yield Machine(split, problem, answer, points)


def _liblinear_machines(
    model: LiblinearModel, dataset: Dataset, training: Training, class_of_row: Array, costs: Array
) -> Iterator[Machine]:
    """-B s adds a constant feature s. With s = 1 that is the penalised bias."""
    if dataset.first_index == 0:
        raise InputError("the data have a feature 0, which LIBLINEAR refuses; it counts from 1")
    k = len(model.labels)
    two = [multiclass.pair(class_of_row, 0, 1)] if k == 2 else []
    bias = training.bias or ("penalized" if model.bias > 0 else "none")
    extended = bias == "penalized" and model.bias > 0 and model.bias != 1
    X = with_constant(dataset.X, model.bias) if extended else dataset.X
    form: dict[str, Any] = {
        "bias": "none" if extended else bias,
        "loss": training.loss or model.loss,
    }
    for number, split in enumerate(two or multiclass.one_versus_rest(class_of_row, k)):
        own_costs = np.where((split.y > 0) | (k == 2), costs, objects([training.C]))
        problem = Problem(X, split.y, C=_compact(own_costs), **form)
        w, constant = saved.liblinear_weights(model, number, dataset.X.shape[1])
        w, b = (np.append(w, constant), 0.0) if extended else (w, constant * model.bias + 0.0)
        yield Machine(split, problem, saved.liblinear_machine(model, problem, w, b), problem.points)


def _compact(costs: Array) -> Any:
    return costs[0] if len(set(costs.tolist())) == 1 else costs


def _judged(machine: Machine, tol: float, options: dict[str, Any]) -> Verdict:
    """The verdict of `check`, unless it hangs on printed digits."""
    problem, answer = machine.problem, machine.answer
    if isinstance(answer, Broken):
        criterion: Any = options.get("criterion") or "kkt"
        return Verdict(
            status="fail", criterion=criterion, condition=answer.condition, detail=answer.detail
        )
    verdict = check(problem, answer.candidate, tol=tol, **options)
    if verdict and answer.drift > tol:
        detail = (
            "the trained model passes, but the file's support vectors are rounded, which changes "
            "the scores of training rows by more than tol; centre or scale the data"
        )
        changes = {"row": None, "measured": answer.drift, "allowed": tol}
        return _inconclusive(verdict, detail, **changes)
    if verdict.status != "fail":
        return verdict
    doubts = {name: doubt() for name, doubt in answer.doubts.items()}
    slack = sum(doubts.values())
    if slack and verdict.criterion == "gap":
        slack = _objective_slack(machine, answer, verdict, slack)
    if not slack or _still_fails(problem, answer, tol + slack, options):
        return verdict
    culprit = max(doubts, key=lambda name: doubts[name])
    why = f"but the file has {culprit}, which can explain up to {slack:.3g}"
    return _inconclusive(verdict, f"{verdict.detail}, {why}")


def _objective_slack(machine: Machine, answer: Saved, verdict: Verdict, slack: float) -> float:
    """How much of the objective, relative to the optimum, goes if every margin rises by `slack`."""
    problem, split = machine.problem, machine.split
    if verdict.optimum is None or verdict.optimum.lo <= 0:
        return slack
    lo, hi = _scores(machine, answer)
    shortfall = 1 - np.where(split.y > 0, lo[split.rows], -hi[split.rows])[problem.is_soft]
    power = 1 if problem.loss == "hinge" else 2
    with np.errstate(all="ignore"):
        saving = np.maximum(shortfall, 0) ** power - np.maximum(shortfall - slack, 0) ** power
        total = np.nan_to_num(float_array(problem.costs[problem.is_soft]) @ saving, nan=math.inf)
        return float(total / float(verdict.optimum) + 2 * slack)  # ½‖w‖² moves by the last term


def _still_fails(problem: Problem, answer: Saved, tol: float, options: dict[str, Any]) -> bool:
    return check(problem, answer.candidate, tol=min(tol, 1e99), **options).status == "fail"


def _inconclusive(verdict: Verdict, detail: str, **changes: Any) -> Verdict:
    changes |= {"status": "inconclusive", "condition": "printed digits", "detail": detail}
    return replace(verdict, **changes, cause=None, allowance=None)


def _score_bounds(machine: Machine, tol: float) -> tuple[Array, Array]:
    """The file's scores of all training rows, give or take tol; anything if they are unknown."""
    answer = machine.answer
    if isinstance(answer, Broken):
        return _unknown(machine)
    lo, hi = _scores(machine, answer)
    room = tol + 2 * (answer.drift + sum(doubt() for doubt in answer.doubts.values()))
    return lo - room, hi + room


def _scores(machine: Machine, answer: Saved) -> tuple[Array, Array]:
    """Bounds on the answer's scores of all training rows."""
    split, alpha, w = machine.split, answer.candidate.alpha, answer.candidate.w
    if alpha is None:
        centres, values = as_points(Linear(), w[None], like=machine.points), np.ones(1)
    else:
        centres = take(machine.points, split.rows[alpha != 0])
        values = (alpha * split.y)[alpha != 0]
    try:
        scores = Expansion(machine.problem.kernel, centres, values).scores(machine.points, FLOATS)
        scores += float(answer.candidate.b)
    except OverflowError:
        return _unknown(machine)
    return scores.lo, scores.hi


def _unknown(machine: Machine) -> tuple[Array, Array]:
    everything = np.full(count(machine.points), math.inf)
    return -everything, everything
