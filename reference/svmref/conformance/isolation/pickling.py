"""Pickling an implementation for the worker, wherever its functions were defined."""

import contextlib
import io
import sys
from importlib.machinery import ModuleSpec
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from svmref.errors import InputError


def pickled(value: Any) -> bytes:
    """The pickle of `value`, holding the code itself of what the worker could not import."""
    stream = io.BytesIO()
    try:
        with contextlib.ExitStack() as cleanup:
            _Pickler(stream, cleanup).dump(value)
    except Exception as error:
        raise InputError(
            f"the implementation cannot be sent to a worker process ({error}). Create that object "
            "inside the function or in an importable module, or pass timeout=None to run in-process"
        ) from error
    return stream.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, stream: io.BytesIO, cleanup: contextlib.ExitStack) -> None:
        super().__init__(stream)
        self._cleanup = cleanup
        self._seen = {"__main__", *cloudpickle.list_registry_pickle_by_value()}

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self._consider(value.__name__)
        elif isinstance(value, FunctionType | type):
            self._consider(value.__module__)
        return super().reducer_override(value)

    def _consider(self, name: str) -> None:
        module = sys.modules.get(name)
        if name in self._seen or module is None or module.__name__ != name:
            return
        self._seen.add(name)
        if not _is_importable(module):
            cloudpickle.register_pickle_by_value(module)
            self._cleanup.callback(cloudpickle.unregister_pickle_by_value, module)


def _is_importable(module: ModuleType) -> bool:
    """Whether a fresh interpreter with our path gets this module by its name, and safely.

    A module that is still being imported is the one that runs the suite, and would do so again.
    """
    if getattr(module.__spec__, "_initializing", False):
        return False
    name = module.__name__
    if not str(getattr(module, "__file__", "")).endswith(".py"):
        name = name.partition(".")[0]  # compiled packages make submodules that no finder knows
    found, loaded = _findable(name), getattr(sys.modules.get(name), "__spec__", None)
    return found is not None and loaded is not None and found.origin == loaded.origin


def _findable(name: str) -> ModuleSpec | None:
    """What `import name` would find if nothing had been loaded by hand."""
    parent, path = name.rpartition(".")[0], None
    if parent:
        path = getattr(sys.modules.get(parent), "__path__", None)
        if path is None or _findable(parent) is None:
            return None
    finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
