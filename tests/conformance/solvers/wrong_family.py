"""Solvers of the other four formulations with one realistic fault each.

`family` is where the suite must catch it, in each of `parts`. `status` is what it must get there.
"""

import numpy as np
from scipy import sparse

from svmref import Candidate
from tests.conformance.solvers.family_design import Family

REGRESSIONS = ("regression", "nu_regression")
WITH_NU = ("one_class", "nu_classification", "nu_regression")


class Wrong(Family):
    parts = ("regression", *WITH_NU)
    status = "fail"


class LooseTolerance(Wrong):
    family = "rows"
    tol = 5e-3


class BiasIsRho(Wrong):
    family = "basic"

    def answer(self, problem, coefficients, b):
        return super().answer(problem, coefficients, -b)


class BiasFromAllSupportVectors(Wrong):
    family = "bias"

    def bias(self, group):
        support = (self.alpha > 0) & (self.group == group)
        return self.t[support].mean() if support.any() else super().bias(group)


class BiasFromBoundedVectors(Wrong):
    family = "bias"

    def bias_without_free_terms(self, terms):
        support = terms & (self.alpha > 0)
        return self.t[support].mean() if support.any() else super().bias_without_free_terms(terms)


class WrongSignWithoutFreeVectors(Wrong):
    family = "bias"

    def bias_without_free_terms(self, terms):
        return -super().bias_without_free_terms(terms)


class ZeroWeightLimitsBias(Wrong):
    family = "weights/zero"

    def bias_without_free_terms(self, terms):
        self.cap = np.where(self.cap == 0, 1, self.cap)
        return super().bias_without_free_terms(terms)


class IgnoresWeights(Wrong):
    family = "weights"

    def costs(self, problem):
        return np.full(problem.n, problem.costs.mean())


class ZeroWeightShiftsRows(Wrong):
    family = "weights/zero"

    def answer(self, problem, coefficients, b):
        kept = coefficients[problem.costs > 0]
        return Candidate(dual_coef=np.pad(kept, (0, problem.n - len(kept))), b=b)


class StopsOnFlatPair(Wrong):
    family, parts = "curvature", REGRESSIONS

    def update(self, i, j):
        return self.curvature(i, j) > 0 and super().update(i, j)


class DropsSmallCoefficients(Wrong):
    family = "scale"

    def answer(self, problem, coefficients, b):
        return super().answer(problem, coefficients * (abs(coefficients) > 1e-12), b)


class AddsRidge(Wrong):
    family = "scale"

    def training_gram(self, problem):
        return super().training_gram(problem) + 1e-12 * np.eye(problem.n)


class Float32Gram(Wrong):
    family = "precision"

    def training_gram(self, problem):
        return super().training_gram(problem).astype(np.float32).astype(float)


class DistanceCancels(Wrong):
    family = "precision"

    def distances(self, X, Z):
        return np.maximum((X * X).sum(axis=1)[:, None] + (Z * Z).sum(axis=1) - 2 * X @ Z.T, 0)


class IgnoresCoef0(Wrong):
    family = "polynomial"

    def polynomial(self, inner, degree, gamma, coef0):
        return super().polynomial(inner, degree, gamma, 0)


class ClampsNegativeBase(Wrong):
    family = "polynomial/negative"

    def polynomial(self, inner, degree, gamma, coef0):
        return np.maximum(gamma * inner + coef0, 0) ** degree


class LosesLastColumns(Wrong):
    family = "columns"

    def inner(self, X, Z):
        whole = X.shape[1] // 16 * 16 or None
        return super().inner(X[:, :whole], Z[:, :whole])


class KeepsLastRepeatedIndex(Wrong):
    family = "sparse"

    def dense(self, X):
        if not sparse.issparse(X):
            return super().dense(X)
        table = np.zeros(X.shape)
        table[np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), X.indices] = X.data
        return table


class StaleCacheRow(Wrong):
    family = "rows"

    def training_gram(self, problem):
        K = super().training_gram(problem)
        slots = np.arange(problem.n) % 256
        return K[np.ix_(slots, slots)]


class NeverUnshrinks(Wrong):
    family = "shrinking"
    shrink_every = 1000

    def unshrink(self):
        self.rebuild_gradient()
        return False


class SilentCapOnSteps(Wrong):
    family = "slow"
    max_steps = 10_000

    def out_of_steps(self):
        self.rebuild_gradient()


class StopsOnSmallStep(Wrong):
    family = "slow"

    def update(self, i, j):
        return super().update(i, j) and self.step > 1e-4 * self.cap[i]


class DropsRelativelySmallCoefficients(Wrong):
    family = "small-alpha"

    def answer(self, problem, coefficients, b):
        return super().answer(problem, coefficients * (abs(coefficients) > 1e-8 * self.cap[0]), b)


class RoundsNearlyWholeSum(Wrong):
    family, parts = "nu/just", ("one_class", "nu_regression")

    def total(self, problem, group):
        return round(super().total(problem, group), 5)


