"""Debian's svm-train reads ν through float32, and its model is judged for the ν that it read."""

import numpy as np
import pytest

from svmref.cli.app import run
from svmref.formats.data.libsvm_data import libsvm_text
from tests.models.samples import run_tool


@pytest.mark.parametrize("kind", [1, 2, 4])
def test_a_rounded_nu_is_no_fault_where_a_far_row_would_magnify_it(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = np.random.default_rng(0).integers(1, 9, (40, 2)) * 1.0
    X[0] = 1024
    (tmp_path / "data").write_text(libsvm_text(X, np.where(X.sum(axis=1) > 9, 1, -1)))
    run_tool(f"svm-train -s {kind} -t 0 -n 0.3 -c 0.125 -p 0 data model")
    check = ["check", "data", "model", "-C", "0.125", "--nu"]
    assert run([*check, "0.3"]) == 0
    assert run([*check, "0.31"]) == 1
