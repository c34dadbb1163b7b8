"""The ways in which an implementation can fail to give an answer."""

from typing import Literal

from svmref.errors import SvmrefError


class Misbehaved(SvmrefError):
    """The implementation gave no answer that could be judged. `details` is a traceback or a log."""

    status: Literal["error", "timeout"] = "error"
    cause = "misbehaved"

    def __init__(self, message: str = "", details: str = "") -> None:
        super().__init__(message)
        self.details = details


class Raised(Misbehaved):
    """It raised an exception, or replied with an error."""

    cause = "raised an exception"


class Crashed(Misbehaved):
    """Its process died."""

    cause = "crashed"


class TimedOut(Misbehaved):
    """It did not reply in time."""

    status = "timeout"
    cause = "timed out"


class Garbage(Misbehaved):
    """Its reply has the wrong type, shape or syntax."""

    cause = "malformed reply"


class NotFinite(Misbehaved):
    """Its reply holds a NaN or an infinity."""

    cause = "returned NaN or infinity"


class ChangedInput(Misbehaved):
    """It wrote to the arrays that it was given."""

    cause = "changed its input"
