"""Witnesses for VC theory and the margin bounds."""

from fractions import Fraction as F
from itertools import product

from svmref.claims.facts import Fact, Facts
from svmref.claims.witnesses.common import SQUARE, basis, line
from svmref.learning.perceptron import perceptron
from svmref.theory import bounds, cover, probabilities, shattering
from svmref.theory.growth import sauer_bound, vc_dimension
from svmref.theory.luckiness import lucky_labellings, margin_level

_HALF, _TENTH, _DELTA = F(1, 2), F(1, 10), F(1, 20)


def vc_dimension_halfspaces() -> Facts:
    corner = [(0, 0), *basis(2)]
    for bias, expected in [(True, True), (False, False)]:
        shattered = shattering.halfspace_labellings(corner, bias=bias).shattered
        subject = f"0, e₁, e₂ are shattered {'with' if bias else 'without'} bias"
        yield Fact(subject, shattered, "=", expected)
    y = shattering.impossible_labelling(SQUARE)
    refuted = y in shattering.halfspace_labellings(SQUARE).impossible
    yield Fact(
        f"the signs {y} of the square's affine dependence are impossible", refuted, "=", True
    )


def sauer_lemma() -> Facts:
    small = [h for h in product((1, -1), repeat=5) if h.count(1) <= 2]
    yield Fact("VC dimension of the subsets of at most 2 of 5 points", vc_dimension(small), "=", 2)
    yield Fact("their number, which is Φ₂(5)", len(small), "=", sauer_bound(2, 5))
    halfplanes = len(shattering.halfspace_labellings(SQUARE).achieved)
    yield Fact(
        "labellings of a square by halfplanes, against Φ₃(4)", halfplanes, "<", sauer_bound(3, 4)
    )


def double_sampling() -> Facts:
    enough, too_few = (
        probabilities.ghost_sample_probability(m, F(11, 100), _TENTH) for m in (20, 1)
    )
    yield Fact("Pr[≥ εm/2 errors] at err = 0.11, ε = 0.1, m = 20", enough, "≥", _HALF)
    yield Fact("at m = 1, where mε < 2", too_few, "<", _HALF)
    yield Fact(
        "Pr[1 marked point in the second half]", probabilities.split_probability(9, 1), "=", _HALF
    )
    yield Fact("Pr[3 of 18 in it]", probabilities.split_probability(9, 3), "≤", _HALF**3)


def vc_sample_bound() -> Facts:
    m = bounds.vc_sample_size(_TENTH, dimension=3, delta=_DELTA)
    yield Fact("examples for err ≤ 0.1 at d = 3, δ = 0.05", m, "=", 680)
    closed = bounds.blumer_sample_size(_TENTH, dimension=3, delta=_DELTA)
    yield Fact("by the closed form", closed, "≥", m)
    yield Fact(
        "the bound at d = m = 100", bounds.vc_bound(100, dimension=100, delta=_DELTA), ">", 1
    )


def fat_shattering() -> Facts:
    X = basis(4)
    yield Fact(
        "e₁..e₄ are shattered at γ = 1/2",
        shattering.margin_labellings(X, _HALF).shattered,
        "=",
        True,
    )
    forced = perceptron(X, shattering.adversarial_labelling(X), max_passes=1).mistakes
    subject = "mistakes that the adversary forces, which is ⌊R²/γ²⌋"
    yield Fact(subject, forced, "=", shattering.fat_shattering_bound(_HALF))


def margin_undercount() -> Facts:
    both, first = (shattering.margin_labellings(X, F(4, 5)) for X in (basis(2), basis(2)[:1]))
    yield Fact("labellings with margin 4/5 on e₁ and e₂", len(both.achieved), "=", 0)
    yield Fact("on the first half, e₁, alone", len(first.achieved), "=", 2)


def margin_cover() -> Facts:
    path = [h[0] for h in cover.cover_path([1], line(1), _HALF)]
    subject = "the walk to u = x = 1 at γ = 1/2, which ties at 3/4 and steps again"
    yield Fact(subject, path, "=", [F(k, 4) for k in range(5)])
    size = len(cover.margin_cover(basis(2), 1))
    yield Fact("centres for e₁, e₂ at γ = 1", size, "≤", cover.cover_size_bound(2, 1))


def cover_transfer() -> Facts:
    near = F(49, 100)
    for subject, score, errs in [
        ("γ = 1, u scores 1, h is 0.49 lower: h errs", 1 - near, False),
        ("u scores 0, h is 0.49 higher: h errs", near, True),
        (
            "a cover of radius γ allows 0.99 higher, and hides u's error: h errs",
            near + _HALF,
            False,
        ),
    ]:
        yield Fact(subject, cover.cover_errs(score, 1, 1), "=", errs)


def margin_generalization() -> Facts:
    before, after = (bounds.margin_bound(m, margin=_HALF, delta=_DELTA) for m in (344, 345))
    yield Fact("the bound at R = 1, γ = 1/2, δ = 0.05, m = 344", before, ">", 1)
    yield Fact("at m = 345", after, "<", 1)
    fixed = bounds.margin_sample_size(_TENTH, margin=_HALF, delta=_DELTA)
    yield Fact("examples for err ≤ 0.1", fixed, "=", 4645)
    observed = bounds.margin_sample_size(_TENTH, margin=_HALF, delta=_DELTA, observed=True)
    yield Fact("if γ is read from the sample", observed, ">", fixed)


def convex_hull_margin_bound() -> Facts:
    added = bounds.convex_hull_bound(1000, hypotheses=10, theta=_HALF, delta=_DELTA)
    yield Fact("what is added at |H| = 10, θ = 1/2, δ = 0.05, m = 1000", round(added, 3), "=", 0.43)
    exact = probabilities.voter_deviation_probability(100, 0, _HALF)
    subject = "Pr[100 voters exceed f = 0 by θ/2]"
    yield Fact(subject, exact, "≤", probabilities.voter_deviation_bound(100, _HALF))
    lone = 1 - probabilities.binomial_below(400, _HALF, 210)
    yield Fact("no 1/m rate: Pr[one voter's gap ≥ 1/(2√m)] at m = 400", lone, ">", F(15, 100))


def luckiness() -> Facts:
    yield Fact(
        "the level of u = 1 on the points 1/2, −1", margin_level([1], line(_HALF, -1)), "=", 4
    )
    thresholds = [(-1,) * k + (1,) * (12 - k) for k in range(13)]
    count = len(lucky_labellings(thresholds, lambda half, h: 1, 1))
    yield Fact("N₁ for thresholds on 2m = 12 points, which is 2m + 1", count, "=", 13)
    bound = bounds.luckiness_bound(1000, level=1, labellings=2001, delta=_DELTA)
    yield Fact("their bound at m = 1000, δ = 0.05", bound, "<", 0.04)
