"""Every result prints briefly enough for a notebook, however large its arrays and fractions."""

import numpy as np
import pytest

import svmref
from svmref.formats import read_labelled_text
from svmref.kernels import Gaussian, Polynomial
from svmref.learning.boosting import adaboost
from svmref.learning.hinge import minimize_hinge
from svmref.learning.margin_perceptron import threshold_perceptron
from svmref.learning.svm import exact_svm, notes_svm
from svmref.learning.topics import train_topics
from svmref.learning.winnow import Winnow
from svmref.theory.conversion import all_bad_probability
from svmref.theory.shattering import halfspace_labellings

X = np.random.default_rng(0).normal(size=(30, 8))
y, noise = np.sign(X[:, 0]), np.resize([1, -1], 30)
PROBLEM = svmref.Problem(X, y)
TEXTS = [" ".join(f"w{i * j}" for j in range(50)) for i in range(4)]
RESULTS = {
    "check_psd": lambda: svmref.check_psd(Gaussian(1), X),
    "feature_map": lambda: svmref.feature_map(Polynomial(3), X),
    "perceptron": lambda: svmref.perceptron(X, noise, max_passes=50),
    "kernel perceptron": lambda: svmref.perceptron(X, y, kernel=Gaussian(1)),
    "solve_qp": lambda: svmref.solve_qp(PROBLEM),
    "solve": lambda: svmref.solve(PROBLEM),
    "certificate": lambda: svmref.solve(PROBLEM, exact=True).certificate,
    "check": lambda: svmref.check(PROBLEM, svmref.solve_qp(PROBLEM)),
    "separable": lambda: svmref.separability(X, y),
    "not separable": lambda: svmref.separability(X[:, :2], noise),
    "exact_svm": lambda: exact_svm(X, y, C=1),
    "notes_svm": lambda: notes_svm(X, y),
    "minimize_hinge": lambda: minimize_hinge(X, noise),
    "threshold_perceptron": lambda: threshold_perceptron(X, y, max_passes=2),
    "adaboost": lambda: adaboost(np.sign(X), noise, rounds=8),
    "train_topics": lambda: train_topics(TEXTS, [0, 1, 0, 1]),
    "Winnow": lambda: Winnow.start(500),
    "halfspace_labellings": lambda: halfspace_labellings(X[:3]),
    "a probability": lambda: all_bad_probability(369, 0.1, mistakes=9),
}


@pytest.mark.parametrize("result", RESULTS.values(), ids=RESULTS)
def test_a_result_fits_in_a_few_lines(result):
    assert len(repr(result())) < 600


def test_so_do_documents(tmp_path):
    (tmp_path / "texts.tsv").write_text("".join(f"a\t{text}\n" for text in TEXTS * 9))
    assert len(repr(read_labelled_text(tmp_path / "texts.tsv"))) < 600


def test_a_mistake_bound_reads_as_a_number():
    bound = svmref.mistake_bound(X, y)
    assert bound.denominator > 10**20
    assert len(repr(bound)) < 15
    assert float(str(bound)) == pytest.approx(bound.numerator / bound.denominator)
