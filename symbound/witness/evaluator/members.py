"""Facts on families, as facts on their first few members, each a letter. Witnesses rest on this.

Every later member is like the last one that is written out: equal to it, or an independent copy where the members are
independent. So a hypothesis holds for all indices if it does up to there, given one member to spare for each index.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import product

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

from .distributions import extreme
from .matrices import Unknown
from .spaces import is_statement

MAX_MEMBER = 4


def member(item: Term, place: int) -> Term:
    return t.symbol(f"{item.data}_{{{place}}}", item.shape)


def _whole(term: Term) -> int:
    if term.op == "number" and term.data.denominator == 1:
        return int(term.data)
    values = [_whole(arg) for arg in term.args]
    if term.op == "add":
        return sum(values)
    if term.op == "neg":
        return -values[0]
    if term.op == "mul" and len(values) == 2:
        return values[0] * values[1]
    raise Unknown


def _extreme(parts: list[Term], is_largest: bool) -> Term:
    if not parts:
        raise Unknown
    return reduce(lambda a, b: extreme(a, b, 1 if is_largest else -1), parts)


class Members:
    """`numbers` gives values to the sizes in limits and subscripts, and to the indices of the claim."""

    def __init__(self, numbers: Mapping[Term, Term]) -> None:
        self.sizes = {variable: value for variable, value in numbers.items() if variable.op == "dimension"}
        self.numbers = numbers
        self.letters: dict[Term, tuple[Term, int]] = {}  # with its family and its place

    def _term(self, term: Term) -> Term:
        if term.op == "item":
            if len(term.args) != 1 or not 0 <= (place := _whole(term.args[0])) <= MAX_MEMBER:
                raise Unknown
            self.letters[member(term, place)] = t.item(term.data, (), term.shape), place
            return member(term, place)
        if t.kind(term) in ("sum", "product", "maximum", "minimum"):
            body, index, low, high = term.args
            if not -1 <= _whole(high) - _whole(low) <= MAX_MEMBER:
                raise Unknown
            places = map(t.number, range(_whole(low), _whole(high) + 1))
            parts = [self._term(t.substitute(body, {index: k})) for k in places]
            if term.data in ("maximum", "minimum"):
                return _extreme(parts, term.data == "maximum")
            return t.add(*parts or [t.zero(body.shape)]) if term.op == "sum" else t.mul(*parts or [t.ONE])
        if term.op == "named":
            return t.named(term.data, body) if (body := self._term(term.args[0])) is not term.args[0] else term
        return t.with_args(term, *map(self._term, term.args)) if term.args else term

    def _fact(self, fact: Fact, values: Mapping[Term, Term]) -> Fact:
        return Fact(fact.relation, *(self._term(t.substitute(side, values)) for side in fact[1:]))

    def written(self, claim: Fact, hypotheses: Sequence[Fact]) -> tuple[Fact, list[Fact]]:
        original, claim = claim, self._fact(claim, self.numbers)
        whole = [fact for fact in hypotheses if is_statement(fact) and _families(fact.left)]
        general = [fact for fact in hypotheses if fact not in whole and _indices(fact)]
        facts = [self._fact(fact, self.sizes) for fact in hypotheses if fact not in whole and fact not in general]
        for fact in general:
            self._fact(fact, self.sizes | dict.fromkeys(_indices(fact), t.ONE))
        spare = max((self._spare(fact) for fact in general), default=0)
        if spare > 1 and any(fact.left.data.startswith("members") for fact in whole):
            raise Unknown  # two copies of the last member need not be related as two members are
        last = max((place for _, place in self.letters.values()), default=1) + spare
        for fact in general:
            for case in product(map(t.number, range(1, last + 1)), repeat=len(_indices(fact))):
                facts.append(self._fact(fact, self.sizes | dict(zip(_indices(fact), case, strict=True))))
        places = range(min((place for _, place in self.letters.values()), default=1), last + 1)
        facts += [case for fact in whole for case in self._of_all(fact.left, places)]
        if any(letter in fact.free for fact in (original, *hypotheses) for letter in self.letters):
            raise Unknown  # a symbol that only looks like a member
        return claim, facts + [Fact("=", size, value) for size, value in self.sizes.items()]

    def _spare(self, fact: Fact) -> int:
        """How many members a hypothesis needs beyond those that are named. Its indices must be bare subscripts."""
        indices = _indices(fact)
        parts = list(t.subterms(*fact[1:]))
        if any(part.op != "item" and not set(indices).isdisjoint(part.args) for part in parts if not t.counts(part)):
            raise Unknown
        if any(not set(indices).isdisjoint(part.args[2:]) for part in parts if t.counts(part)) or len(indices) > 2:
            raise Unknown
        if not set(indices).isdisjoint(fact[1:]):
            raise Unknown
        is_alone = all(part.args == (indices[0],) for part in parts if part.op == "item")
        return 0 if is_alone else len(indices)

    def _of_all(self, statement: Term, places: range) -> list[Fact]:
        if not all(one.op == "item" and not one.args for one in statement.args):
            raise Unknown
        groups = [[self._term(t.with_args(one, t.number(k))) for one in statement.args] for k in places]
        if statement.data in ("known", "random") and len(statement.args) == 1:
            found = [t.operator(statement.data, *group) for group in groups]
        elif statement.data.startswith("members"):
            name = "independent" if statement.data == "members_independent" else statement.data
            found = [t.operator(name, *(t.operator("joint", *group) for group in groups))]
        else:
            raise Unknown
        return [Fact("exists", term, term) for term in found]


def _families(statement: Term) -> bool:
    return any(one.op == "item" and not one.args for one in statement.args)


def _indices(fact: Fact) -> list[Term]:
    return sorted((variable for variable in fact.free if variable.op == "index"), key=repr)
