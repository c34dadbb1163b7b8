"""The conformance suite: cases, the runner, adapters and reports.

Names load on first use, so that the pytest plugin costs nothing until it is asked for.
__init__.pyi lists them, for type checkers and for the loader alike.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
