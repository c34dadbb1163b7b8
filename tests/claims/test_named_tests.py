"""The tests that the ledger names for a claim really run the functions that it names."""

import inspect
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import is_hypothesis_test

from svmref.claims import claims, errata
from svmref.claims.ledger import resolve

WATCHED_EXAMPLES = 6  # of each property; its own run tries the others


class Enough(BaseException):
    """Ends a property early. Hypothesis would take an Exception for a failure."""


def code_of(name):
    """The code of a function, or that of every method of a class."""
    subject = resolve(name)
    members = vars(subject).values() if inspect.isclass(subject) else [subject]
    functions = (inspect.unwrap(getattr(member, "fget", member)) for member in members)
    return {function.__code__ for function in functions if inspect.isfunction(function)}


def first_parameters(test):
    arguments = {}
    for mark in getattr(test, "pytestmark", ()):
        names, (values, *_) = mark.args
        names, values = ([names], [values]) if isinstance(names, str) else (names, values)
        arguments |= zip(names, getattr(values, "values", values), strict=True)  # or a pytest.param
    return arguments


@cache
def code_run_by(test_id):
    file, name = test_id.split("::")
    test = getattr(import_module(file.removesuffix(".py").replace("/", ".")), name)
    body = test.hypothesis.inner_test if is_hypothesis_test(test) else test
    seen, examples = set(), count(1)

    def watched(*arguments, **options):
        earlier = sys.gettrace()
        sys.settrace(lambda frame, *_: seen.add(frame.f_code))
        try:
            body(*arguments, **options)
        finally:
            sys.settrace(earlier)
        if next(examples) == WATCHED_EXAMPLES:
            raise Enough

    if body is test:
        watched(**first_parameters(test))
    else:
        with patch.object(test.hypothesis, "inner_test", watched), suppress(Enough):
            test(**first_parameters(test))
    return seen


def pairs_that_run(functions, tests):
    return {(f, test) for f in functions for test in tests if code_of(f) & code_run_by(test)}


@pytest.mark.parametrize("entry", claims() + errata(), ids=lambda entry: entry.id)
def test_each_named_function_is_run_and_each_named_test_runs_one(entry):
    pairs = pairs_that_run(entry.functions, entry.tests)
    assert set(entry.functions) - {function for function, _ in pairs} == set()
    assert set(entry.tests) - {test for _, test in pairs} == set()


def test_a_test_of_something_else_is_noticed():
    test = "tests/learning/test_svm.py::test_only_the_support_vectors_matter"
    functions = ["svmref.theory.kkt.kkt_residuals", "svmref.learning.svm.exact_svm"]
    assert pairs_that_run(functions, [test]) == {(functions[1], test)}
