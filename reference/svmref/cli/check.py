"""`svmref check`."""

from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import typer

from svmref.arithmetic.rationals import Array, Number, nearest_float
from svmref.cli.datasets import class_weights, load
from svmref.cli.kernels import gamma_value, kernel_name
from svmref.cli.options import ClassWeights, Cost, Data, DataOptions, Json, not_negative, number
from svmref.cli.output import ExitCode, say, say_fields, say_json, warn
from svmref.cli.summary import (
    Fields,
    data_fields,
    data_json,
    finite_or_none,
    interval_json,
    problem_fields,
    problem_json,
)
from svmref.errors import InputError
from svmref.formats.conventions import through_float32
from svmref.formats.data.dataset import Dataset
from svmref.formats.digits import FULL_DIGITS, rounded
from svmref.formats.libsvm.libsvm import LibsvmModel
from svmref.formats.libsvm.reader import Model, read_model, read_predictions
from svmref.formats.text import counted
from svmref.judge.verdict import Verdict
from svmref.kernels import Kernel
from svmref.models.model_files import Training, as_trained, check_machines, machines_of
from svmref.models.multiclass import ModelVerdict
from svmref.models.trained.saved import header_digits, kernel_of

_EXIT_CODES = {
    "pass": ExitCode.RIGHT,
    "fail": ExitCode.WRONG,
    "inconclusive": ExitCode.INCONCLUSIVE,
}
_IN_FILE = "By default as in the model."


@dataclass(frozen=True, kw_only=True)
class IntendedKernel:
    """The kernel that the trainer was asked for. The model must agree, to its printed digits."""

    kernel: Annotated[str | None, typer.Option(metavar="NAME", help=_IN_FILE)] = None
    gamma: Annotated[str | None, typer.Option(metavar="NUMBER", help=_IN_FILE)] = None
    degree: Annotated[int | None, typer.Option(help=_IN_FILE)] = None
    coef0: Annotated[str | None, typer.Option(metavar="NUMBER", help=_IN_FILE)] = None


def command(
    data: Data,
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="What svm-train or liblinear-train wrote.")
    ],
    *,
    cost: Cost = "1",
    weight: ClassWeights = None,
    tol: Annotated[
        float, typer.Option(metavar="NUMBER", help="In the criterion's units; svm-train's -e.")
    ] = 1e-3,
    criterion: Annotated[
        Literal["kkt", "gap", "decision"] | None,
        typer.Option(help="By default kkt for LIBSVM and gap for LIBLINEAR."),
    ] = None,
    precision: Annotated[
        Literal["float64", "float32"], typer.Option(help="Of the trainer's inputs and outputs.")
    ] = "float64",
    predictions: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The model's labels for DATA, to judge its voting."),
    ] = None,
    as_json: Json = False,
    bias: Annotated[
        Literal["free", "none", "penalized"] | None,
        typer.Option(help="By default the library's; free for LIBLINEAR's -R."),
    ] = None,
    loss: Annotated[Literal["hinge", "squared_hinge"] | None, typer.Option(help=_IN_FILE)] = None,
    intended: IntendedKernel,
    reading: DataOptions,
) -> None:
    """Judge a LIBSVM or LIBLINEAR model file against its training data.

    A model file records neither C nor class weights, so give those that it was trained with.
    Exits with 0 for a pass, 1 for a fail, 2 for bad input, and 3 if inconclusive.
    """
    saved = read_model(model)
    kernel_type = saved.kernel_type if isinstance(saved, LibsvmModel) else "linear"
    dataset = load(data, reading, precomputed=kernel_type == "precomputed")
    C, weights = not_negative(cost, "-C"), class_weights(dataset, weight)
    kernel = _agreed_kernel(saved, kernel_type, intended, dataset)
    asked = Training(C=C, weights=weights, kernel=kernel, bias=bias, loss=loss)
    training = as_trained(saved, asked)
    predicted = None if predictions is None else _predicted(predictions, dataset)

    machines = machines_of(saved, dataset, training)
    first = next(machines)
    options: dict[str, Any] = {"tol": tol, "criterion": criterion, "precision": precision}
    verdict = check_machines(chain([first], machines), saved.labels, predicted, **options)
    if as_json:
        context = {"data": data_json(str(data), dataset), "problem": problem_json(first.problem)}
        say_json(_model_json(verdict, dataset) | context)
    else:
        read = [*data_fields(str(data), dataset), ("model", f"{model}: {_model_text(saved)}")]
        rounding = [
            ("note", "the trainer read C and the weights as float32, and is judged on those")
        ]
        say_fields(
            [*read, *problem_fields(first.problem), *(rounding if training != asked else [])]
        )
        say(str(verdict))
        if hints := _hints(saved, verdict, dataset, C):
            say_fields(hints)
    raise typer.Exit(_EXIT_CODES[verdict.status])


