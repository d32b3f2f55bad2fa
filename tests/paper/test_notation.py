import pickle

import pytest
import sympy

from symbound import check
from symbound.errors import InputError, Unread
from symbound.from_sympy import Translator
from symbound.kernel import terms as t
from symbound.notation import (
    Eq,
    derivative,
    det,
    dimension,
    exp,
    expectation,
    function,
    identity,
    integral,
    log,
    matrix,
    named,
    ordinary,
    scalar,
    tr,
    vector,
    written,
)

d = dimension("d")
A, C, v = matrix("A", d, d), matrix("C", d, d), vector("v", d)
a, x = scalar("a"), scalar("x")
tA, tC, tv = t.symbol("A", ("d", "d")), t.symbol("C", ("d", "d")), t.symbol("v", ("d", 1))
ta, tx = t.symbol("a"), t.symbol("x")


def term(expr):
    return Translator().term(expr)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (A * A.I, t.mul(tA, t.inv(tA))),
        (0 * A**-1, t.mul(t.ZERO, t.inv(tA))),
        (x / x, t.div(tx, tx)),
        (x - x, t.sub(tx, tx)),
        (exp(log(x)), t.exp(t.log(tx))),
        (det(a * A), t.det(t.mul(ta, tA))),
        (exp(-x * A) @ C, t.mul(t.exp(t.neg(t.mul(tx, tA))), tC)),
        (C * a * A, t.mul(tC, ta, tA)),
        (A * (v.T * v), t.mul(tA, t.mul(t.transpose(tv), tv))),
        (d, t.dimension("d")),
        (expectation(v, v, 0, C), t.expect(tv, tv, t.zero(("d", 1)), tC)),
        (function("g", d)(x), t.apply("g", (tx,), ("d", 1))),
        (ordinary(C) * A.I * ordinary(A), t.mul(tC, t.inv(tA), tA)),
        (sympy.Symbol("x") / x, t.div(tx, tx)),
        (sympy.Rational(1, 2) * A, t.mul(t.HALF, tA)),
        (sympy.Mul(C, A), t.mul(tC, tA)),
        (sympy.log(x / x), t.log(t.div(tx, tx))),
        (sympy.Sum(x, (sympy.Symbol("i"), 1, ordinary(d))), t.total(tx, t.index("i"), t.ONE, t.dimension("d"))),
        (sympy.Sum(x, (sympy.Symbol("i"), 1, d)), t.total(tx, t.index("i"), t.ONE, t.dimension("d"))),
        ((A * C.I).subs(C, A), t.mul(tA, t.inv(tA))),
    ],
    ids=str,
)
def test_an_expression_stays_as_written(expr, expected):
    assert isinstance(expr, sympy.Expr)
    assert term(expr) is expected


def test_shapes_that_do_not_fit_survive():
    assert [term(expr).shape for expr in (v * A, v + v.T, integral(A * v, v, size=a))] == [t.MISFIT] * 3


def test_relations_are_not_decided():
    assert Translator().facts(Eq(x, x)) == [t.Fact("=", tx, tx)]
    assert Translator().facts(A > 0) == [t.sign(">", tA)]
    assert Translator().facts(sympy.Symbol("a") < x) == [t.Fact("<", ta, tx)]
    with pytest.raises(TypeError):
        assert 0 < x < 1


def test_the_ordinary_expression():
    n = sympy.Symbol("d")
    M = sympy.MatrixSymbol("A", n, n)
    assert ordinary(tr(A.T * A) / a - log(det(A))) == sympy.Trace(M.T * M) / sympy.Symbol("a") - sympy.log(
        sympy.Determinant(M)
    )
    assert ordinary(A * A.I) == ordinary(identity(d)) == sympy.Identity(n)
    assert ordinary(named("h", x**2, x)(a)) == sympy.Symbol("a") ** 2


def test_display():
    assert sympy.latex(A * A.I) == "A A^{-1}"
    assert str(tr(A.T)) == "tr(Aᵀ)"
    assert "sin" in str(x + sympy.sin(sympy.Symbol("y")))


def test_an_expression_can_be_pickled():
    expr = tr(A * C.I) + named("k", a / x)
    assert pickle.loads(pickle.dumps(expr)) == expr


def test_a_call_does_not_capture_its_argument():
    h = named("h", integral(a * x, x, 0, 1), a)
    assert term(h(x)).free == {tx}
    with pytest.raises(InputError, match="1 argument"):
        h(x, a)
    with pytest.raises(Unread, match="another shape"):
        term(h(A))


def test_a_derivative_by_a_defined_name_needs_a_body_in_that_name():
    k = named("k", a / x)
    assert term(derivative(k**2, k)) is t.diff(t.power(t.symbol("k"), t.TWO), t.symbol("k"), term(k))
    with pytest.raises(Unread, match="cannot vary while x stays fixed"):
        term(derivative(k * x, k))


def test_text_and_floats_are_refused():
    with pytest.raises(InputError, match="the str .* cannot stand"):
        written("__import__('os')")
    with pytest.raises(Unread, match="float 0.5"):
        term(1 / 2 * x)


def test_a_float_does_not_pass_for_a_fraction():
    assert str(1 / 4 * x) == "0.25 x" and str(written(1) / 4 * x) != "0.25 x"
    assert check(Eq(1 / 4 * x, x / 4)).status == "unread"


def test_pythons_sum_adds_no_scalar_zero_to_a_matrix():
    assert term(sum([A, C])) is t.add(tA, tC)
