"""Every planted fault is a `fail` in the family of cases that hunts it."""

import pytest

from tests.conformance.running import outcomes
from tests.conformance.solvers import wrong_kernels, wrong_perceptrons, wrong_solvers

MODULES = {"svm": wrong_solvers, "kernel": wrong_kernels, "perceptron": wrong_perceptrons}
VARIANTS = [
    pytest.param(part, variant, id=f"{part}-{name}")
    for part, module in MODULES.items()
    for name, variant in vars(module).items()
    if hasattr(variant, "family")
]


@pytest.mark.parametrize(("part", "variant"), VARIANTS)
def test_the_fault_is_caught(part, variant):
    role = part if part != "svm" else "fit" if hasattr(variant, "fit") else "multiclass"
    results = outcomes(f"{part}/{variant.family}", **{role: getattr(variant(), role)})
    assert any(outcome.status == "fail" for _, outcome in results)
