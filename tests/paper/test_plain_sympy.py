"""Ordinary SymPy objects, as someone who has not met `symbound.notation` writes them."""

from functools import partial

import pytest
import sympy
from sympy import (
    Derivative,
    Determinant,
    Eq,
    Identity,
    Integral,
    Inverse,
    MatrixSymbol,
    Q,
    Sum,
    Trace,
    Transpose,
    exp,
    log,
    oo,
)

from symbound import Derivation, check, notation
from symbound.from_sympy import Translator
from symbound.printing import term_text

d, n, i = sympy.symbols("d n i", integer=True, positive=True)
a, t = sympy.symbols("a t")
c, k = sympy.symbols("c k", positive=True)
A, B, C, Sigma = (MatrixSymbol(name, d, d) for name in ("A", "B", "C", "Sigma"))
X, x, z = MatrixSymbol("X", n, d), MatrixSymbol("x", d, 1), sympy.IndexedBase("z")
definite, Kept = Q.positive_definite, partial(Eq, evaluate=False)
LYAPUNOV = [definite(A), definite(C), definite(Sigma), Eq(A * Sigma + Sigma * A, c * C)]
decay = notation.exp(-t * A)


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (Eq(Trace(Sigma), c / 2 * Trace(C * A.I)), LYAPUNOV, "proved"),
        (Eq(Sigma, c / 2 * C * A.I), LYAPUNOV, "refuted"),
        (Eq(Sigma, c / 2 * C * A.I), [*LYAPUNOV, Eq(A * Sigma, Sigma * A)], "proved"),
        (Derivative(Trace(C) / k + d * log(k), k) > 0, [d > Trace(C) / k], "proved"),
        (Eq(Integral(exp(-c * t), (t, 0, oo)), 1 / c), [], "proved"),
        (Eq(Sum(a * z[i] + t, (i, 1, n)), a * Sum(z[i], (i, 1, n)) + t), [], "refuted"),
        (Kept(sympy.DotProduct(x, A * x), x.T * A * x), [], "proved"),
        (Eq(A * A.T, A.T * A), [Q.normal(A), Q.square(A)], "proved"),
        (Q.invertible(A), [Q.fullrank(A)], "proved"),
        (Q.invertible(X.T * X), [Q.fullrank(X)], "unread"),
        (Q.square(X), [], "unread"),
        # Where SymPy's own answer is wrong, or has lost a condition.
        (Kept(sympy.MatMul(A, A.I), Identity(d)), [], "conditional"),
        (Kept(sympy.MatMul(0, A.I), sympy.ZeroMatrix(d, d)), [], "conditional"),
        (Kept(sympy.Mul(a, 1 / a, evaluate=False), 1), [], "conditional"),
        (Kept(exp(log(a), evaluate=False), a), [], "conditional"),
        (Eq(Determinant(a * A), a**d * Determinant(A)), [], "proved"),
        (Q.symmetric(A * B), [Q.symmetric(A), Q.symmetric(B)], "refuted"),
        (definite(A * B), [definite(A), definite(B)], "refuted"),
        (Kept(Derivative(log(Determinant(A)), A), 0), [Determinant(A) > 0], "refuted"),
        (Kept(Derivative(Trace(A.T * A) + Trace(B.T * B), A), 2 * A), [], "proved"),
        (Kept(sympy.MatPow(A**2, sympy.S.Half), A), [Q.symmetric(A)], "refuted"),
        (Kept(A - A, 0), [], "proved"),
        (Eq(A - A, 0), [], "unread"),
        (Eq(x + x.T, x), [], "malformed"),
        (Eq(Trace(A * Sigma * A.I), Trace(Sigma)), [Q.invertible(A)], "proved"),
        (Eq(Derivative(decay * C, t), -A * decay * C), [], "proved"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_claim_gets_its_verdict(claim, given, status):
    assert check(claim, given).status == status


def test_a_defined_name_goes_into_sympys_own_nodes():
    paper = Derivation(given=[definite(A), c > 0])  # SymPy has made True of the second
    H = paper.define("H", A + c * Identity(d))
    for claim in (
        Eq(Trace(H), Trace(A) + c * d),
        Eq(sympy.trace(H), Trace(H.T)),
        Determinant(H) > 0,
        Eq(Inverse(H) * A, A * H.inv()),
        Eq(B * Transpose(H), B * A + c * B),
        Eq(H * H.I, Identity(d)),
        Eq(Identity(d), H * H.I),
    ):
        assert paper.step(claim).verdict.status == "proved", claim
    assert paper.step(Eq(Inverse(H) * B, B * Inverse(H))).verdict.status == "refuted"
    assert paper.step(Eq(Trace(paper.define("v", A * x)), 0)).verdict.status == "malformed"


def test_a_sum_is_shown_as_a_person_would_order_it():
    shown = [term_text(Translator().term(expr)) for expr in (t - a, a + 1, 1 - a, B - A)]
    assert shown == ["t − a", "a + 1", "1 − a", "B − A"]


def test_a_division_by_zero_is_named():
    assert "division by zero" in check(Eq(a / 0, t)).message
