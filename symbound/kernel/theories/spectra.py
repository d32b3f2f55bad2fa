"""Extreme eigenvalues of symmetric matrices, induced norms, and powers (Horn and Johnson, chapters 4 and 5).

`one_norm` is the largest sum of a column's absolute values and `max_norm` that of a row's, so for a column they are
the 1-norm and the ∞-norm.
"""

from collections.abc import Callable
from functools import partial, reduce

from ..algebra import Algebra
from ..calculus import Law, require
from ..rules import Rule, commute, eq, eye, form, ge, gt, size
from ..terms import (
    HALF,
    MISFIT,
    ONE,
    SCALAR,
    TWO,
    Fact,
    Shape,
    Signature,
    Term,
    absolute,
    add,
    binding,
    fresh,
    index,
    inv,
    mul,
    neg,
    norm,
    operator,
    power,
    sqrt,
    sub,
    trace,
)
from ..terms import transpose as T
from ..theory import Theory
from .blocks import stack
from .entries import diag, ones, over_rows, picked, unit, units
from .kronecker import kron

top, bottom = partial(operator, "max_eigenvalue"), partial(operator, "min_eigenvalue")
spectral, one_norm, max_norm = (partial(operator, name) for name in ("spectral_norm", "one_norm", "max_norm"))
Function = Callable[[Term], Term]


def _of_matrix(*args: Term) -> Shape:
    return SCALAR if len(args) == 1 else MISFIT


def _of_square(*args: Term) -> Shape:
    return _of_matrix(*args) if args[0].shape[0] == args[0].shape[1] else MISFIT


def _eigenvalue_rules(name: str, f: Function, other: Function, order: int) -> dict[str, Rule]:
    """Stated for the largest. For the smallest, each order is reversed."""

    def beyond(relation: str, a: Term, b: Term) -> Fact:
        return Fact(relation, *(a, b)[::order])

    return {
        f"{name}_bound": Rule("nn", lambda A: [beyond(">=", mul(f(A), eye(A)), A)]),
        f"{name}_best": Rule("nn 11", lambda A, c: [beyond(">=", mul(c, eye(A)), A), beyond(">=", c, f(A))]),
        f"{name}_best_strict": Rule("nn 11", lambda A, c: [beyond(">", mul(c, eye(A)), A), beyond(">", c, f(A))]),
        f"{name}_neg": Rule("nn", lambda A: [eq(f(neg(A)), neg(other(A)))]),
        f"{name}_smul": Rule("11 nn", lambda c, A: [ge(c), eq(f(mul(c, A)), mul(c, f(A)))]),
        f"{name}_shift": Rule("nn 11", lambda A, c: [eq(f(add(A, mul(c, eye(A)))), add(f(A), c))]),
        f"{name}_inv": Rule("nn", lambda A: [gt(A), eq(f(inv(A)), inv(other(A)))]),
        f"{name}_pow": Rule("nn 11", lambda A, k: [ge(A), gt(k), eq(f(power(A, k)), power(f(A), k))]),
        f"{name}_conj": Rule("nn nn", lambda Q, A: [eq(mul(T(Q), Q), eye(Q)), eq(f(form(Q, A, Q)), f(A))]),
        f"{name}_kron": Rule("nn mm", lambda A, B: [ge(A), ge(B), eq(f(kron(A, B)), mul(f(A), f(B)))]),
    }


def _norm_rules(name: str, f: Function) -> dict[str, Rule]:
    return {
        f"{name}_nonneg": Rule("nk", lambda A: [ge(f(A))]),
        f"{name}_one": Rule("nn", lambda A: [eq(f(eye(A)), ONE)]),
        f"{name}_smul": Rule("11 nk", lambda c, A: [eq(f(mul(c, A)), mul(absolute(c), f(A)))]),
        f"{name}_add_le": Rule("nk nk", lambda A, B: [ge(add(f(A), f(B)), f(add(A, B)))]),
        f"{name}_mul_le": Rule("nk km", lambda A, B: [ge(mul(f(A), f(B)), f(mul(A, B)))]),
        f"{name}_outer": Rule("n1 1k", lambda x, y: [eq(f(mul(x, y)), mul(f(x), f(y)))]),
        f"{name}_kron": Rule("nk ml", lambda A, B: [eq(f(kron(A, B)), mul(f(A), f(B)))]),
        f"{name}_diag": Rule("n1", lambda x: [eq(f(diag(x)), one_norm(T(x)))]),
    }


def one_norm_le(_: Algebra, term: Term, bound: Term) -> list[Fact]:
    [A] = term.args
    column = mul(A, unit(A.shape[1], fresh(index(""), A, bound)))
    return [ge(bound, one_norm(column)), ge(bound, term)]


def one_norm_by_columns(_: Algebra, term: Term) -> list[Fact]:
    def larger(a: Term, b: Term) -> Term:
        return mul(HALF, add(a, b, absolute(sub(a, b))))

    return [eq(term, reduce(larger, (one_norm(mul(*term.args, e)) for e in units(term.args[0].shape[1]))))]


