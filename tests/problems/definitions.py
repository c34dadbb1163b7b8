"""Each formulation's primal and dual as its docstring states them, in plain Fractions.

Nothing here reads a `Program`, so a wrong reduction shows.
"""

from fractions import Fraction as F

import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from svmref import NuClassification, NuRegression, OneClass, Regression
from tests.kernels import by_definition
from tests.verify.textbook import RATIONAL, rows_of


def exact(values):
    return [F(value) for value in np.asarray(values).tolist()]


def coefficients(problem, alpha):
    """The c in w = Σ c_i φ(x_i), before any division by r."""
    alpha = exact(alpha)
    if isinstance(problem, Regression | NuRegression):
        return [up - down for up, down in zip(alpha, alpha[problem.n :], strict=False)]
    signs = [1] * problem.n if isinstance(problem, OneClass) else problem.y.tolist()
    return [sign * a for sign, a in zip(signs, alpha, strict=True)]


def scores(problem, c):
    X = rows_of(problem)
    terms = [(weight, x) for weight, x in zip(c, X, strict=True) if weight]
    return [sum((w * by_definition.value(problem.kernel, z, x) for w, x in terms), F(0)) for z in X]


def dot(a, b):
    return sum((x * y for x, y in zip(a, b, strict=True)), F(0))


def primal(problem, squared_norm, g, b, width):
    """The objective of a w with these scores g. `width` is r or ε, where that is a variable."""
    costs, f = exact(problem.costs), [score + b for score in g]
    half = F(squared_norm) / 2
    if isinstance(problem, Regression):
        power = 2 if problem.loss.startswith("squared") else 1
        errors = (abs(y - each) for y, each in zip(exact(problem.y), f, strict=True))
        losses = [max(0, error - F(problem.epsilon)) ** power for error in errors]
        return half + (problem.bias == "penalized") * b**2 / 2 + dot(costs, losses)
    share = F(problem.nu) * sum(costs)
    if isinstance(problem, OneClass):
        return half + share * b + dot(costs, [max(0, -each) for each in f])
    pairs = list(zip(exact(problem.y), f, strict=True))
    if isinstance(problem, NuClassification):
        return half - share * width + dot(costs, [max(0, width - y * each) for y, each in pairs])
    return half + share * width + dot(costs, [max(0, abs(y - each) - width) for y, each in pairs])


def dual(problem, alpha):
    """The dual value of α, which is asserted to be feasible."""
    c, alpha, costs = coefficients(problem, alpha), exact(alpha), exact(problem.costs)
    by_term = costs * (len(alpha) // problem.n)
    squared = getattr(problem, "loss", "").startswith("squared")
    assert all(
        0 <= a <= C or (squared and C > 0 and a > 0) for a, C in zip(alpha, by_term, strict=True)
    )
    if not isinstance(problem, Regression):
        assert sum(alpha) == F(problem.nu) * sum(costs)
    if not isinstance(problem, OneClass) and getattr(problem, "bias", "free") == "free":
        assert sum(c) == 0
    value = -dot(c, scores(problem, c)) / 2
    if isinstance(problem, Regression | NuRegression):
        value += dot(c, exact(problem.y))
    if isinstance(problem, Regression):
        value -= F(problem.epsilon) * sum(alpha) + (problem.bias == "penalized") * sum(c) ** 2 / 2
        value -= squared * sum(a * a / (4 * C) for a, C in zip(alpha, by_term, strict=True) if C)
    return value


def width_of(certificate):
    """The r or ε of a certificate, whose two biases are b ± spread."""
    is_margin = isinstance(certificate.problem, NuClassification)
    return -certificate.spread if is_margin else max(certificate.spread, 0)


@st.composite
def problems(draw, kernels=RATIONAL, max_rows=8):
    """Small degenerate problems of the four kinds: repeats, ties, ε = 0, ν = 1, νn whole."""
    n, d = draw(st.integers(2, max_rows)), draw(st.integers(1, 2))
    each_row = lambda values: st.lists(values, min_size=n, max_size=n)  # noqa: E731
    entry = st.integers(-2, 2) | st.integers(-200, 200).map(lambda k: k / 70)
    pool = draw(st.lists(st.lists(entry, min_size=d, max_size=d), min_size=1, max_size=n))
    scale, offset = draw(st.sampled_from([(1, 0), (1, 0), (1e-4, 0), (1e4, 0), (1, 1e4)]))
    X = np.array(draw(each_row(st.sampled_from(pool)))) * float(scale) + offset
    X = draw(st.sampled_from([np.array, sparse.csr_array]))(X)
    cost = st.sampled_from([1.0, 0.1, 10.0, F(1, 3), 1e-6, 1e6])
    costs = draw(cost | each_row(cost | st.just(0)).map(lambda rest: [1, 2, *rest[2:]]))
    nu, kernel = draw(st.sampled_from([0.5, 1, 0.1, F(1, n), 0.75])), draw(st.sampled_from(kernels))
    kind = draw(st.sampled_from([Regression, OneClass, NuClassification, NuRegression]))
    if kind is OneClass:
        return OneClass(X, kernel=kernel, nu=nu, weights=costs)
    if kind is NuClassification:
        y = np.array([1, -1, *draw(each_row(st.sampled_from([1, -1])))[2:]])
        weights = np.array(exact(np.broadcast_to(np.array(costs, dtype=object), n)))
        largest = 2 * min(weights[y > 0].sum(), weights[y < 0].sum()) / weights.sum()
        return NuClassification(X, y, kernel=kernel, nu=F(nu) * largest, weights=costs)
    y = draw(each_row(entry) | each_row(st.just(5)))
    if kind is NuRegression:
        return NuRegression(X, y, kernel=kernel, nu=nu, C=costs)
    return Regression(
        X,
        y,
        kernel=kernel,
        C=costs,
        epsilon=draw(st.sampled_from([0.1, 0, 1, 10])),
        bias=draw(st.sampled_from(["free", "none", "penalized"])),
        loss=draw(st.sampled_from(["epsilon_insensitive", "squared_epsilon_insensitive"])),
    )
