"""Integrals that are more than polynomials and exponentials, or whose integrand is not defined everywhere."""

from collections.abc import Iterator

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, minus, plus, scaled
from symbound.kernel.derivative import derivative
from symbound.kernel.domain import INFINITE, closed, opened
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.integrals import ends
from symbound.kernel.theories.intervals import inside
from symbound.search import binders
from symbound.search.forms import single
from symbound.search.hooks import Hooks, apply_defined, as_goal, evaluated_once, is_defined, with_equation
from symbound.search.theories.intervals import Place
from symbound.search.theories.primitives import primitive
from symbound.search.workspace import Node, Workspace


def _step(ws: Workspace, binder: Term) -> Node | None:
    x, body = opened(binder)
    if binder.args[2] is t.INFINITY or binder.args[3] is t.neg(t.INFINITY):
        return apply_defined(ws, "integral_swap", binder) if binder.args[2] is not binder.args[3] else None
    if binder.args[2] is binder.args[3]:
        return ws.apply("integral_empty", binder)
    if not binders.is_core(binder):
        return _evaluate(ws, binder) or _reduced_inside(ws, binder) or binders.simplify(ws, binder)
    exponents = [part.args[0] for part in t.subterms(body) if part.op == "exp" and x in part.free]
    is_affine = all(x not in ws.term(ws.normal(derivative(u, x, t.ONE, ws)), u.shape).free for u in exponents)
    return None if is_affine or not binders.is_scalar_formula(body, x) else _evaluate(ws, binder)


def _reduced_inside(ws: Workspace, binder: Term) -> Node | None:
    """The integrand in the form that it has between the limits, where xᵃ xᵇ is xᵃ⁺ᵇ."""
    x, body = opened(binder)
    place = Place(ws, x, inside(x, *binder.args[2:]))
    if not binders.is_partial(ws, binder) or not is_defined(ws, place.at(body)):
        return None
    form = place.term(place.reduced(body))
    return apply_defined(ws, "interval_congruence", binder, form) if ws.normal(form) != ws.normal(body) else None


def _existence(ws: Workspace, binder: Term) -> Node | None:
    node = _step(ws, binder) if binders.is_core(binder) else _evaluate(ws, binder)
    if node := node or apply_defined(ws, "interval_converges", binder):
        return node
    given = [other for other in ws.existing() if other.op == "integral" and other.shape == binder.shape]
    for other in (other for other in given if other.args[1:] == binder.args[1:]):
        if node := apply_defined(ws, "interval_congruence", binder, opened(other)[1]):
            return node
    if any(other.args[2:] == binder.args[2:] for other in given):
        return binders.spread(ws, binder) or binders.as_multiple(ws, binder)
    for a, b in dict.fromkeys(other.args[2:] for other in given):
        if node := apply_defined(ws, "integral_limits", binder, a, b):
            return node
        if (b, a) == binder.args[2:] and (node := apply_defined(ws, "integral_swap", binder)):
            return node
    return None if binders.is_core(binder) else binders.spread(ws, binder)


@evaluated_once
def _evaluate(ws: Workspace, binder: Term) -> Node | None:
    x, body = opened(binder)
    if binder.args[2] is t.INFINITY or binder.args[3] is t.neg(t.INFINITY):
        return _step(ws, binder)
    place = Place(ws, x, inside(x, *binder.args[2:]))
    if node := next(filter(None, _at_kinks(ws, binder, place)), None):
        return node
    if not is_defined(ws, place.at(body)):
        return None
    poly = place.reduced(body)
    if _has_indicator(body, x) and not _has_indicator(form := place.term(poly), x):
        return apply_defined(ws, "interval_congruence", binder, form)
    if node := _euler(ws, binder, place, poly):
        return node
    if (found := primitive(place, poly)) is None:
        return None
    values = []
    for side, end in enumerate(binder.args[2:]):
        at, limit = ends(binder, found, side)
        values.append(at if end not in INFINITE and _has_value(ws, at) else limit)
    return apply_defined(ws, "fundamental_theorem", binder, found, *values)


def _has_indicator(body: Term, x: Term) -> bool:
    return any(t.kind(part) == "step" and x in part.free for part in t.subterms(body))