def _agreed_kernel(
    model: Model, kernel_type: str, intended: IntendedKernel, dataset: Dataset
) -> Kernel | None:
    """The model's kernel, with the user's constants where those have more digits."""
    if intended.kernel is not None and kernel_name(intended.kernel) != kernel_name(kernel_type):
        raise InputError(f"--kernel {intended.kernel}, but the model's kernel is {kernel_type}")
    given: dict[str, Any] = {
        "gamma": intended.gamma and gamma_value(intended.gamma, dataset),
        "coef0": intended.coef0 and number(intended.coef0, "--coef0"),
        "degree": intended.degree,
    }
    stored = model.parameters if isinstance(model, LibsvmModel) else {}
    for name in (name for name in given if given[name] is not None and name not in stored):
        warn(f"warning: --{name} has no effect on the {kernel_type} kernel")
    if not isinstance(model, LibsvmModel):
        return None
    exact = {name: given[name] for name in stored if given[name] not in (None, "")}
    digits = min(header_digits(model), FULL_DIGITS)
    for name, value in exact.items():
        forms = np.array([stored[name], nearest_float(value), through_float32(value)], dtype=float)
        printed, *readings = rounded(forms, digits)
        if printed not in readings:
            raise InputError(f"--{name} {value}, but the model has {name} {stored[name]}")
    return kernel_of(model if digits == FULL_DIGITS else replace(model, parameters=stored | exact))


def _predicted(path: Path, dataset: Dataset) -> Array:
    predicted, rows = read_predictions(path), len(dataset.labels)
    if len(predicted) != rows:
        raise InputError(f"{path} has {counted(len(predicted), 'label')} for {rows:,} rows of data")
    return predicted


def _model_text(model: Model) -> str:
    k = len(model.labels)
    if isinstance(model, LibsvmModel):
        text = f"LIBSVM, {counted(sum(model.counts), 'support vector')}"
        return text + (f", {k} classes one against one" if k > 2 else "")
    text = "LIBLINEAR" + (f", constant feature {model.bias:g}" if model.bias > 0 else "")
    return text + (f", {k} classes one against the rest" if k > 2 else "")


def _hints(model: Model, verdict: ModelVerdict, dataset: Dataset, C: Number) -> Fields:
    """Where to look, and what the user may have left out."""
    hints = []
    if not verdict and verdict.row is not None:
        hints.append(
            ("where", f"row {verdict.row} is line {dataset.lines[verdict.row]} of the data")
        )
    if verdict.status == "fail" and verdict.condition not in ("support", "voting"):
        assumed = (
            f"the file has no C or class weights, so -C {nearest_float(C):g} was taken on trust"
        )
        if not isinstance(model, LibsvmModel):
            early = "LIBLINEAR's default -e stops early: train with -e 1e-6, or raise --tol"
            hints.append(("note", f"{assumed}\n{early}"))
        elif verdict.cause is None:
            largest = np.abs(model.coefficients).max(initial=0)
            hints.append(("note", f"{assumed}; the model's largest α is {largest:g}"))
    if len(model.labels) > 2 and verdict.voting is None:
        hints.append(
            ("voting", "not examined; pass the model's labels for DATA with --predictions")
        )
    return hints


def _model_json(verdict: ModelVerdict, dataset: Dataset) -> dict[str, Any]:
    machines = verdict.machines.items()
    return _verdict_json(verdict, dataset) | {
        "machines": [{"name": name} | _verdict_json(each, dataset) for name, each in machines],
        "voting": None if verdict.voting is None else _verdict_json(verdict.voting, dataset),
    }


def _verdict_json(verdict: Verdict, dataset: Dataset) -> dict[str, Any]:
    return {
        **{key: getattr(verdict, key) for key in ("status", "criterion", "condition", "row")},
        "line": None if verdict.row is None else int(dataset.lines[verdict.row]),
        "measured": finite_or_none(verdict.measured),
        "allowed": finite_or_none(verdict.allowed),
        "objective": interval_json(verdict.objective),
        "optimum": interval_json(verdict.optimum),
        "cause": verdict.cause,
        "message": verdict.message,
    }
