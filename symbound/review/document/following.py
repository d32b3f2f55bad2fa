"""A step that is not proved by itself may be proved from the document's hypotheses, or follow from its results."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbound import witness
from symbound.checking import rewriting
from symbound.checking.goals import prove
from symbound.checking.probe import Probe, worth_trying
from symbound.checking.rewriting import Rewritten
from symbound.dependence.graph import letters
from symbound.elaborate.document.context import Source
from symbound.elaborate.document.together import Together
from symbound.goal import GUESSING_EFFORT, SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.review.document.case import Case
from symbound.review.document.conventions import up_to_a_constant
from symbound.review.formula import prepared, review
from symbound.review.verdicts import warn
from symbound.verdict import Premise, Status, Verdict

_MAX_TRIES = 3  # of claims on which the probe agrees
_MAX_PREMISES = 5


class Attempt(NamedTuple):
    """One reading of a step in its context, with the claims that the document's equations make of it."""

    case: Case
    together: Together
    claims: list[Rewritten]
    probe: Probe
    is_another_reading: bool  # than the one that was tried first

    @property
    def closest(self) -> list[Rewritten]:
        return sorted(self.claims, key=lambda one: (one.strangers, len(one.sources)))

    @property
    def agreeing(self) -> list[Rewritten]:
        return [one for one in self.claims if self.probe.agrees(one.claim)] if self.case.fact.relation == "=" else []


def attempt(case: Case, together: Together) -> Attempt:
    fact, results = together.reading.facts[-1], together.results
    rewrites = [one for k, (_, reading) in enumerate(results) for one in rewriting.rewrites_of(reading.facts[0], k)]
    probe, claims = Probe(fact, beside=[reading.facts[0] for _, reading in results]), list[Rewritten]()
    for claim in rewriting.rewritten(fact, rewrites):
        if any(value.op == "add" and probe.agrees(t.sign("=", value)) for value in rewriting.put_in(claim.claim)):
            continue  # a formula that vanishes shows that shapes were guessed wrong, and would support too much
        claims.append(claim)
        if fact.relation == "=" and probe.agrees(claim.claim) and (claim.sources or not rewrites):
            break
    known = case.env.knowledge.bearing_on(fact, *(premise.fact for premise in together.hypotheses))
    folded = case._replace(fact=fact, reading=together.reading, known=known, is_folded=True)
    return Attempt(folded, together, claims, probe, fact != case.fact)


def proofs(one: Attempt) -> Iterator[tuple[Verdict, Case]]:
    """Each proof that the kernel accepts, with the case that it is a proof of."""
    agreeing = one.agreeing[:_MAX_TRIES]
    for claim in agreeing:
        yield from proof_of(one, claim, (), 2 * SECOND_EFFORT)
    for claim in one.closest[:2] if not agreeing else ():
        if (loose := up_to_a_constant(claim.claim, one.case.statement)) and one.probe.agrees(loose):
            for verdict, case in proof_of(one, claim._replace(claim=loose), (), 2 * SECOND_EFFORT):
                yield warn(verdict, "it is read as holding up to a constant"), case
    if not one.claims or (agreeing and not one.together.results):
        return
    for claim in dict.fromkeys([*(agreeing[:1] or one.closest[:1]), one.claims[0]]):
        others = _other_premises(one, claim)
        is_new = claim.sources or one.together.hypotheses or one.is_another_reading
        if others or (is_new and not agreeing and _is_beyond_the_probe(claim.claim, one)):
            yield from proof_of(one, claim, others, GUESSING_EFFORT)


def _is_beyond_the_probe(claim: Fact, one: Attempt) -> bool:
    has_theory = any(part.op in (*t.BINDERS, "operator") for part in t.subterms(*claim[1:]))
    has_equation = any(premise.fact.relation == "=" for premise in (*one.case.goal.premises, *one.together.hypotheses))
    return claim.relation != "=" or has_theory or has_equation or one.probe.agrees(claim) is None


