"""The bridge shares the package's Hypothesis profiles, and never skips."""

import pytest

import tests.conftest  # noqa: F401
from proofs.bridge.programs import EVALUATE, PROBE, RECHECK


@pytest.fixture(scope="session", autouse=True)
def _programs_are_built():
    if not all(program.exists() for program in (RECHECK, PROBE, EVALUATE)):
        pytest.exit("the extracted programs are not built: run proofs/check", returncode=1)
