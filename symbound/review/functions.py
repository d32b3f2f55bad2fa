"""Rules for unknown functions and sequences: a derivative that may not exist, and a failure in the first steps."""

from collections.abc import Iterator
from dataclasses import replace

from symbound import witness
from symbound.elaborate.reading import Reading
from symbound.function_classes import POINTS, FunctionClass, defining_facts, universals
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Term
from symbound.printing import name_text, term_text
from symbound.syntax.derivative_names import derivative_of, differentiated
from symbound.verdict import Premise, Status, Verdict

_PRESUMED = " is differentiable"  # ends the name of a premise that is a need of the claim


def _calls(*terms: Term) -> list[Term]:
    return [part for part in t.subterms(*terms) if part.op == "apply" and part.args]


def _linked(goal: Goal) -> set[str]:
    """The functions that are said to be differentiable."""
    facts = (premise.fact for premise in (*goal.premises, *goal.reserve))
    return {call.data for fact in facts if universals(fact) and fact.left.op == "diff" for call in _calls(fact.left)}


def _presumed(goal: Goal) -> Iterator[Premise]:
    sides = goal.claim[1:]
    moving = _calls(*(part.args[0] for part in t.subterms(*sides) if part.op == "diff"))
    shown, linked = {call.data for call in _calls(*sides)}, _linked(goal)
    for call in moving:
        u = t.generic(POINTS[0], call.args[0].shape)
        value = t.with_args(call, u)
        fits = len(call.args) == 1 and t.SCALAR in (u.shape, call.shape) and t.MISFIT not in (u.shape, call.shape)
        if fits and call.data not in linked and derivative_of(value).data in shown:
            [fact] = defining_facts(FunctionClass.DIFFERENTIABLE, u, value, derivative_of(value))
            yield Premise(fact, name_text(call.data) + _PRESUMED, "cited")


def with_presumed_derivatives(goal: Goal) -> Goal:
    """Where f is differentiated and f′ or ∇f is written too, that is its derivative."""
    added = tuple(dict.fromkeys(_presumed(goal)))
    return goal._replace(premises=(*goal.premises, *added), world=goal.constraints) if added else goal


def _is_presumed(premise: Premise) -> bool:
    return premise.kind == "cited" and premise.fact.left.op == "diff" and premise.name.endswith(_PRESUMED)


def missing_derivatives(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """To the kernel ∇f has a value everywhere, and a convex f may have no gradient at some points."""
    if verdict.certificate is None or verdict.claim is None:
        return verdict
    needs = [premise.name for premise in verdict.premises if _is_presumed(premise)]
    general = [premise.fact for premise in verdict.premises if universals(premise.fact)]
    unsure = {call.data for fact in general for call in _calls(*fact[1:])} - _linked(goal)
    particular = [premise.fact for premise in goal.premises if not universals(premise.fact)]
    assumed = set(_calls(*(side for fact in particular for side in fact[1:])))
    for call in _calls(*verdict.claim[1:]) if unsure else ():
        name, order = differentiated(call.data)
        if order == 1 and name in unsure and call not in assumed:
            needs.append(f"{term_text(call)} exists")
    if not needs:
        return verdict
    uses = tuple(name for name in verdict.uses if name not in needs)
    return replace(verdict, status=Status.CONDITIONAL, needs=tuple(dict.fromkeys((*verdict.needs, *needs))), uses=uses)


def failing_start(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Values that meet the hypotheses for the first steps are no witness, since they may not go on for ever."""
    claim = verdict.claim
    if verdict.status is not Status.OPEN or verdict.suspicion or reading.undeclared or not (claim and claim.fits):
        return verdict
    found = witness.find_failing_start(claim, goal.constraints)
    message = "it is false for values that meet the hypotheses in the first steps; whether they can go on is not known"
    return replace(verdict, suspicion=found, message=message) if found else verdict
