"""Proofs that a scalar is not zero."""

from collections.abc import Iterator
from functools import partial

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Frozen, Poly, Rational, constant, frozen, minus, plus, scaled
from symbound.kernel.terms import SCALAR, Shape

from . import theories
from .factoring import factor, multiplied
from .forms import by_word, ratio, single
from .order import added, nonzero_product, sandwiched
from .workspace import Node, Workspace, itself


class Nonzero:
    def __init__(self, ws: Workspace, equations: list[Node]) -> None:
        self.ws, self.equations = ws, equations
        self._found: dict[Frozen, Node] = {}
        self._failed: dict[Frozen, int] = {}

    def prove(self, poly: Poly) -> Node | None:
        ws, key = self.ws, frozen(poly)
        if (value := constant(poly)) is not None:
            return ws.of_constant(poly) if value else None
        if key not in self._found and self._failed.get(key) != ws.version:
            self._failed[key] = ws.version  # also stops a search that comes back here
            ws.spend(2)
            if node := next(filter(None, self._attempts(poly)), None):
                self._found[key] = self._exactly(node, poly)
        return self._found.get(key)

    def _exactly(self, node: Node, poly: Poly) -> Node:
        """The kernel takes a ≠ 0, −a ≠ 0 and a > 0 for one another, but only as premises."""
        ws = self.ws
        if node.poly == poly:
            return node
        return ws.signed("mul_ne", poly, SCALAR, lambda: [t.ONE, ws.term(poly)], ws.of_constant(UNIT), node)

    def _attempts(self, poly: Poly) -> Iterator[Node | None]:
        ws, negated = self.ws, scaled(poly, -1)
        known = [fact for fact in ws.known if fact.relation != ">=" and fact.shape == SCALAR]
        yield from (fact for fact in known if fact.poly in (poly, negated))
        yield from (node for p in (poly, negated) if (node := ws.sign_of(p)) and node.strict)
        value, factors = factor(ws, poly)
        if not value:
            return
        if len(factors) > 1 or abs(value) != 1 or any(exponent != 1 for _, exponent in factors):
            powers = [self._power(base, exponent) for base, exponent in factors]
            if all(powers):
                yield nonzero_product(ws, ws.of_constant(single(value=value)), *filter(None, powers))
        elif len(poly) == 1 and len(min(poly)[0]) == 1:
            yield self._of_atom(*min(poly)[0][0])
        yield from (self._as_factor(fact, poly) for fact in known)
        likelier = poly if sum(value for (scalars, _), value in poly.items() if scalars) >= 0 else negated
        yield ws.positive(likelier) or ws.positive(scaled(likelier, -1))
        reduced, parts = ws.reduce(poly, SCALAR)
        if reduced != poly and (node := self.prove(reduced)):
            yield ws.transport(node, poly, parts)
        if len(factors) == 1 and reduced == poly:
            yield from (self._as_factor(ws.reduced(fact), poly) for fact in known)
            yield from self._from_equations(poly)

    def _power(self, base: Poly, exponent: Rational) -> Node | None:
        node = self.prove(base)
        if not node or exponent == 1:
            return node
        return self.ws.derive("pow_ne", [self.ws.term(base), t.number(exponent)], node)

    def _of_atom(self, atom: int, exponent: Rational) -> Node | None:
        ws = self.ws
        if atom in ws.wholes:
            return self._power(ws.wholes[atom], exponent)
        term = ws.atom_term(atom)
        if term.op == "pow":
            return ws.apply("pow_ne", *term.args)
        if term.op != "det":
            return theories.first("nonzero", ws, term)
        return ws.apply("det_pos", *term.args) or self._by_symmetric_part(*ws.argument(atom))

    def _by_symmetric_part(self, poly: Poly, shape: Shape) -> Node | None:
        """H + K with H definite and K skew is invertible, since (H + K)ᵀH⁻¹(H + K) = H + KᵀH⁻¹K."""
        ws = self.ws
        if not ws.has_equations or ws.transposed(poly) == poly:
            return None
        half = scaled(plus(poly, ws.transposed(poly)), ratio(1, 2))
        if not (definite := ws.positive(half, shape)):
            return None
        M, H = ws.term(poly, shape), ws.term(half, shape)
        inverse = ws.derive("inv_pos", [H], definite)
        total = added(ws, definite, sandwiched(ws, minus(poly, half), shape, inverse))
        left = t.mul(t.transpose(M), t.inv(H))
        product = ws.normal(t.mul(left, M))
        if (parts := ws.equal(minus(product, total.poly), shape)) is None:
            return None
        volume = ws.derive("det_pos", [t.mul(left, M)], ws.transport(total, product, parts))
        law = ws.derive("det_mul", [left, M])
        return ws.derive(
            "ne_of_mul_ne", [t.det(M), t.det(left)], ws.transport(volume, ws.normal(law.right), [itself(law)])
        )

    def _as_factor(self, fact: Node, poly: Poly) -> Node | None:
        """A factor of what is not zero."""
        ws = self.ws
        if ws.all_inside(poly).isdisjoint(ws.all_inside(fact.poly)):
            return None
        value, factors = factor(ws, fact.poly)
        scale, wanted = factor(ws, poly)
        for k, (base, exponent) in enumerate(factors):
            if len(wanted) != 1 or wanted[0][1] != 1 or exponent <= 0:
                continue
            inner, power = base, t.number(exponent)
            if len(base) == 1 and base != wanted[0][0]:
                [(atom, root)] = min(base)[0]
                if atom in ws.wholes:
                    inner, power = ws.wholes[atom], t.number(root * exponent)
                elif ws.atoms[atom].op == "pow" and exponent == 1:
                    inner, power = ws.argument(atom)[0], ws.atom_term(atom).args[1]
            if inner in (wanted[0][0], scaled(wanted[0][0], -1)) and (positive := ws.positive(ws.normal(power))):
                rest = multiplied(ws, value, factors[:k] + factors[k + 1 :])
                node = ws.derive("ne_of_mul_ne", [t.power(ws.term(inner), power), ws.term(rest)], fact)
                node = node if power is t.ONE else ws.derive("ne_of_pow_ne", [ws.term(inner), power], node, positive)
                return nonzero_product(ws, ws.of_constant(single(value=scale)), node)
        return None

    def _from_equations(self, poly: Poly) -> Iterator[Node | None]:
        """x y = 1 makes x nonzero, and A B = I makes A invertible."""
        ws = self.ws
        atom = ws.atoms_in(poly)[0]
        for equation in list(self.equations):
            value = equation.poly.get(((), ()))
            if equation.shape == SCALAR:
                if value and len(rest := minus(single(value=value), equation.poly)) == 1:
                    fixed = ws.of_constant(single(value=value))
                    yield self._as_factor(ws.transport(fixed, rest, [itself(equation)]), poly)
            elif ws.atoms[atom].op == "det" and poly == ws.of_atom(atom) and () in (groups := by_word(equation.poly)):
                matrix, shape = ws.argument(atom)
                if len(matrix) != 1 or shape != equation.shape or not ws.nonzero(groups[()]):
                    continue
                for head in (min(matrix)[1], ws.flipped(min(matrix)[1])):
                    if all(word[: len(head)] == head for word in groups if word):
                        scale = ws.product(single(value=-1), ws.inverse(groups[()], SCALAR))
                        tails = {(s, word[len(head) :]): v for (s, word), v in equation.poly.items() if word}
                        first, second = ws.word_term(head), ws.term(ws.product(scale, tails), shape)
                        unit = ws.mapped(equation, partial(t.mul, ws.term(scale)))
                        yield ws.derive("invertible_of_mul_eq_one", [first, second], unit)
