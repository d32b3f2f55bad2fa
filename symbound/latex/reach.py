"""A derivative ends at the next + or −, but some authors let it run on, as in ∇_w ‖Xw − y‖² + λ‖w‖²."""

from __future__ import annotations

from typing import TYPE_CHECKING

from symbound.latex.derivatives import is_derivative_sign
from symbound.latex.forks import Fork
from symbound.latex.syntax import Node

if TYPE_CHECKING:
    from symbound.latex.resolver import Resolver

_REACH = Fork(
    "if the derivative ends at the next + or −",
    "if it takes in the terms after it",
    "put brackets round its operand",
)


def as_meant(r: Resolver, total: Node) -> Node:
    """A sum of terms, or in its second sense the same with brackets after its last derivative sign."""
    signed = [child if child.kind == "signed" else Node("signed", child.token, (child,)) for child in total.children]
    rows = [term.children[0].factors for term in signed]
    found = [(k, n) for k, factors in enumerate(rows) for n, node in enumerate(factors[:-1]) if _is_operator(node)]
    if not found or found[-1][0] == len(rows) - 1:
        return total
    k, n = found[-1]
    sign, operand = rows[k][n], rows[k][n + 1 :]
    is_closed = len(operand) == 1 and operand[0].is_group("(", "[", r"\{") and not operand[0].scripts
    if is_closed or not r.choices.takes_second(_REACH, sign.token, leans=True):
        return total
    first = Node("run", operand[0].token, operand)
    inside = total._replace(children=(first, *total.children[k + 1 :]), marks=total.marks[k:])
    group = Node("group", sign.token._replace(text="["), (inside,), (sign.token._replace(text="]"),))
    term = signed[k]._replace(children=(Node("run", sign.token, (*rows[k][: n + 1], group)),))
    return total._replace(children=(*total.children[:k], term), marks=total.marks[:k])


def _is_operator(node: Node) -> bool:
    """As d/dx and ∇ₓ are, and df/dx and the ∇ of ∇f(x) are not."""
    if not is_derivative_sign(node):
        return False
    return len(node.children[0].children[0].factors) == 1 if node.kind == "fraction" else bool(node.scripts)
