"""Support vectors that were printed with few digits: which rows they are, and what that costs.

LIBSVM prints 8 digits. So a vector in a file need not be a training row, distinct rows may print
alike, and the file's function need not be the one that was trained.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from svmref.arithmetic.balls import FLOATS
from svmref.arithmetic.rationals import Array, float_array
from svmref.formats.digits import printed_digits, printing_error, rounded
from svmref.judge.matching import spread
from svmref.kernels.pairs import FloatPairs
from svmref.kernels.points import Points, row_keys, take
from svmref.problems.problem import Problem
from svmref.verify.scores import Expansion, expansion_of

LIBSVM_DIGITS = 8

_BLOCK_PAIRS = 1_000_000


@dataclass(frozen=True, eq=False)
class Printing:
    """A key for each training row and each vector: equal where they print alike.

    `rows` are the training rows as they print, or None where vectors are named by number.
    """

    row_keys: Sequence[Hashable]
    vector_keys: Sequence[Hashable]
    rows: Any = None
    digits: int = LIBSVM_DIGITS

    def part(self, rows: Array, vectors: Array) -> "Printing":
        """The same for one machine's rows and vectors."""
        table = None if self.rows is None else self.rows[rows]
        keys = [self.row_keys[row] for row in rows], [self.vector_keys[v] for v in vectors]
        return Printing(*keys, table, self.digits)


def printing_of(X: Any, vectors: Any, first_index: int) -> Printing:
    """At LIBSVM's digits, or at the fewest that hold the vectors if only those give a match."""
    keys, fewest = _indexed_keys(vectors, 0), printed_digits(vectors.data)
    tried = []
    for digits in dict.fromkeys([max(fewest, LIBSVM_DIGITS), fewest, 17]):
        table = _rounded_table(X, digits)
        tried.append(Printing(_indexed_keys(table, first_index), keys, table, digits))
        if set(keys) <= set(tried[-1].row_keys):
            return tried[-1]
    return tried[0]


def placed_alpha(problem: Problem, printing: Printing, values: Array) -> Array:
    """α for vectors with these α·y. Raises Unmatched if one is no row of its class.

    Where all the rows that print alike are vectors, they are taken in order, as LIBSVM writes
    them. Otherwise they share their α, which is right for true duplicates.
    """
    rows = list(zip(printing.row_keys, (problem.y > 0).tolist(), strict=True))
    vectors = list(zip(printing.vector_keys, (values > 0).tolist(), strict=True))
    sizes = Counter(vectors)
    alike = (
        group for group in _confusable(problem, printing) if sizes[rows[group[0]]] == len(group)
    )
    ordered = {rows[group[0]] for group in alike}
    return spread(problem, _numbered(rows, ordered), _numbered(vectors, ordered), values)


def unrounded_alpha(problem: Problem, alpha: Array, digits: int) -> Array:
    """An α that prints the same, at its bound where it prints as C, and with Σαy = 0 if one is."""
    error, caps = printing_error(alpha, digits), float_array(problem.caps)
    if not error.any():
        return alpha
    at_bound = np.abs(alpha - caps) <= 1.001 * error
    alpha, error = np.where(at_bound, caps, alpha), np.where(at_bound, 0.0, error)
    imbalance = math.fsum(alpha * problem.y)
    if not 0 < abs(imbalance) <= 1.001 * error.sum():
        return alpha
    return np.asarray(alpha - problem.y * error * (imbalance / error.sum()))


def drift(problem: Problem, printing: Printing, alpha: Array) -> float:
    """The largest change of a training row's score when the vectors are rounded as in the file."""
    if printing.rows is None:
        return 0.0
    changed = np.asarray(abs(printing.rows - problem.points).sum(axis=1)).ravel() > 0
    moved = expansion_of(problem.program, np.where(changed, alpha, 0.0))
    printed = take(printing.rows, np.flatnonzero(changed & (alpha != 0)))
    return score_difference(moved, Expansion(problem.kernel, printed, moved.coefficients), problem)


