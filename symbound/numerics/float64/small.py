"""Dense linear algebra for small arrays, where the time goes to calls and not to arithmetic.

Nothing here explains a fault. Whatever is unusual is `Declined`, and the general code then computes or refuses it.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from math import log, prod
from typing import Any

import numpy as np
import scipy.linalg
from scipy.linalg.blas import ddot, dnrm2
from scipy.linalg.lapack import dgetrf, dgetrs, dpotrf, dpotrs, dsyevd

from symbound.numerics.float64 import lapack
from symbound.numerics.float64.lapack import SUSPECT_PIVOT

ENTRIES = 10**4  # of any one array
CANCELLED = 2.0**-11  # a sum this much smaller than its terms
_FLOAT = np.dtype(float)
_NUMBERS = frozenset((int, Fraction, np.float64, np.float32, np.int64, np.int32))
_LISTED = frozenset((list, float, int))  # a masked array, say, would lose its mask


class Declined(ArithmeticError):
    pass


def number(value: Any) -> float:
    if type(value) not in _NUMBERS:
        raise Declined
    return float(value)


def argument(array: Any) -> np.ndarray:
    """A finite float64 array of a scale at which products stay in range."""
    if type(array) is not np.ndarray:
        if type(array) is not list or len(array) > ENTRIES or not _LISTED.issuperset(map(type, array)):
            raise Declined
        array = np.array(array)
    if not 0 < array.size <= ENTRIES:
        raise Declined
    if array.dtype is not _FLOAT:
        if array.dtype.kind not in "iuf" or array.itemsize > 8:
            raise Declined
        array = array.astype(float)
    flat = array.ravel("K")
    if not 1e-60 < ddot(flat, flat) < 1e60 and flat.any():
        raise Declined
    return array


def result(array: np.ndarray, is_flat: bool) -> np.ndarray:
    if not 1e-100 < norm(array) < 1e100:
        raise Declined
    return array.flatten() if is_flat else array.copy()


def norm(array: np.ndarray) -> float:
    flat = array.ravel("K")
    return ddot(flat, flat) ** 0.5 if flat.size < 64 else dnrm2(flat)


@lru_cache(maxsize=16)
def identity(size: int) -> np.ndarray:
    return np.eye(size)


def symmetrised(array: np.ndarray) -> np.ndarray:
    if array.tobytes() == array.tobytes("F"):
        return array
    gap = array - array.T
    if not norm(gap) <= 1e-6 * min(array.diagonal().tolist()):
        raise Declined
    return (array + array.T) * 0.5


def watched(total: np.ndarray, *parts: np.ndarray) -> None:
    if not norm(total) > CANCELLED * max(map(norm, parts)):
        raise Declined


class Cholesky:
    __slots__ = ("lower", "pivots")
    sign = 1.0

    def __init__(self, array: np.ndarray) -> None:
        self.lower, failed = dpotrf(array, 1, 0)
        self.pivots = self.lower.diagonal().tolist()
        is_clear = min(self.pivots) ** 2 > SUSPECT_PIVOT * max(array.diagonal().tolist())
        if failed or not (is_clear or lapack.Cholesky.attempt(array)):
            raise Declined

    def log_det(self) -> float:
        return 2 * sum(map(log, self.pivots))

    def solve(self, right: np.ndarray) -> np.ndarray:
        return dpotrs(self.lower, right, 1)[0]


class LU:
    __slots__ = ("packed", "swaps", "pivots")

    def __init__(self, array: np.ndarray) -> None:
        self.packed, self.swaps, _ = dgetrf(array)
        self.pivots = self.packed.diagonal().tolist()
        sizes = list(map(abs, self.pivots))
        if not min(sizes) > SUSPECT_PIVOT * sum(sizes) and lapack.LU(array).why_singular:
            raise Declined

    @property
    def sign(self) -> float:
        pairs = enumerate(zip(self.swaps.tolist(), self.pivots, strict=True))
        return prod([-1.0 for row, (swap, pivot) in pairs if (row != swap) != (pivot < 0)], start=1.0)

    def log_det(self) -> float:
        return sum(map(log, map(abs, self.pivots)))

    def solve(self, right: np.ndarray) -> np.ndarray:
        return dgetrs(self.packed, self.swaps, right)[0]


def _definite_spectrum(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    values, vectors, failed = dsyevd(array)
    if failed or not values[0] > 1e-4 * values[-1] > 1e-100:
        raise Declined
    return values, vectors


def power(array: np.ndarray, exponent: float) -> np.ndarray:
    if exponent % 1 == 0:
        if abs(exponent) > 4:
            raise Declined
        return np.linalg.matrix_power(
            array if exponent >= 0 else LU(array).solve(identity(len(array))), int(abs(exponent))
        )
    values, vectors = _definite_spectrum(symmetrised(array))
    half = vectors * values ** (exponent / 2)
    return half.dot(half.T)


def exponential(array: np.ndarray) -> np.ndarray:
    return result(scipy.linalg.expm(array), False)


def solution(matrix: np.ndarray, side: np.ndarray, *terms: tuple[float, int, int]) -> np.ndarray:
    """The X with Σ c Aᵖ X A^q = B for a definite A, from the terms (c, p, q)."""
    values, basis = _definite_spectrum(matrix)
    rows = values[:, None]
    divisors: Any = sum(
        [c * rows**p * values**q if p and q else c * (rows**p if p else values**q) for c, p, q in terms]
    )
    if min(c for c, _, _ in terms) <= 0:
        sizes = np.abs(divisors)
        if not sizes.min() > 1e-4 * sum([abs(c) * values[-1] ** (p + q) for c, p, q in terms]):
            raise Declined
    return basis.dot(basis.T.dot(side).dot(basis) / divisors).dot(basis.T)
