"""SVM solvers with one realistic fault each. `family` is where the suite must catch it."""

import numpy as np
from scipy import sparse

from svmref import Candidate, NotSeparable
from tests.conformance.solvers.designs import Descent, OneVersusOne, Smo


class BoxNotRespected(Smo):
    family = "box"

    def ends(self, i, j):
        end_i, end_j = super().ends(i, j)
        return end_i * 1.01, end_j


class HalvesC(Smo):
    family = "box"

    def costs(self, problem):
        return problem.costs / 2


class NearCIsC(Smo):
    family = "box/just-below"

    def finished(self, alpha):
        return np.where(alpha > self.C * (1 - 1e-8), self.C, alpha)


class LooseTolerance(Smo):
    family = "box"
    tol = 3e-3


class BiasFromAllSupportVectors(Smo):
    family = "bias"

    def bias(self):
        return self.t[self.alpha > 0].mean()


class BiasFromBoundedVectors(Smo):
    family = "bias"

    def bias_without_free_vectors(self):
        return self.t[self.alpha > 0].mean()


class BiasIgnoresIdleRows(Smo):
    family = "bias"

    def bias_without_free_vectors(self):
        floors, ceilings = self.limits(self.alpha > 0)
        return (floors.max() + ceilings.min()) / 2


class BiasIsRho(Smo):
    family = "bias"

    def bias(self):
        return -super().bias()


class StopsOnFlatPair(Smo):
    family = "curvature"

    def update(self, i, j):
        return self.curvature(i, j) > 0 and super().update(i, j)


class NegativeCurvatureStepsBack(Smo):
    family = "curvature/near"

    def ideal_step(self, i, j):
        curvature = self.curvature(i, j)
        return (self.t[i] - self.t[j]) / curvature if curvature else np.inf


class Deduplicates(Smo):
    family = "repeats"

    def costs(self, problem):
        _, first = np.unique(np.column_stack([self.X, self.y]), axis=0, return_index=True)
        return problem.costs * np.isin(np.arange(problem.n), first)


class DropsConstantColumns(Smo):
    family = "repeats"

    def training_gram(self, problem):
        X = self.X * (self.X.std(axis=0) > 0)
        return self.gram(problem.kernel, X, X)


class SignFollowsFirstLabel(Smo):
    family = "labels"

    def labels(self, problem):
        return super().labels(problem) * problem.y[0]


class BalancesClasses(Smo):
    family = "labels"

    def costs(self, problem):
        return problem.costs / (1 + self.y * self.y.mean())


class IgnoresCoef0(Smo):
    family = "polynomial"

    def polynomial(self, inner, degree, gamma, coef0):
        return (gamma * inner) ** degree


class CapsDegree(Smo):
    family = "polynomial"

    def polynomial(self, inner, degree, gamma, coef0):
        return super().polynomial(inner, degree & 7, gamma, coef0)


class PowerOfAbsoluteValue(Smo):
    family = "polynomial/negative"

    def polynomial(self, inner, degree, gamma, coef0):
        return np.abs(gamma * inner + coef0) ** degree


class ClampsExp(Smo):
    family = "gaussian/tail"

    def exp(self, exponents):
        return np.exp(np.maximum(exponents, -20))


class Float32Exp(Smo):
    family = "gaussian"

    def exp(self, exponents):
        return np.exp(exponents.astype(np.float32)).astype(float)


class AddsRidge(Smo):
    family = "scale"

    def training_gram(self, problem):
        return super().training_gram(problem) + 1e-12 * np.eye(problem.n)


class StopsOnSmallStep(Smo):
    family = "scale"

    def update(self, i, j):
        return super().update(i, j) and self.step > 1e-10


class AbsoluteBoundTest(Smo):
    family = "scale"

    def can_move(self):
        below, above = self.alpha < self.C - 1e-10, self.alpha > 1e-10
        return np.where(self.y > 0, below, above), np.where(self.y > 0, above, below)


class CapsC(Smo):
    family = "scale"

    def costs(self, problem):
        return np.minimum(problem.costs, 1e10)


