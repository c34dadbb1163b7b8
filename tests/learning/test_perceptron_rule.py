"""The textbook perceptron by hand. Its mistake bound is in test_five_results.py."""

import numpy as np
from scipy import sparse

from svmref.learning.perceptron_rule import Step, is_mistake, textbook_perceptron
from tests.theory.samples import assert_frozen, refuses

X, y = [[2, 1], [0, 1], [1, -1]], [1, -1, 1]


def test_a_run_by_hand():
    steps = textbook_perceptron(X, y)
    assert steps == (Step(0, 0, (2, 1)), Step(0, 1, (2, 0)), Step(1, 1, (2, -1)))
    assert textbook_perceptron(X, y, max_passes=1) == steps[:2]
    assert_frozen(*steps)


def test_it_stops_after_the_first_clean_pass():
    visits = []

    def counted(w, x, label):
        visits.append(x)
        return is_mistake(w, x, label)

    textbook_perceptron(X, y, needs_update=counted)
    assert len(visits) == 3 * len(X)


def test_repeated_sparse_entries_add_up_without_wrapping_round():
    repeated = sparse.coo_array((np.uint8([200, 100]), ([0, 0], [0, 0])))
    assert textbook_perceptron(repeated, [1])[0].w == (300,)


def test_bad_input():
    refuses("masked", textbook_perceptron, np.ma.masked_equal(X, 0), y)
    refuses("max_passes", textbook_perceptron, X, y, max_passes=0)
    refuses("must be \\+1 or -1", textbook_perceptron, X, [1, 0, 1])
