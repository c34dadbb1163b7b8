"""Cases for an answer that also offers its labels, or its scores after saving and loading."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from svmref.conformance.cases.building import Cases, make_case
from svmref.conformance.cases.samples import blobs, documents
from svmref.conformance.judges.predictions import Offer, judge_offer
from svmref.kernels import Gaussian, Polynomial
from svmref.problems.nu_classification import NuClassification
from svmref.problems.nu_regression import NuRegression
from svmref.problems.one_class import OneClass
from svmref.problems.problem import Problem
from svmref.problems.regression import Regression

_HUNTS: dict[Offer, str] = {
    "labels": "labels that are inverted, constant, or taken from scores without the bias",
    "reloaded": "a saved model that loses its bias, a kernel constant, sparse rows or digits",
}


def offered() -> Cases:
    """Each formulation's labels, if it has any, and its reloaded scores."""
    X, y = blobs("predictions", 20, positives=7)
    Z = np.vstack([X, blobs("predictions/fresh", 30).X])
    gaussian, targets = Gaussian(0.7), X[:, 0] + y
    yield from _both("linear", Problem(X, y), Z)
    yield from _both("gaussian", Problem(X, y, kernel=gaussian, C=3), Z)
    yield from _both("penalized-bias", Problem(X, y, bias="penalized"), Z)
    yield from _both("no-bias", Problem(X, y, bias="none"), Z)
    yield from _both("gaussian", NuClassification(X, y, kernel=gaussian), Z)
    yield from _both("gaussian", OneClass(X, kernel=gaussian, nu=0.3), Z)
    yield from _cases("gaussian", Regression(X, targets, kernel=gaussian), Z, "reloaded")
    yield from _cases("gaussian", NuRegression(X, targets, kernel=gaussian), Z, "reloaded")
    polynomial = Polynomial(2, gamma=0.5, coef0=1.5)
    yield from _cases("polynomial", Problem(X, y, kernel=polynomial), Z, "reloaded")
    words, topics = documents("predictions/sparse", 20, 6)
    rows = sparse.csr_array(words)
    yield from _cases("sparse", Problem(rows, topics, C=3), rows, "reloaded")
    far = Problem(10_000 + X / 7, y, kernel=Gaussian(35), C=10)
    yield from _cases("many-digits", far, far.X, "reloaded")


def _both(name: str, problem: Any, Z: Any) -> Cases:
    return _cases(name, problem, Z, "labels", "reloaded")


def _cases(name: str, problem: Any, Z: Any, *offers: Offer) -> Cases:
    for offer in offers:
        judge = partial(judge_offer, offer, problem, Z)
        yield replace(
            make_case(f"predictions/{offer}-{name}", _HUNTS[offer], problem, judge, offer), since=2
        )
