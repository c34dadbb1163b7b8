"""No input is silently changed on its way in, or can be changed afterwards."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from svmref import InputError, Interval, Problem
from svmref.arithmetic.tables import append_column, dense, float_table, map_values, stored_values
from svmref.kernels import Linear, Precomputed


@pytest.mark.parametrize(
    "classes",
    [("-1", "+1"), (b"-1", b"+1"), ("0", "+1"), ("-2", "-1"), ("−1.0", " 1"), ("10", "9"), "ab"],
)
def test_signed_numerals_are_ordered_as_numbers_and_other_texts_as_text(classes):
    problem = Problem([[0], [1]], [classes[1], classes[0]])
    assert (problem.y.tolist(), problem.classes) == ([1, -1], tuple(classes))


@pytest.mark.parametrize(("label", "sign"), [("+1", 1), ("-1", -1)])
def test_one_signed_label_is_enough(label, sign):
    assert Problem([[0]], [label]).y.tolist() == [sign]


def test_masks_in_a_list_are_not_lost():
    with pytest.raises(InputError, match="masked"):
        Problem([np.ma.array([1, 2], mask=[0, 1]), [3, 4]], [-1, 1])
    with pytest.raises(InputError, match="masked"):
        Problem([[1], [2]], [1, np.ma.masked])


@pytest.mark.parametrize("kernel", [Linear(), Precomputed()])
@pytest.mark.parametrize("layout", [sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("as_coo", [False, True])
def test_repeated_small_integers_do_not_wrap_round(kernel, layout, as_coo):
    X = layout((np.array([200, 100, 1], np.uint8), [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    problem = Problem(X.tocoo() if as_coo else X, [-1, 1], kernel=kernel)
    assert dense(problem.X).tolist() == [[300, 0], [0, 1]]


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("place", [(0, 0), (0, 1)])
def test_sparse_rows_are_read_only(place):
    X = sparse.csr_array(np.eye(2))
    problem = Problem(X, [-1, 1])
    for table in (problem.X, problem.points):
        with pytest.raises(ValueError, match="read-only"):
            table[place] = 5
    X[0, 0] = 7
    assert dense(problem.X).tolist() == [[1, 0], [0, 1]]


def test_numpy_numbers_are_compared_exactly_with_an_interval():
    tiny = Fraction(1, 10**40)
    assert np.int64(0) in Interval(-tiny, tiny)
    assert np.array(3, np.uint8) not in Interval(3 + tiny, math.inf)
    assert np.float32(0.1) not in Interval(0, Fraction(1, 10))
    assert np.float32("inf") in Interval(0, math.inf)
    assert np.float64("nan") not in Interval(-math.inf, math.inf)


@pytest.mark.parametrize("layout", [np.array, sparse.csr_array])
def test_table_helpers_keep_the_layout(layout):
    table = layout([[0, 2], [3, 0]])
    changed = append_column(map_values(np.negative, float_table(table)), np.ones(2))
    assert type(changed) is type(table)
    assert dense(changed).tolist() == [[0, -2, 1], [-3, 0, 1]]
    assert stored_values(table).sum() == 5
