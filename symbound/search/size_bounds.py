"""What a bound on a norm or an absolute value says without its root."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.replay import oriented
from symbound.kernel.terms import SCALAR, Term

from .norms import size_of
from .order import added, scaled_by
from .transforms import has_root
from .workspace import Node, Workspace


def written_as(ws: Workspace, node: Node, term: Term) -> Node:
    """The same sign of a shorter term, whose instances are cheaper to work out."""
    own = ws.term(node.poly)
    return ws.derive(
        "pos_congr" if node.strict else "nonneg_congr", [own, term], node, ws.equation(term, own, SCALAR, [])
    )


def both_signs(ws: Workspace, node: Node, operand: Term, bound: Term | None = None) -> list[Node]:
    """B ∓ a ≥ 0, from B − |a| ≥ 0."""
    size, square, found = size_of(ws, ws.normal(operand), SCALAR), ws.of_constant({}), []
    for side in (operand, t.neg(operand)):
        signed = added(ws, node, ws.derive("le_of_mul_self_le", [t.absolute(operand), side], size, square))
        found.append(written_as(ws, signed, t.sub(bound, side)) if bound else signed)
    return found


def size_bound(ws: Workspace, node: Node) -> tuple[Term, Term] | None:
    """a and B, if the fact is written ‖a‖ ≤ B."""
    if node.relation in (">", ">=") and node.shape == SCALAR and any(has_root(ws, key) for key in node.poly):
        _, bound, small = oriented(node.spelled.fact)
        return (small.args[0], bound) if small.op in ("abs", "norm") and ws.normal(small.args[0]) else None
    return None


def without_roots(ws: Workspace, node: Node) -> Iterator[Node]:
    """From ‖a‖ ≤ B follows ‖a‖² ≤ B², and for a scalar ±a ≤ B."""
    if found := size_bound(ws, node):
        operand, bound = found
        squares = ws.times(node, added(ws, node, scaled_by(ws, 2, size_of(ws, ws.normal(operand), operand.shape))))
        yield written_as(ws, squares, t.sub(t.power(bound, t.TWO), t.power(t.norm(operand), t.TWO)))
        yield from both_signs(ws, node, operand, bound) if operand.shape == SCALAR else ()


def squares_of_sums(ws: Workspace, facts: list[Node]) -> Iterator[Node]:
    """‖a − b‖² ≤ B² from ‖a − b‖ ≤ B. Once the square is expanded, nothing in it points to that bound."""
    for node in facts:
        if (found := size_bound(ws, node)) and len(ws.normal(found[0])) > 1:
            yield next(without_roots(ws, node))
