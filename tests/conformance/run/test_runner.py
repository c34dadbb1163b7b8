"""Choosing cases, expected failures, searching, and when a report is ok."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from svmref import InputError, NotConverged, Unsupported, run_suite
from svmref.conformance import Result, read_task
from svmref.conformance.case import SUITE_VERSION
from svmref.conformance.cases import fixed_cases
from svmref.conformance.misbehaviour import Crashed, TimedOut
from svmref.conformance.report.expected import Expectation, expected_text, read_expected
from svmref.conformance.roles import parts_of
from svmref.conformance.run import selection
from svmref.conformance.run.runner import MAX_LOSSES_AT_START
from svmref.conformance.run.selection import chosen_steps
from svmref.conformance.subjects import open_subject
from tests.conformance.support import FIXTURES, PAIR, by_heart, certified, statuses, wrong_bias

FIRST, SECOND, THIRD = (case.id for case in fixed_cases()[:3])


def run(fit, **options):
    return run_suite(fit, timeout=None, **options)


def scripted(*behaviours):
    """A solver that does these things in turn, and the last one from then on."""
    queue = list(behaviours)

    def fit(problem):
        behaviour = queue.pop(0) if len(queue) > 1 else queue[0]
        if isinstance(behaviour, Exception):
            raise behaviour
        return behaviour(problem)

    return fit


@pytest.mark.parametrize(
    ("behaviours", "code"),
    [
        ((certified, certified), 0),
        ((certified, Unsupported()), 0),
        ((Unsupported(), Unsupported()), 3),
        ((certified, NotConverged()), 3),
        ((certified, wrong_bias), 1),
        ((NotConverged(), ValueError()), 1),
    ],
)
def test_when_a_report_is_ok(behaviours, code):
    report = run(scripted(*behaviours), select=[FIRST, SECOND])
    assert (report.exit_code, report.ok, bool(report)) == (code, code == 0, code == 0)


def test_selection():
    def ids(**options):
        return [step.id for step in chosen_steps(parts_of(), **options)]

    cases = fixed_cases()
    assert ids() == [case.id for case in cases]
    assert ids(select=[SECOND, FIRST, FIRST]) == [FIRST, SECOND]
    assert ids(select="kernel") == ids(select="kernel/*") == ids(exclude=["svm", "perceptron/"])
    assert ids(select="kernel") == [case.id for case in cases if case.part == "kernel"]
    assert ids(select="tag:plain") == [case.id for case in cases if "plain" in case.tags]
    assert ids(select="search", search=1, exclude="search/svm") == [
        "search/kernel",
        "search/perceptron",
    ]


def test_a_pinned_version_meets_no_later_case_and_its_entries_are_not_stale(monkeypatch):
    old, new = fixed_cases()[0], replace(fixed_cases()[1], since=2)
    monkeypatch.setattr(selection, "SUITE_VERSION", 2)
    monkeypatch.setattr(selection, "fixed_cases", lambda version: (old, new)[:version])
    pinned = run(certified, suite_version=1, expected_failures={new.id: "later"})
    assert (len(pinned.results), pinned.suite_version, pinned.ok) == (1, 1, True)
    assert len(run(certified).results) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"select": FIRST + "x"}, f"did you mean {FIRST}"),
        ({"select": []}, "no case is selected"),
        ({"select": [3]}, "pattern"),
        ({"select": "kernel"}, "no case is selected in the parts under test: svm"),
        ({"exclude": "tag:nonesuch"}, "no case matches"),
        ({"suite_version": SUITE_VERSION + 1}, "suite version"),
        ({"tol": -1}, "tol"),
        ({"tol": math.nan}, "tol"),
        ({"criterion": "accuracy"}, "criterion"),
        ({"precision": "float16"}, "precision"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": "60"}, "timeout"),
        ({"search": -1}, "search"),
        ({"kernel": "rbf"}, "kernel must be a function"),
        ({"replay": [3]}, "tasks and paths"),
        ({"replay": "missing.json"}, "cannot read missing.json"),
        ({"expected_failures": {FIRST: " "}}, "needs a reason"),
        ({"expected_failures": [FIRST]}, "a path, or a mapping"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(options, words):
    with pytest.raises(InputError, match=words):
        run_suite(by_heart, **options)


def test_nothing_to_test():
    with pytest.raises(InputError, match="nothing to test"):
        run_suite()


@pytest.mark.parametrize(
    ("expected", "stale", "ok"),
    [
        ({SECOND: "known"}, {}, True),
        ({SECOND: "known", THIRD: "not selected"}, {}, True),
        ({SECOND: "known", FIRST: "fixed"}, {FIRST: "expected a failure, got pass"}, False),
        ({SECOND: "known", "svm/gone": "old"}, {"svm/gone": "there is no such case"}, False),
        (
            {SECOND: {"reason": "r", "status": "timeout"}},
            {SECOND: "expected timeout, got fail"},
            False,
        ),
    ],
)
def test_expected_failures(expected, stale, ok):
    fit = scripted(certified, wrong_bias)
    report = run(fit, select=[FIRST, SECOND], expected_failures=expected)
    assert (statuses(report), report.stale, report.ok) == (["pass", "fail"], stale, ok)


def test_expected_failures_alone_are_no_success():
    assert run(wrong_bias, select=FIRST, expected_failures={FIRST: "known"}).exit_code == 3


def test_the_stored_list_of_expected_failures():
    assert read_expected(FIXTURES / "expected-v1.toml") == {
        "svm/one": Expectation("the cache is float32"),
        "svm/two": Expectation("stalls", "timeout"),
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "version = 1"),
        ("version = 2", "version = 1"),
        ('version = 1\n"svm/a" = "r"', r"under \[failures\]"),
        ("version = 1\n[failures]\nsvm/a", "line 3"),
        ('version = 1\n[failures]\n"a" = {reason = "r", status = "pass"}', "status of a"),
        ('version = 1\n[failures]\n"a" = {reason = "r", why = "r"}', "only a reason"),
    ],
)
def test_a_bad_list_of_expected_failures(tmp_path, text, words):
    (tmp_path / "list.toml").write_text(text)
    with pytest.raises(InputError, match=f"list.toml: .*{words}"):
        read_expected(tmp_path / "list.toml")


@given(st.text(min_size=1).filter(str.strip))
def test_regenerating_keeps_reasons_and_drops_what_is_stale(tmp_path_factory, reason):
    previous = {name: Expectation(reason) for name in ("still", "fixed", "unselected", "gone")}
    results = [
        Result(case_id=name, status=status, part="svm", cause="why")
        for name, status in {"still": "fail", "fixed": "pass", "new": "error"}.items()
    ]
    path = tmp_path_factory.getbasetemp() / "regenerated.toml"
    known = {"still", "fixed", "unselected", "new"}
    path.write_bytes(expected_text(results, previous, known).encode())
    kept = {name: previous[name] for name in ("still", "unselected")}
    assert read_expected(path) == kept | {"new": Expectation("why", "error")}


def test_a_solver_that_is_lost_on_every_case_is_given_up():
    report = run(scripted(Crashed("dead")), select="tag:plain")
    tried = [result for result in report.results if result.cause == "crashed"]
    assert len(tried) == MAX_LOSSES_AT_START < len(report.results)
    assert set(statuses(report)) <= {"error", "skipped"}


def test_crashes_after_an_answer_do_not_end_the_run():
    fit = scripted(by_heart, *[Crashed("dead")] * 30, by_heart)
    assert statuses(run(fit, replay=[PAIR] * 32))[-1] == "pass"


def test_five_minutes_of_timeouts_in_a_row_end_a_part(monkeypatch):
    monkeypatch.setattr(
        "svmref.conformance.run.runner.open_subject", lambda i, _: open_subject(i, None)
    )
    report = run_suite(scripted(by_heart, TimedOut()), replay=[PAIR] * 9, timeout=60)
    assert [result.cause for result in report.results[1:]] == ["timed out"] * 5 + ["not run"] * 3
    assert statuses(report)[1:] == ["timeout"] * 8


def test_a_fault_in_a_judge_is_inconclusive_and_the_run_goes_on(monkeypatch):
    broken = replace(fixed_cases()[0], judge=lambda subject, settings: 1 / 0)
    monkeypatch.setattr(selection, "fixed_cases", lambda version: (broken, fixed_cases()[1]))
    assert statuses(run(certified)) == ["inconclusive", "pass"]


def test_a_search_saves_a_failure_that_replays_and_prints_a_test_that_fails(tmp_path):
    calls = []
    options = {"select": "search", "search": 10, "save_to": tmp_path}
    [found] = run(wrong_bias, **options, progress=lambda *call: calls.append(call)).results
    assert (found.case_id, found.status) == ("search/svm", "fail")
    assert read_task(found.saved).n == found.task.n <= 2
    assert statuses(run(wrong_bias, replay=found.saved)) == ["fail"]
    assert run(certified, replay=found.saved).ok
    assert [done for done, _, _ in calls] == sorted(done for done, _, _ in calls)
    assert calls[-1][:2] == (10, 10)
    pasted = {"fit": wrong_bias}
    exec(found.test.replace("replay=", "timeout=None, replay="), pasted)
    with pytest.raises(AssertionError, match="FAIL"):
        pasted["test_smallest_failure"]()


def test_a_search_passes_only_if_it_judged_something():
    assert run(certified, select="search", search=5).ok
    assert not run(scripted(Unsupported()), select="search", search=5).ok
