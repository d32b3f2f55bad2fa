"""The triangle inequality, and the Cauchy–Schwarz inequality between norms, at the norms that a claim speaks of."""

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, frozen, minus, plus, scaled
from symbound.kernel.domain import closed, opened
from symbound.kernel.terms import SCALAR, Shape, Term

from .order import added, sandwiched, scaled_by, traced
from .workspace import Node, Workspace

MAX_NORMS = 6
MAX_SUMMANDS = 4


def triangles(ws: Workspace, parts: list[Term]) -> Iterator[Node]:
    squared = {term.args[0] for term in parts if term.op == "pow" and t.literal(term.args[1]) == 2}
    if all(term in squared for term in parts if term.op in ("norm", "abs")) and not _norms(ws.given):
        return
    operands = list(dict.fromkeys(_norms(ws.written) + _norms(ws.given)))[:MAX_NORMS]
    sizes = [(ws.normal(operand), operand.shape) for operand in operands]
    present = {(frozen(scaled(poly, sign)), shape) for poly, shape in sizes for sign in (1, -1)}
    for (a, shape), (b, other) in combinations(sizes, 2):
        for sign in (1, -1) if shape == other and a and b else ():
            yield (cross := inner_le_sizes(ws, a, scaled(b, sign), shape))
            if (frozen(plus(a, scaled(b, sign))), shape) in present:
                yield _triangle(ws, a, scaled(b, sign), shape, cross)
        if shape == other != SCALAR and ws.general and a and b:  # the two ends of one step of a recurrence
            after, before = (ws.reduce(poly, shape).poly for poly in (a, b))
            if len(step := minus(after, before)) == 1 < len(before):
                yield _triangle(ws, before, step, shape, inner_le_sizes(ws, before, step, shape))
    for operand, (poly, shape) in zip(operands, sizes, strict=True):
        summands = operand.args if operand.op == "add" and len(operand.args) <= MAX_SUMMANDS else ()
        for first in map(ws.normal, summands[:-1]):
            if first and (poly := minus(poly, first)):
                yield _triangle(ws, first, poly, shape, inner_le_sizes(ws, first, poly, shape))
        for total in (term for term in t.subterms(operand) if term.op == "sum" and term.free <= operand.free):
            yield from _termwise(ws, total)


def summed_inner_products(ws: Workspace, parts: list[Term]) -> Iterator[Node | None]:
    """Σ ‖aᵢ‖ ‖bᵢ‖ ≥ ±Σ aᵢᵀbᵢ."""
    totals = [term for term in parts if term.op == "sum" and term.shape == SCALAR]
    for total in totals if any(part.op == "norm" for part in t.subterms(*totals, *ws.given)) else ():
        body = opened(total)[1]
        if body.op == "mul" and len(body.args) == 2 and body.args[0].shape[0] == 1 != body.args[1].shape[0]:
            a, b = ws.normal(t.transpose(body.args[0])), ws.normal(body.args[1])
            for sign in (1, -1) if a and b and len(a) + len(b) > 2 else ():
                cross = ws.remember(inner_le_sizes(ws, a, scaled(b, sign), body.args[1].shape))
                yield ws.attempt("binder_nonneg", closed(total, ws.term(cross.poly)))


def _termwise(ws: Workspace, total: Term) -> Iterator[Node]:
    """B = Σ‖aᵢ‖ is at least s = ‖Σaᵢ‖, since Bs ≥ s² and B² − s² = (B − s)² + 2(Bs − s²)."""
    whole, body = ws.normal(total), opened(total)[1]
    if not (term := ws.normal(body)):
        return
    own = ws.remember(size_of(ws, term, body.shape))
    cross = ws.remember(inner_le_sizes(ws, whole, term, body.shape))
    bound, gap = (ws.attempt("binder_nonneg", closed(total, ws.term(node.poly))) for node in (own, cross))
    if bound and gap:
        size = size_of(ws, whole, total.shape)
        square = sandwiched(ws, minus(bound.poly, size.poly), SCALAR, ws.of_constant(UNIT))
        squares = ws.expanded(minus(ws.product(bound.poly, bound.poly), ws.product(size.poly, size.poly)))
        proof = added(ws, square, scaled_by(ws, 2, gap))
        if (parts := ws.equal(minus(squares, proof.poly), SCALAR)) is not None:
            terms = [ws.term(bound.poly), ws.term(size.poly)]
            yield ws.derive("le_of_mul_self_le", terms, bound, ws.transport(proof, squares, parts))


def _norms(sides: list[Term]) -> list[Term]:
    norms = (
        term for side in sides for term in t.subterms(side) if term.op in ("norm", "abs") and term.free <= side.free
    )
    return [term.args[0] for term in norms]


def size_of(ws: Workspace, poly: Poly, shape: Shape) -> Node:
    """‖a‖ ≥ 0."""
    square = ws.remember(traced(ws, sandwiched(ws, poly, shape, ws.of_constant(UNIT, (shape[0], shape[0])))))
    return ws.derive("pow_nonneg", [ws.term(square.poly), t.HALF], square)


def inner_le_sizes(ws: Workspace, a: Poly, b: Poly, shape: Shape) -> Node:
    """‖a‖ ‖b‖ ≥ aᵀb."""
    left, right, square = ws.term(a, shape), ws.term(b, shape), (shape[0], shape[0])
    squares = ws.derive("cauchy_schwarz", [left, t.identity(shape[0]), right], ws.of_constant(UNIT, square))
    product = ws.times(size_of(ws, a, shape), size_of(ws, b, shape))
    inner = t.trace(t.mul(t.transpose(left), right))
    return ws.derive("le_of_mul_self_le", [ws.term(product.poly), inner], product, squares)


def _triangle(ws: Workspace, a: Poly, b: Poly, shape: Shape, cross: Node) -> Node:
    """‖a‖ + ‖b‖ ≥ ‖a + b‖."""
    both, whole = added(ws, size_of(ws, a, shape), size_of(ws, b, shape)), size_of(ws, plus(a, b), shape)
    return ws.derive("le_of_mul_self_le", [ws.term(both.poly), ws.term(whole.poly)], both, scaled_by(ws, 2, cross))
