"""The letter d before a factor, where d is a size too."""

from __future__ import annotations

from symbound.elaborate.resolver import Resolver
from symbound.kernel import terms as t
from symbound.syntax.lexemes import unread
from symbound.syntax.trees import Node, written
from symbound.syntax.usage import is_transpose, name_of


def note(r: Resolver, node: Node, following: Node, is_leading: bool) -> None:
    """Note two factors that stand side by side."""
    if node.text != "d" or node.scripts or r.context.term("d") is not t.dimension("d"):
        return
    r.after_d.append(following)
    if not is_leading and _may_be_a_variable(r, following):
        r.doubts[f"that d {following.text} is a product and no differential"] = ""


def require_none(r: Resolver) -> None:
    """In d(xᵀx) = 2xᵀdx, d is not the dimension. This judges the factors noted since the last call."""
    operands, r.after_d = r.after_d, []
    variables = [node for node in operands if _may_be_a_variable(r, node)]
    if variables and len({(node.kind, written(node)) for node in operands}) > 1:
        raise unread(
            variables[0].lexeme, r"the d before it is a differential or the size: write `\frac{dy}{dx}` or `d \cdot y`"
        )


def _may_be_a_variable(r: Resolver, node: Node) -> bool:
    if node.kind != "NAME" or not all(map(is_transpose, name_of(node).rest)):
        return False
    term = r.context.term(name_of(node).text)
    if term and term.op == "dimension":
        return False
    return not node.lexeme.gap or bool(term and term.shape != t.SCALAR)
