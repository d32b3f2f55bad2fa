"""Integrals whose integrand need be defined only strictly between their limits.

A term that has a derivative formula is made of operations that are continuous wherever they are defined. So it is
continuous up to each limit at which it is defined.
"""

from ..algebra import Algebra
from ..calculus import FUNDAMENTAL_THEOREM, Law, constant_in, defined, require
from ..derivative import derivative
from ..domain import INFINITE, canonical, closed, opened
from ..rules import eq, ge, gt, ne
from ..terms import (
    BINDERS,
    INFINITY,
    ONE,
    SCALAR,
    ZERO,
    Fact,
    Term,
    absolute,
    add,
    binding,
    div,
    exp,
    fresh,
    integral,
    log,
    mul,
    neg,
    operator,
    power,
    sub,
    substitute,
    subterms,
    zero,
)
from ..theory import Theory
from .gamma import GAMMA, digamma, gamma
from .intervals import inside


def within(binder: Term, *facts: Fact) -> list[Fact]:
    """The facts, for each point strictly between the limits."""
    x = opened(binder)[0]
    place = {x: inside(x, *binder.args[2:])}
    return [Fact(fact.relation, *(substitute(side, place) for side in fact[1:])) for fact in facts]


def _slope(algebra: Algebra, binder: Term, term: Term) -> Term:
    x = opened(binder)[0]
    require(all(part.op not in BINDERS or x not in part.free for part in subterms(term)), "it may not be continuous")
    return derivative(term, x, ONE, algebra)


def _at(term: Term, x: Term, end: Term) -> Term:
    """A power whose exponent moves keeps its need of a positive base, since it is not continuous at 0⁰."""
    powers = [part for part in subterms(term) if part.op == "pow" and x in part.args[1].free]
    return substitute(mul(term, *(power(log(part.args[0]), ZERO) for part in powers)), {x: end})


def _ordered(binder: Term, relation: str) -> list[Fact]:
    low, high = binder.args[2:]
    return [] if low in INFINITE or high in INFINITE else [Fact(relation, high, low)]


def ends(binder: Term, term: Term, side: int) -> tuple[Term, Term]:
    """The value and the limit of a term at the lower end, side 0, or at the upper one."""
    x, end = opened(binder)[0], binder.args[2 + side]
    name = "limit" if end in INFINITE else ("limit_above", "limit_below")[side]
    return _at(term, x, end), binding(name, term, x, end)


def interval_congruence(_: Algebra, binder: Term, body: Term) -> list[Fact]:
    return [*within(binder, eq(opened(binder)[1], body)), eq(binder, closed(binder, body))]


def interval_converges(algebra: Algebra, binder: Term) -> list[Fact]:
    body = opened(binder)[1]
    _slope(algebra, binder, body)
    at_ends = [defined(ends(binder, body, side)[0]) for side in (0, 1)]
    require(not any(end in INFINITE for end in binder.args[2:]), "a limit is infinite")
    return [*within(binder, defined(body)), *at_ends, Fact("exists", binder, binder)]


def fundamental_theorem(algebra: Algebra, binder: Term, primitive: Term, first: Term, last: Term) -> list[Fact]:
    options = [ends(binder, primitive, side) for side in (0, 1)]
    for end, found, (at, limit) in zip(binder.args[2:], (first, last), options, strict=True):
        is_limit = canonical(found) is canonical(limit)
        require(is_limit or (found is at and end not in INFINITE), "it is not the primitive at that end")
    ordered = [] if (first, last) == (options[0][0], options[1][0]) else _ordered(binder, ">")
    smooth = within(binder, defined(primitive), eq(_slope(algebra, binder, primitive), opened(binder)[1]))
    return [*smooth, *ordered, eq(binder, sub(last, first))]


def integral_split(_: Algebra, binder: Term, middle: Term) -> list[Fact]:
    body, x, low, high = binder.args
    parts = add(integral(body, x, low, middle), integral(body, x, middle, high))
    return [defined(add(substitute(body, {x: middle}), mul(middle, zero(body.shape)))), eq(binder, parts)]


def integral_limits(_: Algebra, binder: Term, a: Term, b: Term) -> list[Fact]:
    same = [eq(old, new) for old, new in zip(binder.args[2:], (a, b), strict=True) if old is not new]
    return [*same, eq(binder, integral(binder.args[0], binder.args[1], a, b))]


def integral_swap(_: Algebra, binder: Term) -> list[Fact]:
    body, x, low, high = binder.args
    return [eq(binder, neg(integral(body, x, high, low)))]


def integral_empty(_: Algebra, binder: Term) -> list[Fact]:
    return [eq(*binder.args[2:]), eq(binder, zero(binder.shape))]