class DropsSmallAlpha(Smo):
    family = "small-alpha"

    def finished(self, alpha):
        return alpha * (alpha > 1e-10)


class DropsRelativelySmallAlpha(Smo):
    family = "small-alpha"

    def finished(self, alpha):
        return alpha * (alpha > 1e-9 * alpha.max())


class PredictsWithoutSmallAlpha(Smo):
    family = "small-alpha"

    def scores(self, kernel, X, coefficients, Z):
        return super().scores(kernel, X, coefficients * (abs(coefficients) > 1e-8), Z)


class Float32Gram(Smo):
    family = "precision"

    def training_gram(self, problem):
        return super().training_gram(problem).astype(np.float32).astype(float)


class Float32Alpha(Smo):
    family = "precision"

    def finished(self, alpha):
        return np.minimum(alpha.astype(np.float32), self.C)


class Float32Input(Smo):
    family = "precision"

    def dense(self, X):
        return super().dense(X).astype(np.float32).astype(float)


class ExpandsDistances(Smo):
    family = "precision"

    def distances(self, X, Z):
        return np.maximum((X * X).sum(axis=1)[:, None] + (Z * Z).sum(axis=1) - 2 * X @ Z.T, 0)


class DropsColumnRemainder(Smo):
    family = "columns"

    def inner(self, X, Z):
        used = X.shape[1] // 1024 * 1024 or None
        return X[:, :used] @ Z[:, :used].T


class DropsColumnRemainderOfDistances(Smo):
    family = "columns"

    def distances(self, X, Z):
        used = X.shape[1] // 256 * 256 or None
        return super().distances(X[:, :used], Z[:, :used])


class SamplesRows(Smo):
    family = "rows/last"

    def costs(self, problem):
        return problem.costs * (np.arange(problem.n) < 2048)


class LastTileNotMirrored(Smo):
    family = "rows/all"

    def training_gram(self, problem):
        K, edge = super().training_gram(problem), problem.n // 128 * 128
        K[edge:, :edge] = 0
        return K


class CacheKeyOverflows(Smo):
    family = "rows/all"

    def row(self, i):
        return self.cache.setdefault(i % 256, self.K[i])

    def rebuild_gradient(self):
        """It trusts its running gradient, as solvers without shrinking do."""

    def shrink(self):
        pass


class KeepsLargestSupportVectors(Smo):
    family = "rows/all"

    def scores(self, kernel, X, coefficients, Z):
        kept = np.argsort(-abs(coefficients))[:512]
        return super().scores(kernel, X[kept], coefficients[kept], Z)


