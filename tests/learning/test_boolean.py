from fractions import Fraction as F
from itertools import product
from math import comb

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from svmref.kernels import Polynomial
from svmref.learning.boolean import (
    conjunction,
    decision_list,
    disjunction,
    k_decision_list,
    term_features,
    terms,
)
from svmref.learning.perceptron import perceptron
from tests.theory.samples import refuses, signs

CUBE = list(product((0, 1), repeat=3))
literals = st.sampled_from([1, -1, 2, -2, 3, -3])


def holds(literal, x):
    return x[abs(literal) - 1] == (literal > 0)


@given(st.lists(literals, max_size=4))
def test_or_and_and_are_halfspaces(chosen):
    for x in CUBE:
        true = sum(holds(literal, x) for literal in chosen)
        assert disjunction(chosen, 3).score(x) == true - F(1, 2)
        assert conjunction(chosen, 3).score(x) == true - len(chosen) + F(1, 2)
        assert (conjunction(chosen, 3).score(x) > 0) == all(holds(each, x) for each in chosen)


@given(st.lists(st.tuples(literals, signs), max_size=6), signs)
def test_a_decision_list_is_a_halfspace(rules, default):
    y = [next((label for each, label in rules if holds(each, x)), default) for x in CUBE]
    assert min(decision_list(rules, default, 3).margins(CUBE, y)) >= 1


@given(st.lists(st.tuples(st.lists(literals, max_size=2), signs), max_size=4), signs)
def test_a_k_decision_list_is_a_halfspace_over_terms(rules, default):
    def label(x):
        return next((y for term, y in rules if all(holds(each, x) for each in term)), default)

    y, features = list(map(label, CUBE)), [term_features(x, 2) for x in CUBE]
    assert min(k_decision_list(rules, default, 3, 2).margins(features, y)) >= 1
    assert perceptron(CUBE, y, kernel=Polynomial(2, coef0=1)).converged


def test_weights_and_counts():
    f = decision_list([(1, 1), (-2, -1)], 1, 2)
    assert (f.w, f.b) == ((4, 2), -1)
    assert terms(2, 1) == ((), (1,), (-1,), (2,), (-2,))
    assert term_features(np.array([True, False]), 1) == (1, 1, 0, 0, 1)
    for n, k in product(range(4), range(5)):
        assert len(set(terms(n, k))) == sum(comb(n, j) * 2**j for j in range(k + 1))


def test_hypotheses_and_limits():
    for literal in (0, 3, -3, 1.0, "x"):
        refuses("a literal must", disjunction, [literal], 2)
    refuses("0s and 1s", term_features, [0, 2], 1)
    refuses("0s and 1s", term_features, [-1], 1)
    refuses("more than k", k_decision_list, [([1, 2], 1)], 1, 2, 1)
    refuses("a pair", decision_list, [(1, 1, 1)], 1, 1)
    refuses("a sequence", conjunction, 1, 1)
    refuses("label must", decision_list, [(1, 0)], 1, 1)
    refuses("limit is 100,000", terms, 10**6, 10**6)
    assert len(terms(49_999, 1)) == 99_999
    refuses("limit is 100,000", terms, 50_000, 1)
