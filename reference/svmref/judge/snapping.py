"""Which multipliers to move onto a bound, so that their terms meet the KKT conditions.

An α above 0 needs a residual r ≤ 0, and one below its cap needs r ≥ 0. Moving it onto that bound
lifts the condition, at the price of changing the scores. Nothing here is trusted.
"""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from svmref.arithmetic.rationals import Array, float_array
from svmref.judge.multipliers import NEAR, Multipliers

_TIMES_PAID = 4
"""A move and the one that balances it each count in both the distance and the violation."""


def snappings(
    multipliers: Multipliers, residual: Array, tol: Fraction
) -> Iterator[tuple[Array, Array]]:
    """Up to two α within the box, each with the residuals at its spread.

    The first makes the moves that are surely worth their price. Prices are upper bounds, and
    changes may cancel, so the second makes all that are needed to come within tol/2.
    """
    caps = multipliers.program.caps
    alpha = np.minimum(np.maximum(multipliers.alpha, 0), caps)
    with np.errstate(all="ignore"):
        # Row 0 is about the condition that 0 lifts, row 1 about the one that the cap lifts.
        excess = np.where(
            [alpha > 0, alpha < caps], np.nan_to_num([residual, -residual]), -math.inf
        )
        prices = _prices(multipliers, alpha)
        order = np.argsort(prices, axis=None, kind="stable")
        paid = np.append(0, np.cumsum(np.sort(prices[prices < math.inf])))
        worst, spreads = _left_after(excess, order, len(paid), multipliers.hides_spread)
        surely = int(np.argmin(worst + _TIMES_PAID * paid))
    needed = int(np.argmax(worst <= max(float(tol) / 2, worst[-1])))
    for moves in sorted({surely, max(surely, needed)}):
        slopes = residual + spreads[moves]
        cheapest = np.isin(np.arange(prices.size), order[:moves]).reshape(prices.shape)
        to_zero, to_cap = cheapest & (np.stack([slopes, -slopes]) > worst[moves])
        yield np.where(to_zero, 0, np.where(to_cap, caps, alpha)), slopes


def _prices(multipliers: Multipliers, alpha: Array) -> Array:
    """The most that moving each α to 0, or to its cap, changes a score; inf if it is not near."""
    program, sizes = multipliers.program, float_array(alpha)
    distances = np.stack([sizes, float_array(program.caps) - sizes])
    near = distances <= float(NEAR) * np.maximum(sizes.max(), float_array(program.costs))
    norms = float_array(multipliers.norms.hi)[program.rows]
    prices = np.nan_to_num(distances * (norms * multipliers.longest + program.constant))
    return np.where(near & (distances < math.inf), prices, math.inf)


def _left_after(
    excess: Array, order: Array, length: int, hides_spread: bool
) -> tuple[Array, Array]:
    """The largest violation, and the best spread, after the 0, 1, 2, ... cheapest moves."""
    sides = np.where(order // excess.shape[1] == [[0], [1]], excess.ravel()[order], -math.inf)
    sides = np.column_stack([sides, [-math.inf, -math.inf]])
    too_high, too_low = np.maximum.accumulate(sides[:, ::-1], axis=1)[:, ::-1][:, :length]
    spreads = np.zeros(length)
    if hides_spread:
        ends = np.ma.masked_invalid([too_low, -too_high])
        spreads = ends.mean(axis=0).filled(0)
    return np.maximum(np.maximum(too_high + spreads, too_low - spreads), 0), spreads
