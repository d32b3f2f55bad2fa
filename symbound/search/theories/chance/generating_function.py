"""A bound on 𝔼 exp(sX) for all s, as that of a sub-Gaussian variable, at the s that a tail calls for."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.derivative import derivative
from symbound.kernel.replay import oriented
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.search.hooks import is_defined
from symbound.search.instances import instance, letters_of, variables_of
from symbound.search.workspace import Node, Workspace

from .knowledge import is_known
from .pieces import Splitter

MAX_VALUES = 2


def _exponents(fact: Fact) -> tuple[Term, Term, Term] | None:
    """s, sX and φ(s), where the fact is 𝔼 exp(sX) ≤ exp φ(s)."""
    (relation, large, small), variables = oriented(fact), variables_of(fact)
    if relation != ">=" or t.kind(small) != "mean" or not large.op == small.args[0].op == "exp" or len(variables) != 1:
        return None
    is_real = variables[0].op == "generic" and variables[0].shape == large.shape == SCALAR
    return (variables[0], small.args[0].args[0], large.args[0]) if is_real else None


def _best(ws: Workspace, s: Term, tilt: Term, bound: Term) -> Iterator[Term]:
    """For each event ±X ≥ b, where φ is a quadratic: the s at which φ(s) ∓ sb is least."""
    x, slope = (ws.term(ws.normal(derivative(term, s, t.ONE, ws))) for term in (tilt, bound))
    curvature = ws.term(ws.normal(derivative(slope, s, t.ONE, ws)))
    if s in x.free | curvature.free or not ws.positive(ws.normal(curvature)):
        return
    for event in ws.stated_parts("step", among=ws.written):
        sizes = [part for part in t.subterms(event) if part.op == "abs"]
        for side in (x, t.neg(x), *sizes, *map(t.neg, sizes)):
            if not Splitter(ws, ()).is_random(level := ws.normal(t.sub(side, event.args[0]))):
                b = ws.term(level) if side is x or side in sizes else t.neg(ws.term(level))
                for point in (b, t.neg(b)) if sizes else (b,):
                    yield ws.term(ws.normal(t.div(t.sub(point, t.substitute(slope, {s: t.ZERO})), curvature)))


def at_chosen_values(ws: Workspace) -> Iterator[Node]:
    for node in ws.general:
        if not (found := _exponents(node.spelled.fact)):
            continue
        s, tilt, bound = found
        moment = oriented(node.spelled.fact).right
        finite = [one for one in ws.general if one.relation == "exists" and one.spelled.fact.left is moment]
        named = [x for x in letters_of(*ws.written) if x.shape == SCALAR and x not in tilt.free | bound.free]
        tilts = [part for part in t.subterms(*ws.written) if part.op == "exp"]
        rates = [x for x in named if sum(x in part.free for one in tilts for part in _summands(one.args[0])) > 1]
        for value in list(dict.fromkeys(rates or _best(ws, s, tilt, bound)))[:MAX_VALUES]:
            if is_defined(ws, value) and is_known(ws, value, ()):
                yield from filter(None, (instance(ws, one, {s: value}) for one in (*finite, node)))


def _summands(term: Term) -> tuple[Term, ...]:
    return term.args if term.op == "add" else (term,)
