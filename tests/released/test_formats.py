"""Files that the release wrote still open, and mean what they meant."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import jsonschema
import pytest

from svmref import verify_certificate
from svmref.cli.app import run
from svmref.conformance import read_task
from svmref.conformance.roles import task_to_json
from svmref.formats import read_certificate, write_certificate
from tests.released import samples

FIXTURES = Path(__file__).parents[1] / "fixtures" / "released"
EXPORT, PROTOCOL = FIXTURES / "export", FIXTURES / "protocol"


def loaded(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", samples.PROBLEMS)
def test_a_certificate_holds_its_problem_verifies_and_is_written_the_same(name, tmp_path):
    path, problem = FIXTURES / "certificates" / f"{name}.json", samples.PROBLEMS[name]
    certificate = read_certificate(path)
    assert task_to_json(certificate.problem) == task_to_json(problem)
    assert certificate.problem.shift == problem.shift

    established = verify_certificate(certificate)
    if name == "not-separable":
        assert established is None
    else:
        lo, hi = certificate.objective.lo, certificate.objective.hi
        assert lo <= established.objective.lo <= established.objective.hi <= hi

    write_certificate(certificate, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()


def test_the_certificates_cover_every_arithmetic():
    kinds = {loaded(path).get("arithmetic") for path in (FIXTURES / "certificates").iterdir()}
    assert kinds == {"exact", "floats", "balls", None}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    selection = [word for case in samples.EXPORTED for word in ("-k", case)]
    assert run(["export", str(folder), "--suite-version", "1", *selection]) == 0
    return folder


def test_the_export_index_is_the_same(exported):
    assert loaded(exported / "index.json") == loaded(EXPORT / "index.json")


@pytest.mark.parametrize("case", samples.EXPORTED)
def test_a_case_opens_and_is_exported_the_same(case, exported):
    released = loaded(EXPORT / f"{case}.json")
    assert task_to_json(read_task(EXPORT / f"{case}.json")) == released["request"]
    assert loaded(exported / f"{case}.json") == released
    jsonschema.validate(released, loaded(exported / "protocol.schema.json"))


def test_an_exported_certificate_proves_the_answer_beside_it():
    answer = loaded(EXPORT / "svm/basic/two-points.json")["answer"]
    established = verify_certificate(read_certificate(EXPORT / "svm/basic" / answer["certificate"]))
    lo, hi = map(Fraction, answer["objective"])
    assert lo <= established.objective.lo <= established.objective.hi <= hi


@pytest.mark.parametrize("name", samples.EXCHANGES)
def test_a_program_gets_the_same_request_and_its_reply_means_the_same(name, tmp_path):
    program = samples.recorder(tmp_path / "request", PROTOCOL / f"{name}.reply.json")
    assert samples.EXCHANGES[name](program) == loaded(PROTOCOL / "meanings.json")[name]
    assert (tmp_path / "request").read_bytes() == (PROTOCOL / f"{name}.request.json").read_bytes()


def test_a_program_that_returns_a_model_gets_the_same_request_to_predict(tmp_path):
    request, reply = tmp_path / "request", tmp_path / "reply"
    shutil.copy(PROTOCOL / "model.reply.json", reply)
    candidate = samples.recorder(request, reply).fit(samples.PROBLEMS["none-squared_hinge"])
    shutil.copy(PROTOCOL / "predict.reply.json", reply)
    assert list(candidate.decision(samples.X[:2])) == [-1.5, 0.25]
    assert request.read_bytes() == (PROTOCOL / "predict.request.json").read_bytes()


def test_expected_failures_open_and_the_report_keeps_its_keys_and_findings():
    released = loaded(FIXTURES / "report.json")
    current = json.loads(samples.report(FIXTURES / "expected.toml").to_json())
    assert released.keys() <= current.keys()
    assert released["settings"].items() <= current["settings"].items()
    for key in ("format", "version", "suite_version", "ok", "exit_code", "counts", "stale"):
        assert current[key] == released[key]
    assert [cause["cases"] for cause in current["causes"]] == [["svm/basic/triangle"]]
    for old, new in zip(released["results"], current["results"], strict=True):
        assert old.keys() <= new.keys()
        for key in ("case_id", "status", "part", "expected", "request"):
            assert new[key] == old[key]
