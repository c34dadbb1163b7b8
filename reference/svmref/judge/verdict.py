"""A promise, a verdict on it, and the one rule by which a measurement becomes a verdict."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from svmref.arithmetic.interval import Interval
from svmref.arithmetic.rationals import Extended, is_infinite, nearest_float

Status: TypeAlias = Literal["pass", "fail", "inconclusive"]
Criterion: TypeAlias = Literal["kkt", "gap", "decision"]


@dataclass(frozen=True)
class Promise:
    """The options of `check`. Without an `allowance`, it is derived from the precision."""

    criterion: Criterion
    tol: Fraction
    precision: str
    allowance: Fraction | None = None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What `check` found. It is true only on a pass, and `str` explains it.

    Attributes:
        condition: a short name for what was measured, such as "box" or "margin".
        detail: the same in a sentence.
        row: the training row at which the measurement is worst, from 0; None if it has none.
        measured: on a pass, at least the true value; on a fail, at most.
        allowed: the threshold that `measured` was compared with.
        allowance: the rounding allowance A, where the verdict needed it.
        objective: the candidate's primal objective, where it was at hand.
        optimum: the certified optimal objective, where it was at hand.
        cause: a likely cause of a fail: a mistake under which the same answer would pass.
        kind: fixed words that split a condition. For "margin", where the worst α lies: "at zero",
            "free" or "at cap". For "box", "negative" or "above cap". On a pass that w = 0 would
            get too, "wide tolerance".
    """

    status: Status
    criterion: Criterion
    condition: str
    detail: str
    row: int | None = None
    measured: float | None = None
    allowed: float | None = None
    allowance: float | None = None
    objective: Interval | None = None
    optimum: Interval | None = None
    cause: str | None = None
    kind: str = ""

    def __bool__(self) -> bool:
        return self.status == "pass"

    @property
    def message(self) -> str:
        """The explanation, without the status."""
        parts = [self.detail if self.row is None else f"row {self.row}: {self.detail}"]
        if self.measured is not None:
            parts.append(f"Measured {self.measured:.6g}, allowed {self.allowed:.6g}")
        if self.status == "inconclusive" and self.allowance is not None:
            parts.append(f"Rounding at the declared precision can explain {self.allowance:.3g}")
        if self.objective is not None and self.optimum is not None:
            mine, best = map(_known_digits, (self.objective, self.optimum))
            parts.append(f"Objective {mine}, certified optimum {best}")
        if self.cause is not None:
            parts.append(f"Likely cause: {self.cause}")
        return ". ".join(parts) + "."

    def __str__(self) -> str:
        return f"{self.status} ({self.criterion}): {self.message}"


def _known_digits(value: Interval) -> str:
    """Up to 12 digits, of which only the last may be off, by 1."""
    lo, hi = nearest_float(value.lo), nearest_float(value.hi)
    if not 0 < hi - lo < math.inf:
        return f"{hi:.12g}"
    return f"{round(lo / 2 + hi / 2, -math.ceil(math.log10(hi - lo))) + 0:.12g}"


@dataclass(frozen=True)
class Measurement:
    """An enclosure of how far a candidate is from one condition.

    Attributes:
        value: what a pass must show to be small.
        breach: what a fail must show to be large, where that is less than `value`.
        allowance: computes A, which a value within tol never needs.
    """

    condition: str
    detail: str
    value: Interval
    row: int | None = None
    kind: str = ""
    breach: Interval | None = None
    allowance: Callable[[], Extended] = Fraction
    objective: Interval | None = None
    optimum: Interval | None = None


def grade(criterion: Criterion, measurement: Measurement, tol: Fraction) -> Verdict | None:
    """Pass up to tol + min(A, tol), fail beyond tol + A, and inconclusive between.

    None if an enclosure straddles a threshold: a tighter one is needed.
    """
    value, breach = measurement.value, measurement.breach or measurement.value
    if value.hi <= tol:
        return verdict_on(criterion, "pass", measurement, tol)
    rounding = measurement.allowance()
    passing = tol + min(rounding, tol)
    failing = rounding if is_infinite(rounding) else tol + rounding
    if value.hi <= passing:
        return verdict_on(criterion, "pass", measurement, passing, rounding)
    if breach.lo > failing:
        return verdict_on(criterion, "fail", measurement, failing, rounding)
    if passing < value.lo and breach.hi <= failing:
        return verdict_on(criterion, "inconclusive", measurement, passing, rounding)
    return None


def verdict_on(
    criterion: Criterion,
    status: Status,
    measurement: Measurement,
    allowed: Extended,
    allowance: Extended | None = None,
) -> Verdict:
    """The verdict that reports `measurement` with this status."""
    value, breach = measurement.value, measurement.breach or measurement.value
    measured = {"pass": value.hi, "inconclusive": value.lo, "fail": breach.lo}[status]
    return Verdict(
        status=status,
        criterion=criterion,
        condition=measurement.condition,
        detail=measurement.detail,
        row=measurement.row,
        measured=nearest_float(measured),
        allowed=nearest_float(allowed),
        allowance=None if allowance is None else nearest_float(allowance),
        objective=measurement.objective,
        optimum=measurement.optimum,
        kind=measurement.kind,
    )
