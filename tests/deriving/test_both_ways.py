"""LaTeX to an expression, and an expression to plain SymPy."""

import json
from pathlib import Path

import pytest
import sympy

from symbound import InputError, check, lambdify, parse, simplify
from symbound.derivations import theorem1
from symbound.notation import (
    Eq,
    converges,
    derivative,
    det,
    dimension,
    exp,
    expectation,
    function,
    integral,
    log,
    matrix,
    norm,
    ordinary,
    scalar,
    sqrt,
    tr,
    vector,
    written,
)

d, c, eta = dimension("d"), scalar("c"), scalar(r"\eta")
A, Sigma, x = matrix("A", d, d), matrix(r"\Sigma", d, d), vector("x", d)
GIVEN = [r"A, \Sigma \in \mathbb{R}^{d \times d}", r"x \in \mathbb{R}^d", r"c, \eta > 0"]
CLAIMS = Path(__file__).parents[1] / "data" / "more_claims.jsonl"


def test_latex_becomes_the_expression_that_one_would_type():
    assert parse(r"\log\det(cA)", GIVEN) == log(det(c * A))
    assert parse("A x = x", GIVEN) == Eq(A * x, x) and parse(r"A \succ 0", GIVEN) == (A > 0)
    assert len(parse(r"0 < c \le c + 1", GIVEN).args) == 2
    assert lambdify((A, x), parse(r"x^\top A x", GIVEN))([[1, 0], [0, 2]], [1, 1]) == 3


def test_a_parsed_claim_is_the_claim():
    for row in map(json.loads, CLAIMS.read_text("utf-8").splitlines()[::20]):
        assert check(parse(row["claim"], row["given"]), row["given"]).claim == check(row["claim"], row["given"]).claim


def test_a_parsed_letter_is_the_symbol_of_that_name_however_it_is_spelled():
    parsed = parse(r"\tr(\eta\Sigma)", GIVEN)
    assert check(Eq(parsed, eta * tr(Sigma))).status == "proved"
    assert str(parsed.subs(Sigma, A)) == "tr(η A)"
    assert ordinary(parse(r"\eta \mu_1")) == sympy.Symbol("eta") * sympy.Symbol("mu_1")
    assert "two symbols" in check(Eq(parsed, scalar("Sigma"))).message
    k = sympy.Symbol("k", positive=True)
    assert ordinary(parse("2k", [k < 3])) == 2 * k


def test_a_parsed_formula_keeps_its_hypotheses():
    assert str(parse(r"\nabla_x x^\top A x", [*GIVEN, r"A \succ 0"]).doit()) == "2 A x"
    assert str(simplify(parse(r"\log\det(cA)", [*GIVEN, r"A \succ 0"]))) == "d log c + log det(A)"
    assert str((parse(r"\frac{dy}{dt}", ["y = t^2"]) + 1).doit()) == "2 t + 1"


@pytest.mark.parametrize(
    ("text", "cause"), [(r"\frac{1}{", "column 9"), ("", "empty"), ("A + x", "do not fit"), (3, "string of LaTeX")]
)
def test_bad_latex_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text, GIVEN)


def test_a_repair_is_a_formula():
    verdict = check(Eq(det(2 * A), 2 * det(A)))
    assert written(verdict.repaired_claim) == parse(verdict.repaired, GIVEN) == Eq(det(2 * A), 2**d * det(A))


def value(expr):
    two = {ordinary(d): 2}
    numbers = {A: [[2, 1], [0, 3]], Sigma: [[2, 1], [1, 2]], x: [1, 2]}
    numbers = {ordinary(symbol): sympy.ImmutableMatrix(entries) for symbol, entries in numbers.items()}
    result = ordinary(expr).xreplace({**numbers, ordinary(c): sympy.Integer(3), **two}).doit()
    return result.as_explicit().tolist() if result.is_Matrix else result


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (x.T * x + 1, 6),
        ((x.T * x) * A, [[10, 5], [0, 15]]),
        (A * (x.T * x), [[10, 5], [0, 15]]),
        (x / (x.T * x) * 5, [[1], [2]]),
        (log(x.T * x) + exp(x.T * x) + sqrt(x.T * x), sympy.log(5) + sympy.exp(5) + sympy.sqrt(5)),
        (c ** (x.T * x) + abs(-x.T * x) + tr(x.T * x), 253),
        (norm(x) ** 2 + x.T * x, 10),
        (sympy.sin(x.T * x), sympy.sin(5)),
        (expectation(x.T * A * x, x, 0, Sigma), 11),
        (A * derivative(x.T * x, x), [[8], [12]]),
        (integral(c * scalar("t"), scalar("t"), 0, x.T * x), sympy.Rational(75, 2)),
    ],
    ids=str,
)
def test_the_ordinary_expression_has_the_same_value(expr, expected):
    assert value(expr) == expected


def test_relations_become_sympys_own():
    assert type(ordinary(Eq(c, c))) is sympy.Equality
    assert ordinary(Eq(A * x, 0)).rhs == sympy.ZeroMatrix(ordinary(d), 1)
    assert ordinary(Eq(x.T * x, 1)).lhs == sympy.Trace(ordinary(x.T * x))
    bound = ordinary(theorem1.eq37.statement)
    assert isinstance(bound, sympy.LessThan) and value(bound.lhs) == 1 - sympy.log(3) / 2


def test_sums_and_known_functions_become_sympys_own():
    i, n, t = sympy.Symbol("i", integer=True), *sympy.symbols("n t")
    expected = sympy.Sum(sympy.IndexedBase("q")[i] ** 2, (i, 1, n)) + sympy.sin(t) * sympy.gamma(t)
    assert ordinary(parse(r"\sin(t) \Gamma(t) + \sum_{i=1}^n q_i^2")) == expected
    assert ordinary(function("f")(c)) == sympy.Function("f")(ordinary(c))


@pytest.mark.parametrize(
    ("expr", "named"),
    [
        (exp(A) * x, r"the matrix e\^A"),
        (function("g", d)(c), r"g\(c\), a function whose values are not scalars"),
        (integral(exp(-x.T * A * x), x), "runs over a vector"),
        (converges(integral(c, c)), "converges"),
        (x + A, "shapes do not fit"),
    ],
    ids=str,
)
def test_what_sympy_cannot_hold_is_named(expr, named):
    with pytest.raises(InputError, match=named):
        ordinary(expr)
