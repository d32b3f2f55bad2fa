"""A product of positive factors becomes the exponential of a sum. Any other is split into products of one factor."""

from symbound.kernel import terms as t
from symbound.kernel.domain import length, opened
from symbound.kernel.terms import SCALAR, Term
from symbound.search.binders import MAX_UNROLLED
from symbound.search.factoring import factor, multiplied
from symbound.search.hooks import Hooks
from symbound.search.workspace import Node, Workspace


def _step(ws: Workspace, binder: Term) -> Node | None:
    i, body = opened(binder)
    count = ws.normal(length(binder))
    if ws.term(count) is not length(binder) or not count:
        return ws.apply("product_length", binder, ws.term(count))
    if 0 < count.get(((), ()), 0) <= MAX_UNROLLED:
        return ws.derive("product_last", [binder])
    if i not in body.free:
        return ws.derive("product_constant", [binder])
    poly, parts = ws.reduce(ws.normal(body), SCALAR)
    if poly == ws.normal(body) and ws.positive(poly):
        return ws.derive("product_eq_exp", [binder])
    if (reduced := ws.term(poly)) is not body:
        return ws.derive("product_congruence", [binder, reduced], ws.equation(body, reduced, SCALAR, parts))
    value, factors = factor(ws, poly)
    if value != 1:
        return ws.apply("product_mul", binder, t.number(value), ws.term(multiplied(ws, 1, factors)))
    if len(factors) > 1:
        first, rest = (ws.term(multiplied(ws, 1, some)) for some in (factors[:1], factors[1:]))
        return ws.apply("product_mul", binder, first, rest)
    [(base, exponent)] = factors
    if exponent.denominator == 1 and 1 < exponent <= MAX_UNROLLED:
        return ws.apply("product_mul", binder, ws.term(base), ws.term(multiplied(ws, 1, [(base, exponent - 1)])))
    return None


HOOKS = {
    "product": Hooks(
        step=_step,
        sign=lambda ws, binder: ws.apply("product_nonneg", binder),
        nonzero=lambda ws, binder: ws.apply("product_ne", binder),
    )
}
