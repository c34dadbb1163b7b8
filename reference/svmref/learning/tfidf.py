"""Documents as sparse bags of words, weighted by tf-idf."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Self

import numpy as np
from scipy import sparse

from svmref.arithmetic.display import brief_repr
from svmref.errors import InputError
from svmref.theory.vectors import items


def words(document: str) -> list[str]:
    """The runs of letters, digits and combining marks, without regard to case."""
    folded = unicodedata.normalize("NFKC", document).casefold()
    if folded.isascii():
        return re.findall("[a-z0-9]+", folded)
    runs = groupby(folded, lambda letter: unicodedata.category(letter)[0] in "LNM")
    return ["".join(run) for is_word, run in runs if is_word]


@dataclass(frozen=True)
class TfIdf:
    """The words of N training documents, in order, and how many documents hold each."""

    vocabulary: tuple[str, ...]
    frequencies: tuple[int, ...]
    documents: int

    __repr__ = brief_repr

    @classmethod
    def fit(cls, documents: Iterable[str]) -> Self:
        """Count the document frequencies df(t)."""
        bags = _bags(documents)
        frequency = Counter(word for bag in bags for word in bag)
        if not frequency:
            raise InputError("the training documents hold no words")
        vocabulary = tuple(sorted(frequency))
        return cls(vocabulary, tuple(frequency[word] for word in vocabulary), len(bags))

    def transform(self, documents: Iterable[str]) -> sparse.csr_array:
        """One row per document: tf(t, x)·ln(N/df(t)), scaled to Euclidean norm 1.

        Words unseen in training are dropped, and a zero row stays zero.
        """
        column = {word: j for j, word in enumerate(self.vocabulary)}
        idf = [math.log(self.documents / df) for df in self.frequencies]
        values: list[float] = []
        columns: list[int] = []
        starts = [0]
        for bag in _bags(documents):
            known = sorted((column[word], tf) for word, tf in bag.items() if word in column)
            row = {j: tf * idf[j] for j, tf in known if idf[j]}
            norm = math.hypot(*row.values())
            values += (weight / norm for weight in row.values())
            columns += row
            starts.append(len(columns))
        return sparse.csr_array(
            (np.array(values), np.array(columns, np.int32), np.array(starts, np.int32)),
            shape=(len(starts) - 1, len(column)),
        )


def _bags(documents: Iterable[str]) -> list[Counter[str]]:
    texts = items(documents, "documents")
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"documents[{i}] must be a string, not {type(text).__name__}")
    return [Counter(words(text)) for text in texts]
