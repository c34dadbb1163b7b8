"""Expected failures: known trouble, each entry with a reason, and an error once it is stale.

The file is TOML. An entry is a reason, or a table that also pins the status:

    version = 1
    [failures]
    "svm/one" = "the cache is float32"
    "svm/two" = { status = "timeout", reason = "stalls on a flat direction" }
"""

import json
import os
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from svmref.conformance.case import TROUBLE, Status
from svmref.conformance.report.results import NOT_RUN, Result
from svmref.errors import InputError

VERSION = 1
MAX_FILE_BYTES = 2**22


@dataclass(frozen=True)
class Expectation:
    """Why a case is in trouble, and optionally in which kind."""

    reason: str
    status: Status | None = None


Listing: TypeAlias = str | os.PathLike[str] | Mapping[str, str | Expectation] | None


def read_expected(listing: Listing) -> dict[str, Expectation]:
    """The entries of a file, or of a mapping from case id to reason."""
    if listing is None or isinstance(listing, Mapping):
        return _entries(listing or {})
    if not isinstance(listing, str | os.PathLike):
        raise InputError("expected_failures must be a path, or a mapping from case id to reason")
    try:
        with open(listing, "rb") as stream:
            return _parsed(stream.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"cannot read {listing}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{listing}: {error}") from None


def _parsed(data: bytes) -> dict[str, Expectation]:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES} bytes")
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    document = tomllib.loads(data.decode("utf-16" if is_utf16 else "utf-8-sig"))
    if document.get("version") != VERSION:
        raise InputError(f"the file must start with: version = {VERSION}")
    failures = document.get("failures", {})
    if document.keys() - {"version", "failures"} or not isinstance(failures, dict):
        raise InputError("entries must stand under [failures]")
    return _entries(failures)


def _entries(failures: Mapping[str, Any]) -> dict[str, Expectation]:
    return {case_id: _expectation(case_id, entry) for case_id, entry in failures.items()}


def _expectation(case_id: str, entry: Any) -> Expectation:
    if isinstance(entry, Expectation):
        return entry
    table = entry if isinstance(entry, dict) else {"reason": entry}
    reason, status = table.get("reason"), table.get("status")
    if table.keys() - {"reason", "status"}:
        raise InputError(f"the expected failure {case_id} may have only a reason and a status")
    if not isinstance(reason, str) or not reason.strip():
        raise InputError(f"the expected failure {case_id} needs a reason")
    if status is not None and status not in TROUBLE:
        raise InputError(f"the status of {case_id} must be one of {', '.join(TROUBLE)}")
    return Expectation(reason, status)


def marked(result: Result, expected: Mapping[str, Expectation]) -> Result:
    """The result, with its reason if its trouble is the listed one."""
    entry = expected.get(result.case_id)
    if entry is None or not _shows_trouble(result) or entry.status not in (None, result.status):
        return result
    return replace(result, expected=entry.reason)


def stale_entries(
    expected: Mapping[str, Expectation], results: Iterable[Result], known_ids: Collection[str]
) -> dict[str, str]:
    """The entries that no longer hold, and why. One whose case was not selected is not stale."""
    stale = {case_id: "there is no such case" for case_id in expected if case_id not in known_ids}
    for result in results:
        entry = expected.get(result.case_id)
        if entry is not None and result.expected is None and result.cause != NOT_RUN:
            stale[result.case_id] = f"expected {entry.status or 'a failure'}, got {result.status}"
    return stale


def expected_text(
    results: Collection[Result], previous: Mapping[str, Expectation], known_ids: Collection[str]
) -> str:
    """A file that lists this run's trouble. Earlier reasons, and cases not run, are kept."""
    ran = {result.case_id for result in results if result.cause != NOT_RUN}
    entries = {key: entry for key, entry in previous.items() if key in known_ids and key not in ran}
    for result in filter(_shows_trouble, results):
        fresh = Expectation(result.cause or result.status, result.status)
        still_holds = marked(replace(result, expected=None), previous).expected is not None
        entries[result.case_id] = previous[result.case_id] if still_holds else fresh
    lines = (f"{_quoted(key)} = {_entry_text(entry)}\n" for key, entry in sorted(entries.items()))
    return f"version = {VERSION}\n\n[failures]\n{''.join(lines)}"


def _shows_trouble(result: Result) -> bool:
    return result.status in TROUBLE and result.cause != NOT_RUN


def _entry_text(entry: Expectation) -> str:
    if entry.status is None:
        return _quoted(entry.reason)
    return f'{{ status = "{entry.status}", reason = {_quoted(entry.reason)} }}'


def _quoted(text: str) -> str:
    """A TOML string. Its escapes are JSON's, but that DEL needs one too."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
