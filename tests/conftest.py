"""Hypothesis profiles: seeded and quick by default, `--hypothesis-profile=deep` on request."""

import os

# Small matrices gain nothing from BLAS threads, and the test workers would fight over cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

from hypothesis import HealthCheck, settings

shared = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=40, derandomize=True, **shared)
settings.register_profile("deep", max_examples=2000, derandomize=False, **shared)
settings.load_profile("quick")
