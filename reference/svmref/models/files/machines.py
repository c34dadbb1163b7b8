"""A model file and its training data, as a trained model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array, Number, float_array, nearest_float, objects
from svmref.errors import InputError
from svmref.formats.conventions import through_float32
from svmref.formats.data.dataset import Dataset
from svmref.formats.digits import allowing_for_printing
from svmref.formats.libsvm.liblinear import LiblinearModel
from svmref.formats.libsvm.libsvm import LibsvmModel
from svmref.formats.libsvm.reader import ModelFile
from svmref.judge.allowance import drift_of_sums
from svmref.kernels import Kernel
from svmref.models import answers
from svmref.models.files.liblinear import liblinear_answer
from svmref.models.files.libsvm import LibsvmMachine, kernel_of, libsvm_machines
from svmref.models.files.printed_rows import printed_rows
from svmref.models.model import DEFAULT_TOL, Answer, Machine, Outputs, TrainedModel
from svmref.models.training import (
    INLIER_AND_OUTLIER,
    Parameters,
    Split,
    TrainingData,
    one_against_one,
    one_against_rest,
    pose,
    splits_of,
)
from svmref.problems.formulation import Formulation


@dataclass(frozen=True, kw_only=True)
class TrainerOptions:
    """What a model file does not record. For the last three, None is what the file implies.

    Attributes:
        weights: the factor of C for each label that has one.
        tol: svm-train's -e.
    """

    C: Number
    weights: Mapping[Any, Number]
    nu: Number = 0.5
    epsilon: Number = 0.1
    tol: float = DEFAULT_TOL
    kernel: Kernel | None = None
    bias: str | None = None
    loss: str | None = None


def as_trained(model: ModelFile, options: TrainerOptions) -> TrainerOptions:
    """The options as float32, if a coefficient at its bound, or their sum, shows such a reading."""
    weights = {label: through_float32(weight) for label, weight in options.weights.items()}
    C, nu = through_float32(options.C), through_float32(options.nu)
    rounded = replace(options, C=C, nu=nu, weights=weights)
    asked, read = (
        float_array(objects(each.C * weight for weight in (1, *each.weights.values())))
        for each in (options, rounded)
    )
    by_sum = sums_suit(model, C, nu) and not sums_suit(model, options.C, options.nu)
    return rounded if by_sum or stops_at(model, read, asked) else options


def sums_suit(model: ModelFile, C: Number, nu: Number) -> bool:
    """Whether Σ|c| is ν times the cap times a whole number of rows, in some machine.

    The cap is C in ν-regression and 1 in one-class. In ν-classification it is 1/r, which only a
    coefficient at the cap shows; without one, ν has no part in the verdict.
    """
    if not isinstance(model, LibsvmModel) or model.kind in ("classification", "regression"):
        return False
    for machine in libsvm_machines(model):
        sizes = np.abs(machine.values)
        caps = {"nu_regression": nearest_float(C), "one_class": 1.0}
        with np.errstate(all="ignore"):
            rows = sizes.sum() / caps.get(model.kind, sizes.max(initial=0)) / nearest_float(nu)
            if abs(rows - np.round(rows)) < float(drift_of_sums("float64")) * rows:
                return True
    return False


def stops_at(model: ModelFile, caps: Array, usual: Array) -> bool:
    """Whether some coefficient is at one of these upper bounds, which is none of the usual ones."""
    if not isinstance(model, LibsvmModel):
        return False
    return bool(np.isin(np.setdiff1d(caps, [0, *usual]), np.abs(model.coefficients)).any())


def trained_model(
    model: ModelFile, dataset: Dataset, options: TrainerOptions, predicted: Array | None
) -> TrainedModel:
    """`predicted` is what the model was found to predict for the data, if that is to be judged."""
    data = _training_data(model, dataset, options)
    parameters = Parameters(kind=model.kind, C=options.C, nu=options.nu, epsilon=options.epsilon)
    if isinstance(model, LibsvmModel):
        machines = _libsvm(model, dataset, options, parameters, data)
    else:
        machines = _liblinear(model, dataset, options, parameters, data)
    outputs = None if predicted is None else Outputs(predicted=predicted)
    return TrainedModel(machines, data.classes, outputs)


def _libsvm(
    model: LibsvmModel,
    dataset: Dataset,
    options: TrainerOptions,
    parameters: Parameters,
    data: TrainingData,
) -> list[Machine]:
    kernel = options.kernel or kernel_of(model)
    parameters = replace(parameters, kernel=kernel, bias=options.bias or "free", loss=options.loss)
    printed = printed_rows(model, dataset.X, dataset.first_index, dataset.serials)

    def posed(split: Split) -> Formulation:
        return allowing_for_printing(pose(parameters, data, split))

    def answer(split: Split, machine: LibsvmMachine, problem: Formulation) -> Answer:
        scores = partial(answers.kernel_scores, kernel, data.X, split.rows)
        promise = answers.promised_tol(problem, machine.values, options.tol)
        return machine.read(problem, printed, split.rows, scores).answer(promise)

    splits = splits_of(data, model.kind, one_against_one(range(len(model.labels))))
    return [
        Machine(split=split, pose=partial(posed, split), read=partial(answer, split, machine))
        for split, machine in zip(splits, libsvm_machines(model), strict=True)
    ]


def _liblinear(
    model: LiblinearModel,
    dataset: Dataset,
    options: TrainerOptions,
    parameters: Parameters,
    data: TrainingData,
) -> list[Machine]:
    if dataset.first_index == 0:
        raise InputError("the data have a feature 0, which LIBLINEAR refuses; it counts from 1")
    parameters = replace(
        parameters,
        bias=options.bias or ("penalized" if model.bias > 0 else "none"),
        loss=options.loss or model.loss,
        constant_feature=model.bias if model.bias > 0 else 1,
    )
    count = len(model.labels)
    contests = one_against_rest(count) if count > 2 else one_against_one(range(count))
    return [
        Machine(
            split=split,
            pose=partial(pose, parameters, data, split),
            read=partial(liblinear_answer, model, parameters, data.X, number),
        )
        for number, split in enumerate(splits_of(data, model.kind, contests))
    ]


def _training_data(model: ModelFile, dataset: Dataset, options: TrainerOptions) -> TrainingData:
    y, classes = dataset.labels, tuple(map(str, model.labels))
    if model.labels:
        y = _class_numbers(model.labels, dataset)
    elif model.kind == "one_class":
        classes = INLIER_AND_OUTLIER
    factors = objects(options.weights.get(label, 1) for label in dataset.labels.tolist())
    weights = np.ones(len(y), dtype=int)  # integers, so that a rational C stays exact
    return TrainingData(X=dataset.X, y=y, classes=classes, weights=weights, class_weights=factors)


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
