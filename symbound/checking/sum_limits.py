"""To the kernel, a letter in the limit of a sum is 1 or more. Hypotheses such as n ≥ 0 claim more than that."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from symbound.dependence.graph import is_definition
from symbound.dependence.ties import Oracle
from symbound.kernel import terms as t
from symbound.kernel.replay import oriented
from symbound.kernel.sizes import names
from symbound.kernel.terms import Fact, Term
from symbound.printing import fact_latex, term_text
from symbound.verdict import Premise, Status, Verdict

Decide = Callable[[Fact, Sequence[Premise], Sequence[Fact]], Verdict]  # a claim, its premises and its world


def with_low_limits(
    verdict: Verdict, premises: Sequence[Premise], world: Sequence[Fact], decide: Decide, is_proved: Oracle
) -> Verdict:
    """A proof stands if the hypotheses keep each limit at 1 or more, or at 0 or more and that case holds too."""
    if not (certificate := verdict.certificate) or not (counters := _counters(certificate.goal, world)):
        return verdict
    claim, bounded = certificate.goal, _bounded_below(world)
    limits = [limit for limit in counters if limit in bounded]
    ends = [end for part in t.subterms(*claim[1:]) if t.counts(part) for end in part.args[2:]]
    unsaid = [Fact(">=", n, t.ONE) for n in counters if n not in bounded and any(n in end.free for end in ends)]
    verdict = replace(verdict, inferred=(*verdict.inferred, *map(fact_latex, unsaid)))
    reals = {limit: t.symbol(limit.data) for limit in limits}
    unbound = [fact for fact in world if not any(term.op in t.BINDERS for term in t.subterms(*fact[1:]))]
    ranges = [_substituted(fact, reals) for fact in unbound]
    used = claim.free.union(*(fact.free for fact in certificate.hypotheses))
    for limit in limits:
        if limit not in used or is_proved(t.sign(">", reals[limit]), ranges):
            continue
        if not is_proved(Fact(">", reals[limit], t.number(-1)), ranges):
            return _only_from_one(claim, limit, "the hypotheses allow less")
        zero = {limit: t.ZERO}
        given = [p._replace(fact=_substituted(p.fact, zero)) for p in premises if p.kind != "step"]
        case = decide(_substituted(claim, zero), given, [_substituted(fact, zero) for fact in world])
        if case.counterexample:
            found = replace(case.counterexample, values={limit.data: "0", **case.counterexample.values})
            return Verdict(Status.REFUTED, claim, counterexample=found)
        if case.status not in (Status.PROVED, verdict.status):
            return _only_from_one(claim, limit, "it is not proved for 0")
        world = [*world, Fact(">=", limit, t.ONE)]  # so that no case is checked twice
        ranges.append(Fact(">=", reals[limit], t.ONE))
    return verdict


def _only_from_one(claim: Fact, limit: Term, trouble: str) -> Verdict:
    return Verdict(Status.OPEN, claim, message=f"it holds for {term_text(limit)} ≥ 1, but {trouble}")


def _substituted(fact: Fact, values: dict[Term, Term]) -> Fact:
    return Fact(fact.relation, t.substitute(fact.left, values), t.substitute(fact.right, values))


def _counters(claim: Fact, world: Sequence[Fact]) -> list[Term]:
    """The letters that the kernel takes for dimensions, though they are no matrix's size."""
    parts = list(t.subterms(*(side for fact in (claim, *world) for side in fact[1:])))
    sizes = names(*{size for part in parts for size in part.shape})
    return [part for part in parts if part.op == "dimension" and part.data not in sizes]


def _bounded_below(world: Sequence[Fact]) -> list[Term]:
    """The terms of which a hypothesis says how small they may be."""
    found: list[Term] = []
    for fact in map(oriented, world):
        if is_definition(fact):  # which bounds nothing
            continue
        if fact.relation == "=" and fact.left.op == "sum" and t.literal(fact.right):  # so the sum is not empty
            continue
        if fact.relation in (">", ">="):
            found += fact.left.args if fact.left.op == "add" else [fact.left]
        elif (
            fact.relation in ("=", "integer") and len(fact.free) == 1 and not any(map(t.counts, t.subterms(*fact[1:])))
        ):
            found += fact.free
    return found
