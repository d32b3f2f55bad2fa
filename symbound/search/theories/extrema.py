"""Every extremum becomes a maximum or a supremum, with constants and positive factors outside."""

from collections.abc import Iterator
from itertools import chain, combinations_with_replacement, permutations

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, content, minus, scaled
from symbound.kernel.derivative import derivative
from symbound.kernel.domain import closed, length, opened
from symbound.kernel.replay import instance
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.extrema import LOWER, UPPER, closed_ends, must_be_attained
from symbound.kernel.theories.intervals import inside
from symbound.search import binders
from symbound.search.forms import MAX_ALIKE, common_scalars, ratio, single
from symbound.search.hooks import Hooks, apply_defined, evaluated_once, is_defined
from symbound.search.order import added
from symbound.search.theories.intervals import Place
from symbound.search.theories.sums import is_formula
from symbound.search.workspace import Node, Workspace

_UPPER = dict(zip((*UPPER, *LOWER), UPPER * 2, strict=True))


def _place(ws: Workspace, binder: Term) -> Place:
    v = opened(binder)[0]
    return Place(ws, v, inside(v, *binder.args[2:4]) if len(binder.args) == 5 else v)


def _pursued(ws: Workspace, law: str, *terms: Term) -> Node | None:
    """A law whose guards may take a search of their own."""
    *guards, conclusion = instance(law, terms, ws)
    key, state = t.apply(law, terms), (len(ws.given), ws.has_equations)
    if ws.attempted.get(key) == state or not all(fact.fits for fact in (*guards, conclusion)):
        return None
    ws.attempted[key] = state
    if not all(is_defined(ws, *guard[1:]) and ws.pursue(guard) for guard in guards):
        return None
    del ws.attempted[key]
    return apply_defined(ws, law, *terms)


def _parts(ws: Workspace, binder: Term) -> tuple[Poly, Poly, Poly]:
    """c, g and d, with body = c·g + d, where g is what the upper extremum is taken of."""
    place, sign = _place(ws, binder), 1 if binder.data in UPPER else -1
    poly = scaled(ws.reduce(ws.normal(place.at(opened(binder)[1])), SCALAR).poly, sign)
    moving = {key: value for key, value in poly.items() if place.moves({key: value})}
    scale = single(value=content(moving) if moving else 1)
    for atom, exponent in common_scalars(moving):
        for direction in (1, -1) if not place.moves(single(((atom, exponent),))) else ():
            if ws.nonneg(piece := single(((atom, exponent),), (), direction)):
                scale = ws.product(scale, piece)
                break
    g = ws.expanded(ws.product(moving, ws.inverse(scale, SCALAR)))
    return scaled(scale, sign), ws.normal(place.term(g)), scaled(minus(poly, moving), sign)


def _upper(binder: Term, body: Term) -> Term:
    return t.binding(_UPPER[binder.data], *closed(binder, body).args)


def _step(ws: Workspace, binder: Term) -> Node | None:
    v, body = opened(binder)
    if binder.data in ("supremum", "infimum") and (node := _evaluate(ws, binder)):
        return node
    if binder.data == "maximum":
        count = ws.normal(length(binder))
        if count == UNIT:
            return ws.apply("maximum_single", binder)
        if ws.term(count) is not length(binder):
            return apply_defined(ws, "maximum_length", binder, ws.term(count))
        if 0 < count.get(((), ()), 0) <= MAX_ALIKE and (node := apply_defined(ws, "maximum_last", binder)):
            return node
    if not is_defined(ws, _place(ws, binder).at(body)):
        return None
    c, g, d = _parts(ws, binder)
    if not g:
        c, g = {}, ws.normal(v)
    if binder.data in LOWER or c != UNIT or d or ws.term(g) is not body:
        return apply_defined(ws, "extremum_affine", binder, _upper(binder, ws.term(g)), ws.term(c), ws.term(d))
    if body.op == "exp":
        return apply_defined(ws, "extremum_exp", binder, body.args[0])
    if body.op == "log" and v.op == "index":
        inner = closed(binder, body.args[0])
        if (same := apply_defined(ws, "extremum_exp", inner, body)) and is_defined(ws, t.log(inner)):
            undone = ws.derive("log_exp", [binder])
            return ws.equation(binder, t.log(inner), SCALAR, [lambda holes: t.log(holes(same)), undone.times(1)])
    if v.op == "index" and is_formula(body, v):
        return _pursued(ws, "extremum_attained", binder, t.ONE)
    return None


