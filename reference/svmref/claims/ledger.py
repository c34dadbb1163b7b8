"""The ledger: each claim of the sources, and each erratum, tied to its code and its evidence."""

import json
import tomllib
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from importlib.resources import files
from typing import Any

from svmref.claims.facts import Fact
from svmref.errors import InputError


@dataclass(frozen=True)
class Proof:
    """A machine-checked theorem, and which part of the claim it covers."""

    theorem: str
    file: str
    covers: str


@dataclass(frozen=True)
class Entry:
    """A claim or an erratum.

    Attributes:
        statement: the claim; for an erratum, what the source prints and why that fails.
        correction: for an erratum, the statement that is true.
        functions: the dotted names of the code that implements it.
        tests: pytest ids. The first is a Hypothesis property.
        basis: "certified" if each answer on it is verified rigorously, "stand-in" if only a
            weaker statement can be checked, else "tested".
        caveat: what the evidence does not show.
        proofs: the theorems that the proof checker has confirmed.
        unproved: the part of the statement that those theorems leave out, if any.
    """

    id: str
    title: str
    topic: str
    source: str
    statement: str
    functions: tuple[str, ...]
    tests: tuple[str, ...]
    witness: str
    basis: str = "tested"
    correction: str = ""
    caveat: str = ""
    related: tuple[str, ...] = ()
    proofs: tuple[Proof, ...] = ()
    unproved: str = ""

    @property
    def evidence(self) -> tuple[str, ...]:
        """Each kind of evidence, strongest first. "proved" extends only as far as `proofs` say."""
        kinds = ("stand-in", "proved") if self.basis == "stand-in" else ("proved", self.basis)
        return tuple(dict.fromkeys(k for k in (*kinds, "tested") if k != "proved" or self.proofs))

    @property
    def standing(self) -> tuple[str, ...]:
        """`evidence`, with "partly proved" for "proved" if some of the statement is `unproved`."""
        return tuple(
            "partly proved" if kind == "proved" and self.unproved else kind
            for kind in self.evidence
        )

    def run(self) -> tuple[Fact, ...]:
        """Compute the witness or counterexample afresh."""
        return tuple(resolve(self.witness)())


def claims() -> tuple[Entry, ...]:
    """Every claim, in the order of its topics."""
    return _entries("claims.toml")


def errata() -> tuple[Entry, ...]:
    """Every place where the sources are wrong or can mislead."""
    return _entries("errata.toml")


def find(name: str) -> Entry:
    """The claim or erratum with this id, in either case."""
    entries = {entry.id.lower(): entry for entry in claims() + errata()}
    if (entry := entries.get(name.lower())) is not None:
        return entry
    near = [key for key in entries if name.lower() in key] or get_close_matches(
        name.lower(), entries
    )
    advice = f"; did you mean {' or '.join(entries[key].id for key in near[:3])}?" if near else ""
    raise InputError(f"no claim or erratum has the id {name!r:.60}{advice}")


def resolve(dotted: str) -> Any:
    """The function or class with this full name."""
    module, _, name = dotted.rpartition(".")
    return getattr(import_module(module), name)


def _entries(file: str) -> tuple[Entry, ...]:
    folder = files("svmref.claims")
    proved = folder / "proved.json"
    proofs = json.loads(proved.read_text(encoding="utf-8")) if proved.is_file() else {}
    tables = tomllib.loads((folder / file).read_text(encoding="utf-8"))
    return tuple(_entry(name, table, proofs.get(name, ())) for name, table in tables.items())


def _entry(name: str, table: dict[str, Any], proofs: list[dict[str, str]]) -> Entry:
    """The files leave out the common prefixes, and break their prose into lines."""
    fields = {key: " ".join(text.split()) for key, text in table.items() if isinstance(text, str)}
    return Entry(
        id=name,
        functions=tuple(f"svmref.{function}" for function in table["functions"]),
        tests=tuple(f"tests/{test}" for test in table["tests"]),
        related=tuple(table.get("related", ())),
        proofs=tuple(Proof(p["theorem"], p["file"], p["covers"]) for p in proofs),
        **fields | {"witness": f"svmref.claims.witnesses.{table['witness']}"},
    )