def _other_premises(one: Attempt, claim: Rewritten) -> list[tuple[Fact, Source]]:
    """The results that were not put in, if they speak of little but the claim's own letters."""
    own, found = letters(*claim.claim[1:]), list[tuple[Fact, Source]]()
    for k, (source, reading) in enumerate(one.together.results):
        fact = reading.facts[0]
        if k in claim.sources or not fact.fits or (fact.relation != "=" and claim.claim.relation == "="):
            continue
        is_rewrite = any(rewrite.pattern.op == "symbol" for rewrite in rewriting.rewrites_of(fact, k))
        is_tried = is_rewrite and claim.claim.relation == "=" and not source.is_cited and claim.strangers
        if len(letters(*fact[1:]) - own) <= 2 * source.is_cited and not is_tried:
            found.append((fact, source))
        if fact.relation != "=" and letters(*fact[1:]) & own:
            found += [(case, source._replace(is_firm=False)) for case in rewriting.instances(fact, claim.claim)]
    return found[: 2 * _MAX_PREMISES if claim.claim.relation != "=" else _MAX_PREMISES]


def proof_of(
    one: Attempt, claim: Rewritten, others: Sequence[tuple[Fact, Source]], effort: float
) -> Iterator[tuple[Verdict, Case]]:
    case, together = one.case, one.together
    owners = dict(together.hypotheses) | {Premise(fact, source.place.name, "step"): source for fact, source in others}
    goal = Goal(claim.claim, (*case.goal.premises, *owners), effort)
    goal = prepared(goal._replace(effort=worth_trying(goal, one.probe)), case.reading)
    if not (verdict := prove(goal)).certificate:
        return
    used = [owners[premise] for premise in verdict.premises if premise in owners]
    firm = [premise.fact for premise, source in together.hypotheses.items() if source.is_firm]
    if used and _is_contradictory(verdict, goal, firm):
        return
    put_in = [together.results[k][0] for k in claim.sources]
    used += [
        source._replace(is_firm=source.is_firm and (not claim.is_general or _defines(source))) for source in put_in
    ]
    names = case.statement.formula.mentions
    declared = [source for source in together.declarations if not set(source.formula.mentions).isdisjoint(names)]
    verdict = review(verdict, goal, case.reading)
    own = {premise.name for premise in owners}
    places = [source.place.name for source in (*(s for s in declared if s.is_firm), *used)]
    verdict = replace(
        verdict, uses=tuple(dict.fromkeys([*places, *(name for name in verdict.uses if name not in own)]))
    )
    unproved = tuple(dict.fromkeys(source.place.name for source in used if not source.is_firm))
    if verdict.certificate:
        yield replace(verdict, follows_from=unproved), case._replace(fact=claim.claim, used=tuple(used))


def _defines(source: Source) -> bool:
    head = source.formula.sides[0].head if source.formula.sides else None
    return bool(head and head.parameters)


def _is_contradictory(verdict: Verdict, goal: Goal, in_force: Sequence[Fact]) -> bool:
    """Premises that contradict each other support nothing."""
    if witness.has_model([*in_force, *(premise.fact for premise in verdict.premises)]) is False:
        return True
    relation, left, right = goal.claim
    if relation != "=" or left.shape[0] != left.shape[1] or len(verdict.premises) < 2:
        return False
    absurd = Fact("=", left, t.add(right, t.identity(left.shape[0])))
    return prove(Goal(absurd, verdict.premises, GUESSING_EFFORT)).certificate is not None


def as_following(verdict: Verdict, claim: Fact) -> Verdict:
    """The verdict to report: on the step as it was written, and open if it rests on what is not proved."""
    if not verdict.follows_from:
        return replace(verdict, claim=claim)
    listed = ", ".join(verdict.follows_from[:-1]) + " and " * bool(verdict.follows_from[1:]) + verdict.follows_from[-1]
    return replace(verdict, status=Status.OPEN, claim=claim, message=f"it follows from {listed}", certificate=None)
