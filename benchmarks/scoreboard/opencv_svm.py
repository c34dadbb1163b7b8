"""OpenCV 4's cv2.ml.SVM: svmref test opencv_svm.py --precision float32"""

from importlib import import_module
from typing import Any

import numpy as np

from svmref import Candidate, Problem, Unsupported
from svmref.kernels import Gaussian, Linear, Polynomial

cv2 = import_module("cv2")

KKT_TOL = 1e-3
# A linear model collapses to w, which is judged by its objective. That needs a finer stop.
LINEAR_KKT_TOL = 1e-6


def fit(problem: Problem) -> Candidate:
    """OpenCV's score is positive for the lesser label, so every sign is undone."""
    if not isinstance(problem.X, np.ndarray):
        raise Unsupported("only dense vectors")
    svm = configured(problem)
    svm.train(problem.X.astype(np.float32), cv2.ml.ROW_SAMPLE, problem.y.astype(np.int32))
    rho, coefficients, rows = svm.getDecisionFunction(0)
    vectors, dual_coef = svm.getSupportVectors()[rows.ravel()], -coefficients.ravel()

    def decision(Z: Any) -> Any:
        return -svm.predict(np.asarray(Z, np.float32), flags=cv2.ml.STAT_MODEL_RAW_OUTPUT)[1]

    if problem.kernel == Linear():
        return Candidate(w=dual_coef @ vectors, b=rho, decision=decision)
    return Candidate(support_vectors=vectors, dual_coef=dual_coef, b=rho, decision=decision)


def configured(problem: Problem) -> Any:
    """A C-SVC with class weights, and no limit on its iterations."""
    costs = [np.unique(problem.costs[problem.y == label]) for label in (-1, 1)]
    if (problem.bias, problem.loss) != ("free", "hinge"):
        raise Unsupported("only a free bias with the hinge loss")
    if any(len(cost) != 1 for cost in costs) or not problem.is_soft.all():
        raise Unsupported("only two classes, each with one finite, positive C")
    svm = cv2.ml.SVM_create()
    svm.setType(cv2.ml.SVM_C_SVC)
    svm.setC(1.0)
    svm.setClassWeights(np.concatenate(costs).astype(np.float64))
    match problem.kernel:
        case Linear():
            svm.setKernel(cv2.ml.SVM_LINEAR)
        case Gaussian(gamma):
            svm.setKernel(cv2.ml.SVM_RBF)
            svm.setGamma(float(gamma))
        case Polynomial(degree, gamma, coef0):
            svm.setKernel(cv2.ml.SVM_POLY)
            svm.setDegree(degree)
            svm.setGamma(float(gamma))
            svm.setCoef0(float(coef0))
        case _:
            raise Unsupported("only linear, polynomial and Gaussian kernels")
    tol = LINEAR_KKT_TOL if problem.kernel == Linear() else KKT_TOL
    svm.setTermCriteria((cv2.TERM_CRITERIA_EPS, 0, tol))
    return svm
