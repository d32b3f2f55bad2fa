"""What a row supposes, as premises for that row."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symbound.elaborate.document.environment import Environment
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Statement
from symbound.verdict import Premise

_MEMBERSHIPS = (r"\in", r"\sim")


class Supposed(NamedTuple):
    scope: Scope
    premises: tuple[Premise, ...]
    for_all: Mapping[str, tuple[str, ...]]  # the quantified letters, by a premise's name
    doubt: str  # why a witness might not respect all that the row supposes

    def usable(self, claim: Fact, known: Sequence[Premise]) -> tuple[Premise, ...]:
        """A premise with a free index holds for each. A row that supposes z_i > 0 does so for its own i only."""
        own = {index.data for index in _free_indices(claim)}
        particular = [
            premise
            for premise in self.premises
            if any(i.data in own or i.data not in self.for_all[premise.name] for i in _free_indices(premise.fact))
        ]
        if not particular or _is_about_one_member([claim, *(p.fact for p in self.premises)], known):
            return self.premises
        return tuple(premise for premise in self.premises if premise not in particular)


def suppose(env: Environment, suppositions: Sequence[Statement]) -> Supposed:
    scope, premises, doubt = env.scope, list[Premise](), ""
    for one in suppositions:
        facts, is_exact, why = list[Fact](), False, f"the row supposes `{one.formula}`"
        try:
            if one.link.relation in _MEMBERSHIPS:
                scope, given = scope.given([one.formula])
                facts = [premise.fact for premise in given]
                is_declared = all(env.scope.is_declared(letter.data) for fact in facts for letter in fact.free)
                is_exact = one.link.relation == r"\in" and bool(facts) and is_declared
            else:
                reading = env.read(one.formula, scope)
                facts = [fact for fact in reading.facts if fact.fits]
                is_exact = not reading.undeclared and len(facts) == len(reading.facts)
        except Unread:
            if one.link.relation not in _MEMBERSHIPS:  # it may hide a connective, which would bear on the others
                return Supposed(env.scope, (), {}, why)
        premises += [Premise(fact, one.name) for fact in facts]
        doubt = doubt if is_exact else why
    return Supposed(scope, tuple(premises), {one.name: one.link.for_all for one in suppositions}, doubt)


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
