"""Facts on random terms, written out over a finite space as facts on plain numbers. Witnesses rest on this.

The space is a product of independent coins, and each random letter depends on some of them. It becomes one letter for
each way in which those fall, and a mean becomes a weighted sum.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .distributions import LAWS
from .matrices import Unknown
from .subscripts import free_law

STATEMENTS = ("known", "independent", "members_independent", "members_identical", "random", *LAWS)
MAX_OUTCOMES = 32
Outcome = tuple[int, ...]  # the side of each coin


class Space(NamedTuple):
    coins: tuple[tuple[Term, ...], ...]  # the probability of each side; they add up to 1
    reach: Mapping[Term, tuple[int, ...]]  # the coins that each random letter depends on
    copies: Mapping[Term, Term] = {}  # a letter that has the values of another, on coins of its own


def is_about_chance(*facts: Fact) -> bool:
    parts = t.subterms(*(side for fact in facts for side in fact[1:]))
    return any(part.op == "operator" and part.data in ("mean", *STATEMENTS) for part in parts)


def is_statement(fact: Fact) -> bool:
    return fact.relation == "exists" and fact.left.op == "operator" and fact.left.data in STATEMENTS


def side_name(coin: int, side: int) -> str:
    return r"\omega" + "'" * coin + f"_{{{side + 1}}}"


class Writer:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.provisos: dict[Fact, None] = {}  # under which what is written is right
        self._done: dict[tuple[Term, Outcome, frozenset[Term]], Term] = {}
        for sides in space.coins:
            self.provisos.update(dict.fromkeys(t.sign(">", weight) for weight in sides if t.literal(weight) is None))

    def coins_of(self, term: Term) -> set[int]:
        """Those that it may depend on."""
        if term.op == "symbol":
            return set(self.space.reach.get(term, ()))
        parts = term.args[1:] if t.kind(term) == "mean" else term.args[:1] if term.op == "named" else term.args
        return set[int]().union(*map(self.coins_of, parts))

    def outcomes(self, coins: set[int], beside: Outcome | None = None) -> Iterator[Outcome]:
        """Each way in which these coins fall, with the others as they are."""
        beside = beside or (0,) * len(self.space.coins)
        found = list(product(*(range(len(w)) if k in coins else [beside[k]] for k, w in enumerate(self.space.coins))))
        if len(found) > MAX_OUTCOMES:
            raise Unknown
        return iter(found)

    def letter(self, symbol: Term, outcome: Outcome) -> Term:
        source = self.space.copies.get(symbol, symbol)
        pairs = zip(self.space.reach[source], self.space.reach[symbol], strict=True)
        sides = ", ".join(side_name(shown, outcome[coin]) for shown, coin in pairs)
        return t.symbol(f"{source.data}({sides})", symbol.shape)

    def at(self, term: Term, outcome: Outcome, bound: frozenset[Term] = frozenset()) -> Term:
        key = term, outcome, bound
        if key not in self._done:
            self._done[key] = self._at(term, outcome, bound)
        return self._done[key]

    def _at(self, term: Term, outcome: Outcome, bound: frozenset[Term]) -> Term:
        if term.op == "symbol" and self.space.reach.get(term) and term not in bound:
            return self.letter(term, outcome)
        if t.kind(term) == "mean":
            return self._mean(term, outcome, bound)
        if t.kind(term) in (*STATEMENTS, "law"):
            raise Unknown
        if term.op == "named":
            body = self.at(term.args[0], outcome, bound)
            return term if body is term.args[0] else body
        if term.op in t.BINDERS:
            body, variable, *parameters = term.args
            rest = (self.at(parameter, outcome, bound) for parameter in parameters)
            return t.with_args(term, self.at(body, outcome, bound | {variable}), variable, *rest)
        return t.with_args(term, *(self.at(arg, outcome, bound) for arg in term.args)) if term.args else term

    def _told(self, given: Sequence[Term], bound: frozenset[Term] = frozenset()) -> set[int]:
        """The coins of the given, which must tell apart all the ways in which those fall."""
        for term in given:
            if not term.free.isdisjoint(bound) or any(v.op in ("index", "generic") for v in term.free):
                raise Unknown
            values = [self.at(term, outcome) for outcome in self.outcomes(self.coins_of(term))]
            self.provisos.update(dict.fromkeys(Fact("!=", a, b) for a, b in combinations(values, 2)))
        return set[int]().union(*map(self.coins_of, given))

    def _mean(self, term: Term, outcome: Outcome, bound: frozenset[Term]) -> Term:
        body, *given = term.args
        if law := free_law(given):  # other weights on the same two outcomes
            if [len(sides) for sides in self.space.coins] != [2]:
                raise Unknown
            self.provisos.update(dict.fromkeys(t.sign(">", weight) for weight in law.weights))
            return t.add(*(t.mul(weight, self.at(body, (k,), bound)) for k, weight in enumerate(law.weights)))
        coins = self.coins_of(body) - self._told(given, bound)
        summands = [
            t.mul(*(self.space.coins[k][other[k]] for k in sorted(coins)), self.at(body, other, bound))
            for other in self.outcomes(coins, outcome)
        ]
        return t.add(*summands)

    def everywhere(self, fact: Fact) -> list[Fact]:
        """What says that a fact holds at each outcome."""
        relation, left, right = fact
        if is_statement(fact):
            if not self._is_true(left):
                raise Unknown
            return []
        outcomes = self.outcomes(self.coins_of(left) | self.coins_of(right))
        relation = "=" if relation == "exists" and t.kind(left) == "mean" else relation
        return [Fact(relation, self.at(left, outcome), self.at(right, outcome)) for outcome in outcomes]

    def _is_true(self, statement: Term) -> bool:
        if statement.data == "known" and free_law(statement.args[1:]):
            return not self.coins_of(statement.args[0])
        if statement.data == "known":
            return self.coins_of(statement.args[0]) <= self._told(statement.args[1:])
        coins = [self.coins_of(group) for group in statement.args]
        if statement.data == "independent":
            return all(a.isdisjoint(b) for a, b in combinations(coins, 2))
        if statement.data == "members_identical":
            laws = {tuple(map(self._law, group.args)) for group in statement.args}
            return len(laws) == 1 and all(len(own) <= 1 for own in coins)
        return statement.data == "random"

    def _law(self, symbol: Term) -> object:
        coins = self.space.reach.get(symbol, ())
        return self.space.copies.get(symbol, symbol), tuple(self.space.coins[k] for k in coins)
