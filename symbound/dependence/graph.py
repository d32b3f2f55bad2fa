"""The one graph of which letters move with which, and which are random."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from symbound.kernel.terms import Fact, Term, subterms

Law = tuple[Term, Term, Term]  # a Gaussian variable, its mean and its covariance
_NOISE = (r"\epsilon", r"\varepsilon")


class By(Enum):
    FORMULA = auto()  # y = f(x): y moves with x
    EQUATION = auto()  # g(x, y) = 0: each may move with the other
    BOUND = auto()  # y > x: y can stay while x moves a little, but not while it runs through a range
    PART = auto()  # x stands in a formula for y, which matters to a derivative by y


class Tie(NamedTuple):
    by: By
    sources: frozenset[str]
    statement: Any = None  # of the document, if it is neither a hypothesis nor a definition


@dataclass(frozen=True)
class Dependence:
    """A letter is known by its name, and a family x_i by `x_`."""

    ties: Mapping[str, tuple[Tie, ...]] = field(default_factory=dict)
    formulas: Mapping[str, Term | None] = field(default_factory=dict)  # Ax, given y = Ax; None if there are two
    laws: Mapping[str, Law | None] = field(default_factory=dict)  # of each random letter; None if it is not Gaussian

    def tying(self, letters: Iterable[str], tie: Tie) -> Dependence:
        return replace(self, ties={**self.ties, **{name: (*self.ties.get(name, ()), tie) for name in letters}})

    def assuming(self, fact: Fact) -> Dependence:
        relation, left, right = fact
        names = frozenset(variable.data for variable in fact.free if variable.op in ("symbol", "dimension"))
        if is_definition(fact):
            return self.tying([left.data], Tie(By.FORMULA, names))
        if relation != "=":
            return self.tying(names, Tie(By.BOUND, names)) if relation in ("<", "<=", ">", ">=") and names else self
        if left.op == "item":
            return self.tying([f"{left.data}_"], Tie(By.FORMULA, names))
        if left.op != "symbol" or left.data in self.laws or left in right.free:
            return self.tying(names, Tie(By.EQUATION, names))
        formula = {left.data: None if left.data in self.formulas else right} if right.free else {}
        return replace(self, formulas={**self.formulas, **formula}).tying([left.data], Tie(By.FORMULA, names))

    def with_laws(self, laws: Mapping[str, Law | None]) -> Dependence:
        return replace(self, laws={**self.laws, **laws})

    def without(self, name: str) -> Dependence:
        if name not in self.ties and name not in self.laws:
            return self
        tables: Any = (self.ties, self.formulas, self.laws)
        return Dependence(*({key: value for key, value in table.items() if key != name} for table in tables))

    def paths(self, letter: str, stated: Callable[[str], Iterable[Tie]] | None = None) -> Iterator[tuple[str, Tie]]:
        """What a letter moves with, each with a tie on the way: the first of the `stated` ones, if it passes any."""
        waiting: list[tuple[str, Tie | None]] = [(letter, None)]
        seen = set[tuple[str, bool, bool]]()
        while waiting:
            name, through = waiting.pop()
            own = (tie for tie in self.ties.get(name, ()) if tie.by is not By.BOUND)
            for tie in (*own, *(stated(name) if stated else ())):
                first = through or (tie if tie.statement else None)
                for source in sorted(tie.sources - {name}):
                    if (way := (source, first is None, tie.by is By.PART)) not in seen:
                        seen.add(way)
                        waiting += [(source, first)] if tie.by is not By.PART else []
                        yield source, tie._replace(statement=first.statement) if first else tie

    def sources(self, letter: str) -> set[str]:
        return {source for source, _ in self.paths(letter)} if letter in self.ties else set()

    def bounds(self, letter: str) -> set[str]:
        """The letters that an inequality compares it with."""
        return {name for tie in self.ties.get(letter, ()) if tie.by is By.BOUND for name in tie.sources} - {letter}

    def followers(self, variable: str) -> set[str]:
        """The letters that a formula gives in terms of a variable."""
        found = {variable}
        formulas = [(name, tie.sources) for name, ties in self.ties.items() for tie in ties if tie.by is By.FORMULA]
        while new := {name for name, sources in formulas if sources & found} - found:
            found |= new
        return found - {variable}

    def is_random(self, name: str) -> bool:
        return name in self.laws or any(other in self.laws for other in self.sources(name))

    def is_noise(self, name: str) -> bool:
        return name in self.laws or any(letter in name.partition("_")[0] for letter in _NOISE)

    def has_random_sibling(self, term: Term) -> bool:
        """A law for ε_t makes ε_{t−1} random too, though it does not say how the two are related."""
        stems = {name.partition("_")[0] for name in self.laws if re.fullmatch(r".*_\{[a-z]\}", name)}
        others = (variable.data for variable in term.free if variable.op == "symbol" and "_" in variable.data)
        return any(name.partition("_")[0] in stems and not self.is_random(name) for name in others)

    def random_in(self, term: Term) -> list[str]:
        """The random symbols and families of a term."""
        names = {variable.data for variable in term.free if variable.op == "symbol"}
        names |= {part.data for part in subterms(term) if part.op == "item"}
        names = names.union(*(self.sources(name) for name in names - self.laws.keys() if self.formulas.get(name)))
        return sorted(name for name in names if name in self.laws)


def is_definition(fact: Fact) -> bool:
    return fact.left.op == "named" and fact.left.args[0] is fact.right


def letters(*terms: Term) -> set[str]:
    """The names of the free symbols, sizes, families and unknown functions."""
    names = {variable.data for term in terms for variable in term.free if variable.op != "index"}
    return names | {part.data for part in subterms(*terms) if part.op in ("item", "apply")}


def is_opaque(*terms: Term) -> bool:
    return any(part.op == "apply" for part in subterms(*terms))
