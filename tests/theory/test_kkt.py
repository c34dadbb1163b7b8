"""`kkt_residuals` on every kind of input. Its conditions are in test_five_results.py."""

import math
from fractions import Fraction as F

import pytest
from scipy import sparse

from svmref import Candidate, Problem, kkt_residuals, solve, solve_qp
from svmref.kernels import Gaussian
from tests.theory.samples import refuses

X, y = [[0, 1], [1, 1], [2, 0], [3, 1], [9, 0]], [-1, 1, -1, 1, -1]


@pytest.mark.parametrize("points", [X, sparse.csr_array(X), [[F(a, 3), b] for a, b in X]])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_hard_soft_and_ignored_rows_together(points, loss):
    problem = Problem(points, y, C=[math.inf, 1, 2, 1, 0], loss=loss)
    assert max(kkt_residuals(problem, solve_qp(problem))) < 1e-6
    assert max(kkt_residuals(problem, solve(problem, exact=True))) < 1e-12


def test_bad_input():
    problem, alpha = Problem(X, y), [0] * 5
    refuses("expected a Problem", kkt_residuals, X, Candidate(alpha=alpha, b=0))
    refuses("alpha and b", kkt_residuals, problem, Candidate(w=[1, 1], b=0))
    refuses("alpha and b", kkt_residuals, problem, Candidate(alpha=alpha))
    refuses("1 values for 5 rows", kkt_residuals, problem, Candidate(alpha=[1], b=0))
    refuses("1 values for 2 columns", kkt_residuals, problem, Candidate(alpha=alpha, b=0, w=[1]))
    curved = problem.replace(kernel=Gaussian(1))
    refuses("linear kernel", kkt_residuals, curved, Candidate(alpha=alpha, b=0, w=[1, 1]))
