"""How a run differs from its expected failures."""

from collections.abc import Collection

from svmref.conformance.report.expected import Expected
from svmref.conformance.report.results import NOT_RUN, Change, ChangeKind, Result

_KINDS: dict[str, ChangeKind] = {"pass": "newly passing", "skipped": "newly skipped"}


def change_in(result: Result, expected: Expected) -> Change | None:
    """What is news about one result. News about a case that is not listed makes nothing stale."""
    entry = expected.failures.get(result.case_id)
    if result.cause == NOT_RUN or (entry is not None and entry.holds_for(result)):
        return None
    got = _described(result.status, result.condition)
    if entry is not None:
        kind = _KINDS.get(result.status, "failing differently")
        wanted = _described(entry.status or "a failure", "" if result else entry.condition)
        return Change(kind, result.case_id, f"expected {wanted}, got {got}")
    kind = _KINDS.get(result.status, "newly failing")
    if result.case_id in (expected.passes or ()):
        why = f"{got}: {result.message}" if result.status == "skipped" and result.message else got
        return None if result else Change(kind, result.case_id, f"expected pass, got {why}")
    is_new_pass = result and expected.passes is not None and not result.is_replay
    is_news = is_new_pass or (result.shows_trouble and expected != Expected())
    return Change(kind, result.case_id, got, is_stale=False) if is_news else None


def absences(
    expected: Expected, known: Collection[str], unoffered: Collection[str]
) -> list[Change]:
    """The listed cases that do not exist, and the passes whose function is no longer offered.

    A case that was merely not selected is no change.
    """
    gone = [key for key in expected.ids if key not in known]
    dropped = [key for key in sorted(expected.passes or ()) if key in unoffered]
    why = "expected pass, but no function for its part was given"
    return [Change("newly skipped", key, why) for key in dropped] + [
        Change("unknown", key, "there is no such case") for key in gone
    ]


def _described(status: str, condition: str | None) -> str:
    return f"{status} ({condition})" if condition else status
