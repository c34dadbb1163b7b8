"""The exercises on separators, the perceptron, kernels, text and boosting."""

import math
from itertools import product

import numpy as np

from svmref.arithmetic.display import brief
from svmref.course.answers import Answer, attempt
from svmref.kernels import Gaussian, Linear, Polynomial
from svmref.learning.boosting import adaboost
from svmref.learning.perceptron import perceptron
from svmref.learning.separator import Separator
from svmref.learning.tfidf import TfIdf
from svmref.oracle.separability import separability

_ROUNDING = 1e-9  # far above what floats do to these small examples, and far below any slip


def grade_separator(separate: Answer) -> None:
    """Every labelling of five points, three of them on a line."""
    X = np.array([[0, 0], [1, 1], [2, 2], [0, 3], [3, 1]])
    for y in map(np.array, product([1, -1], repeat=len(X))):
        tried = attempt(separate, f"X = {X.tolist()} and y = {y.tolist()}", X, y)
        truth = separability(X, y)
        if tried.value is None:
            if truth:
                tried.reject(
                    f"it returns None, but a separator exists: w = {brief(truth.w)} and "
                    f"b = {brief(truth.b)}. May your w and b be negative?"
                )
            continue
        w, b = tried.plane(2)
        if errors := Separator(w, b).errors(X, y):
            advice = "A score of 0 is an error." if truth else "There is no separator: return None."
            tried.reject(f"w = {brief(w)} and b = {b:g} err on {errors} of the points. {advice}")


def grade_perceptron(train: Answer) -> None:
    """Runs that meet ties, that need the bias, and that never settle."""
    samples = [
        ([[2, 1], [0, 1], [1, -1]], [1, -1, 1]),
        ([[1], [2]], [-1, 1]),
        ([[1, 0, 2], [0, 1, -1], [3, 1, 1], [2, -2, 0], [1, 0, 2]], [1, -1, -1, 1, -1]),
    ]
    for (X, y), passes in product(samples, (1, 2, 5, 12)):
        example = f"X = {X}, y = {y} and passes = {passes}"
        tried = attempt(train, example, np.array(X, dtype=float), np.array(y), passes)
        w, b = tried.plane(len(X[0]))
        run = perceptron(X, y, bias=True, max_passes=passes, exact=False)
        if b != run.b or not np.array_equal(w, np.asarray(run.w)):
            stuck = "" if w.any() or b else " At w = 0 every score is a tie, which is a mistake."
            tried.reject(
                f"it ends at w = {brief(w)} and b = {b:g}. The rule updates on the rows "
                f"{brief(run.updates)}, and ends at w = {brief(run.w)} and b = {run.b:g}.{stuck}"
            )


def grade_kernels(gram: Answer) -> None:
    """All three kernels, with parameters that are not 1; then the Gaussian far from the origin."""
    X, Z = np.array([[1.0, 2], [0, -1], [3, 0.5]]), np.array([[3.0, 4], [-1, -2]])
    kernels = [Linear(), Polynomial(2), Polynomial(3, gamma=0.5, coef0=2), Gaussian(0.25)]
    cases = [(kernel, 0.0, "") for kernel in kernels]
    cases += [(Gaussian(0.25), 1e8, " Subtract the points before you square, or digits cancel.")]
    for kernel, offset, advice in cases:
        left, right = X + offset, Z + offset
        tried = attempt(gram, repr(kernel), kernel, left, right)
        given, truth = tried.numbers("the matrix", (len(X), len(Z))), kernel.gram(left, right)
        for i, j in np.argwhere(~np.isclose(given, truth, rtol=_ROUNDING, atol=0)):
            tried.reject(
                f"the entry of {left[i].tolist()} and {right[j].tolist()} is {given[i, j]:.10g}, "
                f"but should be {truth[i, j]:.10g}.{advice}"
            )


def grade_similarity(similarity: Answer) -> None:
    """Documents with repeated words, with unseen words, and with no weight at all."""
    training = ["the cup the cup the team", "the bank rate", "the team planet", "the rate cut"]
    documents = [*training, "cup cup cup team", "the zebra", "zebra team", ""]
    tfidf = TfIdf.fit(training)
    for a, b in product(documents, repeat=2):
        tried = attempt(similarity, f"{a!r} and {b!r} after training on {training}", training, a, b)
        x, z = tfidf.transform([a, b]).toarray()
        given = float(tried.numbers("the similarity", ()))
        if not math.isclose(given, x @ z, abs_tol=_ROUNDING):
            weights = {t: round(float(v), 3) for t, v in zip(tfidf.vocabulary, x, strict=True) if v}
            tried.reject(
                f"it gives {given:.10g}, but should give {x @ z:.10g}. The first document has the "
                f"weights {weights}. Does df count documents, and is each vector of length 1?"
            )


def grade_boosting(boost: Answer) -> None:
    """Three voters that each miss other examples, so that one returns, and a copy of the third."""
    y = np.array([1, -1, 1, 1, -1, 1, -1])
    missed_by = np.array([1, 1, 1, 0, 0, 2, -1])
    votes = np.where(missed_by[:, None] == [0, 1, 2, 2], -1, 1) * y[:, None]
    for rounds in range(1, 6):
        example = f"votes = {votes.tolist()}, y = {y.tolist()} and rounds = {rounds}"
        tried = attempt(boost, example, votes, y, rounds)
        given, vote = tried.numbers("the result", (4,)), adaboost(votes, y, rounds=rounds)
        if not np.allclose(given, vote.w, rtol=_ROUNDING):
            last = vote.rounds[-1]
            tried.reject(
                f"it gives {brief(given)}, but should give {brief(list(vote.w))}. The last round "
                f"picks the voter in column {last.hypothesis}, whose weighted error is "
                f"ε = {last.error}, and adds ln((1 − ε)/ε) to its coefficient."
            )
