"""Estimators with a right solver and one fault around it, each with a case that must catch it."""

import copy

import numpy as np
from scipy import sparse
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM


def changed(base, method, change):
    """`base`, with change(self, result, Z) in place of a method's result."""

    def replacement(self, Z, *more, **options):
        return change(self, getattr(base, method)(self, Z, *more, **options), Z)

    return type("Wrong", (base,), {method: replacement})


def fed(base, method, prepare):
    """`base`, whose method gets prepare(its first argument)."""

    def replacement(self, X, *more, **options):
        return getattr(base, method)(self, prepare(X), *more, **options)

    return type("Wrong", (base,), {method: replacement})


def fitted_with(base, **parameters):
    """`base`, which fits with other parameters than it shows. Each is a function of (self, X)."""

    def fit(self, X, y=None, sample_weight=None):
        shown = {name: getattr(self, name) for name in parameters}
        self.set_params(**{name: value(self, X) for name, value in parameters.items()})
        return base.fit(self, X, y, sample_weight).set_params(**shown)

    return type("Wrong", (base,), {"fit": fit})


def of_classes(change):
    def scores(self, values, _):
        is_of_classes = values.ndim == 2 and self.decision_function_shape == "ovr"
        return change(values) if is_of_classes else values

    return changed(SVC, "decision_function", scores)


class UnsortedClasses(SVC):
    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        self.classes_ = np.asarray(y)[np.sort(np.unique(y, return_index=True)[1])]
        return self


class SquaredBalance(SVC):
    def _validate_targets(self, y):
        encoded = super()._validate_targets(y)
        if self.class_weight == "balanced":
            self.class_weight_ = self.class_weight_**2
        return encoded


class KeepsGamma(SVR):
    def fit(self, X, y, sample_weight=None):
        self.gamma = super().fit(X, y, sample_weight)._gamma
        return self


class LosesBias(SVC):
    def __setstate__(self, state):
        super().__setstate__(state)
        if state.get("_sparse"):
            self._intercept_ = 0 * self._intercept_


class RemembersC(NuSVR):
    def fit(self, X, y, sample_weight=None):
        shown, self.C = self.C, vars(self).setdefault("first_c", self.C)
        return super().fit(X, y, sample_weight).set_params(C=shown)


class SharesState(LinearSVC):
    def fit(self, X, y, sample_weight=None):
        SharesState.last = copy.copy(super().fit(X, y, sample_weight))
        return self

    def decision_function(self, X):
        return LinearSVC.decision_function(SharesState.last, X)


class ScalesWeights(SVR):
    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if sample_weight is not None:
            sample_weight *= self.C
        return self


class NormalisesWeights(OneClassSVM):
    def fit(self, X, y=None, sample_weight=None):
        weights = None if sample_weight is None else sample_weight / sample_weight.mean()
        return super().fit(X, y, weights)


class ReusesItsBuffer(SVR):
    def predict(self, X):
        values = super().predict(X)
        buffer = vars(self).setdefault("buffers", {}).setdefault(len(values), values)
        buffer[:] = values
        return buffer


class UnweightedScore(SVC):
    def score(self, X, y, sample_weight=None):
        return super().score(X, y)


class SwappedProbabilities(SVC):
    def predict_proba(self, X):
        return super().predict_proba(X)[:, ::-1]


class IgnoresBreakTies(SVC):
    def predict(self, X):
        return SVC.predict(copy.copy(self).set_params(break_ties=False), X)


def in_memory_order(X):
    return X.ravel("K").reshape(X.shape) if isinstance(X, np.ndarray) else X


def one_sparse_row_shifted(_, values, Z):
    return values + (sparse.issparse(Z) and Z.shape[0] == 1)


WRONG = {
    "svc/model": changed(SVC, "predict", lambda self, labels, _: 1 - labels),
    "svc/labels": UnsortedClasses,
    "svc/three-classes": of_classes(np.negative),
    "svc/four-classes-batches": of_classes(lambda scores: scores / np.abs(scores).max()),
    "svc/scores-of-pairs": changed(SVC, "decision_function", lambda _, v, Z: v[:, ::-1]),
    "svc/balanced": SquaredBalance,
    "svc/class-weight": fitted_with(SVC, class_weight=lambda *_: None),
    "svc/gamma-scale": fitted_with(SVC, gamma=lambda _, X: 1 / (X.shape[1] * X.std())),
    "svc/gamma-auto": fitted_with(SVC, gamma=lambda _, X: 1 / X.shape[0]),
    "svc/sparse-points": changed(SVC, "decision_function", one_sparse_row_shifted),
    "svc/saved": LosesBias,
    "svc/shapes": changed(SVC, "decision_function", lambda _, values, Z: values.squeeze()),
    "svc/definitions": UnweightedScore,
    "svc/probabilities": SwappedProbabilities,
    "svc/break-ties": IgnoresBreakTies,
    "svc/malformed-gram": fed(SVC, "predict", lambda Z: np.resize(Z, (len(Z), 24))),
    "svc/named-columns": fed(SVC, "predict", np.asarray),
    "nu-svc/malformed-parameters": fitted_with(NuSVC, nu=lambda self, _: min(self.nu, 0.3)),
    "nu-svc/malformed-points": fed(NuSVC, "predict", np.nan_to_num),
    "linear-svc/intercept-scaling": fitted_with(LinearSVC, intercept_scaling=lambda *_: 1),
    "linear-svc/independence": SharesState,
    "svr/refit": KeepsGamma,
    "svr/arguments-unchanged": ScalesWeights,
    "svr/batches": ReusesItsBuffer,
    "svr/dense-input": fed(SVR, "fit", in_memory_order),
    "svr/malformed-data": fed(SVR, "fit", np.nan_to_num),
    "nu-svr/set-params": RemembersC,
    "nu-svr/dense-points": fed(NuSVR, "predict", in_memory_order),
    "linear-svr/model": fitted_with(LinearSVR, epsilon=lambda self, _: 2 * self.epsilon),
    "one-class/model": changed(OneClassSVM, "predict", lambda _, labels, Z: -labels),
    "one-class/sample-weight": NormalisesWeights,
    "one-class/definitions": changed(OneClassSVM, "score_samples", lambda self, v, _: v - 1),
}
