"""How the modules depend on each other, beyond the floors that `lint-imports` checks."""

import subprocess
import sys
from pathlib import Path

MAX_CHECKER_LINES = 3800
"""What a reader must audit to trust a certificate."""


def test_the_checker_of_certificates_is_small():
    code = (
        "import sys; from svmref import verify_certificate\n"
        "for name, module in sys.modules.items():\n"
        "    if name.partition('.')[0] == 'svmref': print(module.__file__)"
    )
    files = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert sum(Path(file).read_bytes().count(b"\n") for file in files) <= MAX_CHECKER_LINES
