"""A verdict that hangs on a file's printed digits is inconclusive."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from svmref.arithmetic.rationals import Array
from svmref.judge.verdict import Verdict
from svmref.models.files import slack
from svmref.models.model import Answer, ScoreBounds, Standard, inconclusive
from svmref.problems.candidate import Candidate
from svmref.problems.formulation import Formulation

_CONDITION = "printed digits"


@dataclass(frozen=True, kw_only=True, eq=False)
class RoundedAnswer:
    """A machine's answer, as well as its file tells it.

    Attributes:
        scores: computes the candidate's scores of all the model's training rows.
        rows: which of those are the problem's.
        drift: how far the file's own scores are from the candidate's.
        doubts: by name, how far each thing that was rounded can move a score. They are
            functions, since a pass does not need them.
    """

    problem: Formulation
    candidate: Candidate
    scores: Callable[[], ScoreBounds]
    rows: Array
    drift: float = 0.0
    doubts: Mapping[str, Callable[[], float]]

    def answer(self, promise: float | None = None) -> Answer:
        """The answer, with a review that allows for the rounding."""
        scores, reviews = self._scores_in_the_file, [self._review]
        return Answer(candidate=self.candidate, scores=scores, promise=promise, reviews=reviews)

    @cached_property
    def _slacks(self) -> dict[str, float]:
        return {name: doubt() for name, doubt in self.doubts.items()}

    def _scores_in_the_file(self) -> ScoreBounds:
        lo, hi = self.scores()
        room = 2 * (self.drift + sum(self._slacks.values()))
        return lo - room, hi + room

    def _review(self, verdict: Verdict, standard: Standard) -> Verdict:
        if verdict and self.drift > standard.tol:
            why = (
                "the file's support vectors are rounded, which changes the scores of training rows "
                "by more than tol; centre or scale the data"
            )
            passed = replace(verdict, detail="the trained model passes", row=None)
            changed = replace(passed, measured=self.drift, allowed=standard.tol)
            return inconclusive(changed, _CONDITION, why)
        if verdict.status != "fail" or not (room := self._room(verdict)):
            return verdict
        wider = replace(standard, tol=min(standard.tol + room, 1e99))
        if wider.check(self.problem, self.candidate).status == "fail":
            return verdict
        culprit = max(self._slacks, key=lambda name: self._slacks[name])
        why = f"the file has {culprit}, which can explain up to {room:.3g}"
        return inconclusive(verdict, _CONDITION, why)

    def _room(self, verdict: Verdict) -> float:
        """What the rounding can explain, in the units of the verdict's criterion."""
        room, optimum = sum(self._slacks.values()), verdict.optimum
        if not room or verdict.criterion != "gap" or optimum is None or 0 in optimum:
            return room
        lo, hi = self.scores()
        return slack.in_objective(self.problem, (lo / 2 + hi / 2)[self.rows], float(optimum), room)
