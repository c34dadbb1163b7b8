"""The bridge shares the package's Hypothesis profiles, and never skips."""

import pytest

import tests.conftest  # noqa: F401
from proofs.bridge.programs import PROBE, RECHECK


@pytest.fixture(scope="session", autouse=True)
def _programs_are_built():
    if not (RECHECK.exists() and PROBE.exists()):
        pytest.exit("the extracted programs are not built: run proofs/check", returncode=1)
