"""What the hypotheses and definitions so far have settled. One is changed only while its scope is being made."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from symbound.dependence.graph import Dependence
from symbound.elaborate.draft import Draft
from symbound.kernel.terms import Shape, Size, Term
from symbound.syntax.lexemes import Lexeme
from symbound.syntax.trees import Node
from symbound.syntax.usage import Usage


class Function(NamedTuple):
    parameters: tuple[str, ...]
    body: Node
    usage: Usage
    context: Context | None = None  # as it was before a name in the body got another meaning


class Family(NamedTuple):
    """A definition with an index, such as e_i := y_i - m."""

    indices: tuple[Term, ...]
    body: Draft


class Sequences(NamedTuple):
    """What the recurrences among the hypotheses settle."""

    indices: frozenset[str] = frozenset()
    counters: frozenset[str] = frozenset()  # the T of x_T
    from_zero: frozenset[str] = frozenset()  # the indices whose recurrence starts at 0
    bases: frozenset[str] = frozenset()


@dataclass
class Context:
    values: dict[str, Draft] = field(default_factory=dict)  # symbols, dimensions and defined names
    defined: set[str] = field(default_factory=set)
    guessed: set[str] = field(default_factory=set)  # symbols of the hypotheses whose kind no hypothesis fixes
    inferred: set[str] = field(default_factory=set)  # symbols of the hypotheses whose shape none states
    unsized: set[str] = field(default_factory=set)  # those of them whose size does not follow from any either
    families: dict[tuple[str, int], Shape] = field(default_factory=dict)  # x_i, by its letter and its subscripts' count
    defined_families: dict[tuple[str, int], Family] = field(default_factory=dict)
    ranges: set[tuple[str, str]] = field(default_factory=set)  # (x, n), if a hypothesis on x_i is for i ≤ n only
    extents: set[tuple[str, str]] = field(default_factory=set)  # the same for any hypothesis, a shape too
    counts: set[str] = field(default_factory=set)  # the sizes that are declared, and so are 1 or more
    linked: set[frozenset[str]] = field(default_factory=set)  # the families that share an index in one statement
    functions: dict[str, Function] = field(default_factory=dict)
    signatures: dict[str, Shape] = field(default_factory=dict)  # the shape of the value of an unknown function
    domains: dict[str, tuple[Draft, ...]] = field(default_factory=dict)  # a stand-in for each of its arguments
    indices: set[str] = field(default_factory=lambda: {"i", "j"})
    sequences: Sequences = Sequences()
    sets: dict[str, Size] = field(default_factory=dict)  # Θ = R^d
    distributions: dict[str, Node] = field(default_factory=dict)  # Q = N(0, Σ), as its brackets
    dependence: Dependence = field(default_factory=Dependence)
    reals: set[str] = field(default_factory=set)  # the letters that are declared as numbers, and so are no events
    events: set[str] = field(default_factory=set)  # the letters and families that are said to be events
    masses: dict[str, Node] = field(default_factory=dict)  # each p that adds up to 1, with that sum or integral
    drawn: set[str] = field(default_factory=set)  # the letters that are given a law
    parameters: set[tuple[str, str]] = field(default_factory=set)  # (x, θ), if θ stands in the law of x
    unsigned: set[Term] = field(default_factory=set)  # given as > 0 or ≥ 0
    constrained: set[str] = field(default_factory=set)  # the families of which more than the shape is given
    doubts: dict[str, str] = field(default_factory=dict)  # what the hypotheses presume, as in `Resolver.doubts`
    matrix_sizes: dict[str, None] = field(default_factory=dict)
    identity_size: Size | None = None
    presumed_size: Size | None = None  # of an I in the hypotheses whose size nothing fixes
    log_base: Lexeme | None = None  # as a subscript
    draws: int = 0  # so far: terms that stand for another value each time, such as N(0, 1)

    def copy(self) -> Context:
        return Context(**{name: copy(table) for name, table in vars(self).items()})

    def term(self, name: str) -> Term | None:
        draft = self.values.get(name)
        return draft.data if draft and draft.op == "term" else None

    def knows(self, name: str) -> bool:
        return name in self.values or name in self.functions or name in self.signatures

    def link_families(self, usage: Usage) -> None:
        """What is known of x_i within a range reaches y_i through `y_i = x_i`."""
        free = self.indices - usage.indices
        self.linked.add(frozenset(base for base, letter in usage.subscripted if letter in free))

    def ends(self, family: str) -> list[str]:
        """The last index of each range that bears on a family."""
        reached = {family}
        while self.ranges and (more := [bases for bases in self.linked if bases & reached and bases - reached]):
            reached.update(*more)
        return sorted({last for base, last in self.ranges if base in reached})
