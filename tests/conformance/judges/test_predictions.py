"""Labels and reloaded scores, as functions and programs offer them."""

import sys

import numpy as np
import pytest

from svmref import Candidate, run_suite, solve
from svmref.conformance import Predictor
from svmref.conformance.adapters import command_adapter, libsvm_adapter, sklearn_adapter
from svmref.conformance.cases import fixed_cases
from tests.conformance.support import tool

CASES = ["svm/predictions/labels-linear", "svm/predictions/reloaded-linear"]
PROGRAM = """
import json, sys
request, sign = json.loads(sys.stdin.read()), float(sys.argv[1])
reply = {{"w": {w}, "b": {b}, "model": ""}}
if request["task"] == "predict":
    f = [sum(w * float(x) for w, x in zip({w}, z)) + {b} for z in request["Z"]]
    reply = {{"scores": f}}
    if sign:
        reply |= {{"labels": [sign * s / abs(s) for s in f], "reloaded": [sign * s for s in f]}}
print(json.dumps(reply))
"""


def statuses(implementation, select=CASES):
    return [each.status for each in run_suite(implementation, select=select, timeout=None).results]


@pytest.mark.parametrize(
    ("labels", "reloaded", "expected"),
    [
        (np.sign, np.positive, ["pass", "pass"]),
        (lambda f: -np.sign(f), np.positive, ["fail", "pass"]),
        (lambda f: f > 0, np.positive, ["fail", "pass"]),
        (np.ones_like, lambda f: f + 0.01, ["fail", "fail"]),
    ],
)
def test_a_function_offers_them_in_a_predictor(labels, reloaded, expected):
    def fit(problem):
        best = solve(problem)
        scores = best.decision_function
        return Predictor(
            alpha=best.alpha,
            b=best.b,
            labels=lambda Z: labels(scores(Z)),
            reloaded=lambda Z: reloaded(scores(Z)),
        )

    assert statuses(fit) == expected


def test_a_plain_candidate_is_skipped():
    assert statuses(lambda problem: Candidate(w=[0, 0], b=0)) == ["skipped", "skipped"]


@pytest.mark.parametrize(("sign", "status"), [(1, "pass"), (-1, "fail"), (0, "skipped")])
def test_a_program_offers_them_beside_its_scores(sign, status):
    best = solve(next(case for case in fixed_cases() if case.id == CASES[0]).task())
    code = PROGRAM.format(w=list(map(float, best.w)), b=float(best.b))
    assert statuses(command_adapter([sys.executable, "-S", "-c", code, str(sign)])) == [status] * 2


def test_the_adapters_of_libraries_offer_them():
    assert set(statuses(sklearn_adapter(), ["tag:labels", "tag:reloaded"])) == {"pass"}
    assert statuses(libsvm_adapter(tool("svm-train"))) == ["pass", "skipped"]
