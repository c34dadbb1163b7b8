"""The exceptions of svmref."""

from typing import Any


class SvmrefError(Exception):
    """The base of every exception that svmref raises on purpose."""


class InputError(SvmrefError, ValueError):
    """The input is malformed, ambiguous, outside a theorem's hypotheses or past a limit.

    `witness` holds the evidence where there is some, such as a vector v with vᵀKv < 0.
    """

    def __init__(self, message: str = "bad input", *, witness: Any = None) -> None:
        super().__init__(message)
        self.witness = witness


class InvalidCertificate(SvmrefError):
    """A certificate is well formed, but does not prove its claim."""


class NotSeparable(SvmrefError):
    """No hyperplane gives the hard-margin rows a margin of 1.

    From `solve` it carries its `certificate`. From a solver under test it is a claim to judge.
    """

    def __init__(
        self, message: str = "the data are not separable", *, certificate: Any = None
    ) -> None:
        super().__init__(message)
        self.certificate = certificate


class Undecided(SvmrefError):
    """The answer could not be certified.

    `best` is the tightest `Optimum` that was certified, or None; `enclosure` is its objective.
    """

    def __init__(self, message: str = "undecided", *, best: Any = None) -> None:
        super().__init__(message)
        self.best = best
        self.enclosure = None if best is None else best.objective


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during `solve`. `best` is the tightest `Optimum` certified by then, or None."""

    def __init__(self, message: str = "interrupted", *, best: Any = None) -> None:
        super().__init__(message)
        self.best = best


class Unsupported(SvmrefError):
    """A solver under test does not handle this kind of problem. The case is a counted skip."""


class NotConverged(SvmrefError):
    """A solver stopped before it reached its tolerance, and says so."""
