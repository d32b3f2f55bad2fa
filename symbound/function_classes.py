"""What it means that a function is convex, smooth or Lipschitz, as facts for all points.

A convex function on the whole space has a subgradient at each point, and only a convex one has. So ∇f names the
gradient where f has one, and a subgradient elsewhere. Only `DIFFERENTIABLE` ties it to the derivative.
"""

from enum import Enum

from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact, Term, inner

POINTS = "uvwyz"  # the names of the arguments


class FunctionClass(Enum):
    ANY = "a function"
    DIFFERENTIABLE = "differentiable"
    CONVEX = "convex"
    CONCAVE = "concave"
    SMOOTH = "smooth"
    STRONGLY_CONVEX = "strongly convex"
    STRONGLY_CONCAVE = "strongly concave"
    LIPSCHITZ = "Lipschitz"
    NONDECREASING = "nondecreasing"
    NONINCREASING = "nonincreasing"
    INCREASING = "strictly increasing"
    DECREASING = "strictly decreasing"


def size(x: Term) -> Term:
    return t.absolute(x) if x.shape == t.SCALAR else t.norm(x)


def defining_facts(kind: FunctionClass, u: Term, value: Term, gradient: Term, constant: Term = t.ZERO) -> list[Fact]:
    """`value` and `gradient` are those of the function at the generic point u."""
    v = t.generic(POINTS[1], u.shape)
    at_v, step = t.substitute(value, {u: v}), t.sub(v, u)
    tangent = (value, inner(gradient, step))
    square = t.mul(t.div(constant, t.TWO), t.power(size(step), t.TWO))

    def lipschitz(term: Term) -> list[Fact]:
        change = t.sub(t.substitute(term, {u: v}), term)
        return [Fact("<=", size(change), t.mul(constant, size(step))), *signed(">=")]

    def signed(relation: str) -> list[Fact]:
        return [] if (t.literal(constant) or 0) > 0 else [t.sign(relation, constant)]

    match kind:
        case FunctionClass.DIFFERENTIABLE:
            return [Fact("=", t.diff(value, u), gradient)]
        case FunctionClass.CONVEX | FunctionClass.CONCAVE:
            return [Fact(">=" if kind is FunctionClass.CONVEX else "<=", at_v, t.add(*tangent))]
        case FunctionClass.STRONGLY_CONVEX:
            return [Fact(">=", at_v, t.add(*tangent, square)), *signed(">")]
        case FunctionClass.STRONGLY_CONCAVE:
            return [Fact("<=", at_v, t.add(*tangent, t.neg(square))), *signed(">")]
        case FunctionClass.SMOOTH:
            return [Fact("=", t.diff(value, u), gradient), *lipschitz(gradient)]
        case FunctionClass.LIPSCHITZ:
            return lipschitz(value)
        case FunctionClass.ANY:
            return [Fact("=", value, value)]
    is_strict = kind in (FunctionClass.INCREASING, FunctionClass.DECREASING)
    relation = ">" if kind in (FunctionClass.INCREASING, FunctionClass.NONDECREASING) else "<"
    if u.shape != t.SCALAR:
        raise Unread(f"only a function of a scalar is read as {kind.value}")
    further = t.substitute(value, {u: t.add(u, t.exp(v))})
    weakly = Fact(relation + "=", t.substitute(value, {u: t.add(u, t.absolute(v))}), value)
    return [weakly, Fact(relation, further, value)] if is_strict else [weakly]


def universals(fact: Fact) -> list[Term]:
    """The generic variables for all whose values a fact is stated."""
    return sorted((variable for variable in fact.free if variable.op == "generic"), key=lambda v: v.data)


def unit_interval(u: Term) -> Term:
    """It is u on [0, 1], and takes no other values."""
    return t.div(t.add(t.absolute(u), t.neg(t.absolute(t.sub(u, t.ONE))), t.ONE), t.TWO)
