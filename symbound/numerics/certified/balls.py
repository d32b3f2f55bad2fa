"""The arithmetic of the mpmath and Arb back ends: every value is a ball that holds the true one.

An operation that cannot tell whether it is defined raises `Undecided`, and is tried again with more bits.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq

from symbound.numerics.certified import ball_linalg
from symbound.numerics.certified.ball_linalg import blurred, inner, matmul, midpoints, norm_bound, spectrum
from symbound.numerics.certified.factorisation import Factorisation
from symbound.numerics.failures import Failure, NegativeRoot, Undecided

__all__ = ["blurred", "inner", "matmul", "midpoints", "norm_bound", "spectrum"]

CERTIFIED = True
ENTRY_BYTES = 200
SMALL = 400

# The very large and very small numbers met so far. Their sizes tell how small a result may be without being 0.
extremes: ContextVar[list[Any]] = ContextVar("extremes")


def _noted(value: Any) -> Any:
    if value.is_finite() and value != 0 and not 1e-100 < abs(float(value)) < 1e100:
        extremes.get([]).append(value)
    return value


def _entrywise(function: Callable[..., Any]) -> Any:
    return np.frompyfunc(function, function.__code__.co_argcount, 1)


def _refuse(certain: bool, cause: str) -> Failure:
    return (Failure if certain else Undecided)("domain", cause)


def number(numerator: int, denominator: int = 1) -> Any:
    return _noted(arb(numerator) if denominator == 1 else arb(fmpq(numerator, denominator)))


def pi() -> Any:
    return arb.pi()


@_entrywise
def _ball(value: Any) -> Any:
    if type(value) is Fraction or type(value) is Decimal:
        numerator, denominator = value.as_integer_ratio()
        return arb(numerator) if denominator == 1 else arb(numerator) / denominator
    return arb(value)


_binary_ball = np.frompyfunc(arb, 1, 1)


def convert(array: np.ndarray) -> np.ndarray:
    has_ratios = array.dtype == object and not {Fraction, Decimal}.isdisjoint(map(type, array.flat))
    return np.asarray((_ball if has_ratios else _binary_ball)(array), object)


def approximate(value: Any) -> Any:
    return np.asarray(value).astype(float)[()]


def rough(array: np.ndarray) -> tuple[np.ndarray, float]:
    floats = array.astype(float)
    if 1e-100 < np.abs(floats).max() < 1e100:
        return floats, 1.0
    return ball_linalg.normalised(array), float(np.abs(floats).max())


def full(shape: Any, value: Any) -> np.ndarray:
    return np.full(shape, arb(value), object)


def require_finite(value: Any) -> None:
    if not all(entry.is_finite() for entry in np.ravel(value)):
        raise Undecided("precision", "no finite enclosure was found")


widen = narrow = _entrywise(_noted)  # the exponent of a ball has no limit


def sign_of(value: Any) -> Any:
    return value


def wide_product(values: np.ndarray) -> Any:
    return np.prod(values)


def sum_of_quotients(numerators: np.ndarray, denominators: np.ndarray) -> Any:
    return np.sum(numerators / denominators)


@_entrywise
def divide(numerator: Any, denominator: Any) -> Any:
    if denominator.contains(0):
        raise _refuse(denominator.is_zero(), "it divides by zero")
    return numerator / denominator


@_entrywise
def exp(value: Any) -> Any:
    return _noted(value.exp())


wide_exp = exp


@_entrywise
def log(value: Any) -> Any:
    if not value > 0:
        number = f"{float(value):.6g}, which is negative" if 1e-300 < -value < 1e300 else "a negative number"
        raise _refuse(value <= 0, f"it takes the logarithm of {number if value < 0 else 0}")
    return value.log()


@_entrywise
def log1p(value: Any) -> Any:
    return value.log1p() if abs(value) < 0.5 else log(1 + value)


@_entrywise
def expm1(value: Any) -> Any:
    return value.expm1() if abs(value) < 0.5 else exp(value) - 1


@_entrywise
def sqrt(value: Any) -> Any:
    if value < 0:
        raise NegativeRoot("domain", f"it takes the square root of {float(value):.6g}")
    return value.nonnegative_part().sqrt()


def power(base: Any, exponent: Any) -> Any:
    return widen(wide_power(base, exponent))


@_entrywise
def wide_power(base: Any, exponent: Any) -> Any:
    """A factor of a product that cannot be 0, so that its size says nothing about cancellation."""
    if not base.contains(0):
        if base < 0 and not exponent.is_integer():
            raise _refuse(not exponent.contains_integer(), f"it takes a root of {float(base):.6g}")
        return base**exponent
    if exponent.is_zero():
        return arb(1)
    if not exponent > 0:
        raise _refuse(base.is_zero() and exponent < 0, "it divides by zero")
    return arb(0, (base.abs_upper() ** exponent).upper())


def power_error(low: Any, high: Any, slack: Any, exponent: Any) -> Any:
    """A bound on ‖Aᵖ − B₊ᵖ‖, where A ⪰ 0, ‖A − B‖_F ≤ slack, and B has eigenvalues in [low, high], cut off at 0 in B₊.

    A scalar function's Lipschitz constant holds for symmetric matrices in the Frobenius norm. Next to a singular
    matrix there is none, and ‖Aᵖ − Bᵖ‖ ≤ ‖A − B‖ᵖ serves for 0 < p ≤ 1.
    """
    if low > 2 * slack:
        return abs(exponent) * slack * ((low - slack) ** (exponent - 1) + (high + slack) ** (exponent - 1))
    if exponent >= 1:
        return exponent * slack * power(abs(high) + slack, exponent - 1)
    if 0 < exponent < 1:
        return power(2 * slack, exponent)
    raise Undecided("precision", "no finite enclosure was found")


def holds(relation: str, left: Any, right: Any) -> Any:
    """Entry by entry. A relation that allows equality passes unless it is certain to fail."""

    def one(left: Any, right: Any) -> bool:
        gap = left - right if relation in (">", ">=") else right - left
        if relation in ("=", "<=", ">="):
            return gap.contains(0) or (relation != "=" and gap > 0)
        if gap.contains(0) and not gap.is_zero():
            raise Undecided("hypothesis", "its two sides are equal")
        return bool(gap != 0 if relation == "!=" else gap > 0)

    return np.asarray(_entrywise(one)(left, right), bool)


def is_integer(value: Any) -> Any:
    return np.asarray(_entrywise(lambda entry: entry.contains_integer())(value), bool)


def is_symmetric(array: np.ndarray) -> bool:
    """Whether it is certain, which needs exact entries."""
    upper = np.triu_indices(len(array), 1)
    return bool((array[upper] == array.T[upper]).all())


def factor(array: np.ndarray, symmetric: bool) -> Factorisation:
    return Factorisation(array)


def is_definite(array: np.ndarray, factored: Any) -> bool:
    return factored().is_definite()


def expm(array: np.ndarray) -> np.ndarray:
    result = ball_linalg.unpacked(ball_linalg.packed(array).exp())
    for entry in result.diagonal():
        _noted(entry)
    return result


def eigenvalues(array: np.ndarray) -> np.ndarray:
    values, _, slack = spectrum(array)
    return blurred(np.sort(values), slack)


def span(values: np.ndarray) -> tuple[Any, Any]:
    return reduce(arb.min, values.flat), reduce(arb.max, values.flat)


def norm(array: np.ndarray) -> Any:
    return sqrt(inner(array, array))


def as_integer(value: Any) -> int | None:
    if value.is_integer():
        return int(value.unique_fmpz())
    if value.contains_integer():  # such as 3·(1/3)
        raise Undecided("precision", "it cannot be told whether the exponent is an integer")
    return None


def distinct(columns: list[np.ndarray]) -> tuple[list[int], np.ndarray]:
    """Balls that are alike give the same enclosure, whatever numbers they stand for."""
    seen: dict[Any, tuple[int, int]] = {}
    keys = (tuple((ball.mid().man_exp(), ball.rad().man_exp()) for ball in row) for row in zip(*columns, strict=True))
    places = [seen.setdefault(key, (len(seen), at))[0] for at, key in enumerate(keys)]
    return [first for _, first in seen.values()], np.array(places, int)


def stacked(values: Any) -> np.ndarray:
    return np.fromiter(values, object)
