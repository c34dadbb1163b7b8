"""Certificates that break one condition each. Both checkers must refuse every one."""

import math

import pytest

from proofs.bridge.programs import python_accepts, recheck
from svmref import NuClassification, NuRegression, OneClass, Problem, Regression
from svmref.formats.certificates.problem_codec import formulation_to_json, problem_to_json
from svmref.kernels import Gaussian, Precomputed

HEAD = {"format": "svmref-certificate", "version": 1}


def positives(*xs, C=math.inf, bias="none", loss="hinge"):
    """Points on the line, all labelled +."""
    return Problem([[x] for x in xs], [1] * len(xs), C=C, bias=bias, loss=loss)


def optimum(problem, alpha, objective, *, b="0"):
    return HEAD | {
        "claim": "optimum",
        "problem": problem_to_json(problem),
        "arithmetic": "exact",
        "alpha": alpha.split(),
        "b": b,
        "objective": {"lo": objective, "hi": objective},
    }


def version_2(problem, alpha, objective, **evidence):
    named = {"version": 2, "problem": formulation_to_json(problem)}
    return optimum(problem, alpha, objective) | named | evidence


def overlap(problem, weights):
    claim = {"claim": "not_separable", "problem": problem_to_json(problem)}
    return HEAD | claim | {"weights": weights.split()}


INDEFINITE = Problem([[1, 2], [2, 3]], [1, -1], kernel=Precomputed(), C=math.inf)
TUBE = Regression([[0], [1]], [0, 1], epsilon=0.25)
REGION = OneClass([[1], [2]])
NU_CLASSES = NuClassification([[0], [1]], [-1, 1])
NU_TUBE = NuRegression([[0], [1]], [0, 1])
PENALISED = positives(1, bias="penalized")

UNBROKEN = {
    "optimum": optimum(positives(1), "1", "1/2"),
    "overlap": overlap(positives(0), "1"),
    "gaussian-overlap": overlap(
        Problem([[3], [4]] * 2, [1, 1, -1, -1], kernel=Gaussian(1), C=math.inf), "1/3 1/6 1/3 1/6"
    ),
    "regression": version_2(TUBE, "0 1/2 1/2 0", "1/8", b="1/4"),
    "one-class": version_2(REGION, "1 0", "-1/2", b="-1"),
    "nu-classification": version_2(NU_CLASSES, "1/2 1/2", "-1/8", b="-1/4", spread="-1/4"),
    "nu-regression": version_2(NU_TUBE, "0 1/2 1/2 0", "3/8", b="1/4", spread="1/4"),
    "own-w": version_2(PENALISED, "1/2", "1/4", b="1/2", w=["1/2"]),
}
BROKEN = {
    "negative-alpha": (optimum(positives(1, 1), "-1 2", "1/2"), "out of range"),
    "alpha-above-c": (optimum(positives(1, C=0.5), "1", "1/2"), "out of range"),
    "alpha-on-ignored-row": (
        optimum(positives(1, C=0, loss="squared_hinge"), "1", "1/2"),
        "out of range",
    ),
    "unbalanced": (optimum(positives(1, bias="free"), "1", "1/2"), "same total"),
    "bias-where-none": (optimum(positives(0), "0", "0", b="1"), "kind of bias"),
    "unpaid-bias": (optimum(positives(0, bias="penalized"), "0", "0", b="1"), "kind of bias"),
    "margin-too-small": (optimum(positives(1, C=2), "0", "2"), "KKT"),
    "margin-too-large": (optimum(positives(1), "2", "2"), "KKT"),
    "squared-hinge": (optimum(positives(1, C=1, loss="squared_hinge"), "1", "1/2"), "KKT"),
    "objective": (optimum(positives(1), "1", "1"), "not exactly"),
    "negative-weight": (overlap(positives(1, 2), "2 -1"), "out of range"),
    "weight-on-soft-row": (overlap(positives(0, C=1), "1"), "out of range"),
    "no-weight": (overlap(positives(1), "0"), "sum to 1"),
    "one-class-free": (overlap(positives(0, bias="free"), "1"), "same total"),
    "one-class-penalized": (overlap(positives(0, bias="penalized"), "1"), "same total"),
    "classes-apart": (overlap(positives(1), "1"), "do not meet"),
    "indefinite": (overlap(INDEFINITE, "1/2 1/2"), "not PSD"),
    "gaussian-apart": (
        overlap(Problem([[0], [1e-9]], [1, -1], kernel=Gaussian(1), C=math.inf), "1/2 1/2"),
        "do not meet",
    ),
    "gaussian-exactly": (optimum(positives(1).replace(kernel=Gaussian(1)), "1", "1/2"), "exactly"),
    "second-term": (version_2(TUBE, "0 0 -1 1", "0"), "row 0 (its second term) is out of range"),
    "sides-unbalanced": (version_2(TUBE, "0 1/2 0 0", "1/4", b="1/4"), "same total"),
    "outside-the-tube": (version_2(TUBE, "0 0 0 0", "1/2", b="1/2"), "KKT"),
    "total": (version_2(REGION, "0 0", "0"), "total that nu requires"),
    "total-of-each-group": (
        version_2(NU_CLASSES, "0 0", "0", spread="0"),
        "total that nu requires",
    ),
    "spread": (UNBROKEN["nu-regression"] | {"spread": "-1/4"}, "KKT"),
    "zero-under-totals": (
        UNBROKEN["one-class"] | {"arithmetic": "floats", "objective": {"lo": "0", "hi": "1"}},
        "lower end",
    ),
    "w-is-not-w-of-alpha": (version_2(PENALISED, "1/2", "1/2", w=["1"]), "not exactly"),
    "alpha-below-an-optimum-of-zero": (
        version_2(TUBE.replace(y=[0, 0], epsilon=0), "1/2 0 0 1/2", "0", w=["0"]),
        "not exactly",
    ),
    "w-misses-a-hard-row": (
        version_2(positives(1), "1", "1/2", w=["1/2"], arithmetic="floats"),
        "upper end",
    ),
    "w-with-bias-where-none": (version_2(positives(1), "0", "0", w=["0"], b="1"), "kind of bias"),
}


@pytest.mark.parametrize("name", UNBROKEN)
def test_an_unbroken_certificate_is_accepted(name):
    assert recheck(UNBROKEN[name]).status == "accepted"
    assert python_accepts(UNBROKEN[name])


@pytest.mark.parametrize("name", BROKEN)
def test_one_broken_condition_is_enough(name):
    document, reason = BROKEN[name]
    answer = recheck(document)
    assert answer.status == "rejected"
    assert reason in answer.reason
    assert not python_accepts(document)
