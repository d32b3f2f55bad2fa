"""Γ, ψ and 1/Γ are canonical where the constant in their argument is as near to the range [0, 1) as it can be."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, Rational, constant, minus, scaled
from symbound.kernel.terms import SCALAR, Term
from symbound.search.forms import ratio
from symbound.search.hooks import Hooks, arguments_of, solved_for
from symbound.search.workspace import Node, Workspace

MAX_SHIFT = 200
LOOK_AHEAD = 3


def _offset(ws: Workspace, a: Term) -> Rational:
    return ws.normal(a).get(((), ()), 0)


def _shifted(ws: Workspace, term: Term) -> Node | None:
    [a], rule = term.args, f"{term.data}_add_one"
    if -MAX_SHIFT <= _offset(ws, a) < 0:
        return solved_for(ws, term, ws.derive(rule, [a]))
    lower = ws.normal(t.sub(a, t.ONE))
    return ws.derive(rule, [ws.term(lower)]) if 1 <= _offset(ws, a) <= MAX_SHIFT and ws.positive(lower) else None


def _gamma(ws: Workspace, term: Term) -> Node | None:
    [a] = term.args
    if a in (t.ONE, t.HALF):
        return ws.derive("gamma_one" if a is t.ONE else "gamma_half", [])
    if node := _shifted(ws, term):
        return node
    half = scaled(ws.normal(a), ratio(1, 2))
    gaps = (constant(minus(other, half)) for other in arguments_of(ws, "gamma"))
    if constant(half) is None and any(gap is not None and 2 * gap % 1 == 0 for gap in gaps):
        return ws.derive("gamma_double", [ws.term(half)])
    return None


def _reciprocal(ws: Workspace, term: Term) -> Node | None:
    """Where the argument may not be positive it rises, to one that is or to the highest that is in use."""
    [a] = term.args
    poly = ws.normal(a)
    if ws.positive(poly):
        return ws.derive("reciprocal_gamma_eq", [a])
    gaps = [constant(minus(other, poly)) for other in arguments_of(ws, "reciprocal_gamma")]
    rises = any(gap in range(1, MAX_SHIFT) for gap in gaps) or -MAX_SHIFT < _offset(ws, a) < 1
    if rises or ws.positive(minus(poly, scaled(UNIT, -LOOK_AHEAD))):
        return ws.derive("reciprocal_gamma_add_one", [a])
    return None


def _at_least_one(ws: Workspace, term: Term, _: Poly) -> Iterator[Node | None]:
    yield from (ws.apply("one_le_gamma", a) for a in (term.args[0], t.add(term.args[0], t.ONE)))


def _digamma_bounds(ws: Workspace, term: Term, _: Poly) -> Iterator[Node]:
    yield from (ws.derive(rule, term.args) for rule in ("digamma_lt_log", "log_lt_digamma"))


def _by_definition(ws: Workspace, term: Term) -> Node:
    return ws.derive(f"{term.data}_eq", term.args)


def _sign_by_definition(ws: Workspace, term: Term) -> Node | None:
    same = _by_definition(ws, term)
    node = ws.positive(ws.normal(same.right), SCALAR)
    return node and ws.transport(node, ws.normal(term), [same.times(1)])


HOOKS = {
    "gamma": Hooks(step=_gamma, sign=lambda ws, term: ws.derive("gamma_pos", term.args), bounds=_at_least_one),
    "digamma": Hooks(step=_shifted, bounds=_digamma_bounds),
    "reciprocal_gamma": Hooks(step=_reciprocal),
    **dict.fromkeys(("beta", "factorial", "binomial"), Hooks(step=_by_definition, sign=_sign_by_definition)),
}
