"""The worker process: it survives what a solver does, and nothing survives it."""

import importlib.util
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from svmref import Candidate, InputError, run_suite
from svmref.conformance import Implementation
from svmref.conformance.misbehaviour import Crashed
from svmref.conformance.subjects import open_subject
from tests.conformance.support import PAIR, TRIPLE, by_heart, eventually, is_gone, statuses

SOLVER = "def fit(problem):\n    return Candidate(alpha=[half, half], b=-1)\n"
HEAD = f"from svmref import Candidate, Problem, run_suite\nhalf = 0.5\n{SOLVER}"
RUN = "run_suite(fit, replay=[Problem([[0], [2]], [-1, 1])])"


def test_crashes_and_hangs_get_their_own_outcomes_and_the_run_goes_on():
    def fit(problem):
        if problem.C == 1:
            print("last words")
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.raise_signal(signal.SIGSEGV)
        if problem.C == 2:
            os._exit(0)
        if problem.C == 3:
            return Candidate(decision=lambda Z: time.sleep(600))
        return by_heart(problem)

    tasks = [PAIR.replace(C=C) for C in (1, 2, 3, 4)]
    report = run_suite(fit, replay=tasks, timeout=2)
    assert statuses(report) == ["error", "error", "timeout", "pass"]
    assert [result.cause for result in report.results[:2]] == ["crashed", "crashed"]
    assert report.results[0].message.startswith("the process was killed by SIGSEGV\nlast words")
    assert " in fit\n" in report.results[0].message
    assert report.exit_code == 1


def test_one_worker_serves_a_noisy_closure_and_its_decisions(tmp_path, capfd):
    shift = 1.0

    def fit(problem):
        with (tmp_path / "pids").open("a") as pids:
            print(os.getpid(), file=pids)
        os.write(1, b"\xff\x00garbage" * 100_000)
        print("more", sys.stdin.read(), file=sys.stderr)
        if problem.C == 1:
            problem.X[0] = 7
        return Candidate(decision=lambda Z: Z[:, 0] - shift)

    report = run_suite(fit, replay=[PAIR, PAIR.replace(C=1), TRIPLE])
    assert statuses(report) == ["pass", "error", "pass"]
    assert report.results[1].cause == "changed its input"
    [pid] = set(map(int, (tmp_path / "pids").read_text().split()))
    assert pid != os.getpid()
    assert is_gone(pid)
    assert capfd.readouterr() == ("", "")


def test_a_model_is_freed_with_its_candidate_and_lost_with_its_process(tmp_path):
    class Model:
        def __call__(self, Z):
            return Z[:, 0] if len(Z) == 2 else os._exit(3)

        def __del__(self):
            (tmp_path / "freed").touch()

    fit = Implementation(fit=lambda problem: Candidate(decision=Model()))
    with closing(open_subject(fit, 60)) as subject:
        kept = subject.answer(PAIR)
        subject.answer(PAIR)
        assert kept.decision(PAIR.X).tolist() == [0, 2]
        assert (tmp_path / "freed").exists()
        with pytest.raises(Crashed, match="exited with code 3"):
            kept.decision(TRIPLE.X)
        with pytest.raises(Crashed, match="has ended"):
            kept.decision(PAIR.X)


def test_children_of_the_solver_do_not_outlive_the_run(tmp_path):
    def fit(problem):
        # Before a crash the child stays in the group; before the end of the run, it leaves it.
        child = subprocess.Popen(["sleep", "600"], start_new_session=problem.n == 3)
        (tmp_path / str(child.pid)).touch()
        return by_heart(problem) if problem.n == 3 else os._exit(1)

    tasks = [PAIR, TRIPLE if sys.platform == "linux" else PAIR]
    assert run_suite(fit, replay=tasks).results[0].cause == "crashed"
    pids = [int(path.name) for path in tmp_path.iterdir()]
    assert len(pids) == 2
    assert eventually(lambda: all(map(is_gone, pids)))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_when_the_run_is_interrupted_or_killed(tmp_path, stop):
    script = f"""{HEAD}
import os, subprocess, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
def fit(problem):
    child = subprocess.Popen(["sleep", "600"])
    with open("draft", "w") as note:
        print(os.getpid(), child.pid, os.environ["SVMREF_SCRATCH"], file=note)
    os.rename("draft", "note")
    child.wait()
{RUN}"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as parent:
        started = eventually((tmp_path / "note").exists)
        parent.send_signal(stop)
    assert started
    worker, child, scratch = (tmp_path / "note").read_text().split()
    assert eventually(lambda: is_gone(int(worker)) and is_gone(int(child)))
    assert not Path(scratch).exists()


def test_a_script_without_a_main_guard_runs_once_even_if_it_is_imported(tmp_path):
    (tmp_path / "unguarded.py").write_text(f"{HEAD}print({RUN}.ok)\n")
    (tmp_path / "main.py").write_text(f"{HEAD}print({RUN}.ok)\nimport unguarded\n")
    done = subprocess.run([sys.executable, tmp_path / "main.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True\nTrue\n", "")


def test_a_module_that_the_worker_could_not_import(tmp_path, monkeypatch):
    (tmp_path / "solver.py").write_text(HEAD)
    spec = importlib.util.spec_from_file_location("json.known_by_no_finder", tmp_path / "solver.py")
    module = importlib.util.module_from_spec(spec)
    monkeypatch.setitem(sys.modules, spec.name, module)
    spec.loader.exec_module(module)
    assert run_suite(lambda problem: module.fit(problem), replay=[PAIR]).ok


def test_what_cannot_reach_a_worker_is_refused_and_runs_in_process():
    lock = threading.Lock()

    def fit(problem):
        with lock:
            return by_heart(problem)

    with pytest.raises(InputError, match="timeout=None"):
        run_suite(fit, replay=[PAIR])
    assert run_suite(fit, replay=[PAIR], timeout=None).ok


def test_what_the_worker_cannot_load_is_refused():
    class Unloadable:
        __call__ = staticmethod(by_heart)

        def __reduce__(self):
            return int, ("no number",)

    with pytest.raises(InputError, match=r"cannot be loaded.*no number"):
        run_suite(Unloadable(), replay=[PAIR])


def test_a_solver_that_forks_is_judged_on_the_reply_to_each_request():
    def fit(problem):
        os.fork()
        return Candidate(w=[1], b=-1 - problem.X[0, 0])

    tasks = [PAIR.replace(X=PAIR.X + start) for start in range(6)]
    assert statuses(run_suite(fit, replay=tasks)) == ["pass"] * 6


def test_a_worker_needs_nothing_that_windows_lacks(monkeypatch, tmp_path):
    def popen(command, *, process_group, **options):
        assert process_group is None
        return real_popen(command, **options)

    def fit(problem):
        if problem.C == 1:
            os._exit(3)
        if problem.C == 2:
            subprocess.run(["sh", "-c", 'echo $$ > "$0"; exec sleep 600', tmp_path / "pid"])
        return by_heart(problem)

    real_popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", popen)
    for name in ("killpg", "set_blocking", "fork", "setsid"):
        monkeypatch.delattr(os, name)
    monkeypatch.setattr("selectors.DefaultSelector", None)
    report = run_suite(fit, replay=[PAIR.replace(C=C) for C in (1, 2, 3)], timeout=2)
    assert statuses(report) == ["error", "timeout", "pass"]
    assert eventually(lambda: is_gone(int((tmp_path / "pid").read_text())))
