"""Fast float64 searches for large problems. Nothing here is trusted: the checker decides."""

from svmref.solvers.large.search import find

__all__ = ["find"]
