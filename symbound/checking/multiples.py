"""An inequality that is a known one rearranged: averaged, summed over its index, and multiplied by a constant.

Like `congruence`, this is trusted. A mean, a sum and a factor that is not negative keep an inequality.
"""

from collections import Counter
from collections.abc import Iterator

from symbound.checking.congruence import Part
from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.kernel.theories.probability import holds, is_conditioning, known, mean

_MAX_TERMS = 24
_ORDERS = {"<", "<=", ">", ">="}


def _gap(fact: Fact) -> Term:
    """The larger side less the smaller."""
    return t.sub(fact.right, fact.left) if fact.relation in ("<", "<=") else t.sub(fact.left, fact.right)


def _is_a_coefficient(term: Term) -> bool:
    parts = list(t.subterms(term))
    return all(part.shape == SCALAR and part.op not in ("item", "apply", "operator", *t.BINDERS) for part in parts)


def _outline(term: Term) -> str:
    """The same for a term at each time."""
    if term.op in ("symbol", "item"):
        return str(term.data).partition("_")[0]
    args = (arg for arg in term.args if term.op != "apply" or not t.is_integer(arg))
    return f"{term.op} {term.data}({', '.join(map(_outline, args))})"


def _terms(term: Term, coefficient: Term = t.ONE) -> Iterator[tuple[str, Term]]:
    """Each with its coefficient, under sums and means too. A term that is all coefficient is left out."""
    if _is_a_coefficient(term):
        return
    varying = [arg for arg in term.args if not _is_a_coefficient(arg)]
    if term.op == "add":
        for arg in varying:
            yield from _terms(arg, coefficient)
    elif term.op in ("neg", "named", "sum") or t.kind(term) == "mean":
        yield from _terms(term.args[0], t.neg(coefficient) if term.op == "neg" else coefficient)
    elif term.op == "div" and varying == [term.args[0]]:
        yield from _terms(term.args[0], t.div(coefficient, term.args[1]))
    elif term.op == "mul" and len(varying) == 1:
        yield from _terms(varying[0], t.mul(coefficient, *(arg for arg in term.args if arg is not varying[0])))
    else:
        yield _outline(term), coefficient


def _averaged(term: Term, given: tuple[Term, ...], constants: list[Term]) -> Term:
    """Its mean, taken term by term. `constants` gains the letters that came out of it."""
    varying = [arg for arg in term.args if not _is_a_coefficient(arg)]
    if _is_a_coefficient(term):
        constants += sorted((one for one in term.free if one.op == "symbol"), key=repr)
        return term
    if (
        term.op in ("add", "neg")
        or (term.op == "mul" and len(varying) == 1)
        or (term.op, varying) == ("div", [*term.args[:1]])
    ):
        return t.with_args(term, *(_averaged(arg, given, constants) for arg in term.args))
    is_nested = t.kind(term) == "mean" and not given and is_conditioning(term.args[1:])
    return mean(term.args[0] if is_nested else term, *given)


def _conditions_of_means(term: Term) -> set[tuple[Term, ...]]:
    return {one.args[1:] for one in t.subterms(term) if t.kind(one) == "mean"}


def _summed(term: Term, claim: Term) -> Iterator[Term]:
    indices = list(_indices(term) - claim.free)
    ranges = (part.args[2:] for part in t.subterms(claim) if part.op == "sum" and part.free <= claim.free)
    if not indices:
        yield term
    for low, high in dict.fromkeys(ranges) if len(indices) == 1 else ():
        yield t.total(term, indices[0], low, high)


def multiples(fact: Fact, claim: Fact) -> Iterator[Part]:
    """That the claim's gap is at least a multiple of the fact's. The factor is that of a term which each has once."""
    if fact.left.shape != SCALAR or claim.left.shape != SCALAR or not {fact.relation, claim.relation} <= _ORDERS:
        return
    gap, wanted = _gap(fact), _gap(claim)
    own, other = list(_terms(gap)), list(_terms(wanted))
    names, other_names = (Counter(name for name, _ in terms) for terms in (own, other))
    sizes = {name: len(factor.free) for name, factor in own}
    shared = sorted(names & other_names, key=lambda name: (names[name] + other_names[name], sizes[name]))
    if claim.relation in ("<", ">") or len(own) + len(other) > _MAX_TERMS or len(names) > len(shared) + 1 or not shared:
        return
    before, after = (next(factor for name, factor in terms if name == shared[0]) for terms in (own, other))
    factor, constants = t.ONE if before is after else t.div(after, before), list[Term]()
    conditions = [t.sign(">=", factor)]
    means = _conditions_of_means(wanted)
    for given in means if len(means) == 1 and means != _conditions_of_means(gap) else ():
        gap = _averaged(gap, given, constants) if is_conditioning(given) else gap
        conditions += (holds(known(letter, *given)) for letter in dict.fromkeys(constants))
    for whole in _summed(gap, wanted) if _indices(factor) <= claim.free else ():
        yield Part(Fact(">=", wanted, t.mul(factor, whole)), tuple(conditions))


def _indices(term: Term) -> set[Term]:
    return {one for one in term.free if one.op == "index"}
