"""The search for a sign: subtract multiples of known inequalities until what is left is evidently not negative."""

from collections.abc import Iterator
from itertools import chain

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Frozen, Poly, Word, constant, frozen, merged, minus, scaled
from symbound.kernel.terms import SCALAR, Shape

from . import lemmas
from .evident import Evident
from .factoring import factor
from .forms import Key, raised, ratio, single
from .order import added, sandwiched, scaled_by, times, traced
from .squares import completed_squares
from .workspace import Node, Workspace

BRANCHES = 5
SIDE_DEPTH, SIDE_FUEL = 3, 8  # how far a question that comes up on the way is pursued
INVENTIVE = 100  # the effort, beside depth, of a search that draws on the classical inequalities


class Inequalities:
    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self.evident = Evident(ws)
        self._failed: dict[tuple[Frozen, Shape, bool], tuple[int, int]] = {}
        self._reduced: dict[Node, tuple[int, Node]] = {}
        self._hints: list[Node] = []
        self._nesting = 0
        self._floor = 0.0  # the budget at which the goal in hand is given up
        self._fuel = 0  # how many more subtractions the side condition in hand may try

    def prove_goal(self, poly: Poly, shape: Shape, strict: bool, patience: float) -> Node | None:
        """With every means, until this share of the remaining budget is spent."""
        self._floor = self.ws.budget * (1 - patience)
        if not self._hints:
            self._hints = [self.ws.remember(hint) for hint in lemmas.as_written(self.evident) if hint]
        try:
            return next(filter(None, (self._search(poly, shape, strict, depth, True) for depth in (1, 2, 4, 7))), None)
        finally:
            self._floor = 0
            self._failed = {key: entry for key, entry in self._failed.items() if entry[1] < INVENTIVE}

    def at_a_glance(self, poly: Poly, shape: Shape, strict: bool) -> Node | None:
        if node := self._search(poly, shape, strict, 0, False):
            return node
        reduced, parts = self.ws.reduce(poly, shape)
        node = self._search(reduced, shape, strict, 0, False)
        return node and self.ws.transport(node, poly, parts)

    def prove(self, poly: Poly, shape: Shape, strict: bool) -> Node | None:
        """A side condition. The deeper it is nested, the less is tried."""
        self._nesting += 1
        fuel, floor = self._fuel, self._floor
        self._fuel, self._floor = SIDE_FUEL if self._nesting == 1 else SIDE_FUEL // 2, 0
        try:
            return self._search(poly, shape, strict, SIDE_DEPTH if self._nesting < 8 else 0, False)
        finally:
            self._nesting -= 1
            self._fuel, self._floor = fuel, floor

    def _search(self, poly: Poly, shape: Shape, strict: bool, depth: int, inventive: bool) -> Node | None:
        ws = self.ws
        if (value := constant(poly)) is not None:
            return ws.of_constant(poly, shape) if value > 0 or (value == 0 and not strict) else None
        key = frozen(poly)
        if (node := ws.signs.get((key, shape))) and node.strict >= strict:
            return node
        effort = 2 * depth + inventive * INVENTIVE
        version, tried = self._failed.get((key, shape, strict), (-1, -1))
        if version == ws.version and tried >= effort:
            return None
        self._failed[key, shape, strict] = (ws.version, effort)  # also stops a search that comes back here
        ws.spend(2 + len(poly))
        for found in self._attempts(poly, shape, strict, depth, inventive):
            if found:
                node = ws.remember(ws.transport(found, poly))
                if node.strict >= strict:
                    return node
        if strict and depth and (node := ws.signs.get((key, shape))):
            if node.strict:
                return node
            if invertible := ws.invertible(ws.term(poly, shape)):
                return ws.remember(ws.derive("pos_of_invertible", [ws.term(poly, shape)], node, invertible))
        return None

    def _attempts(self, poly: Poly, shape: Shape, strict: bool, depth: int, inventive: bool) -> Iterator[Node | None]:
        ws = self.ws
        yield self.evident.of_sum(poly, shape)
        if not depth or ws.budget < self._floor:
            return
        if ws.is_zero(poly):
            yield ws.of_constant({}, shape)
            return
        if not inventive:  # before reducing, which may need this very sign
            yield from self._subtracting(poly, shape, strict, depth, ws.known, False)
        reduced, parts = ws.reduce(poly, shape)
        if reduced != poly:
            if node := self._search(reduced, shape, strict, depth, inventive):
                yield ws.transport(node, poly, parts)
            if not inventive:
                return
        if len(poly) > 1 and ws.is_implausible(poly, shape, strict):
            return
        if shape == SCALAR:
            yield self._by_factors(poly, strict, depth, inventive)
        elif ws.transposed(poly) != poly or inventive:
            yield self._commuting(poly, shape)
        facts = list(dict.fromkeys(chain(*((fact, self._reduce(fact)) for fact in ws.known + self._hints))))
        if inventive or len(facts) > len(ws.known):
            yield from self._subtracting(poly, shape, strict, depth, facts, inventive)
        if shape == SCALAR:
            yield self._by_squaring(poly, strict, depth, inventive)

    def _reduce(self, fact: Node) -> Node:
        ws = self.ws
        version, node = self._reduced.get(fact, (-1, fact))
        if version != ws.version and fact.relation != "!=":
            self._reduced[fact] = (ws.version, node)
            node = ws.remember(ws.reduced(node))
            self._reduced[fact] = (ws.version, node)
        return node

    def _by_factors(self, poly: Poly, strict: bool, depth: int, inventive: bool) -> Node | None:
        ws = self.ws
        value, factors = factor(ws, poly)
        if len(poly) == 1 or not value or (len(factors) == 1 and factors[0][1] == 1):
            return None
        node, unknown = ws.of_constant(UNIT), single(value=value)
        for base, exponent in factors:
            power = ws.expanded(ws.power(base, exponent, SCALAR))
            if exponent % 2 == 0:
                part: Node | None = sandwiched(ws, ws.power(base, exponent // 2, SCALAR), SCALAR, ws.of_constant(UNIT))
                if part and strict and (nonzero := ws.nonzero(power)):
                    part = ws.derive("pos_of_invertible", [ws.term(power)], part, nonzero)
            elif (part := self.evident.best(base)) or (part := self.evident.best(scaled(base, -1))):
                unknown = unknown if part.poly == base else scaled(unknown, -1)
                if exponent != 1:
                    rule = "pow_pos" if part.strict else "pow_nonneg"
                    part = ws.derive(rule, [ws.term(part.poly), t.number(exponent)], part)
            if part:
                node = times(ws, node, part)
            else:
                unknown = ws.expanded(ws.product(unknown, power))
        rest = self._search(unknown, SCALAR, strict, depth, inventive) if node.poly != UNIT else None
        return rest and times(ws, node, rest)

    def _by_squaring(self, poly: Poly, strict: bool, depth: int, inventive: bool) -> Node | None:
        """P ≥ N, from P ≥ 0 and P² ≥ N²."""
        ws = self.ws
        if len(poly) == 1 or not any(k.denominator == 2 and ws.atoms[a].op != "exp" for s, _ in poly for a, k in s):
            return None
        larger = {key: poly[key] for key in self._sorted(poly, SCALAR)[0]}
        smaller = minus(larger, poly)
        if not (larger and smaller and (base := self.evident.of_sum(larger, SCALAR))):
            return None
        gap = ws.expanded(minus(ws.product(larger, larger), ws.product(smaller, smaller)))
        if not (squares := self._search(gap, SCALAR, strict, depth - 1, inventive)):
            return None
        rule = "lt_of_mul_self_lt" if squares.strict else "le_of_mul_self_le"
        return ws.derive(rule, [ws.term(larger), ws.term(smaller)], base, squares)

    def _commuting(self, poly: Poly, shape: Shape) -> Node | None:
        """A product of semidefinite matrices that commute."""
        ws = self.ws
        for end in (0, -1):
            letters = {word[end] if word else None for _, word in poly}
            if len(letters) == 1 and (letter := letters.pop()) is not None and ws.letter_shape(letter) == shape:
                rest = {(scalars, word[:-1] if end else word[1:]): value for (scalars, word), value in poly.items()}
                pair = [ws.letter_term(letter), ws.term(rest, shape)]
                if constant(rest) is None and (node := ws.apply("mul_nonneg", *pair[:: -1 if end else 1])):
                    return node
        return None

    def _sorted(self, poly: Poly, shape: Shape) -> tuple[list[Key], list[Key]]:
        """The terms that are evidently not negative, and the others."""
        good, bad = [], []
        for key, value in sorted(poly.items()):
            (good if self.evident.of_term(*key, value, shape) else bad).append(key)
        return good, bad

    def _subtracting(
        self, poly: Poly, shape: Shape, strict: bool, depth: int, facts: list[Node], inventive: bool
    ) -> Iterator[Node | None]:
        ws = self.ws
        atoms = set(ws.atoms_in(poly))
        facts = [fact for fact in facts if fact.relation != "!=" and not atoms.isdisjoint(ws.atoms_in(fact.poly))]
        facts += lemmas.constants(ws, poly)
        if not inventive:
            if self._fuel <= 0 or (not facts and len(poly) < 3):
                return
            self._fuel -= 1
        if ws.is_implausible(poly, shape, strict):
            return
        good, bad = self._sorted(poly, shape)
        candidates = list(completed_squares(self.evident, poly, shape, good, bad)) if len(poly) > 1 else []
        for lemma in filter(None, lemmas.suggested(self.evident, poly, shape, good, bad)) if inventive else ():
            facts += dict.fromkeys((lemma, ws.reduced(lemma)))
        targets = sorted(bad, key=lambda key: (len(key[1]), self._complexity(key), key))[-2:] or good[-3:]
        for fact in facts:
            if len(fact.poly) > 1 or bad or fact.strict:
                for target in targets:
                    candidates += self._multiples(fact, poly, shape, target, atoms)
        ranked: dict[Frozen, tuple[tuple[int, ...], Node, Poly]] = {}
        for candidate in candidates:
            rest = minus(poly, candidate.poly)
            ws.spend(len(rest))
            if len(rest) <= len(poly) + 2 + 2 * inventive and (frozen(rest) not in ranked or candidate.strict):
                if rest and ws.is_implausible(rest, shape, strict and not candidate.strict):
                    continue
                rank = (len(self._sorted(rest, shape)[1]), strict and not candidate.strict, len(rest))
                ranked[frozen(rest)] = (rank, candidate, rest)
        for _, candidate, rest in sorted(ranked.values(), key=lambda entry: entry[0])[: BRANCHES if inventive else 3]:
            if node := self._search(rest, shape, strict and not candidate.strict, depth - 1, inventive):
                yield added(ws, candidate, node)

    def _complexity(self, key: Key) -> tuple[int, ...]:
        return sum(len(self.ws.inside(atom)) for atom, _ in key[0]), len(key[0])

    def _multiples(self, fact: Node, poly: Poly, shape: Shape, target: Key, atoms: set[int]) -> Iterator[Node]:
        """Multiples of a fact that are not negative and cancel the target term."""
        ws, (scalars, word) = self.ws, target
        for shaped in self._reshaped(fact, target, shape):
            for (own, own_word), value in shaped.poly.items():
                quotient = merged(scalars, raised(own, -1))
                if own_word != word and (own_word or shaped.shape == shape) or any(a not in atoms for a, _ in quotient):
                    continue
                if own and not set(dict(own)) & set(dict(scalars)) and not any(k < 0 for _, k in scalars) and not word:
                    continue
                if not all(k > 0 or a in ws.wholes or ws.nonzero(ws.of_atom(a)) for a, k in quotient):
                    continue
                base = shaped
                if shaped.shape != shape:  # a scalar inequality, times the target's word
                    if not (matrix := self.evident.of_term((), word, 1, shape)):
                        continue
                    base = times(ws, shaped, matrix)
                if multiplier := self.evident.of_term(quotient, (), ratio(poly[target], value), SCALAR):
                    yield times(ws, multiplier, base)
                if len(own) == 1 and own[0] in scalars:  # all terms with this factor at once, as in (1 − w) log a
                    whole = {
                        (merged(s, raised(own, -1)), ()): v for (s, w), v in poly.items() if own[0] in s and w == word
                    }
                    if len(whole) > 1 and not self._nesting and (multiplier := self.evident.best(scaled(whole, ratio(1, value)))):
                        yield times(ws, multiplier, base)
        if (
            len(fact.poly) == len(poly)
            and fact.shape == shape
            and target in fact.poly
            and poly[target] * fact.poly[target] > 0
        ):
            yield scaled_by(ws, ratio(poly[target], fact.poly[target]), fact)

    def _reshaped(self, fact: Node, target: Key, shape: Shape) -> Iterator[Node]:
        """The fact, and what a matrix fact says inside the target's word or traces."""
        ws, (scalars, word) = self.ws, target
        if fact.shape in (shape, SCALAR):
            yield fact
        if fact.shape == SCALAR or len(fact.poly) == 1 and len(min(fact.poly)[1]) == 1:
            return
        inner: list[Word] = sorted({own for _, own in fact.poly})
        for k in range(1, len(word) // 2 + 1):
            outer = word[-k:]
            if word[:k] == ws.flipped(outer) and word[k:-k] in inner and ws.word_shape(outer)[0] == fact.shape[0]:
                yield sandwiched(ws, single((), outer), ws.word_shape(outer), fact)
        yield traced(ws, fact)
        turns = (turn for atom, _ in scalars if ws.atoms[atom].op == "trace" for turn in ws.turns(ws.atoms[atom].data))
        for rest in dict.fromkeys(turn[len(own) :] for turn in turns for own in inner if turn[: len(own)] == own):
            if rest and ws.word_shape(rest) == fact.shape and (other := self.evident.of_word(rest)):
                yield traced(ws, fact, other)
