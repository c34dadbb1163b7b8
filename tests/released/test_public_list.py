"""tools/public.toml is the one list of public names."""

from importlib import import_module

import pytest

from tools import api_docs

PUBLIC = api_docs.listed_names()
PACKAGES = [name for name in PUBLIC if hasattr(import_module(name), "__all__")]


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_exports_exactly_its_public_names(name):
    assert sorted(import_module(name).__all__) == sorted(PUBLIC[name])
