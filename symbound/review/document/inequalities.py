"""An inequality in its context: the search is given the signs of its letters, and a few likely facts at a time."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice

from symbound.checking import premises
from symbound.checking.probe import is_faithful
from symbound.checking.rewriting import Rewritten, put_in, unnamed
from symbound.dependence.graph import letters
from symbound.elaborate.document.generality import is_particular, is_quantified
from symbound.elaborate.document.record import Source
from symbound.goal import GUESSING_EFFORT, SECOND_EFFORT
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term
from symbound.outline.statements import Statement
from symbound.review.document import extrema
from symbound.review.document.attempt import Attempt, Proof, formulas_of, proof_of
from symbound.syntax.derivative_names import differentiated
from symbound.syntax.operators import HOLE
from symbound.verdict import Premise

Known = tuple[Fact, Source]
_MAX_VARIANTS = 8  # of the claim, with equations put in


def proofs(one: Attempt) -> Iterator[Proof]:
    original, *variants = one.claims
    general = one.for_all
    signs, facts = signs_and_facts(one)
    failing = premises.counterexamples(original.claim)

    def tried(claim: Rewritten, others: Sequence[Known] = (), more: Sequence[Premise] = ()) -> Iterator[Proof]:
        left_out = [premise for premise in general if premise not in more]
        is_likely = is_faithful(claim.claim) and not premises.counterexamples(claim.claim)
        return proof_of(one, claim, [*signs, *others], 2 * (SECOND_EFFORT if is_likely else GUESSING_EFFORT), left_out)

    is_plain = not any(part.op in (*t.BINDERS, "operator") for part in t.subterms(*original.claim[1:]))
    has_context = signs or one.together.hypotheses or one.is_another_reading
    has_context = has_context or any(not premise.name for premise in one.case.known)  # the range of a bound variable
    could_help = any(probe.holds(fact) is False for probe in failing for fact in _assumed(one, signs))
    if has_context and (not failing or could_help or not is_plain):
        yield from tried(original)
    elif not failing and not is_plain:
        yield from proof_of(one, original, (), 2 * GUESSING_EFFORT, is_new=False)
    closest = sorted(variants, key=lambda claim: (claim.strangers, len(claim.sources)))[:_MAX_VARIANTS]
    holding = (claim for claim in closest if not premises.counterexamples(claim.claim))
    if (variant := next(holding, None) if failing else None) is not None:
        yield from tried(variant)
    for chosen in premises.likely_premises(original.claim, [fact for fact, _ in facts], failing):
        yield from tried(original, [facts[k] for k in chosen])
    for claim, lemma in islice(_lemmas_for(closest, one), 1) if failing else ():
        yield from tried(claim, [lemma])
    called = {part.data for part in t.subterms(*original.claim[1:]) if part.op == "apply"}
    if general and called:
        yield from tried(original, (), general)
    gradients = {part.data for premise in general for part in t.subterms(*premise.fact[1:]) if part.op == "apply"}
    for claim in islice((claim for claim in closest if _brings_in(claim, gradients - called)), bool(called)):
        yield from tried(claim, (), general)
    for claim in [claim for claim in closest[:1] if claim is not variant and claim.strangers < original.strangers]:
        yield from tried(claim, (), general if called else ())


def _brings_in(claim: Rewritten, functions: Set[str]) -> bool:
    """As g = ∇f(x) brings in the gradient of which convexity speaks."""
    return len(claim.sources) == 1 and any(x.op == "apply" and x.data in functions for x in put_in(claim.claim))


def _lemmas_for(variants: Sequence[Rewritten], one: Attempt) -> Iterator[tuple[Rewritten, Known]]:
    """A bound on Π(y) applies to x once x = Π(y) is put in."""
    bounds = [
        (reading.facts[0], source) for source, reading in one.together.results if reading.facts[0].relation != "="
    ]
    for claim in variants:
        new = {part.data for value in put_in(claim.claim) for part in t.subterms(value) if part.op == "apply"}
        plain = Fact(claim.claim.relation, *map(unnamed, claim.claim[1:]))
        for fact, source in bounds if new and len(claim.sources) == 1 else ():
            if any(part.op == "apply" and part.data in new for part in t.subterms(*fact[1:])):
                found, failing = list(_instances(fact, source, plain, one, True)), premises.counterexamples(plain)
                for chosen in premises.likely_premises(plain, found, failing):
                    yield from [(claim, (found[chosen[0]], source._replace(is_firm=False)))] * (len(chosen) == 1)


def fixed_letters(fact: Fact, source: Source, one: Attempt) -> Set[Term]:
    """Without a word on it, f(y) ≤ f(x) is not for all y if y has a formula, and V_π ≥ V_μ is for no other π."""
    if source.is_instance:
        return fact.free
    calls = (part.data for part in t.subterms(*fact[1:]) if part.op == "apply")
    has_labels = any(HOLE in name.partition(r"\left")[0] and name.endswith(r"\right)") for name in calls)
    is_specific = has_labels or not fact.free.isdisjoint(formulas_of(one.together))
    is_specific = is_specific and not (source.is_lemma or is_quantified(source.place))
    if not source.is_general and (is_specific or is_particular(source.place)):
        for_all = source.place.link.for_all if isinstance(source.place, Statement) else ()
        return {v for v in fact.free if v.data not in for_all}
    bounded = one.case.background.context.bounded_letters(source)
    return {v for v in fact.free if v.data in bounded}


def _instances(fact: Fact, source: Source, claim: Fact, one: Attempt, by_any_part: bool) -> Iterator[Fact]:
    return premises.instances(fact, claim, by_any_part, fixed_letters(fact, source, one))


def _assumed(one: Attempt, signs: Sequence[Known]) -> Iterator[Fact]:
    yield from (premise.fact for premise in one.together.hypotheses if premise not in one.for_all)
    yield from (fact for fact, _ in signs)


def _is_a_norm(term: Term) -> bool:
    return term.op == "apply" and term.data.startswith(r"\|")


def is_a_sign(fact: Fact) -> bool:
    """As 0 < η and t ≥ 1 are."""
    is_bound = any(
        (side.op in ("symbol", "item", "dimension") or _is_a_norm(side)) and not other.free
        for side, other in (fact[1:], fact[:0:-1])
    )
    return is_bound and fact.relation != "="


def _gives_a_mean(fact: Fact, own: Set[str]) -> bool:
    """As 𝔼[g] = ∇f(x) does, of a letter of the claim."""
    is_plain = t.kind(fact.left) == "mean" and fact.left.args[0].op in ("symbol", "item", "apply")
    return fact.relation == "=" and is_plain and letters(fact.left.args[0]) <= own


def _is_stationary(fact: Fact, own: Set[str]) -> bool:
    """As ∇f(x*) = 0 says of a point of the claim."""
    is_a_gradient = fact.left.op == "apply" and differentiated(fact.left.data)[0] != fact.left.data
    return is_a_gradient and fact.relation == "=" and not fact.right.free and letters(*fact.left.args) <= own


def signs_and_facts(one: Attempt) -> tuple[list[Known], list[Known]]:
    """The bounds on single letters of the claim and their means, and all else that it might rest on."""
    claim, signs, facts = one.case.fact, dict[Fact, Source](), dict[Fact, Source]()
    own, has_a_mean = letters(*claim[1:]), any(t.kind(part) == "mean" for part in t.subterms(*claim[1:]))
    parts = set(t.subterms(*claim[1:]))
    for source, reading in one.together.results:
        if not (fact := reading.facts[0]).fits or fact.left is fact.right or not letters(*fact[1:]):
            continue
        if fact.relation == "=" and all(side.op == "symbol" for side in fact[1:]):  # "take x = xₜ"
            continue
        if is_a_sign(fact) or (source.is_custom and fact.relation != "=" and fact.right in (t.ZERO, t.ONE)):
            signs |= {fact: source} if letters(*fact[1:]) <= own and fact not in signs else {}
            continue
        if fact.left.op == "apply" and fact.left in parts and fact.relation != "=" and not fact.right.free:
            signs.setdefault(fact, source)
        if (has_a_mean and _gives_a_mean(fact, own)) or (one.for_all and _is_stationary(fact, own)):
            signs.setdefault(fact, source)
        facts.setdefault(fact, source)
        for instance in _instances(fact, source, claim, one, source.is_lemma) if fact.relation != "=" else ():
            facts.setdefault(instance, source._replace(is_firm=False))
    assumed = ((premise.fact, source) for premise, source in one.together.hypotheses.items())
    for fact, source in extrema.at_points(claim, [*facts.items(), *assumed], one.case.statement):
        facts.setdefault(fact, source)
    return list(signs.items()), list(facts.items())
