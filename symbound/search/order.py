"""Building blocks for proofs of signs: sums, products and congruences of what has a sign already."""

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, Rational, plus
from symbound.kernel.terms import SCALAR, Shape

from .forms import single
from .workspace import Node, Workspace


def added(ws: Workspace, first: Node, *others: Node) -> Node:
    for other in others:
        a, b = (other, first) if other.strict else (first, other)

        def terms(a: Node = a, b: Node = b) -> list[t.Term]:
            return [ws.term(a.poly, a.shape), ws.term(b.poly, b.shape)]

        first = ws.signed("add_pos" if a.strict else "add_nonneg", plus(a.poly, b.poly), a.shape, terms, a, b)
    return first


def scaled_by(ws: Workspace, value: Rational, node: Node) -> Node:
    return ws.times(ws.of_constant(single(value=value)), node)


def sandwiched(ws: Workspace, outer: Poly, shape: Shape, node: Node) -> Node:
    """outerᵀ · node · outer ⪰ 0."""
    poly = ws.expanded(ws.product(ws.transposed(outer), node.poly, outer))
    size = shape[1]
    return ws.signed(
        "form_nonneg", poly, (size, size), lambda: [ws.term(outer, shape), ws.term(node.poly, node.shape)], node
    )


def traced(ws: Workspace, first: Node, second: Node | None = None) -> Node:
    """tr(first · second) ≥ 0."""
    if first.shape == SCALAR and not second:
        return first
    other = second or ws.of_constant(UNIT, first.shape)
    rule = "trace_mul_pos" if first.strict and other.strict else "trace_mul_nonneg"
    poly = ws.expanded(ws.trace(ws.product(first.poly, other.poly), first.shape[0]))
    return ws.signed(rule, poly, SCALAR, lambda: [ws.term(n.poly, n.shape) for n in (first, other)], first, other)


def nonzero_product(ws: Workspace, first: Node, *others: Node) -> Node:
    for other in others:

        def terms(a: Node = first, b: Node = other) -> list[t.Term]:
            return [ws.term(a.poly), ws.term(b.poly)]

        poly = ws.expanded(ws.product(first.poly, other.poly))
        first = other if first.poly == UNIT else ws.signed("mul_ne", poly, SCALAR, terms, first, other)
    return first
