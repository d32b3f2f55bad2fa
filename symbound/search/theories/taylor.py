"""Inequalities in one real variable, by the sign of a derivative. Taylor's remainder is derived, as an integral."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from math import factorial

from symbound.kernel import terms as t
from symbound.kernel.algebra import minus
from symbound.kernel.derivative import derivative
from symbound.kernel.domain import canonical
from symbound.kernel.replay import oriented
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.integrals import ends
from symbound.kernel.theories.intervals import inside
from symbound.search.hooks import apply_defined, is_defined
from symbound.search.instances import instance
from symbound.search.theories.absolute_values import on_both_sides
from symbound.search.theories.intervals import Place
from symbound.search.workspace import Node, Part, Workspace

MAX_ORDER, MAX_ANCHORS, MAX_TERMS = 4, 3, 12
_CURVED = ("exp", "log", "sin", "cos", "arctan", "arcsin", "erf")
_SMOOTH = (*_CURVED, "symbol", "add", "mul", "neg", "div", "inv", "pow", "sqrt", "named")


def _is_curved(part: Term) -> bool:
    return t.kind(part) in _CURVED or (part.op == "pow" and t.literal(part.args[1]) is None)


def _variables(term: Term) -> Iterator[Term]:
    """The scalars in which it is a smooth formula, and more than an algebraic one."""
    parts = list(t.subterms(term))
    for x in (part for part in parts if part.op == "symbol" and part.shape == SCALAR and part in term.free):
        moving = [part for part in parts if x in part.free]
        if any(map(_is_curved, moving)) and all(t.kind(one) in _SMOOTH and one.shape == SCALAR for one in moving):
            yield x


def _slope(ws: Workspace, term: Term, x: Term) -> Term:
    return ws.term(ws.normal(derivative(term, x, t.ONE, ws)))


def _vanishes(ws: Workspace, term: Term) -> bool:
    try:
        return ws.equal(ws.normal(term), SCALAR) is not None and is_defined(ws, term)
    except ZeroDivisionError:
        return False


def _rise(ws: Workspace, primitive: Term, slope: Term, s: Term, low: Term, high: Term) -> Node | None:
    """primitive(high) − primitive(low) ≥ 0, from the sign of its slope in between."""
    whole = t.integral(slope, s, low, high)
    place = Place(ws, s, inside(s, low, high))
    if not is_defined(ws, place.at(primitive), place.at(slope)) or not ws.pursue(t.sign(">=", place.at(slope))):
        return None
    values = ends(whole, primitive, 0)[0], ends(whole, primitive, 1)[high is t.INFINITY]
    if not (law := apply_defined(ws, "fundamental_theorem", whole, primitive, *values)):
        return None
    ws.evaluated[canonical(whole)] = law
    sign = ws.apply("interval_nonneg", whole)
    return sign and ws.transport(sign, ws.normal(law.right), [law.times(1)])


def from_anchor(ws: Workspace, gap: Term, x: Term, anchor: Term, end: Term, skips_slope: bool = False) -> Node | None:
    """The gap and its first derivatives vanish at the anchor, and the next keeps a sign on the way to the end."""
    s, step = t.fresh(t.generic(""), gap, anchor), t.sub(end, anchor)
    point, rest = {x: t.add(anchor, t.mul(s, step))}, t.mul(t.sub(t.ONE, s), step)
    summands, rate = [t.substitute(gap, point)], gap
    for order in range(MAX_ORDER):
        rate, weight = _slope(ws, rate, x), t.mul(t.number(Fraction(1, factorial(order))), *[rest] * order)
        if len(ws.normal(rate)) > MAX_TERMS:
            return None
        is_last = order + 1 == MAX_ORDER or not _vanishes(ws, t.substitute(rate, {x: anchor}))
        slope = t.mul(weight, step, t.substitute(rate, point))
        if is_last or order or not (skips_slope or _has_curved_term(rate, x)):
            if node := _rise(ws, t.add(*summands), slope, s, t.ZERO, t.ONE):
                return node
            if is_last:
                return None
        summands.append(t.mul(t.number(Fraction(1, order + 1)), weight, rest, t.substitute(rate, point)))
    return None


def _has_curved_term(term: Term, x: Term) -> bool:
    return any(_is_curved(part) and x in part.free for part in t.subterms(term))


def _from_infinity(ws: Workspace, gap: Term, x: Term) -> Node | None:
    """A tail bound: the gap falls towards its limit."""
    s = t.fresh(t.generic(""), gap)
    primitive, slope = (t.substitute(t.neg(term), {x: s}) for term in (gap, _slope(ws, gap, x)))
    return _rise(ws, primitive, slope, s, x, t.INFINITY)


def _anchors(ws: Workspace, gap: Term, x: Term) -> Iterator[Term]:
    """Points at which the inequality is tight."""
    others = sorted((y for y in gap.free - {x} if y.op == "symbol" and y.shape == SCALAR), key=repr)
    points = (t.ZERO, t.ONE, *others[:MAX_ANCHORS], t.HALF)
    return (point for point in points if _vanishes(ws, t.substitute(gap, {x: point})))


def by_taylor(ws: Workspace, goal: Fact) -> Node | None:
    gap = t.sub(*oriented(goal)[1:])
    poly, parts = ws.difference(goal), list[Part]()
    if any(part.op in t.BINDERS for part in t.subterms(gap)):
        poly, parts = ws.reduce(poly, SCALAR)
        gap = ws.term(poly)
    variables = list(islice(_variables(gap), MAX_ANCHORS))
    tries = islice(((x, anchor) for x in variables for anchor in _anchors(ws, gap, x)), MAX_ANCHORS)
    found = next(filter(None, (from_anchor(ws, gap, x, anchor, x) for x, anchor in tries)), None)
    tails = (x for x in variables if any(t.kind(part) == "erf" and x in part.free for part in t.subterms(gap)))
    found = found or next(filter(None, (_from_infinity(ws, gap, x) for x in islice(tails, 1))), None)
    if not found or (same := ws.equal(minus(poly, found.poly), SCALAR)) is None:
        return None
    return ws.transport(ws.transport(found, poly, same), ws.difference(goal), parts)


def _as_function(first: Term, second: Term, x: Term, y: Term, u: Term) -> Term | None:
    """φ(u), where the two are φ(x) and φ(y)."""
    if (first, second) == (x, y) or first is second:
        return first if first is second else u
    if (first.op, first.data, len(first.args)) != (second.op, second.data, len(second.args)) or not first.args:
        return None
    args = [arg for pair in zip(first.args, second.args, strict=True) if (arg := _as_function(*pair, x, y, u))]
    return t.with_args(first, *args) if len(args) == len(first.args) and first.op not in t.BINDERS else None


def _difference(term: Term) -> tuple[Term, Term] | None:
    """a and b, where it is |a − b|."""
    inner = term.args[0] if term.op == "abs" else term
    is_difference = inner is not term and inner.op == "add" and len(inner.args) == 2 and inner.args[1].op == "neg"
    return (inner.args[0], inner.args[1].args[0]) if is_difference else None


def by_mean_value(ws: Workspace, goal: Fact) -> Node | None:
    """|φ(x) − φ(y)| ≤ L |x − y|, from |φ′| ≤ L."""
    _, large, small = oriented(goal)
    values = _difference(small)
    for distance in (part for part in t.subterms(large) if values and part.free <= large.free):
        if not values or not (points := _difference(distance)):
            continue
        u = t.fresh(t.generic(""), large, small)
        for x, y in (points, points[::-1]):
            if not (function := _as_function(*values, x, y, u)) or u not in function.free:
                continue
            constant = ws.term(ws.normal(t.div(large, distance)))
            binder = t.diff(function, u)
            is_fit = constant.free.isdisjoint(x.free | y.free) and is_defined(ws, binder)
            if not is_fit or not on_both_sides(ws, binder, constant, ws.pursue):
                continue
            law = ws.apply("mean_value_inequality", t.diff(function, u, t.ZERO), constant)
            node = law and instance(ws, law, {u: y, t.fresh(u, function, u, constant): x})
            same = ws.equal(minus(ws.difference(goal), node.poly), SCALAR) if node else None
            return ws.transport(node, ws.difference(goal), same) if node and same is not None else None
    return None
