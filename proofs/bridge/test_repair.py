"""Both checkers allow the same repairs of a precomputed matrix: its shift and its symmetrising."""

import math
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from proofs.bridge.by_hand import fractions
from proofs.bridge.generators import FORMULATIONS
from proofs.bridge.programs import document_of, python_accepts, recheck, solved
from svmref import NuClassification, NuRegression, OneClass, Problem, Regression
from svmref.arithmetic.elimination import Factorisation, eliminate
from svmref.kernels import Precomputed

K = Precomputed()
X = np.random.default_rng(0).normal(size=(6, 2))
Y = [1, -1, 1, -1, 1, -1]
GRAM = X @ X.T
ROUNDINGS = {
    "double": GRAM,
    "single": GRAM.astype(np.float32).astype(float),
    "printed": np.vectorize(lambda entry: float(f"{entry:.9g}"))(GRAM),
    "rational": fractions(X) @ fractions(X).T,
    "uneven": (GRAM * np.outer(*[10.0 ** np.arange(6)] * 2)).astype(np.float32).astype(float),
}
POSED = {
    "classification": lambda G, C: Problem(G, Y, kernel=K, C=C),
    "regression": lambda G, C: Regression(G, np.arange(6), kernel=K, C=C),
    "one_class": lambda G, C: OneClass(G, kernel=K, weights=C),
    "nu_classification": lambda G, C: NuClassification(G, Y, kernel=K, weights=C),
    "nu_regression": lambda G, C: NuRegression(G, np.arange(6), kernel=K, C=C),
}


def repaired(pose, matrix, shift):
    """A true certificate about (K + Kᵀ)/2 + shift·I, or None if that matrix is not PSD."""
    matrix = fractions(matrix)
    gram = (matrix + matrix.T) / 2 + Fraction(shift) * np.eye(len(matrix), dtype=object)
    if not isinstance(eliminate(gram, 0), Factorisation):
        return None
    document = document_of(solved(pose(gram)))
    document["problem"]["X"]["rows"] = [[str(entry) for entry in row] for row in matrix]
    document["problem"]["shift"] = str(Fraction(shift))
    return document


def shared_answer(document):
    answer = recheck(document)
    assert answer.status == ("accepted" if python_accepts(document) else "rejected"), answer
    return answer.reason


@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_the_same_shifts_are_rounding(rounding):
    def pose(gram):
        return Problem(gram, Y, kernel=K, C=Fraction(1, 10**12))

    shifts = [Fraction(2) ** k for k in range(-56, 28, 3)]
    documents = filter(None, (repaired(pose, ROUNDINGS[rounding], shift) for shift in shifts))
    too_large = ["more than rounding" in shared_answer(document) for document in documents]
    assert too_large == sorted(too_large)
    assert set(too_large) == {False, True}


@pytest.mark.parametrize("rounding", ["double", "single", "printed"])
def test_the_same_asymmetries_are_rounding(rounding):
    """One entry moves away from its mirror image, and stays in the precision of the others."""
    write = {"double": float, "single": np.float32, "printed": lambda x: f"{x:.9g}"}[rounding]
    entry, refused = float(write(1 / 3)), []
    for k in range(-52, 0, 2):
        matrix = [[1, entry], [float(write(entry + 2.0**k)), 1]]
        document = repaired(lambda G: Problem(G, [1, -1], kernel=K), matrix, 0)
        refused.append("not symmetric" in shared_answer(document))
    assert refused == sorted(refused)
    assert set(refused) == {False, True}


def test_a_large_row_does_not_excuse_the_shift_of_a_small_one():
    matrix = [[1, 2, 0], [2, 1, 0], [0, 0, 10**6]]
    document = repaired(lambda G: Problem(G, [1, -1, 1], kernel=K), matrix, 2)
    assert shared_answer(document) == "the shift is more than rounding"


@pytest.mark.parametrize("formulation", FORMULATIONS)
def test_the_same_shifts_move_the_scores(formulation):
    """The multipliers grow with C, and so does what a shift adds to their own rows' scores."""
    moves = []
    for C in (10**k for k in range(9)):
        pose = partial(POSED[formulation], C=C)
        document = repaired(pose, ROUNDINGS["single"], 2.0**-18)
        moves.append("because of the shift" in shared_answer(document))
    assert any(moves)
    assert formulation == "nu_classification" or not moves[0]


def test_one_far_target_does_not_excuse_a_shift():
    def pose(gram):
        return Regression(gram, [0, 1, 2, 3, 4, 10**6], kernel=K, C=10**5)

    document = repaired(pose, ROUNDINGS["single"], 2.0**-18)
    assert shared_answer(document) == "the answer may hold only because of the shift"


def test_a_shift_does_not_make_a_hard_margin_feasible():
    def pose(gram):
        return Problem(gram, [1, -1], kernel=K, C=math.inf)

    document = repaired(pose, [[1, 1], [1, 1]], 2.0**-50)
    assert shared_answer(document) == "the answer may hold only because of the shift"
