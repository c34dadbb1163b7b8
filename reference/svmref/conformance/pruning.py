"""Delete rows and columns from a failing input until none can go.

Hypothesis shrinks values well, but may keep a row or a column that only a joint change frees.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.conformance.case import KernelTask, PerceptronTask, Task
from svmref.problems.problem import Problem


def pruned(task: Task, is_wrong: Callable[[Task], bool]) -> Task:
    """A part of `task` that is still wrong, and is not without any one row or column of it."""
    while (smaller := next(filter(is_wrong, _one_less(task)), None)) is not None:
        task = smaller
    return task


def _one_less(task: Task) -> Iterator[Task]:
    """Every input with one row or one column less, in which both labels still carry weight."""
    if isinstance(task, KernelTask):
        yield from (replace(task, X=task.X[rows]) for rows in _all_but_one(len(task.X)))
        yield from (replace(task, Z=task.Z[rows]) for rows in _all_but_one(len(task.Z)))
        for columns in _all_but_one(task.X.shape[1]):
            yield replace(task, X=task.X[:, columns], Z=task.Z[:, columns])
    elif isinstance(task, PerceptronTask):
        for rows in _all_but_one(len(task.y)):
            if len(set(task.y[rows])) == 2:
                yield replace(task, X=task.X[rows], y=task.y[rows])
        yield from (replace(task, X=task.X[:, kept]) for kept in _all_but_one(task.X.shape[1]))
    elif isinstance(task, Problem):
        for rows in _all_but_one(task.n):
            if len(set(task.y[rows][task.costs[rows] > 0])) == 2:
                C = task.C[rows] if np.ndim(task.C) else task.C
                yield task.replace(X=task.X[rows], y=task.y[rows], C=C)
        yield from (task.replace(X=task.X[:, kept]) for kept in _all_but_one(task.X.shape[1]))


def _all_but_one(size: int) -> Iterator[Array]:
    return (np.delete(np.arange(size), gone) for gone in range(size) if size > 1)
