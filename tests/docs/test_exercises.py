"""Each exercise runs alone and catches a mistake. Its solution runs with the rest of its page."""

import pytest

from tests.docs.pages import ROOT, name_of, run_page

FAST_DISTANCE = "(X * X).sum(1)[:, None] + (Z * Z).sum(1) - 2 * X @ Z.T"
MIDDLE = "(t[can_rise].max() + t[can_fall].min()) / 2"
MISTAKES = [
    (1, "-np.ones(len(X)), bounds", "np.zeros(len(X)), bounds", "it errs"),
    (2, "<= 0:", "< 0:", "perceptron/trace"),
    (3, "((X[:, None] - Z) ** 2).sum(2)", FAST_DISTANCE, "offset-1e8"),
    (4, "v[:d] @ v[:d] / 2", "v[:d] @ v[:d]", "C/2"),
    (5, "Q[i, i], 0, C)", "Q[i, i], 0, None)", "fail"),
    (6, "min(visited,", "min(visited[:-1] or visited,", "after"),
    (6, "min(visited,", "min(visited[-1:],", "after"),
    (7, ">= margin / 2]", "> margin / 2]", "too far"),
    (8, "set(text.split())", "text.split()", "cup"),
    (9, MIDDLE, "t[alpha > 0].mean()", "b is not"),
]


def exercise(number):
    [page] = (ROOT / "docs" / "course").glob(f"{number}-*.md")
    return page.read_text(encoding="utf-8").partition("## Exercise")[2], name_of(page)


@pytest.mark.parametrize(("number", "right", "wrong", "complaint"), MISTAKES)
def test_a_mistake_is_caught(number, right, wrong, complaint, tmp_path):
    text, name = exercise(number)
    assert text.count(right) == 1
    with pytest.raises(AssertionError, match=complaint):
        run_page(text.replace(right, wrong), name, tmp_path)
