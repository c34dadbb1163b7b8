"""What all the judges share."""

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.conformance.case import Judgement, Settings

PASSED = Judgement("pass")


def beyond_precision(settings: Settings, reason: str) -> Judgement:
    """The skip of a case on which a right answer in the declared precision could look wrong."""
    message = f"{settings.precision} cannot resolve this case: {reason}"
    return Judgement("skipped", message, cause="beyond the declared precision")


def worst_excess(measured: Array, allowed: Array | float) -> tuple[tuple[int, ...], float]:
    """Where measured/allowed is largest, and that ratio. Nothing exceeds by 0/0."""
    with np.errstate(divide="ignore", over="ignore"):
        ratios = np.divide(measured, allowed, out=np.zeros(measured.shape), where=measured > 0)
    place = np.unravel_index(ratios.argmax(), ratios.shape)
    return tuple(map(int, place)), float(ratios[place])
