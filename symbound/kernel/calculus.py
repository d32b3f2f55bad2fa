"""Rules about derivatives, integrals, Gaussian expectations and finite sums.

Each takes the operation that it speaks of, then terms that the certificate supplies, written in the variable of
`opened`. It returns its guards and then its conclusion, as a row of the rule table does. A guard on that fresh
variable can only be met for all its values. Integrals over a line are improper Riemann integrals, and one
exists only if its integrand is defined strictly between its limits.
"""

from collections.abc import Callable
from typing import NamedTuple

from .algebra import Algebra
from .budget import spend
from .derivative import derivative, scalar_derivative
from .domain import INFINITE, closed, length, opened
from .rules import MATRIX_EXPONENTIAL, eq, form, ge, gt, size
from .terms import (
    HALF,
    INFINITY,
    ONE,
    PI,
    SCALAR,
    TWO,
    ZERO,
    Fact,
    Term,
    add,
    det,
    div,
    exp,
    expect,
    fresh,
    inv,
    literal,
    mul,
    neg,
    power,
    sqrt,
    sub,
    substitute,
    subterms,
    total,
    trace,
    transpose,
    volume,
    with_args,
    zero,
)

GAUSSIAN_INTEGRAL = "the Gaussian integral"
GAUSSIAN_MOMENTS = "Gaussian moments"
FUNDAMENTAL_THEOREM = "the fundamental theorem of calculus"


