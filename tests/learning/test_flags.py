"""No option is read by its truth value, under which "none" and "False" would mean yes."""

from functools import partial

import numpy as np
import pytest

from svmref import InputError, perceptron
from svmref.learning.boosting import adaboost
from svmref.learning.hinge import minimize_hinge
from svmref.learning.min_error import minimize_errors
from svmref.learning.svm import exact_svm
from svmref.theory.bounds import margin_bound, margin_sample_size
from svmref.theory.shattering import (
    halfspace_labellings,
    halfspace_vc_dimension,
    impossible_labelling,
)

X, y = [[1], [2]], [-1, 1]
WITH_BIAS = {
    "exact_svm": partial(exact_svm, X, y, C=10),
    "minimize_hinge": partial(minimize_hinge, X, y),
    "minimize_errors": partial(minimize_errors, X, y),
    "halfspace_vc_dimension": partial(halfspace_vc_dimension, 2),
    "halfspace_labellings": lambda bias: set(halfspace_labellings(X, bias=bias).achieved),
    "impossible_labelling": partial(impossible_labelling, [[1], [2], [3]]),
}
OTHERS = [
    (partial(perceptron, X, y), "exact"),
    (partial(adaboost, [[1], [1]], y, rounds=1), "exact"),
    (partial(margin_bound, 9, margin=0.5, delta=0.1), "observed"),
    (partial(margin_sample_size, 0.1, margin=0.5, delta=0.1), "observed"),
]


@pytest.mark.parametrize("call", WITH_BIAS.values(), ids=WITH_BIAS)
def test_a_bias_may_be_spelt_as_in_a_problem(call):
    assert call(bias="none") == call(bias=False) == call(bias=np.False_) == call(bias=0)
    assert call(bias="free") == call(bias=True) == call(bias=1) != call(bias=False)


@pytest.mark.parametrize("value", ["penalized", "False", "", 2, -1, 0.5, [False], np.zeros(2)])
def test_anything_else_is_refused_by_name(value):
    for call, name in [(call, "bias") for call in WITH_BIAS.values()] + OTHERS:
        with pytest.raises(InputError, match=f"{name} must be True or False"):
            call(**{name: value})
