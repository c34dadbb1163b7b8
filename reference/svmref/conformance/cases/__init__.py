"""The fixed cases of the conformance suite."""

from svmref.conformance.case import SUITE_VERSION
from svmref.conformance.cases.building import case_for
from svmref.conformance.cases.catalog import fixed_cases

__all__ = ["SUITE_VERSION", "case_for", "fixed_cases"]
