"""Ask Coq about the compiled proofs. Its tools exit 0 on an axiom, so their answers are read."""

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from gate.sources import Declaration, GateError

ALLOWED_AXIOMS = frozenset(
    {
        # The standard library's construction of the real numbers rests on these three,
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "FunctionalExtensionality.functional_extensionality_dep",
        # and its analysis, like Flocq, on the excluded middle.
        "Classical_Prop.classic",
    }
)

_LOAD_PATH = ("-R", "theories", "Svmref")
_UNSAFE_FEATURES = ("type-in-type", "unsafe (co)fixpoints", "positivity is assumed")


def require_examples(build: Path, theorems: Sequence[Declaration]) -> None:
    """Each theorem t needs a t_example that proves its hypotheses satisfiable."""
    checks = [
        f"tryif (pose proof ({t.full_name}_example : satisfiable (@{t.full_name})))"
        f' then idtac "met {t.full_name}" else idtac.'
        for t in theorems
    ]
    lines = ["Require Import Svmref.Basics.Examples.", "Goal True.", *checks, "Abort."]
    answers = _ask(build / "AuditExamples.v", theorems, lines).splitlines()
    if unmet := [t.name for t in theorems if f"met {t.full_name}" not in answers]:
        raise GateError(f"no example meets the hypotheses of {', '.join(unmet)}")


def require_allowed_axioms(build: Path, declared: Sequence[Declaration]) -> None:
    """Nothing that is declared may rest on an axiom outside the allow-list."""
    uses = [f"let _ := @{declaration.full_name} in" for declaration in declared]
    lines = ["Definition everything :=", *uses, "tt.", "Print Assumptions everything."]
    answer = _ask(build / "AuditAxioms.v", declared, lines)
    if answer.strip() == "Closed under the global context":
        return
    used = set(re.findall(r"^\S+", answer, re.MULTILINE)) - {"Axioms:"}
    if not used:
        raise GateError(f"Coq's list of assumptions was not understood:\n{answer}")
    if unknown := used - ALLOWED_AXIOMS:
        raise GateError(f"axioms outside the allow-list: {', '.join(sorted(unknown))}")


def recheck_independently(build: Path, modules: Sequence[str]) -> None:
    """coqchk, Coq's stand-alone checker, must accept every file and find no axiom of ours."""
    only_ours = [word for module in modules for word in ("-norec", module)]
    summary = _run(["coqchk", "-silent", "-o", *_LOAD_PATH, *only_ours], build)
    if ours := re.findall(r"Svmref\.\S+", summary):
        raise GateError(f"assumed without proof: {', '.join(ours)}")
    for feature in _UNSAFE_FEATURES:
        if f"{feature}: <none>" not in summary:
            raise GateError(f"coqchk does not rule out '{feature}':\n{summary}")


def _ask(file: Path, about: Sequence[Declaration], lines: Sequence[str]) -> str:
    """Coq's output for these lines, with the declarations' files loaded."""
    modules = sorted({declaration.module for declaration in about})
    script = [*(f"Require {module}." for module in modules), *lines]
    file.write_text("\n".join(script) + "\n", encoding="utf-8")
    return _run(["coqc", "-q", *_LOAD_PATH, file.name], file.parent)


def _run(command: Sequence[str], folder: Path) -> str:
    result = subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
    )
    if result.returncode != 0:
        raise GateError(f"{command[0]} failed:\n{result.stdout}")
    return result.stdout
