"""|u| ≤ b from u ≤ b and −u ≤ b, where each takes a search of its own."""

from collections.abc import Callable

from symbound.kernel import terms as t
from symbound.kernel.replay import oriented
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.extrema import LOWER, UPPER
from symbound.search.forms import ratio
from symbound.search.hooks import Hooks
from symbound.search.order import added, scaled_by
from symbound.search.workspace import Node, Workspace


def on_both_sides(ws: Workspace, u: Term, bound: Term, prove: Callable[[Fact], Node | None]) -> Node | None:
    proofs = []
    for side in (t.sub(bound, u), t.add(bound, u)):
        if not (node := prove(t.sign(">=", side))):
            return None
        proofs.append(ws.transport(node, ws.normal(side)))
    sign = scaled_by(ws, ratio(1, 2), added(ws, *proofs))
    return ws.remember(ws.derive("le_of_mul_self_le", [bound, t.absolute(u)], sign, ws.times(*proofs)))


def _between_extrema(ws: Workspace, term: Term, goal: Fact) -> Node | None:
    relation, bound, small = oriented(goal)
    extrema = [part for part in t.subterms(term) if t.kind(part) in (*UPPER, *LOWER)]
    if relation != ">=" or small is not term or len(extrema) < 2:
        return None
    written, ws.written = ws.written, []  # the bars would hint at squares of all the extrema
    try:
        return on_both_sides(ws, term.args[0], bound, ws.pursue)
    finally:
        ws.written = written


HOOKS = {"abs": Hooks(glance=_between_extrema)}
