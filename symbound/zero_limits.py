"""The limit of a sum is 1 or more to the kernel. Whoever writes n ≥ 0 of it claims the case n = 0 as well."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbound.kernel import terms as t
from symbound.kernel.replay import oriented
from symbound.kernel.terms import Fact, Term
from symbound.verdict import Premise, Status, Verdict

Decide = Callable[..., Verdict]


def with_zero_limits(verdict: Verdict, premises: Sequence[Premise], world: Sequence[Fact], decide: Decide) -> Verdict:
    """A proof stands only if the claim also holds with 0 for each such limit."""
    claim = verdict.claim
    if claim is None or verdict.certificate is None:
        return verdict
    for limit in _zero_limits(claim, world):

        def at_zero(fact: Fact, limit: Term = limit) -> Fact:
            return Fact(fact.relation, *(t.substitute(side, {limit: t.ZERO}) for side in fact[1:]))

        given = [premise._replace(fact=at_zero(premise.fact)) for premise in premises if premise.kind != "step"]
        case = decide(at_zero(claim), given, world=list(map(at_zero, world)), repair=False)
        if case.counterexample:
            found = replace(case.counterexample, values={limit.data: "0", **case.counterexample.values})
            return Verdict(Status.REFUTED, claim, counterexample=found)
        if case.status not in (Status.PROVED, verdict.status):
            return Verdict(Status.OPEN, claim, message=f"it holds for {limit.data} ≥ 1, but is not proved for 0")
        world = [*world, Fact(">=", limit, t.ONE)]  # so that no case is checked twice
    return verdict


def _zero_limits(claim: Fact, world: Sequence[Fact]) -> list[Term]:
    signs = [fact for fact in map(oriented, world) if fact.left.op == "dimension" and fact.left in claim.free]
    limits = [limit for relation, limit, bound in signs if relation == ">=" and bound is t.ZERO]
    if not limits:
        return []
    sides = [side for fact in (claim, *world) for side in fact[1:]]
    sizes = {size for term in t.subterms(*sides) for size in term.shape}
    raised = {fact.left for fact in signs if (bound := t.literal(fact.right)) is not None and bound > 0}
    return [limit for limit in dict.fromkeys(limits) if limit.data not in sizes and limit not in raised]
