"""Pegasos: stochastic subgradient descent for the linear SVM with hinge loss and no bias.

With λ = 1/(nC), the objective over nC is λ/2·‖w‖² + the mean loss. Step t looks at one row, and
moves against its subgradient at the rate 1/(λt).

It has no multipliers and no test for stopping, so its promise is a gap: run this file to hold it
to 1% of the optimal objective, on the cases that suit such a method.
"""

import numpy as np

from svmref import Candidate, Problem, Unsupported, run_suite
from svmref.kernels import Linear


def fit(problem: Problem, *, steps: int = 4000, seed: int = 0) -> Candidate:
    """The mean of w over the second half of the steps."""
    is_ours = (problem.kernel, problem.bias, problem.loss) == (Linear(), "none", "hinge")
    if not (is_ours and isinstance(problem.X, np.ndarray) and np.ndim(problem.C) == 0):
        raise Unsupported("only dense rows, one C, the linear kernel, hinge loss and no bias")
    rows, n = problem.X * problem.y[:, None], problem.n
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(n) for _ in range(-(-steps // n))])
    w, total = np.zeros(rows.shape[1]), np.zeros(rows.shape[1])
    for t, row in enumerate(rows[order], start=1):
        w = step(w, row, t, n * problem.C)
        if 2 * t > len(order):
            total += w
    return Candidate(w=total / (len(order) - len(order) // 2))


def step(w: np.ndarray, row: np.ndarray, t: int, nC: float) -> np.ndarray:
    """w shrinks at every step, and grows along y·x if that row's margin is below 1."""
    shrunk: np.ndarray = (1 - 1 / t) * w
    return shrunk + nC / t * row if row @ w < 1 else shrunk


if __name__ == "__main__":
    report = run_suite(fit, criterion="gap", tol=0.01, select="tag:gentle")
    print(report)
    raise SystemExit(0 if report.ok else 1)
