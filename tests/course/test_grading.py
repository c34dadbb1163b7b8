"""Each grader passes its solution, and refuses wrong and empty answers in words."""

import math
import sys

import numpy as np
import pytest

from svmref import InputError, Unsupported
from svmref.course import grade
from tools.notebooks import CHAPTERS, solution

FAST_DISTANCE = "(X * X).sum(1)[:, None] + (Z * Z).sum(1) - 2 * X @ Z.T"
MIDDLE = "(t[can_rise].max() + t[can_fall].min()) / 2"
SLIPS = [
    (1, "-np.ones(len(X)), bounds", "np.zeros(len(X)), bounds", "A score of 0 is an error"),
    (1, "(None, None)", "(0, None)", "a separator exists"),
    (1, "else None", "else ([1, 1], 0)", "There is no separator"),
    (2, "<= 0:", "< 0:", "every score is a tie"),
    (2, "b + label", "b", "The rule updates on the rows"),
    (2, "range(passes)", "range(1)", "passes = 2"),
    (2, "range(passes)", "range(passes + 1)", "passes = 1"),
    (3, "((X[:, None] - Z) ** 2).sum(2)", FAST_DISTANCE, "digits cancel"),
    (3, "return (k.gamma", "raise NotImplementedError  #", "not written yet for Polynomial"),
    (3, "return np.exp", "raise Unsupported  #", "Gaussian(gamma=0.25), it raises Unsupported"),
    (3, "k.gamma * (X @ Z.T)", "X @ Z.T", "Polynomial(degree=3"),
    (3, "-k.gamma * squared", "-squared / 2", "Gaussian"),
    (3, "return X @ Z.T", "return Z @ X.T", "shape (3, 2)"),
    (4, "v[:n] @ v[:n] / 2", "v[:n] @ v[:n]", "is the half in ½‖w‖² missing"),
    (4, "found.x[n]", "0", "not optimal"),
    (5, "Q[i, i], 0, C)", "Q[i, i], 0, None)", "not optimal"),
    (5, "<= 1e-3", "<= 0.1", "not optimal"),
    (6, "min(visited,", "min(visited[1:],", "number 0 is better"),
    (6, "min(visited,", "min(visited[:-1],", "number 3 is better"),
    (6, "min(visited,", "min(visited[-1:],", "number 2 is better"),
    (6, "in test))", "in training))", "is better"),
    (6, "if visited[-1].errs(x, y)", "if True", "only where it errs"),
    (6, "in training:", "in training + test:", "on a training example"),
    (7, ">= margin / 2]", "> margin / 2]", "too far"),
    (7, "return h", "return u", "no centre"),
    (7, "abs(x @ (u - h))", "x @ (u - h)", "too far"),
    (8, "set(text.split())", "text.split()", "Does df count documents"),
    (8, "weight / norm", "weight", "of length 1"),
    (8, " if weight}", "}", "ZeroDivisionError"),
    (9, MIDDLE, "t[alpha > 0].mean()", "the highest floor is"),
    (9, MIDDLE, "t[can_rise & can_fall].mean() if (can_rise & can_fall).any() else 0", "b = 0"),
    (9, MIDDLE, "np.median(t)", "the highest floor is"),
    (9, MIDDLE, "np.median(t[alpha > 0])", "the highest floor is"),
    (10, "errors.argmin()", "len(errors) - 1 - errors[::-1].argmin()", "in column 2"),
    (10, "+= np.log", "= np.log", "rounds = 4"),
    (10, "+= np.log", "+= 0.5 * np.log", "rounds = 1"),
    (10, "weights = weights /", "_ = weights /", "rounds = 2"),
    (11, "in halves)", "in halves[:1])", "wherever they lie"),
    (11, "any(", "all(", "should count"),
    (11, "any(", "sum(", "counts once"),
    (11, "<= k", "== k", "should count"),
]
OTHER_RIGHT_ANSWERS = [
    (1, "-np.ones(len(X)), bounds", "-7 * np.ones(len(X)), bounds"),
    (2, "return w, b", "X[:] = 0\n    return [list(w), int(b)]"),
    (7, "far[0] @ (u - h)) * margin / 2 * far[0]", "far[-1] @ (u - h)) * margin / 2 * far[-1]"),
    (9, MIDDLE, "t[can_rise].max()"),
]
EMPTY = [None, 0, "", [], (), {}, math.nan, np.zeros(2), np.zeros(12), ([0, 0], 0), object()]


def graded(chapter, right, changed):
    code, namespace = solution(chapter), {"Unsupported": Unsupported}
    assert code.count(right) == 1
    exec(code.replace(right, changed).replace("assert grade", "result = grade"), namespace)
    return namespace["result"]


@pytest.mark.parametrize(("chapter", "right", "wrong", "complaint"), SLIPS)
def test_a_slip_is_explained(chapter, right, wrong, complaint):
    result = graded(chapter, right, wrong)
    assert not result
    assert complaint in result.feedback


@pytest.mark.parametrize(("chapter", "right", "other"), OTHER_RIGHT_ANSWERS)
def test_another_right_answer_passes(chapter, right, other):
    assert str(graded(chapter, right, other)).startswith("Passed")


@pytest.mark.parametrize("chapter", sorted(CHAPTERS))
def test_an_empty_answer_fails(chapter):
    def blank(*arguments):
        raise NotImplementedError

    constants = [lambda *_, value=value: value for value in EMPTY]
    for answer in [
        blank,
        lambda: 0,
        lambda *_: sys.exit(),
        lambda *arguments: arguments[0],
        *constants,
    ]:
        result = grade(chapter, answer)
        assert not result
        assert str(result).startswith("Not yet. ")
        assert len(str(result)) < 600


@pytest.mark.parametrize(("chapter", "answer"), [(0, min), (12, min), ([1], min), (1, None)])
def test_bad_input(chapter, answer):
    with pytest.raises(InputError):
        grade(chapter, answer)
