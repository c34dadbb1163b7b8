"""Several jobs give the report of one."""

import os

from svmref import Unsupported, run_suite
from svmref.conformance import Implementation
from svmref.conformance.misbehaviour import Crashed
from tests.conformance.support import (
    PAIR,
    by_heart,
    certified,
    eventually,
    is_gone,
    statuses,
    wrong_bias,
)


def test_the_report_is_the_same_in_the_same_order():
    def fit(problem):
        if problem.n == 4:
            raise Unsupported("four rows")
        return wrong_bias(problem) if problem.n == 3 else certified(problem)

    def kernel(k, X, Z):
        raise Crashed("dead")

    mixed = Implementation(fit, kernel=kernel, recipe=lambda task: f"call on {type(task).__name__}")
    options = {"select": ["svm/basic", "kernel/values"], "search": 2, "suite_version": 1}
    one, two = (run_suite(mixed, jobs=jobs, timeout=None, **options) for jobs in (1, 2))
    assert {"pass", "fail", "skipped"} <= set(statuses(one))
    assert "not run" in {result.cause for result in one.results}
    assert (one.to_json(), str(one)) == (two.to_json(), str(two))


def test_cases_do_run_at_once_and_a_crash_spoils_only_its_own(tmp_path):
    def fit(problem):
        (tmp_path / str(os.getpid())).touch()
        assert eventually(lambda: len(list(tmp_path.iterdir())) > 1, seconds=30)
        return os._exit(1) if problem.C == 1 else by_heart(problem)

    report = run_suite(fit, replay=[PAIR, PAIR, PAIR.replace(C=1)], jobs=2)
    assert statuses(report) == ["pass", "pass", "error"]
    assert eventually(lambda: all(is_gone(int(path.name)) for path in tmp_path.iterdir()))
