"""Finite limits of scalars: of a sequence, at ±∞, from one side, and from both.

The term r that most laws take is a radius. Their guards hold within r of a finite point, or beyond ±r.
"""

from collections.abc import Callable

from ..algebra import Algebra
from ..budget import spend
from ..calculus import Law, constant_in, defined, require
from ..derivative import derivative
from ..domain import INFINITE, closed, opened
from ..rules import eq, ge, gt
from ..terms import (
    HALF,
    INFINITY,
    MISFIT,
    ONE,
    PI,
    SCALAR,
    ZERO,
    Fact,
    Shape,
    Signature,
    Term,
    add,
    binding,
    div,
    exp,
    fresh,
    generic,
    is_integer,
    kind,
    log,
    mul,
    neg,
    sub,
    substitute,
    with_args,
)
from ..theory import Theory
from .intervals import between, beyond

KINDS = ("limit", "limit_above", "limit_below")
LHOPITAL = "l'Hôpital's rule"
CONTINUOUS = {"add", "mul", "neg", "div", "inv", "pow", "exp", "log", "sqrt", "abs"}  # wherever they are defined
CONTINUOUS |= {"sin", "cos", "arctan", "arcsin", "erf", "gamma", "digamma"}
AT_INFINITY = {"arctan": mul(HALF, PI), "erf": ONE}


def _shape(is_one_sided: bool) -> Callable[..., Shape]:
    def shape(*args: Term) -> Shape:
        if [arg.shape for arg in args] != [SCALAR] * 3 or (is_one_sided and args[2] in INFINITE):
            return MISFIT
        return SCALAR if args[1].op != "index" or args[2] is INFINITY else MISFIT

    return shape


def near(binder: Term, r: Term) -> Term:
    """A point that runs through one neighbourhood of the point at which the limit is taken."""
    v, point = opened(binder)[0], binder.args[2]
    constant_in(v, r)
    if v.op == "index":
        require(is_integer(r), "a sequence is shifted by an integer")
        return v if r is ZERO else add(v, r)
    if point in INFINITE:
        return beyond(v, r) if point is INFINITY else neg(beyond(v, r))
    require(binder.data != "limit", "it is a limit from both sides")
    return between(v, point, add(point, r) if binder.data == "limit_above" else sub(point, r))


def _nearby(binder: Term, r: Term, form: Term | None, *facts: Fact) -> list[Fact]:
    """Guards: that the body has the form near the point, if one is given, and that the facts hold there."""
    v, body = opened(binder)
    place = {v: near(binder, r)}
    facts = (eq(body, form), *facts) if form else facts
    moved = (Fact(fact.relation, *(substitute(side, place) for side in fact[1:])) for fact in facts)
    return [ge(r) if v.op == "index" else gt(r), *moved]


def _vanishes(binder: Term, term: Term) -> Fact:
    return eq(closed(binder, term), ZERO)


def value(binder: Term, form: Term) -> Term:
    """The limit of a form that is continuous in the variable and in its `named` parts, whose own limits are taken."""
    spend(12)
    v = opened(binder)[0]
    if v not in form.free:
        return form
    if form is v:
        return binder.args[2]  # which is not defined if it is infinite
    if form.op == "named":
        return closed(binder, form.args[0])
    require(kind(form) in CONTINUOUS and form.shape == SCALAR, "an operation is not known to be continuous")
    if form.op == "pow" and v in form.args[1].free:  # not at 0⁰
        return value(binder, exp(mul(form.args[1], log(form.args[0]))))
    return with_args(form, *(value(binder, arg) for arg in form.args))


def limit_continuous(_: Algebra, binder: Term, r: Term, form: Term) -> list[Fact]:
    return [*_nearby(binder, r, form), eq(binder, value(binder, form))]


def limit_two_sided(_: Algebra, binder: Term) -> list[Fact]:
    right, left = (binding(side, *binder.args) for side in KINDS[1:])
    return [eq(right, left), eq(binder, right)]


def limit_one_sided(_: Algebra, binder: Term) -> list[Fact]:
    return [eq(binder, binding("limit", *binder.args))]


