"""A problem of any formulation, with other rows or costs."""

from typing import Any

import numpy as np

from svmref.arithmetic.rationals import Array


def given_costs(problem: Any) -> Any:
    """Its C or its weights, as they were given: None, one number, or one a row."""
    return getattr(problem, _name_of_costs(problem))


def with_costs(problem: Any, costs: Any) -> Any:
    """The same problem with this C, or these weights."""
    return problem.replace(**{_name_of_costs(problem): costs})


def with_rows(problem: Any, rows: Array) -> Any:
    """The problem on these rows of its table, each with its own y and its own cost."""
    per_row = ("X", "y", _name_of_costs(problem))
    columns: dict[str, Any] = {name: getattr(problem, name, None) for name in per_row}
    return problem.replace(**{name: v[rows] for name, v in columns.items() if np.ndim(v)})


def _name_of_costs(problem: Any) -> str:
    return "C" if hasattr(problem, "C") else "weights"
