"""One reading of a step in its context, and the proof of a claim from that context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

from symbound import witness
from symbound.checking import rewriting
from symbound.checking.definedness import inner_conditions, vanishing_divisors
from symbound.checking.generalisation import Generalised, at_one_index, generalised
from symbound.checking.goals import prove
from symbound.checking.probe import Probe, probe_within_domain, worth_trying
from symbound.checking.prospects import is_hopeless
from symbound.checking.rewriting import Rewritten
from symbound.elaborate.document.generality import is_particular
from symbound.elaborate.document.record import Source
from symbound.elaborate.document.together import Together
from symbound.goal import GUESSING_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.domain import conditions
from symbound.kernel.terms import Fact, Term
from symbound.printing import fact_text, term_text
from symbound.review.densities import one_joint_law
from symbound.review.document.case import Case
from symbound.review.formula import prepared, review
from symbound.verdict import Premise, Status, Verdict

_THROUGHOUT = "the terms under its sums and integrals are defined throughout"
Proof = tuple[Verdict, Case]  # with the case that it is a proof of


class Attempt(NamedTuple):
    """One reading of a step in its context, with the claims that the document's equations make of it."""

    case: Case
    together: Together
    claims: list[Rewritten]
    probe: Probe
    is_another_reading: bool  # than the one that was tried first
    whole: Fact | None = None  # of which its claim is a part

    @property
    def closest(self) -> list[Rewritten]:
        return sorted(self.claims, key=lambda one: (one.strangers, one.distance))

    @property
    def for_all(self) -> list[Premise]:
        """The hypotheses on all values, which make any search dearer."""
        return [one for one in self.together.hypotheses if any(v.op == "generic" for v in one.fact.free)]

    @property
    def divides_by_zero(self) -> bool:
        """Once the document's equations are put in."""
        return any(any(vanishing_divisors(one.claim)) for one in self.claims)

    @property
    def agreeing(self) -> list[Rewritten]:
        return [one for one in self.claims if self.probe.agrees(one.claim)] if self.case.fact.relation == "=" else []


def attempt(case: Case, together: Together) -> Attempt:
    facts = together.reading.facts
    fact = facts[min(case.part, len(facts) - 1)]
    known = case.env.knowledge.bearing_on(fact, *(premise.fact for premise in together.hypotheses))
    folded = case._replace(fact=fact, reading=together.reading, known=known, is_folded=True)
    return attempt_at(folded, together, fact != case.fact)


def attempt_at(case: Case, together: Together, is_another_reading: bool, whole: Fact | None = None) -> Attempt:
    fact, results = case.fact, together.results
    rewrites = [
        one
        for k, (source, reading) in enumerate(results)
        for one in rewriting.rewrites_of(reading.facts[0], k, _fixed(source, reading.facts[0], together))
    ]
    probe, claims = probe_within_domain(fact, [reading.facts[0] for _, reading in results]), list[Rewritten]()
    for claim in rewriting.rewritten(fact, rewrites):
        if any(value.op == "add" and probe.agrees(t.sign("=", value)) for value in rewriting.put_in(claim.claim)):
            continue  # a formula that vanishes shows that shapes were guessed wrong, and would support too much
        claims.append(claim)
        if fact.relation == "=" and probe.agrees(claim.claim) and (claim.sources or not rewrites):
            break
    return Attempt(case, together, claims, probe, is_another_reading, whole)


def formulas_of(together: Together) -> dict[Term, Term]:
    """The letters that a result gives by a formula."""
    facts = (reading.facts[0] for _, reading in together.results)
    return {left: right for relation, left, right in facts if relation == "=" and left.op == "symbol" and right.args}


def _fixed(source: Source, fact: Fact, together: Together) -> Set[Term]:
    """After y = Wx, the x of L(x) = y + x cannot change without y."""
    if source.is_instance or is_particular(source.place):
        return fact.free
    hidden = (
        formula for letter, formula in formulas_of(together).items() if letter in fact.right.free - fact.left.free
    )
    return {letter for formula in hidden for letter in formula.free}


def equations_used(claim: Rewritten, together: Together) -> list[Source]:
    """The equations that were put in. One that was used at other arguments is firm only if it is a definition."""
    sources = (together.results[k][0] for k in claim.sources)
    return [one._replace(is_firm=one.is_firm and (not claim.is_general or _defines(one))) for one in sources]


