"""Programs with the flags and model files of LIBSVM's svm-train or LIBLINEAR's train."""

import re
import shlex
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from svmref.conformance.adapters import limits
from svmref.conformance.adapters.programs import command_words, run_program
from svmref.conformance.implementation import Implementation
from svmref.conformance.isolation.processes import scratch_folder
from svmref.conformance.misbehaviour import Garbage
from svmref.conformance.protocol.replies import count_rows
from svmref.conformance.tasks import MulticlassTask, Predictor, Task
from svmref.errors import InputError, NotConverged, Unsupported
from svmref.formats.data.libsvm_data import libsvm_text
from svmref.kernels import Precomputed
from svmref.models.files.candidates import candidate_from_model_file
from svmref.problems.candidate import Candidate
from svmref.problems.problem import Problem

_KERNEL_TYPES = {"linear": 0, "poly": 1, "rbf": 2, "precomputed": 4}
_KERNEL_FLAGS = {"degree": "-d", "gamma": "-g", "coef0": "-r"}
# After this warning LIBLINEAR 2.42 and later may switch to another solver, which can converge.
_STALL = re.compile(r"reaching max number of (Newton )?iterations(?!\s*Switching)")


def libsvm_adapter(
    command: str | Sequence[str] = "svm-train", *, tol: float = 1e-3
) -> Implementation:
    """A trainer like svm-train. Multi-class cases need its sibling, named like svm-predict."""
    trainer = _Trainer(command_words(command), _libsvm_flags, tol)
    multiclass = trainer.multiclass if trainer.predictor else None
    name = shlex.join(trainer.words)
    return Implementation(fit=trainer.fit, multiclass=multiclass, name=name, recipe=trainer.recipe)


def liblinear_adapter(
    command: str | Sequence[str] = "liblinear-train", *, tol: float = 1e-3
) -> Implementation:
    """A trainer like liblinear-train, whose dual solvers -s 1 and -s 3 are tested."""
    trainer = _Trainer(command_words(command), _liblinear_flags, tol)
    return Implementation(fit=trainer.fit, name=shlex.join(trainer.words), recipe=trainer.recipe)


@dataclass(frozen=True)
class _Trainer:
    words: tuple[str, ...]
    flags: Callable[[Any, float], list[str]]
    tol: float

    @property
    def predictor(self) -> str | None:
        head, found, tail = str(shutil.which(self.words[0])).rpartition("train")
        return shutil.which(f"{head}predict{tail}") if found else None

    def fit(self, problem: Problem) -> Candidate:
        with scratch_folder() as folder:
            model = self._train(problem, problem.y, Path(folder))
            try:
                candidate = candidate_from_model_file(model, problem)
            except InputError as error:
                raise Garbage(str(error).replace(str(model), "the model file")) from None
            labels = partial(self._predict, problem, model.read_bytes()) if self.predictor else None
        return Predictor(**vars(candidate), labels=labels)

    def multiclass(self, task: MulticlassTask) -> list[float]:
        with scratch_folder() as folder:
            model = self._train(task, task.labels, Path(folder))
            if not model.is_file():
                raise Garbage("the trainer wrote no model file")
            saved = model.read_bytes()
        return self._predict(task, saved, task.Z)

    def _predict(self, task: Problem | MulticlassTask, saved: bytes, Z: Any) -> list[float]:
        with scratch_folder() as folder:
            fresh, model, output = (Path(folder, name) for name in ("fresh", "model", "labels"))
            fresh.write_text(_data_text(task, Z, [0] * count_rows(Z)))
            model.write_bytes(saved)
            run_program([str(self.predictor), str(fresh), str(model), str(output)])
            try:
                return [float(word) for word in output.read_text().split()]
            except (OSError, ValueError):
                raise Garbage("the predictor wrote no list of labels") from None

    def recipe(self, task: Task) -> str:
        try:
            return shlex.join([*self.words, *self.flags(task, self.tol), "DATA", "MODEL"])
        except Unsupported:
            return ""

    def _train(self, task: Problem | MulticlassTask, labels: Any, folder: Path) -> Path:
        flags, data, model = self.flags(task, self.tol), folder / "data", folder / "model"
        data.write_text(_data_text(task, task.X, labels))
        output, log = run_program([*self.words, *flags, str(data), str(model)])
        if stall := _STALL.search(output.decode(errors="replace") + log):
            raise NotConverged(f"{self.words[0]} warned of {stall[0]}")
        return model


def _data_text(task: Problem | MulticlassTask, X: Any, labels: Any) -> str:
    return libsvm_text(limits.floats(X), labels, precomputed=isinstance(task.kernel, Precomputed))


def _libsvm_flags(task: Problem | MulticlassTask, tol: float) -> list[str]:
    if isinstance(task, Problem):
        limits.require_c_svc(task)
        costs = limits.class_costs(task.y, limits.soft_costs(task))
    else:
        costs = limits.class_costs(task.labels, task.C)
    options = limits.kernel_options(task.kernel)
    flags = {"-s": 0, "-t": _KERNEL_TYPES[options.pop("kernel")]}
    flags |= {_KERNEL_FLAGS[name]: value for name, value in options.items()}
    return _spelled(flags | _cost_flags(costs) | {"-e": tol})


def _liblinear_flags(problem: Problem, tol: float) -> list[str]:
    limits.require_liblinear_form(problem)
    costs = limits.class_costs(problem.y, limits.soft_costs(problem))
    flags = {"-s": 3 if problem.loss == "hinge" else 1, "-B": 1 if problem.bias != "none" else -1}
    return _spelled(flags | _cost_flags(costs) | {"-e": tol * limits.LINEAR_TOL_FACTOR})


def _cost_flags(costs: dict[int, float]) -> dict[str, float]:
    """With -c 1, a class weight is that class's cost without rounding."""
    if min(costs.values()) == 0:
        raise Unsupported("every class needs C > 0")
    if len(set(costs.values())) == 1:
        return {"-c": max(costs.values())}
    return {"-c": 1} | {f"-w{label}": cost for label, cost in costs.items()}


def _spelled(flags: dict[str, Any]) -> list[str]:
    return [word for flag, value in flags.items() for word in (flag, repr(value))]
