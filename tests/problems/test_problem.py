"""A problem is validated once, and cannot change afterwards."""

import dataclasses
import math
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import svmref
from svmref import Candidate, InputError, Problem, kernels

X, Y = [[0.0], [1.0]], [-1, 1]


@pytest.mark.parametrize(
    ("labels", "signs", "classes"),
    [
        ([1, 0], [1, -1], (0, 1)),
        (["spam", "ham"], [1, -1], ("ham", "spam")),
        (pd.Series([False, True], index=[7, 3]), [-1, 1], (False, True)),
        (np.array([2.5, 10]), [-1, 1], (2.5, 10)),
        ([-2, -1], [-1, 1], (-2, -1)),
        ([1, 1], [1, 1], (-1, 1)),
        ([-1.0, -1.0], [-1, -1], (-1, 1)),
    ],
)
def test_the_greater_label_is_positive(labels, signs, classes):
    problem = Problem(X, labels)
    assert (problem.y.tolist(), problem.classes) == (signs, classes)
    assert problem.replace(C=2).classes == classes


def test_defaults():
    problem = Problem(pd.DataFrame(X), Y)
    assert (problem.kernel, problem.C, problem.bias, problem.loss) == (
        kernels.Linear(),
        1,
        "free",
        "hinge",
    )
    assert (problem.X.tolist(), problem.n, problem.shift) == (X, 2, 0)


def test_rows_are_ignored_soft_or_hard():
    problem = Problem([[0]] * 3, [1, 1, -1], C=[0, Fraction(1, 3), math.inf])
    assert problem.is_soft.tolist() == [False, True, False]
    assert problem.is_hard.tolist() == [False, False, True]
    assert problem.caps.tolist() == [0, Fraction(1, 3), math.inf]
    assert problem.replace(loss="squared_hinge").caps.tolist() == [0, math.inf, math.inf]
    assert problem.replace(C=np.array(2.0)).costs.tolist() == [2, 2, 2]


def test_a_problem_is_immutable_and_owns_its_data():
    source = np.array(X)
    problem = Problem(source, Y)
    source[0] = 9
    assert problem.X[0, 0] == 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        problem.C = 2
    assert not any(array.flags.writeable for array in (problem.X, problem.y, problem.costs))


def test_a_sparse_matrix_reaches_the_solver_as_it_was_given():
    problem = Problem(sparse.csr_array(([1.0, 1.0], [0, 0], [0, 2])), [1])
    assert (problem.X.data.tolist(), problem.points.data.tolist()) == ([1, 1], [2])


def test_repr_and_pickle_rebuild_the_problem():
    problem = Problem([[Fraction(1, 3)], [2]], Y, C=[math.inf, 2], kernel=kernels.Gaussian(2) + 1)
    names = vars(kernels) | {"Problem": Problem, "Fraction": Fraction, "inf": math.inf}
    assert repr(eval(repr(problem), names)) == repr(pickle.loads(pickle.dumps(problem)))
    assert "<3000 rows>" in repr(Problem(np.zeros((3000, 1)), np.ones(3000)))


def test_a_shift_stays_with_its_matrix():
    problem = Problem(np.eye(2), Y, kernel=kernels.Precomputed()).shifted(0.5)
    assert (problem.replace(C=2).shift, problem.replace(X=np.eye(2)).shift) == (0.5, 0)
    for unshiftable, shift in ((problem, -1), (Problem(X, Y), 1)):
        with pytest.raises(InputError, match="shift"):
            unshiftable.shifted(shift)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"X": np.zeros((0, 1)), "y": []}, "no rows"),
        ({"y": [1]}, "one label for each of 2 rows"),
        ({"y": [[1], [-1]]}, r"shape \(2, 1\)"),
        ({"y": [1, math.nan]}, r"y\[1\] is nan"),
        ({"y": [1, -math.inf]}, r"y\[1\] is -inf"),
        ({"C": [0, -1]}, r"C\[1\] must be at least 0"),
        ({"y": [None, 1]}, r"y\[0\] is None"),
        ({"y": pd.Series([1, None], dtype="Int64")}, r"y\[1\] is"),
        ({"y": [np.zeros((2, 2)), np.zeros((2, 3))]}, "ragged"),
        ({"y": np.ma.masked_equal([1, 2], 2)}, "masked"),
        ({"y": [0, 0]}, "one label 0"),
        ({"y": ["a", 1]}, "cannot be put in order"),
        ({"X": [[0]] * 3, "y": [0, 1, 2]}, "3 labels"),
        ({"C": -1e-300}, "at least 0"),
        ({"C": -math.inf}, "finite"),
        ({"C": math.nan}, "finite"),
        ({"C": "1"}, "real number"),
        ({"C": [1, -1e-300]}, r"C\[1\] must be at least 0"),
        ({"C": [1, math.nan]}, r"C\[1\]"),
        ({"C": [1]}, "1 values for 2 rows"),
        ({"C": [1, 1, 1]}, "3 values for 2 rows"),
        ({"bias": True}, "free, none, penalized"),
        ({"loss": "log"}, "hinge, squared_hinge"),
        ({"kernel": "rbf"}, "svmref.kernels"),
        ({"gamma": 1}, "what is replaced"),
    ],
)
def test_bad_problems_are_refused(changes, cause):
    with pytest.raises(InputError, match=cause):
        Problem(X, Y).replace(**changes)


@pytest.mark.parametrize("forms", [{}, {"b": 1}, {"support_vectors": [[1]]}, {"decision": [1]}])
def test_a_candidate_needs_a_model(forms):
    with pytest.raises(InputError, match="Candidate"):
        Candidate(**forms)
    assert Candidate(w=[1]).decision is None


def test_every_public_name_loads():
    assert all(callable(getattr(svmref, name)) for name in svmref.__all__)
    assert issubclass(InputError, ValueError)
