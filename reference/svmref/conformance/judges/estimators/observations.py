"""What a promise saw. `when` completes a sentence about it: "when X is a list"."""

import copy
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from svmref.arithmetic.rationals import Array


class StandIn:
    """A fitted estimator outside its process: copies of its attributes, and calls to its methods.

    Its parameters are those that were asked for, whatever the estimator has made of them.
    """

    def __init__(self, attributes: dict[str, Any], call: Callable[..., Array]) -> None:
        vars(self).update(copy.copy(attributes), _call=call)

    def predict(self, Z: Any) -> Array:
        """The estimator's own."""
        result: Array = vars(self)["_call"]("predict", Z, None)
        return result


class ScoringStandIn(StandIn):
    """The same, for an estimator that has a `decision_function`."""

    def decision_function(self, Z: Any) -> Array:
        """The estimator's own, in the shape that this object's attribute names."""
        shape = vars(self).get("decision_function_shape")
        result: Array = vars(self)["_call"]("decision_function", Z, shape)
        return result


@dataclass(frozen=True, eq=False)
class Trained:
    """This estimator should be a right model of the task's rows, with the labels or targets y."""

    when: str
    estimator: StandIn
    y: Any
    precision: str | None = None


@dataclass(frozen=True, eq=False)
class Repeated:
    """A method should have returned `due`, a row for each point, and returned `got`.

    Attributes:
        clearance: for each point, how far its scores are from changing a vote.
    """

    when: str
    method: str
    due: Array
    got: Array
    clearance: Array
    precision: str | None = None


@dataclass(frozen=True)
class Breach:
    """A promise that is plainly broken. `cause` is a short phrase without numbers."""

    cause: str
    message: str


Observation: TypeAlias = Trained | Repeated | Breach
Observations: TypeAlias = Iterator[Observation]
