"""What the theories of entries, blocks and Kronecker products share."""

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, minus, scaled
from symbound.kernel.terms import Term
from symbound.search.forms import by_word, ratio
from symbound.search.matrices import scalar_part
from symbound.search.workspace import Node, Workspace, within


def spread(ws: Workspace, term: Term) -> Node | None:
    """An operator that is linear in each operand is canonical at single words."""
    node = ws.derive("multilinearity", [term])
    return node if node.poly else None


def flipped(ws: Workspace, node: Node) -> Node:
    """The transposes of both sides."""
    _, left, right = node.spelled.fact
    return ws.equation(
        t.transpose(left), t.transpose(right), node.shape[::-1], [lambda holes: t.transpose(holes(node))]
    )


def inverted_by(ws: Workspace, matrix: Term, result: Term) -> Node | None:
    """matrix⁻¹ = result, if matrix · result = I."""
    if (parts := ws.equal(minus(ws.normal(t.mul(matrix, result)), UNIT), matrix.shape)) is None:
        return None
    inverse, cancel = t.inv(matrix), ws.derive("inv_mul", [matrix])
    parts = [*within(lambda x: t.mul(inverse, x), parts), lambda holes: t.neg(t.mul(holes(cancel), result))]
    return ws.equation(inverse, result, matrix.shape, parts)


def common_factor(ws: Workspace, poly: Poly) -> tuple[Poly, Poly]:
    """poly = scalar · rest. The scalar may be a sum, as in (1 − c) x."""
    groups = by_word(poly)
    first = groups[min(groups)]
    shares = {word: ratio(group.get(min(first), 0), first[min(first)]) for word, group in groups.items()}
    if len(first) > 1 and all(scaled(first, shares[word]) == group for word, group in groups.items()):
        return first, {((), word): share for word, share in shares.items()}
    return scalar_part(ws, poly)


def bare(letter: Term) -> Term:
    """Without its transpose."""
    return letter.args[0] if letter.op == "transpose" else letter


def learn(ws: Workspace, *nodes: Node | None) -> None:
    """Make signs known to every later question, the side conditions too."""
    for node in filter(None, nodes):
        if node.poly and all(
            (old.poly, old.relation, old.shape) != (node.poly, node.relation, node.shape) for old in ws.known
        ):
            ws.known.append(ws.remember(node))
            ws.version += 1


def restated(ws: Workspace, term: Term, law: Node) -> Node:
    """A law on an operand that is this term's only once its denominators are cleared."""
    [A], [B] = term.args, law.spelled.fact.left.args
    if ws.normal(A) == ws.normal(B):
        return law
    same = ws.equation(A, B, A.shape, [])
    return ws.equation(term, law.right, term.shape, [lambda holes: t.with_args(term, holes(same)), law.times(1)])
