"""A problem's rows in a picture: the mark of each, and the rings around support vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmref.arithmetic.rationals import Array, float_array
from svmref.oracle.optimum import Optimum
from svmref.plots.style import draw_classes, draw_dots, draw_rings
from svmref.problems.formulation import Formulation
from svmref.problems.losses import HINGE
from svmref.problems.nu_classification import NuClassification
from svmref.problems.one_class import OneClass
from svmref.problems.problem import Problem


def draw_rows(
    ax: Axes, positions: Array, problem: Formulation, class_names: Sequence[Any] | None
) -> None:
    """Each row by its class, or as a dot where there are no classes."""
    if isinstance(problem, Problem | NuClassification):
        names = problem.classes if class_names is None else class_names
        draw_classes(ax, positions, problem.y, names)
    else:
        draw_dots(ax, positions)


def draw_support(ax: Axes, positions: Array, optimum: Optimum) -> None:
    """A square around each row with a multiplier at its cap, and a circle around other support."""
    program, n = optimum.problem.program, optimum.problem.n
    is_positive = optimum.alpha > 0
    is_capped = is_positive & (optimum.alpha >= float_array(program.caps))
    support, bounded = (
        np.bincount(program.rows, terms, n) > 0 for terms in (is_positive, is_capped)
    )
    cap = "weight" if isinstance(optimum.problem, OneClass | NuClassification) else "C"
    has_cap = program.loss == HINGE and (program.costs < np.inf).any()
    free = f"0 < α < {cap}" if has_cap else "α > 0"
    draw_rings(ax, positions, support & ~bounded, f"free support vector, {free}", "o")
    draw_rings(ax, positions, bounded, f"bounded support vector, α = {cap}", "s")
