"""A vector whose entries are not negative weighs those of another: a variance, and a mean below the maximum."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.search.forms import MAX_ALIKE, single
from symbound.search.hooks import apply_defined
from symbound.search.workspace import Node, Workspace

from .linear_maps import learn


def _lemmas(ws: Workspace, p: Term, v: Term, i: Term, sign: Node) -> Iterator[Node | None]:
    weight, value, size = t.operator("entry", p, i), t.operator("entry", v, i), t.dimension(p.shape[0])
    gap = t.sub(value, t.mul(t.transpose(p), v))
    each = ws.remember(ws.times(sign, ws.derive("form_nonneg", [gap, t.ONE], ws.of_constant(single()))))
    yield ws.attempt("binder_nonneg", t.total(ws.term(each.poly), i, t.ONE, size))
    for side in (value, t.neg(value)) if v is not p else (value,):
        peak = t.binding("maximum", side, i, t.ONE, size)
        yield apply_defined(ws, "sum_le_maximum", peak, weight)
        yield apply_defined(ws, "maximum_le_sum", peak, weight) if v is p else None


def by_weights(ws: Workspace, goal: Fact) -> Node | None:
    columns = sorted((x for x in goal.free if x.op == "symbol" and x.shape[1] == 1 != x.shape[0]), key=repr)
    spoken_of = {entry.args[0] for entry in ws.stated_parts("entry", among=ws.given)} if columns and ws.given else ()
    i = t.fresh(t.index(""), *goal[1:])
    for p in (x for x in columns if x in spoken_of):
        if sign := ws.nonneg(ws.normal(t.operator("entry", p, i))):
            for v in [v for v in columns if v.shape == p.shape][:MAX_ALIKE]:
                learn(ws, *(ws.reduced(node) for node in _lemmas(ws, p, v, i, sign) if node))
            return ws.pursue(goal)
    return None
