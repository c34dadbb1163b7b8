"""Reports for programs: JSON and JUnit XML."""

import json
import math
import re
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

from svmref.conformance.report.results import Result, RunRecord
from svmref.conformance.report.source import count_entries
from svmref.conformance.report.text import (
    MAX_PRINTED_ENTRIES,
    grouped,
    python_rerun,
    result_text,
)
from svmref.conformance.roles import task_to_json

FORMAT = "svmref-report"
VERSION = 2

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def json_text(report: RunRecord) -> str:
    """The report as JSON. It holds no times, so that equal runs give equal files.

    A run that needs nothing of version 2 goes on writing version 1.
    """
    groups = grouped(result for result in report.results if not result.is_acceptable)
    document: dict[str, Any] = {
        "format": FORMAT,
        "version": 1,
        "implementation": report.name,
        "suite_version": report.suite_version,
        "settings": report.settings.promise,
        "ok": report.ok,
        "exit_code": report.exit_code,
        "counts": report.counts,
        "causes": [
            {"status": g[0].status, "cause": g[0].cause, "cases": [r.case_id for r in g]}
            for g in groups
        ],
        "stale": report.stale,
        "results": [_result_json(result) for result in report.results],
    }
    if report.suite_version > 1 or report.interrupted or report.settings.allowance is not None:
        document = _as_version_2(document, report, groups)
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _as_version_2(
    document: dict[str, Any], report: RunRecord, groups: list[list[Result]]
) -> dict[str, Any]:
    """Version 2 only adds keys."""
    causes = zip(document["causes"], groups, strict=True)
    results = zip(document["results"], report.results, strict=True)
    return document | {
        "version": VERSION,
        "causes": [old | {"shared_with_libsvm": g[0].shared_with_libsvm} for old, g in causes],
        "results": [
            old | {"condition": r.condition, "shared_with_libsvm": r.shared_with_libsvm}
            for old, r in results
        ],
        "changes": [vars(change) for change in report.changes],
        "interrupted": report.interrupted,
    }


def _result_json(result: Result) -> dict[str, Any]:
    task = result.task
    is_small = task is not None and count_entries(task) <= MAX_PRINTED_ENTRIES
    return {
        "case_id": result.case_id,
        "status": result.status,
        "part": result.part,
        "hunts": result.hunts,
        "cause": result.cause,
        "message": result.message,
        "excess": float(result.excess) if math.isfinite(result.excess) else None,
        "expected": result.expected,
        "request": task_to_json(task) if task is not None and is_small else None,
        "test": result.test or None,
        "saved": None if result.saved is None else str(result.saved),
    }


def junit_text(report: RunRecord, *, rerun: Callable[[Result], str] = python_rerun) -> str:
    """The report as JUnit XML. It holds a failure or an error exactly if the report is not ok."""
    cases = [_test_case(result, report, rerun) for result in report.results]
    ran = {result.case_id for result in report.results}
    for case_id in sorted(report.stale.keys() - ran):
        cases.append(_element("testcase", classname="svmref.expected", name=case_id))
        cases[-1].append(_stale_failure(report.stale[case_id]))
    if report.interrupted:
        cases.append(_element("testcase", classname="svmref", name="the run finishes"))
        cases[-1].append(_element("error", message="the run was interrupted", type="interrupted"))
    elif not report.ok and all(r.is_acceptable for r in report.results) and not report.stale:
        cases.append(_element("testcase", classname="svmref", name="at least one case passes"))
        cases[-1].append(_element("error", message="no case passed", type="inconclusive"))
    totals = {
        name: str(sum(case.find(tag) is not None for case in cases))
        for name, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped"))
    }
    totals |= {"tests": str(len(cases)), "time": f"{sum(r.seconds for r in report.results):.3f}"}
    suite = _element("testsuite", name=f"svmref {report.name}".strip(), **totals)
    suite.extend(cases)
    root = _element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _test_case(
    result: Result, report: RunRecord, rerun: Callable[[Result], str]
) -> ElementTree.Element:
    seconds = f"{result.seconds:.3f}"
    case = _element(
        "testcase", classname=f"svmref.{result.part}", name=result.case_id, time=seconds
    )
    if not result.is_acceptable:
        tag = "failure" if result.status == "fail" else "error"
        text = result_text(result, rerun(result))
        case.append(_element(tag, text, message=result.cause or result.status, type=result.status))
    elif result.case_id in report.stale:
        case.append(_stale_failure(report.stale[result.case_id]))
    elif result.expected is not None:
        case.append(_element("skipped", message=f"expected failure: {result.expected}"))
    elif result.status == "skipped":
        case.append(_element("skipped", message=result.message))
    return case


def _stale_failure(why: str) -> ElementTree.Element:
    return _element("failure", message=f"stale expected failure: {why}", type="stale")


def _element(tag: str, text: str = "", /, **attributes: str) -> ElementTree.Element:
    element = ElementTree.Element(tag, {key: _xml(value) for key, value in attributes.items()})
    element.text = _xml(text)
    return element


def _xml(text: str) -> str:
    """XML has no way to hold most control characters, so they are spelled out."""
    return _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
