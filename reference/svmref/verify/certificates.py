"""The certificate checker."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmref.arithmetic.balls import BALLS, Arithmetic
from svmref.arithmetic.interval import Interval, point
from svmref.arithmetic.rationals import exact_sum
from svmref.errors import InputError, InvalidCertificate
from svmref.problems.certificates import Certificate, OptimumCertificate, OverlapCertificate
from svmref.verify.duality import imbalance, squared_norm
from svmref.verify.enclosure import (
    DualPoint,
    Enclosure,
    dual_point,
    enclose,
    require_rows,
)
from svmref.verify.kkt import margins_of, residuals, violations
from svmref.verify.psd.shift import hangs_on_shift, require_legal_kernel
from svmref.verify.scores import expansion_of

_MAX_RECHECK_PAIRS = 2_000_000


@dataclass(frozen=True)
class Established:
    """What an accepted certificate of an optimum establishes.

    Attributes:
        objective: contains the optimal objective.
        bias: contains every optimal bias.
        margin: contains 1/‖w‖; None where w = 0.
        shift: all this is for (K + Kᵀ)/2 + shift·I, if the kernel is precomputed.
    """

    objective: Interval
    bias: Interval
    margin: Interval | None
    shift: Fraction


def verify_certificate(certificate: Certificate) -> Established | None:
    """Accept a certificate, or raise InvalidCertificate with the condition that it breaks.

    Returns what it establishes about the optimum; None for a certificate of non-separability.
    """
    if isinstance(certificate, OverlapCertificate):
        _verify_overlap(certificate)
        return None
    if not isinstance(certificate, OptimumCertificate):
        raise InputError(f"expected a certificate, not a {type(certificate).__name__}")
    try:
        return _verify_optimum(certificate, certificate.arithmetic)
    except (InvalidCertificate, OverflowError) as error:
        # Another BLAS rounds differently, so floats may miss a claim that balls confirm.
        problem = certificate.problem
        work = expansion_of(problem, certificate.alpha).work(problem.points)
        if certificate.arithmetic.kind != "floats" or work > _MAX_RECHECK_PAIRS:
            raise InvalidCertificate(str(error)) from None
    return _verify_optimum(certificate, BALLS)


def require_claim(enclosure: Enclosure, claimed: Interval) -> None:
    """The claimed objective must contain the enclosed one; an exact claim must be optimal."""
    if enclosure.dual.arithmetic.kind == "exact":
        _require_kkt(enclosure.dual, enclosure.b)
        if claimed != enclosure.objective:
            raise InvalidCertificate(
                f"the claimed objective {claimed} is not exactly the optimum {enclosure.objective}"
            )
    if not claimed.lo <= enclosure.objective.lo <= enclosure.objective.hi <= claimed.hi:
        raise InvalidCertificate(
            f"it claims an objective in {claimed}, but alpha and b show only {enclosure.objective}"
        )


def _verify_optimum(certificate: OptimumCertificate, arithmetic: Arithmetic) -> Established:
    dual = dual_point(certificate.problem, certificate.alpha, arithmetic)
    enclosure = enclose(dual, certificate.b)
    require_claim(enclosure, certificate.objective)
    if hangs_on_shift(dual.problem, dual.alpha):
        raise InvalidCertificate("the hard rows may be separable only because of the shift")
    return Established(certificate.objective, enclosure.bias, enclosure.margin, dual.problem.shift)


def _require_kkt(dual: DualPoint, b: Fraction) -> None:
    problem, alpha = dual.problem, dual.alpha
    residual = residuals(problem, alpha, margins_of(problem, dual.scores, b))
    broken = violations(residual, may_rise=alpha < problem.caps, may_fall=alpha > 0)
    require_rows(np.asarray(broken.hi > 0), "row {} breaks its KKT condition")


def _verify_overlap(certificate: OverlapCertificate) -> None:
    """If every m_i were ≥ 1, then 1 ≤ Σ λ_i m_i = ⟨w, Σ λ_i y_i φ(x_i)⟩ + b·Σ λ_i y_i = 0."""
    problem, weights = certificate.problem, certificate.weights
    require_legal_kernel(problem)
    require_rows(weights < 0, "weights[{}] is negative")
    require_rows((weights > 0) & ~problem.is_hard, "weights[{}] is on a row whose C is finite")
    if exact_sum(weights) != 1:
        raise InvalidCertificate("the weights do not sum to 1")
    if problem.bias != "none" and imbalance(problem, weights) != 0:
        raise InvalidCertificate("the two classes do not have the same total weight")
    rows = weights > 0
    expansion = expansion_of(problem, weights)
    margins = expansion.scores(expansion.centres, BALLS).signed(problem.y[rows])
    if squared_norm(weights[rows], margins) != point(0):
        raise InvalidCertificate("Σ weight·y·φ(x) is not 0: the weighted classes do not meet")
