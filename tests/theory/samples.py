"""Small exact samples, built so that ties, duplicates and zero rows are common."""

from dataclasses import FrozenInstanceError, fields
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from svmref.errors import InputError

XOR = [(1, 1), (-1, -1), (1, -1), (-1, 1)], [1, 1, -1, -1]

signs = st.sampled_from([1, -1])
small = st.integers(-3, 3)
rationals = st.sampled_from(
    sorted({Fraction(p, q) for p in range(-4, 5) for q in (1, 2, 3)}, key=abs)
)
proper = st.integers(1, 19).map(lambda p: Fraction(p, 20))
costs = st.sampled_from([1, Fraction(1, 4), Fraction(2, 3), 10])


def inner(u, x):
    return sum(a * b for a, b in zip(u, x, strict=True))


def basis(n):
    return [[int(i == j) for j in range(n)] for i in range(n)]


def refuses(match, function, *arguments, **options):
    with pytest.raises(InputError, match=match):
        function(*arguments, **options)


def assert_frozen(*values):
    for value in values:
        with pytest.raises(FrozenInstanceError):
            setattr(value, fields(value)[0].name, None)


@st.composite
def tables(draw, entries=small, min_rows=1, max_rows=6, max_columns=3):
    row = st.tuples(*[entries] * draw(st.integers(1, max_columns)))
    return draw(st.lists(row, min_size=min_rows, max_size=max_rows))


@st.composite
def samples(draw, **options):
    X = draw(tables(**options))
    return X, [draw(signs) for _ in X]


def with_both_labels(sample):
    X, y = sample
    return X, [1, -1, *y[2:]]


@st.composite
def separable(draw, bias=False, **options):
    """(X, y, u, β) with y·(⟨u, x⟩ + β) > 0. A point on the plane is moved off it along u."""
    u, *X = draw(tables(min_rows=2, **options))
    u = u if any(u) else (1, *u[1:])
    beta = draw(small) if bias else 0
    X = [x if inner(u, x) + beta else tuple(a + b for a, b in zip(x, u, strict=True)) for x in X]
    return X, [1 if inner(u, x) + beta > 0 else -1 for x in X], u, beta


def into_ball(x):
    """x scaled, if need be, to lie in the unit ball."""
    return tuple(Fraction(a) / max(1, sum(map(abs, x))) for a in x)
