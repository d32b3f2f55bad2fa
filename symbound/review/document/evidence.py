"""When an open step deserves a warning. That it is false without its context is no evidence: most correct steps are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from symbound.checking import rewriting
from symbound.checking.copies import near_copies
from symbound.checking.edits import Edit, common_edits
from symbound.checking.probe import Probe, is_faithful
from symbound.checking.rewriting import Rewritten
from symbound.dependence.graph import letters
from symbound.goal import SECOND_EFFORT
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.printing import term_text
from symbound.review.document.conventions import has_constant_term
from symbound.review.document.following import Attempt, proof_of
from symbound.verdict import Repair, Verdict

_LARGE_TERM, _LARGE_PART = 5, 8  # nodes: a smaller one may change for a good reason
_STATISTICS = (r"\bar", r"\overline")  # x̄ is related to the xᵢ by custom
_MAX_CLAIMS = 3  # that are edited


class Evidence(NamedTuple):
    code: str
    message: str
    repair: Repair | None = None


def _repair(claims: Sequence[Rewritten], probe: Probe) -> tuple[Rewritten, Edit] | None:
    for claim in claims:
        if probe.agrees(claim.claim) is not False:
            continue
        for fact, describe in common_edits(claim.claim, thorough=claim is claims[0] and not claim.strangers):
            # x² = x is no slip for x = x.
            is_empty = fact.left is fact.right and (
                len(list(t.subterms(fact.left))) < 4 or not is_faithful(claim.claim)
            )
            if not is_empty and probe.agrees(fact) and Probe(fact, 1).agrees(fact):
                return claim, Edit(fact, describe())
    return None


def small_edit(one: Attempt, verdict: Verdict) -> Evidence | None:
    """One small edit makes the step hold."""
    statement = one.case.statement
    _, left, right = one.case.fact
    if left.op == "pow" and left.args[0] is right:  # P² = P states a property
        return None
    is_new_formula = statement.link.left.head is not None and not statement.link.continues
    elsewhere = {
        k
        for k, (source, _) in enumerate(one.together.results)
        if not source.is_cited and source.place.part != statement.part
    }
    claims = [claim for claim in one.closest if claim.strangers <= 1]
    claims = [claim for claim in claims if not is_new_formula or elsewhere.isdisjoint(claim.sources)][:_MAX_CLAIMS]
    if not (found := _repair(claims, one.probe)):
        return None
    claim, edit = found
    if has_constant_term(statement) and (edit.fact.free != claim.claim.free or "const" in edit.description):
        return None
    is_proved = next(proof_of(one, claim._replace(claim=edit.fact), (), SECOND_EFFORT), None) is not None
    if not is_proved and "inverted" in edit.description:  # as if an orthogonal matrix had been meant
        return None
    places = " and ".join(dict.fromkeys(one.together.results[k][0].place.name for k in claim.sources))
    description = edit.description if is_proved else edit.description.replace("holds", "agrees at sample points", 1)
    message = f"it is false as written{f', given {places}' * bool(places)}, and {description}"
    return Evidence("likely-slip", message, Repair(description, Fact("=", *map(rewriting.as_written, edit.fact[1:]))))


def odd_row_out(one: Attempt, verdict: Verdict) -> Evidence | None:
    """The rows before and after it agree with each other, and not with it."""
    bridge = one.together.beside[0] if one.case.statement.next_link else None
    if bridge is None or not one.claims or one.probe.agrees(one.case.fact) is not False:
        return None
    fact = bridge.facts[0]
    is_expanded = one.claims[0].strangers or len(list(t.subterms(fact.left))) < 4
    if is_expanded or fact.relation != "=" or not (one.probe.agrees(fact) and Probe(fact, 1).agrees(fact)):
        return None
    return Evidence("odd-row-out", "the rows before and after this one agree with each other, and not with it")


def other_conclusion(one: Attempt, verdict: Verdict) -> Evidence | None:
    """A proof ends on something that differs from its theorem by one small edit."""
    goal = one.case.conclusion
    reading = one.together.beside[-1] if goal else None
    claim = rewriting.measured(reading.facts[0]) if reading else None
    if goal is None or claim is None or claim.strangers or not (found := _repair([claim], Probe(claim.claim))):
        return None
    difference = found[1].description.removeprefix("holds ")
    return Evidence("proof-mismatch", f"the proof ends on another formula than {goal.name}: they agree {difference}")


def all_accounted_for(one: Attempt, verdict: Verdict) -> Evidence | None:
    """It is false though its sides have the same letters, and the document says nothing more of how they relate."""
    claim = one.closest[0] if one.claims else None
    if claim is None or claim.strangers or not one.case.statement.link.continues or not is_faithful(claim.claim):
        return None
    own = letters(*claim.claim[1:])
    unused = (reading for k, (_, reading) in enumerate(one.together.results) if k not in claim.sources)
    is_related = any(letters(*reading.facts[0][1:]) <= own for reading in unused) or bool(
        one.case.statement.link.reason
    )
    is_related = is_related or any(p.fact.relation == "=" for p in (*one.case.goal.premises, *one.together.hypotheses))
    names = one.case.statement.formula.mentions
    is_related = is_related or any(name.startswith(_STATISTICS) for name in names)
    if is_related or one.probe.agrees(claim.claim) is not False or not _is_close(claim.claim):
        return None
    return Evidence(
        "unexplained-step",
        "it is false at sample points, and nothing that the document says of its letters explains that",
    )


def miscopied(one: Attempt, verdict: Verdict) -> Evidence | None:
    """Whatever else the step does, it copies a part with one sign, square or half changed."""
    fact, link = one.case.fact, one.case.statement.link
    bridge = one.together.beside[0] if one.case.statement.next_link else None
    following = set(t.subterms(bridge.facts[0].right)) if bridge else set()
    sides = [set(t.subterms(side)) for side in fact[1:]]
    for before, after, is_summand in near_copies(fact.left, fact.right) if fact.fits and link.left.head is None else ():
        size = len(list(t.subterms(before)))
        if (
            (before, after) == fact[1:]
            or before in sides[1] - set(t.subterms(after))
            or after in sides[0] - set(t.subterms(before))
        ):
            continue
        is_restored = before in following and after not in following
        if size >= (3 if is_restored else _LARGE_TERM if is_summand else _LARGE_PART):
            message = (
                f"`{term_text(before)}` turns into `{term_text(after)}`" + ", and back in the next row" * is_restored
            )
            return Evidence("miscopied-part", message)
    return None


def _is_close(claim: Fact) -> bool:
    """Whether the sides are much of a size, as where one is the other rearranged, and not its value."""
    small, large = sorted(len(list(t.subterms(side))) for side in claim[1:])
    return small > 3 and 2 * small >= large or not claim.free


RULES: tuple[Callable[[Attempt, Verdict], Evidence | None], ...] = (
    small_edit,
    odd_row_out,
    other_conclusion,
    miscopied,
    all_accounted_for,
)


def _itself(repair: Repair | None) -> Repair | None:
    """Unlike a lambda, it lets a verdict be sent to another process."""
    return repair


def with_evidence(verdict: Verdict, evidence: Evidence, claim: Fact) -> Verdict:
    return replace(
        verdict,
        claim=verdict.claim or claim,
        message=evidence.message,
        _warning=evidence.code,
        _find_repair=partial(_itself, evidence.repair),
    )
