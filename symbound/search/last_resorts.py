"""Ways to a scalar inequality that are tried when all else has failed. Each first looks at the goal's form."""

from contextlib import suppress

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly, merged, minus
from symbound.kernel.calculus import Rejected
from symbound.kernel.derivative import NoDerivative
from symbound.kernel.terms import SCALAR, Fact

from .forms import raised, single
from .linear import summing_to
from .order import added
from .size_bounds import size_bound
from .theories.contractions import by_contraction, by_spectrum
from .theories.probability_vectors import by_weights
from .theories.taylor import by_mean_value, by_taylor
from .workspace import Node, Workspace

MAX_FACTS = 12


def by_convexity(ws: Workspace, goal: Fact) -> Node | None:
    """Σ wₖ exp(uₖ) ≥ w exp(c), from the tangent at c."""
    poly, groups = ws.difference(goal), dict[Monomial, Poly]()
    for (scalars, _), value in poly.items():
        own = tuple(part for part in scalars if ws.atoms[part[0]].op == "exp")
        groups.setdefault(own, {})[tuple(part for part in scalars if part not in own), ()] = value
    if not 3 <= len(groups) <= 4:
        return None
    signs = {own: ws.nonneg(weight) for own, weight in groups.items()}
    if len(below := [own for own, sign in signs.items() if not sign]) != 1:
        return None
    centre, tangents = ws.term(ws.normal(t.log(ws.term(single(below[0]))))), []
    for own, sign in signs.items():
        if sign:
            tangent = ws.derive("add_one_le_exp", [ws.term(ws.normal(t.sub(t.log(ws.term(single(own))), centre)))])
            tangents.append(ws.times(sign, ws.times(ws.derive("exp_pos", [centre]), tangent)))
    whole = added(ws, *tangents)
    rest = ws.nonneg(minus(poly, whole.poly))
    return rest and added(ws, whole, rest)


def by_given_bound(ws: Workspace, goal: Fact) -> Node | None:
    """With ‖x‖ in place of a letter R that bounds it, where the goal grows with R."""
    poly = ws.difference(goal)
    for fact in (fact for fact in ws.known if fact.shape == SCALAR and len(fact.poly) == 2):
        (large, _), value = max(fact.poly.items(), key=lambda item: item[1])
        if value != 1 or len(large) != 1 or large[0][1] != 1 or not (found := size_bound(ws, fact)):
            continue
        size, others = t.norm(found[0]), raised(large, -1)
        weight: Poly = {(merged(scalars, others), ()): v for (scalars, _), v in poly.items() if large[0] in scalars}
        if weight and ws.all_inside(poly).isdisjoint(dict(min(ws.normal(size))[0])) and (sign := ws.nonneg(weight)):
            slack = ws.times(sign, fact)
            rest = minus(poly, slack.poly)
            ws.written.append(size)
            try:
                node = ws.prove(t.sign(">=", ws.term(rest)))
            finally:
                ws.written.pop()
            return node and added(ws, ws.transport(node, rest), slack)
    return None


def by_event(ws: Workspace, goal: Fact) -> Node | None:
    """On an event and off it: each fact holds times the indicator, and times its complement."""
    poly, parts = ws.reduce(ws.difference(goal), SCALAR) if ws.stated_parts("step") else ({}, [])
    events = [ws.atom_term(atom).args[0] for atom in ws.atoms_in(poly) if ws.atoms[atom][:2] == ("operator", "step")]
    if len(events) != 1:
        return None
    sides = [ws.derive(rule, events) for rule in ("step_nonneg", "step_le_one")]
    facts = [fact for fact in ws.bearing_on(poly) if fact.shape == SCALAR and fact.relation != "!="][:MAX_FACTS]
    lemmas = [*sides, *(ws.derive(rule, events) for rule in ("mul_step_nonneg", "le_mul_step"))]
    lemmas += [ws.times(side, fact) for side in sides for fact in facts]
    node = summing_to(ws, poly, SCALAR, False, [*facts, *map(ws.reduced, lemmas)])
    return node and ws.transport(node, ws.difference(goal), parts)


_WAYS = (by_event, by_convexity, by_mean_value, by_spectrum, by_contraction, by_taylor, by_weights, by_given_bound)


def last_resort(ws: Workspace, goal: Fact) -> Node | None:
    if goal.relation not in ("<=", ">=") or goal.left.shape != SCALAR:
        return None
    for way in _WAYS:
        with suppress(NoDerivative, Rejected, ZeroDivisionError):
            if node := way(ws, goal):
                return node
    return None
