"""`svmref verify`. Nothing that it imports can solve a problem."""

from pathlib import Path
from typing import Annotated, Any

import typer

from svmref.cli.options import Json, TimeLimit
from svmref.cli.output import ExitCode, say_fields, say_json
from svmref.cli.summary import (
    Fields,
    certified_fields,
    certified_json,
    problem_fields,
    problem_json,
)
from svmref.errors import InvalidCertificate, Undecided
from svmref.formats.certificates.files import read_certificate
from svmref.formats.text import counted
from svmref.problems.certificates import Certificate, OptimumCertificate
from svmref.verify.certificates import verify_certificate

_EXIT_CODES = {
    "valid": ExitCode.RIGHT,
    "invalid": ExitCode.WRONG,
    "inconclusive": ExitCode.INCONCLUSIVE,
}


def command(
    certificate: Annotated[
        Path, typer.Argument(metavar="CERTIFICATE", help="A file from svmref solve --certificate.")
    ],
    *,
    as_json: Json = False,
    time_limit: TimeLimit = None,
) -> None:
    """Check a certificate, with no solver.

    Exits with 0 if it proves its claim, 1 if it does not, 2 if it is damaged, and 3 if it is
    too large to decide or the time runs out.
    """
    try:
        fields, document = _accepted(read_certificate(certificate), time_limit)
    except (InvalidCertificate, Undecided) as error:
        status = "invalid" if isinstance(error, InvalidCertificate) else "inconclusive"
        fields, document = [(status, str(error))], {"status": status, "reason": str(error)}
    if as_json:
        say_json(document)
    else:
        say_fields(fields)
    raise typer.Exit(_EXIT_CODES[document["status"]])


def _accepted(certificate: Certificate, time_limit: float | None) -> tuple[Fields, dict[str, Any]]:
    established = verify_certificate(certificate, time_limit=time_limit)
    problem = certificate.problem
    fields = [("data", counted(problem.n, "row")), *problem_fields(problem)]
    document = {"status": "valid", "problem": problem_json(problem)}
    if established is None or not isinstance(certificate, OptimumCertificate):
        verdict = ("valid", "the data are certified not separable")
        return [*fields, verdict], document | {"claim": "not_separable"}
    verdict = ("valid", f"the optimum is certified (arithmetic: {certificate.arithmetic})")
    claim = {"claim": "optimum", "arithmetic": certificate.arithmetic.kind}
    fields += [*certified_fields(problem, established), verdict]
    return fields, document | claim | certified_json(problem, established)
