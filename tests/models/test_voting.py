from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from svmref.models.multiclass import one_versus_rest, pair, possible_winners

CLASSES = np.arange(4)
PAIRS = list(combinations(CLASSES, 2))


@given(st.lists(st.sampled_from([-1.0, 0.0, 1.0]), min_size=6, max_size=6), st.booleans())
def test_whoever_has_most_votes_can_win_and_without_doubt_nobody_else(scores, zero_is_positive):
    votes = np.zeros(4)
    for (i, j), score in zip(PAIRS, scores, strict=True):
        votes[i if score > 0 or (score == 0 and zero_is_positive) else j] += 1
    splits, row = [pair(CLASSES, i, j) for i, j in PAIRS], np.array([scores])
    [winners] = possible_winners(splits, row, row, 4)
    assert winners[votes == votes.max()].all()
    assert 0 in scores or not winners[votes < votes.max()].any()


def test_against_the_rest_any_score_that_may_be_highest_can_win():
    scores = np.array([[-1, -0.5, -0.55, -2]])
    winners = possible_winners(one_versus_rest(CLASSES, 4), scores - 0.03, scores + 0.03, 4)
    assert winners.tolist() == [[False, True, True, False]]
