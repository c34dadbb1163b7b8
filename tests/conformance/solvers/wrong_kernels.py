"""Kernel functions with one realistic fault each. `family` is where the suite must catch it."""

import numpy as np
from scipy import sparse

from tests.conformance.solvers.designs import Kernels


class Float32Inside(Kernels):
    family = "values"
    dtype = np.float32


class Coef0Outside(Kernels):
    family = "closure"

    def polynomial(self, inner, degree, gamma, coef0):
        return (gamma * inner) ** degree + coef0


class GammaOnCoef0Too(Kernels):
    family = "values"

    def polynomial(self, inner, degree, gamma, coef0):
        return (gamma * (inner + coef0)) ** degree


class ClampsNegativeBase(Kernels):
    family = "psd"

    def polynomial(self, inner, degree, gamma, coef0):
        return np.maximum(gamma * inner + coef0, 0) ** degree


class DistanceNotSquared(Kernels):
    family = "values"

    def distances(self, X, Z):
        return np.sqrt(super().distances(X, Z))


class ExpandsDistances(Kernels):
    family = "numerics/offset"

    def distances(self, X, Z):
        return (X * X).sum(axis=1)[:, None] + (Z * Z).sum(axis=1) - 2 * X @ Z.T


class NegativeDistances(ExpandsDistances):
    family = "numerics/near-twins"


class NormsOfTheWrongTable(Kernels):
    family = "symmetry"

    def distances(self, X, Z):
        return 2 * (X * X).sum(axis=1)[:, None] - 2 * X @ Z.T


class ExpByRepeatedSquaring(Kernels):
    family = "numerics"

    def exp(self, exponents):
        return np.maximum(1 + exponents / 2**20, 0) ** 2**20


class CutsOffExp(Kernels):
    family = "numerics"

    def exp(self, exponents):
        return np.exp(exponents) * (exponents > -20)


class GammaScaledByTheBatch(Kernels):
    family = "batch"

    def distances(self, X, Z):
        return super().distances(X, Z) / X.var()


class ZeroesTheDiagonalOfAnySquare(Kernels):
    family = "values/gaussian-square"

    def distances(self, X, Z):
        return super().distances(X, Z) * (1 - np.eye(len(X)) if X.shape == Z.shape else 1)


class DropsTileRemainder(Kernels):
    family = "tiles"

    def inner(self, X, Z):
        return super().inner(X, Z) * (np.arange(len(Z)) < (len(Z) // 1024 * 1024 or len(Z)))


class NormsFromStoredEntries(Kernels):
    family = "sparse/repeated"

    def __call__(self, kernel, X, Z):
        self.stored = X
        return super().__call__(kernel, X, Z)

    def distances(self, X, Z):
        stored = self.stored
        squares = sparse.csr_array((stored.data**2, stored.indices, stored.indptr), X.shape)
        return super().distances(X, Z) + (squares.toarray() - X * X).sum(axis=1)[:, None]