class Rejected(Exception):
    """The certificate does not prove its statement."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def defined(term: Term) -> Fact:
    return eq(term, term)


def constant_in(variable: Term, *terms: Term) -> None:
    require(all(variable not in term.free for term in terms), "a coefficient depends on the bound variable")


def congruence(_: Algebra, binder: Term, body: Term) -> list[Fact]:
    return [eq(opened(binder)[1], body), eq(binder, closed(binder, body))]


def linearity(_: Algebra, binder: Term) -> list[Fact]:
    """Move the operation inside sums, constant factors, traces and transposes."""
    variable, body = opened(binder)

    def inside(term: Term) -> Term:
        moving = [arg for arg in term.args if variable in arg.free]
        if variable not in term.free and (binder.op in ("expect", "sum") or term is zero(term.shape)):
            return mul(length(binder), term) if binder.op == "sum" else term
        if term.op in ("add", "neg", "trace", "transpose"):
            return with_args(term, *map(inside, term.args))
        if term.op == "mul" and len(moving) == 1:
            return mul(*(inside(arg) if arg is moving[0] else arg for arg in term.args))
        return closed(binder, term)

    return [eq(binder, inside(body))]


def differentiate(algebra: Algebra, binder: Term) -> list[Fact]:
    require(binder.args[1].shape == SCALAR, "the variable is not a scalar")
    return [eq(binder, scalar_derivative(binder, algebra, chain=True))]


def gradient(algebra: Algebra, binder: Term, result: Term) -> list[Fact]:
    require(binder.args[0].shape == SCALAR, "a gradient is taken of a scalar")
    variable, body = opened(binder)
    direction = fresh(variable, binder, variable, result)
    rate = substitute(derivative(body, variable, direction, algebra, chain=True), {variable: binder.args[2]})
    return [eq(rate, trace(mul(transpose(result), direction))), eq(binder, result)]


def is_polynomial(term: Term, variable: Term) -> bool:
    spend(12)
    if variable not in term.free or term is variable:
        return True
    if term.op == "pow":
        exponent = literal(term.args[1])
        natural = exponent is not None and exponent.denominator == 1 and exponent >= 0
        return natural and is_polynomial(term.args[0], variable)
    ring = term.op in ("add", "mul", "neg", "trace", "transpose")
    return ring and all(is_polynomial(arg, variable) for arg in term.args)


def _decay(algebra: Algebra, term: Term, variable: Term, limit: Term) -> list[Fact]:
    """Guards under which the term falls exponentially towards an infinite limit, as e^{M − tP} does for P ≻ 0."""
    spend(12)
    if term.op == "exp":
        rate = derivative(term.args[0], variable, ONE, algebra)
        constant_in(variable, rate)
        return [gt(neg(rate) if limit is INFINITY else rate)]
    parts = [arg for arg in term.args if term.op != "mul" or not is_polynomial(arg, variable)]
    require(parts and term.op in ("add", "mul", "neg", "trace", "transpose"), "it does not decay at infinity")
    return [guard for part in parts for guard in _decay(algebra, part, variable, limit)]


def _decay_at_ends(algebra: Algebra, binder: Term, term: Term) -> list[Fact]:
    limits = [limit for limit in binder.args[2:] if limit in INFINITE]
    return [guard for limit in limits for guard in _decay(algebra, term, opened(binder)[0], limit)]


def converges(algebra: Algebra, binder: Term) -> list[Fact]:
    variable, body = opened(binder)
    smooth = defined(add(body, derivative(body, variable, ONE, algebra)))
    return [smooth, *_decay_at_ends(algebra, binder, body), Fact("exists", binder, binder)]


def antiderivative(algebra: Algebra, binder: Term, primitive: Term) -> list[Fact]:
    variable, body = opened(binder)
    low, high = (zero(body.shape) if x in INFINITE else substitute(primitive, {variable: x}) for x in binder.args[2:])
    slope = eq(derivative(primitive, variable, ONE, algebra), body)
    return [defined(primitive), slope, *_decay_at_ends(algebra, binder, primitive), eq(binder, sub(high, low))]


def stein(algebra: Algebra, binder: Term, g: Term, jacobian: Term) -> list[Fact]:
    """E[x g(x)ᵀ] = μ E[gᵀ] + Σ E[Jᵀ], for a polynomial column g with Jacobian J."""
    (x, body), (mean, covariance) = opened(binder), binder.args[2:]
    require(g.shape[1] == 1 and jacobian.shape == (g.shape[0], x.shape[0]), "g is no column, or J does not fit it")
    require(is_polynomial(g, x), "g is not a polynomial")
    direction = fresh(x, binder, x, g, jacobian)
    moments = add(mul(mean, closed(binder, transpose(g))), mul(covariance, closed(binder, transpose(jacobian))))
    slope = eq(derivative(g, x, direction, algebra), mul(jacobian, direction))
    return [eq(body, mul(x, transpose(g))), slope, eq(binder, moments)]


def tilt(_: Algebra, binder: Term, f: Term, a: Term) -> list[Fact]:
    """E[exp(aᵀx) f(x)] = exp(aᵀμ + ½ aᵀΣa) E[f(y)], with y ~ N(μ + Σa, Σ)."""
    (x, body), (mean, covariance) = opened(binder), binder.args[2:]
    require(a.shape == x.shape, "a does not have the shape of the variable")
    constant_in(x, a)
    scale = exp(add(mul(transpose(a), mean), mul(HALF, form(a, covariance, a))))
    shifted = expect(f, x, add(mean, mul(covariance, a)), covariance)
    return [eq(body, mul(exp(mul(transpose(a), x)), f)), eq(binder, mul(scale, shifted))]


def _bell(x: Term, mean: Term, precision: Term) -> tuple[Term, Term]:
    """exp(−½ (x − μ)ᵀP(x − μ)), and its integral."""
    curve = exp(neg(mul(HALF, form(sub(x, mean), precision, sub(x, mean)))))
    return curve, div(power(mul(TWO, PI), mul(HALF, size(x))), sqrt(det(precision)))


def gaussian_integral(_: Algebra, binder: Term, f: Term, mean: Term, precision: Term) -> list[Fact]:
    x, body = opened(binder)
    constant_in(x, mean, precision)
    curve, mass = _bell(x, mean, precision)
    return [eq(body, mul(curve, f)), eq(binder, mul(mass, expect(f, x, mean, inv(precision))))]


def density(_: Algebra, binder: Term) -> list[Fact]:
    x, body = opened(binder)
    curve, mass = _bell(x, binder.args[2], inv(binder.args[3]))
    return [eq(binder, div(volume(mul(curve, body), x), mass))]


def whole_line(_: Algebra, binder: Term) -> list[Fact]:
    require(binder.args[2:] == (neg(INFINITY), INFINITY), "the limits are not those of the whole line")
    return [eq(binder, volume(*binder.args[:2]))]


def _ordered_limits(binder: Term, relation: str) -> list[Fact]:
    if binder.op == "sum":
        return [Fact(relation, length(binder), ZERO)]
    if binder.op != "integral":
        return []
    low, high = binder.args[2:]
    require(low is not INFINITY and high is not neg(INFINITY), "the limits are reversed")
    return [] if low in INFINITE or high in INFINITE else [Fact(relation, high, low)]


def binder_nonneg(_: Algebra, binder: Term) -> list[Fact]:
    return [ge(opened(binder)[1]), *_ordered_limits(binder, ">="), ge(binder)]


def binder_pos(_: Algebra, binder: Term) -> list[Fact]:
    return [gt(opened(binder)[1]), *_ordered_limits(binder, ">"), gt(binder)]


def binder_cauchy_schwarz(_: Algebra, binder: Term, a: Term, b: Term) -> list[Fact]:
    aa, bb, ab = (closed(binder, trace(mul(transpose(u), v))) for u, v in ((a, a), (b, b), (a, b)))
    require(a.shape == b.shape, "the two factors differ in shape")
    return [ge(mul(aa, bb), mul(ab, ab))]


def sum_length(_: Algebra, binder: Term, count: Term) -> list[Fact]:
    i, body = opened(binder)
    return [eq(length(binder), count), eq(binder, zero(body.shape) if count is ZERO else total(body, i, ONE, count))]


def sum_last(_: Algebra, binder: Term) -> list[Fact]:
    (i, body), count = opened(binder), length(binder)
    return [eq(binder, add(total(body, i, ONE, sub(count, ONE)), substitute(body, {i: count})))]


def telescope(_: Algebra, binder: Term, partial: Term) -> list[Fact]:
    i, body = opened(binder)
    before, first, last = (substitute(partial, {i: value}) for value in (sub(i, ONE), ZERO, length(binder)))
    return [eq(body, sub(partial, before)), eq(binder, sub(last, first))]


def sum_comm(_: Algebra, binder: Term) -> list[Fact]:
    i, inner = opened(binder)
    require(inner.op == "sum", "it is not a sum of sums")
    j = fresh(i, binder, inner, i)
    constant_in(i, *inner.args[2:])
    swapped = total(substitute(inner.args[0], {inner.args[1]: j}), i, ONE, length(binder))
    return [eq(binder, total(swapped, j, *inner.args[2:]))]


class Law(NamedTuple):
    ops: tuple[str, ...]
    statement: Callable[..., list[Fact]]
    cites: str = ""
    evaluates: bool = True  # the operation exists as soon as the right side of the conclusion is defined


_AVERAGES = ("integral", "volume", "expect", "sum")
LAWS: dict[str, Law] = {
    "congruence": Law((*_AVERAGES, "diff"), congruence),
    "linearity": Law(_AVERAGES, linearity),
    "differentiate": Law(("diff",), differentiate),
    "gradient": Law(("diff",), gradient),
    "converges": Law(("integral",), converges),
    "antiderivative": Law(("integral",), antiderivative, FUNDAMENTAL_THEOREM),
    "whole_line": Law(("integral",), whole_line),
    "stein": Law(("expect",), stein, GAUSSIAN_MOMENTS),
    "tilt": Law(("expect",), tilt, GAUSSIAN_MOMENTS),
    "gaussian_integral": Law(("volume",), gaussian_integral, GAUSSIAN_INTEGRAL),
    "density": Law(("expect",), density, GAUSSIAN_INTEGRAL),
    "binder_nonneg": Law(_AVERAGES, binder_nonneg, evaluates=False),
    "binder_pos": Law(_AVERAGES, binder_pos, evaluates=False),
    "binder_cauchy_schwarz": Law(("expect", "sum"), binder_cauchy_schwarz, evaluates=False),
    "sum_length": Law(("sum",), sum_length),
    "sum_last": Law(("sum",), sum_last),
    "telescope": Law(("sum",), telescope),
    "sum_comm": Law(("sum",), sum_comm),
}


def citations(name: str, binder: Term) -> list[str]:
    """A law that differentiates or bounds a matrix exponential rests on its properties too."""
    analytic = name in ("differentiate", "gradient", "converges", "antiderivative")
    exponential = analytic and any(term.op == "exp" and term.shape != SCALAR for term in subterms(binder))
    return [MATRIX_EXPONENTIAL] if exponential else []
