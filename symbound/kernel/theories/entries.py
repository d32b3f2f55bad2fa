"""Entries, the unit and ones vectors, diag and the entrywise product (Horn and Johnson, Matrix Analysis, chapter 0).

A subscript that holds no index must lie in its range. One that does is not checked, and outside the range it stands
for the first place. No rule depends on that choice, so what is proved holds wherever its entries exist.
"""

from collections.abc import Callable

from ..algebra import Algebra
from ..calculus import Law, constant_in, require
from ..domain import length, opened
from ..rules import Rule, eq, eye, ge, gt, ne, size
from ..sizes import Size
from ..terms import (
    MISFIT,
    ONE,
    SCALAR,
    ZERO,
    Fact,
    Shape,
    Signature,
    Term,
    add,
    det,
    dimension,
    fresh,
    identity,
    index,
    is_integer,
    kind,
    mul,
    number,
    operator,
    sub,
    substitute,
    subterms,
    total,
    trace,
    transpose,
    with_args,
    zero,
)
from ..theory import Theory
from .products import product

MAX_LISTED = 12  # the largest size whose places a law lists one by one
MAX_EXPANDED = 5  # and the largest whose determinant it writes out
Rate = Callable[[Term], Term]


def unit(rows: Size, place: Term) -> Term:
    """The identity among the operands only carries the size."""
    return ONE if rows == 1 else operator("unit", identity(rows), place)


def ones(rows: Size) -> Term:
    return ONE if rows == 1 else operator("ones", identity(rows))


def diag(column: Term) -> Term:
    return operator("diag", column)


def hadamard(A: Term, B: Term) -> Term:
    return operator("hadamard", A, B)


def picked(A: Term, i: Term, j: Term = ONE) -> Term:
    return mul(transpose(unit(A.shape[0], i)), A, unit(A.shape[1], j))


def over_rows(A: Term, body: Callable[[Term], Term], operation: Callable[..., Term] = total) -> Term:
    """The sum over the unit vectors that have as many rows as A."""
    i = fresh(index(""), A)
    return operation(body(unit(A.shape[0], i)), i, ONE, size(A))


def units(rows: Size, most: int = MAX_LISTED) -> list[Term]:
    require(isinstance(rows, int) and rows <= most, "the size is not a small number")
    return [unit(rows, number(k + 1)) for k in range(int(rows))]


def _shape(*args: Term, of: str) -> Shape:
    match of, [arg.shape for arg in args]:
        case ("unit", [(n, m), (1, 1)]) | ("ones" | "diagonal", [(n, m)]) if n == m:
            return n, 1
        case "entry", [(_, 1), (1, 1)] | [_, (1, 1), (1, 1)]:
            return SCALAR
        case "diag", [(n, 1)]:
            return n, n
        case "hadamard", [first, second] if first == second:
            return first
    return MISFIT


def _in_range(term: Term) -> list[Fact]:
    whole, *places = term.args
    found = []
    for place, last in zip(places, map(dimension, whole.shape), strict=False):
        if place is not ONE and all(variable.op != "index" for variable in place.free):
            found += [] if is_integer(place, positive=True) else [ge(place, ONE)]
            found += [] if place is last else [ge(last, place)]
    return found


def outrunning(hypothesis: Fact) -> frozenset[Term]:
    """Its indices that pick entries and do more, as in xᵢ = i. Past the size it would speak of the first entry."""
    ranges: dict[Term, set[Size | None]] = {variable: set() for variable in hypothesis.free if variable.op == "index"}
    picking = set[Term]()
    for part in subterms(*hypothesis[1:]) if ranges else ():
        for k, arg in enumerate(part.args):
            is_place = k > 0 and kind(part) in ("entry", "unit")
            picking.update(arg.free if is_place else ())
            ranges.get(arg, set()).add(part.args[0].shape[k - 1] if is_place else None)
    return frozenset(
        i for i, found in ranges.items() if i in picking and (len(found) > 1 or None in found or i in hypothesis[1:])
    )


def product_rule(term: Term, rate: Rate) -> Term:
    """For an operator that is linear in each operand."""
    return add(*(with_args(term, *term.args[:k], rate(a), *term.args[k + 1 :]) for k, a in enumerate(term.args)))


def multilinearity(algebra: Algebra, term: Term) -> list[Fact]:
    """Move the operator inside the sums, signs and leading scalars of its first operand that has any."""

    def inside(k: int, part: Term) -> Term:
        algebra.spend(1 + len(part.args))
        if part.op in ("add", "neg"):
            return with_args(part, *(inside(k, arg) for arg in part.args))
        if part.op == "mul" and len(part.args) > 1 and part.args[0].shape == SCALAR:
            return mul(part.args[0], inside(k, mul(*part.args[1:])))
        return zero(term.shape) if part.op == "zero" else with_args(term, *term.args[:k], part, *term.args[k + 1 :])

    moved = (inside(k, operand) for k, operand in enumerate(term.args))
    return [eq(term, next((other for other in moved if other is not term), term))]


def unit_orthogonal(_: Algebra, e: Term, j: Term) -> list[Fact]:
    i = e.args[1]
    require(is_integer(sub(i, j)) and all(v.op != "index" for v in i.free | j.free), "a place may be out of range")
    return [ne(sub(i, j)), eq(mul(transpose(e), with_args(e, e.args[0], j)), ZERO)]


