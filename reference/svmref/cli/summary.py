"""Problems and certified results, as lines for people and as JSON."""

import math
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import Number, float_down, float_up, nearest_float, to_text
from svmref.formats.certificates.kernel_codec import kernel_to_json
from svmref.formats.data.dataset import Dataset
from svmref.formats.numerals import shortest
from svmref.formats.text import counted
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial, Precomputed
from svmref.problems.problem import Problem

Fields = list[tuple[str, str]]

_LONGEST_EXACT = 40
_BIASES = {"free": "free bias", "none": "no bias", "penalized": "penalised bias"}


class Certified(Protocol):
    """What `solve` and `verify` both establish."""

    @property
    def objective(self) -> Interval: ...
    @property
    def bias(self) -> Interval: ...
    @property
    def margin(self) -> Interval | None: ...


def data_fields(source: str, dataset: Dataset) -> Fields:
    """What was read, and every choice that the reader made."""
    rows, columns = dataset.X.shape
    notes = ["LIBSVM format"] if dataset.format == "libsvm" else []
    size = f"{source}: {counted(rows, 'row')}, {counted(columns, 'feature')}"
    fields = [("data", size), ("read as", ", ".join([*notes, *dataset.notes]))]
    return fields + ([("label", dataset.label_column)] if dataset.label_column else [])


def data_json(source: str, dataset: Dataset) -> dict[str, Any]:
    """The same, for programs."""
    return {
        "source": source,
        "format": dataset.format,
        "rows": int(dataset.X.shape[0]),
        "features": int(dataset.X.shape[1]),
        "label": dataset.label_column,
        "notes": list(dataset.notes),
    }


def problem_fields(problem: Problem) -> Fields:
    """The formulation in one line."""
    loss = problem.loss.replace("_", " ")
    text = f"{kernel_text(problem.kernel)}, {_costs_text(problem)}, {loss} loss"
    fields = [("problem", f"{text}, {_BIASES[problem.bias]}")]
    if problem.shift:
        shift = f"{nearest_float(problem.shift):.3g} added to the diagonal, to make up for rounding"
        fields.append(("shift", shift))
    return fields


def problem_json(problem: Problem) -> dict[str, Any]:
    """The formulation, without the data; C is null where it differs by row."""
    costs = set(problem.costs.tolist())
    return {
        "rows": problem.n,
        "kernel": kernel_to_json(problem.kernel),
        "C": to_text(costs.pop()) if len(costs) == 1 else None,
        "bias": problem.bias,
        "loss": problem.loss,
        "shift": to_text(problem.shift),
    }


def certified_fields(result: Certified) -> Fields:
    """The three enclosures."""
    margin = "none, since w = 0" if result.margin is None else interval_text(result.margin)
    return [
        ("objective", interval_text(result.objective)),
        ("bias", interval_text(result.bias)),
        ("margin", margin),
    ]


def certified_json(result: Certified) -> dict[str, Any]:
    """The three enclosures, for programs."""
    return {name: interval_json(getattr(result, name)) for name in ("objective", "bias", "margin")}


def interval_text(interval: Interval) -> str:
    """The ends rounded outward, and a short exact value beside them."""
    if interval.width != 0:
        return str(interval)
    exact = to_text(interval.lo)
    return f"{interval}, exactly {exact}" if len(exact) <= _LONGEST_EXACT else str(interval)


def interval_json(interval: Interval | None) -> dict[str, Any] | None:
    """Doubles rounded outward, null where none bounds an end, and the exact ends."""
    if interval is None:
        return None
    lo, hi = float_down(interval.lo), float_up(interval.hi)
    return {
        "lo": finite_or_none(lo),
        "hi": finite_or_none(hi),
        "lo_exact": to_text(interval.lo),
        "hi_exact": to_text(interval.hi),
    }


def finite_or_none(value: Number | None) -> float | None:
    """A number as JSON can hold it."""
    nearest = math.nan if value is None else nearest_float(value)
    return nearest if math.isfinite(nearest) else None


def kernel_text(kernel: Kernel) -> str:
    """The kernel as the command line names it, where it can."""
    match kernel:
        case Linear() | Precomputed():
            return f"{type(kernel).__name__.lower()} kernel"
        case Gaussian(gamma=gamma):
            return f"Gaussian kernel (gamma {_short(gamma)})"
        case Polynomial(degree=degree, gamma=gamma, coef0=coef0):
            constants = f"gamma {_short(gamma)}, coef0 {_short(coef0)}"
            return f"polynomial kernel (degree {degree}, {constants})"
    return f"kernel {_expression(kernel_to_json(kernel))}"


def _expression(node: dict[str, Any]) -> str:
    """As in sum(linear, gaussian(gamma=1/2))."""
    arguments = [
        _expression(value) if isinstance(value, dict) else f"{key}={_cut(str(value))}"
        for key, value in node.items()
        if key != "type"
    ]
    return str(node["type"]) + (f"({', '.join(arguments)})" if arguments else "")


def _costs_text(problem: Problem) -> str:
    least, most = np.min(problem.costs), np.max(problem.costs)
    if least != most:
        return f"C from {_short(least)} to {_short(most)}"
    return "hard margin" if most == math.inf else f"C = {_short(most)}"


def _short(value: Number) -> str:
    return _cut(to_text(value)) if isinstance(value, Fraction | int) else shortest(value)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_EXACT else text[:_LONGEST_EXACT] + "…"
