"""Whose fault it is when `support_` does not fit the rows: the estimator's, or the caller's.

`support_` counts the rows as `fit` saw them. The same rows in another order pose the same problem,
and look like wrong row numbers. Fitting a copy on the rows as given tells the two apart.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array
from svmref.judge.verdict import Verdict
from svmref.models.estimators.attributes import Support, attribute, support_of
from svmref.models.estimators.calls import in_doubles, on_a_copy
from svmref.models.estimators.parameters import has
from svmref.models.model import Standard, inconclusive
from svmref.models.tables import differing_rows, same_entries
from svmref.models.training import TrainingData
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation

_CONDITION = "row order"
_ADVICE = "pass the rows in the order in which fit saw them"
_CLEARLY = 10
"""Two fits agree up to order if sorting their coefficients brings them so many times closer."""


@dataclass(frozen=True, eq=False)
class RowOrder:
    """The evidence about one estimator. Each piece is gathered once, when a verdict needs it."""

    estimator: Any
    data: TrainingData
    is_vouched_for: bool

    def review(
        self,
        pose: Callable[[], Formulation],
        support: Support,
        b: float,
        verdict: Verdict,
        standard: Standard,
    ) -> Verdict:
        """The verdict on the machine with this support, once the order of rows is allowed for."""
        if support.rows is None or verdict.condition in ("finite", "feasibility"):
            return verdict
        if support.vectors is not None and self.names_its_vectors(support, self.data):
            return verdict
        if support.vectors is not None and verdict.status != "fail":
            detail = "support_vectors_ are not the rows that support_ names"
            verdict = Verdict(
                status="fail", criterion=verdict.criterion, condition="support", detail=detail
            )
        if verdict.status != "fail":
            return verdict
        if self._skips_weightless_rows:
            return replace(verdict, cause="support_ counts only the rows whose weight is not 0")
        if self.is_vouched_for or not self._may_be_reordered:
            return verdict
        if support.vectors is None:
            why = f"the coefficients suit the rows in another order; {_ADVICE}"
            return inconclusive(verdict, _CONDITION, why)
        by_value = Candidate(support_vectors=support.vectors, dual_coef=support.coefficients, b=b)
        return self._without_row_numbers(standard.check(pose(), by_value))

    @staticmethod
    def names_its_vectors(support: Support, data: TrainingData) -> bool:
        """Whether the stored vectors are the rows that `support_` names, to float32's digits."""
        if support.rows is None or not np.isin(support.rows, np.arange(len(data.y))).all():
            return False
        vectors, rows = support.vectors, data.X[support.rows]
        return vectors is None or not differing_rows(vectors, rows, np.float32).any()

    def _without_row_numbers(self, verdict: Verdict) -> Verdict:
        """`verdict` is on the support vectors alone, which no order changes."""
        if verdict:
            detail = (
                "the support vectors pass, but they are not the rows that support_ names: "
                f"{_ADVICE}. If this is that order, support_ is wrong"
            )
            return replace(verdict, status="inconclusive", condition=_CONDITION, detail=detail)
        if verdict.condition == "support" and not self._names_most_vectors:
            why = "X and y may not be what fit saw: a step may be missing, or the labels reordered"
            return inconclusive(verdict, "training data", why)
        return verdict

    @property
    def _names_most_vectors(self) -> bool:
        vectors, rows = _everything(self.estimator).vectors, self.data.X[self._rows]
        return 2 * int(differing_rows(vectors, rows, np.float32).sum()) <= len(self._rows)

    @cached_property
    def _rows(self) -> Array:
        return attribute(self.estimator, "support_")

    @cached_property
    def _may_be_reordered(self) -> bool:
        rows, n = self._rows, len(self.data.y)
        if len(np.intersect1d(rows, np.arange(n))) < len(rows):  # no order makes such numbers
            return False
        stored, again = _everything(self.estimator), self._refitted
        if stored.vectors is not None:
            return again is None or self._clears_the_estimator(stored, _everything(again))
        if again is None:
            return self._mixes_classes
        first, second = (_size_by_row(_everything(each), n) for each in (self.estimator, again))
        sorted_distance = np.abs(np.sort(first) - np.sort(second)).sum()
        return bool(_CLEARLY * sorted_distance < np.abs(first - second).sum())

    def _clears_the_estimator(self, stored: Support, again: Support) -> bool:
        """A second fit does not if it errs alike, or if it only lists the same rows otherwise."""
        assert again.rows is not None
        same_rows = set(again.rows.tolist()) == set(self._rows.tolist())
        only_renumbered = same_rows and same_entries(stored.vectors, again.vectors)
        return self.names_its_vectors(again, self.data) and not only_renumbered

    @cached_property
    def _refitted(self) -> Any:
        data = self.data
        labels = attribute(self.estimator, "classes_") if has(self.estimator, "classes_") else None
        y = data.y.astype(np.float64) if labels is None else labels[data.y]
        weights = {} if (data.weights == 1).all() else {"sample_weight": data.weights}

        def fitted(copy: Any) -> Any:
            copy.fit(in_doubles(data.X), y, **weights)
            return copy

        return on_a_copy(self.estimator, fitted)

    @property
    def _mixes_classes(self) -> bool:
        """Whether rows of both classes have coefficients of one sign, though these balance."""
        if not has(self.estimator, "classes_"):
            return False
        coefficients = attribute(self.estimator, "dual_coef_")[0]
        mixed = len(set(self.data.y[self._rows[coefficients > 0]].tolist())) > 1
        return mixed and _CLEARLY * abs(coefficients.sum()) < np.abs(coefficients).max()

    @cached_property
    def _skips_weightless_rows(self) -> bool:
        """Whether `support_` fits only once the rows of weight 0 are gone."""
        stored, kept = _everything(self.estimator), np.flatnonzero(self.data.weights > 0)
        if not np.isin(self._rows, np.arange(len(kept))).all():
            return False
        if (kept[self._rows] == self._rows).all():
            return False
        return self.names_its_vectors(replace(stored, rows=kept[self._rows]), self.data)


def _everything(estimator: Any) -> Support:
    """All support vectors, each with the sum of its coefficients' sizes."""
    sizes = np.abs(np.atleast_2d(attribute(estimator, "dual_coef_"))).sum(axis=0)
    return support_of(estimator, np.arange(len(sizes)), sizes)


def _size_by_row(support: Support, n: int) -> Array:
    return support.by_row(np.arange(n))