class EvictionLeavesStaleRow(CacheKeyOverflows):
    family = "slow/gaussian"

    def row(self, i):
        slots = self.cache.setdefault("slots", [])
        if i not in self.cache:  # the evicted row's entry still points at its old slot
            self.cache[i] = len(slots) % 100
            slots.append(i)
        slot = self.cache[i]
        return self.K[slots[slot + (len(slots) - 1 - slot) // 100 * 100]]

    def out_of_steps(self):
        pass


class NeverUnshrinks(Smo):
    family = "shrinking"
    shrink_every = 1000

    def unshrink(self):
        return False


class ShrinksOnlyWhatIsFarAndNeverUnshrinks(NeverUnshrinks):
    shrink_every = 100

    def shrink(self):
        floors, ceilings = self.limits(self.active)
        self.active = self.active[(floors >= ceilings.min() - 1) | (ceilings <= floors.max() + 1)]


class UnshrinksWithStaleGradient(Smo):
    family = "shrinking"
    shrink_every = 1000

    def rebuild_gradient(self):
        pass


class SilentCap(Smo):
    family = "slow/flat"
    max_steps = 10_000

    def out_of_steps(self):
        pass


class SilentHighCap(SilentCap):
    family = "termination/stall"
    max_steps = 30_000


class IgnoresWeights(Smo):
    family = "weights"

    def costs(self, problem):
        return np.full(problem.n, problem.costs.max())


class ClipsWithOneC(Smo):
    family = "weights"

    def ends(self, i, j):
        return self.C[i] * (self.y[i] > 0), self.C[i] * (self.y[j] < 0)


class ZeroWeightShiftsRows(Smo):
    family = "weights/zero"

    def finished(self, alpha):
        return np.concatenate([alpha[self.C > 0], alpha[self.C == 0]])


class LargeNumberForInfinity(Smo):
    family = "hard"

    def fit(self, problem):
        return super().fit(problem.replace(C=np.minimum(problem.costs, 1e10)))


class AnswersTheInseparable(LargeNumberForInfinity):
    family = "termination/contradiction"


class CallsNarrowMarginsInseparable(Smo):
    family = "hard"

    def fit(self, problem):
        answer = super().fit(problem.replace(C=np.minimum(problem.costs, 1e15)))
        if answer.alpha.max() > 1e8:
            raise NotSeparable("α diverges")
        return answer


class LastRepeatedIndexWins(Smo):
    family = "sparse"

    def dense(self, X):
        if not sparse.issparse(X):
            return super().dense(X)
        table = np.zeros(X.shape)
        table[np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), self.columns(X)] = X.data
        return table

    def columns(self, X):
        return X.indices


class ColumnIndexOverflows(LastRepeatedIndexWins):
    family = "sparse/width"

    def columns(self, X):
        return X.indices.astype(np.uint16)


class AssumesUnitDiagonal(Smo):
    family = "precomputed"

    def training_gram(self, problem):
        K = super().training_gram(problem)
        return K + np.diag(np.maximum(1 - K.diagonal(), 0))


class GramCachedByShape(Smo):
    family = "state/one-row"

    def training_gram(self, problem):
        grams = vars(self).setdefault("grams", {})
        key = (problem.kernel, self.X.shape, self.X[0].tobytes(), self.X[-1].tobytes())
        return grams.setdefault(key, super().training_gram(problem))


class LastBlockOfBatchLeftOut(Smo):
    family = "relation/batch"

    def scores(self, kernel, X, coefficients, Z):
        scores = super().scores(kernel, X, coefficients, Z)
        scores[len(Z) // 1024 * 1024 or len(Z) :] = 0
        return scores


class ClampsDistantScores(Smo):
    family = "relation/batch"

    def scores(self, kernel, X, coefficients, Z):
        return super().scores(kernel, X, coefficients, Z).clip(-50, 50)


class DecisionOmitsBias(Smo):
    family = "basic"

    def answer(self, problem, alpha, b):
        return Candidate(alpha=alpha, b=b, decision=super().answer(problem, alpha, 0).decision)


class SquaredHingeWithoutTheHalf(Descent):
    family = "squared-no-bias"

    def box(self, problem):
        ridge, cap = super().box(problem)
        return 2 * ridge, cap


class SquaredHingeKeepsTheCap(Descent):
    family = "squared-penalized"

    def box(self, problem):
        return super().box(problem)[0], problem.costs


class ScalesTheIntercept(Descent):
    family = "penalized"

    def constant(self, problem):
        return 10 * super().constant(problem)


class SkipsZeroRows(Descent):
    family = "no-bias"

    def visited(self, violators, curvatures):
        return violators[curvatures[violators] > 0]


class EmptyClassShiftsLabels(OneVersusOne):
    family = "multiclass"

    def named(self, task, classes, winners):
        return np.unique(task.labels)[winners]


class LabelsInOrderOfAppearance(OneVersusOne):
    family = "multiclass"

    def classes(self, task):
        return np.array(list(dict.fromkeys(task.labels[task.C > 0])))


class IgnoresClassWeights(OneVersusOne):
    family = "multiclass/class-weights"

    def pair_costs(self, task, rows):
        return task.C.mean()


class AddsScoresInsteadOfVotes(OneVersusOne):
    family = "multiclass"

    def vote(self, votes, a, b, scores):
        votes[:, a] -= scores
        votes[:, b] += scores
