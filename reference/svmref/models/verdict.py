"""The verdict on a whole model."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields

from svmref.judge.verdict import Verdict
from svmref.judge.wide_tolerance import WIDE_TOLERANCE

_SEVERITY = {"fail": 0, "inconclusive": 1, "pass": 2}
_MAX_SHOWN = 20


@dataclass(frozen=True, kw_only=True)
class ModelVerdict(Verdict):
    """The verdict on a whole model: that of its worst part, with all the parts beside it.

    Attributes:
        machines: the verdict on each machine, by a name such as "cat vs dog" or "regression".
        voting: whether the predictions follow from the machines' scores; None if not examined.
    """

    machines: Mapping[str, Verdict] = field(repr=False)
    voting: Verdict | None = field(repr=False)

    def __str__(self) -> str:
        if len(self.machines) == 1 and (self.voting is None or self.voting):
            return super().__str__()
        passed = sum(map(bool, self.machines.values()))
        lines = [f"{self.status}: {passed} of {len(self.machines)} machines pass"]
        if passed == len(self.machines) and not self:
            lines[0] += ", but the voting does not"
        worst_first = sorted(self.machines.items(), key=lambda item: _SEVERITY[item[1].status])
        lines += [f"{name}: {_briefly(verdict)}" for name, verdict in worst_first[:_MAX_SHOWN]]
        if len(worst_first) > _MAX_SHOWN:
            lines.append(f"and {len(worst_first) - _MAX_SHOWN} more, none of them worse")
        if self.voting is not None:
            lines.append(f"voting: {self.voting.status}: {self.voting.message}")
        return "\n  ".join(lines)


def _briefly(verdict: Verdict) -> str:
    if not verdict or verdict.measured is None or verdict.kind == WIDE_TOLERANCE:
        return str(verdict)
    figures = f"measured {verdict.measured:.3g}, allowed {verdict.allowed:.3g}"
    return f"pass ({verdict.criterion}): {figures}"


def _weakness(passed: Verdict) -> tuple[bool, float]:
    """A pass that w = 0 would get too says least."""
    return passed.kind == WIDE_TOLERANCE, passed.measured or 0


def combined(machines: Mapping[str, Verdict], voting: Verdict | None) -> ModelVerdict:
    """A fail if any part fails, a pass if all pass, and inconclusive otherwise."""
    parts = [*machines.values(), *([] if voting is None else [voting])]
    worst = min(parts, key=lambda verdict: _SEVERITY[verdict.status])
    if worst:
        worst = max(machines.values(), key=_weakness)
    shared = {field.name: getattr(worst, field.name) for field in fields(Verdict)}
    return ModelVerdict(**shared, machines=dict(machines), voting=voting)
