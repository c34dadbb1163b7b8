"""`svmref test` and `svmref export`."""

import json
import shlex
import sys
import tomllib
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from svmref import verify_certificate
from svmref.cli.app import run
from svmref.conformance.cases import fixed_cases
from svmref.conformance.cases.export import schema_text
from svmref.conformance.run.selection import selected_steps
from svmref.formats.certificates.files import read_certificate
from tests.conformance.protocol.test_protocol import validator
from tests.conformance.support import FIXTURES

FIRST, SECOND = (case.id for case in fixed_cases()[:2])
TWO = ["-k", FIRST, "-k", SECOND]
SUPPORT = "tests.conformance.support"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_json_is_all_that_is_printed_whatever_the_solver_prints(tmp_path, capfd):
    (tmp_path / "loud-solver.py").write_text(
        f"import os\nos.write(1, b'hello')\nfrom {SUPPORT} import certified\n"
        "def fit(problem):\n    print('fitting')\n    return certified(problem)\n"
    )
    assert run(["test", "loud-solver.py", *TWO, "--json", "--report", "report.json"]) == 0
    printed = capfd.readouterr().out
    assert json.loads(printed)["counts"]["pass"] == 2
    assert run(["test", "loud-solver.py", *TWO, "--json", "--in-process"]) == 0
    assert capfd.readouterr().out == printed == (tmp_path / "report.json").read_text()


def rerun_in(text):
    [line] = [line for line in text.splitlines() if line.startswith("rerun")][:1]
    return shlex.split(line)[2:]


@pytest.mark.parametrize("choice", [TWO, ["-k", "search", "--search", "5"]])
def test_the_printed_command_reruns_that_case_alone(capsys, choice):
    assert run(["test", f"{SUPPORT}:wrong_bias", "--in-process", "--tol", "0.01", *choice]) == 1
    assert run([*rerun_in(capsys.readouterr().out), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (len(report["results"]), report["settings"]["tol"]) == (1, 0.01)


def test_the_printed_test_needs_nothing_else(capsys):
    search = ["-k", "search", "--search", "5", "--json"]
    assert run(["test", f"{SUPPORT}:wrong_bias", "--in-process", *search]) == 1
    [result], pasted = json.loads(capsys.readouterr().out)["results"], {}
    exec(result["test"].replace("replay=", "timeout=None, replay="), pasted)
    with pytest.raises(AssertionError, match="FAIL"):
        pasted["test_smallest_failure"]()


def test_expected_failures_are_generated_used_and_go_stale(tmp_path, capsys):
    def test(name, *options):
        (tmp_path / f"{name}.py").write_text(
            f"from {SUPPORT} import *\nanswers = [certified, {name}]\n"
            "def fit(problem):\n    answers.reverse()\n    return answers[1](problem)\n"
        )
        return run(["test", f"{name}.py", "--in-process", *TWO, *options])

    assert test("wrong_bias", "--junit", "junit.xml") == 1
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("failures") == "1"
    assert test("wrong_bias", "--write-expected-failures", "known.toml") == 0
    assert test("wrong_bias", "--expected-failures", "known.toml") == 0
    assert test("certified", "--expected-failures", "known.toml") == 1
    assert f"newly passing (1):\n  {SECOND}: expected fail, got pass" in capsys.readouterr().out
    assert test("certified", "--write-expected-failures", "known.toml") == 0
    assert tomllib.loads((tmp_path / "known.toml").read_text())["failures"] == {}


def test_a_program_that_declines_everything_is_no_success(capsys):
    program = ["sh", "-c", """echo '{"status": "unsupported", "message": "[red]\\\\u001b[2J"}'"""]
    assert run(["test", "command", "--in-process", *TWO, "--", *program]) == 3
    printed = capsys.readouterr().out
    assert "no case passed" in printed
    assert "[red]\\x1b[2J" in printed


@pytest.mark.parametrize(
    "options",
    [
        ["--tol", "0"],
        ["--timeout", "nan"],
        ["--select", "nothing"],
        ["--junit", "missing/junit.xml"],
        ["--expected-failures", "missing.toml"],
        ["--replay", str(FIXTURES / "report-v1.json")],
        ["--param", "novalue"],
    ],
)
def test_bad_usage_exits_with_2(options, capsys):
    assert run(["test", f"{SUPPORT}:certified", *options]) == 2
    assert capsys.readouterr().err.startswith("svmref: error: ")


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert run(["test", f"{SUPPORT}:certified", "--in-process", *TWO]) == 0
    assert "2/2" in capsys.readouterr().err


def test_exported_cases_fit_the_schema_hold_right_answers_and_replay(tmp_path, capsys):
    firsts = {case.id.rpartition("/")[0]: case.id for case in reversed(fixed_cases())}
    kinds = ("svm/hard", "svm/multiclass", "svm/sparse", "kernel/values", "perceptron/trace")
    chosen = [FIRST, *(case_id for family, case_id in firsts.items() if family.startswith(kinds))]
    assert run(["export", "out", *(word for each in chosen for word in ("-k", each))]) == 0
    out, schema = tmp_path / "out", validator("case")
    assert (out / "protocol.schema.json").read_text() == schema_text()
    index = json.loads((out / "index.json").read_text())
    stored = json.loads((FIXTURES / "index-v1.json").read_text())
    assert (index.keys(), index["cases"][0].keys()) == (stored.keys(), stored["cases"][0].keys())
    cases = [json.loads((out / entry["file"]).read_text()) for entry in index["cases"]]
    assert {case["request"]["task"] for case in cases} == {
        "fit",
        "multiclass",
        "kernel",
        "perceptron",
    }
    for case in cases:
        schema.validate(case)
    answer, path = cases[0]["answer"], out / f"{FIRST}.json"
    certificate = read_certificate(path.with_name(answer["certificate"]))
    verify_certificate(certificate)
    lo, hi = (Fraction(float(end)) for end in answer["objective"])
    assert lo <= certificate.objective.lo <= certificate.objective.hi <= hi
    reply = json.dumps({"alpha": answer["alpha"], "b": answer["b"]})
    assert run(["test", "command", "--in-process", "--replay", str(path), "--", "echo", reply]) == 0


def test_listing_the_cases(capsys):
    assert run(["export", "--list"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == len(selected_steps())
    assert run(["export"]) == 2
