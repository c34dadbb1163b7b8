"""Perceptrons with one realistic fault each. `family` is where the suite must catch it."""

import numpy as np
from scipy import sparse

from tests.conformance.solvers.designs import Perceptron


class TieIsNoMistake(Perceptron):
    family = "separates"

    def is_mistake(self, score, y):
        return y * score < 0


class TiePredictsNegative(Perceptron):
    family = "trace/ties"

    def is_mistake(self, score, y):
        return (score > 0) != (y > 0)


class UpdatesInsideTheMargin(Perceptron):
    family = "trace"

    def is_mistake(self, score, y):
        return y * score < 1


class ThresholdForZero(Perceptron):
    family = "trace/tiny"

    def is_mistake(self, score, y):
        return y * score <= 1e-12


class UpdatesAlways(Perceptron):
    family = "bound"

    def is_mistake(self, score, y):
        return True


class BiasPerFeature(Perceptron):
    family = "trace/bias-per-feature"

    def bias_step(self, task):
        return task.X.shape[1]


class SparseBiasDecays(Perceptron):
    family = "trace/sparse"

    def bias_step(self, task):
        return 0.01 if sparse.issparse(task.X) else 1


class NeverUpdatesBias(Perceptron):
    family = "separates"

    def bias_step(self, task):
        return 0


class OnePassShort(Perceptron):
    family = "trace/passes"

    def passes(self, task):
        return task.passes - 1


class CapsPasses(Perceptron):
    family = "trace/slow"

    def passes(self, task):
        return min(task.passes, 1000)


class Shuffles(Perceptron):
    family = "trace/passes"

    def order(self, examples):
        return [examples[i] for i in np.random.default_rng(self.epoch).permutation(len(examples))]


class DecayingStep(Perceptron):
    family = "trace/passes"

    def step(self, x):
        return x / (1 + self.epoch)


class Float32Weights(Perceptron):
    family = "trace/decimals"
    dtype = np.float32
