"""Labelled points for the fixed cases.

Coordinates are drawn as whole thousandths and divided once, so no library's rounding enters them.
A changed bit here changes a released suite: add a function instead.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from svmref.conformance.cases.pseudorandom import Integers, bell, shuffled, uniform

UNIT = 1000


class Sample(NamedTuple):
    """Points and their labels ±1."""

    X: Any
    y: Integers

    def rows(self, order: Any) -> "Sample":
        """These rows, in this order."""
        return Sample(self.X[order], self.y[order])

    def followed_by(self, other: "Sample") -> "Sample":
        """The rows of both."""
        return Sample(np.vstack([self.X, other.X]), np.concatenate([self.y, other.y]))


class Curve(NamedTuple):
    """Points and their real targets."""

    X: Any
    y: Any


def signs(pattern: str) -> Integers:
    """The labels that a string such as "+-+" spells."""
    return np.array([{"+": 1, "-": -1}[sign] for sign in pattern], dtype=np.int64)


def table(points: Sequence[Any], pattern: str) -> Sample:
    """Points written out, as rows or as numbers on a line."""
    return Sample(np.array(points, dtype=float).reshape(len(pattern), -1), signs(pattern))


def mixed_labels(name: str, n: int, positives: int | None = None) -> Integers:
    """n labels in no order, by default half of them +1."""
    wanted = n // 2 if positives is None else positives
    return np.where(shuffled(f"{name}/labels", n) < wanted, 1, -1)


def blobs(name: str, n: int, d: int = 2, *, positives: int | None = None) -> Sample:
    """Two overlapping clouds of deviation 1, whose centres are off the origin."""
    y = mixed_labels(name, n, positives)
    return Sample((bell(name, UNIT, n, d) + 600 * y[:, None] + 300) / UNIT, y)


def separated(name: str, n: int, d: int = 2, *, margin: int = 300) -> Sample:
    """Clouds with the first coordinate at least `margin` thousandths on either side of 0.4."""
    y = mixed_labels(name, n)
    X = bell(name, UNIT, n, d)
    X[:, 0] = 400 + y * (np.abs(X[:, 0]) + margin)
    return Sample(X / UNIT, y)


def rings(name: str, n: int) -> Sample:
    """A disc of +1 inside a field of −1, with a blurred edge."""
    X = uniform(name, -1500, 1500, n, 2)
    blurred = X + bell(f"{name}/blur", 150, n, 2)
    return Sample(X / UNIT, np.where((blurred * blurred).sum(axis=1) < 1100**2, 1, -1))


def noise(name: str, n: int, d: int) -> Sample:
    """Points in [−1, 1]^d whose labels mean nothing, so that nearly all become support vectors."""
    return Sample(uniform(name, -UNIT, UNIT, n, d) / UNIT, mixed_labels(name, n))


def grid(name: str, n: int, d: int = 2, *, reach: int = 3) -> Sample:
    """Small whole numbers, noisily labelled: full of ties and repeated rows."""
    X = uniform(name, -reach, reach, n, d)
    lean = X.sum(axis=1) + uniform(f"{name}/lean", -reach, reach, n)
    return Sample(X.astype(float), np.where(lean > 0, 1, -1))


def documents(name: str, n: int, d: int) -> Sample:
    """A dense table of which about a quarter is not zero; every seventh row is empty."""
    X, y = blobs(name, n, d)
    kept = uniform(f"{name}/kept", 0, 3, n, d) == 0
    kept[3::7] = False
    return Sample(np.where(kept, X, 0.0), y)


def clouds(name: str, n: int, d: int = 2) -> Sample:
    """Two clouds that overlap a little, well away from the origin, as one-class needs."""
    y = mixed_labels(name, n)
    return Sample((bell(name, 700, n, d) + 600 * y[:, None] + 1700) / UNIT, y)


def word_counts(name: str, n: int, d: int) -> Sample:
    """Small counts, often 0. Each label favours every other column; every seventh row is empty."""
    y = mixed_labels(name, n)
    favoured = (np.arange(d) % 2 == 0) == (y[:, None] > 0)
    X = np.maximum(uniform(name, -3, 1, n, d) + 2 * favoured, 0)
    X[3::7] = 0
    return Sample(X.astype(float), y)


def ridge(half_width: int) -> Any:
    """A low peak between two far feet. SMO moves α from the peak to them in very small steps."""
    return np.array([(0, 2), (-half_width, 1), (half_width, 1)], dtype=float)


def targets_for(y: Integers) -> Any:
    """Noisy targets around 1.95 where the label is +1, and around −0.55 where it is −1."""
    return (1250 * y + 700 + bell("targets", 400, len(y))) / UNIT


def curve(name: str, n: int) -> Curve:
    """Noisy targets on a tilted trough over two features."""
    X = uniform(name, -1500, 1500, n, 2)
    y = X[:, 0] - X[:, 1] // 2 + X[:, 1] ** 2 // UNIT + 500 + bell(f"{name}/noise", 300, n)
    return Curve(X / UNIT, y / UNIT)


def on_a_line(x: Iterable[float], y: Iterable[float]) -> Curve:
    """One feature and its targets, written out."""
    return Curve(np.array([*x], dtype=float)[:, None], np.array([*y], dtype=float))


def costs(name: str, n: int, choices: Sequence[float]) -> Any:
    """One of `choices` for each row."""
    return np.array(choices, dtype=float)[uniform(f"{name}/costs", 0, len(choices) - 1, n)]


def csr(rows: Sequence[Sequence[tuple[int, float]]], width: int) -> sparse.csr_array:
    """A CSR matrix with exactly these (column, value) entries, repeated or unsorted as they are."""
    columns = np.array([column for row in rows for column, _ in row], dtype=np.int32)
    values = np.array([value for row in rows for _, value in row], dtype=float)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((values, columns, starts), shape=(len(rows), width))


def entries(X: Any) -> list[list[tuple[int, float]]]:
    """The (column, value) pairs of each row of a dense table, without its zeros."""
    return [[(j, value) for j, value in enumerate(row) if value] for row in X.tolist()]
