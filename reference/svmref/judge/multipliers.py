"""A candidate's α, with the program that it answers."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from svmref.arithmetic.arrays import number_array
from svmref.arithmetic.bounds import Bounds
from svmref.arithmetic.rationals import (
    Array,
    exact_sum,
    float_array,
    fraction_array,
    nearest_float,
    rational,
)
from svmref.judge.allowance import EPSILON, SMALLEST_NORMAL, drift_of_sums
from svmref.kernels.pairs import DiagonalPairs
from svmref.kernels.points import count
from svmref.problems.formulation import Formulation
from svmref.problems.program import Program
from svmref.verify.kkt import margins_of, residuals
from svmref.verify.scores import widened

NEAR = Fraction(1, 100)
"""An α may be meant to be at a bound that is within this share of its C, or of the largest α."""
_FEW = 8
"""So many roundings of the largest α, or of C, may be left in an α that should be at a bound."""


@dataclass(frozen=True, eq=False)
class Multipliers:
    """A candidate's α, and its program in the units of f: the margins there are sign·f + spread.

    Attributes:
        hides_spread: whether the model leaves the spread of two groups' biases untold, as
            ν-regression does with its tube. Otherwise the spread is 0.
        remark: what a reader must know about how α was completed.
    """

    program: Program
    alpha: Array
    precision: str
    hides_spread: bool = False
    remark: str = ""

    def residuals(self, scores: Bounds) -> Bounds:
        """Each term's KKT residual at the spread 0, from the score f(x) of each row."""
        return residuals(self.program, self.alpha, margins_of(self.program, scores, Fraction(0)))

    @cached_property
    def floats(self) -> Array:
        """The nearest float to each α."""
        return float_array(self.alpha)

    @cached_property
    def room(self) -> Array:
        """cap − α, in floats."""
        with np.errstate(all="ignore"):
            return np.asarray(float_array(self.program.caps) - self.floats)

    @cached_property
    def norms(self) -> Bounds:
        """The upper ends bound each row's ‖φ(x)‖, by which a change of its α moves w."""
        zeros = np.zeros(count(self.program.points))
        return widened(Bounds(zeros, zeros), self.program.kernel, self.program.points, Fraction(1))

    @cached_property
    def longest(self) -> np.float64:
        """About the largest ‖φ(x)‖ of a row with a cost."""
        counted = self.program.rows[self.program.costs > 0]
        return np.float64(float_array(self.norms.hi[counted]).max(initial=0))

    @cached_property
    def residue_at_zero(self) -> float:
        """How far from 0 rounding may leave an α that is meant to be there."""
        largest = min(abs(self.floats).max(), np.finfo(np.float64).max)
        return _FEW * EPSILON[self.precision] * float(max(largest, SMALLEST_NORMAL[self.precision]))

    @cached_property
    def residue_at_cap(self) -> Array:
        """The same for each cap, which is rounded too: float32(0.1) > 0.1."""
        caps = np.nan_to_num(float_array(self.program.caps), posinf=0.0)
        return np.maximum(_FEW * EPSILON[self.precision] * caps, self.residue_at_zero)

    @cached_property
    def clearly_above_zero(self) -> Array:
        """The terms whose α is above 0 by more than rounding."""
        return np.asarray(self.floats > self.residue_at_zero)

    @cached_property
    def clearly_below_cap(self) -> Array:
        """The terms whose α is below its cap by more than rounding. One with C = 0 never is."""
        return np.asarray((self.room > self.residue_at_cap) & (self.program.costs > 0))


def read_multipliers(problem: Formulation, alpha: Array, precision: str) -> Multipliers:
    """What a model leaves out is restored: the margin r, or the overlap in a tube of width 0."""
    program = in_model_units(problem, alpha, precision)
    if len(program.totals) < 2 or problem.is_divided:
        return Multipliers(program, alpha, precision)
    wanted, found = _total_size(program), exact_sum(abs(alpha))
    if wanted - found <= drift_of_sums(precision) * wanted:
        return Multipliers(program, alpha, precision, hides_spread=True)
    remark = (
        f"the sizes of the coefficients sum to {nearest_float(found):.10g} where nu asks for "
        f"{nearest_float(wanted):.10g}, which is right only in a tube of width 0"
    )
    return Multipliers(
        program, _overlapped(program, alpha, wanted - found), precision, True, remark
    )


def in_model_units(problem: Formulation, alpha: Array, precision: str) -> Program:
    """The problem's program; for a model that was divided by its margin r, that program over r."""
    program = problem.program
    if not problem.is_divided:
        return program
    factor = _inverse_margin(program, alpha, precision)
    distinct, places = np.unique(program.costs, return_inverse=True)
    costs = number_array(fraction_array(distinct) * factor, "the caps", ndim=1)[places]
    totals = tuple(total * factor for total in program.totals)
    return replace(program, targets=np.ones(len(program)), costs=costs, totals=totals)


def _inverse_margin(program: Program, alpha: Array, precision: str) -> Fraction:
    """Σα tells 1/r. An α at its cap tells it too, without the drift of a sum, and is preferred."""
    by_sum = exact_sum(abs(alpha)) / _total_size(program)
    counted = program.costs > 0
    alpha, costs = alpha[counted], program.costs[counted]
    with np.errstate(all="ignore"):
        fullest = np.argmax(float_array(alpha) / float_array(costs))
    by_cap = rational(alpha[fullest]) / rational(costs[fullest])
    agree = abs(by_cap - by_sum) <= drift_of_sums(precision) * by_sum
    return (by_cap if agree else by_sum) or 1 / _widest_margin(program)


def _widest_margin(program: Program) -> Fraction:
    """r ≤ ‖w‖·R ≤ Σα·R². An α/r of 0 tells no margin; if right, it underflowed at a wide one."""
    squared_radius = max(map(rational, program.kernel.evaluate(DiagonalPairs(program.points))))
    return _total_size(program) * squared_radius or Fraction(1)


def _total_size(program: Program) -> Fraction:
    """Σα of a feasible point, where each group has one sign."""
    return sum(map(abs, program.totals), Fraction(0))


def _overlapped(program: Program, alpha: Array, missing: Fraction) -> Array:
    """α with `missing` more in all, added equally to the two terms of a row, so that w stays."""
    sides = fraction_array(alpha).reshape(2, -1)
    rooms = fraction_array(program.caps[: sides.shape[1]]) - sides.max(axis=0)
    for row in np.argsort(-float_array(rooms), kind="stable"):
        part = min(max(rooms[row], 0), missing / 2)
        sides[:, row], missing = sides[:, row] + part, missing - 2 * part
        if missing == 0:
            break
    return sides.ravel()
