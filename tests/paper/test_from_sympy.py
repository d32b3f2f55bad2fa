import random
from fractions import Fraction

import pytest
import sympy
from sympy import Eq, Identity, MatrixSymbol, Q, Rational, Sum, Symbol, Trace, ZeroMatrix

from symbound.errors import Unread
from symbound.from_sympy import Translator
from symbound.kernel import terms as t
from symbound.kernel.terms import Fact

d, n, i, j, c, x = sympy.symbols("d n i j c x")
A, B = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d)
v, w = MatrixSymbol("v", d, 1), MatrixSymbol("w", d, 1)
y = sympy.IndexedBase("y")
tA, tB, tc, tx = t.symbol("A", ("d", "d")), t.symbol("B", ("d", "d")), t.symbol("c"), t.symbol("x")
ti = t.index("i")


@pytest.mark.parametrize(
    ("expr", "term"),
    [
        (B * A.T, t.mul(tB, t.transpose(tA))),
        (A.I, t.inv(tA)),
        (A**3, t.power(tA, t.number(3))),
        (sympy.MatMul(A, A.I), t.mul(tA, t.inv(tA))),
        (sympy.Determinant(c * A), t.det(t.mul(tc, tA))),
        (-c * A / 2, t.neg(t.mul(t.div(tc, t.TWO), tA))),
        (Trace(Identity(d)), t.trace(t.identity("d"))),
        (ZeroMatrix(d, 2), t.zero(("d", 2))),
        (sympy.exp(A), t.exp(tA)),
        (1 / sympy.sqrt(x), t.div(t.ONE, t.sqrt(tx))),
        (sympy.Mul(x, 1 / x, evaluate=False), t.div(tx, tx)),
        (sympy.log(x, c, evaluate=False), t.div(t.log(tx), t.log(tc))),
        (sympy.Abs(x), t.absolute(tx)),
        (sympy.Derivative(x**c, x, 2), t.diff(t.diff(t.power(tx, tc), tx), tx)),
        (sympy.Integral(c, (x, 0, sympy.oo)), t.integral(tc, tx, t.ZERO, t.INFINITY)),
        (sympy.Integral(c, (x, -sympy.oo, sympy.oo)), t.volume(tc, tx)),
        (Sum(y[i], (i, 1, n)), t.total(t.item("y", (ti,)), ti, t.ONE, t.dimension("n"))),
        (Sum(y[sympy.Idx("i")], (sympy.Idx("i"), 1, 3)), t.total(t.item("y", (ti,)), ti, t.ONE, t.number(3))),
        (sympy.Function("f")(x, c), t.apply("f", (tx, tc))),
        (Symbol("Sigma"), t.symbol(r"\Sigma")),
        (Fraction(-1, 3), t.neg(t.number(Fraction(1, 3)))),
        (tA, tA),
    ],
    ids=str,
)
def test_an_expression_becomes_the_same_tree(expr, term):
    assert Translator().term(expr) is term


@pytest.mark.parametrize(
    ("relation", "facts"),
    [
        (Eq(A, B), [Fact("=", tA, tB)]),
        (Eq(A, 0, evaluate=False), [Fact("=", tA, t.zero(("d", "d")))]),
        (Q.positive_definite(A), [t.sign(">", tA)]),
        (Q.symmetric(A), [Fact("=", tA, t.transpose(tA))]),
        (Q.invertible(A), [t.invertible(tA)]),
        (~Q.singular(A), [t.invertible(tA)]),
        (Q.nonnegative(x), [t.sign(">=", tx)]),
        ((x > 0) & (x < 1), [t.sign(">", tx), Fact("<", tx, t.ONE)]),
        (sympy.Contains(x, sympy.Interval.Lopen(0, 1)), [t.sign(">", tx), Fact("<=", tx, t.ONE)]),
    ],
    ids=str,
)
def test_a_relation_becomes_facts(relation, facts):
    assert set(Translator().facts(relation)) == set(facts)