def limit_sequence(_: Algebra, binder: Term) -> list[Fact]:
    n, body = opened(binder)
    x = fresh(generic(""), binder)
    return [eq(binder, binding("limit", substitute(body, {n: x}), x, binder.args[2]))]


def limit_geometric(_: Algebra, binder: Term) -> list[Fact]:
    n, body = opened(binder)
    require(n.op == "index" and body.op == "pow" and body.args[1] is n, "it is no sequence of powers")
    constant_in(n, body.args[0])
    return [gt(ONE, mul(body.args[0], body.args[0])), eq(binder, ZERO)]


def limit_reciprocal(_: Algebra, binder: Term) -> list[Fact]:
    x, body = opened(binder)
    require(body is div(ONE, x) and binder.args[2] in INFINITE, "it is not the limit of 1/x at infinity")
    return [eq(binder, ZERO)]


def limit_log(_: Algebra, binder: Term, r: Term, c: Term, u: Term) -> list[Fact]:
    constant_in(opened(binder)[0], c)
    return [*_nearby(binder, r, div(c, log(u))), _vanishes(binder, u), eq(binder, ZERO)]


def limit_exp(_: Algebra, binder: Term, r: Term, c: Term, g: Term) -> list[Fact]:
    """e^{cg} vanishes where g grows without bound and c has a negative limit."""
    growth = [_vanishes(binder, div(ONE, g)), gt(ZERO, closed(binder, c))]
    return [*_nearby(binder, r, exp(mul(c, g)), gt(g)), *growth, eq(binder, ZERO)]


def limit_bounded(_: Algebra, binder: Term, r: Term, small: Term, b: Term) -> list[Fact]:
    return [*_nearby(binder, r, mul(small, b), ge(ONE, mul(b, b))), _vanishes(binder, small), eq(binder, ZERO)]


def limit_saturating(_: Algebra, binder: Term, r: Term, sign: Term) -> list[Fact]:
    body = opened(binder)[1]
    require(kind(body) in AT_INFINITY and sign in (ONE, neg(ONE)), "it is no arctan or erf, or the sign is not ±1")
    growth = [*_nearby(binder, r, None, gt(mul(sign, body.args[0]))), _vanishes(binder, div(ONE, body.args[0]))]
    return [*growth, eq(binder, mul(sign, AT_INFINITY[body.data]))]


def _lhopital(algebra: Algebra, binder: Term, r: Term, f: Term, g: Term, *small: Term) -> list[Fact]:
    x = opened(binder)[0]
    require(x.op != "index", "a sequence has no derivative")
    slopes = div(derivative(f, x, ONE, algebra), derivative(g, x, ONE, algebra))
    guards = [*_nearby(binder, r, div(f, g), defined(slopes)), *(_vanishes(binder, term) for term in small)]
    return [*guards, eq(binder, closed(binder, slopes))]


def lhopital_zero(algebra: Algebra, binder: Term, r: Term, f: Term, g: Term) -> list[Fact]:
    return _lhopital(algebra, binder, r, f, g, f, g)


def lhopital_infinity(algebra: Algebra, binder: Term, r: Term, f: Term, g: Term) -> list[Fact]:
    return _lhopital(algebra, binder, r, f, g, div(ONE, g))


def limit_nonneg(_: Algebra, binder: Term, r: Term) -> list[Fact]:
    body = opened(binder)[1]
    return [*_nearby(binder, r, None, ge(body)), ge(binder)]


THEORY = Theory(
    {
        name: Signature(_shape(name != "limit"), lambda term: [Fact("exists", term, term)], binds=True, is_local=True)
        for name in KINDS
    },
    laws={
        law.__name__: Law(KINDS, law)
        for law in (limit_continuous, limit_log, limit_exp, limit_bounded, limit_saturating)
    }
    | {
        law.__name__: Law(KINDS[:1], law)
        for law in (limit_two_sided, limit_sequence, limit_geometric, limit_reciprocal)
    }
    | {law.__name__: Law(KINDS, law, LHOPITAL) for law in (lhopital_zero, lhopital_infinity)}
    | {"limit_one_sided": Law(KINDS[1:], limit_one_sided), "limit_nonneg": Law(KINDS, limit_nonneg, evaluates=False)},
)
