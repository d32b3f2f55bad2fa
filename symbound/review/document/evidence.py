"""When an open step deserves a warning. That it is false without its context is no evidence: most correct steps are."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from symbound.checking import rewriting
from symbound.checking.copies import near_copies
from symbound.checking.edits import Edit, common_edits
from symbound.checking.goals import prove
from symbound.checking.probe import Probe, is_faithful, probe_within_domain
from symbound.checking.rewriting import Rewritten
from symbound.dependence.graph import letters
from symbound.elaborate.document.record import Source
from symbound.errors import Unread
from symbound.goal import GUESSING_EFFORT, SECOND_EFFORT, Goal
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.scopes import scoping
from symbound.outline.statements import Placed, Statement
from symbound.printing import term_text
from symbound.review.document import explanations
from symbound.review.document.attempt import Attempt, proof_of
from symbound.review.document.conventions import has_constant_term
from symbound.review.formula import prepared
from symbound.verdict import Repair, Verdict

_LARGE_TERM, _LARGE_PART = 5, 8  # nodes: a smaller one may change for a good reason
_STATISTICS = (r"\bar", r"\overline")  # x̄ is related to the xᵢ by custom
_SAMPLES = 8
_OTHER_SEED = 11
_MAX_CLAIMS = 3  # that are edited


class Evidence(NamedTuple):
    code: str
    message: str
    repair: Repair | None = None


def _repair(claims: Sequence[Rewritten], probe: Probe) -> tuple[Rewritten, Edit] | None:
    for claim in claims:
        if probe.agrees(claim.claim) is not False:
            continue
        for fact, describe in common_edits(claim.claim, thorough=claim in claims[:2] and not claim.strangers):
            # x² = x is no slip for x = x.
            is_empty = fact.left is fact.right and (
                len(list(t.subterms(fact.left))) < 4 or not is_faithful(claim.claim)
            )
            if not is_empty and probe.agrees(fact) and probe_within_domain(fact, first_seed=_OTHER_SEED).agrees(fact):
                return claim, Edit(fact, describe())
    return None


def small_edit(one: Attempt, verdict: Verdict) -> Evidence | None:
    """One small edit makes the step hold."""
    statement = one.case.statement
    is_new_formula = statement.link.left.head is not None and not statement.link.continues
    elsewhere = {
        k
        for k, (source, _) in enumerate(one.together.results)
        if not source.is_cited and source.place.part != statement.part and not _is_its_proof(source, statement)
    }
    ends = {k: source.place for k, (source, _) in enumerate(one.together.results) if _is_its_proof(source, statement)}
    doubtful = {k for k, end in ends.items() if not _is_proved_alone(end, one)}  # the slip may be in that row
    doubtful |= {k for k, (source, _) in enumerate(one.together.results) if source.is_only_alike}
    claims = [claim for claim in one.closest if _is_near(claim, one) and doubtful.isdisjoint(claim.sources)]
    claims = [claim for claim in claims if not is_new_formula or elsewhere.isdisjoint(claim.sources)][:_MAX_CLAIMS]
    if not (found := _repair(claims, one.probe)):
        return None
    claim, edit = found
    if has_constant_term(statement) and (edit.fact.free != claim.claim.free or "const" in edit.description):
        return None
    if explanations.is_a_symmetry(claim.claim, one.probe) or all(t.kind(side) == "limit" for side in claim.claim[1:]):
        return None
    if explanations.at_fixed_points(claim.claim) == explanations.at_fixed_points(edit.fact):
        return None
    if not statement.link.continues and not claim.sources and explanations.is_a_property(claim.claim, edit.fact):
        return None
    is_proved = next(proof_of(one, claim._replace(claim=edit.fact), (), SECOND_EFFORT), None) is not None
    if not is_proved and explanations.has_another_explanation(claim.claim, edit, one):
        return None
    places = " and ".join(dict.fromkeys(one.together.results[k][0].place.name for k in claim.sources))
    description = edit.description if is_proved else edit.description.replace("holds", "agrees at sample points", 1)
    message = f"it is false as written{f', given {places}' * bool(places)}, and {description}"
    code = "likely-slip" if ends.keys().isdisjoint(claim.sources) else "proof-mismatch"
    return Evidence(code, message, Repair(description, Fact("=", *map(rewriting.as_written, edit.fact[1:]))))


def _is_near(claim: Rewritten, one: Attempt) -> bool:
    """A letter that cancels in the right row is left on one side of the wrong one."""
    return claim.strangers <= (2 if claim is one.closest[0] and len(claim.sources) == 1 else 1)


def _is_its_proof(source: Source, statement: Statement) -> bool:
    return statement.is_conclusion and scoping(source.place)[:-1] == scoping(statement) != ()


def _is_proved_alone(row: Placed, one: Attempt) -> bool:
    with suppress(Unread):
        if isinstance(row, Statement) and row.link.continues:
            reading = one.case.row.scope.read(row.formula)
            return prove(prepared(Goal(reading.facts[0], (), SECOND_EFFORT), reading)).certificate is not None
    return False


def failing_bound(one: Attempt, verdict: Verdict) -> Evidence | None:
    """An inequality between the same letters fails where all that is known of them holds, and a small edit proves it.

    Unless it is on vectors alone, it must fail at all the samples: nobody says again that a step size is small.
    """
    claim = one.claims[0] if one.claims else None
    if claim is None or claim.strangers or not is_faithful(claim.claim) or not one.case.statement.chain:
        return None
    fact, own = claim.claim, letters(*claim.claim[1:])
    known = [*one.case.goal.constraints, *(premise.fact for premise in one.together.hypotheses)]
    known += [reading.facts[0] for _, reading in one.together.results]
    probes = [Probe(fact, seed, is_wide=True) for seed in range(_SAMPLES)]
    failing = [probe for probe in probes if probe.holds(fact) is False and not probe.is_strained]
    is_on_vectors = all(v.shape[1] == 1 != v.shape[0] for v in fact.free if v.op == "symbol")
    is_on_vectors = is_on_vectors and not any(part.op in ("apply", "item") for part in t.subterms(*fact[1:]))
    if (
        len(failing) < (1 if is_on_vectors and own else _SAMPLES)
        or len(one.case.statement.chain.links) == 1
        and not is_on_vectors
    ):
        return None
    if any(probe.holds(other) is not True for other in known if letters(*other[1:]) <= own for probe in failing[:1]):
        return None
    edits = ((edited, describe) for edited, describe in common_edits(fact) if edited.relation == fact.relation)
    surviving = (pair for pair in edits if all(probe.holds(pair[0]) for probe in (*failing, *probes)))
    for edited, describe in islice(surviving, _MAX_CLAIMS):
        is_trivial = edited.left is edited.right or any(side.op == "neg" for side in set(edited[1:]) - set(fact[1:]))
        if not is_trivial and next(proof_of(one, claim._replace(claim=edited), (), GUESSING_EFFORT), None):
            return Evidence("likely-slip", f"it is false as written, and {describe()}", Repair(describe(), edited))
    return None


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
    if any(
        part.op in t.BINDERS or t.kind(part) == "step" or (part.op == "symbol" and part.shape[1] != 1)
        for part in t.subterms(*claim.claim[1:])
    ):
        return None  # weights add up to 1 and matrices commute without a word being said
    own = letters(*claim.claim[1:])
    unused = (reading for k, (_, reading) in enumerate(one.together.results) if k not in claim.sources)
    is_related = any(letters(*reading.facts[0][1:]) <= own for reading in unused) or bool(
        one.case.statement.link.reason
    )
    assumed = (premise.fact for premise in (*one.case.goal.premises, *one.together.hypotheses))
    is_related = is_related or any(fact.relation == "=" and not own.isdisjoint(letters(*fact[1:])) for fact in assumed)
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


def stray_factor(one: Attempt, verdict: Verdict) -> Evidence | None:
    """A row starts with a number that neither the row before it nor the row after it could have."""
    fact, statement = one.case.fact, one.case.statement
    factor = _leading_factor(fact.right)
    is_calculation = statement.link.continues or (statement.next_link and not statement.link.left.head)
    if factor is None or not is_calculation or not fact.left.free or fact.left.op in ("symbol", "item"):
        return None
    bridge = one.together.beside[0] if statement.next_link else None
    if bridge and _leading_factor(bridge.facts[0].right) == factor:
        return None
    if _could_give(fact.left, fact.right, factor) or any(
        _could_give(c.claim.left, c.claim.right, factor) for c in one.closest[:2]
    ):
        return None
    return Evidence(
        "stray-factor",
        f"the factor {factor} comes from nothing on the left side" + ", and is gone in the next row" * bool(bridge),
    )


def _leading_factor(side: Term) -> Fraction | None:
    value = side.args[0].data if side.op == "mul" and side.args[0].op == "number" else None
    return value if value and value > 1 else None


def _occurrences(term: Term, wanted: Callable[[Term], bool]) -> int:
    return wanted(term) + sum(_occurrences(arg, wanted) for arg in (term.args[:1] if term.op == "named" else term.args))


def _could_give(left: Term, right: Term, factor: Fraction) -> bool:
    """By an equal number, by like terms, by a derivative or by symmetry."""

    def is_sum(term: Term) -> bool:
        return term.op == "add"

    def is_factor(term: Term) -> bool:
        return term.op == "number" and factor in (term.data, term.data**2, term.data and 1 / term.data)

    def is_source(term: Term) -> bool:
        return term.op in ("diff", "abs") or term is t.neg(t.INFINITY)

    has_more_terms = is_sum(left) or (_occurrences(left, is_sum) > 0 and not _occurrences(right, is_sum))
    loses = _occurrences(left, is_source) > _occurrences(right, is_source)
    is_copied = _leading_factor(left) == factor or _occurrences(left, is_factor) >= _occurrences(right, is_factor)
    return has_more_terms or loses or is_copied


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
    stray_factor,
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
