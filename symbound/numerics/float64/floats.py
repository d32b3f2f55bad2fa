"""The arithmetic of the NumPy back end. `balls` has the same names, and the code above them works with either.

It runs with NumPy's floating-point errors raised, so that no array is scanned before an operation.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
import scipy.linalg

from symbound.numerics.failures import Failure
from symbound.numerics.float64.lapack import EPS, Cholesky, eigenvalues, factor, inner, is_symmetric, matmul
from symbound.numerics.float64.tridiagonal import eigh
from symbound.numerics.float64.wide_numbers import Wide

__all__ = ["eigenvalues", "factor", "inner", "is_symmetric", "matmul"]

CERTIFIED = False
ENTRY_BYTES = 8
SMALL = 4096  # the largest structured matrix that is written out when its structure does not serve
CHUNK = 2**15  # entries of a long vector at a time, so that temporaries stay in the cache
GROUP = 16  # factors that share one logarithm
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}

widen, exp, expm1, expm = Wide.of, np.exp, np.expm1, scipy.linalg.expm


def number(numerator: int, denominator: int = 1) -> Any:
    return np.float64(Fraction(numerator, denominator))


def pi() -> Any:
    return np.float64(np.pi)


def convert(array: np.ndarray) -> np.ndarray:
    """An array of finite machine numbers or exact ones, in this arithmetic."""
    return array.astype(float, copy=False)


def approximate(value: Any) -> Any:
    return value


def rough(array: np.ndarray) -> tuple[np.ndarray, float]:
    """Floats, and the unit in which they give the array."""
    return array, 1.0


def full(shape: Any, value: Any) -> np.ndarray:
    return np.full(shape, value, float)


def require_finite(value: Any) -> None:
    """BLAS raises no floating-point error."""
    if not (value.log < np.inf if isinstance(value, Wide) else np.isfinite(value).all()):
        raise FloatingPointError("overflow")


def narrow(value: Wide) -> Any:
    return value.narrowed()


def wide_exp(value: Any) -> Wide:
    return Wide(1.0, value)


def _chunks(values: np.ndarray) -> Iterator[np.ndarray]:
    return (values[start : start + CHUNK] for start in range(0, len(values), CHUNK))


def wide_product(values: np.ndarray) -> Wide:
    sign, total = 1.0, np.float64(0)
    for part in map(_fewer_factors, _chunks(values)):
        sign, total = sign * np.prod(part.sign), total + part.log.sum()
    return Wide(sign, total)


def _fewer_factors(values: np.ndarray) -> Wide:
    """Numbers with the same product. Logarithms are slow, so entries are multiplied first where that loses nothing."""
    if len(values) % GROUP == 0:
        with suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
            products = Wide.of(values.reshape(GROUP, -1).prod(0))
            if np.abs(products.log).mean() > 1:  # a product near 1 has lost digits of its logarithm
                return products
    return Wide.of(values)


def sum_of_quotients(numerators: np.ndarray, denominators: np.ndarray) -> Any:
    pairs = zip(_chunks(numerators), _chunks(denominators), strict=True)
    return np.sum([(top / bottom).sum() for top, bottom in pairs])


def divide(numerator: Any, denominator: Any) -> Any:
    try:
        return numerator / denominator
    except FloatingPointError:
        if not np.all(denominator):
            raise Failure("domain", "it divides by zero") from None
        raise


def log(value: Any) -> Any:
    if isinstance(value, Wide):
        return value.logarithm()
    try:
        return np.log(value)
    except FloatingPointError:
        raise Failure("domain", f"it takes the logarithm of {np.min(value):.6g}") from None


def log1p(value: Any) -> Any:
    try:
        return np.log1p(value)
    except FloatingPointError:
        return log(1 + value)  # for its message


def sqrt(value: Any) -> Any:
    if isinstance(value, Wide):
        return value**0.5
    try:
        return np.sqrt(value)
    except FloatingPointError:
        raise Failure("domain", f"it takes the square root of {np.min(value):.6g}") from None


def power(base: Any, exponent: Any) -> Any:
    try:
        return base**exponent
    except FloatingPointError:
        if np.any((base == 0) & (exponent < 0)):
            raise Failure("domain", "it divides by zero") from None
        if np.any((base < 0) & (exponent % 1 != 0)):
            raise Failure("domain", f"it takes a root of {np.min(base):.6g}") from None
        raise


wide_power = power


def holds(relation: str, left: Any, right: Any) -> Any:
    """Entry by entry. A relation that allows equality allows rounding too."""
    if relation in ("<", ">", "!="):
        return ORDERS[relation](left, right)
    if relation != "=" and np.all(exactly := ORDERS[relation](left, right)):
        return exactly
    close = np.abs(left - right) <= 8 * EPS * np.maximum(np.abs(left), np.abs(right))
    return close if relation == "=" else close | exactly


def sign_of(value: Wide) -> Any:
    return np.float64(1) * value.sign


def is_integer(value: Any) -> Any:
    return value % 1 == 0


def is_definite(array: np.ndarray, factored: Any) -> bool:
    return isinstance(factored(), Cholesky)


def spectrum(array: np.ndarray) -> tuple[np.ndarray, np.ndarray, Any]:
    """The eigenvalues, the eigenvectors and a bound on the error, which is not tracked here."""
    return *eigh(array), 0.0


def span(values: np.ndarray) -> tuple[Any, Any]:
    """The least and the greatest entry, in one pass through memory."""
    ends = np.array([(chunk.min(), chunk.max()) for chunk in _chunks(values.ravel())])
    return ends.min(), ends.max()


def norm(array: np.ndarray) -> Any:
    return np.float64(scipy.linalg.blas.dnrm2(array.ravel("K")))


def as_integer(value: Any) -> int | None:
    return int(value) if value % 1 == 0 else None


def distinct(columns: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first stands, and which of those each row is."""
    places = np.zeros(len(columns[0]), int)
    for column in columns:
        values, codes = np.unique(column, return_inverse=True)
        _, firsts, places = np.unique(places * len(values) + codes, return_index=True, return_inverse=True)
    return firsts, places


def stacked(values: Any) -> Any:
    if isinstance(values[0], Wide):
        return Wide(np.array([value.sign for value in values]), np.array([value.log for value in values]))
    return np.array(values)
