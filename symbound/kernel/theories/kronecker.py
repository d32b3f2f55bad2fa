"""The Kronecker product, and vec, which stacks columns (Horn and Johnson, Topics in Matrix Analysis, chapter 4)."""

from ..algebra import Algebra
from ..calculus import Law
from ..rules import Rule, eq, eye, ge, gt, size
from ..sizes import times
from ..terms import MISFIT, Fact, Shape, Signature, Term, det, inv, mul, operator, power, trace
from ..terms import transpose as T
from ..theory import Theory
from .blocks import block
from .entries import product_rule, units


def kron(A: Term, B: Term) -> Term:
    return operator("kron", A, B)


def vec(A: Term) -> Term:
    return operator("vec", A)


def _kron_shape(*args: Term) -> Shape:
    rows, columns = map(times, args[0].shape, args[-1].shape)
    return (rows, columns) if len(args) == 2 and rows and columns else MISFIT


def _vec_shape(*args: Term) -> Shape:
    return (rows, 1) if len(args) == 1 and (rows := times(*args[0].shape)) else MISFIT


def kron_by_blocks(_: Algebra, term: Term) -> list[Fact]:
    A, B = term.args
    return [eq(term, block(*([mul(T(e), A, f, B) for f in units(A.shape[1])] for e in units(A.shape[0]))))]


def vec_by_columns(_: Algebra, term: Term) -> list[Fact]:
    return [eq(term, block(*([mul(*term.args, e)] for e in units(term.args[0].shape[1]))))]


THEORY = Theory(
    {"kron": Signature(_kron_shape, derivative=product_rule), "vec": Signature(_vec_shape, derivative=product_rule)},
    {
        "kron_mul": Rule(
            "nk ml kp lq", lambda A, B, C, D: [eq(mul(kron(A, B), kron(C, D)), kron(mul(A, C), mul(B, D)))]
        ),
        "kron_transpose": Rule("nk ml", lambda A, B: [eq(T(kron(A, B)), kron(T(A), T(B)))]),
        "kron_inv": Rule("nn mm", lambda A, B: [eq(inv(kron(A, B)), kron(inv(A), inv(B)))]),
        "kron_pow": Rule("nn mm 11", lambda A, B, k: [eq(power(kron(A, B), k), kron(power(A, k), power(B, k)))]),
        "kron_assoc": Rule("nk ml pq", lambda A, B, C: [eq(kron(kron(A, B), C), kron(A, kron(B, C)))]),
        "kron_one": Rule("n1 m1", lambda x, y: [eq(kron(eye(x), eye(y)), eye(kron(x, y)))]),
        "kron_column_row": Rule("n1 1m", lambda x, y: [eq(kron(x, y), mul(x, y))]),
        "kron_row_column": Rule("1m n1", lambda y, x: [eq(kron(y, x), mul(x, y))]),
        "scalar_kron": Rule("11 nk", lambda c, A: [eq(kron(c, A), mul(c, A))]),
        "kron_scalar": Rule("nk 11", lambda A, c: [eq(kron(A, c), mul(c, A))]),
        "trace_kron": Rule("nn mm", lambda A, B: [eq(trace(kron(A, B)), mul(trace(A), trace(B)))]),
        "det_kron": Rule(
            "nn mm", lambda A, B: [eq(det(kron(A, B)), mul(power(det(A), size(B)), power(det(B), size(A))))]
        ),
        "kron_nonneg": Rule("nn mm", lambda A, B: [ge(A), ge(B), ge(kron(A, B))]),
        "kron_pos": Rule("nn mm", lambda A, B: [gt(A), gt(B), gt(kron(A, B))]),
        "kron_mul_vec": Rule("ml nk kl", lambda A, B, X: [eq(mul(kron(A, B), vec(X)), vec(mul(B, X, T(A))))]),
        "vec_outer": Rule("n1 1m", lambda x, y: [eq(vec(mul(x, y)), kron(T(y), x))]),
        "vec_inner": Rule("nk nk", lambda A, B: [eq(mul(T(vec(A)), vec(B)), trace(mul(T(A), B)))]),
    },
    {
        "kron_by_blocks": Law(("kron",), kron_by_blocks, evaluates=False),
        "vec_by_columns": Law(("vec",), vec_by_columns, evaluates=False),
    },
)
