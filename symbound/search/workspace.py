"""Proof nodes, and what every part of the search may ask of the others."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.algebra import UNIT, Exhausted, Monomial, Poly, Rational, constant, minus, scaled
from symbound.kernel.replay import Rejected, hole, instance, oriented
from symbound.kernel.terms import SCALAR, Fact, Shape, Term

from .forms import Forms, Key, ratio, single

EASY = 4_000  # the work after which a goal is doubted


class Spelled(NamedTuple):
    """A node as a step of a certificate."""

    rule: str
    terms: tuple[Term, ...]
    premises: tuple[Node, ...]
    fact: Fact
    mentioned: tuple[Term, ...] = ()  # further terms whose domain the kernel will check


class Node:
    """A proof of `poly relation 0`. Most nodes never reach a certificate, so their terms are built on demand."""

    __slots__ = ("relation", "poly", "shape", "strict", "atoms", "_spell", "_spelled")

    def __init__(self, relation: str, poly: Poly, shape: Shape, spell: Callable[[], Spelled]) -> None:
        self.relation, self.poly, self.shape, self._spell = relation, poly, shape, spell
        self.strict = relation == ">"
        self.atoms: list[int] | None = None
        self._spelled: Spelled | None = None

    @property
    def spelled(self) -> Spelled:
        if self._spelled is None:
            self._spelled = self._spell()
        return self._spelled

    @property
    def right(self) -> Term:
        return self.spelled.fact.right

    def times(self, value: Rational) -> Part:
        """A multiple of an equation."""
        return lambda holes: t.mul(t.number(value), holes(self))


Holes = Callable[[Node], Term]
Part = Callable[[Holes], Term]  # a summand of the template of an `algebra` step, given a hole for each equation


class Reduction(NamedTuple):
    """The parts add up to the original minus `poly`."""

    poly: Poly
    parts: list[Part]


def itself(node: Node) -> Part:
    return lambda holes: holes(node)


def within(context: Callable[[Term], Term], parts: Sequence[Part]) -> list[Part]:
    """The parts under a linear map."""
    return [lambda holes: context(t.add(*(part(holes) for part in parts)))] if parts else []


class Workspace(Forms, ABC):
    def __init__(self, symmetric: Iterable[Term], budget: int, doubt: Callable[[], None] | None = None) -> None:
        super().__init__(symmetric, budget)
        self._doubt = doubt
        self._alarm = max(0, budget - EASY) if doubt else 0
        self.known: list[Node] = []  # signs that were given, or that belong to a domain
        self.general: list[Node] = []  # facts for all points, and for each value of an index
        self.given_equations: list[Node] = []
        self._signs: dict[tuple[frozenset[Key], Shape], list[Node]] = {}  # all that were proved, by their terms
        self.granted: dict[tuple[str, Term], Node] = {}  # what the hypotheses say exists, or is an integer
        self.memory: dict[str, Any] = {}  # what a theory keeps from one question to the next
        self.evaluated: dict[Term, Node | None] = {}  # the first step on each binder, which shows that it exists
        self.attempted: dict[Term, object] = {}  # with what was given when such a step was last looked for
        self.nesting = 0  # of such searches
        self.written: list[Term] = []  # the sides of the goal, whose grouping hints at lemmas
        self.given: list[Term] = []  # the sides of the hypotheses
        self.listed_sizes: set[t.Size] = set()  # those at which all is to be written out in entries
        self._stated: dict[tuple[Term, ...], dict[str, list[Term]]] = {}
        self.has_equations = False  # whether any equation rewrites words
        self.literal = False  # whether terms are left as they are written, with no rewriting at all
        self.thorough = False  # whether to use the costly rewrites too
        self.version = 0  # rises when more becomes known, which outdates remembered failures

    def spend(self, work: int) -> None:
        self.budget -= work
        if self.budget < self._alarm:
            if self.budget < 0:
                raise Exhausted
            self.hesitate()

    def hesitate(self) -> None:
        """Let the caller stop the search, once, before it turns costly."""
        doubt, self._doubt, self._alarm = self._doubt, None, 0
        if doubt:
            doubt()

    @abstractmethod
    def reduce(self, poly: Poly, shape: Shape) -> Reduction: ...

    @abstractmethod
    def equal(self, poly: Poly, shape: Shape) -> list[Part] | None:
        """Parts that add up to `poly`, which is therefore zero."""

    @abstractmethod
    def nonneg(self, poly: Poly, shape: Shape = SCALAR, strict: bool = False) -> Node | None: ...

    @abstractmethod
    def nonzero(self, poly: Poly) -> Node | None: ...

    @abstractmethod
    def establish(self, fact: Fact) -> Node | None: ...

    @abstractmethod
    def prove(self, fact: Fact, exhaustive: bool = True) -> Node | None: ...

    @abstractmethod
    def literally(self, fact: Fact) -> Node | None: ...

    @abstractmethod
    def is_implausible(self, poly: Poly, shape: Shape, strict: bool) -> bool:
        """Whether samples show that a search for this sign would be in vain."""

    @abstractmethod
    def bearing_on(self, goal: Poly) -> list[Node]:
        """The known signs that can share an atom with the goal once they are reduced."""

    @abstractmethod
    def existing(self) -> list[Term]:
        """The binders that are given or assumed to exist."""

    @abstractmethod
    def pursue(self, fact: Fact) -> Node | None:
        """A lemma for the goal, with more means than a side condition gets. A sign is remembered."""

    def positive(self, poly: Poly, shape: Shape = SCALAR) -> Node | None:
        return self.nonneg(poly, shape, True)

    def invertible(self, matrix: Term) -> Node | None:
        return self.establish(t.invertible(matrix))

    def atoms_of(self, node: Node) -> list[int]:
        if node.atoms is None:
            node.atoms = self.atoms_in(node.poly)
        return node.atoms

    def is_defined(self, scalars: Monomial) -> bool:
        return all(
            exponent > 0 or atom in self.wholes or self.nonzero(self.of_atom(atom)) for atom, exponent in scalars
        )

    def is_written_free(self, part: Term) -> bool:
        """Whether a part of the goal stands outside every integral and sum."""
        return all(any(variable in side.free for side in self.written) for variable in part.free)

    def stated_parts(self, *kinds: str, among: Sequence[Term] = ()) -> list[Term]:
        """The terms of these kinds in the goal and the hypotheses."""
        sides = tuple(among or (*self.written, *self.given))
        if sides not in self._stated:
            self._stated[sides] = {}
            for part in t.subterms(*sides):
                self._stated[sides].setdefault(t.kind(part), []).append(part)
        return [part for kind in kinds for part in self._stated[sides].get(kind, ())]

    def difference(self, fact: Fact) -> Poly:
        _, left, right = oriented(fact)
        return minus(self.normal(left), self.normal(right))

    def remember(self, node: Node) -> Node:
        if node.relation in (">", ">="):
            alike = self._signs.setdefault((frozenset(node.poly), node.shape), [])
            if not any(old.poly == node.poly and old.strict >= node.strict for old in alike):
                alike.append(node)
        return node

    def sign_of(self, poly: Poly, shape: Shape = SCALAR) -> Node | None:
        """The strongest sign that has been proved of this normal form, or of a positive multiple."""
        alike = self._signs.get((frozenset(poly), shape), []) if poly else []
        for node in sorted(alike, key=lambda node: (not node.strict, node.poly != poly)) if len(alike) > 1 else alike:
            if node.poly == poly:
                return node
            key = next(iter(poly))
            if (multiple := ratio(poly[key], node.poly[key])) > 0 and scaled(node.poly, multiple) == poly:
                return self.times(self.of_constant(single(value=multiple)), node)
        return None

    def times(self, scalar: Node, node: Node) -> Node:
        if scalar.poly == UNIT:
            return node
        if node.poly == UNIT and node.shape == SCALAR:
            return scalar
        rule = "smul_pos" if scalar.strict and node.strict else "smul_nonneg"
        poly = self.expanded(self.product(scalar.poly, node.poly))
        return self.signed(
            rule, poly, node.shape, lambda: [self.term(scalar.poly), self.term(node.poly, node.shape)], scalar, node
        )

    def stated(self, spelled: Spelled) -> Node:
        fact = spelled.fact
        return Node(oriented(fact).relation, self.difference(fact), fact.left.shape, lambda: spelled)

    def derive(self, rule: str, terms: Sequence[Term], *premises: Node) -> Node:
        """A rule of the kernel, with these proofs of its guards."""
        *guards, fact = instance(rule, tuple(terms), self)
        mentioned = tuple(side for guard in guards for side in guard[1:])
        return self.stated(Spelled(rule, tuple(terms), premises, fact, mentioned))

    def apply(self, rule: str, *terms: Term) -> Node | None:
        """A rule of the kernel, if its guards can be proved."""
        *guards, fact = instance(rule, terms, self)
        premises = []
        for guard in guards:
            if not (premise := self.establish(guard)):
                return None
            premises.append(premise)
        mentioned = tuple(side for guard in guards for side in guard[1:])
        return self.stated(Spelled(rule, terms, tuple(premises), fact, mentioned))

    def attempt(self, law: str, binder: Term) -> Node | None:
        """Like `apply`, for a law that may not fit the operation."""
        try:
            return self.apply(law, binder)
        except Rejected:
            return None

    def signed(self, rule: str, poly: Poly, shape: Shape, terms: Callable[[], list[Term]], *premises: Node) -> Node:
        """Like `derive`, for a rule named ..._pos, ..._nonneg or ..._ne whose conclusion is known beforehand."""
        relation = ">" if rule.endswith("pos") else "!=" if rule.endswith("ne") else ">="
        return Node(relation, poly, shape, lambda: self.derive(rule, terms(), *premises).spelled)

    def of_constant(self, poly: Poly, shape: Shape = SCALAR) -> Node:
        value = constant(poly) or 0
        relation = "!=" if value < 0 else ">" if value else ">="

        def spell() -> Spelled:
            term = self.term(poly, shape)
            return Spelled("constant", (term,), (), t.sign(relation, term))

        return Node(relation, poly, shape, spell)

    def equation(self, left: Poly | Term, right: Poly | Term, shape: Shape, parts: Sequence[Part]) -> Node:
        """left = right, where the parts add up to the difference or to its negative."""

        def spell() -> Spelled:
            holes: dict[Node, Term] = {}
            summands = [part(lambda node: holes.setdefault(node, hole(len(holes), node.shape))) for part in parts]
            template = t.add(*summands) if summands else t.zero(shape)
            one, other = (side if isinstance(side, Term) else self.term(side, shape) for side in (left, right))
            filled = [t.substitute(template, {h: n.spelled.fact[k] for n, h in holes.items()}) for k in (1, 2)]  # type: ignore[misc]
            return Spelled("algebra", (one, other, template), tuple(holes), Fact("=", one, other), tuple(filled))

        first, second = (self.normal(side) if isinstance(side, Term) else side for side in (left, right))
        return Node("=", minus(first, second), shape, spell)

    def transport(self, node: Node, poly: Poly, parts: Sequence[Part] = ()) -> Node:
        """The same sign for `poly`, which differs from the node's by the parts or their negative."""
        if poly == node.poly:
            return node
        rule = {">": "pos_congr", ">=": "nonneg_congr", "!=": "ne_congr"}[node.relation]

        def spell() -> Spelled:
            same = self.equation(poly, node.poly, node.shape, parts)
            return self.derive(
                rule, [self.term(node.poly, node.shape), self.term(poly, node.shape)], node, same
            ).spelled

        return Node(node.relation, poly, node.shape, spell)

    def reduced(self, node: Node) -> Node:
        poly, parts = self.reduce(node.poly, node.shape)
        if node.relation != "=":
            return self.transport(node, poly, parts)
        return node if poly == node.poly else self.equation(poly, {}, node.shape, [itself(node), *within(t.neg, parts)])

    def mapped(self, node: Node, linear: Callable[[Term], Term]) -> Node:
        """An equation under a linear map."""
        image = linear(self.term(node.poly, node.shape))
        return self.equation(self.normal(image), {}, image.shape, [lambda holes: linear(holes(node))])
