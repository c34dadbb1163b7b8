"""What the last step of a Pipeline was fitted on.

It saw `fit_transform(X, y)` of the earlier steps. For most steps that is `transform(X)`, but not
for all: NMF solves again, and TargetEncoder cross-fits. Fitting copies of the steps finds out.
"""

from typing import Any, NamedTuple

from svmref.errors import InputError
from svmref.models.estimators.calls import on_a_copy
from svmref.models.tables import same_entries

_UNKNOWN = (
    "the pipeline's fit_transform differs from its transform and cannot be repeated, so the rows "
    "that the last step saw are unknown; fix each step's random_state, or check the last step "
    "on the result of fit_transform"
)


class SeenRows(NamedTuple):
    """The rows, and why they may not be the ones that were seen, if so."""

    X: Any
    doubt: str | None = None


def rows_seen_by_last_step(pipeline: Any, X: Any, y: Any) -> SeenRows:
    """For a fitted pipeline, which stays as it is."""
    for name, step in pipeline.steps[:-1]:
        if hasattr(step, "fit_resample"):
            raise InputError(
                f"the step {name!r} resamples the rows; check the last step on the rows that it saw"
            )
    if len(pipeline.steps) == 1:
        return SeenRows(X)
    head = pipeline[:-1]
    transformed = head.transform(X)
    replay = on_a_copy(head, lambda copy: (copy.fit_transform(X, y), copy.transform(X)))
    if replay is None:
        return SeenRows(transformed, _UNKNOWN)
    in_fit, afterwards = replay
    if same_entries(in_fit, afterwards):
        return SeenRows(transformed)
    once_more = on_a_copy(head, lambda copy: copy.fit_transform(X, y))
    if same_entries(afterwards, transformed) and same_entries(in_fit, once_more):
        return SeenRows(in_fit)
    return SeenRows(transformed, _UNKNOWN)
