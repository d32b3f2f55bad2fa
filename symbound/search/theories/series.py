"""Series: split into single terms, moved to start their subscripts at 1, and looked up."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import constant, minus
from symbound.kernel.domain import canonical, closed, opened
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.series import TABLE
from symbound.search import binders
from symbound.search.factoring import tidy
from symbound.search.forms import single
from symbound.search.hooks import Hooks, apply_defined, as_goal, evaluated_once, is_defined
from symbound.search.order import added
from symbound.search.theories.sums import affine_in, antidifference, is_formula
from symbound.search.workspace import Node, Workspace

SHIFTS = (0, 1, -1, 2, -2)


def _moved(ws: Workspace, binder: Term, g: Term, shift: Term) -> Node | None:
    """Through the series of g, where body(k) = g(k + shift)."""
    if shift is t.ZERO:
        return apply_defined(ws, "series_congruence", binder, g)
    if ws.nonneg(ws.normal(shift)):
        return apply_defined(ws, "series_extend", binder, g, shift)
    return apply_defined(ws, "series_drop", binder, g, ws.term(ws.normal(t.neg(shift))))


def _offset(ws: Workspace, body: Term, k: Term) -> Term | None:
    """How far its first moving subscript is ahead of the index."""
    places = (arg for part in t.subterms(body) if part.op in ("item", "apply") for arg in part.args if k in arg.free)
    lines = [line for place in places if t.is_integer(place) and (line := affine_in(ws, place, k)) and line[0] is t.ONE]
    starts = [start for _, start in lines]
    return None if not starts or t.ZERO in starts else starts[0]


def _has_power_of_any_base(ws: Workspace, body: Term, k: Term) -> bool:
    """γᵏ cannot be moved back to γᵏ⁻¹, which has no value at γ = 0."""
    return not is_defined(ws, t.substitute(body, {k: t.sub(k, t.ONE)})) and any(
        part.op == "pow" and k in part.args[1].free for part in t.subterms(body)
    )


def _gap_to_the_last(ws: Workspace, binder: Term) -> Term | None:
    """How far it lags behind a series that cannot be moved back to meet it."""
    k, body = opened(binder)
    gaps = [0]
    for other in (other for other in ws.existing() if t.kind(other) == "series"):
        j, theirs = opened(other)
        gap = constant(ws.normal(t.sub(_offset(ws, theirs, j) or t.ZERO, _offset(ws, body, k) or t.ZERO)))
        if gap in (1, 2) and _has_power_of_any_base(ws, theirs, j):
            gaps.append(int(gap))
    return t.number(max(gaps)) if max(gaps) else None


def _standard(ws: Workspace, binder: Term) -> Iterator[Node | None]:
    k, body = opened(binder)
    if any(
        t.kind(part) == "factorial" and ws.normal(part.args[0]).get(min(ws.normal(k))) == 2 for part in t.subterms(body)
    ):
        for x in (part.args[0] for part in t.subterms(body) if part.op == "pow" and k not in part.args[0].free):
            yield from (apply_defined(ws, f"series_{name}", binder, x) for name in ("cosh", "sinh", "cos", "sin"))
    poly = ws.normal(body)
    if len(poly) == 1 and ws.reduce(poly, SCALAR).poly == poly:
        powers = tuple(part for part in min(poly)[0] if ws.atoms[part[0]].op in ("exp", "pow"))
        x = ws.term(ws.normal(t.substitute(ws.term(single(powers)), {k: t.ONE})))
        yield from (apply_defined(ws, f"series_{name}", binder, x) for name in TABLE)


@evaluated_once
def _evaluate(ws: Workspace, binder: Term) -> Node | None:
    k, body = opened(binder)
    if not is_formula(body, k):
        return None
    if node := next(filter(None, _standard(ws, binder)), None) or binders.spread(ws, binder):
        return node
    if (F := antidifference(ws, k, body)) and (node := apply_defined(ws, "series_telescope", binder, F)):
        return node
    has_factorial = any(t.kind(part) in ("factorial", "gamma") and k in part.free for part in t.subterms(body))
    if (has_factorial or ws.denominator(ws.normal(body))) and is_defined(
        ws, g := t.substitute(body, {k: t.sub(k, t.ONE)})
    ):
        return _moved(ws, binder, g, t.ONE)
    return None


def _step(ws: Workspace, binder: Term) -> Node | None:
    k, body = opened(binder)
    if node := _evaluate(ws, binder) or binders.spread(ws, binder):
        return node
    if gap := _gap_to_the_last(ws, binder):
        return apply_defined(ws, "series_drop", binder, t.substitute(body, {k: t.add(k, gap)}), gap)
    if not (shift := _offset(ws, body, k)) or _has_power_of_any_base(ws, body, k):
        return None
    return _moved(ws, binder, ws.term(ws.normal(t.substitute(body, {k: t.sub(k, shift)})), body.shape), shift)


def _existence(ws: Workspace, binder: Term) -> Node | None:
    if node := _evaluate(ws, binder):
        return node
    if binder not in ws.attempted or ws.attempted[binder] != "from the given":
        before, ws.attempted[binder] = ws.attempted.get(binder), "from the given"  # a part may ask for the whole
        try:
            return _from_given(ws, binder) or binders.spread(ws, binder) or _dominated(ws, binder)
        finally:
            ws.attempted[binder] = before
    return None


def _from_given(ws: Workspace, binder: Term) -> Node | None:
    """It is a multiple of a series that exists, but for a shift."""
    k, body = opened(binder)
    for other in (other for other in ws.existing() if t.kind(other) == "series" and other.shape == binder.shape):
        theirs = opened(other)[1]
        gap = t.sub(_offset(ws, body, k) or t.ZERO, _offset(ws, theirs, k) or t.ZERO)
        for shift in dict.fromkeys([ws.term(ws.normal(gap)), *map(t.number, SHIFTS)]):
            moved = t.substitute(theirs, {k: t.add(k, shift)})
            if other.args[1] is k and (scale := binders.constant_ratio(ws, body, moved, k)):
                multiple = closed(binder, t.mul(scale, theirs))
                ws.evaluated[canonical(multiple)] = ws.derive("series_linearity", [multiple])
                if node := _moved(ws, binder, multiple.args[0], shift):
                    return node
    return None


def _dominated(ws: Workspace, binder: Term) -> Node | None:
    """By a bound that is given for the members of a family."""
    k, body = opened(binder)
    items = [part for part in t.subterms(body) if part.op == "item" and k in part.free and part.shape == SCALAR]
    if len(items) != 1 or body.shape != SCALAR:
        return None
    [atom] = ws.atoms_in(ws.normal(items[0]))
    for size in (ws.normal(items[0]), ws.normal(t.neg(items[0])), ws.normal(t.absolute(items[0]))):
        ws.nonneg(size)  # which states the hypotheses for this subscript
        for bound in (ws.term(minus(fact.poly, minus({}, size))) for fact in list(ws.known) if fact.shape == SCALAR):
            g = ws.term(ws.normal(body), values={atom: bound})
            is_bound = k not in bound.free and is_defined(ws, closed(binder, g))
            if is_bound and all(ws.pursue(Fact(">=", g, side)) for side in (body, t.neg(body))):
                return apply_defined(ws, "series_dominated", binder, g)
    return None


def _goal(ws: Workspace, binder: Term, goal: Fact) -> Node | None:
    """Series compare as their terms do. A constant is spread over the weights of a geometric series."""
    if goal.relation not in ("<=", ">=") or goal.left.shape != SCALAR:
        return None
    k, poly = opened(binder)[0], ws.reduce(ws.difference(goal), SCALAR).poly
    bodies = {atom: opened(b)[1] for atom in ws.atoms_in(poly) if (b := ws.binder(atom)) and t.kind(b) == "series"}
    inner = {key: value for key, value in poly.items() if not bodies.keys().isdisjoint(dict(key[0]))}
    body = ws.term(inner, SCALAR, dict(bodies.items()))
    for peeled in (0, 1) if inner != poly else (0,):
        # A first term that was set apart is bounded by itself.
        head = t.substitute(body, {k: t.ZERO}) if peeled else t.ZERO
        whole, first = body, head
        if rest := minus(poly, inner):
            own = min(ws.normal(opened(binder)[1]))[0]
            weight = ws.term(single(tuple(part for part in own if ws.atoms[part[0]].op in ("exp", "pow"))))
            if not is_defined(ws, mass := t.add(closed(binder, weight), t.number(peeled)), head):
                return None
            share = t.div(t.sub(ws.term(rest), head), ws.term(ws.reduce(ws.normal(mass), SCALAR).poly))
            share = ws.term(tidy(ws, ws.normal(share)))
            whole, first = t.add(body, t.mul(share, weight)), t.add(head, share) if peeled else t.ZERO
        if is_defined(ws, closed(binder, whole)) and ws.pursue(t.sign(">=", whole)):
            start, node = ws.pursue(t.sign(">=", first)), ws.apply("series_nonneg", closed(binder, whole))
            if start and node and (found := as_goal(ws, goal, added(ws, start, node))):
                return found
    return None


def _equations(ws: Workspace, binder: Term) -> Iterator[Node | None]:
    """A geometric series that is given to converge is its first term plus a multiple of itself."""
    k, body = opened(binder)
    if is_formula(body, k) and (scale := binders.constant_ratio(ws, t.substitute(body, {k: t.add(k, t.ONE)}), body, k)):
        if ws.nonneg(ws.normal(t.sub(t.mul(scale, scale), t.ONE))):
            return  # it diverges
        multiple = closed(binder, t.mul(scale, body))
        ws.evaluated[canonical(multiple)] = ws.derive("series_linearity", [multiple])
        yield apply_defined(ws, "series_drop", binder, multiple.args[0], t.ONE)


def _sign(ws: Workspace, binder: Term) -> Node | None:
    return None if ws.literal else ws.apply("series_nonneg", binder)


HOOKS = {"series": Hooks(step=_step, existence=_existence, equations=_equations, sign=_sign, goal=_goal)}
