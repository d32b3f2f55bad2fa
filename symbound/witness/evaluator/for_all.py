"""Whether a fact holds for all values of its generic variables. That is decided where it is a polynomial in them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, product

from flint import fmpq_mat

from symbound.kernel import terms as t
from symbound.kernel.terms import SCALAR, Fact, Term

from . import matrices
from .matrices import Matrix, Number, Unknown
from .points import Scope

MAX_COORDINATES = 10
MAX_GRID = 2000
NO_DEGREE = 1000


def degree(term: Term, variables: frozenset[Term]) -> int:
    """At least the degree in these variables, and `NO_DEGREE` or more for what is no polynomial in them."""

    @cache
    def of(part: Term) -> int:
        if part.free.isdisjoint(variables):
            return 0
        match part.op, part.args:
            case "generic", _:
                return 1
            case (("add" | "neg" | "transpose" | "trace"), args):
                return max(map(of, args))
            case "mul", args:
                return sum(map(of, args))
            case "named", [body, *_]:
                return of(body)
            case "div", [top, bottom] if not of(bottom):
                return of(top)
            case "pow", [base, exponent] if (n := t.literal(exponent)) in range(1, 9):
                is_even_size = base.op in ("norm", "abs") and int(n or 0) % 2 == 0
                return int(n or 0) * of(base.args[0] if is_even_size else base)
            case "diff", [body, variable, point] if point is variable:
                return of(body)
        return NO_DEGREE

    return of(term)


def _with_squares(fact: Fact, variables: frozenset[Term]) -> Fact:
    """Where a scalar u stands only as |u|, or only as eᵘ, u² takes all those values."""
    done: dict[Term, Term] = {}
    for u in (variable for variable in variables if variable.shape == SCALAR):
        holders = {part for part in t.subterms(*fact[1:]) if u in part.args}
        if u not in fact[1:] and holders in ({t.absolute(u)}, {t.exp(u)}):
            done[holders.pop()] = t.power(u, t.TWO)

    def visit(term: Term) -> Term:
        if term not in done:
            done[term] = t.with_args(term, *map(visit, term.args)) if term.args else term
        return done[term]

    return Fact(fact.relation, visit(fact.left), visit(fact.right)) if done else fact


def conditions_for(fact: Fact) -> list[Fact] | None:
    """Facts that imply it, each free of generic variables or a polynomial that can be decided, or None."""
    variables = frozenset(variable for variable in fact.free if variable.op == "generic")
    fact = _with_squares(fact, variables)
    relation, large, small = fact if "<" not in fact.relation else (fact.relation.replace("<", ">"), *fact[:0:-1])
    most = degree(t.sub(large, small), variables)
    if not most or (most < NO_DEGREE and relation in ("=", "exists")):
        return [fact]
    if relation not in (">", ">=") or large.shape != SCALAR:
        return None
    if most <= 2:
        return [Fact(relation, large, small)]
    factors = large.args if large.op == "mul" and all(arg.shape == SCALAR for arg in large.args) else (large,)
    unsigned = [factor for factor in factors if factor.op not in ("abs", "norm")]
    if small.op in ("abs", "norm") and all(factor.free.isdisjoint(variables) for factor in unsigned):
        squares = t.mul(*(t.power(factor, t.TWO) for factor in factors))
        found = [t.sign(">=", t.mul(t.ONE, *unsigned)), Fact(relation, squares, t.power(small, t.TWO))]
    elif small.op == "abs":
        found = [Fact(relation, large, small.args[0]), Fact(relation, large, t.neg(small.args[0]))]
    else:
        return None
    return found if all(degree(t.sub(*one[1:]), variables) <= 2 for one in found) else None


def holds_everywhere(fact: Fact, scope: Scope) -> bool:
    """For one of the facts that `conditions_for` gives. False also where it cannot be told."""
    variables = sorted((variable for variable in fact.free if variable.op == "generic"), key=repr)
    shapes = [scope.point.shape(variable.shape) for variable in variables]
    count, gap = sum(rows * columns for rows, columns in shapes), t.sub(fact.left, fact.right)

    def at(coordinates: Sequence[int]) -> Matrix:
        entries = iter(coordinates)
        values = {
            v: fmpq_mat(*shape, [next(entries) for _ in range(shape[0] * shape[1])])
            for v, shape in zip(variables, shapes, strict=True)
        }
        value = Scope(scope.point, scope.meter, scope, values).value(gap)
        if not matrices.is_exact(value):
            raise Unknown
        return value

    most = degree(gap, frozenset(variables))
    try:
        if fact.relation in ("=", "exists"):  # a polynomial is 0 if it is so on a grid that is large enough
            grid = product(range(most + 1), repeat=count)
            return (most + 1) ** count <= MAX_GRID and all(
                matrices.is_zero(at(point)) for point in grid if sum(point) <= most
            )
        return most <= 2 and count <= MAX_COORDINATES and _is_never_negative(at, count, fact.relation == ">")
    except Unknown:
        return False


def _is_never_negative(at: Callable[[Sequence[int]], Matrix], count: int, strictly: bool) -> bool:
    """A quadratic is (1, x)ᵀ M (1, x), and its values at 0, ±eᵢ and eᵢ + eⱼ give M."""

    def value(*steps: tuple[int, int]) -> Number:
        return at([dict(steps).get(k, 0) for k in range(1, count + 1)])[0, 0]

    form = fmpq_mat(count + 1, count + 1)
    form[0, 0] = value()
    for i in range(1, count + 1):
        form[0, i] = form[i, 0] = (value((i, 1)) - value((i, -1))) / 4
        form[i, i] = value((i, 1)) - form[0, 0] - 2 * form[0, i]
    for i, j in combinations(range(1, count + 1), 2):
        known = form[0, 0] + 2 * form[0, i] + 2 * form[0, j] + form[i, i] + form[j, j]
        form[i, j] = form[j, i] = (value((i, 1), (j, 1)) - known) / 2
    is_constant = form.rank() == 1 and form[0, 0] > 0 and all(form[0, i] == 0 for i in range(1, count + 1))
    return is_constant or bool(matrices.is_definite(form, strictly))
