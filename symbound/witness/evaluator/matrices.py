"""Matrices of rationals, or of balls that are certain to hold the true value. A scalar is a 1×1 matrix.

A comparison of balls is true only where it is true of all their points, so `not x > 0` says nothing about x.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, arb_mat, fmpq, fmpq_mat

Matrix: TypeAlias = Any  # fmpq_mat or arb_mat
Number: TypeAlias = Any  # int, fmpq or arb

MAX_BITS = 20_000  # a longer rational becomes a ball
MAX_LOGARITHM = 10**18
MAX_ENTRIES = 20_000


class Unknown(Exception):
    """There is no value, or none that can be certified."""


class Meter:
    """Counts work, in units of about one operation on small matrices."""

    def __init__(self, limit: int) -> None:
        self.used, self.limit = 0, limit

    def charge(self, work: int) -> None:
        self.used += work
        if self.used > self.limit:
            raise Unknown


def matrix(rows: int, columns: int, entries: list[Number]) -> Matrix:
    return (arb_mat if arb in map(type, entries) else fmpq_mat)(rows, columns, entries)


def scalar(value: Number) -> Matrix:
    return (arb_mat if type(value) is arb else fmpq_mat)(1, 1, [value])


def zeros(rows: int, columns: int) -> Matrix:
    if rows * columns > MAX_ENTRIES:
        raise Unknown
    return fmpq_mat(rows, columns)


def eye(size: int) -> Matrix:
    result = zeros(size, size)
    for i in range(size):
        result[i, i] = 1
    return result


def unit(rows: int, columns: int, row: int, column: int) -> Matrix:
    result = zeros(rows, columns)
    result[row, column] = 1
    return result


def is_exact(a: Matrix) -> bool:
    return type(a) is fmpq_mat


def is_scalar(a: Matrix) -> bool:
    return bool(a.nrows() == 1 == a.ncols())


def is_zero(a: Matrix) -> bool:
    return all(entry == 0 for entry in a.entries())


def is_nonzero(a: Matrix) -> bool:
    return any(entry > 0 or entry < 0 for entry in a.entries())


def bits(a: Matrix) -> int:
    return max(map(fmpq.height_bits, a.entries())) if is_exact(a) else 0


def bounded(a: Matrix) -> Matrix:
    return arb_mat(a) if bits(a) > MAX_BITS else a


def plus(a: Matrix, b: Matrix) -> Matrix:
    return a + b if type(a) is type(b) else arb_mat(a) + arb_mat(b)


def times(a: Matrix, b: Matrix) -> Matrix:
    if type(a) is not type(b):
        a, b = arb_mat(a), arb_mat(b)
    if a.ncols() == b.nrows():
        return a * b
    return b * a[0, 0] if is_scalar(a) else a * b[0, 0]


def trace(a: Matrix) -> Matrix:
    return scalar(sum(a[i, i] for i in range(a.nrows())))


def inverse(a: Matrix) -> Matrix:
    try:
        return a.inv()
    except ZeroDivisionError:
        raise Unknown from None


def exponential(a: Matrix) -> Matrix:
    if is_zero(a):
        return eye(a.nrows())
    if not all(abs(entry) < MAX_LOGARITHM for entry in a.entries()):
        raise Unknown
    return scalar(arb(a[0, 0]).exp()) if is_scalar(a) else arb_mat(a).exp()


def logarithm(a: Matrix) -> Matrix:
    if not a[0, 0] > 0:
        raise Unknown
    return zeros(1, 1) if a[0, 0] == 1 else scalar(arb(a[0, 0]).log())


def all_of(answers: Iterable[bool | None]) -> bool | None:
    """Conjunction, where None stands for "cannot tell"."""
    result: bool | None = True
    for answer in answers:
        if answer is False:
            return False
        result = result and answer
    return result


def is_positive(x: Number, strictly: bool) -> bool | None:
    if x > 0 or (not strictly and x >= 0):
        return True
    return False if x < 0 or (strictly and x <= 0) else None


def has_positive_spectrum(a: Matrix, strictly: bool) -> bool | None:
    """For a matrix with real eigenvalues: they are positive just when the coefficients of det(xI + a) are."""
    if a.nrows() == 1:
        return is_positive(a[0, 0], strictly)
    polynomial = (-a).charpoly()
    return all_of(is_positive(polynomial[k], strictly) for k in range(a.nrows()))


def is_definite(a: Matrix, strictly: bool) -> bool | None:
    """Whether a square matrix is symmetric and positive (semi)definite."""
    size, mirrored = a.nrows(), a.transpose()
    if size == 1 or (is_exact(a) and a == mirrored):
        return has_positive_spectrum(a, strictly)
    skew = a - mirrored
    if is_nonzero(skew):
        return False
    symmetric = all(skew[i, j] == 0 for i in range(size) for j in range(i))
    return all_of([symmetric or None, has_positive_spectrum(a + mirrored, strictly)])


def real_power(base: Matrix, exponent: Number, zero_allowed: bool) -> Matrix:
    """The positive power of a positive scalar or a definite matrix."""
    if not is_definite(base, strictly=not zero_allowed):
        raise Unknown
    if is_scalar(base):
        return scalar(_scalar_power(base[0, 0], exponent))
    if not is_exact(base):
        raise Unknown
    # A symmetric matrix is diagonalisable, so a function of it is Lagrange's polynomial through its eigenvalues.
    eigenvalues = [root.real for root, _ in base.minpoly().complex_roots()]
    identity, result = arb_mat(eye(base.nrows())), arb_mat(base.nrows(), base.nrows())
    for eigenvalue in eigenvalues:
        part = identity * arb(_scalar_power(eigenvalue, exponent))
        for other in eigenvalues:
            if other is not eigenvalue:
                part = part * (arb_mat(base) - identity * other) / (eigenvalue - other)
        result += part
    if type(exponent) is fmpq and exponent > 0 and exponent.height_bits() < 5:
        guess = matrix(base.nrows(), base.nrows(), [nearby(entry, 10**9) for entry in result.entries()])
        if guess ** int(exponent.q) == base ** int(exponent.p) and is_definite(guess, strictly=False):
            return guess
    return result


def _scalar_power(base: Number, exponent: Number) -> Number:
    if base == 0 or base == 1:
        return int(base == 1)
    if type(base) is fmpq and type(exponent) is fmpq and exponent.q < 100:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base and root.height_bits() * abs(exponent.p) <= MAX_BITS:
            return root ** int(exponent.p)
    if not base > 0:
        raise Unknown
    return exponential(scalar(arb(base).log() * exponent))[0, 0]


def nearby(x: Number, denominator: int) -> fmpq:
    """A close rational whose denominator is at most the one given."""
    if type(x) is arb:
        if not abs(x) < 2**1000:
            raise Unknown
        mantissa, exponent = x.mid().man_exp()
        x = mantissa * fmpq(2) ** int(exponent) if abs(x.mid()) > 2.0**-200 else fmpq(0)
    close = Fraction(int(x.p), int(x.q)).limit_denominator(denominator)
    return fmpq(close.numerator, close.denominator)
