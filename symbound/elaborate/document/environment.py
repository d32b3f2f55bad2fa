"""What each name means at one point of a document, and what is assumed there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

from symbound.dependence.graph import letters
from symbound.elaborate import substitution
from symbound.elaborate.document.knowledge import Knowledge
from symbound.elaborate.reading import Reading
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Statement
from symbound.syntax.formulas import Formula


class Meaning(NamedTuple):
    statement: Statement  # that gave it
    body: Term
    is_vague: bool  # it holds undeclared symbols or opaque terms
    constant: Term | None = None  # a factor that the formula leaves to be found, as the Z of exp(..)/Z
    caveat: str = ""  # if it took the place of a vague formula, that they agree is not proved

    @property
    def as_hypothesis(self) -> str:
        return f"{self.statement.link.left} := {self.statement.link.right}"


@dataclass(frozen=True)
class Environment:
    scope: Scope = field(default_factory=Scope)
    knowledge: Knowledge = field(default_factory=Knowledge)
    meanings: Mapping[str, Meaning] = field(default_factory=dict)  # that the document gave
    values: Mapping[Term, Term] = field(default_factory=dict)  # of opaque terms such as Acc(m), at that argument only
    in_a_case: tuple[str, ...] = ()  # the names that are defined under a condition
    retired: frozenset[Term] = frozenset()  # declared symbols that the document went on to define
    stated: frozenset[str] = frozenset()  # the names that the user's hypotheses mention
    consulted: frozenset[Statement] = frozenset()  # later rows that were tried as definitions

    place: object = None  # the section and the blocks for which the meanings were last held against their scopes

    def read(self, formula: Formula, scope: Scope | None = None) -> Reading:
        return self.with_values((scope or self.scope).read(formula))

    def try_expression(self, formula: Formula) -> Reading | None:
        with suppress(Unread):
            return self.scope.expression(formula)
        return None

    def with_values(self, reading: Reading) -> Reading:
        if not self.values:
            return reading
        return replace(reading, facts=tuple(Fact(sign, *map(self.valued, sides)) for sign, *sides in reading.facts))

    def valued(self, term: Term) -> Term:
        parts = list(t.subterms(term))
        bound = {part.args[1] for part in parts if part.op in t.BINDERS}
        for part in parts:
            if part in self.values and bound.isdisjoint(part.free | self.values[part].free):
                term = substitution.replace(term, part, self.values[part])
        return term

    def behind(self, fact: Fact) -> list[Meaning]:
        """The document's definitions that a fact rests on."""
        names = dict.fromkeys(part.data for part in t.subterms(*fact[1:]) if part.op == "named")
        return [self.meanings[name] for name in names if name in self.meanings]

    def has_stand_in(self, fact: Fact) -> bool:
        """Whether a formula stands for an opaque term, or a symbol for a name that has since been defined."""
        values = set(self.values.values())
        return any(part in values for part in t.subterms(*fact[1:])) or not self.retired.isdisjoint(fact.free)

    def forgetting(self, name: str) -> Environment:
        return replace(
            self,
            scope=self.scope.forgetting(name),
            knowledge=self.knowledge.retiring(name),
            meanings={key: meaning for key, meaning in self.meanings.items() if key != name},
            values={term: value for term, value in self.values.items() if value.data != name},
            in_a_case=tuple(key for key in self.in_a_case if key != name),
        )

    def without(self, names: Sequence[str]) -> Environment:
        """Without definitions whose scope has ended."""
        return reduce(Environment.forgetting, names, self)

    def ending(self, name: str) -> Environment:
        """Without all that is known of a name but its shape, and without the definitions that rest on it."""
        ended = self
        for key, meaning in self.meanings.items():
            if key == name or name in names_in(meaning.body):
                ended = ended.forgetting(key)
        if (symbol := self.scope.value(name)) is None:
            return ended
        return replace(ended, scope=ended.scope.loosening(name, symbol.shape), knowledge=ended.knowledge.retiring(name))


def names_in(term: Term) -> set[str]:
    """Its letters, and the defined names that it passes through."""
    return letters(term) | {part.data for part in t.subterms(term) if part.op == "named"}