def proof_of(
    one: Attempt,
    claim: Rewritten,
    others: Sequence[tuple[Fact, Source]],
    effort: float,
    left_out: Sequence[Premise] = (),
    is_new: bool = True,
) -> Iterator[Proof]:
    """A claim that is not new has been tried as it stands."""
    case, together = one.case, one.together
    owners = {premise: source for premise, source in together.hypotheses.items() if premise not in left_out}
    owners |= {Premise(fact, source.place.name, "step"): source for fact, source in others}
    goal = Goal(claim.claim, (*case.goal.premises, *owners), effort)
    # Only the whole shows which letters stand under a mean.
    goal = prepared(goal._replace(claim=one.whole or claim.claim, effort=worth_trying(goal, one.probe)), case.reading)
    goal = goal._replace(claim=claim.claim)
    if is_hopeless(goal.claim, [premise.fact for premise in goal.premises]):
        return
    verdict = prove(goal) if is_new else Verdict(Status.OPEN)
    for other_way in (_by_one_joint_law, _as_an_instance, _where_all_is_defined, _at_one_index) if goal.effort else ():
        verdict = verdict if verdict.certificate else other_way(goal, one)
    if not verdict.certificate or one.divides_by_zero:
        return
    used = [owners[premise] for premise in verdict.premises if premise in owners]
    firm = [premise.fact for premise, source in together.hypotheses.items() if source.is_firm]
    if used and _is_contradictory(verdict, goal, firm):
        return
    needs = conditions(claim.claim.left) + conditions(claim.claim.right) if claim.sources else ()
    shown = {fact_text(need): fact_text(Fact(need.relation, *map(rewriting.as_written, need[1:]))) for need in needs}
    verdict = replace(verdict, needs=tuple(dict.fromkeys(shown.get(need, need) for need in verdict.needs)))
    used += equations_used(claim, together)
    drawn = {part.args[1].data for part in t.subterms(*(one.whole or claim.claim)[1:]) if part.op == "expect"}
    laws = (*together.hypotheses.values(), *together.declarations) if drawn else ()
    used += [source for source in dict.fromkeys(laws) if source not in used and _gives_a_law(source, drawn)]
    names = case.statement.formula.mentions
    used += [
        source
        for size, source in together.counts.items()
        if t.dimension(size) in claim.claim.free and source not in used
    ]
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


def _by_one_joint_law(goal: Goal, one: Attempt) -> Verdict:
    is_tried = goal.claim == one.claims[0].claim and not one.is_another_reading
    return Verdict(Status.OPEN) if is_tried else one_joint_law(Verdict(Status.OPEN), goal, one.case.reading)


def _where_all_is_defined(goal: Goal, one: Attempt) -> Verdict:
    is_given = any(premise.fact == goal.claim for premise in goal.premises)
    has_a_root = any(part.op == "div" and part.args[1].op == "sqrt" for part in t.subterms(*goal.claim[1:]))
    is_likely = (goal.claim.relation == "=" or has_a_root) and (is_given or one.probe.holds(goal.claim))
    if not is_likely or not (needs := [Premise(fact, "") for fact in inner_conditions(goal.claim)]):
        return Verdict(Status.OPEN)
    verdict = prove(goal._replace(premises=(*goal.premises, *needs)))
    if not set(needs) & set(verdict.premises):
        return verdict
    return replace(
        verdict,
        status=Status.CONDITIONAL,
        needs=(*verdict.needs, _THROUGHOUT),
        uses=tuple(filter(None, verdict.uses)),
        premises=tuple(premise for premise in verdict.premises if premise not in needs),
    )


def _as_an_instance(goal: Goal, one: Attempt) -> Verdict:
    """A part that is only carried along need not be understood, but it must have a value."""
    return _instance_of(generalised(goal.claim, one.probe), goal)


def _at_one_index(goal: Goal, _: Attempt) -> Verdict:
    return _instance_of(at_one_index(goal.claim), goal)


def _instance_of(general: Generalised | None, goal: Goal) -> Verdict:
    if general is None or not (verdict := prove(goal._replace(claim=general.claim))).certificate:
        return Verdict(Status.OPEN)
    if witness.impossible_condition(goal.claim, goal.constraints):
        return Verdict(Status.OPEN)
    facts = (Fact(sign, *map(general.restored, sides)) for sign, *sides in verdict.certificate.needs)
    needs = [fact_text(fact) if fact.free <= goal.claim.free else _THROUGHOUT for fact in facts]
    needs += [f"{term_text(part)} is defined" for part in general.parts.values() if conditions(part)]
    return replace(
        verdict,
        status=Status.CONDITIONAL if needs else Status.PROVED,
        claim=goal.claim,
        needs=tuple(dict.fromkeys(needs)),
    )


def _gives_a_law(source: Source, letters: Set[str]) -> bool:
    sides = source.formula.sides
    return bool(sides and sides[1].text == r"\sim" and not letters.isdisjoint(sides[0].mentions))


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
    if any(_has_one_sign_changed(goal.claim, premise.fact) for premise in verdict.premises):
        return True
    absurd = Fact("=", left, t.add(right, t.identity(left.shape[0])))
    return prove(Goal(absurd, verdict.premises, GUESSING_EFFORT)).certificate is not None


def _has_one_sign_changed(claim: Fact, premise: Fact) -> bool:
    """a = b + c follows from a = b − c only if other premises make c vanish, and then one of those is a slip."""
    if premise[:2] != claim[:2] or not claim.right.op == premise.right.op == "add":
        return False
    own, other = (list(set(x.right.args) - set(y.right.args)) for x, y in ((claim, premise), (premise, claim)))
    return len(own) == len(other) == 1 and bool(Probe(claim).agrees(t.sign("=", t.add(*own, *other))))