def score_difference(first: Expansion, second: Expansion, problem: Problem) -> float:
    """max |f₁(x) − f₂(x)| over the training rows, in floats."""
    with suppress(OverflowError):
        difference = first.scores(problem.points, FLOATS) - second.scores(problem.points, FLOATS)
        return float(np.abs(difference.lo / 2 + difference.hi / 2).max())
    return math.inf


def confusion(problem: Problem, printing: Printing, alpha: Array) -> float:
    """How far a KKT residual can move if α belongs to other rows that print the same.

    Within such a group, moving α changes f(x) by at most Σα times the range of K(x, ·), and the
    row that holds an α may be any of them, so the range of f over the group counts too.
    """
    groups = [group for group in _confusable(problem, printing) if alpha[group].any()]
    if not groups:
        return 0.0
    with suppress(OverflowError), np.errstate(all="ignore"):
        scores = expansion_of(problem.program, alpha).scores(problem.points, FLOATS)
        within = max(scores.hi[group].max() - scores.lo[group].min() for group in groups)
        ranges = (alpha[group].sum() * _largest_range(problem, group) for group in groups)
        return float(np.nan_to_num(within + 2 * sum(ranges), nan=math.inf))
    return math.inf


def coefficient_slack(problem: Problem, alpha: Array, digits: int) -> float:
    """How far a score can move within the printed digits of α: twice max_x Σ_j |K(x, x_j)|·δ_j."""
    error = np.where(alpha == problem.caps, 0.0, printing_error(alpha, digits))
    support = np.flatnonzero(error)
    if len(support) == 0:
        return 0.0
    return 2 * max(float((abs(K) @ error[support]).max()) for K in _blocks(problem, support))


def _confusable(problem: Problem, printing: Printing) -> list[Array]:
    """The groups of rows of one class that print alike but are not all the same."""
    groups = defaultdict(list)
    for row, key in enumerate(zip(printing.row_keys, problem.y.tolist(), strict=True)):
        groups[key].append(row)
    twins = [np.array(rows) for rows in groups.values() if len(rows) > 1]
    if printing.rows is None:
        return []
    return [rows for rows in twins if len(set(row_keys(take(problem.points, rows)))) > 1]


def _largest_range(problem: Problem, group: Array) -> float:
    return max(float(np.ptp(K, axis=1).max()) for K in _blocks(problem, group))


def _blocks(problem: Problem, columns: Array) -> Any:
    """K between all rows and these, a block of rows at a time."""
    centres: Points = take(problem.points, columns)
    parts = min(problem.n, 1 + problem.n * len(columns) // _BLOCK_PAIRS)
    for rows in np.array_split(np.arange(problem.n), parts):
        with np.errstate(all="ignore"):
            gram = problem.kernel.evaluate(FloatPairs(take(problem.points, rows), centres))
        yield gram


def _numbered(keys: Sequence[Hashable], ordered: set[Any]) -> list[Hashable]:
    """Each key with a number, which tells its occurrences apart if it is among `ordered`."""
    seen: Counter[Hashable] = Counter()
    numbered: list[Hashable] = []
    for key in keys:
        seen[key] += key in ordered
        numbered.append((key, seen[key]))
    return numbered


def _rounded_table(X: Any, digits: int) -> Any:
    if isinstance(X, np.ndarray):
        return rounded(float_array(X), digits)
    return sparse.csr_array((rounded(X.data, digits), X.indices, X.indptr), shape=X.shape)


def _indexed_keys(table: Any, first_index: int) -> list[Hashable]:
    """Each row's feature indices and values, without its zeros."""
    rows = sparse.csr_array(table, copy=True)
    rows.eliminate_zeros()
    indices, ends = rows.indices.astype(np.int64) + first_index, rows.indptr.tolist()
    spans = map(slice, ends, ends[1:])
    return [(indices[span].tobytes(), rows.data[span].tobytes()) for span in spans]
