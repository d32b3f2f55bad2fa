"""The inverse of the divergence between two coins, rounded outward."""

import math
from fractions import Fraction

from flint import arb, ctx, fmpq


def kl_inverse(risk: Fraction | float, budget: Fraction | float, digits: int = 17) -> Fraction:
    """A rational at or above the largest p with kl(risk ‖ p) ≤ budget, and within a relative 10^-digits of it.

    Bisection moves the upper end only to points where ball arithmetic shows the divergence to exceed the budget.
    Newton's method would leave [risk, 1] near its ends, where the divergence is steep or flat.
    """
    if not (0 <= risk <= 1 and budget >= 0):
        raise ValueError(f"kl_inverse needs a risk in [0, 1] and a budget of 0 or more, not {risk} and {budget}")
    if risk == 1 or budget == math.inf:
        return Fraction(1)
    if budget == 0:
        return Fraction(risk)
    q, limit = (fmpq(*value.as_integer_ratio()) for value in (risk, budget))
    low, high = q, min(fmpq(1), 2 * q + 4 * limit)  # kl(q ‖ p) ≥ (p - q)²/2p, so the answer is at most 2q + 2·limit
    tolerance = fmpq(1, 10**digits)
    with ctx.workprec(math.ceil(digits * math.log2(10)) * 2 + 64):  # the divergence is quadratic in p - q
        while high - low > tolerance * low:
            middle = (low + high) / 2
            if _divergence(q, middle) > arb(limit):
                high = middle
            else:
                low = middle
    return Fraction(int(high.p), int(high.q))


def _divergence(q: fmpq, p: fmpq) -> arb:
    """kl(q ‖ p) for 0 ≤ q < p < 1. The ratios are exact, so nothing is lost where q or p is close to 0 or 1."""
    tails = arb(1 - q) * arb((p - q) / (1 - p)).log1p()
    return tails - arb(q) * arb((p - q) / q).log1p() if q else tails
