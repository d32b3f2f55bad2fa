"""The largest and the smallest of finitely many scalars, and suprema and infima.

A supremum exists if its domain is not empty and its body is defined and bounded there. Its parameters give the
domain: none for all values; a scalar that labels some set; or two ends and a sum of flags. These are 1 if the left end
is closed, 2 if the right one is, and 4 if it exists only where it is attained.
"""

from ..algebra import Algebra
from ..calculus import Law, constant_in, require
from ..domain import INFINITE, closed, length, opened
from ..rules import eq, ge, gt
from ..terms import (
    HALF,
    MISFIT,
    ONE,
    SCALAR,
    Fact,
    Shape,
    Signature,
    Term,
    absolute,
    add,
    binding,
    exp,
    fresh,
    generic,
    is_integer,
    kind,
    literal,
    mul,
    neg,
    sub,
    substitute,
    total,
)
from ..theory import Theory, scalars
from .intervals import inside

UPPER, LOWER = ("maximum", "supremum"), ("minimum", "infimum")


def closed_ends(binder: Term) -> tuple[bool, bool]:
    flags = int(literal(binder.args[4]) or 0)
    return bool(flags & 1), bool(flags & 2)


def must_be_attained(binder: Term) -> bool:
    return bool(int(literal(binder.args[4]) or 0) & 4)


def _shape(body: Term, variable: Term, *domain: Term) -> Shape:
    fits = body.shape == SCALAR and variable.op != "index" and all(part.shape == SCALAR for part in domain)
    is_interval = len(domain) == 3 and variable.shape == SCALAR and literal(domain[2]) in range(8)
    return SCALAR if fits and (len(domain) < 2 or is_interval) else MISFIT


def everywhere(binder: Term, fact: Fact) -> list[Fact]:
    """Guards that give the fact at each point of the domain."""
    v = opened(binder)[0]
    if len(binder.args) != 5:
        return [fact]
    ends = [end for end, is_closed in zip(binder.args[2:4], closed_ends(binder), strict=True) if is_closed]
    points = [inside(v, *binder.args[2:4]), *ends]
    return [Fact(fact.relation, *(substitute(side, {v: point}) for side in fact[1:])) for point in points]


def _member(binder: Term, point: Term) -> list[Fact]:
    v = opened(binder)[0]
    constant_in(v, point)
    require(point.shape == v.shape and len(binder.args) != 3, "the point does not fit, or the set is not known")
    if v.op == "index":
        require(is_integer(point), "the position is not an integer")
        return [ge(point, ONE), ge(length(binder), point)]
    if len(binder.args) == 2:
        return []
    (low, high), (has_low, has_high) = binder.args[2:4], closed_ends(binder)
    bounds = [Fact(">=" if has_low else ">", point, low)] * (low is not INFINITE[1])
    return bounds + [Fact(">=" if has_high else ">", high, point)] * (high is not INFINITE[0])


def extremum_affine(_: Algebra, binder: Term, other: Term, c: Term, d: Term) -> list[Fact]:
    """Its body is c times that of another over the same range, plus d. A negative c turns an upper into a lower one."""
    v, body = opened(binder)
    require(kind(other) in (*UPPER, *LOWER), "the other is no extremum")
    w, theirs = opened(other)
    same = closed(binder, body).args[2:] == closed(other, theirs).args[2:] and (v.op, v.shape) == (w.op, w.shape)
    require(same, "the ranges differ")
    constant_in(v, other, c, d)
    guards = everywhere(binder, eq(body, add(mul(c, substitute(theirs, {w: v})), d)))
    return [
        *guards,
        ge(c if (binder.data in UPPER) == (other.data in UPPER) else neg(c)),
        eq(binder, add(mul(c, other), d)),
    ]


def extremum_exp(_: Algebra, binder: Term, g: Term) -> list[Fact]:
    return [*everywhere(binder, eq(opened(binder)[1], exp(g))), eq(binder, exp(closed(binder, g)))]


def le_extremum(_: Algebra, binder: Term, point: Term) -> list[Fact]:
    v, body = opened(binder)
    return [*_member(binder, point), ge(binder, substitute(body, {v: point}))]


def extremum_le(_: Algebra, binder: Term, bound: Term) -> list[Fact]:
    v, body = opened(binder)
    constant_in(v, bound)
    return [*everywhere(binder, ge(bound, body)), ge(bound, binder)]


