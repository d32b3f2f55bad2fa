"""The two ways to compute a bound: in floats, or in balls that are then rounded to digits that are right."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbound.bounds.decimals import rounded
from symbound.bounds.kl import kl_inverse, kl_inverse_floats
from symbound.precision import working_precision

_GUARD_DIGITS = 15
_KL_BATCH = 2000


class Floats:
    backend = "numpy"

    def __init__(self, factored: bool) -> None:
        self.floor = 1e-6 if factored else 0  # the norm of a difference then comes from squares, with half the digits

    @contextmanager
    def precision(self, factor: int = 1) -> Iterator[None]:
        with np.errstate(over="ignore"):
            yield

    def number(self, value: Any) -> Any:
        return np.asarray(value, float)

    def shown(self, values: Any) -> np.ndarray:
        return np.asarray(values, float)

    def is_zero(self, defect: Any, amplification: Any, size: int) -> bool:
        return bool(defect <= 8 * math.sqrt(size) * np.finfo(float).eps * amplification + self.floor)

    def is_below(self, values: Any, limit: int, size: int) -> np.ndarray:
        """By more than the rounding of an eigenvalue, which could put a tie on either side."""
        return np.asarray(values < limit * (1 - 16 * size * np.finfo(float).eps))

    def kl_inverse(self, risk: Fraction, budgets: Any, advance: Callable[[int], None]) -> np.ndarray:
        parts = []
        for part in np.array_split(np.ravel(budgets), 1 + np.size(budgets) // _KL_BATCH):
            parts.append(kl_inverse_floats(risk, part))
            advance(len(part))
        return np.concatenate(parts).reshape(np.shape(budgets))


class Balls:
    """A comparison of balls is true only where it is certain."""

    backend = "arb"

    def __init__(self, digits: int) -> None:
        self.digits = digits

    @contextmanager
    def precision(self, factor: int = 1) -> Iterator[None]:
        with working_precision(math.ceil(factor * (self.digits + _GUARD_DIGITS + 1) * math.log2(10))):
            yield

    def number(self, value: Any) -> Any:
        return _each(lambda one: arb(fmpq(one.numerator, one.denominator)), value)

    def shown(self, values: Any) -> np.ndarray:
        return _each(self._rounded, values)

    def is_zero(self, defect: Any, amplification: Any, size: int) -> bool:
        return not defect > 0

    def is_below(self, values: Any, limit: int, size: int) -> np.ndarray:
        return np.asarray(values < limit, bool)

    def kl_inverse(self, risk: Fraction, budgets: Any, advance: Callable[[int], None]) -> np.ndarray:
        def one(budget: arb) -> Decimal:
            advance(1)
            return rounded(kl_inverse(risk, _fraction(budget.upper()), self.digits + 5), self.digits, up=True)

        return _each(one, budgets)

    def _rounded(self, value: Any) -> Decimal:
        """A ball too wide for all the digits, as after an exact cancellation, gets fewer. One round 0 is 0."""
        if not isinstance(value, arb):
            return rounded(Fraction(value), self.digits)
        known = int(value.rel_accuracy_bits() * math.log10(2)) - 5
        return rounded(_fraction(value.mid()), min(self.digits, known)) if known > 0 else Decimal(0)


def _fraction(point: arb) -> Fraction:
    mantissa, exponent = point.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _each(function: Any, values: Any) -> np.ndarray:
    return np.asarray(np.frompyfunc(function, 1, 1)(np.asarray(values, object)), object)
