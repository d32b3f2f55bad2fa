"""The search for a sign: subtract multiples of known inequalities until what is left is evidently not negative."""

from collections.abc import Iterable, Iterator
from itertools import chain

from symbound.kernel.algebra import Frozen, Poly, constant, frozen, minus, scaled
from symbound.kernel.terms import SCALAR, Shape, Term

from . import averages, hints, lemmas, squares, theories, transforms
from .enclosures import enclosures
from .evident import Evident
from .forms import ratio
from .linear import Linear
from .multiples import cancelling, products
from .order import added, scaled_by
from .workspace import Node, Workspace

BRANCHES = 5
DEPTHS = (1, 2, 4, 7)
SIDE_DEPTH, SIDE_WORK, SIDE_TERMS = 3, 600, 10  # how far a question that comes up on the way is pursued
SHALLOW = 0.2  # up to this patience, a goal is not worth the greater depths
MAX_NESTING = 8
INVENTIVE = 100  # the effort, beside depth, of a search that draws on the classical inequalities


class Inequalities:
    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self.evident = Evident(ws)
        self.linear = Linear(self.evident)
        self._failed: dict[tuple[Frozen, Shape, bool], tuple[int, int]] = {}
        self._reduced: dict[Node, tuple[int, Node]] = {}
        self._suggested: dict[tuple[Frozen, Shape], tuple[int, list[Node], list[Node]]] = {}
        self._hints: list[Node] | None = None
        self._nesting = 0
        self._floor = 0.0  # the budget at which the goal in hand is given up

    def literally(self, poly: Poly, shape: Shape, strict: bool, equations: list[Node]) -> Node | None:
        """By linear arithmetic on the facts as they are written, and by comparing under two roots or logarithms."""
        ws = self.ws
        facts = [*ws.known, *equations]

        def linearly(gap: Poly, shape: Shape = SCALAR) -> Node | None:
            return self.linear.prove(gap, shape, strict, facts, 1)

        if (node := linearly(poly, shape)) or shape != SCALAR:
            return node
        if len(poly) == 2 and (node := transforms.exponentiating(ws, poly, linearly)):
            return node
        roots = {key for key in poly if transforms.has_root(ws, key)}
        for bound in [ws.of_constant({}), *ws.known] if roots else ():
            shared = [key for key in bound.poly if key[0] and key in poly and key not in roots]
            if shared and bound.relation != "!=" and (multiple := ratio(poly[shared[0]], bound.poly[shared[0]])) > 0:
                bound = scaled_by(ws, multiple, bound)
            elif bound.poly:
                continue
            rest = minus(poly, bound.poly)
            if len(rest) == 2 and (node := transforms.squaring(self.evident, rest, linearly)):
                return added(ws, bound, node)
        return None

    def suggest(self, terms: Iterable[Term]) -> None:
        """Let more terms hint at lemmas, as those of the hypotheses do."""
        self.ws.given[:0] = terms
        self._hints = None

    def at_a_glance(self, poly: Poly, shape: Shape, strict: bool) -> Node | None:
        return self._search(poly, shape, strict, 0, False)

    def prove_goal(self, poly: Poly, shape: Shape, strict: bool, patience: float) -> Node | None:
        """With every means, until this share of the remaining budget is spent."""
        ws = self.ws
        self._floor = ws.budget * (1 - patience)
        if self._hints is None:
            self._hints = [ws.remember(hint) for hint in hints.as_written(self.evident) if hint]
        depths = DEPTHS if patience > SHALLOW else DEPTHS[:2]
        try:
            return next(filter(None, (self._search(poly, shape, strict, depth, True) for depth in depths)), None)
        finally:
            self._floor = 0
            self._failed = {key: entry for key, entry in self._failed.items() if entry[1] < INVENTIVE}

    def prove(self, poly: Poly, shape: Shape, strict: bool) -> Node | None:
        """A side condition. The deeper it is nested, the less is tried."""
        self._nesting += 1
        floor, self._floor = self._floor, self.ws.budget - SIDE_WORK
        try:
            return self._search(poly, shape, strict, SIDE_DEPTH if self._nesting < MAX_NESTING else 0, False)
        finally:
            self._nesting -= 1
            self._floor = floor

    def _search(self, poly: Poly, shape: Shape, strict: bool, depth: int, inventive: bool) -> Node | None:
        ws = self.ws
        if (value := constant(poly)) is not None:
            return ws.of_constant(poly, shape) if value > 0 or (value == 0 and not strict) else None
        if (node := ws.sign_of(poly, shape)) and node.strict >= strict:
            return node
        if (opposite := ws.sign_of(scaled(poly, -1), shape)) and (opposite.strict or strict):
            return None
        key = frozen(poly)
        effort = 2 * depth + inventive * INVENTIVE + (self._nesting < 2)
        version, tried = self._failed.get((key, shape, strict), (-1, -1))
        if version == ws.version and tried >= effort:
            return None
        self._failed[key, shape, strict] = (ws.version, effort)  # also stops a search that comes back here
        ws.spend(2 + len(poly))
        attempts = (self._inventively if inventive else self._routinely)(poly, shape, strict, depth) if depth else ()
        for found in chain([self.evident.of_sum(poly, shape)], attempts):
            if found:
                node = ws.remember(ws.transport(found, poly))
                if node.strict >= strict:
                    return node
        if not (strict and depth and (node := ws.sign_of(poly, shape))):
            return None
        if not node.strict and (invertible := ws.invertible(ws.term(poly, shape))):
            node = ws.remember(ws.derive("pos_of_invertible", [ws.term(poly, shape)], node, invertible))
        return node if node.strict else None

    def _routinely(self, poly: Poly, shape: Shape, strict: bool, depth: int) -> Iterator[Node | None]:
        ws = self.ws

        def again(other: Poly, depth: int = depth) -> Node | None:
            return self._search(other, shape, strict, depth, False)

        if ws.is_zero(poly):
            yield ws.of_constant({}, shape)
            return
        facts = [*ws.known, *lemmas.constants(ws, poly)]
        yield self.linear.prove(poly, shape, strict, facts, 1)  # before reducing, which may need this very sign
        reduced, parts = ws.reduce(poly, shape)
        if reduced != poly:
            yield (node := again(reduced)) and ws.transport(node, poly, parts)
            return
        if more := [node for node in map(self._reduce, ws.bearing_on(poly)) if node not in facts]:
            yield self.linear.prove(poly, shape, strict, facts := facts + more, 1)
        if shape == SCALAR:
            yield lemmas.between_exponentials(ws, poly)
            yield transforms.by_factors(self.evident, poly, strict, again)
        elif ws.transposed(poly) != poly:
            yield transforms.commuting(ws, poly, shape)
        may_be_hard = 1 < len(poly) <= SIDE_TERMS and self._nesting < 2 and not ws.literal and ws.budget > self._floor
        if may_be_hard and (len(poly) > 2 or any(transforms.has_root(ws, key) for key in poly)):
            if not ws.is_implausible(poly, shape, strict):
                good, bad = self.evident.sorted_terms(poly, shape)
                candidates = list(squares.completed_squares(self.evident, poly, shape, good, bad))
                yield from self._subtracting(poly, shape, strict, depth, candidates, False)
                if shape == SCALAR:
                    yield transforms.squaring(self.evident, poly, lambda gap: again(gap, depth - 1))
        elif may_be_hard:
            yield self.linear.prove(poly, shape, strict, facts, 2)

    def _inventively(self, poly: Poly, shape: Shape, strict: bool, depth: int) -> Iterator[Node | None]:
        ws, evident = self.ws, self.evident

        def again(other: Poly, shape: Shape = shape, depth: int = depth - 1) -> Node | None:
            return self._search(other, shape, strict, depth, True)

        if ws.is_zero(poly):
            yield ws.of_constant({}, shape)
        if ws.budget < self._floor or ws.is_zero(poly):
            return
        reduced, parts = ws.reduce(poly, shape)
        if reduced != poly:
            yield self.linear.prove(poly, shape, strict, [*ws.known, *(self._hints or [])], 1)
            yield (node := again(reduced, shape, depth)) and ws.transport(node, poly, parts)
        if ws.budget < self._floor or (len(poly) > 1 and ws.is_implausible(poly, shape, strict)):
            return
        if shape == SCALAR:
            if tangents := self._with_reduced(lemmas.gathered_logarithms(ws, poly)):
                yield self.linear.prove(poly, shape, strict, tangents, 1)
            yield transforms.by_factors(evident, poly, strict, lambda rest: again(rest, SCALAR, depth))
        else:
            yield transforms.commuting(ws, poly, shape)
            yield transforms.by_spectrum(ws, poly, shape, again) if depth > 1 else None
        facts = self._facts_about(poly)
        if is_new := self._suggested.get((frozen(poly), shape), (-1,))[0] != ws.version:
            yield self.linear.prove(poly, shape, strict, facts, 2)
        if shape == SCALAR and depth > 1:
            for transform in transforms.EQUIVALENTS:
                yield transform(evident, poly, again)
        suggested, candidates = self._suggestions(poly, shape)
        if is_new:
            yield self.linear.prove(poly, shape, strict, facts + suggested + candidates, 2)
            if reduced == poly and (more := self._far_fetched(poly, shape, facts)):
                yield self.linear.prove(poly, shape, strict, facts + suggested + candidates + more, 2)
        candidates = candidates + list(
            cancelling(evident, [f for f in facts + suggested if f.relation != "="], poly, shape)
        )
        yield from self._subtracting(poly, shape, strict, depth, candidates, True)

    def _facts_about(self, poly: Poly) -> list[Node]:
        ws = self.ws
        given = [fact for fact in ws.known + (self._hints or []) if fact.relation != "!="]
        facts = list(dict.fromkeys(chain(*((fact, self._reduce(fact)) for fact in given))))
        return [*facts, *lemmas.cancelled(self.evident, facts), *lemmas.constants(ws, poly)]

    def _suggestions(self, poly: Poly, shape: Shape) -> tuple[list[Node], list[Node]]:
        """The classical inequalities that bear on a sum, and the squares that can be taken from it."""
        ws, key = self.ws, (frozen(poly), shape)
        if self._suggested.get(key, (-1,))[0] != ws.version:
            good, bad = self.evident.sorted_terms(poly, shape)
            candidates = list(squares.completed_squares(self.evident, poly, shape, good, bad)) if len(poly) > 1 else []
            found = chain(
                lemmas.suggested(self.evident, poly, shape, good, bad),
                averages.suggested(self.evident, poly, shape, bad),
                *(theories.of_atom("bounds", ws, atom, poly) for atom in ws.atoms_in(poly)),
            )
            facts = self._with_reduced(found)
            self._suggested[key] = (ws.version, facts, candidates)
        return self._suggested[key][1:]

    def _far_fetched(self, poly: Poly, shape: Shape, facts: list[Node]) -> list[Node]:
        """Inequalities that are too many to branch on, and so serve linear arithmetic alone."""
        good, bad = self.evident.sorted_terms(poly, shape)
        return self._with_reduced(
            chain(
                products(self.ws, [fact for fact in facts if fact.relation != "="], poly),
                squares.differences(self.evident, poly, shape, good, bad),
                squares.schur_complements(self.evident, poly),
                enclosures(self.ws, [poly, *(fact.poly for fact in facts)]),
                lemmas.means(self.evident, poly, shape, good, bad),
            )
        )

    def _with_reduced(self, nodes: Iterator[Node | None]) -> list[Node]:
        return list(dict.fromkeys(form for node in nodes if node for form in (node, self.ws.reduced(node))))

    def _reduce(self, fact: Node) -> Node:
        ws = self.ws
        version, node = self._reduced.get(fact, (-1, fact))
        if version != ws.version and fact.relation != "!=" and not ws.literal:
            self._reduced[fact] = (ws.version, node)
            node = ws.remember(ws.reduced(node))
            self._reduced[fact] = (ws.version, node)
        return node

    def _subtracting(
        self, poly: Poly, shape: Shape, strict: bool, depth: int, candidates: list[Node], inventive: bool
    ) -> Iterator[Node | None]:
        ws = self.ws
        ranked: dict[Frozen, tuple[tuple[int, ...], Node, Poly]] = {}
        for candidate in candidates:
            rest = minus(poly, candidate.poly)
            ws.spend(len(rest))
            if len(rest) <= len(poly) + 2 + 2 * inventive and (frozen(rest) not in ranked or candidate.strict):
                if rest and ws.is_implausible(rest, shape, strict and not candidate.strict):
                    continue
                rank = (len(self.evident.sorted_terms(rest, shape)[1]), strict and not candidate.strict, len(rest))
                ranked[frozen(rest)] = (rank, candidate, rest)
        for _, candidate, rest in sorted(ranked.values(), key=lambda entry: entry[0])[: BRANCHES if inventive else 3]:
            if node := self._search(rest, shape, strict and not candidate.strict, depth - 1, inventive):
                yield added(ws, candidate, node)
