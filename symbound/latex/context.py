"""What the hypotheses and definitions so far have settled."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from symbound.kernel.terms import Fact, Shape, Size, Term, subterms
from symbound.latex.draft import Draft
from symbound.latex.syntax import Node
from symbound.latex.tokens import Token
from symbound.latex.usage import Usage


class Function(NamedTuple):
    parameters: tuple[str, ...]
    body: Node
    usage: Usage
    context: Context | None = None  # as it was before a name in the body got another meaning


class Family(NamedTuple):
    """A definition with an index, such as e_i := y_i - m."""

    indices: tuple[Term, ...]
    body: Draft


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
    linked: set[frozenset[str]] = field(default_factory=set)  # the families that share an index in one statement
    functions: dict[str, Function] = field(default_factory=dict)
    signatures: dict[str, Shape] = field(default_factory=dict)  # the shape of the value of an unknown function
    indices: set[str] = field(default_factory=lambda: {"i", "j"})
    sets: dict[str, Size] = field(default_factory=dict)  # Θ = R^d
    distributions: dict[str, Node] = field(default_factory=dict)  # Q = N(0, Σ), as its brackets
    laws: dict[str, tuple[Term, Term, Term] | None] = field(default_factory=dict)  # None if it is not Gaussian
    ties: dict[str, frozenset[str]] = field(default_factory=dict)  # the symbols that an equation makes it depend on
    formulas: dict[str, Term | None] = field(default_factory=dict)  # Ax, given y = Ax; None if there are two
    independent: set[frozenset[str]] = field(default_factory=set)  # pairs of random variables
    unsigned: set[Term] = field(default_factory=set)  # given as > 0 or ≥ 0
    constrained: set[str] = field(default_factory=set)  # the families of which more than the shape is given
    doubts: dict[str, str] = field(default_factory=dict)  # what the hypotheses presume, as in `Resolver.doubts`
    matrix_sizes: dict[str, None] = field(default_factory=dict)
    identity_size: Size | None = None
    presumed_size: Size | None = None  # of an I in the hypotheses whose size nothing fixes
    log_base: Token | None = None  # as a subscript
    draws: int = 0  # tells apart the terms that stand for another value each time, such as N(0, 1)

    def copy(self) -> Context:
        return Context(**{name: copy(table) for name, table in vars(self).items()})

    def extract(self, name: str) -> Context:
        """What is known under one name, for `restore`."""
        part = Context(indices=set())
        for key in ("values", "functions", "signatures", "laws"):
            getattr(part, key).update({name: table[name]} if name in (table := getattr(self, key)) else {})
        for key in ("defined", "guessed", "inferred"):
            getattr(part, key).update({name} & getattr(self, key))
        return part

    def restore(self, part: Context) -> None:
        for key, table in vars(part).items():
            if table:
                getattr(self, key).update(table)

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

    def tie(self, fact: Fact) -> None:
        """Note that an equation makes its symbols move together."""
        if fact.relation != "=":
            return
        names = frozenset(variable.data for variable in fact.free if variable.op == "symbol")
        is_formula = fact.left.op == "symbol" and fact.left.data not in self.laws and fact.left not in fact.right.free
        if is_formula and fact.right.free:
            self.formulas[fact.left.data] = None if fact.left.data in self.formulas else fact.right
        for name in [fact.left.data] if is_formula else names:
            self.ties[name] = self.ties.get(name, frozenset()) | names - {name}

    def depends_on(self, name: str) -> set[str]:
        found, stack = set[str](), [name]
        while stack:
            new = self.ties.get(stack.pop(), frozenset()) - found
            found |= new
            stack += new
        return found

    def is_random(self, name: str) -> bool:
        return name in self.laws or any(other in self.laws for other in self.depends_on(name))

    def has_random_sibling(self, term: Term) -> bool:
        """A law for ε_t makes ε_{t−1} random too, though it does not say how the two are related."""
        stems = {name.partition("_")[0] for name in self.laws if re.fullmatch(r".*_\{[a-z]\}", name)}
        others = (variable.data for variable in term.free if variable.op == "symbol" and "_" in variable.data)
        return any(name.partition("_")[0] in stems and not self.is_random(name) for name in others)

    def random_in(self, term: Term) -> list[str]:
        """The random symbols and families of a term."""
        names = {variable.data for variable in term.free if variable.op == "symbol"}
        names |= {part.data for part in subterms(term) if part.op == "item"}
        names = names.union(*(self.depends_on(name) for name in names - self.laws.keys() if self.formulas.get(name)))
        return sorted(name for name in names if name in self.laws)