def _has_value(ws: Workspace, term: Term) -> bool:
    try:
        return is_defined(ws, term)
    except ZeroDivisionError:
        return False


def _has_kink(term: Term, x: Term) -> bool:
    return any(t.kind(part) in ("abs", "sqrt", "step") and x in part.free for part in t.subterms(term))


def _at_kinks(ws: Workspace, binder: Term, place: Place) -> Iterator[Node | None]:
    """Split where the operand of an absolute value or of an indicator changes its sign."""
    x, body = opened(binder)
    for u in (part.args[0] for part in t.subterms(body) if t.kind(part) in ("abs", "step") and x in part.free):
        if _has_kink(u, x) and is_defined(ws, place.at(u)):
            u = place.term(place.reduced(u))
        if _has_kink(u, x):
            continue
        slope = ws.term(ws.normal(derivative(u, x, t.ONE, ws)))
        if x not in slope.free and ws.nonzero(ws.normal(slope)):
            root = ws.term(ws.normal(t.neg(t.div(t.substitute(u, {x: t.ZERO}), slope))))
            low, high = binder.args[2:]
            if all(
                end in INFINITE or ws.positive(ws.normal(t.sub(a, b)))
                for end, a, b in ((low, root, low), (high, high, root))
            ):
                yield apply_defined(ws, "integral_split", binder, root)


def _euler(ws: Workspace, binder: Term, place: Place, poly: Poly) -> Node | None:
    """The Gamma or the Beta integral, with the parameters that the logarithmic derivative of one term shows."""
    x, (low, high) = place.variable, binder.args[2:]
    is_beta = (low, high) == (t.ZERO, t.ONE)
    if low in INFINITE or not (is_beta or high is t.INFINITY):
        return None
    bases = [x, t.sub(t.ONE, x)] if is_beta else [t.sub(x, low)]
    logs = [place.reduced(t.log(base)) for base in bases]
    body = binders.without_names(opened(binder)[1])
    factors = body.args if body.op == "mul" else (body,)
    plain = [f for f in factors if f.op == "exp" or not any(p.op == "log" and x in p.free for p in t.subterms(f))]
    weight = t.mul(t.ONE, *(f for f in factors if f not in plain))
    shape = place.reduced(t.mul(t.ONE, *plain))
    sign = next((s for s in (1, -1) if ws.positive(scaled(shape, s))), None)
    if sign is None or any(len(log) != 1 for log in logs):
        return None
    logarithm = place.by_moving_part(ws.reduce(ws.normal(t.log(ws.term(scaled(shape, sign)))), SCALAR).poly)
    weights = place.by_moving_part(place.reduced(weight))
    keys = [min(log)[0] for log in logs]
    scale = t.mul(t.number(sign), t.exp(ws.term(logarithm.pop((), {}))))
    orders = [ws.term(plus(logarithm.pop(key, {}), single())) for key in keys]
    coefficients = [t.mul(scale, ws.term(weights.pop(key, {}))) for key in ((), *keys)]
    if weights:
        return None
    if is_beta:
        return None if logarithm else apply_defined(ws, "beta_integral", binder, *orders, *coefficients)
    if len(logarithm) != 1:
        return None
    [(scalars, rate)] = logarithm.items()
    if low is not t.ZERO:  # only u itself is looked for in the exponent
        coefficients = [t.mul(c, t.exp(t.mul(ws.term(rate), low))) for c in coefficients]
    s = (
        place.by_moving_part(ws.reduce(ws.normal(t.log(ws.term(single(scalars)))), SCALAR).poly).get(keys[0], single())
        if low is t.ZERO
        else single()
    )
    return apply_defined(ws, "gamma_integral", binder, orders[0], ws.term(scaled(rate, -1)), ws.term(s), *coefficients)


def _equations(ws: Workspace, binder: Term) -> Iterator[Node | None]:
    """Ties to the integrals of the same function between other limits."""
    low, high = binder.args[2:]
    others = [other for atom in range(len(ws.atoms)) if (other := ws.binder(atom)) and other.op == "integral"]
    alike = [other for other in others if other.args[:2] == binder.args[:2] and other is not binder]
    spans = {other.args[2:] for other in alike}
    if (high, low) in spans:
        yield apply_defined(ws, "integral_swap", binder)
    for middle in dict.fromkeys(end for other in alike for end in other.args[2:] if end not in (low, high, *INFINITE)):
        if all({pair, pair[::-1]} & spans for pair in ((low, middle), (middle, high))):
            yield apply_defined(ws, "integral_split", binder, middle)


