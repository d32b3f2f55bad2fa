"""Matrices made of blocks (Horn and Johnson, Matrix Analysis, 0.7 and 0.8). An entry is a block of size 1×1."""

from collections.abc import Sequence
from functools import reduce

from .. import sizes
from ..algebra import Algebra
from ..calculus import Law
from ..rules import Rule, eq, eye
from ..sizes import Size
from ..terms import MISFIT, Fact, Shape, Signature, Term, add, det, identity, inv, mul, operator, sub, with_args, zero
from ..terms import transpose as T
from ..theory import Theory
from .entries import ones, units


def stack(A: Term, B: Term) -> Term:
    return operator("stack", A, B)


def beside(A: Term, B: Term) -> Term:
    return operator("beside", A, B)


def block(*rows: Sequence[Term]) -> Term:
    lines = [reduce(lambda rest, first: beside(first, rest), row[::-1]) for row in rows]
    return reduce(lambda rest, first: stack(first, rest), lines[::-1])


def selectors(n: Size, m: Size) -> tuple[Term, Term]:
    """The first n columns of an identity, and the other m."""
    return stack(identity(n), zero((m, n))), stack(zero((n, m)), identity(m))


def _stacked(*shapes: Shape) -> Shape:
    match shapes:
        case [(n, k), (m, other)] if k == other and (rows := sizes.plus(n, m)):
            return rows, k
    return MISFIT


def stack_split(A: Term, B: Term) -> list[Fact]:
    top, bottom = selectors(A.shape[0], B.shape[0])
    return [eq(stack(A, B), add(mul(top, A), mul(bottom, B)))]


def selectors_complete(x: Term, y: Term) -> list[Fact]:
    return [eq(eye(stack(x, y)), add(*(mul(E, T(E)) for E in selectors(x.shape[0], y.shape[0]))))]


def stack_by_rows(_: Algebra, term: Term) -> list[Fact]:
    rows = [mul(T(e), part) for part in term.args for e in units(part.shape[0])]
    return [eq(term, add(*map(mul, units(term.shape[0]), rows)))]


THEORY = Theory(
    {
        name: Signature(shape, derivative=lambda term, rate: with_args(term, *map(rate, term.args)), is_exact=True)
        for name, shape in (
            ("stack", lambda *args: _stacked(*(arg.shape for arg in args))),
            ("beside", lambda *args: _stacked(*(arg.shape[::-1] for arg in args))[::-1]),
        )
    },
    {
        "beside_eq": Rule("kn km", lambda A, B: [eq(beside(A, B), T(stack(T(A), T(B))))]),
        "stack_split": Rule("nk mk", stack_split),
        "stack_mul": Rule(
            "nk mk nl ml", lambda A, B, C, D: [eq(mul(T(stack(A, B)), stack(C, D)), add(mul(T(A), C), mul(T(B), D)))]
        ),
        "stack_ones": Rule(
            "n1 m1", lambda x, y: [eq(ones(stack(x, y).shape[0]), stack(ones(x.shape[0]), ones(y.shape[0])))]
        ),
        "selectors_complete": Rule("n1 m1", selectors_complete),
        "det_block": Rule(
            "nn nm mn mm",
            lambda A, B, C, D: [eq(det(block([A, B], [C, D])), mul(det(A), det(sub(D, mul(C, inv(A), B)))))],
        ),
        "det_block_swap": Rule(
            "nn nm mn mm", lambda A, B, C, D: [eq(det(block([A, B], [C, D])), det(block([D, C], [B, A])))]
        ),
        "det_block_triangular": Rule(
            "nn nm mm", lambda A, B, D: [eq(det(block([A, B], [zero(B.shape[::-1]), D])), mul(det(A), det(D)))]
        ),
    },
    {"stack_by_rows": Law(("stack",), stack_by_rows, evaluates=False)},
)
