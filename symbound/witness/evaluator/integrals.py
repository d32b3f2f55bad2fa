"""Closed forms for the integrals of expansions. Each part must be certain to converge by itself."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, reduce
from math import factorial

from flint import arb, fmpq

from . import matrices
from .expansions import (
    MAX_DEGREE,
    Expansion,
    Flow,
    Value,
    entry,
    exponential,
    integer_power,
    parts_of,
    plain,
    plus,
    scaled,
    times,
    transposed,
)
from .matrices import Matrix, Meter, Unknown, eye, scalar, unit, zeros

HALF = fmpq(1, 2)
MAX_BLOCK_DEGREE = 12  # where each degree adds a row to a matrix whose exponential is taken


def gaussian(body: Value, level: int, size: int, covariance: Matrix | None) -> Value:
    """The mean over a centred Gaussian variable or, with no covariance, the integral over all its values."""

    @cache
    def weighted(exponents: tuple[Expansion, ...]) -> Callable[[tuple[int, ...]], Value]:
        if covariance is not None and not exponents:
            return _moments(scalar(1), zeros(size, 1), covariance)
        # Completing the square turns the weight e^{bᵀz - zᵀQz/2} into another Gaussian, times a mass.
        q, b = quadratic(exponents, size)
        precision = q if covariance is None else plus(eye(size), times(covariance, q))
        if not matrices.has_positive_spectrum(precision, strictly=True):
            raise Unknown
        spread, squared_mass = matrices.inverse(precision), 1 / precision.det()
        if covariance is None:
            squared_mass *= (2 * arb.pi()) ** size
        else:
            spread = times(spread, covariance)
        mean = times(spread, b)
        mass = matrices.real_power(scalar(squared_mass), HALF, zero_allowed=False)
        return _moments(times(mass, exponential(scaled(times(transposed(b), mean), HALF))), mean, spread)

    parts = parts_of(body, level)
    if any(monomial.modes or len(monomial.coordinates) > MAX_DEGREE for monomial in parts):
        raise Unknown
    return reduce(plus, [times(value, weighted(m.exponents)(m.coordinates)) for m, value in parts.items()])


def quadratic(exponents: tuple[Expansion, ...], size: int) -> tuple[Matrix, Value]:
    """The symmetric Q and the b for which the exponents add up to bᵀz - zᵀQz/2."""
    q, b = zeros(size, size), zeros(size, 1)
    for exponent in exponents:
        for monomial, coefficient in exponent.parts.items():
            match monomial:
                case [i], (), ():
                    b = plus(b, times(unit(size, 1, i, 0), coefficient))
                case [i, j], (), ():
                    q = plus(q, times(-unit(size, size, i, j) - unit(size, size, j, i), plain(coefficient)))
                case _:
                    raise Unknown
    return q, b


def _moments(mass: Value, mean: Value, covariance: Matrix) -> Callable[[tuple[int, ...]], Value]:
    @cache
    def moment(coordinates: tuple[int, ...]) -> Value:
        if not coordinates:
            return mass
        first, rest = coordinates[0], coordinates[1:]
        result = times(entry(mean, first), moment(rest))  # Stein: E[z_i f] = m_i E[f] + Σ_j S_ij E[∂_j f]
        for k, other in enumerate(rest):
            result = plus(result, scaled(moment(rest[:k] + rest[k + 1 :]), covariance[first, other]))
        return result

    return moment


def from_zero(body: Value, level: int, end: Value | None, meter: Meter) -> Value:
    """The integral over a scalar from 0 to `end`, or to infinity."""

    @cache
    def integrals(degree: int, exponents: tuple[Expansion, ...], flows: tuple[Flow, ...]) -> Value:
        if end is not None and not exponents and not flows:
            return scaled(integer_power(end, degree + 1), fmpq(1, degree + 1))
        q, rate = quadratic(exponents, 1)
        if any(len(monomial.coordinates) > 1 for exponent in exponents for monomial in exponent.parts):
            if end is not None or flows or not matrices.is_zero(plain(rate)) or not q[0, 0] > 0:
                raise Unknown
            order = fmpq(degree + 1, 2)
            return scaled(matrices.real_power(q / 2, -order, zero_allowed=False), arb(order).gamma() / 2)
        generator = plain(rate)
        for flow in flows:
            size = generator.nrows() * flow.generator.nrows()
            meter.charge(size**2 + (size + degree) ** 3 // (8 if end is None else 2))
            generator = _kronecker_sum(generator, flow.generator)
        return _to_infinity(generator, degree) if end is None else _up_to(generator, degree, plain(end))

    results = []
    for monomial, coefficient in parts_of(body, level).items():
        if len(monomial.coordinates) > MAX_DEGREE:
            raise Unknown
        row = 0
        for flow, j in monomial.modes:
            row = row * flow.generator.nrows() + j
        column = integrals(len(monomial.coordinates), monomial.exponents, tuple(flow for flow, _ in monomial.modes))
        results.append(times(coefficient, entry(column, row)))
    return reduce(plus, results)


def _kronecker_sum(a: Matrix, b: Matrix) -> Matrix:
    """If u' = au and v' = bv, the products u_i v_k solve the equation of this matrix."""
    pairs = [(i, k) for i in range(a.nrows()) for k in range(b.nrows())]
    entries = [(a[i, j] if k == m else 0) + (b[k, m] if i == j else 0) for i, k in pairs for j, m in pairs]
    return matrices.matrix(len(pairs), len(pairs), entries)


def _to_infinity(m: Matrix, degree: int) -> Matrix:
    """∫ s^k e^{sM} ds = k! (-M)^{-k-1} where every eigenvalue has a negative real part, which is Routh's test."""
    row = m.charpoly().coeffs()[::-1]
    while len(row) > 1:
        if not row[1] > 0:
            raise Unknown
        ratio, row = row[0] / row[1], row[1:]
        for k in range(1, len(row) - 1, 2):
            row[k] -= ratio * row[k + 1]
    return scaled(integer_power(-m, -degree - 1), factorial(degree))


def _up_to(m: Matrix, degree: int, end: Matrix) -> Matrix:
    """∫ s^k e^{sM} e_1 ds, read off the exponential of [[-M, e_1], [0, a shift]] (Van Loan, 1978)."""
    size = m.nrows()
    if degree > MAX_BLOCK_DEGREE:
        raise Unknown
    span = range(size + degree + 1)
    entries = [
        -m[i, j] if max(i, j) < size else int((i, j) == (0, size) or size <= i == j - 1) for i in span for j in span
    ]
    block = exponential(times(matrices.matrix(len(span), len(span), entries), end))
    column = matrices.matrix(size, 1, [block[i, span[-1]] for i in range(size)])
    return scaled(times(exponential(times(m, end)), column), factorial(degree))