def eigenvalue_of_two(_: Algebra, term: Term) -> list[Fact]:
    [A] = term.args
    require(A.shape == (2, 2), "the matrix is not 2×2")
    a, b, d = (picked(A, i, j) for i, j in ((ONE, ONE), (ONE, TWO), (TWO, TWO)))
    gap = norm(stack(sub(a, d), mul(TWO, b)))
    return [eq(term, mul(HALF, add(trace(A), gap if term.data == "max_eigenvalue" else neg(gap))))]


_EIGENVALUE = Signature(_of_square, lambda term: [eq(term.args[0], T(term.args[0]))])
THEORY = Theory(
    dict.fromkeys(("max_eigenvalue", "min_eigenvalue"), _EIGENVALUE)
    | dict.fromkeys(("spectral_norm", "one_norm", "max_norm"), Signature(_of_matrix)),
    {
        **_eigenvalue_rules("max_eigenvalue", top, bottom, 1),
        **_eigenvalue_rules("min_eigenvalue", bottom, top, -1),
        **_norm_rules("spectral_norm", spectral),
        **_norm_rules("one_norm", one_norm),
        "spectral_norm_sq": Rule("nk", lambda A: [eq(power(spectral(A), TWO), top(mul(T(A), A)))]),
        "spectral_norm_of_nonneg": Rule("nn", lambda A: [ge(A), eq(spectral(A), top(A))]),
        "spectral_norm_of_column": Rule("n1", lambda x: [eq(spectral(x), norm(x))]),
        "spectral_norm_transpose": Rule("nk", lambda A: [eq(spectral(T(A)), spectral(A))]),
        "spectral_norm_bound": Rule("nk", lambda A: [ge(mul(power(spectral(A), TWO), eye(T(A))), mul(T(A), A))]),
        "spectral_norm_best": Rule(
            "nk 11", lambda A, c: [ge(c), ge(mul(c, c, eye(T(A))), mul(T(A), A)), ge(c, spectral(A))]
        ),
        "spectral_norm_le": Rule(
            "nn 11", lambda A, c: [ge(mul(c, eye(A)), A), ge(A, neg(mul(c, eye(A)))), ge(c, spectral(A))]
        ),
        "le_spectral_norm": Rule("nn", lambda A: [ge(mul(TWO, spectral(A), eye(A)), add(A, T(A)))]),
        "spectral_norm_le_norm": Rule("nk", lambda A: [ge(norm(A), spectral(A))]),
        "spectral_norm_pow_le": Rule("nn 11", lambda A, k: [gt(k), ge(power(spectral(A), k), spectral(power(A, k)))]),
        "norm_mul_le": Rule("nk km", lambda A, B: [ge(mul(spectral(A), norm(B)), norm(mul(A, B)))]),
        "max_norm_eq": Rule("nk", lambda A: [eq(max_norm(A), one_norm(T(A)))]),
        "one_norm_eq_sum": Rule("n1", lambda x: [eq(one_norm(x), over_rows(x, lambda e: absolute(mul(T(e), x))))]),
        "one_norm_eq_maximum": Rule(
            "nk",
            lambda A: [eq(one_norm(A), over_rows(T(A), lambda e: one_norm(mul(A, e)), partial(binding, "maximum")))],
        ),
        "one_norm_unit": Rule("n1 11", lambda x, i: [eq(one_norm(unit(x.shape[0], i)), ONE)]),
        "max_norm_unit": Rule("n1 11", lambda x, i: [eq(one_norm(T(unit(x.shape[0], i))), ONE)]),
        "max_norm_ones": Rule("n1", lambda x: [eq(one_norm(T(ones(x.shape[0]))), ONE)]),
        "one_norm_le_spectral": Rule("nk", lambda A: [ge(mul(sqrt(size(A)), spectral(A)), one_norm(A))]),
        "spectral_le_one_norm": Rule("nk", lambda A: [ge(mul(sqrt(size(T(A))), one_norm(A)), spectral(A))]),
        "spectral_sq_le": Rule("nk", lambda A: [ge(mul(one_norm(A), one_norm(T(A))), power(spectral(A), TWO))]),
        "one_norm_transpose_le": Rule("nk", lambda A: [ge(mul(size(T(A)), one_norm(A)), one_norm(T(A)))]),
        "pow_commute": Rule(
            "nk kk nn 11", lambda X, A, B, k: [eq(mul(X, A), mul(B, X)), eq(mul(X, power(A, k)), mul(power(B, k), X))]
        ),
        "pow_transpose": Rule("nn 11", lambda A, k: [eq(T(power(A, k)), power(T(A), k))]),
        "pow_idempotent": Rule("nn 11", lambda A, k: [eq(mul(A, A), A), gt(k), eq(power(A, k), A)]),
        "mul_pow_of_commute": Rule(
            "nn nn 11", lambda A, B, k: [commute(A, B), eq(power(mul(A, B), k), mul(power(A, k), power(B, k)))]
        ),
    },
    {
        "one_norm_le": Law(("one_norm",), one_norm_le, evaluates=False),
        "one_norm_by_columns": Law(("one_norm",), one_norm_by_columns, evaluates=False),
        "eigenvalue_of_two": Law(("max_eigenvalue", "min_eigenvalue"), eigenvalue_of_two, evaluates=False),
    },
)