@evaluated_once
def _evaluate(ws: Workspace, binder: Term) -> Node | None:
    v, body = opened(binder)
    if len(binder.args) == 3 or any(part.op == "apply" and v in part.free for part in t.subterms(body)):
        return None
    if binder.data == "infimum":
        return apply_defined(ws, "extremum_affine", binder, _upper(binder, t.neg(body)), t.neg(t.ONE), t.ZERO)
    _place(ws, binder)
    points = (point for point in _candidates(ws, binder) if is_defined(ws, point))
    attained = (_pursued(ws, "extremum_attained", binder, point) for point in points)
    approached = (
        _pursued(ws, "extremum_approached", binder, end) for end in binder.args[2:4] if not must_be_attained(binder)
    )
    return next(filter(None, chain(attained, approached)), None)


def _candidates(ws: Workspace, binder: Term) -> Iterator[Term]:
    """The closed ends, where the gradient vanishes, and where a norm does."""
    v, body = opened(binder)
    if len(binder.args) == 5:
        yield from (end for end, is_closed in zip(binder.args[2:4], closed_ends(binder), strict=True) if is_closed)
    if v.shape == SCALAR:
        yield from _roots(ws, binder, derivative(body, v, t.ONE, ws))
        for u in (part.args[0] for part in t.subterms(body) if part.op == "abs" and v in part.free):
            yield from _roots(ws, binder, u)
    elif v.shape[1] == 1 and (row := binders.gradient_of(ws, body, v)) is not None:
        slope, square = ws.term(ws.transposed(row), v.shape), (v.shape[0], v.shape[0])
        if (curvature := binders.gradient_of(ws, slope, v)) and v not in ws.term(curvature, square).free:
            inverse = t.inv(ws.term(scaled(curvature, -1), square))
            yield t.mul(inverse, t.substitute(slope, {v: t.zero(v.shape)}))
    yield t.zero(v.shape)


def _roots(ws: Workspace, binder: Term, term: Term) -> Iterator[Term]:
    """Where a m(x) + b n(x) vanishes, if m/n is a power, an exponential or a logarithm."""
    place = _place(ws, binder)
    if not is_defined(ws, place.at(term)):
        return
    poly = place.reduced(term)
    while below := ws.denominator(poly):
        poly = ws.expanded(ws.product(poly, single(below)))
    groups = list(place.by_moving_part(poly).items())
    for (m, a), (n, b) in (groups, groups[::-1]) if len(groups) == 2 else ():
        [(scalars, _)] = ws.product(single(m), ws.inverse(single(n), SCALAR))
        if len(scalars) == 1 and scalars[0][1] > 0:
            level = t.power(t.neg(t.div(ws.term(b), ws.term(a))), t.number(ratio(1, scalars[0][1])))
            own, x = place.term(ws.of_atom(scalars[0][0])), place.variable
            if own is x or (own.op in ("exp", "log") and own.args[0] is x):
                yield level if own is x else (t.log if own.op == "exp" else t.exp)(level)


def _existence(ws: Workspace, binder: Term) -> Node | None:
    if node := _evaluate(ws, binder):
        return node
    v, body = opened(binder)
    place = _place(ws, binder)
    for other in ws.existing():
        if t.kind(other) in _UPPER and other.args[1:] == binder.args[1:]:
            own, theirs = (ws.reduce(ws.normal(term), SCALAR).poly for term in (body, opened(other)[1]))
            moving = (ws.term({key: k for key, k in poly.items() if place.moves({key: k})}) for poly in (own, theirs))
            if c := binders.constant_ratio(ws, next(moving), next(moving), v):
                d = ws.term(ws.expanded(minus(own, ws.product(ws.normal(c), theirs))))
                if node := apply_defined(ws, "extremum_affine", binder, other, c, d):
                    return node
    return None


def _alike(ws: Workspace, binder: Term, poly: Poly, kind: str) -> dict[int, Term]:
    """The bodies of the binders of one kind that have the same range."""
    found = ((atom, ws.binder(atom)) for atom in sorted(ws.all_inside(poly)))
    return {a: opened(b)[1] for a, b in found if b and t.kind(b) == kind and b.args[1:] == binder.args[1:]}