def extremum_ge(_: Algebra, binder: Term, bound: Term) -> list[Fact]:
    v, body = opened(binder)
    constant_in(v, bound)
    return [*everywhere(binder, ge(body, bound)), ge(binder, bound)]


def extremum_add(_: Algebra, binder: Term, g: Term, h: Term) -> list[Fact]:
    sums = add(closed(binder, g), closed(binder, h))
    return [*everywhere(binder, ge(add(g, h), opened(binder)[1])), ge(sums, binder)]


def extremum_attained(_: Algebra, binder: Term, point: Term) -> list[Fact]:
    v, body = opened(binder)
    peak = substitute(body, {v: point})
    return [*_member(binder, point), *everywhere(binder, ge(peak, body)), eq(binder, peak)]


def extremum_approached(_: Algebra, binder: Term, end: Term) -> list[Fact]:
    v, body = opened(binder)
    require(len(binder.args) == 5 and end in binder.args[2:4], "it is no end of an interval")
    require(not must_be_attained(binder), "a maximum must be attained")
    low, high = binder.args[2:4]
    side = "limit" if end in INFINITE else "limit_above" if end is low else "limit_below"
    peak, ordered = binding(side, body, v, end), [] if low in INFINITE or high in INFINITE else [gt(high, low)]
    return [*ordered, *everywhere(binder, ge(peak, body)), eq(binder, peak)]


def maximum_last(_: Algebra, binder: Term) -> list[Fact]:
    (i, body), count = opened(binder), length(binder)
    a, b = binding("maximum", body, i, ONE, sub(count, ONE)), substitute(body, {i: count})
    return [eq(binder, mul(HALF, add(a, b, absolute(sub(a, b)))))]


def maximum_single(_: Algebra, binder: Term) -> list[Fact]:
    i, body = opened(binder)
    return [eq(length(binder), ONE), eq(binder, substitute(body, {i: ONE}))]


def maximum_length(_: Algebra, binder: Term, count: Term) -> list[Fact]:
    i, body = opened(binder)
    return [eq(length(binder), count), eq(binder, binding("maximum", body, i, ONE, count))]


def maximum_lt(_: Algebra, binder: Term, bound: Term) -> list[Fact]:
    i, body = opened(binder)
    constant_in(i, bound)
    return [gt(bound, body), gt(bound, binder)]


def sum_le_maximum(_: Algebra, binder: Term, w: Term) -> list[Fact]:
    i, body = opened(binder)
    return [ge(w), ge(mul(binder, total(w, i, ONE, length(binder))), total(mul(w, body), i, ONE, length(binder)))]


def maximum_le_sum(_: Algebra, binder: Term, g: Term) -> list[Fact]:
    i, body = opened(binder)
    return [ge(g), ge(g, body), ge(total(g, i, ONE, length(binder)), binder)]


def maximum_attained(_: Algebra, binder: Term, g: Term) -> list[Fact]:
    """The maximum is one of the members, so g(max) ≤ Σ g. The scalar g is written in a fresh real variable."""
    u = fresh(generic(""), binder)
    i = fresh(binder.args[1], binder, g)
    members = substitute(g, {u: substitute(binder.args[0], {binder.args[1]: i})})
    return [ge(g), ge(total(members, i, *binder.args[2:]), substitute(g, {u: binder}))]


def _not_empty(term: Term) -> list[Fact]:
    return [] if is_integer(length(term), positive=True) else [ge(length(term), ONE)]


_ON_MEMBERS = (maximum_lt, sum_le_maximum, maximum_le_sum, maximum_attained)
_FINITE = Signature(scalars(4), _not_empty, binds=True, counts=True)
_GENERAL = Signature(_shape, lambda term: [Fact("exists", term, term)], binds=True, is_local=True)
THEORY = Theory(
    {"maximum": _FINITE, "minimum": _FINITE, "supremum": _GENERAL, "infimum": _GENERAL},
    laws={"extremum_affine": Law((*UPPER, *LOWER), extremum_affine)}
    | {"extremum_approached": Law(UPPER[1:], extremum_approached)}
    | {law.__name__: Law(UPPER[:1], law) for law in (maximum_last, maximum_single, maximum_length)}
    | {law.__name__: Law(UPPER, law) for law in (extremum_exp, extremum_attained)}
    | {law.__name__: Law(UPPER, law, evaluates=False) for law in (le_extremum, extremum_le, extremum_ge, extremum_add)}
    | {law.__name__: Law(UPPER[:1], law, evaluates=False) for law in _ON_MEMBERS},
)
