"""A correct solver of the other four formulations, built as LIBSVM is, with a method for each step.

Unlike the example, it takes the most violating pair, shrinks, and averages b over the free terms.
"""

import numpy as np

from svmref import Candidate, NotConverged, Unsupported
from svmref.kernels import Precomputed
from tests.conformance.solvers.designs import Kernels


class Family(Kernels):
    """Terms with a sign, a goal, a cap and a group; t is the bias that each asks for."""

    tol = 1e-3
    max_steps = 60_000
    shrink_every = 50

    def regression(self, problem):
        if (problem.bias, problem.loss) != ("free", "epsilon_insensitive"):
            raise Unsupported("only LIBSVM's regression")
        self.pose_tube(problem, self.epsilon(problem), groups=[0, 0])
        self.alpha = 0 * self.cap
        self.optimise()
        return self.answer(problem, self.row_coefficients(), self.bias(0))

    def nu_regression(self, problem):
        self.pose_tube(problem, 0, groups=[0, 1])
        self.start(problem)
        self.optimise()
        return self.answer(problem, self.row_coefficients(), self.tube_centre())

    def one_class(self, problem):
        self.pose(problem, np.arange(problem.n), 1, 0, 0)
        self.start(problem)
        self.optimise()
        return self.answer(problem, self.row_coefficients(), self.bias(0))

    def nu_classification(self, problem):
        self.pose(problem, np.arange(problem.n), problem.y, 0, (1 - problem.y) // 2)
        self.start(problem)
        self.optimise()
        return self.answer(problem, *self.divided(self.row_coefficients(), *self.margin_and_bias()))

    def pose_tube(self, problem, epsilon, groups):
        rows, side = np.tile(np.arange(problem.n), 2), np.repeat([1, -1], problem.n)
        goal = self.targets(problem)[rows] - side * epsilon
        self.pose(problem, rows, side, goal, np.repeat(groups, problem.n))

    def pose(self, problem, rows, sign, goal, group):
        if not isinstance(problem.kernel, Precomputed):
            self.require_usual(problem.kernel)
        self.X, self.rows = self.dense(problem.X), rows
        self.K, self.cap = self.training_gram(problem), self.costs(problem)[rows]
        ones = np.ones(len(rows), dtype=self.dtype)
        self.sign, self.goal = (ones * np.asarray(v, dtype=self.dtype) for v in (sign, goal))
        self.group = group * ones.astype(int)

    def training_gram(self, problem):
        if isinstance(problem.kernel, Precomputed):
            return self.X
        return self.gram(problem.kernel, self.X, self.X)

    def costs(self, problem):
        return problem.costs.astype(self.dtype)

    def targets(self, problem):
        return problem.y.astype(self.dtype)

    def epsilon(self, problem):
        return float(problem.epsilon)

    def total(self, problem, group):
        """Σα of one group."""
        return float(problem.nu) * self.costs(problem).sum() / (self.group.max() + 1)

    def start(self, problem):
        self.alpha = 0 * self.cap
        for group in np.unique(self.group):
            left = self.total(problem, group)
            for k in np.flatnonzero(self.group == group):
                self.alpha[k] = self.first_alpha(left, self.cap[k])
                left -= self.alpha[k]

    def first_alpha(self, left, cap):
        return max(min(left, cap), 0)

    def optimise(self):
        self.active = np.ones(len(self.rows), dtype=bool)
        self.rebuild_gradient()
        for step in range(1, self.max_steps):
            violation, i, j = self.worst_pair()
            if violation <= self.tolerance():
                if not self.unshrink():
                    return
            elif not self.update(i, j):
                return
            elif step % min(self.shrink_every, len(self.rows)) == 0:
                self.shrink()
        self.out_of_steps()

    def out_of_steps(self):
        raise NotConverged("out of steps")

    def tolerance(self):
        return self.tol

    def can_move(self):
        below, above = self.alpha < self.cap, self.alpha > 0
        return np.where(self.sign > 0, below, above), np.where(self.sign > 0, above, below)

    def limits(self, terms):
        rise, fall = self.can_move()
        return np.where(rise & terms, self.t, -np.inf), np.where(fall & terms, self.t, np.inf)

    def optimised_groups(self):
        return range(self.group.max() + 1)

    def worst_pair(self):
        pairs = []
        for group in self.optimised_groups():
            floors, ceilings = self.limits(self.active & (self.group == group))
            i, j = floors.argmax(), ceilings.argmin()
            pairs.append((floors[i] - ceilings[j], i, j))
        return max(pairs)

    def shrink(self):
        for group in self.optimised_groups():
            floors, ceilings = self.limits(self.active & (self.group == group))
            settled = (floors < ceilings.min()) & (ceilings > floors.max())
            self.active &= ~(settled & (self.group == group))

    def unshrink(self):
        """Bring every term back with a fresh gradient; return whether there is more to do."""
        self.active[:] = True
        self.rebuild_gradient()
        return self.worst_pair()[0] > self.tolerance()

    def rebuild_gradient(self):
        self.t = self.goal - (self.K @ self.row_coefficients())[self.rows]

    def curvature(self, i, j):
        a, b = self.rows[[i, j]]
        return self.K[a, a] + self.K[b, b] - 2 * self.K[a, b]

    def update(self, i, j):
        """Take one step; return whether to go on."""
        alpha, sign, curvature = self.alpha, self.sign, self.curvature(i, j)
        end_i, end_j = self.cap[i] * (sign[i] > 0), self.cap[j] * (sign[j] < 0)
        room_i, room_j = abs(end_i - alpha[i]), abs(end_j - alpha[j])
        ideal = (self.t[i] - self.t[j]) / curvature if curvature > 0 else np.inf
        self.step = step = min(ideal, room_i, room_j)
        alpha[i] = end_i if step == room_i else alpha[i] + sign[i] * step
        alpha[j] = end_j if step == room_j else alpha[j] - sign[j] * step
        self.t -= step * (self.K[self.rows[i]] - self.K[self.rows[j]])[self.rows] * self.active
        return True

    def row_coefficients(self):
        return np.bincount(self.rows, self.sign * self.alpha).astype(self.dtype)

    def bias(self, group):
        terms = self.group == group
        free = terms & (self.alpha > 0) & (self.alpha < self.cap)
        return self.t[free].mean() if free.any() else self.bias_without_free_terms(terms)

    def bias_without_free_terms(self, terms):
        floors, ceilings = self.limits(terms)
        return self.middle(floors.max(), ceilings.min())

    def middle(self, floor, ceiling):
        return np.mean([end for end in (floor, ceiling) if np.isfinite(end)] or [0])

    def tube_centre(self):
        return (self.bias(0) + self.bias(1)) / 2

    def margin_and_bias(self):
        return (self.bias(1) - self.bias(0)) / 2, (self.bias(1) + self.bias(0)) / 2

    def divided(self, coefficients, r, b):
        """As little as a correct solver can do: an r that is only noise is divided by too."""
        if r == 0:
            raise ValueError("no margin")
        return coefficients / r, b / r

    def answer(self, problem, coefficients, b):
        X, kernel = self.X, problem.kernel

        def decision(Z):
            Z = self.dense(Z)
            rows = Z if isinstance(kernel, Precomputed) else self.gram(kernel, Z, X)
            return self.scores(rows, coefficients) + b

        return Candidate(dual_coef=coefficients, b=b, decision=decision)

    def scores(self, rows, coefficients):
        return rows @ coefficients


class Float32Family(Family):
    """Everything in float32. It aims below its promise, since its gradient drifts."""

    dtype = np.float32
    tol = 5e-4
