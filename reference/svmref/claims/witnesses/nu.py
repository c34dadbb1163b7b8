"""Witnesses for the claims about ν."""

from fractions import Fraction as F

from svmref.claims.facts import Fact, Facts
from svmref.claims.witnesses.common import line
from svmref.oracle.solve import solve
from svmref.problems.nu_classification import NuClassification
from svmref.problems.nu_regression import NuRegression
from svmref.problems.one_class import OneClass
from svmref.theory.nu import equivalent_c_svc, nu_shares

_POINTS, _LABELS = line(-3, -1, 1, 3), (-1, -1, 1, 1)


def nu_bounds_shares() -> Facts:
    subject = "margin errors and support vectors"
    shares = nu_shares(NuClassification(_POINTS, _LABELS, nu=F(3, 4)))
    yield Fact(f"{subject} on ±1, ±3 labelled by sign, at ν = 3/4", shares, "=", (F(1, 2), 1))
    shares = nu_shares(OneClass(line(1, 2, 3, 4), nu=F(1, 2)))
    yield Fact("one-class on 1, 2, 3, 4 attains both at ν = 1/2", shares, "=", (F(1, 2), F(1, 2)))
    shares = nu_shares(NuRegression(line(0, 1), (5, 5), nu=F(1, 2)))
    subject = "with equal targets the tube has ε = 0, and the share of support vectors"
    yield Fact(subject, shares.support_vectors, "<", F(1, 2))


def nu_equals_c_svc() -> Facts:
    problem = NuClassification(_POINTS, _LABELS, nu=F(3, 4))
    by_nu, c_svc = solve(problem, exact=True), equivalent_c_svc(problem)
    yield Fact("r on ±1, ±3 labelled by sign, at ν = 3/4", by_nu.functional_margin.lo, "=", 15)
    yield Fact("C", c_svc.C, "=", F(1, 15))
    yield Fact("w/r, and equally the w of that C-SVC", by_nu.w, "=", solve(c_svc, exact=True).w)
    merged = solve(NuClassification(line(1, 1), (-1, 1)), exact=True)
    yield Fact("there is a classifier on (1,−), (1,+)", merged.has_model, "=", False)
