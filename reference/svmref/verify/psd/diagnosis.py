"""Is a matrix PSD, PSD up to rounding, or neither? `check_psd`, `solve` and `check` ask here."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from svmref.arithmetic.elimination import Factorisation, Shift, Vector, eliminate
from svmref.arithmetic.rationals import Array, fraction_array
from svmref.verify.psd.limits import row_limits, worst_asymmetry
from svmref.verify.psd.proof import psd_proof
from svmref.verify.psd.result import PsdResult
from svmref.verify.psd.textbook import symmetric_elimination
from svmref.verify.psd.witnesses import quadratic_form, quick_witness, thorough_witness

ROOM = 2
"""A proof in floats is repeated on other machines, whose BLAS rounds differently."""
TEXTBOOK_ROWS = 8
"""Up to this order nothing is quicker than the textbook's elimination."""
FACTORISED_ROWS = 48
"""Up to this order a wanted factorisation is tried first, although floats would be quicker."""


def diagnose(matrix: Array, epsilon: float, *, factorise: bool = False) -> PsdResult:
    """The policy on rounding: K may miss symmetry and definiteness by its rows' limits."""
    limits = row_limits(matrix, epsilon)
    pair, beyond_rounding = worst_asymmetry(matrix, limits)
    if beyond_rounding:
        return PsdResult("asymmetric", pair=pair)
    as_given = decide(matrix, Fraction(0), factorise=factorise)
    if as_given:
        return as_given if pair is None else PsdResult("rounding", pair=pair)
    if not limits.any():
        return as_given
    raised = decide(matrix, limits)
    if not raised:
        return raised
    return replace(as_given, status="rounding", pair=pair, shift=limits.max())


def decide(matrix: Array, shift: Shift, *, factorise: bool = False) -> PsdResult:
    """Whether (K + Kᵀ)/2 + diag(shift) is PSD, with no tolerance."""
    if len(matrix) <= TEXTBOOK_ROWS:
        K = fraction_array(matrix)
        raised = (K + K.T) / 2 + np.diag(np.broadcast_to(np.asarray(shift), len(K)))
        return _result(matrix, symmetric_elimination(raised))
    if factorise and len(matrix) <= FACTORISED_ROWS and (found := eliminate(matrix, shift)):
        return _result(matrix, found)
    if witness := quick_witness(matrix, shift):
        return _result(matrix, witness)
    proof = psd_proof(matrix, shift, room=ROOM)
    if proof is None:
        return _result(matrix, thorough_witness(matrix, shift))
    found = eliminate(matrix, shift) if factorise and proof in ("rank", "elimination") else None
    return _result(matrix, found) if found else PsdResult("psd")


def _result(matrix: Array, evidence: Factorisation | Vector | None) -> PsdResult:
    if evidence is None:
        return PsdResult("undecided")
    if isinstance(evidence, Factorisation):
        return PsdResult("psd", factorisation=evidence)
    return PsdResult("indefinite", witness=evidence, value=quadratic_form(matrix, evidence))
