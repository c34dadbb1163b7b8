"""The graders of the course's exercises. The solutions are not in the package."""

from svmref.course.grading import Grade, grade

__all__ = ["Grade", "grade"]
