"""Mutation testing with cosmic-ray's operators, in a scratch copy of the project.

    python tools/mutate.py                      every group of tools/mutation.toml
    python tools/mutate.py bounds               one group
    python tools/mutate.py --paths reference/svmref/verify --tests tests/verify

cosmic-ray makes the mutants. Its own runner starts Python anew for each, which here takes longer
than the tests, so this one imports the libraries once and forks. It needs a POSIX system.
"""

import argparse
import ast
import contextlib
import gc
import importlib
import importlib.util
import json
import math
import os
import resource
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pytest
from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator
from hypothesis import HealthCheck, Phase, settings

ROOT = Path(__file__).resolve().parent.parent
MEMORY_LIMIT = 3 << 30
PASSED = "passed"


@dataclass(frozen=True)
class Mutant:
    """One change to one file. `after` is the changed line."""

    path: str
    line: int
    operator: str
    occurrence: int
    after: str = ""


def mutants(target: str, operators: Sequence[str]) -> Iterator[Mutant]:
    """Every place in `file` or `file::function` where an operator applies, except type
    annotations and stars that unpack or mark keywords."""
    path, function = _file_and_function(target)
    source = path.read_text(encoding="utf-8")
    nodes, types = list(ast_nodes(get_ast(source))), _annotations(source)
    found = []
    for name in operators:
        operator = get_operator(f"core/{name}")()
        places = ((n, start) for n in nodes for start, _ in operator.mutation_positions(n))
        for occurrence, (node, start) in enumerate(places):
            is_star = node == "*" and node.parent.type != "term"
            if not is_star and not any(first <= start < last for first, last in types):
                found.append(Mutant(path.as_posix(), start[0], name, occurrence))
    lines = _lines_of(source, function)
    yield from sorted((m for m in found if m.line in lines), key=lambda mutant: mutant.line)


def _file_and_function(target: str) -> tuple[Path, str]:
    file, _, function = target.partition("::")
    return Path(file), function


def _lines_of(source: str, function: str) -> range:
    """The lines of the named function; with no name, all of them."""
    if not function:
        return range(1, source.count("\n") + 2)
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and node.name == function and node.end_lineno:
            return range(node.lineno, node.end_lineno + 1)
    sys.exit(f"no function is called {function}")


def _annotations(source: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    spans = []
    for node in ast.walk(ast.parse(source)):
        parts = [getattr(node, "annotation", None), getattr(node, "returns", None)]
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.annotation) == "TypeAlias":
            parts.append(node.value)
        spans += [((p.lineno, p.col_offset), (p.end_lineno, p.end_col_offset)) for p in parts if p]
    return spans


class Ordering:
    """A pytest plugin: the latest killers run first, then examples, then properties."""

    def __init__(self, killers: Sequence[str]) -> None:
        self.rank = {test: -place for place, test in enumerate(killers, start=1)}
        self.failed = "collection"

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items.sort(key=lambda i: (self.rank.get(i.nodeid, 0), hasattr(i.obj, "hypothesis")))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed = report.nodeid


