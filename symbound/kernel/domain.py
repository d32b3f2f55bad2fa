"""Where a term is defined. The conditions come from the tree as written, before anything cancels."""

from functools import lru_cache

from .budget import meters, spend
from .terms import (
    BINDERS,
    EVERY,
    INFINITY,
    MISFIT,
    ONE,
    SIGNATURES,
    THEORY_OPS,
    ZERO,
    Fact,
    Term,
    add,
    counts,
    fresh,
    invertible,
    is_integer,
    kind,
    literal,
    neg,
    sign,
    sub,
    substitute,
    subterms,
    with_args,
)

INFINITE = (INFINITY, neg(INFINITY))
NEVER = Fact("!=", ZERO, ZERO)


def length(series: Term) -> Term:
    """The number of terms of a sum."""
    _, _, low, high = series.args
    return high if low is ONE else add(high, neg(low), ONE)


def opened(binder: Term) -> tuple[Term, Term]:
    """A fresh variable, and the body in terms of it. The variable of a sum is made to count from 1."""
    if binder.opened is None or meters.get():  # a replay pays for it each time, whatever was done before
        body, bound, *parameters = binder.args
        variable = fresh(bound, binder)
        value = sub(add(variable, parameters[0]), ONE) if counts(binder) and parameters[0] is not ONE else variable
        binder.opened = variable, substitute(body, {bound: value})
    return binder.opened


def closed(binder: Term, body: Term) -> Term:
    """The same operation on another body, which is written in the variable of `opened(binder)`."""
    variable = fresh(binder.args[1], binder)
    if counts(binder):
        return with_args(binder, body, variable, ONE, *([length(binder)] if binder.args[3:] else []))
    return with_args(binder, body, variable, *binder.args[2:])


def canonical(term: Term) -> Term:
    """The same term whatever its bound variable is called."""
    return closed(term, opened(term)[1]) if term.op in BINDERS else term


def conditions(term: Term) -> tuple[Fact, ...]:
    """Facts that make the term defined, inner ones first. One with a fresh variable is meant for all its values."""
    if term.conditions is None:
        inner = [condition for part in _parts(term) for condition in conditions(part)]
        if term.op == "integral" or (term.op == "binding" and term.shape != MISFIT and SIGNATURES[term.data].is_local):
            variable = fresh(term.args[1], term)  # whoever shows that it exists shows that the body is defined
            inner = [condition for condition in inner if variable not in condition.free]
        term.conditions = tuple(dict.fromkeys(inner + _own(term)))
    spend(1 + len(term.conditions))
    return term.conditions


def fact_conditions(fact: Fact) -> tuple[Fact, ...]:
    return tuple(dict.fromkeys(conditions(fact.left) + conditions(fact.right)))


