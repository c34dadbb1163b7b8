"""`svmref claims`: list the ledger, or show one entry and run its witness."""

import textwrap
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

import typer

from svmref.claims.facts import Fact
from svmref.claims.ledger import Entry, claims, errata, find
from svmref.cli.options import Json
from svmref.cli.output import ExitCode, say, say_fields, say_json

_TEXT_WIDTH = 84


def command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="A claim such as sauer-lemma, or an erratum such as E2."
        ),
    ] = None,
    *,
    as_json: Json = False,
) -> None:
    """List the theory's claims and errata, and what backs each of them.

    With an ID, show that entry and compute its witness or counterexample afresh. The exit code is
    1 if the result is not what the entry says.
    """
    if name is None:
        _list(as_json)
        return
    entry = find(name)
    facts = entry.run()
    holds = all(fact.holds for fact in facts)
    if as_json:
        results = [{"fact": str(fact), "holds": fact.holds} for fact in facts]
        say_json(_document(entry) | {"facts": results, "holds": holds})
    else:
        _show(entry, facts)
    raise typer.Exit(ExitCode.RIGHT if holds else ExitCode.WRONG)


def _list(as_json: bool) -> None:
    if as_json:
        say_json({"claims": [*map(_document, claims())], "errata": [*map(_document, errata())]})
        return
    topic = None
    for entry in claims() + errata():
        if entry.topic != topic:
            gap, topic = "\n" if topic else "", entry.topic
            say(f"{gap}Errata: {topic.lower()}" if entry.correction else gap + topic)
        if entry.correction:
            say(f"  {entry.id:<5}{entry.title} ({entry.source})")
        else:
            say(f"  {entry.id:<28}{entry.standing[0]:<15}{entry.title}")
            if entry.unproved:
                say(textwrap.indent(_wrapped(f"Not proved: {entry.unproved}"), " " * 6))
    say(
        "\nproved: machine-checked for all inputs. partly proved: likewise, but for the part named."
        "\ncertified: each answer is verified rigorously. tested: on examples. stand-in: only a"
        "\nweaker statement is checked."
        "\n`svmref claims ID` shows what is covered, and runs the witness or counterexample."
    )


def _show(entry: Entry, facts: Sequence[Fact]) -> None:
    say(f"{entry.id}: {entry.title}\n")
    fields = [
        ("source", entry.source),
        ("as printed" if entry.correction else "statement", _wrapped(entry.statement)),
        ("corrected", _wrapped(entry.correction)),
        ("evidence", ", ".join(entry.standing)),
        *(("proved", _wrapped(f"{p.covers} ({p.theorem} in {p.file})")) for p in entry.proofs),
        ("not proved", _wrapped(entry.unproved)),
        ("caveat", _wrapped(entry.caveat)),
        ("functions", "\n".join(entry.functions)),
        ("tests", "\n".join(entry.tests)),
        ("see also", ", ".join(entry.related)),
    ]
    say_fields((label, text) for label, text in fields if text)
    say(f"\n{'Counterexample' if entry.correction else 'Witness'}, computed now:")
    for fact in facts:
        say(f"  {'ok   ' if fact.holds else 'WRONG'} {fact}")


def _document(entry: Entry) -> dict[str, Any]:
    fields = asdict(entry) | {"evidence": entry.evidence, "standing": entry.standing}
    del fields["basis"]
    return fields


def _wrapped(text: str) -> str:
    return textwrap.fill(text, _TEXT_WIDTH, break_on_hyphens=False, break_long_words=False)
