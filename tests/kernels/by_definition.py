"""Kernel values straight from their definitions, sharing no code with the package."""

from decimal import Decimal, localcontext
from fractions import Fraction

from hypothesis import strategies as st

from svmref import kernels as k

DIGITS = 120


def exp(x):
    """e^x to DIGITS digits, and 0 where it is negligible even then."""
    if x < -2000:
        return Fraction(0)
    with localcontext(prec=DIGITS + 10):
        return Fraction((Decimal(x.numerator) / Decimal(x.denominator)).exp())


def value(kernel, x, z):
    x, z = [Fraction(v) for v in x], [Fraction(v) for v in z]
    inner = sum(a * b for a, b in zip(x, z, strict=True))
    match kernel:
        case k.Linear():
            return inner
        case k.Polynomial(degree, gamma, coef0):
            return (Fraction(gamma) * inner + Fraction(coef0)) ** degree
        case k.Gaussian(gamma):
            return exp(-Fraction(gamma) * sum((a - b) ** 2 for a, b in zip(x, z, strict=True)))
        case k.Scaled(factor, part):
            return Fraction(factor) * value(part, x, z)
        case k.Shifted(part, constant):
            return value(part, x, z) + Fraction(constant)
        case k.Sum(left, right):
            return value(left, x, z) + value(right, x, z)
        case k.Product(left, right):
            return value(left, x, z) * value(right, x, z)
        case k.Power(part, exponent):
            return value(part, x, z) ** exponent
    raise AssertionError(kernel)


def gram(kernel, X, Z):
    return [[value(kernel, x, z) for z in Z] for x in X]


constants = st.sampled_from([1, 0.5, 3, Fraction(2, 3), 0.1])
polynomials = st.builds(k.Polynomial, st.integers(1, 5), constants, st.just(0) | constants)
rational_leaves = st.just(k.Linear()) | polynomials
leaves = rational_leaves | st.builds(k.Gaussian, constants)


def expressions(base):
    return st.recursive(
        base,
        lambda parts: st.one_of(
            st.builds(lambda a, b: a + b, parts, parts),
            st.builds(lambda a, b: a * b, parts, parts),
            st.builds(lambda c, a: c * a, st.just(0) | constants, parts),
            st.builds(lambda c, a: a + c, st.just(0) | constants, parts),
        ),
        max_leaves=3,
    ).flatmap(lambda kernel: st.sampled_from([kernel, kernel, kernel**2, kernel**3]))
