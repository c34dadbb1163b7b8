"""The strategies keep their promises, reach the degenerate inputs, and shrink as documented."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from scipy import sparse

from svmref import InputError, check_psd
from svmref.conformance import strategies as draws
from svmref.kernels import Linear, Polynomial

exact = np.vectorize(Fraction, otypes=[object])


def smallest(strategy, condition=lambda _: True):
    phases = [Phase.generate, Phase.shrink]
    options = settings(max_examples=1000, derandomize=True, database=None, phases=phases)
    return find(strategy, condition, settings=options)


@given(draws.problems(max_rows=5, weights=True, sparse_rows=True, biases=["none", "penalized"]))
def test_both_labels_of_a_problem_carry_weight(problem):
    assert set(problem.y[problem.costs > 0]) == {-1, 1}
    assert problem.n <= 5
    assert problem.bias != "free"


@given(draws.problems(kernels=draws.kernel_expressions()))
def test_the_default_c_keeps_a_problem_easy(problem):
    assert problem.C > 0
    assert problem.C * problem.kernel.gram(problem.X).max() <= 1000


@given(draws.one_class_problems(kernels=st.just(Polynomial(12, 2.0, 1.0))))
def test_smaller_rows_keep_a_problem_without_c_easy(problem):
    assert problem.kernel.gram(problem.X).max() <= 2**20


@given(st.data(), st.sampled_from([0.001, 0.5, Fraction(7, 3), 2**40]), st.booleans())
def test_separable_data_have_their_margin_exactly(data, margin, bias):
    drawn = data.draw(draws.separable_data(margin=margin, bias=bias))
    w = exact(drawn.w)
    least = min(drawn.y.astype(object) * (exact(drawn.X) @ w + Fraction(drawn.b)))
    assert least > 0
    assert least**2 >= Fraction(margin) ** 2 * (w @ w)
    assert set(drawn.y) == {-1, 1}
    assert bias or drawn.b == 0


@given(draws.psd_matrices(), draws.psd_matrices(definite=True))
def test_matrices_are_exactly_psd(matrix, definite):
    assert check_psd(exact(matrix)).status == "psd"
    assert check_psd(exact(definite)).factorisation.rank == len(definite)


@given(draws.kernel_expressions(rational=True), draws.points(max_rows=4))
def test_rational_expressions_have_exact_psd_gram_matrices(kernel, X):
    assert check_psd(kernel.exact_gram(X)).status == "psd"


def test_values_shrink_as_documented():
    problem = smallest(draws.problems(weights=True, sparse_rows=True))
    assert (problem.X.shape, problem.kernel, problem.C) == ((2, 1), Linear(), 1)
    assert smallest(draws.kernel_expressions()) == Linear()
    assert smallest(draws.psd_matrices()).tolist() == [[0]]
    assert smallest(draws.separable_data()).X.shape == (2, 1)
    assert smallest(draws.perceptron_tasks()).passes == 1


@pytest.mark.parametrize(
    ("strategy", "share"),
    [
        (draws.regression_problems, "epsilon"),
        (draws.one_class_problems, "nu"),
        (draws.nu_classification_problems, "nu"),
        (draws.nu_regression_problems, "nu"),
    ],
)
def test_the_other_formulations_shrink_as_documented_and_reach_weights(strategy, share):
    problems = strategy(max_rows=3, weights=True, sparse_rows=True)
    problem = smallest(problems)
    assert (problem.X.shape, problem.kernel, getattr(problem, share)) == ((2, 1), Linear(), 0.5)
    options = settings(max_examples=1000, derandomize=True, phases=[Phase.generate])
    find(problems, lambda p: sparse.issparse(p.X) and not p.costs.all(), settings=options)


def test_sparse_rows_and_zero_weights_are_reached():
    problems = draws.problems(max_rows=3, max_features=1, weights=True, sparse_rows=True)
    assert smallest(problems, lambda p: sparse.issparse(p.X) and not p.costs.all()).n == 3


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        (draws.problems, {"max_rows": 1}),
        (draws.problems, {"biases": "free"}),
        (draws.problems, {"losses": ["log"]}),
        (draws.regression_problems, {"losses": ["hinge"]}),
        (draws.one_class_problems, {"max_features": 0}),
        (draws.points, {"min_rows": 3, "max_rows": 2}),
        (draws.separable_data, {"margin": 0}),
        (draws.separable_data, {"margin": float("nan")}),
        (draws.psd_matrices, {"max_size": 2.5}),
        (draws.kernel_expressions, {"max_depth": -1}),
    ],
)
def test_bad_bounds_are_refused_at_once(strategy, options):
    with pytest.raises(InputError):
        strategy(**options)
