"""The README's table of claims, theorems and functions is current."""

import json
import re
from pkgutil import resolve_name

from proofs.bridge.programs import PROOFS

README = (PROOFS / "README.md").read_text(encoding="utf-8")
LEDGER = PROOFS.parent / "reference" / "svmref" / "claims" / "proved.json"


def table():
    """Claim, theorems and functions of each row."""
    lines = README.split("| Claim | Theorems | Python |\n|---|---|---|\n")[1].splitlines()
    cells = (line.strip("| ").split(" | ") for line in lines)
    return [(claim, *(re.findall(r"`(.+?)`", cell) for cell in rest)) for claim, *rest in cells]


def test_it_lists_the_confirmed_theorems():
    confirmed = json.loads(LEDGER.read_text(encoding="utf-8"))
    listed = {claim: sorted(theorems) for claim, theorems, _ in table() if " " not in claim}
    assert listed == {
        claim: sorted(entry["theorem"] for entry in entries) for claim, entries in confirmed.items()
    }


def test_its_functions_exist():
    for _, _, functions in table():
        assert functions
        assert all(callable(resolve_name(f"svmref.{name}")) for name in functions)


def test_its_links_lead_somewhere():
    links = re.findall(r"\]\((.+?)\)", README)
    assert links
    assert [link for link in links if not (PROOFS / link).exists()] == []
