"""The one QP behind every formulation, over the rationals.

    minimise ½αᵀQα + pᵀα   subject to   0 ≤ α ≤ caps   and, if there are signs, Σ signs·α fixed

A penalised bias is the kernel K + 1 without the equality. Squared hinge is a hard margin with
1/(2C_i) added to Q_ii.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import add

import numpy as np
from flint import arb, fmpq, fmpq_mat, fmpz, fmpz_mat

from svmref.arithmetic.balls import working_precision
from svmref.arithmetic.rationals import Array, is_infinite, objects, rational, to_fmpq
from svmref.kernels.pairs import BallPairs, DiagonalPairs, ExactPairs
from svmref.kernels.points import take
from svmref.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class BoxQP:
    """Q is PSD, and is computed a column at a time, as needed.

    Attributes:
        caps: each an fmpq, or None for no upper bound.
        bits: None where Q is exact. Otherwise Q was rounded to so many bits and made definite.
        noise: in that case, the size of one rounding error in Q.
    """

    compute_columns: Callable[[Array], Array]
    linear: Array
    caps: Sequence[fmpq | None]
    signs: Array | None
    bits: int | None = None
    noise: fmpq = field(default_factory=fmpq)
    _columns: dict[int, Array] = field(default_factory=dict)
    _whole_columns: dict[int, tuple[fmpz_mat, fmpz]] = field(default_factory=dict)

    def columns(self, indices: Sequence[int]) -> Array:
        """Q[:, indices]."""
        self._compute(indices)
        return np.stack([self._columns[j] for j in indices], axis=1)

    def times(self, indices: Sequence[int], values: Array) -> Array:
        """Q·v, for the vector v that has these values at these indices and is 0 elsewhere."""
        if not indices:
            return 0 * self.linear
        self._compute(indices)
        # In whole numbers over one denominator, only the last division needs a gcd.
        scaled = [self._whole_columns[j] for j in indices]
        shares = [value / unit for value, (_, unit) in zip(values, scaled, strict=True)]
        factors, denominator = fmpq_mat([shares]).numer_denom()
        terms = (column * f for (column, _), f in zip(scaled, factors.entries(), strict=True))
        return objects((fmpq_mat(reduce(add, terms)) / denominator).entries())

    def _compute(self, indices: Sequence[int]) -> None:
        missing = [j for j in indices if j not in self._columns]
        if missing:
            for j, column in zip(missing, self.compute_columns(np.array(missing)).T, strict=True):
                self._columns[j] = column
                self._whole_columns[j] = fmpq_mat([column.tolist()]).numer_denom()

    def is_interior(self, index: int, value: fmpq) -> bool:
        """Whether 0 < value < cap."""
        cap = self.caps[index]
        return value > 0 and (cap is None or value < cap)


def dual_qp(problem: Problem, bits: int | None = None) -> BoxQP:
    """The dual of `problem`: exact, or with its kernel rounded to `bits` bits."""
    noise = fmpq(0) if bits is None else _largest_diagonal(problem) / 2**bits
    # Rounding each entry moves an eigenvalue by at most n·noise, so this ridge keeps Q definite.
    ridge = objects(_loss_ridge(problem, row) + 2 * problem.n * noise for row in range(problem.n))

    def compute_columns(indices: Array) -> Array:
        pairs = ExactPairs(problem.points, take(problem.points, indices))
        gram = _kernel_values(problem, pairs, bits, noise)
        if problem.bias == "penalized":
            gram = gram + 1
        columns = np.where(problem.y[:, None] == problem.y[indices], gram, -gram)
        columns[indices, np.arange(len(indices))] += ridge[indices]
        return columns

    return BoxQP(
        compute_columns,
        linear=objects([fmpq(-1)] * problem.n),
        caps=[None if is_infinite(cap) else to_fmpq(cap) for cap in problem.caps.tolist()],
        signs=problem.y if problem.bias == "free" else None,
        bits=bits,
        noise=noise,
    )


def midpoint(ball: arb) -> fmpq:
    """The centre of a ball that is neither huge nor tiny."""
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _loss_ridge(problem: Problem, row: int) -> fmpq:
    cost = problem.costs[row]
    if problem.loss == "hinge" or cost == 0 or is_infinite(cost):
        return fmpq(0)
    return 1 / to_fmpq(2 * rational(cost))


def _largest_diagonal(problem: Problem) -> fmpq:
    """A power of two near the largest entry of Q."""
    largest = problem.kernel.evaluate(DiagonalPairs(problem.points)).max()
    largest = max(largest, fmpq(int(problem.bias == "penalized"))) or fmpq(1)
    return fmpq(2) ** int(largest.p.bit_length() - largest.q.bit_length())


def _kernel_values(problem: Problem, pairs: ExactPairs, bits: int | None, noise: fmpq) -> Array:
    """The kernel's values: exact, or as whole multiples of `noise`."""
    if bits is None:
        return problem.kernel.evaluate(pairs)
    with working_precision(bits + 32):
        units = problem.kernel.evaluate(BallPairs(pairs)) / arb(noise) + arb(0.5)
        return objects(
            (unit.mid().floor().unique_fmpz() * noise for unit in units.flat), units.shape
        )
