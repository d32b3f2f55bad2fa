"""That the terms under a sum or an integral have values, as conditions that a verdict can list."""

from collections.abc import Iterator

from symbound.checking.probe import Probe
from symbound.kernel import terms as t
from symbound.kernel.domain import conditions, opened
from symbound.kernel.terms import Fact, Term

_MOST = 12
_CALLS = ("item", "apply")


def inner_conditions(claim: Fact) -> tuple[Fact, ...]:
    """Each is stated for all values of its bound variables, so it must say nothing of the claim's other terms.

    That is so where they stand only as arguments of unknown functions, and no sign of such a function matters outside
    the binders: it could be given any values beyond their ranges.
    """
    found = dict.fromkeys(one for side in claim[1:] for one in _under_binders(side) if one.free - claim.free)
    outside = {part.data for side in claim[1:] for part in _outside_binders(side) if part.op in _CALLS and part.args}
    outside = outside if any(map(_depends_on_a_sign, t.subterms(*claim[1:]))) else set()
    probe = Probe(claim)
    kept = tuple(_for_all(one) for one in found if _is_harmless(one, one.free - claim.free, outside, probe))
    return kept if len(kept) <= _MOST else ()


def vanishing_divisors(claim: Fact) -> Iterator[Fact]:
    """The conditions s ≠ 0 on a sum that is zero at sample points, as Σ (xᵢ − x̄) is."""
    for need in (one for side in claim[1:] for one in conditions(side)) if claim.fits else ():
        is_of_a_sum = need.relation == "!=" and any(part.op == "sum" for part in t.subterms(need.left))
        if is_of_a_sum and need.free <= claim.free and Probe(claim).agrees(need._replace(relation="=")):
            yield need


def _depends_on_a_sign(term: Term) -> bool:
    is_root = term.op == "pow" and not t.is_integer(term.args[1])
    return is_root or term.op in ("abs", "norm", "sqrt", "operator")


def _for_all(condition: Fact) -> Fact:
    """With letters in place of the kernel's own variables, which no hypothesis may name."""
    fresh = sorted((v for v in condition.free if v.data.startswith("#")), key=repr)
    letters = {v: t.make(v.op, (), f"u_{{{k}}}", v.shape) for k, v in enumerate(fresh)}
    return Fact(condition.relation, *(t.substitute(side, letters) for side in condition[1:]))


def _under_binders(term: Term) -> Iterator[Fact]:
    for part in _outside_binders(term):
        if part.op in t.BINDERS and part.op != "diff":
            body = opened(part)[1]
            yield from conditions(body)
            yield from (one for term in _summands_of_means(body) for one in conditions(term))
            yield from _under_binders(body)


def _summands_of_means(body: Term) -> Iterator[Term]:
    """𝔼[a − b] splits only if 𝔼[a] and 𝔼[b] are finite too."""
    for mean in (part for part in _outside_binders(body) if t.kind(part) == "mean" and part.args[0].op == "add"):
        for summand in mean.args[0].args:
            yield t.with_args(mean, summand.args[0] if summand.op == "neg" else summand, *mean.args[1:])


def _outside_binders(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args[2:] if term.op in t.BINDERS else term.args[:1] if term.op == "named" else term.args:
        yield from _outside_binders(arg)


def _bare_parts(term: Term) -> Iterator[Term]:
    """Those that are no arguments of an unknown function."""
    yield term
    for arg in () if term.op in _CALLS else term.args[:1] if term.op == "named" else term.args:
        yield from _bare_parts(arg)


def _is_harmless(condition: Fact, bound: frozenset[Term], outside: set[str], probe: Probe) -> bool:
    parts = {part for side in condition[1:] for part in _bare_parts(side)}
    names = [part.data for part in parts if part.op in _CALLS and not bound.isdisjoint(part.free)]
    if condition.relation == "exists":
        return bool(names)
    if not bound.isdisjoint(parts):
        return False
    may_cancel = len(set(names)) < len(names) and any(part.op == "neg" for part in parts)  # xᵢ − xⱼ is 0 for i = j
    is_true_at_a_sample = probe.holds(condition) if condition.relation != "!=" else not probe.agrees(condition)
    return not may_cancel and outside.isdisjoint(names) and bool(is_true_at_a_sample)
