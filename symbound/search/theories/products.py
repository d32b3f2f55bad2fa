"""A product of positive factors becomes the exponential of a sum. Any other is split into products of one factor."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, plus
from symbound.kernel.domain import closed, length, opened
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.products import product
from symbound.search.binders import MAX_UNROLLED
from symbound.search.factoring import factor, multiplied
from symbound.search.hooks import Hooks, apply_defined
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
    if reduced.op == "pow" and i not in reduced.args[1].free and exponent.denominator == 1 == exponent.numerator:
        return apply_defined(ws, "product_pow", binder, *reduced.args)
    if reduced.op == "pow" and exponent.denominator > 1:
        return apply_defined(ws, "product_pow", binder, *reduced.args)
    if exponent.denominator == 1 and 1 < exponent <= MAX_UNROLLED:
        return ws.apply("product_mul", binder, ws.term(base), ws.term(multiplied(ws, 1, [(base, exponent - 1)])))
    return None


def _equations(ws: Workspace, binder: Term) -> Iterator[Node | None]:
    """Ties to the product with one more factor, at its end or at its start."""
    i, body = opened(binder)
    count = ws.normal(length(binder))
    longer = ws.term(plus(count, UNIT))
    if -MAX_UNROLLED <= count.get(((), ()), 0) < 0:
        yield apply_defined(ws, "product_last", product(body, i, t.ONE, longer))
    subscripts = (
        arg for part in t.subterms(body) if part.op in ("item", "apply") for arg in part.args if i in arg.free
    )
    shifts = {ws.normal(arg).get(((), ()), 0) for arg in subscripts}
    if shifts and max(shifts) < 0:
        yield apply_defined(ws, "product_first", product(body, i, t.ONE, longer))
    elif shifts and min(shifts) > 0:
        earlier = ws.term(ws.normal(t.substitute(body, {i: t.sub(i, t.ONE)})))
        yield apply_defined(ws, "product_first", product(earlier, i, t.ONE, longer))


def _bounds(ws: Workspace, binder: Term, poly: Poly) -> Iterator[Node | None]:
    """By 1, by the exponential that each factor lies below, and by the other products over its range."""
    body = opened(binder)[1]
    tangent = t.sub(body, t.ONE)
    ws.remember(ws.derive("add_one_le_exp", [tangent]))
    others = (ws.binder(atom) for atom in ws.atoms_in(poly))
    alike = [
        opened(b)[1] for b in others if b and b is not binder and (b.data, b.args[1:]) == ("product", binder.args[1:])
    ]
    for larger in (t.ONE, t.exp(tangent), *alike):
        yield apply_defined(ws, "product_le", binder, larger)
    yield apply_defined(ws, "product_le", closed(binder, t.ONE), body)


HOOKS = {
    "product": Hooks(
        step=_step,
        equations=_equations,
        bounds=_bounds,
        sign=lambda ws, binder: ws.apply("product_nonneg", binder),
        nonzero=lambda ws, binder: ws.apply("product_ne", binder),
    )
}
