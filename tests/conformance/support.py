"""Tiny tasks, and right and wrong answers to them."""

import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from svmref import Candidate, Problem, solve

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures" / "conformance"

PAIR = Problem([[0.0], [2.0]], [-1, 1], C=10.0)  # α = (½, ½), w = 1, b = −1
TRIPLE = Problem([[0.0], [2.0], [5.0]], [-1, 1, 1], C=10.0)


def by_heart(problem):
    """Right on PAIR and TRIPLE, and needs no solver."""
    return Candidate(alpha=np.array([0.5, 0.5, 0.0])[: problem.n], b=-1.0)


def certified(problem):
    optimum = solve(problem)
    return Candidate(alpha=optimum.alpha, b=optimum.b)


def wrong_bias(problem):
    optimum = solve(problem)
    return Candidate(alpha=optimum.alpha, b=optimum.b + 3)


def scripted(*behaviours):
    """A solver that does these things in turn, and the last one from then on."""
    queue = list(behaviours)

    def fit(problem):
        behaviour = queue.pop(0) if len(queue) > 1 else queue[0]
        if isinstance(behaviour, BaseException):
            raise behaviour
        return behaviour(problem)

    return fit


def statuses(report):
    return [result.status for result in report.results]


def tool(name):
    """The path of a program that the test needs."""
    return shutil.which(name) or missing(name)


def missing(name):
    """Skip the test, unless every tool is required."""
    if os.environ.get("SVMREF_REQUIRE_TOOLS") == "1":
        pytest.fail(f"{name} is not installed")
    pytest.skip(f"{name} is not installed")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_gone(pid):
    """Whether the process has ended, even if nobody has reaped it yet."""
    try:
        os.kill(pid, 0)
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] in "ZX"
    except ProcessLookupError:
        return True
    except FileNotFoundError:
        return Path("/proc").is_dir()
