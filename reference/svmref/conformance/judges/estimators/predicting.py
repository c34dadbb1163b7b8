"""Promises about a fitted estimator: a point's results depend on that point alone."""

import copy
import pickle
from collections.abc import Callable
from functools import partial
from typing import Any

import cloudpickle
import numpy as np
from scipy import sparse

from svmref.arithmetic.rationals import Array
from svmref.conformance.judges.estimators.bench import Bench, attempted, methods_of
from svmref.conformance.judges.estimators.forms import Form, dense_forms, frame, sparse_forms
from svmref.conformance.judges.estimators.observations import Breach, Observations
from svmref.errors import Unsupported

_LONG_BATCH = 2100
"""More rows than the usual blocks of 256, 1,024 or 2,048, and no multiple of them."""
_FAR = 40
"""A point so many times as far out, whose scores dwarf the others'."""


def batches(bench: Bench) -> Observations:
    """A point is scored alike alone, in any order, and in any company."""
    fitted, n = bench.fit(), len(bench.Z)
    copies = _LONG_BATCH // n + 1
    ways: dict[str, Callable[[Callable[[Any], Array]], Array]] = {
        "when it is called again": lambda call: call(bench.Z),
        "when each row is alone": lambda call: _row_by_row(call, bench.Z),
        "when the rows are reversed": lambda call: call(bench.Z[::-1].copy())[::-1],
        "beside a distant point": lambda call: call(np.vstack([bench.Z, _FAR * bench.Z[:1]]))[:n],
        "at the end of a long batch": lambda call: call(np.tile(bench.Z, (copies, 1)))[-n:],
        "once a later call has been made": lambda call: (call(bench.Z), call(bench.Z[::-1]))[0],
    }
    for when, way in ways.items():
        yield from bench.repeats(when, fitted, partial(_through, way, fitted))


def dense_points(bench: Bench) -> Observations:
    """Points may come in any form, unless that form is refused."""
    fitted = bench.fit()
    for form in dense_forms(bench.Z):
        yield from _in_form(bench, fitted, form)


def sparse_points(bench: Bench) -> Observations:
    """A sparse row means what the dense one does, also alone and when it is empty."""
    if (fitted := attempted(partial(bench.fit, X=sparse.csr_matrix(bench.X)))) is None:
        raise Unsupported("fit refuses sparse input")
    rows = partial(_row_by_row, Z=sparse.csr_matrix(bench.Z))
    alone = partial(_through, rows, fitted)
    yield from bench.repeats("when each sparse row is alone", fitted, alone)
    for estimator in (fitted, bench.fit()):
        for form in sparse_forms(bench.Z):
            yield from _in_form(bench, estimator, form)


def named_columns(bench: Bench) -> Observations:
    """An estimator that records its columns' names refuses them in another order, or sorts them."""
    try:
        fitted = attempted(partial(bench.fit, X=frame(bench.X)))
    except ImportError:
        raise Unsupported("pandas is not installed") from None
    if not hasattr(fitted, "feature_names_in_"):
        raise Unsupported("the estimator records no names of columns")
    reordered = frame(bench.Z).iloc[:, ::-1]
    yield from _in_form(bench, fitted, Form("a data frame with its columns reordered", reordered))


def saved(bench: Bench) -> Observations:
    """A model that was pickled or copied gives the same results, after a sparse fit too."""
    sparse_fit = attempted(partial(bench.fit, X=sparse.csr_matrix(bench.X)))
    for data, fitted in (("dense", bench.fit()), ("sparse", sparse_fit)):
        if fitted is None:
            continue
        twins = {
            "pickling": pickle.loads(cloudpickle.dumps(fitted)),
            "copying": copy.deepcopy(fitted),
        }
        for how, twin in twins.items():
            when = f"after {how} a model of {data} rows"
            yield from bench.repeats(when, fitted, partial(_at, twin, bench.Z))
            if data == "dense":
                yield bench.trained(when, twin)


def shapes(bench: Bench) -> Observations:
    """Results have a row for each point, and with many classes a column for each class or pair."""
    fitted, count = bench.fit(), len(np.unique(bench.y)) if bench.is_classifier else 1
    in_pairs = bench.task.parameters.get("decision_function_shape") == "ovo"
    columns = count * (count - 1) // 2 if in_pairs else count
    due = {"predict_proba": (count,), "predict_log_proba": (count,)}
    due |= {"decision_function": (columns,)} if count > 2 else {}
    for name in methods_of(fitted):
        for n in (len(bench.Z), 1):
            found, shape = np.shape(_at(fitted, bench.Z[:n], name)), (n, *due.get(name, ()))
            if found != shape:
                yield Breach("wrong shape", f"{name} returns the shape {found}, not {shape}")


def _in_form(bench: Bench, fitted: Any, form: Form) -> Observations:
    def ask(name: str) -> Any:
        return attempted(partial(_at, fitted, form.table, name))

    return bench.repeats(f"when Z is {form.name}", fitted, ask, form.precision)


def _at(estimator: Any, Z: Any, name: str) -> Any:
    return getattr(estimator, name)(Z)


def _through(way: Callable[[Callable[[Any], Array]], Array], estimator: Any, name: str) -> Array:
    return way(getattr(estimator, name))


def _row_by_row(call: Callable[[Any], Array], Z: Any) -> Array:
    return np.concatenate([np.array(call(Z[row : row + 1]), ndmin=1) for row in range(Z.shape[0])])
