"""Γ is canonical once its argument is not known to exceed 1."""

from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.search.hooks import Hooks
from symbound.search.workspace import Node, Workspace

MAX_SHIFT = 100


def _step(ws: Workspace, term: Term) -> Node | None:
    [a] = term.args
    if a in (t.ONE, t.HALF):
        return ws.derive("gamma_one" if a is t.ONE else "gamma_half", [])
    lower = ws.normal(t.sub(a, t.ONE))
    if lower.get(((), ()), 0) <= MAX_SHIFT and ws.positive(lower):
        return ws.derive("gamma_add_one", [ws.term(lower)])
    return None


HOOKS = {"gamma": Hooks(step=_step, sign=lambda ws, term: ws.derive("gamma_pos", term.args))}
