"""What follows for all points from facts for all points: the descent lemma, co-coercivity, and the like.

A fact is recognised by its normal form, so it does not matter whether it was said in words or written out.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Poly, minus, plus, scaled
from symbound.kernel.domain import opened
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.functions import half_square
from symbound.syntax.derivative_names import derivative_of, differentiated

from .instances import calls, instance, variables_of
from .order import added, sandwiched, scaled_by, traced
from .size_bounds import both_signs
from .workspace import Node, Workspace, itself


class Bound(NamedTuple):
    constant: Term
    node: Node  # at the points u and v of its function


def consequences(ws: Workspace, ground: list[Term]) -> Iterator[Node]:
    found: dict[tuple[str, tuple[Term, ...], t.Shape], Term] = {}
    for node in ws.general:
        for call in calls(*node.spelled.fact[1:]):
            point, (name, order) = call.args[-1], differentiated(call.data)
            if call.op == "apply" and point.op == "generic" and call.shape == (point.shape if order else SCALAR):
                for own in {name if order == 1 else call.data, *[call.data] * (call.shape == SCALAR)}:
                    found.setdefault((own, call.args[:-1], point.shape), t.apply(own, call.args))
    for _, call in sorted(found.items(), key=repr):
        yield from filter(None, _Function(ws, call).lemmas(ground))


class _Function:
    """A scalar function, at the two fresh points of which the kernel's laws speak."""

    def __init__(self, ws: Workspace, call: Term) -> None:
        self.ws, self.binder = ws, t.diff(call, call.args[-1])
        self.u, self.f = opened(self.binder)
        self.g = derivative_of(self.f)
        self.v = t.fresh(self.u, self.binder, self.u)
        self.step = t.sub(self.v, self.u)
        self.gap = t.sub(self.change(self.f), t.trace(t.mul(t.transpose(self.g), self.step)))
        self.facts = [node for general in ws.general for node in self._at_points(general)]
        self.link = self._equation(t.diff(self.f, self.u), self.g)
        self.H = derivative_of(self.f, 2)
        self.second: Node | None = None
        if self.link and any(call.data == self.H.data for n in self.facts for call in calls(*n.spelled.fact[1:])):
            along = t.diff(t.mul(t.transpose(self.v), self.g), self.u), t.mul(self.H, self.v)
            self.second = self._equation(*((t.diff(self.g, self.u), self.H) if self.u.shape == SCALAR else along))

    def _equation(self, left: Term, right: Term) -> Node | None:
        gap = minus(self.ws.normal(left), self.ws.normal(right))
        return next((n for n in self.facts if n.relation == "=" and n.poly in (gap, scaled(gap, -1))), None)

    def change(self, term: Term) -> Term:
        return t.sub(t.substitute(term, {self.u: self.v}), term)

    def _at_points(self, node: Node) -> Iterator[Node]:
        fact = node.spelled.fact
        points = [variable for variable in variables_of(fact) if variable.op == "generic"]
        names = {call.data for call in calls(*fact[1:])}
        own = (self.f.data, self.g.data, derivative_of(self.f, 2).data)
        if 0 < len(points) <= 2 and {p.shape for p in points} == {self.u.shape} and not names.isdisjoint(own):
            for order in permutations(points):
                yield from filter(None, [instance(self.ws, node, dict(zip(order, (self.u, self.v), strict=False)))])

    def bounds(self, fixed: Term, measure: Term) -> list[Bound]:
        """The facts `fixed + c · measure ≥ 0`, with c a constant."""
        ws, found = self.ws, []
        unit = ws.normal(measure)
        (key, _), weight = next(iter(unit.items()))
        for node in self.facts:
            if node.relation in (">", ">=") and node.shape == fixed.shape:
                rest = minus(node.poly, ws.normal(fixed))
                own = {(s, w): value for (s, w), value in rest.items() if set(key) <= set(s)}
                factor = ws.product(own, ws.inverse({(key, ()): weight}, SCALAR))
                constant = ws.term(factor)
                if ws.product(factor, unit) == rest and constant.free.isdisjoint((self.u, self.v)):
                    found.append(Bound(constant, node))
        return found[:3]

    def lemmas(self, ground: list[Term]) -> Iterator[Node | None]:
        ws, square, distance = self.ws, half_square(self.step), t.norm(self.step)
        lower = [Bound(ws.term(ws.normal(t.neg(c))), node) for c, node in self.bounds(self.gap, square)]
        upper = self.bounds(t.neg(self.gap), square)
        for law, bound in [*(("hessian_ge", one) for one in lower), *(("hessian_le", one) for one in upper)]:
            yield self._curvature(law, bound)
        for law, side, own in (("taylor_ge", 1, lower), ("taylor_le", -1, upper)) if self.second else ():
            for c, node in self.bounds(t.mul(t.number(side), self.H), t.identity(self.u.shape[0])):
                constant = ws.term(scaled(ws.normal(c), -side))
                yield (taylor := self._curvature(law, Bound(constant, node)))
                own += [Bound(constant, taylor)] if taylor else []
        for L, lipschitz in self.bounds(t.neg(t.norm(self.change(self.g))), distance) if self.link else ():
            assert self.link
            descent = ws.derive("descent_lemma", [self.binder, self.g, L], self.link, lipschitz)
            above, below = both_signs(ws, descent, self.gap, t.mul(L, square))
            upper.append(Bound(L, above))
            yield from (above, None if lower else below, self._curvature("hessian_le", upper[-1]))
            yield None if lower else self._curvature("hessian_ge", Bound(t.neg(L), below))
        if not any(not ws.normal(mu) for mu, _ in lower):
            lower += [Bound(t.ZERO, plain) for bound in lower[:1] if (plain := self._convex(bound))]
        for L, above in upper:
            for mu, below in lower:
                laws = ("cocoercivity", "convexity_le_smoothness") if ws.normal(mu) else ("cocoercivity",)
                yield from (ws.derive(law, [self.binder, self.g, mu, L], below, above) for law in laws)
        for G, lipschitz in self.bounds(t.neg(t.absolute(self.change(self.f))), distance):
            if self.link:
                yield ws.derive("norm_gradient_le", [self.binder, G], lipschitz)
            elif convex := next((node for mu, node in lower if not ws.normal(mu)), None):
                yield self._subgradient_bound(G, lipschitz, convex)
        for G, bounded in self.bounds(t.neg(t.norm(self.g)), t.ONE) if self.link else ():
            yield self._lipschitz(G, bounded)
        for least, floor in self.bounds(self.f, t.ONE):
            yield from (self._gradient_step(L, above, floor) for L, above in upper)
            yield from (
                self._stationary(call, least, floor) for call in dict.fromkeys([*ground, *calls(least)]) if self.link
            )

    def _curvature(self, law: str, bound: Bound) -> Node | None:
        """From a bound on the gap above the tangents to one on the Hessian, or back."""
        if not (self.link and self.second):
            return None
        premises = [self.link] * law.startswith("taylor") + [self.second, bound.node]
        return self.ws.derive(law, [self.binder, self.g, self.H, bound.constant], *premises)

    def _convex(self, strongly: Bound) -> Node | None:
        ws, size = self.ws, self.u.shape[0]
        square = traced(ws, sandwiched(ws, ws.normal(self.step), self.u.shape, ws.of_constant(UNIT, (size, size))))
        weight = ws.nonneg(ws.normal(t.mul(t.HALF, strongly.constant)))
        return weight and added(ws, strongly.node, ws.times(weight, square))

    def _subgradient_bound(self, G: Term, lipschitz: Node, convex: Node) -> Node | None:
        """At v = u + g both give G‖g‖ ≥ ‖g‖², and G² − ‖g‖² = (G − ‖g‖)² + 2 (G‖g‖ − ‖g‖²)."""
        ws = self.ws
        rise = added(ws, both_signs(ws, lipschitz, self.change(self.f))[0], convex)
        along, sign = instance(ws, rise, {self.v: t.add(self.u, self.g)}), ws.nonneg(ws.normal(G))
        if not (along and sign):
            return None
        square = sandwiched(ws, ws.normal(t.sub(G, t.norm(self.g))), SCALAR, ws.of_constant(UNIT))
        return ws.derive("le_of_mul_self_le", [G, t.norm(self.g)], sign, added(ws, square, scaled_by(ws, 2, along)))

    def _lipschitz(self, G: Term, bounded: Node) -> Node | None:
        ws, link = self.ws, self.link
        assert link
        wanted: Poly = ws.normal(t.sub(G, t.norm(t.diff(self.f, self.u))))
        guard = ws.transport(bounded, wanted, [lambda holes: t.norm(holes(link))])
        return ws.derive("mean_value_inequality", [self.binder, G], guard)

    def _gradient_step(self, L: Term, above: Node, floor: Node) -> Node | None:
        """A lower bound on f holds after a step of length 1/L too."""
        ws = self.ws
        if not ws.positive(ws.normal(L)):
            return None
        point = t.sub(self.u, t.div(self.g, L))
        first, second = instance(ws, above, {self.v: point}), instance(ws, floor, {self.u: point})
        return first and second and added(ws, first, second)

    def _stationary(self, call: Term, least: Term, floor: Node) -> Node | None:
        ws = self.ws
        point = call.args[-1]
        if (
            call.data not in (self.f.data, self.g.data)
            or point.shape != self.u.shape
            or variables_of(t.sign("=", point))
        ):
            return None
        value = t.substitute(self.f, {self.u: point})
        excess = plus(ws.normal(value), ws.normal(least))
        known = [node for node in ws.given_equations if node.poly in (excess, scaled(excess, -1))]
        if excess and not known:
            return None
        guard = ws.transport(floor, ws.normal(t.sub(self.f, value)), [itself(node) for node in known[:1]])
        zero = ws.derive("fermat", [t.diff(self.f, self.u, point)], guard)
        link = self.link and instance(ws, self.link, {self.u: point})
        slope = t.substitute(self.g, {self.u: point})
        sign = 1 if link and link.poly == minus(zero.poly, ws.normal(slope)) else -1
        return link and ws.equation(slope, t.zero(slope.shape), slope.shape, [itself(zero), link.times(-sign)])
