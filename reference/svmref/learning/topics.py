"""From raw text to topics: tf-idf vectors and certified linear SVMs, one topic against the rest."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmref.arithmetic.display import brief_repr
from svmref.arithmetic.rationals import Array, Number
from svmref.errors import InputError
from svmref.learning.tfidf import TfIdf
from svmref.oracle.optimum import Optimum
from svmref.oracle.solve import solve
from svmref.problems.problem import Problem
from svmref.theory.vectors import items


@dataclass(frozen=True, eq=False)
class TopicClassifier:
    """`optima[k]` tells `topics[k]` from the rest. Two topics need only the second one's."""

    tfidf: TfIdf
    topics: tuple[Any, ...]
    optima: tuple[Optimum, ...] = field(repr=False)

    __repr__ = brief_repr

    def scores(self, documents: Iterable[str]) -> Array:
        """One row per document, with each topic's decision value."""
        X = self.tfidf.transform(documents)
        columns = [optimum.decision_function(X) for optimum in self.optima]
        return np.column_stack(columns if columns[1:] else [-columns[0], *columns])

    def predict(self, documents: Iterable[str]) -> list[Any]:
        """The topic of highest score for each document; the first in order on a tie."""
        return [self.topics[k] for k in self.scores(documents).argmax(axis=1)]


def train_topics(
    documents: Iterable[str], labels: Iterable[Any], *, C: Number = 1, rtol: float = 1e-6
) -> TopicClassifier:
    """Fit tf-idf, then one SVM per topic, each certified to be within `rtol` of its optimum."""
    texts, given = items(documents, "documents"), items(labels, "labels")
    if len(texts) != len(given):
        raise InputError(f"there are {len(given)} labels for {len(texts)} documents")
    topics = _topics(given)
    tfidf = TfIdf.fit(texts)
    X = tfidf.transform(texts)
    optima = tuple(
        solve(Problem(X, [1 if label == topic else -1 for label in given], C=C), rtol=rtol)
        for topic in (topics[1:] if len(topics) == 2 else topics)
    )
    return TopicClassifier(tfidf, topics, optima)


def _topics(labels: tuple[Any, ...]) -> tuple[Any, ...]:
    try:
        topics = tuple(sorted(set(labels)))
    except TypeError as error:
        raise InputError(f"the labels cannot be put in order: {error}") from None
    if len(topics) < 2 or any(topic != topic for topic in topics):
        raise InputError("the labels must name at least two topics, and none may be NaN")
    return topics