@pytest.mark.parametrize(
    ("expr", "named"),
    [
        (0.1 * x, "float 0.1"),
        (0.25, "float 0.25"),
        (sympy.besselj(0, x), "besselj"),
        (sympy.I * x, "ImaginaryUnit"),
        (x + sympy.oo, "Infinity"),
        (sympy.HadamardPower(A, 2), "HadamardPower"),
        (sympy.log(A), "scalar only"),
        (A[sympy.Symbol("k"), 0], "counts from 0"),
        (Symbol("z", complex=True), "z is not real"),
        (Symbol("z", imaginary=True), "z is not real"),
        (Symbol("X", commutative=False), "X is noncommutative"),
        (Symbol("p", prime=True), "p is prime"),
        (x + Symbol("x", positive=True), "two symbols have the name x"),
        (Symbol("eta") + Symbol("η"), r"two symbols have the name \\eta"),
        (Trace(A) + Trace(MatrixSymbol("A", n, n)), "two symbols have the name A"),
        (MatrixSymbol("M", n - 1, n), "size n - 1"),
        (sympy.Integral(x, x), "both its limits"),
        (sympy.Derivative(d * Trace(A), d), "d is no free real symbol"),
        (sympy.Derivative(x, (x, 10**9)), "order"),
        (Sum(y[i], (i, -sympy.oo, 1)), "Infinity"),
        (i * y[i], "i is a subscript"),
        (y[Symbol("e", even=True)], "cannot be even"),
        ("x + 1", "is a str"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_not_read_is_named(expr, named):
    with pytest.raises(Unread, match=named):
        Translator().term(expr)


@pytest.mark.parametrize("relation", [Eq(x, x), x == c, Symbol("p", positive=True) > 0])
def test_a_relation_that_sympy_has_decided_is_refused(relation):
    with pytest.raises(Unread, match="evaluate=False"):
        Translator().facts(relation)


@pytest.mark.parametrize("relation", [(x > 0) | (x < -1), Q.diagonal(A), Q.positive(A), x + 1])
def test_other_relations_are_refused(relation):
    with pytest.raises(Unread):
        Translator().facts(relation)


def test_deep_nesting_is_refused():
    expr = x
    for _ in range(3000):
        expr = sympy.Abs(expr, evaluate=False)
    with pytest.raises(Unread, match="nested"):
        Translator().term(expr)


def test_floats_can_be_taken_as_the_decimals_that_were_typed():
    translator = Translator(exact_floats=True)
    assert translator.term(sympy.Float(0.1)).data == Fraction(1, 10)
    assert translator.term(sympy.Float("1e-400")).data == Fraction(1, 10**400)
    assert translator.term(sympy.Float("0." + "3" * 40)).data == Fraction("0." + "3" * 40)
    with pytest.raises(Unread, match="too large"):
        translator.term(sympy.Float(10) ** 10**9)


@pytest.mark.parametrize(
    ("assumptions", "relations"),
    [
        ({"real": True}, []),
        ({"positive": True}, [">"]),
        ({"nonpositive": True}, ["<="]),
        ({"zero": False}, ["!="]),
        ({"negative": False}, [">="]),
        ({"integer": True, "nonnegative": True}, [">=", "integer"]),
        ({"even": True}, ["integer", "integer"]),
    ],
)
def test_assumptions_become_premises(assumptions, relations):
    translator = Translator()
    translator.term(Symbol("a", **assumptions))
    assert [premise.fact.relation for premise in translator.implied] == relations


def test_an_assumption_on_a_family_covers_the_member_at_zero():
    p = sympy.IndexedBase("p", positive=True)
    from_one, from_zero = Translator(), Translator()
    from_one.term(Sum(p[i], (i, 1, n)))
    from_zero.term(Sum(p[i], (i, 0, n)))
    assert [premise.fact.left for premise in from_one.implied] == [t.item("p", (ti,))]
    assert t.item("p", (t.sub(t.ONE, ti),)) in [premise.fact.left for premise in from_zero.implied]


def test_a_size_is_a_dimension_wherever_it_stands():
    scanned = Translator()
    scanned.scan([d > 0, "text is passed over", [Q.symmetric(A)]])
    assert scanned.term(d) is t.dimension("d")
    unscanned = Translator()
    assert unscanned.term(d) is t.symbol("d")
    with pytest.raises(Unread, match="now a size"):
        unscanned.term(A)


def test_the_variable_of_a_sum_is_a_plain_number_outside_it():
    term = Translator().term(i + Sum(Sum(i * j, (j, 1, i)), (i, 1, n)))
    assert term.free == {t.symbol("i"), t.dimension("n")}


def value_of(term, values):
    if term.op == "symbol":
        return values[term.data]
    if term.op in ("number", "identity"):
        return sympy.eye(3) if term.op == "identity" else sympy.Matrix([[Rational(term.data)]])
    first, *rest = [value_of(arg, values) for arg in term.args]
    for other in rest:
        if term.op == "add":
            first = first + other
        elif term.op == "div":
            first = first / other[0]
        else:
            first = first[0] * other if first.shape == (1, 1) else first * (other[0] if len(other) == 1 else other)
    unary = {"neg": lambda m: -m, "transpose": lambda m: m.T, "inv": lambda m: m.inv()}
    return unary[term.op](first) if not rest else first


def test_the_entry_of_a_1_by_1_product_keeps_its_value():
    rng = random.Random(1)
    factors = [A, B, A.T, B.I, A + 2 * B.T, A - Identity(d), A * B + v * w.T, 3 * A]
    columns = [v, w, v - w, A * v + w]
    for _ in range(40):
        product = sympy.MatMul(rng.choice(columns).T, *rng.sample(factors, rng.randrange(3)), rng.choice(columns))
        values = {s.name: sympy.randMatrix(3, 1 if s in (v, w) else 3, -9, 9, prng=rng) for s in (A, B, v, w)}
        whole, entry = (value_of(Translator().term(expr), values) for expr in (product, product[0, 0]))
        assert entry == whole, product


def test_a_sum_over_some_entries_is_not_taken_for_a_product():
    k = sympy.Dummy("k")
    for expr in (
        Sum(v[k, 0] * w[k, 0], (k, 1, d - 1)),
        Sum(v[k, 0] * w[k, 0], (k, 0, d - 2)),
        Sum(v[k, 0], (k, 0, d - 1)),
    ):
        assert Translator().term(expr).op == "sum"
