"""The machines of a LIBLINEAR model file."""

from functools import partial
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError
from svmref.formats.digits import evident_digits
from svmref.formats.libsvm.liblinear import LiblinearModel
from svmref.models import answers
from svmref.models.files import slack
from svmref.models.files.rounding import RoundedAnswer
from svmref.models.model import Answer
from svmref.models.training import Parameters
from svmref.problems.formulation import Formulation


def weights_and_bias(model: LiblinearModel, machine: int, features: int) -> tuple[Array, float]:
    """w for so many features, and b: -B times the constant feature's weight, or −rho."""
    column = model.weights[:, machine]
    w, constant = (column[:-1], float(column[-1])) if model.bias >= 0 else (column, 0.0)
    if w[features:].any():
        raise InputError(f"the model has {len(w):,} features, but the data have {features:,}")
    padded = np.pad(w[:features], (0, max(features - len(w), 0)))
    return padded, constant * model.bias - model.rho + 0.0


def liblinear_answer(
    model: LiblinearModel, parameters: Parameters, X: Any, machine: int, problem: Formulation
) -> Answer:
    """The answer of one machine to its problem, which is on all rows of X."""
    w, b = weights_and_bias(model, machine, X.shape[1])
    digits = evident_digits(model.weights)
    doubt = partial(slack.of_weights, X, w, b, parameters.constant_feature, digits)
    return RoundedAnswer(
        problem=problem,
        candidate=answers.linear_candidate(parameters, w, b),
        scores=partial(answers.linear_scores, X, w, b),
        rows=np.arange(problem.n),
        doubts={f"weights of {digits} digits": doubt},
    ).answer()
