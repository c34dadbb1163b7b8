"""A certified `solve` of up to 30 rows, against plain `cvxopt.solvers.qp` on the same problems.

Run: python benchmarks/small.py
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import cvxopt
import numpy as np

from svmref import Problem, solve
from svmref.kernels import Gaussian, Kernel, Linear, Polynomial
from svmref.solvers.qp import dual_hessian

TARGET = 10.0
KERNELS = {"linear": Linear(), "cubic": Polynomial(3, 0.5, 1.0), "Gaussian": Gaussian(0.5)}
SIZES = {"2 to 30": range(2, 31), "30": range(30, 31)}


def problems(kernel: Kernel, sizes: range, count: int = 87) -> Iterator[Problem]:
    """Two overlapping clouds in 2 to 5 dimensions, with C from 0.1 to 100."""
    rng = np.random.default_rng(0)
    for i in range(count):
        n = sizes[i % len(sizes)]
        y = np.resize([1, -1], n)
        X = rng.normal(size=(n, 2 + i % 4)) + 0.5 * y[:, None]
        yield Problem(X, y, kernel=kernel, C=10.0 ** rng.integers(-1, 3))


def plain_cvxopt(problem: Problem) -> Callable[[], object]:
    """The call alone, at its default tolerances, with its matrices built beforehand."""
    n = problem.n
    G, h = np.vstack([-np.eye(n), np.eye(n)]), np.concatenate([np.zeros(n), problem.costs])
    arrays = (
        dual_hessian(problem.program),
        -np.ones(n),
        G,
        h,
        problem.y[None, :] * 1.0,
        np.zeros(1),
    )
    return partial(cvxopt.solvers.qp, *map(cvxopt.matrix, arrays), options={"show_progress": False})


def seconds(work: Callable[[], object]) -> float:
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    """Print the table, and return 1 if a ratio misses the target."""
    print("| Kernel | Rows | `solve` | cvxopt | Ratio |\n|---|---|---|---|---|")
    ratios = []
    for name, kernel in KERNELS.items():
        for rows, sizes in SIZES.items():
            pairs = [
                (seconds(partial(solve, problem)), seconds(plain_cvxopt(problem)))
                for problem in problems(kernel, sizes)
            ]
            ours, peer = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
            ratios.append(ours / peer)
            print(f"| {name} | {rows} | {ours:.1f} ms | {peer:.1f} ms | {ours / peer:.1f}× |")
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
