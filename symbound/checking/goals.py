"""The one way from a goal to a certificate or a witness. Both functions are pure."""

from dataclasses import replace
from functools import partial

from symbound.checking import decision
from symbound.goal import Goal
from symbound.kernel.terms import subterms
from symbound.verdict import Premise, Status, Verdict


def check(goal: Goal) -> Verdict:
    decide = partial(decision.decide, goal.claim, world=goal.constraints, repair=goal.wants_repair, effort=goal.effort)
    premises = _usable(goal)
    verdict = decide(premises, ties=goal.reserve)
    if verdict.status in (Status.OPEN, Status.CONDITIONAL) and goal.reserve:
        second = decide([*premises, *goal.reserve])
        verdict = verdict if second.status is Status.OPEN else second
    return _with_definitions(verdict, goal)


def prove(goal: Goal) -> Verdict:
    """The same with no search for a witness."""
    verdict = decision.prove(goal.claim, [*_usable(goal), *goal.reserve], effort=goal.effort, world=goal.constraints)
    return _with_definitions(verdict, goal)


def _is_definition(premise: Premise) -> bool:
    return premise.kind == "definition" and premise.fact.left.op == "named"


def _usable(goal: Goal) -> list[Premise]:
    """A definition is no premise: that b := 1/a was written does not make a ≠ 0."""
    return [premise for premise in goal.premises if not _is_definition(premise)]


def _with_definitions(verdict: Verdict, goal: Goal) -> Verdict:
    definitions = list(filter(_is_definition, goal.premises))
    if verdict.certificate is None or not definitions:
        return verdict
    sides = [side for fact in (goal.claim, *(premise.fact for premise in verdict.premises)) for side in fact[1:]]
    names = {part.data for part in subterms(*sides) if part.op == "named"}
    used = {*verdict.uses, *(premise.name for premise in definitions if premise.fact.left.data in names)}
    uses = dict.fromkeys([*(premise.name for premise in goal.premises if premise.name in used), *verdict.uses])
    return replace(verdict, uses=tuple(uses))
