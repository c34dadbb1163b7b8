"""The ledger of claims and errata. `find("E2").run()` computes a counterexample afresh."""

from svmref.claims.facts import Fact
from svmref.claims.ledger import Entry, Proof, claims, errata, find

__all__ = ["Entry", "Fact", "Proof", "claims", "errata", "find"]