class ClampsSmallNu(Wrong):
    family, parts = "small-alpha", ("one_class", "nu_regression")

    def total(self, problem, group):
        return super().total(problem, group) * max(1e-6 / problem.nu, 1)


class KeepsLastGram(Wrong):
    family = "state"
    last = np.zeros((0, 0))

    def training_gram(self, problem):
        if len(self.last) != problem.n:
            self.last = super().training_gram(problem)
        return self.last


class LosesLastBlockOfBatch(Wrong):
    family = "relation/batch"

    def scores(self, rows, coefficients):
        return super().scores(rows, coefficients) * (np.arange(len(rows)) < 1024)


class DividesCByN(Wrong):
    family, parts = "box", REGRESSIONS

    def costs(self, problem):
        return problem.costs / problem.n


class Float32Targets(Wrong):
    family, parts = "targets", REGRESSIONS

    def targets(self, problem):
        return problem.y.astype(np.float32).astype(float)


class ForgetsMeanOfTargets(Wrong):
    family, parts = "targets", REGRESSIONS

    def targets(self, problem):
        return problem.y - problem.y.mean()


class ToleranceGrowsWithTargets(Wrong):
    family, parts = "targets", REGRESSIONS

    def tolerance(self):
        return self.tol * max(1, self.goal.std())


class RaisesWithoutSupportVectors(Wrong):
    family, parts, status = "bias", REGRESSIONS, "error"

    def answer(self, problem, coefficients, b):
        if not coefficients.any():
            raise ValueError("the model is empty")
        return super().answer(problem, coefficients, b)


class DoublesEpsilon(Wrong):
    family, parts = "tube", ("regression",)

    def epsilon(self, problem):
        return 2 * problem.epsilon


class ZeroEpsilonIsTheDefault(Wrong):
    family, parts = "tube/epsilon-0", ("regression",)

    def epsilon(self, problem):
        return problem.epsilon or 0.1


class MeanWithoutSupportVectors(Wrong):
    family, parts = "bias", ("regression",)

    def bias(self, group):
        return super().bias(group) if self.alpha.any() else self.goal.mean()


class LosesTheRemainder(Wrong):
    family, parts = "nu/", WITH_NU

    def first_alpha(self, left, cap):
        return cap if left >= cap else 0


class CountsRowsNotWeights(Wrong):
    family, parts = "weights", WITH_NU

    def total(self, problem, group):
        return super().total(problem, group) * problem.costs.max() / problem.costs.mean()


class ClampsNu(Wrong):
    family, parts = "nu/one", ("one_class", "nu_regression")

    def total(self, problem, group):
        return super().total(problem, group) * min(problem.nu, 0.99) / problem.nu


class OptimisesOneGroup(Wrong):
    family, parts = "nu/", ("nu_classification", "nu_regression")

    def optimised_groups(self):
        return [0]


class MultipliersSumToOne(Wrong):
    family, parts = "basic", ("one_class",)

    def answer(self, problem, coefficients, b):
        return super().answer(problem, coefficients / coefficients.sum(), b / coefficients.sum())


class InfiniteOffset(Wrong):
    family, parts, status = "nu/one", ("one_class",), "error"

    def middle(self, floor, ceiling):
        return (floor + ceiling) / 2


class InfiniteMargin(InfiniteOffset):
    family, parts = "limit", ("nu_classification",)


class NoDivisionByR(Wrong):
    family, parts = "basic", ("nu_classification",)

    def divided(self, coefficients, r, b):
        return coefficients, b


class BiasNotDividedByR(Wrong):
    family, parts = "bias", ("nu_classification",)

    def divided(self, coefficients, r, b):
        return coefficients / r, b


class DividesByZero(Wrong):
    family, parts, status = "no-margin", ("nu_classification",), "error"

    def divided(self, coefficients, r, b):
        return coefficients / r, b / r


class TakesZeroMarginForOne(Wrong):
    family, parts = "no-margin", ("nu_classification",)

    def divided(self, coefficients, r, b):
        return super().divided(coefficients, r or 1, b)


class RefusesSmallMargin(Wrong):
    family, parts, status = "margin", ("nu_classification",), "error"

    def divided(self, coefficients, r, b):
        return super().divided(coefficients, r * (r > 0.05), b)


class RefusesLargestNu(Wrong):
    family, parts, status = "limit", ("nu_classification",), "error"

    def total(self, problem, group):
        if super().total(problem, group) >= self.cap[self.group == group].sum():
            raise ValueError("specified nu is infeasible")
        return super().total(problem, group)


class SharesNuByClassSize(Wrong):
    family, parts = "labels", ("nu_classification",)

    def total(self, problem, group):
        return problem.nu * self.cap[self.group == group].sum()


class BiasFromOneEdge(Wrong):
    family, parts = "bias", ("nu_regression",)

    def tube_centre(self):
        return self.bias(0)


class LeavesCOutOfTheSum(Wrong):
    family, parts = "box", ("nu_regression",)

    def total(self, problem, group):
        return problem.nu * problem.n / 2
