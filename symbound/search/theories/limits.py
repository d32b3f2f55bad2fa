"""Limits: take apart what is continuous, let the dominant term of each sum stand for it, and then use a standard
limit or l'Hôpital's rule."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, Rational, content, minus, plus, scaled
from symbound.kernel.domain import INFINITE, canonical, closed, opened
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.limits import AT_INFINITY, CONTINUOUS, KINDS, near, value
from symbound.search.factoring import factor, multiplied, tidy
from symbound.search.forms import ratio, single
from symbound.search.hooks import Hooks, apply_defined, evaluated_once, is_defined
from symbound.search.theories.intervals import Place
from symbound.search.workspace import Node, Workspace

Factors = list[tuple[Poly, Rational]]


class Tending(NamedTuple):
    form: Term  # in the variable, as `limit_continuous` takes it
    value: Poly


def _note(ws: Workspace, node: Node | None) -> None:
    if node and all(node.poly != fact.poly for fact in ws.known):
        ws.known.append(node)
        ws.version += 1


def _radii(ws: Workspace, binder: Term) -> Iterator[Term]:
    """A wide neighbourhood, and a narrow one that avoids a pole or a change of sign at a parameter."""
    body, variable, point = binder.args
    letters = sorted((v for v in body.free - {variable} if v.op == "symbol" and v.shape == SCALAR), key=repr)
    reach = t.add(t.TWO, *(t.mul(v, v) for v in letters[:2]))
    if variable.op == "index":
        yield from (t.ZERO, t.TWO)
        return
    yield t.ONE if point in INFINITE else t.HALF
    for margin in (t.sub(reach, side) for v in letters[:2] for side in (v, t.neg(v))):
        _note(ws, ws.positive(ws.normal(margin)))
        if point not in INFINITE:  # so that 1 + xv > 0 within 1/reach of 0
            place = Place(ws, opened(binder)[0], near(binder, t.power(reach, t.number(-1))))
            distance = t.mul(t.number(1 if binder.data == "limit_above" else -1), t.sub(place.point, point))
            for a, b in ((distance, margin), (t.sub(t.inv(reach), distance), reach)):
                if node := ws.apply("smul_pos", a, b):
                    _note(ws, ws.transport(node, tidy(ws, node.poly)))
    yield t.power(reach if letters else t.number(100), t.number(1 if point in INFINITE else -1))


class _Limit:
    def __init__(self, ws: Workspace, binder: Term, radius: Term) -> None:
        self.ws, self.binder, self.radius = ws, binder, radius
        self.place = Place(ws, opened(binder)[0], near(binder, radius))
        self.x = self.place.variable

    def tending(self, form: Term) -> Tending | None:
        result = value(self.binder, form)
        if not is_defined(self.ws, result):
            return None
        return Tending(form, self.ws.reduce(self.ws.normal(result), SCALAR).poly)

    def by_law(self, body: Term, *tries: tuple[str | Term, ...]) -> Tending | None:
        """A part that one of these laws evaluates. It may be the whole, which is then no longer in progress."""
        ws, part = self.ws, canonical(closed(self.binder, body))
        for law, *terms in tries if not ws.evaluated.get(part) else ():
            if node := apply_defined(ws, str(law), closed(self.binder, body), *terms):  # type: ignore[arg-type]
                ws.evaluated[part] = node
                break
        node = ws.evaluated.get(part)
        return Tending(t.named("", body), ws.reduce(ws.normal(node.right), SCALAR).poly) if node else None

    def of(self, poly: Poly) -> Tending | None:
        ws, place = self.ws, self.place
        ws.spend(5)
        groups = place.by_moving_part(poly)
        if list(groups) in ([], [()]):
            return Tending(ws.term(poly), poly)
        if len(groups) > 1:
            parts = []
            for scalars, coefficient in groups.items():
                if not (part := self.of(single(scalars))):
                    break
                parts.append(Tending(t.mul(ws.term(coefficient), part.form), ws.product(coefficient, part.value)))
            else:
                return Tending(
                    t.add(*(part.form for part in parts)), ws.expanded(plus(*(part.value for part in parts)))
                )
        scale, factors = factor(ws, poly)
        moving = [(len(base) > 1, k) for base, k in factors if place.moves(base)]
        if moving == [(True, 1)]:  # a sum whose terms have no limits, and which does not factor
            return (
                self.of(tidy(ws, poly))
                if ws.denominator(poly)
                else self.of_logarithms(poly) or self.given(poly) or self.of_difference(poly)
            )
        return self.of_product(scale, factors)

    def of_logarithms(self, poly: Poly) -> Tending | None:
        """Logarithms that grow may have a sum that does not."""
        ws = self.ws
        logs = {key: k for key, k in poly.items() if ws.term(single(key[0])).op == "log" and self.place.moves({key: k})}
        if len(logs) < 2:
            return None
        unit = content(logs)
        part = self.of(tidy(ws, ws.normal(t.exp(ws.term(scaled(logs, ratio(1, unit)))))))
        rest = part and self.of(minus(poly, logs))
        return part and rest and self.tending(t.add(t.mul(t.number(unit), t.log(part.form)), rest.form))

    def of_difference(self, poly: Poly) -> Tending | None:
        """∞ − ∞, as one of its terms times something that vanishes."""
        ws, groups = self.ws, self.place.by_moving_part(poly)
        if self.x.op == "index" or len(groups) != 2 or () in groups or not ws.nonzero(leader := single(min(groups))):
            return None
        rest = self.place.term(ws.expanded(ws.product(poly, ws.inverse(leader, SCALAR))))
        below = t.inv(self.place.term(leader))
        return self.by_law(t.div(rest, below), ("lhopital_zero", self.radius, rest, below))

    def given(self, poly: Poly) -> Tending | None:
        """A limit that is known to exist, though it has no value."""
        for other in self.ws.existing():
            fits = t.kind(other) in ("limit", self.binder.data) and other.args[1:] == self.binder.args[1:]
            if fits and other is not self.binder and self.place.reduced(body := opened(other)[1]) == poly:
                if other.data != self.binder.data:
                    return self.by_law(body, ("limit_one_sided",))
                return Tending(t.named("", body), self.ws.normal(other))
        return None

    def of_atom(self, base: Poly) -> Tending | None:
        ws, term = self.ws, self.ws.term(base)
        if len(base) > 1:
            return self.of(base)
        if t.kind(term) in ("between", "beyond") or term is self.x:
            return None if self.binder.args[2] in INFINITE else Tending(self.x, ws.normal(self.binder.args[2]))
        if t.kind(term) in CONTINUOUS:
            parts = [self.of(ws.normal(arg)) for arg in term.args]
            if all(parts) and (found := self.tending(t.with_args(term, *(part.form for part in parts if part)))):
                return found
        if t.kind(term) in AT_INFINITY and self.x.op != "index":
            tries = [("limit_saturating", self.radius, sign) for sign in (t.ONE, t.neg(t.ONE))]
            return self.by_law(self.place.term(base), *tries)
        if term.op == "pow" and self.place.point is term.args[1] and self.x.op == "index":
            return self.by_law(term, ("limit_geometric",))
        return self.given(base)

    def reciprocal(self, base: Poly) -> Tending | None:
        """1/base, for an atom that grows without bound."""
        term = self.ws.term(base)
        if t.kind(term) == "beyond" or (term is self.x and self.x.op == "index"):
            if term is self.x:  # which is the variable less the radius
                return self.by_law(t.div(t.ONE, self.place.term(base)), ("limit_sequence",))
            part = self.by_law(t.div(t.ONE, self.x), ("limit_reciprocal",))
            return part and Tending(t.neg(part.form) if self.place.point.op == "neg" else part.form, {})
        if term.op != "log":
            return None
        u = self.place.back(term.args[0])
        tries = [("limit_log", self.radius, c, w) for c, w in ((t.ONE, u), (t.neg(t.ONE), t.div(t.ONE, u)))]
        return self.by_law(t.div(t.ONE, self.place.term(base)), *tries)

    def dominant(self, poly: Poly) -> tuple[Poly, Tending] | None:
        """A term of a sum, and the sum over it, which has a limit other than 0."""
        ws = self.ws
        for scalars in filter(None, sorted(self.place.by_moving_part(poly), reverse=True)):
            if ws.nonzero(single(scalars)):
                rest = ws.expanded(ws.product(poly, ws.inverse(single(scalars), SCALAR)))
                groups = self.place.by_moving_part(rest)
                if all(self.of(single(key)) for key in groups) and (part := self.of(rest)) and ws.nonzero(part.value):
                    return single(scalars), part
        return None

    def unpacked(self, factors: Factors) -> tuple[Factors, Poly]:
        """The factors with roots opened, and the exponent of all the exponentials."""
        ws, plain, exponent = self.ws, list[tuple[Poly, Rational]](), Poly()
        for base, k in factors:
            atom, inner = min(base)[0][0] if len(base) == 1 and self.place.moves(base) else (None, 1)
            if atom is not None and ws.atoms[atom].op == "exp":
                exponent = plus(exponent, single(ws.atoms[atom].data, (), inner * k))
            else:
                plain.append((ws.wholes.get(atom, ws.of_atom(atom)), inner * k) if atom is not None else (base, k))
        return plain, exponent

    def of_product(self, scale: Rational, factors: Factors) -> Tending | None:
        ws, forms = self.ws, [t.number(scale)]
        waiting, exponent = self.unpacked(factors)
        small: list[tuple[Poly, Rational, Term]] = []
        large: Factors = []
        wild: Factors = []
        found = {}
        for base, k in waiting[:]:  # sums first, since the terms that stand for them may cancel other factors
            if len(base) > 1 and self.place.moves(base):
                found[id(base)] = self.of(base)
                if not found[id(base)] and (leader := self.dominant(base)):
                    waiting.remove((base, k))
                    forms.append(t.power(leader[1].form, t.number(k)))
                    more, extra = self.unpacked([(b, j * k) for b, j in factor(ws, leader[0]).factors])
                    waiting, exponent = waiting + more, plus(exponent, extra)
        for base, k in _gathered(waiting):
            if not self.place.moves(base):
                forms.append(t.power(ws.term(base), t.number(k)))
            elif part := found[id(base)] if id(base) in found else self.of_atom(base):
                if part.value:
                    forms.append(t.power(part.form, t.number(k)))
                elif k > 0:
                    small.append((base, k, t.power(part.form, t.number(k))))
                else:
                    large.append((base, k))
            elif part := self.reciprocal(base):
                small += [(base, k, t.power(part.form, t.number(-k)))] * (k < 0)
                large += [(base, k)] * (k > 0)
            else:
                wild.append((base, k))
        if exponent and (part := self.of(exponent)):
            forms, exponent = [*forms, t.exp(part.form)], {}
        if wild:
            rest = multiplied(ws, 1, [*large, *((base, k) for base, k, _ in small)])
            core = self.of_bounded(wild, ws.product(rest, ws.normal(t.exp(ws.term(exponent)))))
        elif exponent:
            core = self.of_exponential(exponent, large) or self.against_exponential(exponent, large)
            if core:
                forms += [form for *_, form in small]
            else:
                whole = multiplied(ws, 1, [*large, *((base, k) for base, k, _ in small)])
                core = self.given(ws.product(whole, ws.normal(t.exp(ws.term(exponent)))))
        elif large:
            core = self.by_lhopital([(base, k) for base, k, _ in small], large)
        else:
            return self.tending(t.mul(*forms, *(form for *_, form in small)))
        return core and self.tending(t.mul(*forms, core.form))

    def of_bounded(self, wild: Factors, rest: Poly) -> Tending | None:
        (base, k), *others = wild
        if k < 1 or rest == UNIT or t.kind(self.ws.term(base)) not in ("sin", "cos", "pow", "item"):
            return None
        b = self.place.term(base)
        small = self.place.term(self.ws.product(rest, multiplied(self.ws, 1, [(base, k - 1), *others])))
        return self.by_law(t.mul(small, b), ("limit_bounded", self.radius, small, b))

    def of_exponential(self, exponent: Poly, large: Factors) -> Tending | None:
        ws, place, sign = self.ws, self.place, 1
        for base, k in large:
            direction = 1 if ws.positive(base) else -1
            if direction < 0 and (k.denominator > 1 or not ws.positive(scaled(base, -1))):
                return None
            sign *= direction ** int(k % 2)
            exponent = plus(exponent, scaled(ws.normal(t.log(ws.term(scaled(base, direction)))), k))
        u = place.term(exponent)
        tries = []
        for scalars in filter(None, sorted(place.by_moving_part(exponent), reverse=True)):
            for g in (single(scalars), single(scalars, (), -1)):
                tries += [("limit_exp", self.radius, t.div(u, place.term(g)), place.term(g))] if ws.positive(g) else []
        part = self.by_law(t.exp(u), *tries)
        return part and Tending(t.mul(t.number(sign), part.form), {})

    def against_exponential(self, exponent: Poly, large: Factors) -> Tending | None:
        f, g = self.place.term(multiplied(self.ws, 1, large)), t.exp(t.neg(self.place.term(exponent)))
        return self.by_law(t.div(f, g), ("lhopital_infinity", self.radius, f, g)) if large else None

    def by_lhopital(self, small: Factors, large: Factors) -> Tending | None:
        def product(factors: Factors, direction: int) -> Term:
            return t.mul(*(t.power(self.place.term(base), t.number(k * direction)) for base, k in factors))

        if not small:
            return None
        zero = ("lhopital_zero", self.radius, product(small, 1), product(large, -1))
        infinite = ("lhopital_infinity", self.radius, product(large, 1), product(small, -1))
        has_log = any(self.ws.term(base).op == "log" and k > 0 for base, k in large)
        return self.by_law(t.mul(product(small, 1), product(large, 1)), infinite if has_log else zero)


def _gathered(factors: Factors) -> Factors:
    totals: Factors = []
    for base, k in factors:
        at = next((n for n, (other, _) in enumerate(totals) if other == base), None)
        if at is None:
            totals.append((base, k))
        else:
            totals[at] = (totals[at][0], totals[at][1] + k)
    return [(base, k) for base, k in totals if k]


@evaluated_once
def _step(ws: Workspace, binder: Term) -> Node | None:
    x, body = opened(binder)
    if binder.data == "limit" and binder.args[2] not in INFINITE:
        if not (node := apply_defined(ws, "limit_two_sided", binder)):
            return None
        [own], result = ws.atoms_in(ws.normal(binder)), ws.reduce(ws.normal(node.right), SCALAR).poly
        return None if own in ws.all_inside(result) else node  # each side may be known only through this very limit
    for radius in _radii(ws, binder):
        limit = _Limit(ws, binder, radius)
        if not is_defined(ws, limit.place.at(body)):
            continue
        poly = limit.place.reduced(body)
        found = limit.of(poly)
        if node := ws.evaluated[binder] or (
            found and apply_defined(ws, "limit_continuous", binder, radius, found.form)
        ):
            return node
        if x.op == "index" and _is_real(form := limit.place.term(poly), x):
            found = limit.by_law(body if _is_real(body, x) else form, ("limit_sequence",))
            if found:
                return ws.evaluated[binder] or apply_defined(ws, "limit_continuous", binder, radius, found.form)
    return None


def _is_real(body: Term, index: Term) -> bool:
    """Whether the terms of a sequence are the values of a function of a real number."""
    return all(part.op not in ("item", *t.BINDERS) or index not in part.free for part in t.subterms(body))


def _sign(ws: Workspace, binder: Term) -> Node | None:
    return None if ws.literal else ws.apply("limit_nonneg", binder, t.ONE)


HOOKS = dict.fromkeys(KINDS, Hooks(step=_step, existence=_step, sign=_sign))
