"""Each term of a monotone sum, compared with the integral over the step that leads to it."""

from symbound.kernel import terms as t
from symbound.kernel.algebra import minus
from symbound.kernel.derivative import derivative
from symbound.kernel.domain import length, opened
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.intervals import beyond
from symbound.search.hooks import is_defined
from symbound.search.theories.intervals import Place
from symbound.search.theories.primitives import primitive
from symbound.search.theories.taylor import from_anchor
from symbound.search.workspace import Workspace

_X = t.generic("x′")


def rising(ws: Workspace, binder: Term, sign: Term) -> Term | None:
    """sign · (the sum less an integral), in the sum's length. The sign of its step from n to n + 1 is remembered."""
    (i, body), n = opened(binder), length(binder)
    g, place = t.substitute(body, {i: _X}), Place(ws, _X, beyond(_X, t.ONE))
    if g.shape == t.MISFIT or not is_defined(ws, place.at(g)):
        return None
    slope = derivative(g, _X, t.ONE, ws)
    if not is_defined(ws, place.at(slope)) or not ws.nonneg(place.reduced(t.mul(sign, slope))):
        return None
    if (G := primitive(place, place.reduced(g))) is None:
        return None
    anchor = t.add(i, t.ONE)
    tangent = t.add(t.substitute(G, {_X: anchor}), t.mul(t.sub(_X, anchor), t.substitute(g, {_X: anchor})))
    if not (node := from_anchor(ws, t.mul(sign, t.sub(G, tangent)), _X, anchor, i, skips_slope=True)):
        return None
    gap = t.mul(sign, t.sub(binder, t.substitute(G, {_X: n})))
    step = ws.normal(t.sub(t.substitute(gap, {n: anchor}), t.substitute(gap, {n: i})))
    if (same := ws.equal(minus(step, node.poly), SCALAR)) is None:
        return None
    ws.remember(ws.transport(node, step, same))
    return gap
