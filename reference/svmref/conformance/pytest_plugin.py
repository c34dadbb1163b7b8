"""`pytest --svmref ADAPTER`: the suite with no test file. Without the option it does nothing."""

from pathlib import Path
from types import ModuleType

import pytest

from svmref.errors import InputError


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("svmref", "the svmref conformance suite")
    group.addoption("--svmref", metavar="ADAPTER", help="Add one test for each case of the suite.")
    group.addoption("--svmref-expected", metavar="FILE", help="The file of expected failures.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    """Add the tests before -k and -m choose among them."""
    if session.config.getoption("svmref") is not None:
        suite = _Suite.from_parent(session, path=Path(__file__), nodeid="svmref")
        items.extend(session.genitems(suite))


class _Suite(pytest.Module):
    """A test module that exists only in memory."""

    def _getobj(self) -> ModuleType:
        from svmref.conformance.adapters.loading import load_adapter
        from svmref.conformance.run.pytest_tests import pytest_suite

        option, module = self.config.getoption, ModuleType("svmref_suite")
        try:
            test = pytest_suite(
                load_adapter(option("svmref")), expected_failures=option("svmref_expected")
            )
        except InputError as error:
            raise self.CollectError(str(error)) from None
        vars(module).update(test_conformance=test, __file__=__file__)
        return module
