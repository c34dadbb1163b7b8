"""The fixed cases are many, well named, unchanging, and have the answers worked out on paper."""

import dataclasses
import hashlib
import re
from collections import Counter
from fractions import Fraction as F
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from svmref import InputError, Interval, Problem, solve
from svmref.conformance.cases import SUITE_VERSION, fixed_cases
from svmref.conformance.cases.pseudorandom import splitmix64
from svmref.conformance.judges.optima import certified
from svmref.conformance.judges.perceptrons import replay
from svmref.conformance.judges.voting import electable_labels, pair_problems
from tests.conformance.running import CASES

# If this changes, users who pinned version 1 meet new inputs. Add cases with since=2 instead.
VERSION_1_DIGEST = "b39c74d5fce4f7aa12878099e9dca679596102b65b22c7b196451efe5ed42cf8"


def described(value):
    """Every number in a case's inputs, as text that does not depend on numpy's printing."""
    if isinstance(value, Problem):
        return described([value.X, value.y, value.kernel, value.costs, value.bias, value.loss])
    if isinstance(value, partial):
        return described(value.args)
    if dataclasses.is_dataclass(value):
        fields = [getattr(value, field.name) for field in dataclasses.fields(value)]
        return type(value).__name__ + described(fields)
    if sparse.issparse(value):
        return described([value.shape, value.data, value.indices, value.indptr])
    if isinstance(value, np.ndarray):
        return repr(value.tolist())
    if isinstance(value, list | tuple | frozenset):
        items = sorted(value) if isinstance(value, frozenset) else value
        return f"[{','.join(map(described, items))}]"
    return "" if callable(value) else repr(value)


def test_version_1_is_the_same_bit_for_bit():
    text = described([(case.id, case.tags, case.judge) for case in fixed_cases(1)])
    assert hashlib.sha256(text.encode()).hexdigest() == VERSION_1_DIGEST


def test_the_manual_counts_the_cases_of_each_part():
    manual = (Path(__file__).parents[3] / "docs" / "suite.md").read_text(encoding="utf-8")
    for part, size in Counter(case.part for case in CASES.values()).items():
        assert re.search(rf"\| `{part}` \| {size}\b", manual)


def test_the_generator_is_splitmix64():
    assert splitmix64(0, 2).tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_there_are_enough_cases_with_distinct_ids_and_a_reason():
    cases = fixed_cases()
    assert len({case.id for case in cases}) == len(cases)
    assert sum("plain" in case.tags for case in cases) >= 200
    for case in cases:
        assert re.fullmatch(rf"{case.part}/[a-z0-9-]+/[a-z0-9.-]+", case.id)
        assert case.hunts


@pytest.mark.parametrize("version", [0, SUITE_VERSION + 1, "1", True, 1.5])
def test_an_unknown_version_is_refused(version):
    with pytest.raises(InputError, match="no suite version"):
        fixed_cases(version)


@pytest.mark.parametrize(
    ("name", "w", "b"),
    [
        ("precision/gram-4096", [2], -8193),
        ("slow/flat-direction-c-10", [0], 1),
        ("box/alternating", [2 / 3], -1),
        ("weights/zero-first", [1], -1),
        ("weights/no-bias", [0.4], 0),
        ("bias/large-negative", [1], -101),
        ("columns/first-and-last-differ", [0.4, 0.8], F(-11, 5)),
        ("box/just-below-c-1e9", [0, -2], 1),
        ("basic/alpha-not-unique", [1], 0),
    ],
)
def test_answers_worked_out_on_paper(name, w, b):
    optimum = solve(CASES[f"svm/{name}"].task(), exact=True)
    assert optimum.w == pytest.approx(w, abs=1e-15)
    assert optimum.bias == Interval(b, b)


def test_cases_hold_what_their_names_say():
    def optimum(name):
        return certified(CASES[f"svm/{name}"].task())

    assert optimum("bias/no-free-vector").bias == Interval(-1 - 2 * F(0.01), -1)
    assert optimum("box/just-below-c-1e9").alpha.tolist() == [1e9 - 2, 1e9, 4, 2]
    assert optimum("small-alpha/long-row-2e17").alpha[-1] == pytest.approx(4.0**-17)
    assert np.flatnonzero(optimum("rows/last-of-129-decides").alpha).tolist() == [127, 128]
    assert np.count_nonzero(optimum("rows/all-64-support").alpha) >= 60
    assert optimum("shrinking/late-positive-c-256").alpha[-1] > 0
    for name in ("contradiction", "not-separable", "needs-a-bias"):
        assert optimum(f"termination/{name}") is None
    for offset in ("0", "1e4", "1e8"):
        far = optimum(f"precision/gaussian-offset-{offset}")
        assert far.decision_function(far.problem.X) == pytest.approx([-1, 1, -1, 1])


def test_multiclass_answers_worked_out_on_paper():
    task = CASES["svm/multiclass/class-0-without-weight"].task()
    winners = electable_labels(dataclasses.replace(task, Z=task.X), tol=3e-3)
    assert winners[2:] == [[1], [1], [2], [2]]
    pairs = pair_problems(CASES["svm/multiclass/class-weights"].task())
    assert [solve(pair).alpha.tolist() for pair in pairs] == [[0.1] * 2, [0.1] * 2, [0.2] * 2]


@pytest.mark.parametrize(
    ("name", "weights"),
    [("bias-step", [2, -3]), ("sparse-bias-step", [2, -3]), ("bias-per-feature", [1, 2, 1])],
)
def test_perceptron_answers_worked_out_on_paper(name, weights):
    assert replay(CASES[f"perceptron/trace/{name}"].task()).weights.tolist() == weights
