"""What the user has settled about a data file."""

from dataclasses import dataclass
from typing import Literal, get_args

from svmref.errors import InputError
from svmref.formats.data.dataset import Task


@dataclass(frozen=True)
class TableOptions:
    """The keywords of `read_data`. None leaves the choice to the reader."""

    label: str | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    header: bool | None = None
    delimiter: str | None = None
    decimal: Literal["point", "comma"] | None = None
    task: Task = "classification"

    def __post_init__(self) -> None:
        if self.task not in get_args(Task):
            raise InputError(f"task must be one of {', '.join(get_args(Task))}, not {self.task!r}")
        if self.decimal not in (None, "point", "comma"):
            raise InputError(f"decimal must be point or comma, not {self.decimal!r}")
