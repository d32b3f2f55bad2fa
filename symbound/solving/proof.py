"""The one way out of this package: a guess becomes a result when the kernel has proved it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound import witness
from symbound.api import check
from symbound.checking import decision
from symbound.dependence.ties import Ambiguous, settle_ties
from symbound.errors import InputError, Unread
from symbound.kernel.terms import Fact, Term
from symbound.printing import fact_latex, fact_text, misfit_message
from symbound.verdict import CERTIFIED, Premise, Status, Verdict


class Derived(NamedTuple):
    term: Term
    verdict: Verdict


def hypotheses_of(premises: Sequence[Premise]) -> list[Fact]:
    """A definition is none: that b := 1/a was written does not make a ≠ 0."""
    return [p.fact for p in premises if not (p.kind == "definition" and p.fact.left.op == "named")]


def as_meant(fact: Fact, premises: Sequence[Premise]) -> Fact:
    """With each letter that a hypothesis ties to a variable written out under the derivative or the integral."""

    def is_proved(claim: Fact, facts: Sequence[Fact]) -> bool:
        return decision.prove(claim, [Premise(fact, "") for fact in facts]).status in CERTIFIED

    if not fact.fits:
        raise InputError(f"the shapes do not fit: {misfit_message(fact)}")
    try:
        return settle_ties(fact, premises, is_proved)
    except Ambiguous as error:
        raise Unread(str(error)) from None


def unproved(conditions: Sequence[Fact], premises: Sequence[Premise]) -> list[Fact]:
    given = [Premise(fact, "") for fact in hypotheses_of(premises)]
    return [fact for fact in conditions if decision.prove(fact, given, effort=0.2).status is not Status.PROVED]


def can_hold(conditions: Sequence[Fact], premises: Sequence[Premise]) -> bool:
    return witness.has_model([*hypotheses_of(premises), *conditions]) is not False


def verdict_on(claim: Fact, premises: Sequence[Premise], conditions: Sequence[Fact] = ()) -> Verdict:
    """As `check` gives it. The `conditions` were assumed to reach the result, and are listed with its needs."""
    verdict = check(claim, [*hypotheses_of(premises), *conditions])
    names = {fact_latex(premise.fact): premise.name for premise in premises} | {fact_latex(c): "" for c in conditions}
    verdict = replace(verdict, uses=tuple(filter(None, (names.get(name, name) for name in verdict.uses))))
    return with_needs(verdict, [fact_text(condition) for condition in conditions])


def with_needs(verdict: Verdict, needs: Sequence[str]) -> Verdict:
    if verdict.status not in CERTIFIED or not needs:
        return verdict
    return replace(verdict, status=Status.CONDITIONAL, needs=tuple(dict.fromkeys((*verdict.needs, *needs))))


def resting_on(verdict: Verdict, others: list[Verdict]) -> Verdict:
    uses = tuple(dict.fromkeys(name for one in (verdict, *others) for name in one.uses))
    return with_needs(replace(verdict, uses=uses), [need for other in others for need in other.needs])
