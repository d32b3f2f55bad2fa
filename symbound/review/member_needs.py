"""A term under a sum is defined if it is for every index. That need must not reach a member outside the sum."""

from collections.abc import Iterator

from symbound import witness
from symbound.elaborate.reading import Reading
from symbound.goal import Goal
from symbound.kernel import terms as t
from symbound.kernel.domain import conditions, opened
from symbound.kernel.terms import Fact, Term
from symbound.kernel.theories.probability import family
from symbound.review.verdicts import withhold
from symbound.verdict import Status, Verdict


def _is_member(term: Term) -> bool:
    return term.op in ("item", "apply") and bool(term.args)


def _by_range(term: Term, done: dict[Term, Term]) -> Term:
    """With the bodies of its binders laid open, each in a variable that is named after its range."""
    if term not in done:
        if term.op in t.BINDERS and term.op != "diff":
            variable, body = opened(term)
            limits = term.args[2:]
            done[term] = _by_range(t.substitute(body, {variable: t.make(variable.op, (), repr(limits))}), done)
        else:
            done[term] = t.with_args(term, *(_by_range(arg, done) for arg in term.args)) if term.args else term
    return done[term]


def _members(*terms: Term) -> Iterator[Term]:
    """The outermost ones."""
    seen, waiting = set[Term](), list(terms)
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            yield from [term] * _is_member(term)
            waiting += () if _is_member(term) else term.args


def _form(condition: Fact) -> tuple[object, ...]:
    """What it says, whichever members it says it of."""

    def blanked(term: Term) -> Term:
        return family(term) if _is_member(term) else t.with_args(term, *map(blanked, term.args)) if term.args else term

    return condition.relation, blanked(condition.left), blanked(condition.right)


def _families(member: Term) -> set[Term]:
    return {family(part) for part in t.subterms(member) if _is_member(part)}


def _reaches_too_far(need: Fact, claim: Fact, given: list[Fact]) -> bool:
    done: dict[Term, Term] = {}
    own = [_by_range(side, done) for side in claim[1:]]
    others = [_by_range(side, done) for fact in given for side in fact[1:]]
    alike = [c for side in own for c in conditions(side) if _form(c) == _form(need)]
    required = set(_members(*(side for condition in alike for side in condition[1:])))
    spoken_of = {family(member) for member in _members(*need[1:]) if any(arg.op in t.EVERY for arg in member.args)}
    composed = [_families(member) for member in _members(*need[1:])]
    return any(
        part not in required and (family(part) in spoken_of or any(one <= _families(part) for one in composed))
        for part in t.subterms(*own, *others)
        if _is_member(part)
    )


def within_their_ranges(verdict: Verdict, goal: Goal, reading: Reading) -> Verdict:
    """Σᵢ₌₁ⁿ √xᵢ needs xᵢ ≥ 0 up to n, and says nothing of xₙ₊₁."""
    if (certificate := verdict.certificate) is None:
        return verdict
    claim = certificate.goal
    general = [need for need in certificate.needs if need.relation != "exists" and _is_general(need)]
    given = [fact for fact in certificate.hypotheses if not _is_general(fact)]
    if not any(_reaches_too_far(need, claim, given) for need in general):
        return verdict
    if found := witness.find_counterexample(claim, list(goal.constraints)):
        return Verdict(Status.REFUTED, verdict.claim, counterexample=found, inferred=verdict.inferred)
    return withhold(verdict, f"it holds if {' and '.join(verdict.needs)} everywhere, which is more than its terms need")


def _is_general(fact: Fact) -> bool:
    return any(variable.op in t.EVERY for variable in fact.free)