def integral_substitution(algebra: Algebra, binder: Term, phi: Term, a: Term, b: Term) -> list[Fact]:
    """x = φ(u), with φ strictly monotone from a to b. An infinite limit stays, under an increasing affine φ."""
    u, body = opened(binder)
    constant_in(u, a, b)
    require(phi.shape == SCALAR, "φ is not a scalar")
    slope = _slope(algebra, binder, phi)
    result = integral(mul(substitute(body, {u: phi}), slope), u, a, b)
    place = {u: inside(u, a, b)}
    guards = [defined(substitute(phi, place)), ne(substitute(slope, place))]
    for old, new in zip(binder.args[2:], (a, b), strict=True):
        if new in INFINITE:
            require(old is new, "an infinite limit changes")
            guards += [eq(slope, substitute(slope, {u: ZERO})), gt(slope)]
        else:
            guards.append(eq(_at(phi, u, new), old))
    return [*guards, eq(binder, result)]


def leibniz(algebra: Algebra, binder: Term) -> list[Fact]:
    """The derivative of the integral of a smooth function by a letter in its limits."""
    x, inner = opened(binder)
    require(inner.op == "integral" and x.shape == SCALAR, "it is not the derivative of an integral by a scalar")
    u = fresh(x, binder, inner, x)
    g = substitute(inner.args[0], {inner.args[1]: u})
    constant_in(x, g)
    rates = [
        mul(substitute(g, {u: end}), derivative(end, x, ONE, algebra)) if x in end.free else zero(g.shape)
        for end in inner.args[2:]
    ]
    smooth = defined(add(g, derivative(g, u, ONE, algebra)))
    place = {x: binder.args[2]}
    return [smooth, defined(substitute(inner, place)), eq(binder, substitute(sub(rates[1], rates[0]), place))]


def volume_line(_: Algebra, binder: Term) -> list[Fact]:
    x, body = opened(binder)
    return [ge(body), eq(binder, integral(body, x, neg(INFINITY), INFINITY))]


def interval_nonneg(_: Algebra, binder: Term) -> list[Fact]:
    return [*within(binder, ge(opened(binder)[1])), *_ordered(binder, ">="), ge(binder)]


def interval_pos(_: Algebra, binder: Term) -> list[Fact]:
    return [*within(binder, gt(opened(binder)[1])), *_ordered(binder, ">"), gt(binder)]


def gamma_integral(_: Algebra, binder: Term, a: Term, b: Term, s: Term, c: Term, d: Term) -> list[Fact]:
    """∫ (c + d log u) u^{a−1} exp(−b uˢ) du over u > 0, where u is the distance from the lower limit."""
    (x, body), (low, high) = opened(binder), binder.args[2:]
    require(high is INFINITY, "the upper limit is not ∞")
    constant_in(x, a, b, s, c, d)
    u, order = sub(x, low), div(a, s)
    form = mul(add(c, mul(d, log(u))), power(u, sub(a, ONE)), exp(neg(mul(b, power(u, s)))))
    mean = add(c, mul(d, div(sub(digamma(order), log(b)), s)))
    return [
        *within(binder, eq(body, form)),
        eq(binder, div(mul(mean, gamma(order)), mul(absolute(s), power(b, order)))),
    ]


def beta_integral(_: Algebra, binder: Term, a: Term, b: Term, c: Term, d: Term, e: Term) -> list[Fact]:
    """∫ (c + d log x + e log(1 − x)) x^{a−1} (1 − x)^{b−1} dx from 0 to 1."""
    x, body = opened(binder)
    require(binder.args[2:] == (ZERO, ONE), "the limits are not 0 and 1")
    constant_in(x, a, b, c, d, e)
    form = mul(add(c, mul(d, log(x)), mul(e, log(sub(ONE, x)))), power(x, sub(a, ONE)), power(sub(ONE, x), sub(b, ONE)))
    mean = add(c, mul(d, digamma(a)), mul(e, digamma(b)), neg(mul(add(d, e), digamma(add(a, b)))))
    return [*within(binder, eq(body, form)), eq(binder, mul(mean, operator("beta", a, b)))]


_KINDS = ("integral",)
_PLAIN = (interval_congruence, interval_converges, integral_split, integral_limits, integral_swap, integral_empty)
THEORY = Theory(
    laws={law.__name__: Law(_KINDS, law) for law in _PLAIN}
    | {law.__name__: Law(_KINDS, law, FUNDAMENTAL_THEOREM) for law in (fundamental_theorem, integral_substitution)}
    | {"volume_line": Law(("volume",), volume_line), "leibniz": Law(("diff",), leibniz, FUNDAMENTAL_THEOREM)}
    | {law.__name__: Law(_KINDS, law, GAMMA) for law in (gamma_integral, beta_integral)}
    | {law.__name__: Law(_KINDS, law, evaluates=False) for law in (interval_nonneg, interval_pos)}
)
