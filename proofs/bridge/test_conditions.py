"""Certificates that break one condition each. Both checkers must refuse every one."""

import math

import pytest

from proofs.bridge.programs import python_accepts, recheck
from svmref import Problem
from svmref.formats.certificates.problem_codec import problem_to_json
from svmref.kernels import Precomputed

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


def overlap(problem, weights):
    claim = {"claim": "not_separable", "problem": problem_to_json(problem)}
    return HEAD | claim | {"weights": weights.split()}


INDEFINITE = Problem([[1, 2], [2, 3]], [1, -1], kernel=Precomputed(), C=math.inf)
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
}


@pytest.mark.parametrize(
    "document", [optimum(positives(1), "1", "1/2"), overlap(positives(0), "1")]
)
def test_an_unbroken_certificate_is_accepted(document):
    assert recheck(document).status == "accepted"
    assert python_accepts(document)


@pytest.mark.parametrize("name", BROKEN)
def test_one_broken_condition_is_enough(name):
    document, reason = BROKEN[name]
    answer = recheck(document)
    assert answer.status == "rejected"
    assert reason in answer.reason
    assert not python_accepts(document)
