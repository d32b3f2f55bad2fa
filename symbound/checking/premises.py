"""Which of many known facts are worth giving to the search for a proof of an inequality."""

from collections.abc import Iterator, Sequence, Set
from itertools import islice, product

from symbound.checking.probe import Probe, is_mean
from symbound.checking.rewriting import general_letters, matching
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term

MAX_INSTANCES = 24  # of one fact
_SAMPLES = 10
_MAX_COUNTEREXAMPLES = 5
_MAX_CHOSEN = 3
_PATTERNS = ("apply", "norm", "abs", "log", "exp", "sqrt", *t.THEORY_OPS)


def counterexamples(claim: Fact) -> list[Probe]:
    """Sample points at which an inequality fails."""
    probes = (Probe(claim, seed, is_wide=True) for seed in range(_SAMPLES))
    failing = (probe for probe in probes if probe.holds(claim) is False and not probe.is_strained)
    return list(islice(failing, _MAX_COUNTEREXAMPLES))


def likely_premises(claim: Fact, facts: Sequence[Fact], failing: Sequence[Probe]) -> Iterator[tuple[int, ...]]:
    """Small sets of facts, by their places. What implies the claim must fail wherever the claim does."""
    own = _changed_parts(claim)
    overlap = [_overlap(own, _changed_parts(fact)) for fact in facts]
    ranked = sorted((k for k in range(len(facts)) if overlap[k] > 0), key=lambda k: -overlap[k])
    if not failing or any(part.op in t.BINDERS or is_mean(part) for part in t.subterms(*claim[1:])):
        yield from ((k,) for k in ranked[:2])
        yield from [tuple(ranked[: _MAX_CHOSEN + 1])] * (len(ranked) > 1)
        return
    excluded = {k: {n for n, probe in enumerate(failing) if probe.holds(facts[k]) is False} for k in ranked}
    alone = [k for k in ranked if len(excluded[k]) == len(failing) and facts[k].relation != "="]
    yield from ((k,) for k in alone[:2])
    useful = [k for k in ranked if excluded[k]]
    chosen, missing = list[int](), set(own)
    while useful and len(chosen) < _MAX_CHOSEN:
        best = max(useful, key=lambda k: _overlap(missing, _changed_parts(facts[k])) + overlap[k] / 4)
        chosen.append(best)
        useful.remove(best)
        missing -= _changed_parts(facts[best])
    if set().union(*(excluded[k] for k in chosen)) == set(range(len(failing))) and chosen not in ([k] for k in alone):
        yield tuple(chosen)


def _summands(term: Term) -> list[Term]:
    if term.op in ("add", "neg"):
        return [one for arg in term.args for one in _summands(arg)]
    return _summands(term.args[0]) if term.op == "named" else [term]


def _changed_parts(fact: Fact) -> set[Term]:
    """The letters, calls and norms outside the terms that both sides have. An index does not tell two apart."""
    left, right = (set(_summands(side)) for side in fact[1:])
    parts = t.subterms(*sorted(left ^ right, key=repr))
    return {
        t.symbol(part.data) if part.op == "item" else part
        for part in parts
        if part.free and part.op in ("symbol", "item", "dimension", *_PATTERNS)
    }


def _overlap(own: set[Term], other: set[Term]) -> float:
    def weight(parts: set[Term]) -> float:
        return sum(3 if part.args else 1 for part in parts)

    shared = weight(own & other)
    return shared**2 / weight(other) if shared else 0.0


def arguments(term: Term) -> Iterator[Term]:
    """Of the functions in it. A norm is none, though one that is not known is read as a function."""
    return (arg for part in t.subterms(term) if part.op == "apply" and part.data[:2] != r"\|" for arg in part.args)


def instances(fact: Fact, claim: Fact, by_any_part: bool, fixed: Set[Term]) -> Iterator[Fact]:
    """A fact about f(x) and f(y) at the arguments that f has in the claim. A lemma is matched by its norms too."""
    kinds = _PATTERNS if by_any_part else ("apply",)
    patterns = [part for part in t.subterms(*fact[1:]) if part.op in kinds]
    inside = (one for part in patterns for one in (t.subterms(part) if by_any_part else arguments(part)))
    general = general_letters(fact, with_primes=True) - fixed
    variables = list(dict.fromkeys(one for one in inside if one.op == "symbol" and one in general))
    values: dict[Term, dict[Term, None]] = {variable: {} for variable in variables}
    for pattern, part in product(patterns, t.subterms(*claim[1:])):
        found = matching(pattern, part, frozenset(variables)) if pattern.op == part.op else None
        for variable, value in (found or {}).items():
            if variable in values and value.free <= claim.free:
                values[variable][value] = None
    for variable in variables:
        values[variable].update({variable: None} if variable in claim.free or not values[variable] else {})
    choices = product(*(list(values[variable])[:4] for variable in variables))
    distinct = (chosen for chosen in choices if len(set(chosen)) == len(chosen) and list(chosen) != variables)
    for chosen in islice(distinct, MAX_INSTANCES) if 0 < len(variables) <= 4 else ():
        at = dict(zip(variables, chosen, strict=True))
        if (instance := Fact(fact.relation, t.substitute(fact.left, at), t.substitute(fact.right, at))).fits:
            yield instance
