"""Kernels on sets and on strings: inputs need not be vectors."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from svmref.kernels.expressions import Kernel
from svmref.kernels.pairs import Matrix, Pairs
from svmref.kernels.points import Domain


@dataclass(frozen=True)
class SetIntersection(Kernel):
    """|A ∩ B|: one feature for each element."""

    @property
    def domain(self) -> Domain:
        return "sets"

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        return pairs.table(lambda a, b: len(a & b))


@dataclass(frozen=True)
class Subsets(Kernel):
    """2^|A ∩ B|, the number of common subsets: one feature for each subset."""

    @property
    def domain(self) -> Domain:
        return "sets"

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        return pairs.table(lambda a, b: 1 << len(a & b))


@dataclass(frozen=True)
class Substrings(Kernel):
    """Σ_u count(u in s)·count(u in t) over all strings u of this length; overlaps count."""

    length: int

    def __post_init__(self) -> None:
        self._keep_count("length")

    @property
    def domain(self) -> Domain:
        return "strings"

    def counts(self, text: str) -> Counter[str]:
        """How often each substring of this length occurs in `text`."""
        return Counter(text[i : i + self.length] for i in range(len(text) - self.length + 1))

    def evaluate(self, pairs: Pairs[Matrix]) -> Matrix:
        counts = cache(self.counts)
        return pairs.table(lambda s, t: sum(n * counts(t)[u] for u, n in counts(s).items()))
