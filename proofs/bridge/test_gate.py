"""The gate can fail. Each test runs proofs/check on a copy that holds one small theory."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from proofs.bridge.programs import PROOFS

THEORY = """
From Svmref Require Import Examples.

(** Doubling keeps a number positive. Proof idea: arithmetic.
    @claim doubling: Twice a positive
    number is positive. *)
Theorem double x : 0 < x -> 0 < 2 * x.
Proof. lra. Qed.

Example double_example : satisfiable (@double).
Proof. exists 1. lra. Qed.
"""
ENTRY = {
    "theorem": "double",
    "file": "proofs/theories/Small/Double.v",
    "covers": "Twice a positive number is positive.",
}
EXAMPLE = "satisfiable (@double).\nProof. exists 1. lra. Qed."


def check(root, theory=THEORY, *, claims=("doubling",), path=None):
    proofs = root / "proofs"
    shutil.copytree(PROOFS / "gate", proofs / "gate")
    for name in ("check", "build", "theories/Basics/Sums.v", "theories/Basics/Examples.v"):
        (proofs / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PROOFS / name, proofs / name)
    ledger = json.dumps({claim: [ENTRY] for claim in claims})
    for name, text in [(ENTRY["file"], theory), ("reference/svmref/claims/proved.json", ledger)]:
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(text)
    environment = os.environ | {"PYTHON": sys.executable, "PATH": path or os.environ["PATH"]}
    return subprocess.run(
        [proofs / "check", "--theorems"], env=environment, capture_output=True, text=True
    )


def test_a_sound_theory_passes(tmp_path):
    result = check(tmp_path)
    assert result.returncode == 0, result.stderr
    assert "confirmed 1 theorems, about 1 claims" in result.stdout


@pytest.mark.parametrize(
    ("theory", "reason"),
    [
        (THEORY.replace("Proof. lra. Qed.", "Admitted."), "line 8: Admitted"),
        (THEORY + "Axiom magic : False.", "Axiom is not allowed"),
        (THEORY + "Hypothesis magic : False.", "assumed without proof: Svmref.Small.Double.magic"),
        (
            THEORY + "Require Import Eqdep.\nDefinition k := Eqdep.Eq_rect_eq.eq_rect_eq.",
            "outside the allow-list: Eqdep.Eq_rect_eq.eq_rect_eq",
        ),
        (THEORY.replace(EXAMPLE, "0 < 1.\nProof. lra. Qed."), "meets the hypotheses of double"),
        (THEORY.replace("double_example", "another"), "double_example"),
        (THEORY.replace("0 < 2 * x.", "1 < 2 * x."), "Error"),
    ],
    ids=[
        "admitted",
        "axiom",
        "hidden-axiom",
        "library-axiom",
        "weak-example",
        "no-example",
        "false",
    ],
)
def test_an_unsound_theory_fails(tmp_path, theory, reason):
    result = check(tmp_path, theory)
    assert result.returncode == 1
    assert reason in result.stderr


def test_the_ledger_may_not_claim_more(tmp_path):
    result = check(tmp_path, claims=("doubling", "halving"))
    assert result.returncode == 1
    assert "differs from what was confirmed, for halving" in result.stderr


def test_without_coq_it_says_what_to_install(tmp_path):
    tools = tmp_path / "bin"
    tools.mkdir()
    for tool in ("bash", "dirname"):
        (tools / tool).symlink_to(shutil.which(tool))
    result = check(tmp_path, path=str(tools))
    assert result.returncode == 2
    assert "apt-get install coq libcoq-flocq" in result.stderr
