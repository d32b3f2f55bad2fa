"""From a fact on some symbols to the same for all their values."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from symbound.elaborate.substitution import replace
from symbound.errors import Unread
from symbound.function_classes import POINTS, FunctionClass, defining_facts, universals
from symbound.kernel import terms as t
from symbound.kernel.domain import fact_conditions
from symbound.kernel.terms import SCALAR, Fact, Term
from symbound.printing import fact_text
from symbound.syntax.derivative_names import derivative_of, differentiated


def for_all_values(fact: Fact, names: Mapping[Term, str], declared: Collection[str] = ()) -> list[Fact]:
    """To speak of f′ or ∇f at every point is to say that f is differentiable, unless that name is `declared` itself."""
    relation, *sides = fact
    for symbol, name in names.items():
        sides = [replace(side, symbol, t.generic(name, symbol.shape)) for side in sides]
    fact = Fact(relation, *sides)
    if not universals(fact) or not fact.fits:
        return [fact]
    # To assume a fact is to assume that it is defined, which for log u would be to assume that every u is positive.
    for condition in fact_conditions(fact):
        if condition.relation != "exists" and set(universals(condition)) & fact.free and not _is_evident(condition):
            unmet = fact_text(
                Fact(
                    condition.relation,
                    *(
                        t.substitute(side, {v: t.symbol(v.data, v.shape) for v in universals(fact)})
                        for side in condition[1:]
                    ),
                )
            )
            raise Unread(f"it is stated for all values, but is defined only where {unmet}")
    calls = (part for part in t.subterms(*sides) if part.op == "apply" and part.data not in declared)
    return list(dict.fromkeys([fact, *_derivatives(calls, fact.free)]))


def _derivatives(parts: Iterable[Term], free: frozenset[Term]) -> Iterator[Fact]:
    for part in parts:
        if part.args and part.args[-1].op == "generic" and part.args[-1] in free:
            name, order = differentiated(part.data)
            u = t.generic(POINTS[0], part.args[-1].shape)
            value = t.apply(name, (*part.args[:-1], u))
            if order == 1 and part.shape == u.shape and derivative_of(value).data == part.data:
                yield from defining_facts(FunctionClass.DIFFERENTIABLE, u, value, derivative_of(value))


def _is_evident(condition: Fact) -> bool:
    return condition.left.shape == SCALAR and _sign(condition.left) >= (1 if condition.relation == ">=" else 2)


def _sign(term: Term) -> int:
    """2 if the form of a term makes it positive, 1 if it makes it not negative, and otherwise 0."""
    match term.op:
        case "number":
            return 2 * (term.data > 0)
        case "exp" | "dimension":
            return 2
        case "abs" | "norm":
            return 1
        case "pow" if t.literal(term.args[1]) in (2, 4, 6):
            return max(1, _sign(term.args[0]))
        case "sqrt" | "mul" | "div":
            return min(map(_sign, term.args))
        case "add":
            return max(signs) if min(signs := [_sign(arg) for arg in term.args]) else 0
    return 0
