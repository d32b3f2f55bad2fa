"""A step that is not proved by itself may be proved from the document's hypotheses, or follow from its results."""

from collections.abc import Iterator
from dataclasses import replace

from symbound.checking import rewriting
from symbound.checking.linearity import variable_of
from symbound.checking.rewriting import Rewritten
from symbound.dependence.graph import letters
from symbound.elaborate.document.record import Source
from symbound.goal import GUESSING_EFFORT, SECOND_EFFORT
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.review.document import inequalities
from symbound.review.document.attempt import Attempt, Proof, proof_of
from symbound.review.document.conventions import looser_claims
from symbound.review.verdicts import warn
from symbound.verdict import Status, Verdict

_MAX_TRIES = 3  # of claims on which the probe agrees
_MAX_PREMISES = 5


def proofs(one: Attempt) -> Iterator[Proof]:
    """Each proof that the kernel accepts."""
    if not one.claims:
        return
    if one.case.fact.relation != "=":
        yield from inequalities.proofs(one)
        return
    agreeing = one.agreeing[:_MAX_TRIES]
    for claim in agreeing:
        yield from proof_of(one, claim, (), 2 * SECOND_EFFORT, one.for_all)
    for claim in agreeing[:1] if any(part.op == "sqrt" for part in t.subterms(*one.case.fact[1:])) else ():
        if signs := inequalities.signs_and_facts(one)[0]:
            yield from proof_of(one, claim, signs, 2 * SECOND_EFFORT, one.for_all)
    for claim in agreeing[:1] if one.for_all else ():
        yield from proof_of(one, claim, (), SECOND_EFFORT)
    for claim in dict.fromkeys([one.claims[0], *one.closest[:2]]) if not agreeing else ():
        for loose, words in looser_claims(claim.claim, one.case.statement, one.probe):
            for verdict, case in proof_of(one, claim._replace(claim=loose), (), 2 * SECOND_EFFORT):
                yield warn(verdict, words), case
    if agreeing and not one.together.results:
        return
    for claim in dict.fromkeys([*(agreeing[:1] or one.closest[:1]), one.claims[0]]):
        others = _other_premises(one, claim)
        is_new = claim.sources or one.together.hypotheses or one.is_another_reading
        parts = t.subterms(*claim.claim[1:]) if not agreeing else ()
        if any(variable_of(part) or t.kind(part) == "series" for part in parts):  # of which samples know nothing
            others += inequalities.signs_and_facts(one)[0]
        if others or (not agreeing and _is_beyond_the_probe(claim.claim, one)):
            yield from proof_of(one, claim, others, GUESSING_EFFORT, is_new=bool(others or is_new))


def _is_beyond_the_probe(claim: Fact, one: Attempt) -> bool:
    has_theory = any(part.op in (*t.BINDERS, "operator") for part in t.subterms(*claim[1:]))
    has_equation = any(premise.fact.relation == "=" for premise in (*one.case.goal.premises, *one.together.hypotheses))
    return has_theory or has_equation or one.probe.agrees(claim) is None


def _other_premises(one: Attempt, claim: Rewritten) -> list[tuple[Fact, Source]]:
    """The equations that were not put in, if they speak of little but the claim's own letters."""
    own, found = letters(*claim.claim[1:]), list[tuple[Fact, Source]]()
    for k, (source, reading) in enumerate(one.together.results):
        fact = reading.facts[0]
        if k in claim.sources or not fact.fits or fact.relation != "=":
            continue
        is_rewrite = any(rewrite.pattern.op == "symbol" for rewrite in rewriting.rewrites_of(fact, k))
        is_tried = is_rewrite and not source.is_cited and claim.strangers
        if len(letters(*fact[1:]) - own) <= 2 * source.is_cited and not is_tried:
            found.append((fact, source))
    return found[:_MAX_PREMISES]


def as_following(verdict: Verdict, claim: Fact | None) -> Verdict:
    """The verdict to report: on the step as it was written, and open if it rests on what is not proved."""
    if not verdict.follows_from:
        return replace(verdict, claim=claim)
    listed = ", ".join(verdict.follows_from[:-1]) + " and " * bool(verdict.follows_from[1:]) + verdict.follows_from[-1]
    return replace(verdict, status=Status.OPEN, claim=claim, message=f"it follows from {listed}", certificate=None)
