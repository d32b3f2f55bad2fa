"""A point that runs through an interval: its bounds, and the way from terms in it back to terms in the variable."""

from collections.abc import Iterator
from itertools import islice

from symbound.kernel import terms as t
from symbound.kernel.algebra import Monomial, Poly, plus
from symbound.kernel.terms import SCALAR, Term
from symbound.search.forms import single
from symbound.search.hooks import Hooks
from symbound.search.workspace import Node, Workspace


class Place:
    """The variable of a binder, at a term that says where it lies."""

    def __init__(self, ws: Workspace, variable: Term, point: Term) -> None:
        self.ws, self.variable, self.point = ws, variable, point
        [self.atom] = ws.atoms_in(ws.normal(variable))
        self.poly = ws.reduce(ws.normal(point), point.shape).poly  # which makes its bounds known

    def at(self, term: Term) -> Term:
        return t.substitute(term, {self.variable: self.point})

    def reduced(self, term: Term) -> Poly:
        return self.ws.reduce(self.ws.normal(self.at(term)), SCALAR).poly

    def back(self, term: Term) -> Term:
        """The term in the variable that gives this one at the place."""
        if self.point is self.variable:
            return term
        if self.variable.op == "index":
            return t.substitute(term, {self.variable: t.sub(self.variable, self.point.args[1])})
        done: dict[Term, Term] = {}

        def visit(node: Term) -> Term:
            if node not in done and self.variable in node.free and node.args:
                if t.kind(node) in ("between", "beyond") and node.args[0] is self.variable:
                    done[node] = t.neg(self.variable) if self.point.op == "neg" else self.variable
                else:
                    done[node] = t.with_args(node, *map(visit, node.args))
            return done.get(node, node)

        return visit(term)

    def term(self, poly: Poly) -> Term:
        return self.back(self.ws.term(poly))

    def moves(self, poly: Poly) -> bool:
        return self.atom in self.ws.all_inside(poly)

    def by_moving_part(self, poly: Poly) -> dict[Monomial, Poly]:
        """The constant coefficient of each product of the atoms that move."""
        groups: dict[Monomial, Poly] = {}
        for (scalars, _), value in poly.items():
            moving = tuple(factor for factor in scalars if self.atom in self.ws.inside(factor[0]))
            fixed = tuple(factor for factor in scalars if factor not in moving)
            groups[moving] = plus(groups.get(moving, {}), single(fixed, (), value))
        return groups


def _between(ws: Workspace, term: Term) -> Iterator[Node | None]:
    _, a, b = term.args
    for rule, levels in (("between_gt", (a, b, t.ONE, t.ZERO, t.number(-1))), ("between_lt", (b, a, t.ZERO, t.ONE))):
        yield from islice(filter(None, (ws.apply(rule, *term.args, level) for level in dict.fromkeys(levels))), 2)


HOOKS = {
    "between": Hooks(equations=_between),
    "beyond": Hooks(equations=lambda ws, term: [ws.derive("beyond_gt", term.args)]),
}
