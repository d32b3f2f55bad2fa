"""A derivative ends at the next + or −, but some authors let it run on, as in ∇_w ‖Xw − y‖² + λ‖w‖²."""

from __future__ import annotations

from symbound.elaborate.draft import Draft
from symbound.elaborate.notation.derivatives import is_derivative_sign
from symbound.elaborate.resolver import Resolver
from symbound.elaborate.senses import Fork
from symbound.syntax.trees import Node

_REACH = Fork(
    "if the derivative ends at the next + or −",
    "if it takes in the terms after it",
    "put brackets round its operand",
)


def running_on(r: Resolver, total: Node) -> Draft | None:
    """A sum in its second sense, with brackets after its last derivative sign."""
    if total.kind != "sum":
        return None
    signed = [child if child.kind == "signed" else Node("signed", child.lexeme, (child,)) for child in total.children]
    rows = [term.children[0].factors for term in signed]
    found = [(k, n) for k, factors in enumerate(rows) for n, node in enumerate(factors[:-1]) if _is_operator(node)]
    if not found or found[-1][0] == len(rows) - 1:
        return None
    k, n = found[-1]
    sign, operand = rows[k][n], rows[k][n + 1 :]
    is_closed = len(operand) == 1 and operand[0].is_group("(", "[", r"\{") and not operand[0].scripts
    if is_closed or not r.choices.takes_second(_REACH, sign.lexeme, leans=True):
        return None
    first = Node("run", operand[0].lexeme, operand)
    inside = total._replace(children=(first, *total.children[k + 1 :]), marks=total.marks[k:])
    group = Node("group", sign.lexeme._replace(text="["), (inside,), (sign.lexeme._replace(text="]"),))
    term = signed[k]._replace(children=(Node("run", sign.lexeme, (*rows[k][: n + 1], group)),))
    return r.terms(total._replace(children=(*total.children[:k], term), marks=total.marks[:k]))


def _is_operator(node: Node) -> bool:
    """As d/dx and ∇ₓ are, and df/dx and the ∇ of ∇f(x) are not."""
    if not is_derivative_sign(node):
        return False
    return len(node.children[0].children[0].factors) == 1 if node.kind == "fraction" else bool(node.scripts)
