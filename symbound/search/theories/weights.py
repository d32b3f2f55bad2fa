"""Jensen's inequality for weighted sums and integrals: Gibbs's inequality, the change of measure and their kin."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly, constant, minus, plus, scaled
from symbound.kernel.domain import canonical, closed, conditions, opened
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.search.binders import congruent
from symbound.search.forms import common_scalars, raised, ratio, single
from symbound.search.hooks import Hooks, apply_defined, is_defined
from symbound.search.workspace import Node, Workspace, within

_LAWS = {"sum": "binder_nonneg", "set_integral": "set_nonneg", "volume": "binder_nonneg"}
_LINEARITY = {"set_integral": "set_linearity", "volume": "linearity"}


def _alike(ws: Workspace, binder: Term, poly: Poly) -> dict[int, Term]:
    """The bodies of the totals over the same range, unless this is not the first of them."""
    totals = {atom: one for atom in ws.atoms_in(poly) if (one := ws.binder(atom)) and one.shape == SCALAR}
    alike = {a: one for a, one in totals.items() if t.kind(one) == t.kind(binder) and one.args[1:] == binder.args[1:]}
    is_first = next(iter(alike.values()), None) is binder and opened(binder)[0] not in ws.term(poly).free
    return {atom: opened(one)[1] for atom, one in alike.items()} if is_first else {}


def _linear(poly: Poly, bodies: dict[int, Term]) -> Poly:
    return {key: value for key, value in poly.items() if [k for atom, k in key[0] if atom in bodies] == [1]}


def _value(ws: Workspace, binder: Term, body: Term) -> Poly | None:
    total = closed(binder, body)
    return ws.reduce(ws.normal(total), SCALAR).poly if all(map(ws.establish, conditions(total))) else None


def _summed(ws: Workspace, binder: Term, fact: Node) -> Node | None:
    total = closed(binder, ws.term(ws.remember(fact).poly))
    return ws.apply(_LAWS[t.kind(binder)], total) if all(map(ws.establish, conditions(total))) else None


def _weight(ws: Workspace, binder: Term, body: Poly, strict: bool = True) -> Monomial:
    variable = opened(binder)[0]
    shared = (part for part in common_scalars(body) if part[1] > 0 and ws.atoms[part[0]].op != "log")
    return tuple(
        (atom, min(k, 1))
        for atom, k in shared
        if variable in ws.atom_term(atom).free and ws.nonneg(ws.of_atom(atom), strict=strict)
    )


def _bounds(ws: Workspace, binder: Term, poly: Poly) -> Iterator[Node | None]:
    if any(word for _, word in poly) or not (bodies := _alike(ws, binder, poly)):
        return
    written = ws.term(_linear(poly, bodies), SCALAR, dict(bodies.items()))
    gathered = ws.reduce(ws.normal(written), SCALAR).poly
    logarithmic = {key: v for key, v in gathered.items() if any(ws.atoms[atom].op == "log" for atom, _ in key[0])}
    if any(ws.atoms[atom].op in ("log", "exp") for atom in ws.atoms_in(poly) + ws.atoms_in(gathered)):
        for part in [gathered, *[logarithmic] * (logarithmic != gathered)]:
            if part and (weight := _weight(ws, binder, part)):
                yield _by_exponential(ws, binder, weight, part, written if part is gathered else ws.term(part))
    yield from _below_one(ws, binder, gathered) if binder.op == "sum" else ()
    yield from (_by_square(ws, binder, scalars) for scalars, _ in list(gathered)[:2])
    variable = opened(binder)[0]
    factors = _weight(ws, binder, gathered) if binder.op != "sum" and gathered else ()
    for sign in filter(None, (ws.positive(single((factor,))) for factor in factors)):
        facts = [fact for fact in ws.known if fact.shape == SCALAR and fact.relation != "!=" and len(fact.poly) > 1]
        yield from (_summed(ws, binder, ws.times(sign, one)) for one in facts if variable in ws.term(one.poly).free)
    for body in bodies.values() if any(k == 2 for scalars, _ in poly for a, k in scalars if a in bodies) else ():
        yield _spread(ws, binder, ws.normal(body))


def _below_one(ws: Workspace, binder: Term, body: Poly) -> Iterator[Node | None]:
    """No mass is above the total, so Σ w² ≤ (Σ w)². With log w ≤ w − 1, an entropy is not negative."""
    for atom, _ in _weight(ws, binder, body)[:1]:
        w = ws.atom_term(atom)
        has_log = ws.normal(t.mul(w, t.log(w))).keys() <= body.keys()
        if not (has_log or ws.normal(t.mul(w, w)).keys() <= body.keys()) or _value(ws, binder, w) != single():
            return
        peak = t.binding("maximum", *closed(binder, w).args)
        for law in ("sum_le_maximum", "maximum_le_sum"):
            yield apply_defined(ws, law, peak, w)
        if has_log and (sign := ws.positive(ws.normal(w))):
            yield _summed(ws, binder, ws.times(sign, ws.derive("add_one_le_exp", [t.log(w)])))


def _by_square(ws: Workspace, binder: Term, scalars: Monomial) -> Node | None:
    """Σ a²/w ≥ (Σ a)² for a weight that adds up to 1, as Σ (a − w Σ a)²/w ≥ 0."""
    below = tuple((atom, 1) for atom, k in scalars if k == -1)
    above = tuple((atom, 1) for atom, k in scalars if k == 2)
    if not below or not (above or binder.op == "sum") or len(below + above) != len(scalars):
        return None
    a, w = ws.term(single(above)), ws.term(single(below))
    if _value(ws, binder, w) != single() or not (total := _value(ws, binder, a)):
        return None
    square = ws.derive("form_nonneg", [t.sub(a, t.mul(ws.term(total), w)), t.ONE], ws.of_constant(single()))
    sign = ws.positive(single(raised(below, -1)))
    return sign and _summed(ws, binder, ws.times(sign, square))


def _by_exponential(ws: Workspace, binder: Term, weight: Monomial, body: Poly, written: Term) -> Node | None:
    """Σ w u ≤ W log(Σ w eᵘ / W) with W = Σ w, from eᵛ ≥ 1 + v. The body is −w u."""
    w, u = ws.term(single(weight)), ws.term(ws.product(single(raised(weight, -1), (), -1), body))
    tilted = ws.term(ws.normal(t.mul(w, t.exp(u))))
    stated = (opened(one)[1] for one in ws.stated_parts(t.kind(binder), among=ws.written) if one.shape == SCALAR)
    tilted = next((one for one in stated if ws.normal(one) == ws.normal(tilted)), tilted)  # whose total has a sign
    mass, total = _value(ws, binder, w), _value(ws, binder, tilted)
    if not (mass and total and ws.positive(mass) and ws.positive(total) and (sign := ws.positive(single(weight)))):
        return None
    shift = t.sub(t.log(ws.term(total)), t.log(ws.term(mass)))
    each = ws.times(sign, ws.derive("add_one_le_exp", [t.sub(u, shift)]))
    grouped = t.add(t.mul(t.exp(t.neg(shift)), tilted), t.mul(t.sub(shift, t.ONE), w), written)
    return _summed(ws, binder, each) if binder.op == "sum" else _integrated(ws, binder, each, grouped)


def _integrated(ws: Workspace, binder: Term, fact: Node, grouped: Term) -> Node | None:
    """Like `_summed`, in groups of terms whose integrals exist, as those of single terms may not."""
    total = closed(binder, grouped)
    split = ws.derive(_LINEARITY[t.kind(binder)], [total])
    same = ws.equal(minus(ws.normal(grouped), fact.poly), SCALAR)
    if same is None or not all(map(ws.establish, conditions(split.right))):
        return None
    ws.evaluated[canonical(total)] = split
    whole = ws.derive(_LAWS[t.kind(binder)], [total], ws.transport(fact, ws.normal(grouped), same))
    return ws.transport(whole, ws.normal(split.right), [split.times(1)])


def _spread(ws: Workspace, binder: Term, body: Poly) -> Node | None:
    """Σ w (u − m)² ≥ 0, where the body is w u and m is the mean of u."""
    weight = _weight(ws, binder, body, strict=False)[:1]
    mass, total = (_value(ws, binder, ws.term(one)) for one in (single(weight), body)) if weight else (None, None)
    if not (mass and total and constant(mass) and (sign := ws.nonneg(single(weight)))):
        return None
    gap = t.sub(ws.term(ws.product(single(raised(weight, -1)), body)), t.div(ws.term(total), ws.term(mass)))
    return _summed(ws, binder, ws.times(sign, ws.derive("form_nonneg", [gap, t.ONE], ws.of_constant(single()))))


def _termwise(ws: Workspace, binder: Term, fact: Fact) -> Node | None:
    """With a number spread over the terms in proportion to the masses that add up to 1."""
    if fact.relation not in ("<=", ">=") or fact.left.shape != SCALAR:
        return None
    poly, parts = ws.reduce(ws.difference(fact), SCALAR)
    bodies = _alike(ws, binder, poly)
    linear = _linear(poly, bodies)
    if not linear or not (number := constant(minus(poly, linear))):
        return None
    body = ws.term(linear, SCALAR, dict(bodies.items()))
    calls = [part for part in t.subterms(body) if part.op in ("apply", "item") and opened(binder)[0] in part.free]
    masses = [call for call in calls if call.shape == SCALAR and _value(ws, binder, call) == single()]
    if not masses:
        return None
    spread = t.add(body, ws.term(scaled(ws.normal(t.add(*masses)), ratio(number, len(masses)))))
    if (each := ws.prove(t.sign(">=", spread))) and (node := _summed(ws, binder, each)):
        same = ws.equal(minus(poly, node.poly), SCALAR)
        return None if same is None else ws.transport(ws.transport(node, poly, same), ws.difference(fact), parts)
    return None


def _as_one_integral(ws: Workspace, binder: Term, fact: Fact) -> Node | None:
    """An equation between integrals whose parts may not exist, though the parts cancel."""
    poly = ws.difference(fact)
    if fact.relation != "=" or binder.op == "sum" or fact.left.shape != SCALAR:
        return None
    written = (one for one in ws.stated_parts(t.kind(binder), among=fact[1:]) if one.free <= fact.free)
    alike = [one for one in written if one.shape == SCALAR and canonical(one).args[1:] == binder.args[1:]]
    bodies = {ws.atoms_in(ws.normal(one))[0]: opened(one)[1] for one in alike}
    if len(linear := _linear(poly, bodies)) < 2:
        return None
    total = closed(binder, ws.term(linear, SCALAR, dict(bodies.items())))
    split = ws.derive(_LINEARITY[t.kind(binder)], [total])
    if not is_defined(ws, split.right) or (first := ws.equal(minus(ws.normal(split.right), linear), SCALAR)) is None:
        return None
    ws.evaluated[canonical(total)] = split
    simpler = ws.term(ws.reduce(ws.normal(total.args[0]), SCALAR).poly)
    same = is_defined(ws, closed(binder, simpler)) and congruent(ws, total, simpler)
    if not same or (last := ws.equal(plus(minus(poly, linear), ws.normal(same.right)), SCALAR)) is None:
        return None
    parts = [*within(t.neg, first), split.times(-1), same.times(1), *last]
    return ws.equation(fact.left, fact.right, SCALAR, parts)


def _goal(ws: Workspace, binder: Term, fact: Fact) -> Node | None:
    return _termwise(ws, binder, fact) or _as_one_integral(ws, binder, fact)


HOOKS = dict.fromkeys(_LAWS, Hooks(bounds=_bounds, goal=_goal))
