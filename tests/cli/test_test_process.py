"""`svmref test` as a process: signals, imports that hang, and output from C."""

import json
import os
import signal
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from tests.conformance.support import eventually, is_gone

COMMAND = [sys.executable, "-m", "svmref", "test", "solver.py"]
TWO_POINTS = """from svmref import Candidate, solve
def fit(problem):
    return Candidate(alpha=solve(problem).alpha, b=solve(problem).b)
"""
HANGS = """import os, pathlib, time
def hang():
    pathlib.Path("draft").write_text(str(os.getpid()))
    os.rename("draft", "hanging")
    time.sleep(600)
"""


def started(folder, source, *options):
    (folder / "solver.py").write_text(source)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [*COMMAND, *options],
        cwd=folder,
        env=env,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    )


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_stopped_run_writes_its_partial_reports(tmp_path, stop, jobs):
    source = f"{HANGS}{TWO_POINTS}right = fit\nfit = lambda p: right(p) if p.n == 2 else hang()\n"
    cases = ["-k", "svm/basic/two-points", "-k", "svm/basic/triangle", "--jobs", str(jobs)]
    files = ["--junit", "junit.xml", "--report", "r.json", "--write-expected-failures", "k.toml"]
    with started(tmp_path, source, *cases, *files) as run:
        assert eventually((tmp_path / "hanging").exists)
        run.send_signal(stop)
        text, _ = run.communicate()
    report = json.loads((tmp_path / "r.json").read_text())
    assert (run.returncode, report["interrupted"], report["ok"]) == (128 + stop, True, False)
    assert f"INTERRUPTED after {len(report['results'])} case" in text
    assert report["counts"]["pass"] == 1 or jobs > 1
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("errors") == "1"
    assert not (tmp_path / "k.toml").exists()
    assert eventually(lambda: is_gone(int((tmp_path / "hanging").read_text())))


@pytest.mark.parametrize(
    ("source", "words"),
    [(f"{HANGS}hang()", "raise the timeout"), ("import os; os._exit(9)", "code 9")],
)
def test_an_import_that_hangs_or_crashes_ends_the_run(tmp_path, source, words):
    with started(tmp_path, source, "--timeout", "1") as run:
        _, errors = run.communicate()
    assert run.returncode == 2
    assert "cannot be loaded" in errors
    assert words in errors


@pytest.mark.parametrize("options", [[], ["--in-process"]])
def test_nothing_that_c_prints_follows_the_json(tmp_path, options):
    source = f"""import atexit, ctypes
ctypes.CDLL(None).printf(b"banner")
atexit.register(print, "goodbye")
{TWO_POINTS}"""
    with started(tmp_path, source, "--json", "-k", "svm/basic/two-points", *options) as run:
        assert json.loads(run.communicate()[0])["ok"]
