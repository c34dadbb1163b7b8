"""The SVM's definitions in plain Fractions, sharing no code with the checker; and hard problems."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from svmref import Problem
from svmref.kernels import Gaussian, Linear, Polynomial
from tests.kernels import by_definition

RATIONAL = [Linear(), Linear(), Polynomial(2, 0.5, 1), Polynomial(3), 2 * Linear() + 1]
IRRATIONAL = [Gaussian(1), Gaussian(0.1), Gaussian(0.5) * Linear(), Gaussian(2) + Linear()]


def rows_of(problem):
    return (problem.X.toarray() if sparse.issparse(problem.X) else problem.X).tolist()


def costs_of(problem):
    return [c if c == math.inf else Fraction(c) for c in problem.costs.tolist()]


def scores(problem, alpha, Z=None):
    """Σ α_j y_j K(z, x_j)."""
    X, signed = (
        rows_of(problem),
        [Fraction(a) * int(y) for a, y in zip(alpha, problem.y, strict=True)],
    )
    terms = [(c, x) for c, x in zip(signed, X, strict=True) if c]
    return [sum(c * by_definition.value(problem.kernel, z, x) for c, x in terms) for z in Z or X]


def squared_norm(problem, alpha, g):
    return sum(Fraction(a) * int(y) * s for a, y, s in zip(alpha, problem.y, g, strict=True))


def loss(problem, g, b):
    total = Fraction(0)
    for cost, y, score in zip(costs_of(problem), problem.y.tolist(), g, strict=True):
        slack = max(0, 1 - y * (score + b))
        if slack and cost == math.inf:
            return math.inf
        total += slack and cost * slack ** (1 if problem.loss == "hinge" else 2)
    return total


def primal(problem, alpha, b, stretch=1):
    g = scores(problem, alpha)
    norm = squared_norm(problem, alpha, g) + (problem.bias == "penalized") * b**2
    return Fraction(stretch**2 * norm, 2) + loss(problem, [stretch * s for s in g], stretch * b)


def dual(problem, alpha):
    alpha = [Fraction(a) for a in alpha]
    balance = sum(a * int(y) for a, y in zip(alpha, problem.y, strict=True))
    norm = squared_norm(problem, alpha, scores(problem, alpha))
    value = sum(alpha) - Fraction(norm + (problem.bias == "penalized") * balance**2, 2)
    if problem.loss == "squared_hinge":
        pairs = zip(alpha, costs_of(problem), strict=True)
        value -= sum(a * a / (4 * c) for a, c in pairs if 0 < c < math.inf)
    return value


def kkt_violation(problem, alpha, b):
    worst = Fraction(0)
    rows = zip(
        map(Fraction, alpha),
        costs_of(problem),
        problem.y.tolist(),
        scores(problem, alpha),
        strict=True,
    )
    for a, cost, y, score in rows:
        if cost == 0:
            continue
        residual = y * (score + Fraction(b)) - 1
        if problem.loss == "squared_hinge" and cost < math.inf:
            residual += a / (2 * cost)
        if a > 0:
            worst = max(worst, residual)
        if a < cost or problem.loss == "squared_hinge":
            worst = max(worst, -residual)
    return worst


@st.composite
def degenerate_problems(draw, kernels=RATIONAL, max_rows=9, extreme=True):
    """Repeated, collinear and zero rows on a grid, at every scale, under every formulation."""
    d = draw(st.integers(1, 3))
    entry = st.integers(-2, 2) | st.integers(-200, 200).map(lambda n: n / 70)
    pool = draw(st.lists(st.lists(entry, min_size=d, max_size=d), min_size=1, max_size=max_rows))
    n = draw(st.integers(1, max_rows))
    each_row = lambda values: st.lists(st.sampled_from(values), min_size=n, max_size=n)  # noqa: E731
    X = np.array(draw(each_row(pool)), dtype=float) * np.c_[draw(each_row([1, 1, 1, 0, 2, -1]))]
    placings = [(1, 0), (1e-6, 0), (1e6, 0), (1, 1e6)] if extreme else [(1, 0)]
    scale, offset = draw(st.sampled_from(placings))
    costs = [1.0, 0.1, 10.0, Fraction(1, 3), math.inf] + [1e-6, 1e3, 1e9] * extreme
    return Problem(
        draw(st.sampled_from([np.array, np.array, sparse.csr_array]))(X * scale + offset),
        draw(each_row([1, -1])),
        kernel=draw(st.sampled_from(kernels)),
        C=draw(st.sampled_from(costs) | each_row([*costs, 0])),
        bias=draw(st.sampled_from(["free", "none", "penalized"])),
        loss=draw(st.sampled_from(["hinge", "squared_hinge"])),
    )


def grid_of_problems():
    """One lopsided sample under every formulation."""
    X, y = [[0, 1], [1, 0.5], [2, 2], [3, 1], [0.5, 3], [4, 4], [1, 0.5]], [-1, 1, -1, 1, -1, 1, -1]
    for C in (2, [0.25, math.inf, 3, 2, 0.5, 1, 0]):
        for bias in ("free", "none", "penalized"):
            for loss_name in ("hinge", "squared_hinge"):
                yield Problem(X, y, C=C, bias=bias, loss=loss_name)
