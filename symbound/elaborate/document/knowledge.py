"""The hypotheses in force, indexed so that a step meets only those that bear on it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from symbound.dependence.graph import letters
from symbound.kernel.terms import Fact, subterms, transpose
from symbound.syntax.alphabet import core
from symbound.verdict import Premise


@dataclass(frozen=True)
class Knowledge:
    premises: tuple[Premise, ...] = ()
    retirements: int = 0  # a step that was proved before the latest may rest on what no longer holds

    def assuming(self, premises: Iterable[Premise]) -> Knowledge:
        return Knowledge(tuple(dict.fromkeys((*self.premises, *premises))), self.retirements)

    def retiring(self, letter: str) -> Knowledge:
        """Without what was known of a symbol whose name gets another meaning."""
        if not (dropped := set(self.about(letter))):
            return self
        return Knowledge(tuple(premise for premise in self.premises if premise not in dropped), self.retirements + 1)

    @cached_property
    def _by_letter(self) -> dict[str, list[int]]:
        index: dict[str, list[int]] = {}
        for position, premise in enumerate(self.premises):
            for letter in letters(*premise.fact[1:]) or {""}:
                index.setdefault(letter, []).append(position)
        return index

    @cached_property
    def _recurring(self) -> set[str]:
        equations = (premise.fact for premise in self.premises if premise.fact.relation == "=")
        sides = ([{core(name) for name in letters(side) if "_" in name} for side in fact[1:]] for fact in equations)
        return set[str]().union(*(left & right for left, right in sides))

    def about(self, letter: str) -> list[Premise]:
        return [self.premises[position] for position in self._by_letter.get(letter, ())]

    def is_free(self, letter: str) -> bool:
        """Whether no equation ties the letter to another."""
        facts = (premise.fact for premise in self.about(letter) if premise.kind != "definition")
        return all(relation != "=" or right is transpose(left) for relation, left, right in facts)

    def has_recurrence(self, letter: str) -> bool:
        """Whether an equation such as w_{t+1} = w_t − ηg_t is given, so that w_{t+2} is no new name."""
        return "_" in letter and core(letter) in self._recurring

    def bearing_on(self, *facts: Fact) -> tuple[Premise, ...]:
        """Those that a chain of shared letters links to the facts, in the order given."""
        sides = [side for fact in facts for side in fact[1:]]
        sizes = {size for term in subterms(*sides) for size in term.shape if isinstance(size, str)}
        reached = letters(*sides) | sizes | {""}
        reached |= {f"{x.partition('_')[0]}_{{{step}}}" for x in reached if "_" in x for step in "tk"}  # β_t, for β_1
        waiting, found = list(reached), set[int]()
        while waiting:
            for position in set(self._by_letter.get(waiting.pop(), ())) - found:
                found.add(position)
                new = letters(*self.premises[position].fact[1:]) - reached
                reached |= new
                waiting += new
        return tuple(self.premises[position] for position in sorted(found))
