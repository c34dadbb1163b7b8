"""How the modules depend on each other, beyond the floors that `lint-imports` checks."""

import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

MAX_CHECKER_LINES = 3800
"""What a reader must audit to trust a certificate, save a precomputed matrix and split floats."""


def test_no_import_runs_in_a_circle():
    graph = grimp.build_graph("svmref", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # A circle raises CycleError, which names its modules.
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_the_checker_of_certificates_is_small():
    code = (
        "import sys; from svmref import verify_certificate, Problem\n"
        "from svmref import Regression, OneClass, NuClassification, NuRegression\n"
        "for name, module in sys.modules.items():\n"
        "    if name.partition('.')[0] == 'svmref': print(module.__file__)"
    )
    files = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert sum(Path(file).read_bytes().count(b"\n") for file in files) <= MAX_CHECKER_LINES
