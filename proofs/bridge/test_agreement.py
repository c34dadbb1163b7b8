"""The Python checker and the proved one agree, on true certificates and on nearly true ones."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proofs.bridge.generators import DAMAGES, damaged, float_data, problems
from proofs.bridge.programs import document_of, python_accepts, recheck, solved
from svmref import Problem
from svmref.arithmetic.balls import BALLS, FLOATS
from svmref.kernels import Precomputed
from svmref.problems.certificates import OptimumCertificate
from svmref.verify.enclosure import enclose, scored_point

thorough = settings(max_examples=2 * settings().max_examples)


def assert_agree(document):
    answer = recheck(document)
    assert answer.status != "inconclusive"
    assert python_accepts(document) == (answer.status == "accepted"), answer


@thorough
@given(problems())
def test_both_accept_what_the_solver_finds(problem):
    document = document_of(solved(problem))
    assert recheck(document).status == "accepted"
    assert python_accepts(document)


@pytest.mark.parametrize("damage", DAMAGES, ids=lambda damage: damage.__name__.strip("_"))
@thorough
@given(problem=problems(), data=st.data())
def test_they_agree_after_slight_damage(damage, problem, data):
    assert_agree(data.draw(damaged(document_of(solved(problem)), damage)))


@settings(max_examples=4 * settings().max_examples)
@given(problem=problems(costs=st.just(math.inf)), data=st.data())
def test_they_agree_on_hard_margins_and_overlaps(problem, data):
    damage = data.draw(st.sampled_from(DAMAGES))
    assert_agree(data.draw(damaged(document_of(solved(problem)), damage)))


@pytest.mark.parametrize("arithmetic", [FLOATS, BALLS], ids=["floats", "balls"])
@thorough
@given(problem=problems(float_data()), shrink=st.sampled_from([1, Fraction(999, 1000), 0.5]))
def test_enclosures_by_rounded_arithmetic_hold_exactly(arithmetic, problem, shrink):
    """Also away from the optimum, where the gap is not 0."""
    best = solved(problem)
    if not isinstance(best, OptimumCertificate):
        assert recheck(document_of(best)).status == "accepted"
        return
    alpha = np.array([Fraction(a) * Fraction(shrink) for a in best.alpha.tolist()])
    b = best.b * Fraction(shrink)
    objective = enclose(scored_point(problem.program, alpha, arithmetic), b).objective
    document = document_of(OptimumCertificate(problem, alpha, b, objective, arithmetic))
    assert recheck(document).status == "accepted"

    optimum, hair = best.objective.lo, Fraction(1, 10**80)
    for lo, hi in [(optimum + hair, objective.hi + 1), (objective.lo - 1, optimum - hair)]:
        document["objective"] = {"lo": str(lo), "hi": str(hi)}
        assert recheck(document).status != "accepted"
        assert not python_accepts(document)


def test_a_kkt_point_of_an_indefinite_matrix_proves_nothing():
    """The third row is no support vector, so only the PSD test can see its negative diagonal."""
    gram = [[1, -1, 2], [-1, 1, -2], [2, -2, 4]]
    document = document_of(solved(Problem(gram, [1, -1, 1], kernel=Precomputed())))
    assert document["alpha"][2] == "0"
    document["problem"]["X"]["rows"][2][2] = str(4 - Fraction(1, 10**60))
    assert "not PSD" in recheck(document).reason
    assert not python_accepts(document)


def test_both_accept_a_float_matrix_that_needs_a_shift():
    X = np.random.default_rng(0).normal(size=(30, 3))
    certificate = solved(Problem(X @ X.T, np.sign(X[:, 0]), kernel=Precomputed()), exact=None)
    assert certificate.problem.shift > 0
    answer = recheck(document_of(certificate))
    assert answer.status == "accepted"
    assert "shifted" in answer.reason
