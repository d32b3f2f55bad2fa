"""The derivative of an unknown function is rewritten as the f′ or ∇f that a fact for all points ties it to."""

from symbound.kernel import terms as t
from symbound.kernel.domain import canonical
from symbound.kernel.terms import Term
from symbound.search.hooks import Hooks
from symbound.search.instances import instance
from symbound.search.workspace import Node, Workspace


def _general(ws: Workspace, binder: Term, relation: str) -> Node | None:
    body, _, point = binder.args
    for node in ws.general if body.op == "apply" else ():
        pattern = node.spelled.fact.left
        if node.relation == relation and pattern.op == "diff" and pattern.args[0].data == body.data:
            pairs = [*zip(pattern.args[0].args, body.args, strict=False), (pattern.args[2], point)]
            values = {old: new for old, new in pairs if old.op in t.EVERY and old.shape == new.shape}
            if canonical(t.substitute(pattern, values)) is canonical(binder):
                return instance(ws, node, values)
    return None


HOOKS = {
    "diff": Hooks(
        step=lambda ws, binder: _general(ws, binder, "="), existence=lambda ws, binder: _general(ws, binder, "exists")
    )
}
