"""The opt-in tier catches what only shows at size, and passes a right solver."""

import numpy as np
import pytest

from svmref import Candidate, run_suite
from svmref.conformance.adapters import sklearn_adapter
from svmref.conformance.run.selection import selected_steps

pytest.importorskip("sklearn")


def judged(case_id, **functions):
    [result] = run_suite(**functions, select=case_id, timeout=None).results
    return result


def test_the_tier_has_every_formulation_and_runs_only_on_request():
    cases = selected_steps(select="tag:large")
    assert len({case.part for case in cases}) == 5
    assert all(5000 <= int(case.id.rpartition("-")[2]) <= 50_000 for case in cases)
    assert not {case.id for case in cases} & {case.id for case in selected_steps()}


@pytest.mark.parametrize(("part", "role"), [("svm", "fit"), ("regression", "regression")])
def test_a_row_number_of_16_bits_is_caught(part, role):
    right = getattr(sklearn_adapter(), role)

    def wrapping(problem):
        answer = right(problem)
        values = answer.dual_coef if answer.alpha is None else answer.alpha * problem.y
        rows, moved = np.flatnonzero(values), np.zeros(problem.n)
        moved[rows.astype(np.int16)] = values[rows]
        return Candidate(dual_coef=moved, b=answer.b)

    case_id = f"{part}/large/last-rows-decide-33001"
    passed = judged(case_id, **{role: right})
    assert (passed.status, passed.verdict.criterion) == ("pass", "kkt")
    assert judged(case_id, **{role: wrapping}).status == "fail"
    assert judged(f"{part}/rows/all-64-support", **{role: wrapping}).status == "pass"
