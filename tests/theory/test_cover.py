from fractions import Fraction as F
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from svmref.theory.cover import (
    clipped_distance,
    cover_errs,
    cover_path,
    cover_size_bound,
    cover_steps,
    margin_cover,
)
from tests.theory.samples import basis, inner, into_ball, proper, refuses, signs, tables


@given(tables(min_rows=2), proper, st.integers(1, 3))
def test_the_walk_reaches_a_centre_within_half_the_margin(table, gamma, R):
    u, *X = map(into_ball, table)
    X, gamma = [[R * a for a in x] for x in X], R * gamma
    path = cover_path(u, X, gamma, radius=R)
    distances = [sum((a - b) ** 2 for a, b in zip(u, h, strict=True)) for h in path]
    assert all(near <= far - gamma**2 / (4 * R**2) for far, near in pairwise(distances))
    assert len(path) - 1 <= cover_steps(gamma, radius=R)
    gap = max(abs(inner(u, x) - inner(path[-1], x)) for x in X)
    assert clipped_distance(u, path[-1], X, gamma) <= gap < gamma / 2


@given(tables(min_rows=2, max_rows=3), st.sampled_from([1, F(9, 10)]))
def test_the_cover_is_small_and_holds_every_walk(table, gamma):
    u, *X = map(into_ball, table)
    cover = margin_cover(X, gamma)
    assert cover_path(u, X, gamma)[-1] in cover
    assert len(cover) <= cover_size_bound(len(X), gamma)


@given(proper, st.integers(-8, 8), st.integers(-9, 9), signs)
def test_a_centre_errs_where_u_does_and_not_where_u_has_margin(gamma, quarters, twentieths, y):
    true = gamma * quarters / 4
    centre_errs = cover_errs(true + gamma * twentieths / 20, y, gamma)
    assert centre_errs or y * true > 0
    assert not centre_errs or y * true < gamma


def test_a_tie_must_step_again():
    assert cover_path([1], [[1]], F(1, 2)) == tuple((F(k, 4),) for k in range(5))
    assert cover_path([-1], [[3]], 3, radius=3)[1] == (F(-1, 2),)
    assert [cover_errs(score, 1, 3) for score in (1.25, 1.5, 2)] == [True, False, False]


def test_sizes():
    assert (cover_steps(F(2, 3)), cover_steps(F(7, 10)), cover_steps(1, radius=3)) == (9, 8, 36)
    assert (cover_size_bound(3, 1), cover_size_bound(3, 3, radius=3)) == (7**4, 7**4)
    assert margin_cover([[1]], 1) == {(F(k, 2),) for k in range(-4, 5)}
    assert len(margin_cover(basis(2), 1)) == 41
    assert [clipped_distance([u], [h], [[2]], 3) for u, h in [(5, -5), (1, -0.5)]] == [6, 3]


def test_hypotheses_and_limits():
    refuses("u must lie", cover_path, [1.5], [[1]], 1)
    refuses("X must lie", cover_path, [1], [[1.5]], 1)
    refuses("X must lie", margin_cover, [[1.5]], 1)
    refuses("steps.*100,000", cover_path, [1], [[1]], 1e-9)
    refuses("steps.*100,000", cover_size_bound, 1, 1e-9)
    # With k = 4, 19 independent points have 97,281 centres and 20 have 118,721.
    assert len(margin_cover([[0]] * 19, 1)) == 1
    refuses("centres.*100,000", margin_cover, [[0]] * 20, 1)
    # One point has 2k + 1 centres.
    assert len(margin_cover([[0]], F(2, 223))) == 1
    refuses("centres", margin_cover, [[0]], F(2, 224))


def test_the_centres_are_counted_exactly(monkeypatch):
    monkeypatch.setattr("svmref.theory.cover.MAX_COVER_CENTRES", 41)
    assert len(margin_cover(basis(2), 1)) == 41
    monkeypatch.setattr("svmref.theory.cover.MAX_COVER_CENTRES", 40)
    refuses("centres", margin_cover, basis(2), 1)
