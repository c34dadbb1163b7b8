"""The certified optimum of a case, found once."""

from functools import lru_cache

from svmref.errors import NotSeparable
from svmref.oracle.optimum import Optimum
from svmref.oracle.solve import solve
from svmref.problems.formulation import Formulation


@lru_cache(maxsize=512)
def certified(problem: Formulation) -> Optimum | None:
    """The certified optimum, or None if the data are certified not to be separable."""
    try:
        return solve(problem)
    except NotSeparable:
        return None


def optimum_of(problem: Formulation) -> Optimum:
    """The same for a problem without hard rows, which always has one."""
    optimum = certified(problem)
    assert optimum is not None
    return optimum
