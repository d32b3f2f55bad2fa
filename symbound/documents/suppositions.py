"""What a row supposes, as premises for that row."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from symbound.documents.names import Names
from symbound.documents.plan import Entry
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.latex import Scope
from symbound.verdict import Premise

_MEMBERSHIPS = (r"\in", "∈", r"\sim", "∼")


@dataclass
class Supposed:
    scope: Scope
    premises: list[Premise] = field(default_factory=list)
    doubt: str = ""  # why a witness might not respect all that the row supposes
    for_all: dict[str, tuple[str, ...]] = field(default_factory=dict)  # the quantified letters, by a premise's name

    def usable(self, claim: Fact, known: Sequence[Premise]) -> list[Premise]:
        """A premise with a free index holds for each. A row that supposes z_i > 0 does so for its own i only."""
        own = {index.data for index in _free_indices(claim)}
        particular = [
            premise
            for premise in self.premises
            if any(i.data in own or i.data not in self.for_all[premise.name] for i in _free_indices(premise.fact))
        ]
        if not particular or _is_about_one_member([claim, *(p.fact for p in self.premises)], known):
            return self.premises
        return [premise for premise in self.premises if premise not in particular]


def suppose(names: Names, suppositions: Sequence[Entry]) -> Supposed:
    supposed = Supposed(names.scope)
    for entry in suppositions:
        text, facts, is_exact = entry.link.text, list[Fact](), False
        try:
            if entry.link.relation in _MEMBERSHIPS:
                scope = supposed.scope.copy()
                facts = [premise.fact for premise in scope.give(text)]
                is_exact = entry.link.relation in _MEMBERSHIPS[:2] and _is_declared(names, facts)
                supposed.scope = scope
            else:
                reading = names.read(text, supposed.scope)
                facts = [fact for fact in reading.facts if fact.fits]
                is_exact = not reading.undeclared and len(facts) == len(reading.facts)
        except Unread:
            if entry.link.relation not in _MEMBERSHIPS:  # it may hide a connective, which would bear on the others
                return Supposed(names.scope, doubt=f"the row supposes `{text}`")
        supposed.premises += [Premise(fact, entry.name) for fact in facts]
        supposed.for_all[entry.name] = entry.link.for_all
        supposed.doubt = supposed.doubt if is_exact else f"the row supposes `{text}`"
    return supposed


def _is_declared(names: Names, facts: list[Fact]) -> bool:
    return bool(facts) and all(names.scope.is_declared(letter.data) for fact in facts for letter in fact.free)


def _free_indices(fact: Fact) -> set[Term]:
    return {variable for variable in fact.free if variable.op == "index"}


def _is_about_one_member(row: Sequence[Fact], known: Sequence[Premise]) -> bool:
    """Then a counterexample for one i gives one in which all members are alike, so "for each" proves no more."""
    subscripts = [_subscripts(fact) for fact in row]
    return (
        None not in subscripts
        and len(set[Term]().union(*filter(None, subscripts))) == 1
        and all((own := _subscripts(premise.fact)) is not None and len(own) <= 1 for premise in known)
    )


def _subscripts(fact: Fact) -> set[Term] | None:
    """The free indices, if each member has one of them as its whole subscript and they stand nowhere else."""
    free = _free_indices(fact)
    for part in t.subterms(*fact[1:]):
        if part.op == "item" and (len(part.args) != 1 or part.args[0] not in free):
            return None
        if part.op != "item" and not free.isdisjoint(part.args):
            return None
    return free if free.isdisjoint(fact[1:]) else None
