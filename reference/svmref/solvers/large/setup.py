"""From a `Program` to the dual that the searches in floats run on."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, nearest_float
from svmref.kernels import Gaussian, Linear
from svmref.kernels.points import take
from svmref.problems.program import Program
from svmref.solvers.large.dual import Dual
from svmref.solvers.large.grams import FactoredGram, GatheredGram, Gram, with_constant
from svmref.solvers.large.kernel_rows import KernelRows
from svmref.verify.floats.scores import float_diagonal
from svmref.verify.floats.tables import dense_if_cheaper, float_tables, squared_norms

SomeGram = TypeVar("SomeGram", bound=Gram)


def dual_of(program: Program, terms: Array, costs: Array, gram: SomeGram) -> Dual[SomeGram]:
    """The dual in β = sign·α, with a row for each term, whose `costs` are to rise and to fall."""
    caps = program.loss.caps(costs)
    return Dual(
        gram,
        ridge=float(program.loss.curvature) / costs.sum(axis=1),
        target=program.signs[terms] * float_array(program.targets[terms]),
        lower=0 - caps[:, 1],
        upper=caps[:, 0],
        members=program.members[:, terms],
        totals=np.array([nearest_float(total) for total in program.totals]),
    )


def gram_of(program: Program, terms: Array, pulse: Callable[[], None]) -> Gram:
    """The Gram matrix of those rows: as a factor for the linear kernel, else on demand."""
    kernel = program.kernel
    rows, places = np.unique(program.rows[terms], return_inverse=True)
    points: Any = take(program.points, rows)
    if kernel.domain == "vectors":
        points = float_array(points) if isinstance(points, np.ndarray) else points
        (points,) = dense_if_cheaper(*float_tables(points))
    is_in_order = np.array_equal(places, np.arange(len(rows)))
    if kernel == Linear():
        if _ignores_translation(program) and isinstance(points, np.ndarray):
            points = points - points.mean(axis=0)
        factor = with_constant(points, _constant(program, squared_norms(points)))
        return FactoredGram(factor if is_in_order else factor[places])
    gram = KernelRows(kernel, points, _constant(program, float_diagonal(kernel, points)), pulse)
    return gram if is_in_order else GatheredGram(gram, places)


def _ignores_translation(program: Program) -> bool:
    """Whether Σβ = 0, so that moving every φ(x) by one vector changes nothing."""
    return bool(program.totals) and sum(program.totals) == 0


def _constant(program: Program, diagonal: Array) -> float:
    """What to add to K. A constant that changes nothing keeps the free rows' system regular."""
    if _ignores_translation(program) and not isinstance(program.kernel, Gaussian):
        return float(np.median(diagonal)) / 16
    return program.constant
