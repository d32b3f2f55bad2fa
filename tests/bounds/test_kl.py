"""The inverse of kl lies on the safe side of the root, and close to it, by mpmath's independent arithmetic."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from symbound.bounds.kl import kl_inverse, kl_inverse_floats


def kl(q, p):
    q, p = (mpmath.mpf(x.numerator) / x.denominator for x in (Fraction(q), Fraction(p)))
    return (q * mpmath.log(q / p) if q else 0) + (1 - q) * mpmath.log((1 - q) / (1 - p))


def test_the_published_example():
    budget = (5144 + math.log(2 * math.sqrt(55000) / 0.025)) / 55000
    assert float(kl_inverse(0.028, budget)) == pytest.approx(0.16065, abs=5e-6)


def test_the_ends():
    assert float(kl_inverse(0, 0.01)) == pytest.approx(-math.expm1(-0.01), rel=1e-15)
    assert kl_inverse(1, 0.01) == kl_inverse(1, 0) == kl_inverse(0.5, math.inf) == kl_inverse(0.999995, 0.01) == 1
    assert kl_inverse(0, 0) == 0
    assert kl_inverse(Fraction(1, 3), 0) == Fraction(1, 3)


@pytest.mark.parametrize(("risk", "budget"), [(-0.1, 1), (1.1, 1), (0.5, -1), (math.nan, 1), (0.5, math.nan)])
def test_arguments_outside_the_domain_are_refused(risk, budget):
    with pytest.raises(ValueError, match="needs a risk"):
        kl_inverse(risk, budget)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.floats(0, 1, exclude_max=True), st.floats(1e-300, 1e300), st.sampled_from([5, 17, 50]))
@example(0.0, 1e-300, 17)
@example(0.5, 1e-30, 50)
@example(1e-300, 0.5, 17)
@example(0.999995, 1e-7, 17)
def test_it_is_never_below_the_root_and_never_far_above(risk, budget, digits):
    upper = kl_inverse(risk, budget, digits)
    lower = upper * (1 - Fraction(2, 10**digits))
    with mpmath.workdps(800):
        assert risk < upper <= 1
        assert upper == 1 or kl(risk, upper) > budget
        assert lower <= risk or kl(risk, lower) < budget


@pytest.mark.parametrize("risk", ["0", "1e-300", "1e-9", "0.028", "1/3", "0.5", "0.999995", "1"])
def test_many_at_once_are_never_below_their_roots_and_within_rounding(risk):
    risk, budgets = Fraction(risk), np.geomspace(1e-40, 1e3, 60)
    for upper, budget in zip(kl_inverse_floats(risk, budgets).tolist(), budgets.tolist(), strict=True):
        assert upper / kl_inverse(risk, budget) == pytest.approx(1, 1e-14)
        with mpmath.workdps(400):
            assert upper == 1 or (upper > risk and kl(risk, upper) > budget)
