from fractions import Fraction as F
from itertools import combinations
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmref.errors import Undecided
from svmref.learning import min_error
from svmref.learning.min_error import minimize_errors, vertex_cover_sample
from tests.theory.samples import XOR, assert_frozen, refuses, samples

few = settings(max_examples=settings.default.max_examples // 2)


@few
@given(st.sets(st.sampled_from(list(combinations(range(4), 2)))), st.booleans())
def test_fewest_errors_is_the_smallest_vertex_cover(edges, bias):
    subsets = (set(chosen) for k in range(5) for chosen in combinations(range(4), k))
    cover = next(chosen for chosen in subsets if all(chosen & set(edge) for edge in edges))
    X, y = vertex_cover_sample(4, sorted(edges))
    best = minimize_errors(X, y, bias=bias)
    assert len(best.wrong) == best.separator.errors(X, y) == len(cover)
    assert all(set(conflict) & set(best.wrong) for conflict in best.conflicts)


@few
@given(samples(max_rows=8, max_columns=1))
def test_on_a_line_it_matches_every_threshold(sample):
    X, y = sample
    cuts = [(side, t + 0.5) for side in (1, -1) for t in range(-4, 4)]
    fewest = min(sum(b * s * (x - t) < 0 for (x,), b in zip(X, y, strict=True)) for s, t in cuts)
    best = minimize_errors(X, y)
    assert len(best.wrong) == fewest
    assert best.wrong == tuple(i for i, x in enumerate(X) if best.separator.errs(x, y[i]))


def test_by_hand():
    assert minimize_errors(*XOR).conflicts == ((0, 1, 2, 3),)
    hopeless = minimize_errors([[0, 0]], [1], bias=False)
    assert (hopeless.wrong, hopeless.separator.w) == ((0,), (0, 0))
    assert vertex_cover_sample(2, [(0, 1)]) == (((1, 0), (0, 1), (F(1, 2), F(1, 2))), (-1, -1, 1))
    assert vertex_cover_sample(1, []) == (((1,),), (-1,))


def test_a_failure_of_highs_is_inconclusive(monkeypatch):
    failure = SimpleNamespace(success=False, x=[1] * 4, message="stopped")
    monkeypatch.setattr(min_error, "milp", lambda *_, **__: failure)
    with pytest.raises(Undecided, match="stopped"):
        minimize_errors(*XOR)


def test_hypotheses_and_limits():
    for edge in [(0, 0), (0, 3), (0,), (0, 1, 1), (-1, 0)]:
        refuses(r"vertices of 0\.\.2,", vertex_cover_sample, 3, [edge])
    refuses("vertices must", vertex_cover_sample, 0, [])
    refuses("limit is 30", minimize_errors, [[1]] * 31, [1] * 31)


def test_results_are_immutable():
    assert_frozen(minimize_errors([[1]], [1]))
