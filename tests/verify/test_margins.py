from scipy import sparse

from svmref.verify.margins import functional_margin, geometric_margin
from tests.theory.samples import refuses


def test_margins_are_signed_and_only_the_functional_one_scales():
    X, y = [[3, 4], [-6, -8]], [1, -1]
    assert [functional_margin(X, y, w, 5) for w in ([3, 4], [6, 8])] == [30, 55]
    assert functional_margin(sparse.csr_array(X), y, [3, 4]) == 25
    assert geometric_margin(X, y, [3, 4], 5) == geometric_margin(X, y, [6, 8], 10) == 6
    assert geometric_margin(X, [-1, 1], [3, 4]) == -10


def test_bad_input():
    refuses("w = 0", geometric_margin, [[1]], [1], [0])
    refuses("2 values for 3 columns", geometric_margin, [[1, 2, 3]], [1], [1, 2])
