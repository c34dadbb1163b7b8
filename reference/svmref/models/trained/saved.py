"""The machines of a LIBSVM or LIBLINEAR model file, each with what its digits leave in doubt."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError
from svmref.formats.digits import FULL_DIGITS, evident_digits, printed_digits, printing_error
from svmref.formats.libsvm.liblinear import LiblinearModel
from svmref.formats.libsvm.libsvm import LibsvmModel
from svmref.formats.libsvm.reader import Model
from svmref.judge.answer import Broken
from svmref.judge.matching import Unmatched
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed
from svmref.models.trained import printing
from svmref.models.trained.printing import Printing
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem
from svmref.verify.scores import expansion_of

_ALL_DIGITS = 17


@dataclass(frozen=True, eq=False)
class Saved:
    """A machine's answer, read from a file.

    Attributes:
        drift: how far the file's own scores are from the answer's, on the training rows.
        doubts: by name, how far each thing that was rounded can move a score. They are
            functions, since only a fail needs them.
    """

    candidate: Candidate
    drift: float = 0.0
    doubts: dict[str, Callable[[], float]] = field(default_factory=dict)


def kernel_of(model: LibsvmModel) -> Kernel:
    """The kernel that the header names."""
    parameters = model.parameters
    if model.kernel_type == "polynomial":
        return Polynomial(int(parameters["degree"]), parameters["gamma"], parameters["coef0"])
    if model.kernel_type == "rbf":
        return Gaussian(parameters["gamma"])
    return Linear() if model.kernel_type == "linear" else Precomputed()


def header_digits(model: LibsvmModel) -> int:
    """6 up to LIBSVM 3.22. Later versions show themselves by a longer number here or below."""
    is_recent = printed_digits(model.coefficients) == _ALL_DIGITS
    return _ALL_DIGITS if is_recent else printed_digits(_constants(model))


def coefficient_digits(model: LibsvmModel) -> int:
    """LIBSVM keeps them whole, but other writers of its format do not."""
    is_whole = printed_digits(_constants(model)) >= FULL_DIGITS
    return _ALL_DIGITS if is_whole else evident_digits(model.coefficients)


def stops_at(model: Model, caps: Array, usual: Array) -> bool:
    """Whether some α of the model is one of these upper bounds, and none of the usual ones."""
    if not isinstance(model, LibsvmModel):
        return False
    return bool(np.isin(np.setdiff1d(caps, [0, *usual]), np.abs(model.coefficients)).any())


def printing_of(model: LibsvmModel, X: Any, first_index: int, serials: Array | None) -> Printing:
    """How the model's vectors are told: by printed values, or by serial numbers."""
    if model.kernel_type != "precomputed":
        return printing.printing_of(X, model.vectors, first_index)
    numbers = np.arange(1, X.shape[0] + 1) if serials is None else serials
    return Printing(numbers.tolist(), model.vectors[:, :1].toarray().ravel().tolist())


def libsvm_machine(
    model: LibsvmModel, problem: Problem, keys: Printing, vectors: Array, values: Array, b: float
) -> Saved:
    """The machine with these α·y on these of the model's vectors. Raises Broken on a stranger."""
    try:
        alpha = printing.placed_alpha(problem, keys, values)
    except Unmatched as error:
        line = model.lines[vectors[error.index]]
        raise Broken("support", _stranger(keys, error.index, line)) from None
    digits, header = coefficient_digits(model), header_digits(model)
    alpha = printing.unrounded_alpha(problem, alpha, digits)
    doubts = {
        "rows that print alike": lambda: printing.confusion(problem, keys, alpha),
        f"coefficients of {digits} digits": lambda: printing.coefficient_slack(
            problem, alpha, digits
        ),
        f"a header of {header} digits": lambda: _header_slack(model, problem, alpha, b, header),
    }
    return Saved(Candidate(alpha=alpha, b=b), printing.drift(problem, keys, alpha), doubts)


def liblinear_weights(model: LiblinearModel, machine: int, features: int) -> tuple[Array, float]:
    """w for so many features, and the weight of the constant feature (0 without -B)."""
    column = model.weights[:, machine]
    w, constant = (column[:-1], float(column[-1])) if model.bias >= 0 else (column, 0.0)
    if w[features:].any():
        raise InputError(f"the model has {len(w):,} features, but the data have {features:,}")
    return np.pad(w[:features], (0, max(features - len(w), 0))), constant


def liblinear_machine(model: LiblinearModel, problem: Problem, w: Array, b: float) -> Saved:
    """The machine with these weights."""
    digits = evident_digits(model.weights)
    doubts = {f"weights of {digits} digits": lambda: _weight_slack(problem, w, b, digits)}
    return Saved(Candidate(w=w, b=b), doubts=doubts)


def _constants(model: LibsvmModel) -> Array:
    return np.array([*model.parameters.values(), *model.rho], dtype=np.float64)


def _stranger(keys: Printing, index: int, line: int) -> str:
    vector = f"the support vector on line {line} of the model"
    if keys.vector_keys[index] in keys.row_keys:
        return (
            f"{vector} is a training row, but its coefficient has the sign of the other class; "
            "a positive coefficient belongs to the earlier label"
        )
    at = "" if keys.rows is None else f", at {keys.digits} digits"
    return (
        f"{vector} is no training row of this machine{at}. Was it trained on this very file, "
        "with the same scaling and feature indices?"
    )


def _header_slack(
    model: LibsvmModel, problem: Problem, alpha: Array, b: float, digits: int
) -> float:
    """rho's rounding, plus twice the effect of each kernel constant that is the file's."""
    slack = float(printing_error(np.array([b]), digits)[0])
    trained = expansion_of(problem.program, alpha)
    for name in sorted({"gamma", "coef0"} & set(model.parameters)):
        value = model.parameters[name]
        step = float(printing_error(np.array([value]), digits)[0])
        if step and value == getattr(problem.kernel, name, None):
            kernel = kernel_of(replace(model, parameters=model.parameters | {name: value + step}))
            slack += 2 * printing.score_difference(
                trained, replace(trained, kernel=kernel), problem
            )
    return slack


def _weight_slack(problem: Problem, w: Array, b: float, digits: int) -> float:
    """max_x Σ_j |x_j|·δ_j + δ_b, and no less than the weights' own relative error."""
    X: Any = problem.points
    errors = printing_error(np.append(w, [b, 1.0]), digits)
    return max(float((abs(X) @ errors[:-2]).max() + errors[-2]), float(errors[-1]))
