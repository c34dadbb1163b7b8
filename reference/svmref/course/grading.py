"""One grader for each chapter, and what it tells the student."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from svmref.course import generalisation, learners, svms
from svmref.course.answers import Answer, WrongAnswer
from svmref.errors import InputError

_GRADERS: dict[int, Callable[[Answer], None]] = {
    1: learners.grade_separator,
    2: learners.grade_perceptron,
    3: learners.grade_kernels,
    4: svms.grade_soft_margin,
    5: svms.grade_ascent,
    6: generalisation.grade_conversion,
    7: generalisation.grade_centre,
    8: learners.grade_similarity,
    9: svms.grade_bias,
    10: learners.grade_boosting,
    11: generalisation.grade_lucky_count,
}


@dataclass(frozen=True)
class Grade:
    """Whether an answer passed, and if not, why. It is true only if it passed."""

    passed: bool
    feedback: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{'Passed' if self.passed else 'Not yet'}. {self.feedback}"


def grade(chapter: int, answer: Callable[..., Any]) -> Grade:
    """Try `answer`, the function that the chapter's exercise asks for, on fixed examples.

    The feedback names the first example that goes wrong. An exception is a wrong answer too.
    """
    if not isinstance(chapter, Integral) or chapter not in _GRADERS:
        raise InputError(f"chapter must be a number from 1 to {len(_GRADERS)}, not {chapter!r:.60}")
    if not callable(answer):
        raise InputError(f"pass the function itself, without calling it; not {answer!r:.60}")
    try:
        _GRADERS[chapter](answer)
    except WrongAnswer as wrong:
        return Grade(False, str(wrong))
    return Grade(True, "Every example came out right.")
