"""The derivative of an unknown function is rewritten as the f′ or ∇f that a fact for all points ties it to."""

from symbound.kernel import terms as t
from symbound.kernel.domain import canonical
from symbound.kernel.terms import Term
from symbound.search.hooks import Hooks
from symbound.search.instances import instance
from symbound.search.workspace import Node, Workspace


def _call(body: Term) -> tuple[Term, tuple[Term, ...]]:
    """The call f(u), or that in vᵀ∇f(u), by which a Hessian is defined; and what may be put for a variable in it."""
    if body.op == "mul" and len(body.args) == 2 and body.args[0].op == "transpose":
        return body.args[1], (*body.args[0].args, *body.args[1].args)
    return body, body.args


def _general(ws: Workspace, binder: Term, relation: str) -> Node | None:
    (call, parts), point = _call(binder.args[0]), binder.args[2]
    for node in ws.general if call.op == "apply" else ():
        pattern = node.spelled.fact.left
        if node.relation == relation and pattern.op == "diff" and (own := _call(pattern.args[0]))[0].data == call.data:
            pairs = [*zip(own[1], parts, strict=False), (pattern.args[2], point)]
            values = {old: new for old, new in pairs if old.op in t.EVERY and old.shape == new.shape}
            if canonical(t.substitute(pattern, values)) is canonical(binder):
                return instance(ws, node, values)
    return None


HOOKS = {
    "diff": Hooks(
        step=lambda ws, binder: _general(ws, binder, "="), existence=lambda ws, binder: _general(ws, binder, "exists")
    )
}
