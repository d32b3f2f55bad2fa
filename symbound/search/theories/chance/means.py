"""Splitting a mean by linearity, as far as its parts can be shown to exist.

A mean is canonical if it is that of one product of random factors, or of a lump: a sum whose parts may have no mean.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import Poly, merged, minus
from symbound.kernel.calculus import Rejected
from symbound.kernel.domain import conditions, opened
from symbound.kernel.replay import instance
from symbound.kernel.terms import SCALAR, Term
from symbound.kernel.theories.distributions import THEORY
from symbound.kernel.theories.probability import (
    is_conditioning,
    known,
    mean,
    sources,
    squared_norm,
    subscripts,
)
from symbound.kernel.theories.products import product
from symbound.search import hooks
from symbound.search.forms import raised, ratio, single
from symbound.search.order import added
from symbound.search.workspace import Node, Part, Spelled, Workspace

from .distributions import laws_of, tail, two_values, with_bars
from .knowledge import independences, is_known, stated
from .pieces import Splitter, halves, parted, square_root

_BY_WEIGHTS = THEORY.laws  # a mass or a density has a domain of its own
MAX_DEPTH = 5  # of one question of existence within another


class Split(NamedTuple):
    """The body is the rest and the bodies of the summands, by the parts."""

    summands: list[Term]  # as `mean_linear` takes them
    rest: Poly
    parts: list[Part]


def means_of(ws: Workspace) -> Means:
    if "means" not in ws.memory:
        ws.memory["means"] = Means(ws)
    return ws.memory["means"]


class Means:
    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self.existing: dict[int, tuple[Term, Node]] = {}  # for an atom, one way to write it and why that exists
        self.roots: list[tuple[Term, tuple[Term, ...]]] = []  # terms whose squares have a mean, with its given
        self.lumps: list[Term] = []
        self._noted: set[Term] = set()
        self._spellings: dict[Term, Node] = {}
        self._failed: dict[int, object] = {}
        self._depth = 0
        self._settled: object = None

    def atom(self, term: Term) -> int:
        return self.ws.atoms_in(self.ws.normal(term))[0]

    def _state(self) -> object:
        return len(self.ws.granted), len(self.existing), self.ws.version

    def settle(self) -> None:
        """Take in the means that the hypotheses say exist, and what follows from them."""
        ws = self.ws
        ws.reduce({}, SCALAR)  # states the hypotheses on families for the members that have come up
        for node in (node for node in ws.general if node.relation == "exists"):  # such as 𝔼[XᵢXⱼ], under two sums
            term = node.spelled.fact.left
            if t.kind(term) == "mean" and all(v.data[0] == "#" for v in term.free if v.op in t.EVERY):
                ws.granted.setdefault(("exists", term), node)
        if self._settled == len(ws.granted):
            return
        self._settled = len(ws.granted)
        new = [term for term in stated(ws, "mean") if term not in self._noted]
        self._noted.update(new)
        for term in new:
            self.existing.setdefault(self.atom(term), (term, ws.granted["exists", term]))
        for term in new:
            self.lumps.append(term)
            if root := square_root(ws, term.args[0]):
                self._take_root(root, term)
        for _ in range(4 if new else 0):
            count = len(self.existing)
            for lump in sorted(self.lumps, key=lambda lump: len(ws.normal(lump.args[0]))):
                self._take_apart(lump)
            if count == len(self.existing):
                break

    def _take_root(self, root: Term, square: Term) -> None:
        given = square.args[1:]
        norm, outer = mean(squared_norm(root), *given), t.mul(root, t.transpose(root))
        if self.atom(norm) not in self.existing:
            self.note(norm, self.law("mean_linear", norm, t.trace(square)))
        self.roots.append((root, given))
        for body, other in [(root, t.ONE), *[(outer, t.transpose(root))] * (root.shape != SCALAR)]:
            term = mean(body, *given)
            if self.atom(term) not in self.existing and self.note(
                term, self.law("mean_cauchy_schwarz", term, root, other)
            ):
                self.lumps.append(term)

    def note(self, term: Term, node: Node | None) -> Node | None:
        if node:
            self.existing.setdefault(self.atom(term), (term, node))
        return node

    def law(self, name: str, *terms: Term) -> Node | None:
        """A law whose guards hold, and whose other means exist."""
        ws = self.ws
        with suppress(Rejected):
            *guards, fact = instance(name, terms, ws)
            sides = [side for guard in guards if guard.relation != "exists" for side in guard[1:]]
            is_defined = partial(hooks.is_defined, ws) if name in _BY_WEIGHTS else self.is_defined
            if all(side.shape != t.MISFIT for side in (*sides, *fact[1:])) and all(map(is_defined, sides)):
                node = ws.apply(name, *terms)
                return node if node and (fact.relation != "=" or is_defined(fact.right)) else None
        return None

    def is_defined(self, term: Term) -> bool:
        return all(self.ws.establish(c) for c in conditions(term) if c.relation == "exists")

    def exists(self, term: Term) -> Node | None:
        """A step after which the kernel knows that this mean exists."""
        atom = self.atom(term)
        self.settle()
        if atom in self.existing:
            first, node = self.existing[atom]
            return node if first is term else self._respelled(term, first)
        if self._failed.get(atom) == self._state() or self._failed.get(atom) is True or self._depth >= MAX_DEPTH:
            return None
        self._failed[atom] = True  # stops a search that comes back here
        self._depth += 1
        try:
            return self.note(term, next(filter(None, self._reasons(term)), None))
        finally:
            self._depth -= 1
            self._failed[atom] = self._state()

    def _respelled(self, term: Term, first: Term) -> Node:
        if term not in self._spellings:
            same = [self.ws.equation(a, b, a.shape, []) for a, b in zip(term.args, first.args, strict=True)]
            self._spellings[term] = self.ws.derive("mean_congr", [term, first], *same)
        return self._spellings[term]

    def _reasons(self, term: Term) -> Iterator[Node | None]:
        ws, (body, *given) = self.ws, term.args
        ws.spend(5)
        yield self._truncated(term)
        if not self.is_core(term):
            split = self.split(term)
            yield None if split.rest else self._linear(term, self._sum(split.summands, term), split.parts)
        yield self.worked_out(term)
        yield from (self.law("mean_by_law_exists", term, statement) for statement in laws_of(ws, term))
        for other, _ in list(self.existing.values()):
            if given and len(other.args) == 1 and ws.normal(other.args[0]) == ws.normal(body):
                yield self.law("mean_refined", term, mean(body))
        for bound in self._bounds(body):
            if self.exists(mean(bound, *given)):
                yield self.law("mean_dominated", term, bound)
        factors = [*halves(ws, body), (body, t.ONE)]
        if body.op == "mul" and len(body.args) == 2:
            factors.insert(0, (body.args[0], body.args[1]))
        if body.shape == SCALAR and body.op == "trace":
            inner = mean(body.args[0], *given)
            yield self.exists(inner) and self.law("mean_linear", term, t.trace(inner))
        for a, b in factors if self._depth < MAX_DEPTH - 1 else ():
            if all(self._has_square(factor, tuple(given)) for factor in (a, b)):
                yield self.law("mean_cauchy_schwarz", term, a, b)
        if given and is_conditioning(given) and self.exists(mean(body)):
            yield self.law("mean_refined", term, mean(body))

    def _has_square(self, factor: Term, given: tuple[Term, ...]) -> bool:
        """Powers rise without end, so only a square whose degree some hypothesis reaches is looked into."""
        if len(self.ws.normal(factor)) > 2 and not self.roots and sources(factor, given):  # it is dear to square a sum
            return False
        square = mean(squared_norm(factor), *given)
        if self.atom(square) in self.existing or not sources(factor, given):
            return bool(self.exists(square))
        return self._depth <= 2 and len(self.ws.normal(factor)) <= 2 and bool(self.exists(square))

    def _truncated(self, term: Term) -> Node | None:
        """An indicator times X is no larger than X."""
        ws, (body, *given) = self.ws, term.args
        poly = ws.normal(body)
        steps = [part for scalars, _ in poly for part in scalars if ws.atoms[part[0]].data == "step" and part[1] == 1]
        if len(poly) != 1 or not steps:
            return None
        bound, [u] = (
            ws.term(ws.product(single(raised((steps[0],), -1)), poly), body.shape),
            ws.atom_term(steps[0][0]).args,
        )
        whole = mean(bound, *given)
        if not self.exists(whole) or not (size := ws.nonneg(ws.normal(squared_norm(bound)))):
            return None
        above = added(ws, ws.of_constant(single()), ws.derive("step_nonneg", [u]))
        gap = ws.times(size, ws.times(ws.derive("step_le_one", [u]), above))
        return ws.derive("mean_dominated", [term, bound], gap, ws.equation(whole, whole, whole.shape, []))

    def _bounds(self, body: Term) -> Iterator[Term]:
        """Terms that are as large in norm."""
        ws, poly = self.ws, self.ws.normal(body)
        if len(poly) != 1:
            return
        square = ws.normal(squared_norm(body))
        for other, _ in list(self.existing.values()):
            is_norm = any(k.denominator > 1 for key in (*poly, *ws.normal(other.args[0])) for _, k in key[0])
            if is_norm and ws.normal(squared_norm(other.args[0])) == square:
                yield other.args[0]

    def is_core(self, term: Term) -> bool:
        """Whether linearity has nothing to take out."""
        ws, body = self.ws, term.args[0]
        poly = ws.reduce(ws.normal(body), body.shape).poly
        if len(poly) != 1 or poly != ws.normal(body):
            return False
        [((scalars, word), value)] = poly.items()
        piece = next(Splitter(ws, term.args[1:]).pieces(scalars, word, value, body.shape))
        return piece.core is not None and ws.normal(piece.core) == poly and piece.core.shape == body.shape

    def split(self, term: Term) -> Split:
        """Take out each part that has a mean, other than the whole."""
        ws, body, given = self.ws, term.args[0], term.args[1:]
        poly, parts = ws.reduce(ws.normal(body), body.shape)
        splitter, summands, rest, whole = Splitter(ws, given), [], {}, self.atom(term)
        for (scalars, word), value in sorted(poly.items()):
            for piece in splitter.pieces(scalars, word, value, body.shape):
                if piece.core is None:
                    summands.append(known(piece.scale, *given))
                    break
                if self.atom(inner := mean(piece.core, *given)) != whole and self.exists(inner):
                    summands.append(piece.round(inner, given))
                    break
            else:
                rest[scalars, word] = value
        for lump in self.lumps[: self._rank(whole)] if len(rest) > 1 else ():
            if lump.args[1:] == given and lump.shape == term.shape and (scale := self._share(splitter, lump, rest)):
                summands.append(t.mul(known(ws.term(scale), *given), lump))
                rest = minus(rest, ws.product(scale, ws.normal(lump.args[0])))
        return Split(summands, rest, parts)

    def _rank(self, atom: int) -> int:
        return next((k for k, lump in enumerate(self.lumps) if self.atom(lump) == atom), len(self.lumps))

    def _share(self, splitter: Splitter, lump: Term, rest: Poly) -> Poly:
        """The known multiple of a lump that a sum holds, by the lump's first term."""
        own = self.ws.normal(lump.args[0])
        pivots = [key for key in sorted(own) if all(splitter.moves(atom) for atom, _ in key[0])]
        if not pivots or any(not splitter.is_random({key: 1}) for key in own):
            return {}
        (pivot, word), found = pivots[0], Poly()
        for (scalars, other), value in rest.items():
            if other == word and tuple(part for part in scalars if splitter.moves(part[0])) == pivot:
                found[merged(scalars, raised(pivot, -1)), ()] = ratio(value, own[pivot, word])
        return found

    def _sum(self, summands: list[Term], term: Term) -> Term:
        return t.add(*summands) if summands else known(t.zero(term.shape), *term.args[1:])

    def _linear(self, term: Term, result: Term, parts: list[Part]) -> Node:
        """`mean_linear`, where the parts show that the bodies are equal and the coefficients are known to be known."""
        ws = self.ws
        same, *guards, fact = instance("mean_linear", (term, result), ws)
        premises = [ws.equation(same.left, same.right, same.left.shape, parts), *map(ws.establish, guards)]
        if None in premises:
            raise Rejected("a coefficient is random")
        return ws.stated(Spelled("mean_linear", (term, result), tuple(filter(None, premises)), fact, same[1:]))

    def _remainder(self, term: Term, split: Split) -> Term:
        """What is left of a mean that exists has a mean too. This is it, with the coefficient that it has there."""
        ws, given = self.ws, term.args[1:]
        key = min(split.rest)
        scale: Poly = single(value=split.rest[key])
        if len(split.rest) == 1:
            fixed = tuple(part for part in key[0] if not Splitter(ws, given).moves(part[0]))
            if fixed and all(ws.nonzero(ws.of_atom(atom)) for atom, _ in fixed):
                scale = single(fixed, (), split.rest[key])
        inverse = ws.inverse(scale, SCALAR)
        lump = mean(ws.term(ws.product(inverse, split.rest), term.shape), *given)
        if self.atom(lump) not in self.existing:
            difference = t.add(term, *map(t.neg, split.summands))
            undone = [lambda holes: t.mul(ws.term(inverse), t.add(*(part(holes) for part in split.parts)))]
            result = t.mul(known(ws.term(inverse), *given), difference)
            self.note(lump, self._linear(lump, result, list(undone) if split.parts else []))
            self.lumps += [lump] * (len(split.rest) > 1)
            if len(split.rest) == 1:
                self._take_traced(lump)
        return lump if scale == single() else t.mul(known(ws.term(scale), *given), lump)

    def _take_traced(self, term: Term) -> None:
        if (root := square_root(self.ws, term.args[0])) and all(root is not old for old, _ in self.roots):
            self.roots.append((root, term.args[1:]))

    def _take_apart(self, term: Term) -> Node | None:
        """A mean that exists, as a sum of simpler ones."""
        atom, node = self.atom(term), None
        if not self.is_core(term):
            split = self.split(term)
            result = self._sum([*split.summands, *([self._remainder(term, split)] if split.rest else [])], term)
            if t.kind(result) == "mean" and self.atom(result) == atom:
                return None
            node = self._linear(term, result, split.parts)
        self.lumps = [lump for lump in self.lumps if self.atom(lump) != atom]
        return node

    def step(self, term: Term) -> Node | None:
        if not self.exists(term):
            return None
        node = self._take_apart(term) or self.worked_out(term)
        return node or next(filter(None, chain(self._by_law(term), self._by_tower(term))), None)

    def _by_law(self, term: Term) -> Iterator[Node | None]:
        for statement in laws_of(self.ws, term):
            if found := tail(self.ws, term, statement):
                yield self.law(found[0], *found[1])
            elif t.kind(statement) != "binomial_law" or t.kind(term.args[0]) != "step":
                written = with_bars(self.ws, term)
                yield self.exists(written) and self.law("mean_by_law", written, statement)

    def _by_tower(self, term: Term) -> Iterator[Node | None]:
        """𝔼[W 𝔼[X | Y]] is 𝔼[WX]; and 𝔼[X] is the mean of 𝔼[X | Y], where that can be worked out."""
        ws, (body, *given) = self.ws, term.args
        poly = ws.normal(body)
        inner = [ws.atom_term(a) for a in ws.atoms_in(poly) if ws.atoms[a][:2] == ("operator", "mean")]
        conditions = dict.fromkeys(one.args[1:] for one in (*inner, *stated(ws, "mean")))
        for finer in (one for one in conditions if one and list(one) != given and is_conditioning([*one, *given])):
            own = [one for one in inner if one.args[1:] == finer]
            if is_known(ws, body, finer):
                whole = ws.term(poly, body.shape, {self.atom(one): one.args[0] for one in own})
                is_linear = len(own) == len(poly) == 1 and Splitter(ws, finer).is_random(ws.normal(whole))
                if is_linear and self.exists(target := mean(whole, *given)):
                    yield (found := self._averaged(target, finer, poly)) and self._joined(term, target, *found)
            elif self.exists(conditional := mean(body, *finer)):
                value = ws.reduce(ws.normal(conditional), body.shape).poly
                left = {ws.atom_term(a) for a in ws.all_inside(value) if ws.atoms[a][:2] == ("operator", "mean")}
                if all(one in own or one.args[1:] != finer for one in left):
                    target = mean(ws.term(value, body.shape), *given)
                    yield (found := self._averaged(term, finer, value)) and self._joined(term, target, *found)

    def _averaged(self, term: Term, finer: tuple[Term, ...], value: Poly) -> tuple[Node, Node] | None:
        """The two steps from a mean to the mean of `value`, if that is its conditional mean."""
        ws, (body, *given) = self.ws, term.args
        inner = mean(body, *finer)
        outer, written = mean(inner, *given), mean(ws.term(value, body.shape), *given)
        parts = ws.equal(minus(ws.normal(inner), value), body.shape) if self.exists(inner) else None
        if parts is None or not (tower := self.note(outer, self.law("mean_tower", outer))):
            return None
        self.note(written, same := self._linear(written, outer, parts))
        return tower, same

    def _joined(self, term: Term, target: Term, tower: Node, same: Node) -> Node:
        return self.ws.equation(term, target, term.shape, [tower.times(1), same.times(1)])

    def worked_out(self, term: Term) -> Node | None:
        """The mean of one product, by what is known of its factors."""
        return next(filter(None, self._ways(term)), None)

    def _ways(self, term: Term) -> Iterator[Node | None]:
        ws, (body, *given) = self.ws, term.args
        if body.op == "sum":
            yield self.law("mean_sum", term)
        if t.kind(body) == "mean" and is_conditioning([*given, *body.args[1:]]):
            yield self.law("mean_tower", term)
        yield from (self.law(law, *terms) for law, terms in two_values(ws, term))
        if not is_conditioning(given):
            return
        for statement in independences(ws, body, *given):
            if given:
                yield self.law("mean_independent", term, statement)
                continue
            for group in statement.args:
                own = group.args if t.kind(group) == "joint" else (group,)
                if found := parted(ws, body, lambda factor, own=own: is_known(ws, factor, own)):  # type: ignore[misc]
                    yield self.law("mean_mul", term, statement, *found)
        if given:
            return
        for statement in stated(ws, "members_identical"):
            if len(places := subscripts(statement, body)) == 1 and places[0] is not t.ONE:
                yield self.law("mean_identical", term, statement, places[0], t.ONE)
                yield self._first_member(term, statement, places[0])
        for statement in stated(ws, "members_independent"):
            yield self._of_product(term, statement)
            for a, b in halves(ws, body):
                yield self._of_sums(term, statement, a, b)
        if body.op == "mul" or body.op == "pow":
            yield self._termwise(term)

    def _termwise(self, term: Term) -> Node | None:
        """𝔼[Y Σ aᵢ] is Σ 𝔼[Y aᵢ], so that the variance of a sum is a double sum. It is tried if the goal has such."""
        ws, poly = self.ws, self.ws.normal(term.args[0])
        totals = ws.stated_parts("sum", among=ws.written)
        if len(poly) != 1 or term.shape != SCALAR or stated(ws, "members_independent"):
            return None
        if not any(t.kind(part) == "mean" for total in totals for part in t.subterms(total.args[0])):
            return None
        sums = [(a, one) for a, k in min(poly)[0] if k >= 1 and (one := ws.binder(a)) and one.op == "sum"]
        for atom, total in sums[:1]:
            others = ws.term(ws.product(poly, single(((atom, -1),))))
            i = t.fresh(total.args[1], term)
            body = t.mul(t.substitute(total.args[0], {total.args[1]: i}), others)
            spread = mean(t.total(body, i, *total.args[2:]))
            inside = self.note(spread, self.law("mean_sum", spread))
            same = inside and ws.apply("mean_congr", term, spread)
            return inside and same and self._joined(term, inside.right, inside, same)
        return None

    def _first_member(self, term: Term, statement: Term, place: Term) -> Node | None:
        """A mean exists for the first member if it does for any."""
        if self.atom(term) not in self.existing:
            return None
        with suppress(Rejected):
            first = instance("mean_identical", (term, statement, place, t.ONE), self.ws)[-1].right
            if self.note(first, self.law("mean_identical", first, statement, t.ONE, place)):
                return self.law("mean_identical", term, statement, place, t.ONE)
        return None

    def _of_product(self, term: Term, statement: Term) -> Node | None:
        """Of a product, or of the exponential of a sum."""
        ws, body = self.ws, term.args[0]
        if body.op == "exp" and body.shape == SCALAR and len(exponent := ws.normal(body.args[0])) == 1:
            sums = {a: series for a in ws.atoms_in(exponent) if (series := ws.binder(a)) and series.op == "sum"}
            for atom, series in list(sums.items())[:1]:
                body = product(t.exp(ws.term(exponent, SCALAR, {atom: series.args[0]})), *series.args[1:])
        if t.kind(body) != "product" or len(places := subscripts(statement, opened(body)[1])) != 1:
            return None
        return self.law("mean_product", term, statement, body, places[0])

    def _of_sums(self, term: Term, statement: Term, a: Term, b: Term) -> Node | None:
        b = b.args[0] if b.op == "transpose" else b
        if a.op != "sum" or b.op != "sum" or len(places := subscripts(statement, opened(a)[1])) != 1:
            return None
        return self.law("mean_sum_mul", term, statement, a, b, places[0])
