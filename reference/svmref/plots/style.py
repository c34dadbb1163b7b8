"""The marks that all pictures share. Shape and dash carry the meaning; colour only repeats it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmref.arithmetic.rationals import Array
from svmref.errors import InputError

BLUE, ORANGE, RED, GREY, SHADE = "#1f5fa8", "#b36200", "#b3202c", "#555555", "#e9eef5"
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Stroke:
    """A line, and what the legend calls it."""

    label: str
    dashes: str = "solid"
    width: float = 1.8
    colour: str = "black"

    def draw(self, ax: Axes, x: Any, y: Any) -> None:
        """The line through these points. With no points, only its entry in the legend."""
        ax.plot(x, y, label=self.label, ls=self.dashes, lw=self.width, color=self.colour)


def draw_classes(ax: Axes, positions: Array, y: Array, names: Sequence[Any]) -> None:
    """Hollow circles for the label −1, and filled triangles for +1."""
    negative, positive = two_names(names, "class_names")
    marks = [(-1, negative, "o", "white", ORANGE), (1, positive, "^", BLUE, BLUE)]
    for sign, name, marker, face, edge in marks:
        signed = "y = +1" if sign > 0 else "y = −1"
        label = signed if name == str(sign) else f"{signed} ({name})"
        x1, x2 = positions[y == sign].T
        if len(x1):
            area = _area(len(y))
            ax.scatter(x1, x2, s=area, marker=marker, fc=face, ec=edge, label=label, zorder=3)


def draw_dots(ax: Axes, positions: Array) -> None:
    """Rows that have no class."""
    x1, x2 = positions.T
    ax.scatter(x1, x2, s=0.6 * _area(len(x1)), color=BLUE, label="rows", zorder=3)


def draw_rings(
    ax: Axes, positions: Array, chosen: Array, label: str, marker: str, colour: str = "black"
) -> None:
    """An outline around each chosen point, if there is any."""
    x1, x2 = positions[chosen].T
    if len(x1):
        area = 4.5 * _area(len(positions))
        width = min(0.9, math.sqrt(area) / 12)
        ax.scatter(
            x1, x2, s=area, marker=marker, fc="none", ec=colour, lw=width, label=label, zorder=4
        )


def finish(ax: Axes, title: str, x_label: str, y_label: str) -> None:
    """Name the picture and its axes, and put the legend below, where it hides nothing."""
    ax.set_title(title, fontsize="medium")
    ax.set(xlabel=x_label, ylabel=y_label)
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4.2,
        ncols=2,
        frameon=False,
        fontsize="small",
        handlelength=2.8,
        labelspacing=0.7,
    )


def literal(name: object) -> str:
    """A user's text, short, on one line, and never read as a formula."""
    text = "".join(c if c.isprintable() else " " for c in str(name))
    short = text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"
    return short.replace("$", r"\$")


def two_names(names: Sequence[Any], argument: str) -> tuple[str, str]:
    """A pair of names, as literal text."""
    if isinstance(names, str) or len(names) != 2:
        raise InputError(f"{argument} must be a pair, not {names!r:.60}")
    return literal(names[0]), literal(names[1])


def _area(points: int) -> float:
    return float(np.clip(280 / math.sqrt(points), 4, 40))
