"""Whatever an implementation does gets an outcome of its own."""

import sys
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from svmref import Candidate, NotConverged, NotSeparable, Problem, Unsupported, run_suite
from svmref.conformance import KernelTask, MulticlassTask, PerceptronAnswer, PerceptronTask
from svmref.kernels import Linear
from tests.conformance.support import PAIR, by_heart

GRAM = KernelTask(Linear(), np.array([[1.0], [2.0]]), np.array([[3.0]]))
RUN = PerceptronTask(np.array([[1.0], [-1.0]]), np.array([1, -1]), passes=1)
VOTE = MulticlassTask(
    np.array([[0.0], [4], [8]]), np.arange(3), np.ones(3), Linear(), np.array([[0.0], [8]])
)


def outcome(task, **functions):
    [result] = run_suite(**functions, replay=[task], timeout=None).results
    return result


def raising(error):
    def fit(problem):
        raise error

    return fit


@pytest.mark.parametrize(
    ("reply", "cause", "words"),
    [
        (None, "malformed reply", "must return a Candidate, not None"),
        (([0.5, 0.5], -1), "malformed reply", "must return a Candidate"),
        (Candidate(alpha=[0.5], b=-1), "malformed reply", "alpha has shape (1,), not (2,)"),
        (Candidate(alpha=["0.5", "0.5"], b=-1), "malformed reply", "real numbers"),
        (Candidate(alpha=[0.5, None], b=-1), "malformed reply", "real numbers"),
        (Candidate(alpha=[0.5, [1, 2]], b=-1), "malformed reply", "real numbers"),
        (Candidate(alpha=[0.5j, 0.5], b=-1), "malformed reply", "real numbers"),
        (Candidate(w=[1, 0], b=-1), "malformed reply", "w has shape"),
        (Candidate(support_vectors=3, dual_coef=[1], b=0), "malformed reply", "list points"),
        (Candidate(decision=lambda Z: [1.0] * 999), "malformed reply", "decision(Z) has shape"),
        (Candidate(alpha=[0.5, np.nan], b=-1), "returned NaN or infinity", "alpha[1] is nan"),
        (Candidate(alpha=[0.5, 0.5], b=np.inf), "returned NaN or infinity", "b is inf"),
        (Candidate(decision=lambda Z: Z[:, 0] * np.nan), "returned NaN or infinity", "decision"),
        (Candidate(decision=lambda Z: 1 / 0), "raised an exception", "ZeroDivisionError"),
    ],
)
def test_a_bad_reply_is_an_error_that_names_the_place(reply, cause, words):
    result = outcome(PAIR, fit=lambda problem: reply)
    assert (result.status, result.cause) == ("error", cause)
    assert words in result.message


@pytest.mark.parametrize(
    "reply",
    [
        Candidate(alpha=np.float32([[0.5], [0.5]]), b=np.array([-1])),
        Candidate(alpha=[Fraction(1, 2)] * 2, b=Fraction(-1)),
        Candidate(w=sparse.csr_matrix([[1.0]]), b=-1),
        Candidate(support_vectors=[[2], [0]], dual_coef=[[0.5, -0.5]], b=-1),
        Candidate(decision=lambda Z: Z - 1),
    ],
)
def test_every_form_of_a_right_answer_passes(reply):
    assert outcome(PAIR, fit=lambda problem: reply).status == "pass"


@pytest.mark.parametrize(
    ("error", "status"),
    [
        (Unsupported("no"), "skipped"),
        (NotConverged("slow"), "not_converged"),
        (NotSeparable(), "fail"),
        (ValueError("bad"), "error"),
        (SystemExit(0), "error"),
        (MemoryError(), "error"),
    ],
)
def test_exceptions(error, status):
    assert outcome(PAIR, fit=raising(error)).status == status


def test_only_fit_can_claim_that_data_are_not_separable():
    assert outcome(RUN, perceptron=raising(NotSeparable())).status == "error"


def test_a_traceback_shows_the_solver_and_not_the_harness():
    message = outcome(PAIR, fit=lambda problem: sys.missing).message
    assert "test_in_process.py" in message
    assert "svmref/conformance" not in message


def test_ctrl_c_is_no_outcome():
    with pytest.raises(KeyboardInterrupt):
        outcome(PAIR, fit=raising(KeyboardInterrupt()))


@pytest.mark.parametrize("field", ["X", "y", "costs"])
def test_a_changed_input_is_noticed_and_harms_nothing(field):
    def fit(problem):
        getattr(problem, field)[1] *= -1
        return by_heart(problem)

    result = outcome(PAIR, fit=fit)
    assert (result.status, result.cause) == ("error", "changed its input")
    assert f"problem.{field}" in result.message
    assert (PAIR.X[1, 0], PAIR.y[1], PAIR.costs[1]) == (2, 1, 10)


def test_a_decision_that_changes_its_points_is_noticed():
    def decision(Z):
        Z -= 1
        return Z

    assert outcome(PAIR, fit=lambda p: Candidate(decision=decision)).cause == "changed its input"


@pytest.mark.parametrize(
    ("change", "status"),
    [(lambda X: X.sum_duplicates(), "pass"), (lambda X: X.data.fill(3), "error")],
)
def test_a_sparse_input_may_be_tidied_but_not_changed(change, status):
    problem = Problem(sparse.csr_array(([1.0, 1.0], [0, 0], [0, 0, 2])), [-1, 1], C=10)
    assert outcome(problem, fit=lambda p: change(p.X) or by_heart(p)).status == status


def test_the_other_three_functions():
    assert outcome(GRAM, kernel=lambda k, X, Z: X @ Z.T).status == "pass"
    assert outcome(GRAM, kernel=lambda k, X, Z: Z @ X.T).cause == "malformed reply"
    assert outcome(VOTE, multiclass=lambda task: [0, 2]).status == "pass"
    assert outcome(VOTE, multiclass=lambda task: [0, 1]).status == "fail"
    assert outcome(VOTE, fit=by_heart).status == "skipped"
    assert outcome(RUN, perceptron=lambda task: ([2], 0)).status == "pass"
    assert outcome(RUN, perceptron=lambda task: PerceptronAnswer([2], 0, (1, 0))).status == "fail"
    assert outcome(RUN, perceptron=lambda task: ([2], 0, [0, 7])).cause == "malformed reply"
    assert outcome(RUN, perceptron=lambda task: np.array([2])).cause == "malformed reply"