def _sign(ws: Workspace, binder: Term) -> Node | None:
    if ws.literal or binder.shape != SCALAR:
        return None
    Place(ws, opened(binder)[0], inside(opened(binder)[0], *binder.args[2:]))
    weak = apply_defined(ws, "interval_nonneg", binder)
    return weak and (ws.apply("interval_pos", binder) or weak)


def _changes(ws: Workspace, binder: Term, other: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Maps from the limits of the other integral, either way round, to those of this one."""
    (u, body), (low, high) = opened(other), binder.args[2:]
    inner = [arg for part in t.subterms(body) if part.op in ("apply", "exp", "operator") for arg in part.args]
    inner = [t.substitute(arg, {u: opened(binder)[0]}) for arg in inner if u in arg.free and arg.shape == SCALAR]
    x = opened(binder)[0]
    for a, b in (other.args[2:], other.args[:1:-1]):
        yield from ((phi, a, b) for phi in dict.fromkeys([*inner, *map(t.neg, inner)]))
        if not any(end in INFINITE for end in (low, high, a, b)):
            yield t.add(low, t.mul(t.div(t.sub(high, low), t.sub(b, a)), t.sub(x, a))), a, b


def _goal(ws: Workspace, binder: Term, goal: Fact) -> Node | None:
    poly = ws.reduce(ws.difference(goal), goal.left.shape).poly
    if goal.relation != "=":
        return _termwise(ws, binder, goal)
    others = [other for atom in ws.atoms_in(poly) if (other := ws.binder(atom)) and other.op == "integral"]
    for other in others:
        for change in _changes(ws, binder, other) if other is not binder else ():
            if change[1] is t.INFINITY or change[2] is t.neg(t.INFINITY):
                continue
            Place(ws, opened(binder)[0], inside(opened(binder)[0], *change[1:]))
            law = apply_defined(ws, "integral_substitution", binder, *change)
            if law and (node := with_equation(ws, goal, law)):
                return node
    return None


def _termwise(ws: Workspace, binder: Term, goal: Fact) -> Node | None:
    """Integrals over one interval compare as their integrands do."""
    if goal.left.shape != SCALAR or goal.relation == "!=":
        return None
    poly, parts = ws.reduce(ws.difference(goal), SCALAR)
    x, (low, high) = opened(binder)[0], binder.args[2:]
    alike = {
        a: opened(b)[1]
        for a in ws.atoms_in(poly)
        if (b := ws.binder(a)) and b.op == "integral" and b.args[1:] == binder.args[1:]
    }
    inner = {key: value for key, value in poly.items() if not alike.keys().isdisjoint(dict(key[0]))}
    rest = minus(poly, inner)
    if rest and (low in INFINITE or high in INFINITE):
        return None
    body = t.add(ws.term(inner, SCALAR, dict(alike.items())), *[t.div(ws.term(rest), t.sub(high, low))] * bool(rest))
    place, whole = Place(ws, x, inside(x, low, high)), closed(binder, body)
    is_strict = goal.relation in ("<", ">")
    if not is_defined(ws, whole) or not ws.pursue(t.sign(">" if is_strict else ">=", place.at(body))):
        return None
    node = apply_defined(ws, "interval_pos" if is_strict else "interval_nonneg", whole)
    return node and as_goal(ws, goal, node)


def _leibniz(ws: Workspace, binder: Term) -> Node | None:
    return apply_defined(ws, "leibniz", binder) if binder.args[0].op == "integral" else None


def _on_the_line(ws: Workspace, binder: Term) -> Node | None:
    line = t.integral(binder.args[0], binder.args[1], t.neg(t.INFINITY), t.INFINITY)
    return None if line.shape != SCALAR or binders.is_core(line) else apply_defined(ws, "volume_line", binder)


HOOKS = {
    "volume": Hooks(step=_on_the_line, existence=_on_the_line),
    "integral": Hooks(step=_step, existence=_existence, equations=_equations, sign=_sign, goal=_goal),
    "diff": Hooks(step=_leibniz, existence=_leibniz),
}
