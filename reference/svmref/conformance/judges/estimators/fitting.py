"""Promises about `fit`: however it is called, the result is a right model of its arguments."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.conformance.judges.estimators.bench import Bench, attempted, methods_of
from svmref.conformance.judges.estimators.forms import dense_forms, sparse_forms
from svmref.conformance.judges.estimators.observations import Breach, Observations
from svmref.errors import Unsupported


def model(bench: Bench) -> Observations:
    """The model is optimal for its parameters, and its scores and labels follow from it."""
    yield bench.trained("as it is fitted", bench.fit())


def labels(bench: Bench) -> Observations:
    """Labels of any type and order are sorted into `classes_`, and `predict` returns them."""
    for name, y in _label_forms(bench.y):
        fitted, when = bench.fit(y=y), f"when the labels are {name}"
        due, found = np.unique(y).tolist(), np.asarray(fitted.classes_).tolist()
        if found != due:
            yield Breach("wrong classes_", f"{when}, classes_ is {found!r:.80}, not {due!r}")
            return
        yield bench.trained(when, fitted, y)


def dense_input(bench: Bench) -> Observations:
    """X, y and the weights may come in any form, unless that form is refused."""
    for name, table, precision in dense_forms(bench.X):
        if (fitted := attempted(partial(bench.fit, X=table))) is not None:
            yield bench.trained(f"when X is {name}", fitted, precision=precision)
    for argument, given in (("y", bench.y), ("weights", bench.task.weights)):
        for name, vector in () if given is None else _vector_forms(given):
            fit = partial(bench.fit, bench.new(), **{argument: vector})
            if (fitted := attempted(fit)) is not None:
                yield bench.trained(f"when {argument} is {name}", fitted)


def sparse_input(bench: Bench) -> Observations:
    """A sparse X means what the dense one does, unless it is refused."""
    fits = [(name, attempted(partial(bench.fit, X=X))) for name, X, _ in sparse_forms(bench.X)]
    if all(fitted is None for _, fitted in fits):
        raise Unsupported("fit refuses sparse input")
    for name, fitted in fits:
        if fitted is not None:
            yield bench.trained(f"when X is {name}", fitted)


def arguments_unchanged(bench: Bench) -> Observations:
    """Neither `fit` nor any later call writes to its arguments."""
    due = {"X": bench.X, "y": bench.y, "weights": bench.task.weights, "Z": bench.Z}
    given = {name: None if value is None else value.copy() for name, value in due.items()}
    fitted = bench.fit(X=given["X"], y=given["y"], weights=given["weights"])
    for name in methods_of(fitted):
        getattr(fitted, name)(given["Z"])
    for name, value in due.items():
        if not np.array_equal(given[name], value):  # type: ignore[arg-type]
            yield Breach("changed its input", f"the estimator wrote to {name}")


def refit(bench: Bench) -> Observations:
    """A second `fit` forgets the first, whose data had another scale, width, labels and weights."""
    for columns in (slice(None), slice(1, None)):
        X, y = 3 * bench.X[1:, columns] + 1, None if bench.y is None else _other_labels(bench)[1:]
        estimator = bench.fit(bench.new(), X=X, y=y, weights=None)
        for name in methods_of(estimator):
            getattr(estimator, name)(X)
        getattr(estimator, "coef_", None)
        yield bench.trained("when it had been fitted on other data before", bench.fit(estimator))
    if bench.task.weights is not None:
        weighted = bench.fit(weights=bench.task.weights[::-1] + 1)
        yield bench.trained("when it had been fitted with other weights", bench.fit(weighted))


def changed_parameters(bench: Bench) -> Observations:
    """`set_params` decides the next fit, and a clone made from `get_params` fits alike."""
    estimator, given = bench.fit(), bench.task.parameters
    changes = {key: given[key] / 4 for key in ("C", "nu", "gamma", "epsilon") if key in given}
    if not changes.keys() <= estimator.get_params().keys():
        raise Unsupported(f"get_params does not list {', '.join(changes)}")
    estimator.set_params(**changes)
    yield bench.trained("after set_params", bench.fit(estimator), **changes)
    clone = type(estimator)(**estimator.get_params(deep=False))
    yield bench.trained("as a clone", bench.fit(clone), **changes)


def independence(bench: Bench) -> Observations:
    """`fit` returns its own estimator, and fitting another leaves this one as it is."""
    estimator, data = bench.new(), [bench.X, *([] if bench.y is None else [bench.y])]
    if estimator.fit(*data) is not estimator:
        yield Breach("fit does not return self", "fit returned something else than its estimator")
    first = bench.fit()
    bench.fit(bench.new(), X=1 - 2 * bench.X)
    yield bench.trained("after another estimator was fitted", first)


def _label_forms(y: Array) -> Iterator[tuple[str, Array]]:
    """Some start by rising with the task's own labels 0, 1, …, and some by falling."""
    yield "words", np.array(["pear", "Plum", "apple", "fig"])[y]
    yield "words in an array of objects", np.array(["ab", "b", "a", "c"], dtype=object)[y]
    yield "integers with gaps", np.array([7, -3, 2, 300])[y]
    yield "integers beyond float32", np.array([2**24 + 1, 2**24, 2**31 + 1, 0])[y]
    yield "floats", np.array([-1.0, 1.0, 0.0, 5.0])[y]
    if y.max() == 1:
        yield "booleans", y == 0


def _vector_forms(vector: Array) -> Iterator[tuple[str, Any]]:
    """For a vector of whole numbers."""
    yield "a list", vector.tolist()
    yield "of int32", vector.astype(np.int32)
    yield "a strided view", np.repeat(vector, 2)[::2]
    yield "a column", vector[:, None].copy()


def _other_labels(bench: Bench) -> Array:
    """One class more, on every third row; or targets of another sign."""
    y: Array = bench.y
    return np.where(np.arange(len(y)) % 3, y[::-1], y.max() + 1) if bench.is_classifier else 2 - y
