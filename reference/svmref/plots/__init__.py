"""Pictures. Each function draws on the matplotlib axes that it is given, and needs no colour."""

from importlib.util import find_spec

if find_spec("matplotlib") is None:
    raise ModuleNotFoundError(
        "pictures need matplotlib: run `pip install matplotlib`, or install svmref with its "
        'extra, as `pip install ".[plot]"` in its checkout',
        name="matplotlib",
    )

from svmref.plots.bounds import plot_sample_bounds
from svmref.plots.failure import plot_failure
from svmref.plots.perceptron import plot_invariants, plot_perceptron
from svmref.plots.svm import plot_feature_map, plot_optimum

__all__ = [
    "plot_failure",
    "plot_feature_map",
    "plot_invariants",
    "plot_optimum",
    "plot_perceptron",
    "plot_sample_bounds",
]
