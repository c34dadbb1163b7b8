"""Small samples that several witnesses use."""

from typing import Any

from svmref.learning.svm import exact_svm

SQUARE = ((1, 1), (-1, -1), (1, -1), (-1, 1))
XOR = (1, 1, -1, -1)


def basis(n: int) -> tuple[tuple[int, ...], ...]:
    """e₁, …, e_n."""
    return tuple(tuple(int(i == j) for j in range(n)) for i in range(n))


def line(*values: Any) -> tuple[tuple[Any], ...]:
    """Numbers as points of dimension 1."""
    return tuple((value,) for value in values)


def weights_and_bias(X: Any, y: Any, **options: Any) -> tuple[Any, ...]:
    """(w₁, …, w_n, b) of the exact SVM."""
    separator = exact_svm(X, y, **options).separator
    return (*separator.w, separator.b)