def _bounds(ws: Workspace, binder: Term, poly: Poly) -> Iterator[Node | None]:
    v, body = opened(binder)
    [own] = ws.atoms_in(ws.normal(binder))
    _place(ws, binder)
    for point in _points(ws, binder):
        yield apply_defined(ws, "le_extremum", binder, point)
    if (weight := poly.get((((own, 1),), ()))) and own not in ws.all_inside(
        rest := minus(poly, single(((own, 1),), (), weight))
    ):
        bound = ws.term(scaled(rest, ratio(-1, weight)))
        yield _pursued(ws, "extremum_ge" if weight > 0 else "extremum_le", binder, bound)
        yield apply_defined(ws, "maximum_lt", binder, bound) if weight < 0 and v.op == "index" else None
    others = [g for atom, g in _alike(ws, binder, poly, binder.data).items() if atom != own][:MAX_ALIKE]
    for g in others:
        yield _pursued(ws, "extremum_add", binder, g, t.ZERO if v.op == "index" else t.mul(t.ZERO, g))
    for g, h in combinations_with_replacement(others, 2):
        yield apply_defined(ws, "extremum_add", binder, g, h)
    if v.op == "index":
        yield ws.derive("sum_le_maximum", [binder, t.ONE], ws.of_constant(UNIT))
        yield apply_defined(ws, "extremum_add", closed(binder, t.ZERO), body, t.neg(body))
        summed = [g for g in _alike(ws, binder, poly, "sum").values() if g.shape == SCALAR][:MAX_ALIKE]
        for g in summed:
            yield from _against_sum(ws, binder, g)
        for w, g in permutations(summed, 2):  # Hölder's inequality
            if ws.nonneg(ws.normal(w)):
                yield _pursued(ws, "binder_nonneg", t.total(t.sub(t.mul(w, body), g), *binder.args[1:]))


def _against_sum(ws: Workspace, binder: Term, g: Term) -> Iterator[Node | None]:
    body = opened(binder)[1]
    yield _pursued(ws, "maximum_le_sum", binder, g)
    for divisor in (body, t.neg(body)):
        weight = ws.term(ws.expanded(ws.product(ws.normal(g), ws.inverse(ws.normal(divisor), SCALAR))))
        yield from (apply_defined(ws, "sum_le_maximum", binder, w) for w in (weight, g))
    if g.op == "exp":  # log Σ eˣ lies between the maximum and the maximum plus log n
        raised, whole = closed(binder, g), t.total(g, *binder.args[1:])
        for law, term in (("maximum_le_sum", g), ("sum_le_maximum", t.ONE)):
            yield (node := apply_defined(ws, law, raised, term)) and ws.remember(ws.reduced(node))
        peak = ws.term(ws.reduce(ws.normal(raised), SCALAR).poly)
        for small, large in ((peak, whole), (whole, t.mul(length(binder), peak))):
            tangent = apply_defined(ws, "log_det_le", small, large)
            gap = ws.nonneg(ws.normal(t.sub(t.ONE, t.div(small, large))))
            yield tangent and gap and added(ws, tangent, gap)


def _points(ws: Workspace, binder: Term) -> Iterator[Term]:
    """The members that the goal speaks of."""
    v, body = opened(binder)
    names = {part.data for part in t.subterms(body) if part.op in ("item", "apply")}
    calls = (part for part in t.subterms(*ws.written) if part.op in ("item", "apply") and part.data in names)
    found = [arg for part in calls if ws.is_written_free(part) for arg in part.args if arg.shape == v.shape]
    if v.op != "index":
        found += sorted(
            (x for side in ws.written for x in side.free if x.op == "symbol" and x.shape == v.shape), key=repr
        )
    yield from list(dict.fromkeys(found))[:MAX_ALIKE]


def _negative(ws: Workspace, binder: Term) -> Iterator[Node | None]:
    yield (t.counts(binder) and ws.apply("maximum_lt", binder, t.ZERO)) or apply_defined(
        ws, "extremum_le", binder, t.ZERO
    )


def _sign(ws: Workspace, binder: Term) -> Node | None:
    if ws.literal:
        return None
    first = apply_defined(ws, "le_extremum", binder, t.ONE) if t.counts(binder) else None
    start = first and ws.positive(ws.normal(first.right))
    return added(ws, first, start) if first and start else apply_defined(ws, "extremum_ge", binder, t.ZERO)


HOOKS = dict.fromkeys(UPPER, Hooks(step=_step, existence=_existence, equations=_negative, bounds=_bounds, sign=_sign))
HOOKS |= dict.fromkeys(LOWER, Hooks(step=_step, existence=_existence))
