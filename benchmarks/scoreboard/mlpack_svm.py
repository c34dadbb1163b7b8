"""mlpack's linear_svm, with its default optimiser, L-BFGS: svmref test mlpack_svm.py

It keeps one vector for each class and minimises ½λ(‖w₀‖² + ‖w₁‖²) + the mean hinge loss of
w = w₁ − w₀. The optimum has w₀ = −w₁, so that is C-SVC with C = 2/(λn) and a penalised bias.
"""

from importlib import import_module

import numpy as np

from svmref import Candidate, Problem, Unsupported
from svmref.kernels import Linear

mlpack = import_module("mlpack")


def fit(problem: Problem) -> Candidate:
    if problem.kernel != Linear() or not isinstance(problem.X, np.ndarray):
        raise Unsupported("only the linear kernel on dense rows")
    if problem.bias == "free" or problem.loss != "hinge":
        raise Unsupported("only the hinge loss, and no free bias")
    if len(set(problem.costs)) > 1 or not problem.is_soft.all() or len(set(problem.y)) < 2:
        raise Unsupported("only two classes, and one finite, positive C")
    model = mlpack.linear_svm(
        training=problem.X.astype(float),
        labels=(problem.y > 0).astype(int),
        lambda_=2 / (float(problem.costs[0]) * problem.n),
        no_intercept=problem.bias == "none",
        max_iterations=0,
        seed=1,
    )["output_model"]
    stored = model.get_cpp_params()["LinearSVMModel"]
    vectors = dict(zip(stored["mappings"].ravel(), stored["svm"]["parameters"], strict=True))
    w, width = vectors[1] - vectors[0], problem.X.shape[1]
    return Candidate(w=w[:width], b=0.0 if problem.bias == "none" else w[width])
