"""scikit-learn-intelex's four estimators as one implementation: svmref test intelex_svm.py:float64

Each one alone needs no file, as in: svmref test sklearnex.svm:SVR
"""

from importlib import import_module
from typing import Any

from svmref import Unsupported
from svmref.conformance import Implementation
from svmref.conformance.adapters import estimator_adapter

svm = import_module("sklearnex.svm")


def together(precision: str) -> Implementation:
    adapters = {
        name: estimator_adapter(getattr(svm, name), precision=precision)
        for name in ("SVC", "NuSVC", "SVR", "NuSVR")
    }

    def estimator(task: Any) -> Any:
        if task.family not in adapters or (answer := adapters[task.family].estimator) is None:
            raise Unsupported(f"intelex has no {task.family}")
        return answer(task)

    return Implementation(
        fit=adapters["SVC"].fit,
        multiclass=adapters["SVC"].multiclass,
        nu_classification=adapters["NuSVC"].nu_classification,
        regression=adapters["SVR"].regression,
        nu_regression=adapters["NuSVR"].nu_regression,
        estimator=estimator,
        name="scikit-learn-intelex",
    )


float64, float32 = together("float64"), together("float32")
