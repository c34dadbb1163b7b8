"""The inputs from which the release wrote tests/fixtures/released."""

import hashlib
import json
import math
import sys
from fractions import Fraction

import numpy as np
from scipy import sparse

from svmref import Candidate, Problem, run_suite
from svmref.conformance import MulticlassTask, PerceptronTask
from svmref.conformance.adapters import command_adapter
from svmref.conformance.cases import fixed_cases
from svmref.conformance.roles import task_to_json
from svmref.kernels import (
    Gaussian,
    Linear,
    Polynomial,
    Precomputed,
    SetIntersection,
    Subsets,
    Substrings,
)

X = np.array([[0, 0], [1, 0.5], [2, 2], [3, 1], [0.25, 2], [1.5, 1.5]])
Y = [-1, -1, 1, 1, 1, -1]
SETS = [{"a"}, {"a", "b"}, {"c"}, {"b", "c"}, {"a", "c"}, set()]
STRINGS = ["abab", "abba", "cdcd", 'c"é', "abcd", ""]
WIDE = np.array(
    [[(i * i * (j + 3) + 7 * j * i) % 1009 / 256 for j in range(2)] for i in range(320)]
)

PROBLEMS = {
    **{
        f"{bias}-{loss}": Problem(X, Y, C=2, bias=bias, loss=loss)
        for bias in ("free", "none", "penalized")
        for loss in ("hinge", "squared_hinge")
    },
    "costs": Problem(X, Y, C=[1, 0, Fraction(1, 3), math.inf, 2.5, 1]),
    "sparse": Problem(sparse.csr_array(X), Y),
    "polynomial": Problem(X, Y, kernel=Polynomial(degree=2, gamma=0.5, coef0=1)),
    "expression": Problem(X, Y, kernel=(2 * Linear() + 1) ** 2 + Linear() * Linear()),
    "precomputed": Problem(X @ X.T, Y, kernel=Precomputed()),
    "shifted": Problem(X @ X.T, Y, kernel=Precomputed()).shifted(Fraction(1, 2**40)),
    "set-intersection": Problem(SETS, Y, kernel=SetIntersection()),
    "subsets": Problem(SETS, Y, kernel=Subsets()),
    "strings": Problem(STRINGS, Y, kernel=Substrings(2)),
    "balls": Problem(X, Y, kernel=Gaussian(gamma=0.5)),
    "floats": Problem(WIDE, [(-1) ** (i // 2) for i in range(320)], kernel=Gaussian(gamma=1)),
    "not-separable": Problem([[0], [1], [2]], [1, -1, 1], C=math.inf),
}

# A program that keeps its request in one file, and replies with what another holds.
_RECORDER = (
    "import shutil, sys\n"
    "shutil.copyfileobj(sys.stdin, open(sys.argv[1], 'w'))\n"
    "print(open(sys.argv[2]).read())"
)


def recorder(request, reply):
    return command_adapter([sys.executable, "-S", "-c", _RECORDER, str(request), str(reply)])


def _fit(program, problem):
    candidate = program.fit(problem)
    return [list(candidate.alpha), candidate.b]


def _perceptron(program):
    answer = program.perceptron(PerceptronTask(X, np.array(Y), passes=2))
    return [list(answer.w), answer.b, list(answer.mistakes)]


_VOTE = MulticlassTask(X, np.array([3, 3, 7, 7, 9, 9]), np.ones(6), Gaussian(gamma=0.1), X[:2])
EXCHANGES = {
    "fit": lambda program: _fit(program, Problem([[0], [2]], [-1, 1], C=[0.1, math.inf])),
    "fit-sparse": lambda program: _fit(program, PROBLEMS["sparse"]),
    "fit-strings": lambda program: _fit(program, PROBLEMS["strings"]),
    "fit-sets": lambda program: _fit(program, PROBLEMS["subsets"]),
    "multiclass": lambda program: program.multiclass(_VOTE),
    "kernel": lambda program: program.kernel(PROBLEMS["expression"].kernel, X[:1], X[:2]),
    "perceptron": _perceptron,
}

EXPORTED = [
    "svm/basic/two-points",
    "svm/multiclass/three-in-a-row",
    "svm/termination/contradiction",
    "kernel/values/gaussian-one-pair",
    "perceptron/trace/ties",
]
REPORTED = ["svm/basic/two-points", "svm/basic/triangle", "kernel/values/linear-one-pair"]


def report(expected_failures):
    """A kernel that is right, and a solver that always answers α = 0."""
    return run_suite(
        lambda problem: Candidate(alpha=np.zeros(problem.n), b=0),
        kernel=lambda k, X, Z: k.gram(X, Z),
        select=REPORTED,
        expected_failures=expected_failures,
        suite_version=1,
        timeout=None,
    )


def digests():
    """Each case of suite version 1 by its id, with a digest of the input that it sends."""
    texts = {case.id: json.dumps(task_to_json(case.task())) for case in fixed_cases(1)}
    return {name: hashlib.sha256(text.encode()).hexdigest()[:16] for name, text in texts.items()}
