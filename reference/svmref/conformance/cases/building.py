"""From an input to a case."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from svmref.conformance.case import TERMINATION, Case, Judgement, Settings, Subject
from svmref.conformance.cases.samples import Sample
from svmref.conformance.judges.svm import judge_fit, judge_termination
from svmref.conformance.roles import role_of
from svmref.conformance.tasks import Task
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial
from svmref.problems.problem import Problem

Cases: TypeAlias = Iterator[Case]
Judge: TypeAlias = Callable[[Subject, Settings], Judgement]

PLAIN = "plain"
RELATION = "relation"

STANDARD_KERNELS: tuple[tuple[str, Kernel], ...] = (
    ("linear", Linear()),
    ("polynomial", Polynomial(2, gamma=0.5, coef0=1.5)),
    ("gaussian", Gaussian(0.7)),
)


def make_case(name: str, hunts: str, task: Task, judge: Judge, *tags: str) -> Case:
    """The case with the id "part/name"."""
    part = role_of(task).part
    return Case(f"{part}/{name}", part, hunts, lambda: task, judge, frozenset(tags))


def svm(name: str, hunts: str, sample: Sample, **options: Any) -> Case:
    """One fit of `Problem(X, y, **options)`."""
    problem = Problem(*sample, **options)
    return make_case(name, hunts, problem, partial(judge_fit, problem), *plain_tag(problem))


def termination(name: str, hunts: str, sample: Sample, **options: Any) -> Case:
    """One fit that a solver may give up on, provided that it says so."""
    problem = Problem(*sample, **options)
    judge = partial(judge_termination, problem)
    return make_case(name, hunts, problem, judge, TERMINATION, *plain_tag(problem))


def case_for(task: Task) -> Case:
    """A case that judges the answer to any one input."""
    judge = partial(role_of(task).judge, task)
    return make_case("given", "any wrong answer to this input", task, judge)


def plain_tag(*problems: Problem) -> tuple[str, ...]:
    """The tag "plain", if all the problems are plain C-SVC."""
    return (PLAIN,) if all(map(_is_plain, problems)) else ()


def _is_plain(problem: Problem) -> bool:
    """Dense data, a free bias, hinge loss, one finite C and one of the three usual kernels."""
    return (
        isinstance(problem.X, np.ndarray)
        and isinstance(problem.kernel, Linear | Polynomial | Gaussian)
        and (problem.bias, problem.loss) == ("free", "hinge")
        and np.ndim(problem.C) == 0
        and bool(problem.is_soft.all())
    )
