"""The recipe for stochastic solvers: the gap, at 1%, on the gentle cases."""

import pytest

from examples.solvers import pegasos
from svmref import run_suite

RIGHT_STEP = pegasos.step
FAULTY_STEPS = {
    "shrinks only on a mistake": lambda w, row, t, nC: (
        RIGHT_STEP(w, row, t, nC) if row @ w < 1 else w
    ),
    "never shrinks": lambda w, row, t, nC: w + nC / t * row * (row @ w < 1),
    "asks for no margin": lambda w, row, t, nC: RIGHT_STEP(w, row * (row @ w <= 0), t, nC),
    "doubles C": lambda w, row, t, nC: RIGHT_STEP(w, row, t, 2 * nC),
}


def statuses(select):
    report = run_suite(pegasos.fit, criterion="gap", tol=0.01, select=select, timeout=None)
    return [result.status for result in report.results if result.status != "skipped"]


def test_pegasos_passes():
    assert statuses("tag:gentle") == ["pass"] * 40


@pytest.mark.parametrize("fault", FAULTY_STEPS)
def test_a_faulty_pegasos_fails(fault, monkeypatch):
    monkeypatch.setattr(pegasos, "step", FAULTY_STEPS[fault])
    assert "fail" in statuses("svm/linear-no-bias/separable-*")
