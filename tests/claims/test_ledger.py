"""The ledger names only what exists, each witness holds, and the command and the docs show it."""

import json
import re
from dataclasses import replace
from fractions import Fraction as F
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from hypothesis import is_hypothesis_test

from svmref.claims import Fact, Proof, claims, errata, find
from svmref.claims.ledger import resolve
from svmref.cli.app import run
from tools.claims_docs import pages

ROOT = Path(__file__).parents[2]
ENTRIES = claims() + errata()
IDS = {entry.id for entry in ENTRIES}
each_entry = pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.id)


def test_the_ledger_is_complete():
    assert {entry.id for entry in errata()} == {f"E{n}" for n in range(1, len(errata()) + 1)}
    assert len({entry.witness for entry in ENTRIES}) == len(ENTRIES)
    assert all(entry.correction for entry in errata())
    assert all(entry.caveat for entry in claims() if entry.basis == "stand-in")


@each_entry
def test_an_entry_names_only_what_exists(entry):
    assert entry.basis in ("tested", "certified", "stand-in")
    assert set(entry.related) <= IDS
    assert entry.functions
    assert all(callable(resolve(name)) for name in entry.functions)
    tests = [
        getattr(import_module(file.removesuffix(".py").replace("/", ".")), name)
        for file, name in (test.split("::") for test in entry.tests)
    ]
    assert is_hypothesis_test(tests[0])
    for proof in entry.proofs:
        source = (ROOT / proof.file).read_text(encoding="utf-8")
        assert re.search(rf"\b{re.escape(proof.theorem.rpartition('.')[2])}\b", source)


@each_entry
def test_a_witness_holds(entry):
    facts = entry.run()
    assert facts
    assert [str(fact) for fact in facts if not fact.holds] == []


def test_proved_comes_only_from_the_list_of_theorems():
    file = ROOT / "reference/svmref/claims/proved.json"
    listed = json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
    assert {entry.id for entry in ENTRIES if "proved" in entry.evidence} == set(listed)
    proof = (Proof("t", "f", "c"),)
    assert replace(find("svm-dual"), proofs=()).evidence == ("certified", "tested")
    assert replace(find("sauer-lemma"), proofs=proof).evidence == ("proved", "tested")
    assert replace(find("luckiness"), proofs=proof).evidence == ("stand-in", "proved", "tested")


def test_only_a_claim_with_theorems_is_partly_proved():
    assert all(entry.proofs for entry in ENTRIES if entry.unproved)
    whole = find("svm-dual")
    part = replace(whole, unproved="The rest.")
    assert whole.standing == ("proved", "certified", "tested")
    assert part.standing == ("partly proved", "certified", "tested")
    assert part.evidence == whole.evidence


def test_the_command_names_the_part_that_is_not_proved(capsys):
    missing = find("vc-sample-bound").unproved
    assert run(["claims"]) == 0
    listing = " ".join(capsys.readouterr().out.split())
    assert re.search(rf"vc-sample-bound partly proved [^:]* Not proved: {missing}", listing)
    assert "sauer-lemma proved" in listing
    assert run(["claims", "vc-sample-bound"]) == 0
    assert re.search(rf"not proved:? +{missing}", capsys.readouterr().out)
    assert run(["claims", "vc-sample-bound", "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert (shown["evidence"][0], shown["standing"][0]) == ("proved", "partly proved")
    assert shown["unproved"] == missing


def test_a_fact_can_fail():
    truth = [[b for b in (0, 1, 2) if Fact("x", 1, relation, b).holds] for relation in "=≠<≤>≥"]
    assert truth == [[1], [0, 2], [2], [1, 2], [0], [0, 1]]
    assert not Fact("x", F(1, 3), "=", 1 / 3).holds
    assert (
        str(Fact("w", np.array([1.5, 2]), "=", (F(3, 2), 3))) == "w: (1.5, 2) should be = (3/2, 3)"
    )


def test_the_command_lists_every_entry(capsys):
    assert run(["claims"]) == 0
    assert set(capsys.readouterr().out.split()) >= IDS
    assert run(["claims", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)
    assert [item["id"] for item in listed["claims"] + listed["errata"]] == [e.id for e in ENTRIES]


def test_the_command_runs_a_counterexample(capsys):
    assert run(["claims", "e14"]) == 0
    assert "0.848" in capsys.readouterr().out
    assert run(["claims", "sauer-lemma", "--json"]) == 0
    shown = json.loads(capsys.readouterr().out)
    assert (shown["id"], shown["holds"], len(shown["facts"])) == ("sauer-lemma", True, 3)


def test_the_command_notices_a_broken_function(capsys, monkeypatch):
    monkeypatch.setattr("svmref.claims.witnesses.generalization.sauer_bound", lambda d, N: 15)
    assert run(["claims", "sauer-lemma"]) == 1
    assert "WRONG their number" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["sauer", "saur-lemma"])
def test_an_unknown_id_gets_a_suggestion(name, capsys):
    assert run(["claims", name]) == 2
    assert "did you mean sauer-lemma?" in capsys.readouterr().err


def test_the_generated_pages_are_current():
    for path, text in pages().items():
        assert path.read_text(encoding="utf-8") == text, "run: python tools/claims_docs.py"
