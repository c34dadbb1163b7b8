"""Groups of options: a command's parameter that is a dataclass stands for all of its fields."""

import dataclasses
import inspect
from collections.abc import Callable
from typing import Any


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer must see it, with one parameter for each field of each group."""
    declared = _parameters(command)
    kinds: dict[str, Any] = {p.name: p.annotation for p in declared}
    groups = {name: kinds[name] for name in kinds if dataclasses.is_dataclass(kinds[name])}
    members = {name: _parameters(group) for name, group in groups.items()}
    flat = [member for p in declared for member in members.get(p.name, [p])]

    def call(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{m.name: values.pop(m.name) for m in members[name]})
        command(**values)

    call.__doc__ = command.__doc__
    call.__annotations__ = {p.name: p.annotation for p in flat}
    call.__dict__["__signature__"] = inspect.Signature(flat)
    return call


def _parameters(function: Callable[..., Any]) -> list[inspect.Parameter]:
    signature = inspect.signature(function, eval_str=True)
    return [p.replace(kind=p.KEYWORD_ONLY) for p in signature.parameters.values()]
