"""The inverse of the divergence between two coins, rounded outward."""

import math
from fractions import Fraction

import numpy as np
from flint import arb, fmpq

from symbound.precision import working_precision

_MARGIN = 4  # units in the last place, by which a root that is found in floats may be off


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
    with working_precision(math.ceil(digits * math.log2(10)) * 2 + 64):  # the divergence is quadratic in p - q
        while high - low > tolerance * low:
            middle = (low + high) / 2
            if _divergence(q, middle) > arb(limit):
                high = middle
            else:
                low = middle
    return Fraction(int(high.p), int(high.q))


def kl_inverse_floats(risk: Fraction, budgets: np.ndarray) -> np.ndarray:
    """Floats at or just above the same roots. Bisection guesses them all at once, and a ball confirms each."""
    q = float(risk)
    low, high = (np.full(len(budgets), end).view(np.int64) for end in (q, 1.0))  # floats are ordered as their bits are
    with np.errstate(all="ignore"):
        while (high - low > 1).any():
            middle = (low + high) // 2
            p = middle.view(float)
            is_above = (1 - q) * np.log1p((p - q) / (1 - p)) - (q and q * np.log1p((p - q) / q)) > budgets
            low, high = np.where(is_above, low, middle), np.where(is_above, middle, high)
    guesses = np.minimum((high + _MARGIN).view(float), 1)
    exact = fmpq(risk.numerator, risk.denominator)

    def confirmed(guess: float, budget: float) -> float:
        if guess == 1 or (guess > risk and _divergence(exact, fmpq(*guess.as_integer_ratio())) > budget):
            return guess
        upper = kl_inverse(risk, budget)
        return float(upper) if float(upper) >= upper else math.nextafter(float(upper), 1)

    with working_precision(128):
        return np.array(list(map(confirmed, guesses.tolist(), budgets.tolist())))


def _divergence(q: fmpq, p: fmpq) -> arb:
    """kl(q ‖ p) for 0 ≤ q < p < 1. The ratios are exact, so nothing is lost where q or p is close to 0 or 1."""
    tails = arb(1 - q) * arb((p - q) / (1 - p)).log1p()
    return tails - arb(q) * arb((p - q) / q).log1p() if q else tails
