"""What `check` says of an SMO solver that computes in float32, healthy and damaged.

Run: python benchmarks/float32.py [two-class tables, with the label last]
 or: python benchmarks/float32.py --linear
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from svmref import Candidate, Problem, check
from svmref.formats import read_data
from svmref.kernels import Gaussian

BIAS_ERRORS = {1: 0.02, 10: 0.1}
"""For each C."""


def data_sets(paths: list[str]) -> Iterator[tuple[str, Any, Any]]:
    """The files, standardised; without any, two noisy synthetic sets."""
    for path in paths:
        data = read_data(path, label="last")
        yield Path(path).stem, scale(data.X), data.labels == data.labels[0]
    for n, d in () if paths else ((3000, 20), (20_000, 8)):
        X = np.random.default_rng(0).normal(size=(n, d + 1))
        yield "synthetic", X[:, :d], X[:, 0] + X[:, 1] * X[:, 2] + X[:, d] / 2 > 0


def gram(A: Any, B: Any) -> Any:
    """The Gaussian kernel with gamma = 1/d, by ‖a‖² + ‖b‖² − 2⟨a, b⟩."""
    return np.exp((2 * A @ B.T - (A * A).sum(axis=1)[:, None] - (B * B).sum(axis=1)) / A.shape[1])


def smo(
    row: Callable[[Any], Any], diagonal: Any, y: Any, C: int, tols: list[float]
) -> Iterator[tuple[Any, Any]]:
    """At each of the falling tols: the coefficients c, and y − Kc as it was updated in steps."""
    c, errors, low, high = 0 * y, y.copy(), np.minimum(C * y, 0), np.maximum(C * y, 0)
    for tol in tols:
        while True:
            i = np.argmax(np.where(c < high, errors, -np.inf))
            gains = np.maximum(errors[i] - errors, 0) * (c > low)
            if gains.max() < tol:
                break
            curvatures = np.maximum(diagonal[i] + diagonal - 2 * row(i), 1e-6)
            j = np.argmax(gains**2 / curvatures)
            up, down = high[i] - c[i], c[j] - low[j]
            step = min(gains[j] / curvatures[j], up, down)
            c[i] = high[i] if step == up else c[i] + step
            c[j] = low[j] if step == down else c[j] - step
            errors -= step * (row(i) - row(j))
        yield c.copy(), errors.copy()


def answers(X: Any, y: Any, C: int) -> tuple[list[Candidate], list[Candidate]]:
    """Healthy, with b by the gradient, BLAS and sequential sums; and b too high, too low, early."""
    row = cache(lambda i: gram(X[[i]], X)[0])
    (early, early_errors), (c, errors) = smo(row, np.ones_like(y), y, C, [0.5, 1e-3])
    free, early_free = ((each != 0) & (abs(each) < C) for each in (c, early))
    support = np.append(np.flatnonzero(c > 0), np.flatnonzero(c < 0))
    K, b = gram(X[free], X[support]), errors[free].mean()
    sums = (K @ c[support], np.cumsum(K * c[support], axis=1)[:, -1])
    healthy = [b, *((y[free] - each).mean() for each in sums)]
    damaged = [(c, b + BIAS_ERRORS[C]), (c, b - BIAS_ERRORS[C])]
    damaged.append((early, early_errors[early_free].mean()))
    return (
        [Candidate(dual_coef=c, b=each) for each in healthy],
        [Candidate(dual_coef=each, b=bias) for each, bias in damaged],
    )


def cost_of_a_pass(problem: Problem, answer: Candidate, C: int) -> float:
    """The CPU time of `check` over that of `decision_function`; the best of seven runs each."""
    fitted = SVC(C=C, gamma="auto").fit(problem.X, problem.y)
    seconds = []
    for _ in range(7):
        start = time.process_time()
        check(problem, answer, precision="float32")
        middle = time.process_time()
        fitted.decision_function(problem.X)
        seconds.append((middle - start, time.process_time() - middle))
    ours, theirs = np.min(seconds, axis=0)
    return float(ours / theirs)


def linear_statuses(seed: int, C: int) -> list[str]:
    """On 60 noisy points in the plane, where SMO zigzags: healthy, and with b too high by 0.1."""
    points = np.random.default_rng(seed).normal(size=(60, 3)).astype(np.float32)
    X, y = points[:, :2], np.sign(points[:, 0] + points[:, 2])
    K = X @ X.T
    [(c, errors)] = smo(K.__getitem__, K.diagonal(), y, C, [1e-3])
    free = (c != 0) & (abs(c) < C)
    candidates = [
        Candidate(dual_coef=c, b=errors[free].mean() + off) for off in (0, 0.1) if free.any()
    ]
    return [check(Problem(X, y, C=C), each, precision="float32").status for each in candidates]


def linear_main() -> int:
    """Print counts for 500 problems at each C. Exits with 1 if a healthy answer fails."""
    is_wrong = False
    for C in (1, 10, 100):
        pairs = filter(None, (linear_statuses(seed, C) for seed in range(500)))
        healthy, damaged = map(Counter, zip(*pairs, strict=True))
        print(f"C = {C}: healthy {dict(healthy)}, damaged {dict(damaged)}", flush=True)
        is_wrong |= "fail" in healthy
    return int(is_wrong)


def main(paths: list[str]) -> int:
    """Print a table. Exits with 1 if a healthy answer fails, or a damaged one does not."""
    print("| Data | Rows | C | Healthy pass | Damaged fail | A | Cost |\n" + "|---" * 7 + "|")
    is_wrong = False
    for name, points, labels in data_sets(paths):
        X, y = points.astype(np.float32), np.where(labels, 1, -1).astype(np.float32)
        for C in BIAS_ERRORS:
            problem, both = Problem(X, y, kernel=Gaussian(1 / X.shape[1]), C=C), answers(X, y, C)
            healthy, damaged = ([check(problem, a, precision="float32") for a in k] for k in both)
            caught = sum(verdict.status == "fail" for verdict in damaged)
            is_wrong |= caught < 3 or any(verdict.status == "fail" for verdict in healthy)
            counts = f"{sum(map(bool, healthy))} of 3 | {caught} of 3"
            figures = f"{damaged[0].allowance:.0e} | {cost_of_a_pass(problem, both[0][0], C):.2f}"
            print(f"| {name} | {len(y):,} | {C} | {counts} | {figures} |", flush=True)
    return int(is_wrong)


if __name__ == "__main__":
    raise SystemExit(linear_main() if sys.argv[1:] == ["--linear"] else main(sys.argv[1:]))