def unit_picks_term(_: Algebra, binder: Term, f: Term, u: Term, j: Term) -> list[Fact]:
    """eⱼᵀ Σ eᵢ f(eᵢ) = f(eⱼ), where the row f is written in the variable u."""
    (i, body), rows = opened(binder), binder.shape[0]
    require(u.op == "generic" and (u.shape, f.shape) == ((rows, 1), (1, binder.shape[1])), "f and u do not fit the sum")
    constant_in(i, f)
    each, one = (substitute(f, {u: unit(rows, place)}) for place in (i, j))
    guards = [eq(length(binder), size(binder)), eq(body, mul(unit(rows, i), each))]
    return [*guards, eq(mul(transpose(unit(rows, j)), binder), one)]


def units_complete(_: Algebra, one: Term) -> list[Fact]:
    return [eq(one, add(*(mul(e, transpose(e)) for e in units(one.shape[0]))))]


def minor(A: Term, rows: list[Term], columns: list[Term]) -> Term:
    """Laplace's expansion along the first of these rows."""
    parts = (
        mul(number((-1) ** k), mul(transpose(rows[0]), A, e), minor(A, rows[1:], columns[:k] + columns[k + 1 :]))
        for k, e in enumerate(columns)
    )
    return add(*parts) if rows else ONE


def det_expansion(_: Algebra, term: Term) -> list[Fact]:
    places = units(term.args[0].shape[0], MAX_EXPANDED)
    return [eq(term, minor(term.args[0], places, places))]


def _e(A: Term, place: Term, side: int = 0) -> Term:
    return unit(A.shape[side], place)


def _signature(name: str, **more: object) -> Signature:
    return Signature(lambda *args: _shape(*args, of=name), is_exact=True)._replace(**more)  # type: ignore[arg-type]


THEORY = Theory(
    {
        "unit": _signature("unit", conditions=_in_range),
        "ones": _signature("ones"),
        "entry": _signature("entry", conditions=_in_range, derivative=lambda a, rate: rate(picked(*a.args))),
        **{name: _signature(name, derivative=product_rule) for name in ("diag", "diagonal", "hadamard")},
    },
    {
        "unit_norm": Rule("n1 11", lambda x, i: [eq(mul(transpose(_e(x, i)), _e(x, i)), ONE)]),
        "ones_unit": Rule("n1 11", lambda x, i: [eq(picked(ones(x.shape[0]), i), ONE)]),
        "sum_units": Rule("n1", lambda x: [eq(over_rows(x, lambda e: e), ones(x.shape[0]))]),
        "sum_unit_outer": Rule("n1", lambda x: [eq(over_rows(x, lambda e: mul(e, transpose(e))), eye(x))]),
        "trace_eq_sum": Rule("nn", lambda A: [eq(trace(A), over_rows(A, lambda e: mul(transpose(e), A, e)))]),
        "diag_eq_sum": Rule(
            "n1", lambda x: [eq(diag(x), over_rows(x, lambda e: mul(transpose(e), x, e, transpose(e))))]
        ),
        "diag_unit": Rule("n1 11", lambda x, i: [eq(mul(diag(x), _e(x, i)), mul(picked(x, i), _e(x, i)))]),
        "diag_transpose": Rule("n1", lambda x: [eq(transpose(diag(x)), diag(x))]),
        "diag_mul_ones": Rule("n1", lambda x: [eq(mul(diag(x), ones(x.shape[0])), x)]),
        "diag_ones": Rule("n1", lambda x: [eq(diag(ones(x.shape[0])), eye(x))]),
        "det_diag": Rule("n1", lambda x: [eq(det(diag(x)), over_rows(x, lambda e: mul(transpose(e), x), product))]),
        "diagonal_unit": Rule("nn 11", lambda A, i: [eq(picked(operator("diagonal", A), i), picked(A, i, i))]),
        "hadamard_column": Rule(
            "nk nk 11",
            lambda A, B, j: [eq(mul(hadamard(A, B), _e(A, j, 1)), mul(diag(mul(A, _e(A, j, 1))), B, _e(A, j, 1)))],
        ),
        "hadamard_comm": Rule("nk nk", lambda A, B: [eq(hadamard(A, B), hadamard(B, A))]),
        "hadamard_transpose": Rule(
            "nk nk", lambda A, B: [eq(transpose(hadamard(A, B)), hadamard(transpose(A), transpose(B)))]
        ),
        # Schur's product theorem (Horn and Johnson, 7.5.3).
        "hadamard_nonneg": Rule("nn nn", lambda A, B: [ge(A), ge(B), ge(hadamard(A, B))]),
        "hadamard_pos": Rule("nn nn", lambda A, B: [gt(A), gt(B), gt(hadamard(A, B))]),
    },
    {
        "entry_eq": Law(("entry",), lambda _, term: [eq(term, picked(*term.args))], evaluates=False),
        "multilinearity": Law(("diag", "diagonal", "hadamard", "kron", "vec"), multilinearity, evaluates=False),
        "unit_orthogonal": Law(("unit",), unit_orthogonal, evaluates=False),
        "unit_picks_term": Law(("sum",), unit_picks_term, evaluates=False),
        "units_complete": Law(("identity",), units_complete, evaluates=False),
        "det_expansion": Law(("det",), det_expansion, evaluates=False),
    },
)
