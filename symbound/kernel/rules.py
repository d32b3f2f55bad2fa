"""The table of rules. Each holds for all sizes wherever its guards hold and all its terms are defined.

A rule's first string gives the shapes of its parameters: "nk" is n×k, "11" a scalar. Any size may be 1, so a rule
about square matrices is one about scalars too. `replay` proves the domain, so no guard repeats it.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from .terms import (
    ONE,
    PI,
    ZERO,
    Fact,
    Term,
    add,
    det,
    dimension,
    div,
    exp,
    identity,
    inv,
    invertible,
    log,
    mul,
    neg,
    number,
    power,
    sign,
    sqrt,
    sub,
    trace,
    transpose,
)

MATRIX_EXPONENTIAL = "properties of the matrix exponential"


class Rule(NamedTuple):
    shapes: str
    statement: Callable[..., list[Fact]]  # the guards, then the conclusion
    cites: str = ""  # for a result that is no algebra, the name that passes to all that rests on it


def eq(left: Term, right: Term) -> Fact:
    return Fact("=", left, right)


def ge(left: Term, right: Term | None = None) -> Fact:
    return Fact(">=", left, right) if right else sign(">=", left)


def gt(left: Term, right: Term | None = None) -> Fact:
    return Fact(">", left, right) if right else sign(">", left)


def ne(term: Term) -> Fact:
    return sign("!=", term)


def eye(A: Term) -> Term:
    return identity(A.shape[0])


def size(A: Term) -> Term:
    return dimension(A.shape[0])


def form(X: Term, W: Term, Y: Term) -> Term:
    return mul(transpose(X), W, Y)


def commute(A: Term, B: Term) -> Fact:
    return eq(mul(A, B), mul(B, A))


RULES: dict[str, Rule] = {
    # Equal things have the same sign.
    "nonneg_congr": Rule("nn nn", lambda A, B: [ge(A), eq(B, A), ge(B)]),
    "pos_congr": Rule("nn nn", lambda A, B: [gt(A), eq(B, A), gt(B)]),
    "ne_congr": Rule("nk nk", lambda A, B: [ne(A), eq(B, A), ne(B)]),
    # Inverses and determinants (Horn and Johnson, Matrix Analysis, chapter 0).
    "mul_inv": Rule("nn", lambda A: [eq(mul(A, inv(A)), eye(A))]),
    "inv_mul": Rule("nn", lambda A: [eq(mul(inv(A), A), eye(A))]),
    "invertible_of_mul_eq_one": Rule("nn nn", lambda A, B: [eq(mul(A, B), eye(A)), invertible(A)]),
    "det_one": Rule("nn", lambda A: [eq(det(eye(A)), ONE)]),
    "det_mul": Rule("nn nn", lambda A, B: [eq(det(mul(A, B)), mul(det(A), det(B)))]),
    "det_smul": Rule("11 nn", lambda c, A: [eq(det(mul(c, A)), mul(power(c, size(A)), det(A)))]),
    "det_inv": Rule("nn", lambda A: [eq(det(inv(A)), inv(det(A)))]),
    "det_pow": Rule("nn 11", lambda A, k: [eq(det(power(A, k)), power(det(A), k))]),
    "det_add_mul": Rule(
        "nn nk kn", lambda A, U, V: [eq(det(add(A, mul(U, V))), mul(det(A), det(add(eye(V), mul(V, inv(A), U)))))]
    ),
    "det_add_mul_comm": Rule(
        "11 nn nn", lambda c, A, B: [eq(det(add(mul(c, eye(A)), mul(A, B))), det(add(mul(c, eye(A)), mul(B, A))))]
    ),
    # Logarithms and powers.
    "log_mul": Rule("11 11", lambda a, b: [eq(log(mul(a, b)), add(log(a), log(b)))]),
    "log_pow": Rule("11 11", lambda a, k: [eq(log(power(a, k)), mul(k, log(a)))]),
    "log_exp": Rule("11", lambda a: [eq(log(exp(a)), a)]),
    "pow_eq_exp": Rule("11 11", lambda a, k: [eq(power(a, k), exp(mul(k, log(a))))]),
    "mul_pow": Rule("11 nn 11", lambda c, A, k: [eq(power(mul(c, A), k), mul(power(c, k), power(A, k)))]),
    "pow_add": Rule("nn 11 11", lambda A, j, k: [eq(power(A, add(j, k)), mul(power(A, j), power(A, k)))]),
    "pow_mul": Rule("nn 11 11", lambda A, j, k: [eq(power(A, mul(j, k)), power(power(A, j), k))]),
    "zero_pow": Rule("11", lambda k: [gt(k), eq(power(ZERO, k), ZERO)]),
    "sqrt_mul_self": Rule("nn", lambda A: [ge(A), eq(sqrt(mul(A, A)), A)]),
    "mul_self_sqrt": Rule("nn", lambda A: [eq(mul(sqrt(A), sqrt(A)), A)]),
    "sqrt_commute": Rule("nk kk nn", lambda X, A, B: [eq(mul(X, A), mul(B, X)), eq(mul(X, sqrt(A)), mul(sqrt(B), X))]),
    # The matrix exponential (Higham, Functions of Matrices, chapter 10).
    "exp_add": Rule("nn nn", lambda A, B: [commute(A, B), eq(exp(add(A, B)), mul(exp(A), exp(B)))], MATRIX_EXPONENTIAL),
    "exp_commute": Rule(
        "nk kk nn", lambda X, A, B: [eq(mul(X, A), mul(B, X)), eq(mul(X, exp(A)), mul(exp(B), X))], MATRIX_EXPONENTIAL
    ),
    "exp_smul_one": Rule("11 nn", lambda c, A: [eq(exp(mul(c, eye(A))), mul(exp(c), eye(A)))], MATRIX_EXPONENTIAL),
    "det_exp": Rule("nn", lambda A: [eq(det(exp(A)), exp(trace(A)))], MATRIX_EXPONENTIAL),
    "exp_posdef": Rule("nn", lambda A: [eq(transpose(A), A), gt(exp(A))], MATRIX_EXPONENTIAL),
    # Being nonzero.
    "mul_ne": Rule("11 11", lambda a, b: [ne(a), ne(b), ne(mul(a, b))]),
    "ne_of_mul_ne": Rule("11 11", lambda a, b: [ne(mul(a, b)), ne(a)]),
    "pow_ne": Rule("11 11", lambda a, k: [ne(a), ne(power(a, k))]),
    "ne_of_pow_ne": Rule("11 11", lambda a, k: [ne(power(a, k)), gt(k), ne(a)]),
    # The semidefinite order (Horn and Johnson, chapter 7).
    "symmetric_of_nonneg": Rule("nn", lambda A: [ge(A), eq(transpose(A), A)]),
    "le_antisymm": Rule("nn", lambda A: [ge(A), ge(neg(A)), sign("=", A)]),
    "pos_of_invertible": Rule("nn", lambda A: [ge(A), invertible(A), gt(A)]),
    "add_nonneg": Rule("nn nn", lambda A, B: [ge(A), ge(B), ge(add(A, B))]),
    "add_pos": Rule("nn nn", lambda A, B: [gt(A), ge(B), gt(add(A, B))]),
    "smul_nonneg": Rule("11 nn", lambda c, A: [ge(c), ge(A), ge(mul(c, A))]),
    "smul_pos": Rule("11 nn", lambda c, A: [gt(c), gt(A), gt(mul(c, A))]),
    "mul_nonneg": Rule("nn nn", lambda A, B: [ge(A), ge(B), commute(A, B), ge(mul(A, B))]),
    "form_nonneg": Rule("nk nn", lambda X, W: [ge(W), ge(form(X, W, X))]),
    "form_pos": Rule("nk nn kn", lambda X, W, L: [gt(W), invertible(mul(L, X)), gt(form(X, W, X))]),
    "gram_pos": Rule("nk nn", lambda X, W: [ne(X), gt(W), gt(trace(form(X, W, X)))]),
    "eq_zero_of_gram": Rule("nk nn", lambda X, W: [ge(neg(trace(form(X, W, X)))), gt(W), sign("=", X)]),
    "inv_pos": Rule("nn", lambda A: [gt(A), gt(inv(A))]),
    "pow_nonneg": Rule("nn 11", lambda A, k: [ge(A), ge(power(A, k))]),
    "pow_pos": Rule("nn 11", lambda A, k: [gt(A), gt(power(A, k))]),
    "det_nonneg": Rule("nn", lambda A: [ge(A), ge(det(A))]),
    "det_pos": Rule("nn", lambda A: [gt(A), gt(det(A))]),
    "trace_mul_nonneg": Rule("nn nn", lambda A, B: [ge(A), ge(B), ge(trace(mul(A, B)))]),
    "trace_mul_pos": Rule("nn nn", lambda A, B: [gt(A), gt(B), gt(trace(mul(A, B)))]),
    "le_trace": Rule("nn", lambda A: [ge(A), ge(mul(trace(A), eye(A)), A)]),
    "inv_le_inv": Rule("nn nn", lambda A, B: [ge(A, B), gt(B), ge(inv(B), inv(A))]),
    "inv_lt_inv": Rule("nn nn", lambda A, B: [gt(A, B), gt(B), gt(inv(B), inv(A))]),
    "sqrt_le_sqrt": Rule("nn nn", lambda A, B: [ge(A, B), ge(sqrt(A), sqrt(B))]),
    "det_add_le": Rule("nn nn", lambda A, B: [ge(A), ge(B), ge(det(add(A, B)), add(det(A), det(B)))]),
    # Classical inequalities.
    "cauchy_schwarz": Rule(
        "nk nn nk",
        lambda X, W, Y: [
            ge(W),
            ge(mul(trace(form(X, W, X)), trace(form(Y, W, Y))), mul(trace(form(X, W, Y)), trace(form(X, W, Y)))),
        ],
    ),
    "log_det_le": Rule(
        "nn nn", lambda A, B: [gt(A), gt(B), ge(sub(trace(mul(inv(B), A)), size(A)), sub(log(det(A)), log(det(B))))]
    ),
    "log_pos": Rule("11", lambda a: [gt(a, ONE), gt(log(a))]),
    "exp_pos": Rule("11", lambda a: [gt(exp(a))]),
    "add_one_le_exp": Rule("11", lambda a: [ge(exp(a), add(ONE, a))]),
    "add_one_lt_exp": Rule("11", lambda a: [ne(a), gt(exp(a), add(ONE, a))]),
    "le_of_mul_self_le": Rule("11 11", lambda a, b: [ge(a), ge(mul(a, a), mul(b, b)), ge(a, b)]),
    "lt_of_mul_self_lt": Rule("11 11", lambda a, b: [ge(a), gt(mul(a, a), mul(b, b)), gt(a, b)]),
    "pow_le_pow": Rule("11 11 11", lambda a, b, k: [ge(a, b), ge(b), gt(k), ge(power(a, k), power(b, k))]),
    "pi_gt": Rule("", lambda: [gt(PI, number(Fraction(314159, 100000)))]),
    "pi_lt": Rule("", lambda: [gt(div(number(355), number(113)), PI)]),
}