def run_tests(tests: Sequence[str], killers: Sequence[str], seconds: int) -> tuple[str, float]:
    """In a child: PASSED, the test that failed, or "stopped" at a limit. And its CPU time."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        try:
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
            silence = os.open(os.devnull, os.O_WRONLY)
            os.dup2(silence, 1)
            os.dup2(silence, 2)
            plugin = Ordering(killers)
            options = ["-x", "--tb=no", "--assert=plain", "--hypothesis-profile=mutation"]
            options += ["-p", "_hypothesis_pytestplugin", "-p", "no:cacheprovider"]
            code = pytest.main([*options, *tests], plugins=[plugin])
            os.write(writer, (plugin.failed if code else PASSED).encode())
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        outcome = pipe.read() or "stopped"
    usage = os.wait4(child, 0)[2]
    return outcome, usage.ru_utime + usage.ru_stime


def try_file(
    target: str, tests: Sequence[str], operators: Sequence[str], earlier: dict[str, Any] | None
) -> dict[str, Any]:
    """Run each mutant of one target, or only the survivors of an `earlier` run on this source."""
    path, _ = _file_and_function(target)
    source = path.read_text(encoding="utf-8")
    candidates = list(mutants(target, operators))
    total, stopped = len(candidates), 0
    if earlier is not None and earlier["source"] == source:
        candidates, stopped = [Mutant(**m) for m in earlier["survivors"]], earlier["stopped"]
    survivors: list[dict[str, Any]] = []
    killers: list[str] = []
    outcome, baseline = run_tests(tests, killers, 600) if candidates else (PASSED, 0.0)
    if outcome != PASSED:
        sys.exit(f"{path}: the tests fail without any mutation: {outcome}")
    for mutant in candidates:
        changed = mutate_code(source, get_operator(f"core/{mutant.operator}")(), mutant.occurrence)
        _rewrite(path, changed)
        outcome, _ = run_tests(tests, killers, math.ceil(2 * baseline + 1))
        stopped += outcome == "stopped"
        if outcome == PASSED:
            after = changed.splitlines()[mutant.line - 1].strip()
            survivors.append(asdict(mutant) | {"after": after})
            print(f"  survived {path}:{mutant.line} {mutant.operator}: {after}", flush=True)
        else:
            killers.append(outcome)
    _rewrite(path, source)
    print(f"{target}: {total - len(survivors)} of {total} killed", flush=True)
    return {"source": source, "mutants": total, "stopped": stopped, "survivors": survivors}


def _rewrite(path: Path, source: str) -> None:
    """Bytecode is judged fresh by its size and second, which two mutants can share."""
    path.write_text(source, encoding="utf-8")
    Path(importlib.util.cache_from_source(str(path))).unlink(missing_ok=True)


@contextlib.contextmanager
def scratch_copy(preload: Sequence[str]) -> Iterator[None]:
    """Work in a copy of the project, with the libraries imported and svmref not."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    settings.register_profile(
        "mutation",
        max_examples=40,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.explicit, Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    for library in preload:
        importlib.import_module(library)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for part in ("reference", "tests"):
            shutil.copytree(ROOT / part, part, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "pyproject.toml", ".")
        sys.path.insert(0, str(Path("reference").resolve()))
        sys.dont_write_bytecode = False
        gc.freeze()  # or each child's collections would copy the parent's memory
        yield


def main() -> int:
    """Exit with 1 if a group's kill rate is below the configured one."""
    config = tomllib.loads((ROOT / "tools/mutation.toml").read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("groups", nargs="*", help=f"any of: {', '.join(config['groups'])}")
    parser.add_argument(
        "--paths", nargs="+", help="folders, files or FILE::FUNCTION, from the project's root"
    )
    parser.add_argument("--tests", nargs="+", help="the tests to run on them")
    parser.add_argument("--resume", type=Path, help="keep results here; rerun only the survivors")
    options = parser.parse_args()
    if bool(options.paths) != bool(options.tests) or set(options.groups) - set(config["groups"]):
        parser.error("give known groups, or both --paths and --tests")
    groups = {name: config["groups"][name] for name in options.groups or config["groups"]}
    if options.paths:
        groups = {"chosen": dict.fromkeys(options.paths, options.tests)}
    store = options.resume and options.resume.resolve()
    results = json.loads(store.read_text()) if store and store.exists() else {}

    enough = True
    with scratch_copy(config["preload"]):
        for name, targets in groups.items():
            files = {f: tests for where, tests in targets.items() for f in _sources(where)}
            for file, tests in files.items():
                results[file] = try_file(file, tests, config["operators"], results.get(file))
                if store:
                    store.write_text(json.dumps(results))
            total = sum(results[file]["mutants"] for file in files)
            killed = total - sum(len(results[file]["survivors"]) for file in files)
            stopped = sum(results[file]["stopped"] for file in files)
            rate = killed / max(total, 1)
            print(f"== {name}: {killed} of {total} killed, {rate:.1%} ({stopped} at a limit)")
            enough &= rate >= config["required"].get(name, 0)
    return int(not enough)


def _sources(where: str) -> list[str]:
    """The Python files of a folder inside the scratch copy, or the one file or function."""
    path, _ = _file_and_function(where)
    if not path.exists() or not path.resolve().is_relative_to(Path.cwd().resolve()):
        sys.exit(
            f"{where}: give an existing path from the project's root, such as reference/svmref"
        )
    return sorted(map(str, path.rglob("*.py"))) if path.is_dir() else [where]


if __name__ == "__main__":
    sys.exit(main())
