"""Certified answers to test SVM, kernel and perceptron implementations against.

Names load on first use, so that the checker and the pytest plugin import no solver.
__init__.pyi lists them, for type checkers and for the loader alike.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
