"""The triangle inequality, and the Cauchy–Schwarz inequality between norms, at the norms that a claim speaks of."""

from collections.abc import Iterator
from itertools import combinations

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, frozen, minus, plus, scaled
from symbound.kernel.terms import Shape, Term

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
            yield (cross := _cross(ws, a, scaled(b, sign), shape))
            if (frozen(plus(a, scaled(b, sign))), shape) in present:
                yield _triangle(ws, a, scaled(b, sign), shape, cross)
    for poly, shape in sizes:
        while 1 < len(poly) <= MAX_SUMMANDS:
            first = dict([min(poly.items())])
            poly = minus(poly, first)
            yield _triangle(ws, first, poly, shape, _cross(ws, first, poly, shape))


def _norms(sides: list[Term]) -> list[Term]:
    norms = (
        term for side in sides for term in t.subterms(side) if term.op in ("norm", "abs") and term.free <= side.free
    )
    return [term.args[0] for term in norms]


def _size(ws: Workspace, poly: Poly, shape: Shape) -> Node:
    """‖a‖ ≥ 0."""
    square = ws.remember(traced(ws, sandwiched(ws, poly, shape, ws.of_constant(UNIT, (shape[0], shape[0])))))
    return ws.derive("pow_nonneg", [ws.term(square.poly), t.HALF], square)


def _cross(ws: Workspace, a: Poly, b: Poly, shape: Shape) -> Node:
    """‖a‖ ‖b‖ ≥ aᵀb."""
    left, right, square = ws.term(a, shape), ws.term(b, shape), (shape[0], shape[0])
    squares = ws.derive("cauchy_schwarz", [left, t.identity(shape[0]), right], ws.of_constant(UNIT, square))
    product = ws.times(_size(ws, a, shape), _size(ws, b, shape))
    inner = t.trace(t.mul(t.transpose(left), right))
    return ws.derive("le_of_mul_self_le", [ws.term(product.poly), inner], product, squares)


def _triangle(ws: Workspace, a: Poly, b: Poly, shape: Shape, cross: Node) -> Node:
    """‖a‖ + ‖b‖ ≥ ‖a + b‖."""
    both, whole = added(ws, _size(ws, a, shape), _size(ws, b, shape)), _size(ws, plus(a, b), shape)
    return ws.derive("le_of_mul_self_le", [ws.term(both.poly), ws.term(whole.poly)], both, scaled_by(ws, 2, cross))
