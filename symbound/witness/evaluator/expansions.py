"""Arithmetic on values that may depend on a variable of integration.

Such a value is a sum of matrices times functions whose integrals are known. Every one of these functions is defined
everywhere. A part whose coefficient is zero is kept, so that an integral that is found to converge also converges for
all nearby values of the other letters, and may be differentiated under the sign.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq

from . import matrices
from .matrices import Matrix, Meter, Number, Unknown, scalar

MAX_DEGREE = 60

Value: TypeAlias = Any  # a Matrix or an Expansion


class Flow:
    """The functions u_j in e^{sA} = Σ u_j(s) A^j. They solve u' = Mu from u(0) = (1, 0, ...)."""

    def __init__(self, a: Matrix) -> None:
        size, polynomial = a.nrows(), a.charpoly()
        entries = [-polynomial[i] if j == size - 1 else int(i == j + 1) for i in range(size) for j in range(size)]
        self.generator = matrices.matrix(size, size, entries)


class Monomial(NamedTuple):
    """A product of coordinates of the variable, of exponentials of polynomials in it, and of functions u_j."""

    coordinates: tuple[int, ...] = ()
    exponents: tuple[Expansion, ...] = ()
    modes: tuple[tuple[Flow, int], ...] = ()


CONSTANT = Monomial()


class Expansion:
    """A function of the variable bound at depth `level`. Its coefficients depend on outer variables at most."""

    def __init__(self, level: int, meter: Meter, parts: Iterable[tuple[Monomial, Value]]) -> None:
        self.level, self.meter = level, meter
        self.parts: dict[Monomial, Value] = {}
        for monomial, coefficient in parts:
            meter.charge(3)
            self.parts[monomial] = plus(self.parts[monomial], coefficient) if monomial in self.parts else coefficient

    def like(self, parts: Iterable[tuple[Monomial, Value]]) -> Expansion:
        return Expansion(self.level, self.meter, parts)


def variable(level: int, meter: Meter, size: int) -> Expansion:
    return Expansion(level, meter, [(Monomial((i,)), matrices.unit(size, 1, i, 0)) for i in range(size)])


def level_of(a: Value) -> int:
    return a.level if type(a) is Expansion else 0


def parts_of(a: Value, level: int) -> dict[Monomial, Value]:
    return a.parts if level_of(a) == level else {CONSTANT: a}


def plain(a: Value) -> Matrix:
    if type(a) is Expansion:
        raise Unknown
    return a


def rows_of(a: Value) -> int:
    return rows_of(next(iter(a.parts.values()))) if type(a) is Expansion else int(a.nrows())


def linear(function: Callable[[Matrix], Matrix], a: Value) -> Value:
    if type(a) is Expansion:
        return a.like((monomial, linear(function, coefficient)) for monomial, coefficient in a.parts.items())
    return function(a)


def negative(a: Value) -> Value:
    return linear(lambda m: -m, a)


def transposed(a: Value) -> Value:
    return linear(lambda m: m.transpose(), a)


def entry(a: Value, row: int) -> Value:
    return linear(lambda m: scalar(m[row, 0]), a)


def scaled(a: Value, factor: Number) -> Value:
    return times(a, scalar(factor))


def plus(a: Value, b: Value) -> Value:
    if type(a) is not Expansion and type(b) is not Expansion:
        return matrices.plus(a, b)
    inner = max(a, b, key=level_of)
    return inner.like([*parts_of(a, inner.level).items(), *parts_of(b, inner.level).items()])


def times(a: Value, b: Value) -> Value:
    if type(a) is not Expansion and type(b) is not Expansion:
        return matrices.times(a, b)
    inner = max(a, b, key=level_of)
    return inner.like(
        (Monomial(tuple(sorted(m[0] + n[0])), m[1] + n[1], m[2] + n[2]), times(left, right))
        for m, left in parts_of(a, inner.level).items()
        for n, right in parts_of(b, inner.level).items()
    )


def integer_power(a: Value, exponent: int) -> Value:
    if exponent < 0:
        a, exponent = inverse(a), -exponent
    if exponent <= 1:
        return a if exponent else matrices.eye(rows_of(a))
    if exponent > (MAX_DEGREE if type(a) is Expansion else matrices.MAX_LOGARITHM):
        raise Unknown
    half = integer_power(a, exponent // 2)
    square = linear(matrices.bounded, times(half, half))
    return times(square, a) if exponent % 2 else square


def determinant(a: Value) -> Value:
    if type(a) is not Expansion:
        return scalar(a.det())
    identity = adjugate = matrices.eye(rows_of(a))
    for k in range(1, rows_of(a) + 1):  # Faddeev and LeVerrier
        product = times(a, adjugate)
        result = scaled(linear(matrices.trace, product), fmpq(1, k))
        adjugate = plus(times(identity, result), negative(product))
    return result


def exponential(a: Value) -> Value:
    if type(a) is not Expansion:
        return matrices.exponential(a)
    size = rows_of(a)
    constant = a.parts.get(CONSTANT, matrices.zeros(size, size))
    rest = {monomial: coefficient for monomial, coefficient in a.parts.items() if monomial != CONSTANT}
    if size == 1:
        return a.like([(Monomial(exponents=(a.like(rest.items()),)), exponential(constant))])
    if list(rest) != [Monomial((0,))]:
        raise Unknown
    start, rate = plain(constant), plain(rest[Monomial((0,))])
    if not matrices.is_zero(plus(times(start, rate), -times(rate, start))):
        raise Unknown
    flow, first = Flow(rate), exponential(start)
    return a.like((Monomial(modes=((flow, j),)), times(first, integer_power(rate, j))) for j in range(size))


def _factored(a: Expansion) -> tuple[Value, Value]:
    """c and p, where the value is c·e^p."""
    (monomial, coefficient), *others = a.parts.items()
    if others or monomial.coordinates or monomial.modes:
        raise Unknown
    return coefficient, reduce(plus, monomial.exponents)


def inverse(a: Value) -> Value:
    if type(a) is not Expansion:
        return matrices.inverse(a)
    coefficient, exponent = _factored(a)
    return times(inverse(coefficient), exponential(negative(exponent)))


def logarithm(a: Value) -> Value:
    if type(a) is not Expansion:
        return matrices.logarithm(a)
    coefficient, exponent = _factored(a)
    return plus(logarithm(coefficient), exponent)


def real_power(base: Value, exponent: Value, zero_allowed: bool) -> Value:
    if type(base) is not Expansion and type(exponent) is not Expansion:
        return matrices.real_power(base, exponent[0, 0], zero_allowed)
    if rows_of(base) > 1:
        raise Unknown
    return exponential(times(exponent, logarithm(base)))
