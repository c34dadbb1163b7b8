"""Audit the proofs that `build theories` compiled, and hold the ledger to the result."""

import json
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gate.audit import recheck_independently, require_allowed_axioms, require_examples
from gate.sources import Declaration, GateError, declarations, module_of

PROOFS = Path(__file__).resolve().parent.parent
LEDGER = PROOFS.parent / "reference" / "svmref" / "claims" / "proved.json"


def confirmed_theorems() -> list[Declaration]:
    """The theorems, once every rule holds for all of them."""
    build = PROOFS / "_build"
    files = sorted(PROOFS.glob("theories/*/*.v"))
    declared = [declaration for file in files for declaration in declarations(file)]
    theorems = [declaration for declaration in declared if declaration.keyword == "Theorem"]
    with ThreadPoolExecutor() as pool:
        audits = [
            pool.submit(require_allowed_axioms, build, declared),
            pool.submit(require_examples, build, theorems),
            pool.submit(recheck_independently, build, [module_of(file) for file in files]),
        ]
    for audit in audits:
        audit.result()
    return theorems


def proved_claims(theorems: Sequence[Declaration]) -> dict[str, list[dict[str, str]]]:
    """For each claim, the theorems that carry its id."""
    claims: dict[str, list[dict[str, str]]] = {}
    for theorem in theorems:
        file = theorem.file.relative_to(PROOFS.parent).as_posix()
        for tag in theorem.tags:
            entry = {"theorem": theorem.name, "file": file, "covers": tag.covers}
            claims.setdefault(tag.claim, []).append(entry)
    return dict(sorted(claims.items()))


def require_ledger(claims: dict[str, list[dict[str, str]]]) -> None:
    """The ledger may say "proved" of exactly these."""
    recorded = json.loads(LEDGER.read_text(encoding="utf-8"))
    if differing := [
        key for key in sorted(recorded | claims) if recorded.get(key) != claims.get(key)
    ]:
        raise GateError(
            f"{LEDGER.name} differs from what was confirmed, for {', '.join(differing)}. "
            "Rewrite it with: proofs/check --record"
        )


def main(arguments: Sequence[str]) -> int:
    """Return the exit code."""
    try:
        theorems = confirmed_theorems()
        claims = proved_claims(theorems)
        if "--record" in arguments:
            draft = LEDGER.with_suffix(".tmp")
            draft.write_text(json.dumps(claims, indent=2, ensure_ascii=False) + "\n", "utf-8")
            draft.replace(LEDGER)
        require_ledger(claims)
    except (GateError, OSError, json.JSONDecodeError) as error:
        print(f"proofs: {error}", file=sys.stderr)
        return 1
    print(f"proofs: confirmed {len(theorems)} theorems, about {len(claims)} claims")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