def assumable(fact: Fact) -> tuple[Fact, ...]:
    """The conditions that a conditional verdict may list. Those on a bound variable ask for too much."""
    free, found = fact.free, fact_conditions(fact)
    spend(len(free) * (1 + len(found) // 8))
    return tuple(c for c in found if all(v in free or v.op == "dimension" for v in c.free) and c != NEVER)


def for_each_member(fact: Fact) -> tuple[Fact, ...]:
    """Further conditions that it may list, for all members of a family: that a mean of them is finite, or that a
    term under a sum or an integral is defined, as log pᵢ is for pᵢ > 0."""

    def is_on_members(term: Term) -> bool:
        indices = {variable for variable in term.free if variable.op in EVERY}
        places = {part for part in subterms(term) if part.op == "add" and is_integer(part)}  # as the i − 1 of xᵢ₋₁ is
        indices |= {place for place in places if not indices.isdisjoint(place.free)}
        holders = (part for part in subterms(term) if not indices.isdisjoint(part.args) and part not in places)
        return all(part.op == "item" and all(k.op != "generic" for k in part.args) for part in holders)

    def can_hold(mean: Term) -> bool:
        """To assume that a mean is finite is to assume that its operand is defined."""
        bound = mean.free - fact.free
        inner = (c for c in conditions(mean) if c.relation != "exists" and not bound.isdisjoint(c.free))
        return all(_is_on_one_member(c, c.free - fact.free) for c in inner)

    means = (c for c in fact_conditions(fact) if c.relation == "exists" and kind(c.left) == "mean")
    signs = (c for c in fact_conditions(fact) if c.relation != "exists" and _is_on_one_member(c, c.free - fact.free))
    return *(c for c in means if is_on_members(c.left) and can_hold(c.left)), *signs


def _is_on_one_member(condition: Fact, bound: frozenset[Term]) -> bool:
    """One bound variable stands in it, and only as an argument. xᵢ ≠ x₁ could not hold for all its values."""
    if len(bound) != 1 or any(variable.op in EVERY for variable in condition.free - bound):
        return False
    parts = list(subterms(*condition[1:]))
    names = [part.data for part in parts if part.op in ("item", "apply") and part.args]
    if len(names) != len(set(names)):
        return False
    seen, waiting = set[Term](), [condition.left, condition.right]
    while waiting:
        if (part := waiting.pop()) not in seen and part.op not in ("item", "apply"):
            seen.add(part)
            waiting += part.args
    return seen.isdisjoint(bound)


def necessary(fact: Fact) -> tuple[Fact, ...]:
    """The conditions that hold wherever the fact does. x^k = 1 does not make x positive, nor does an empty sum."""
    return _necessary.__wrapped__(fact) if meters.get() else _necessary(fact)  # a replay pays for it each time


@lru_cache(maxsize=1024)
def _necessary(fact: Fact) -> tuple[Fact, ...]:
    certain, seen = set[Fact](), set[Term]()
    waiting = [fact.left, fact.right] if fact_conditions(fact) else []
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            spend(4 + len(term.args))
            certain.update(c for c in _own(term) if c.relation == "exists" or _is_exact(term))
            waiting += () if _may_be_empty(term) else _parts(term)
    return tuple(condition for condition in assumable(fact) if condition in certain)


def _is_exact(term: Term) -> bool:
    if term.op in THEORY_OPS:
        return term.shape != MISFIT and SIGNATURES[term.data].is_exact
    return term.op != "pow" or literal(term.args[1]) is not None


def _may_be_empty(term: Term) -> bool:
    return counts(term) and len(term.args) == 4 and not is_integer(length(term), positive=True)


def _parts(term: Term) -> tuple[Term, ...]:
    if term.op == "named":
        return term.args[:1]
    if term.op == "diff":
        return term.args[2], substitute(term.args[0], {term.args[1]: term.args[2]})
    if term.op in BINDERS:
        limits = [limit for limit in term.args[2:] if not (term.op in ("integral", "binding") and limit in INFINITE)]
        return *limits, opened(term)[1]
    return term.args


def _own(term: Term) -> list[Fact]:
    match term.op, term.args:
        case ("inv", [operand]) | ("div", [_, operand]):
            return [] if literal(operand) else [invertible(operand)]
        case "log", [operand]:
            return [sign(">", operand)]
        case "sqrt", [operand]:
            return [sign(">=", operand)]
        case "pow", [base, exponent]:
            value = literal(exponent)
            if value is not None and value.denominator == 1:
                return [] if value >= 0 else [invertible(base)]
            if is_integer(exponent):
                return [] if is_integer(exponent, positive=True) else [invertible(base)]
            return [sign(">=" if value is not None and value > 0 else ">", base)]
        case "sum", _:
            return [] if is_integer(length(term), positive=True) else [sign(">=", length(term))]
        case "expect", [*_, covariance]:
            return [sign(">=", covariance), Fact("exists", term, term)]
        case (("diff" | "integral" | "volume"), _):
            return [Fact("exists", term, term)]
        case (("operator" | "binding"), _):
            return SIGNATURES[term.data].conditions(term) if term.shape != MISFIT else [NEVER]
    return [NEVER] if term is INFINITY else []
