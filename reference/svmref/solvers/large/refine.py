"""Iterative refinement: a correction to α, found in floats from residuals that are more exact."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svmref.arithmetic.rationals import Array, float_array, fmpq_array
from svmref.problems.program import Program
from svmref.solvers.large.pivoting import interior_point_operations, pivot
from svmref.solvers.large.setup import dual_of, gram_of
from svmref.solvers.large.working_sets import MAX_WORKING_ROWS, NEWCOMERS


def refined(program: Program, alpha: Array, residuals: Array, pulse: Callable[[], None]) -> Array:
    """α + δ in fmpq, for the δ that minimises ½δᵀQδ + residualsᵀδ over the terms near their target.

    δ is tiny, so rounding in its own scores does not matter.
    """
    exact, caps = fmpq_array(alpha), float_array(program.caps)
    room, capped = caps.copy(), caps < np.inf
    room[capped] = float_array(fmpq_array(program.caps[capped]) - exact[capped])
    alpha = float_array(alpha)
    terms = _near_their_target(alpha, room, residuals)
    signs, zeros = program.signs[terms], np.zeros(len(terms))
    with np.errstate(all="ignore"):
        costs = np.where(np.outer(signs, [1, -1]) > 0, float_array(program.costs[terms, None]), 0)
        dual = dual_of(program, terms, costs, gram_of(program, terms, pulse))
        ends = np.sort([-signs * alpha[terms], signs * room[terms]], axis=0)
        shifted = replace(dual, lower=ends[0], upper=ends[1], totals=0 * dual.totals)
        part = shifted.restricted(np.arange(len(terms)), zeros, signs * residuals[terms])
        step = signs * pivot(part, zeros, interior_point_operations(len(terms)), pulse)[0]
    step = np.nan_to_num(step, posinf=0.0, neginf=0.0)
    exact[terms] = np.where(
        step == -alpha[terms], 0 * exact[terms], exact[terms] + fmpq_array(step)
    )
    return exact


def _near_their_target(alpha: Array, room: Array, residuals: Array) -> Array:
    """The free terms, and the others whose bound holds least firmly."""
    violations = np.maximum(
        np.where(room > 0, -residuals, -np.inf), np.where(alpha > 0, residuals, -np.inf)
    )
    free, movable = (alpha > 0) & (room > 0), np.count_nonzero(violations > -np.inf)
    size = min(np.count_nonzero(free) + NEWCOMERS, MAX_WORKING_ROWS, movable)
    return np.sort(np.lexsort((-violations, ~free))[:size])
