"""The evaluator against values computed by hand, by mpmath and by difference quotients."""

import ast
from pathlib import Path

import mpmath
import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from witness.shorthand import fact, facts, term

from symbound import check
from symbound.precision import working_precision
from symbound.witness import evaluator, truth_at, value_at
from symbound.witness.evaluator.points import Point
from symbound.witness.evaluator.truth import refutes

VALUES = {
    "A": [[1, 0], [0, 2]],
    "B": [[1, 2], [-1, 3]],
    "C": [[2, 1], [1, 2]],
    "D": [[1, 1], [1, 1]],
    "x": [[1], [-2]],
    "u": [[3], [1]],
    "a": [[2]],
    "b": [[-3]],
    "c": [[0]],
    "t": [[fmpq(1, 3)]],
}


def point(**changes):
    values = {name: term(v) if isinstance(v, str) else fmpq_mat(v) for name, v in (VALUES | changes).items()}
    return Point({"d": 2, "n": 3}, {term(name): value for name, value in values.items()})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("integral(exp(-s*A)*C*exp(-s*A), s, 0, oo)", "1 1/3 1/3 1/2"),
        ("det(integral(exp(-A*(t - s))*C*exp(-A*(t - s)), s, -oo, t))", "7/18"),
        ("integral(diff(exp(-t*A), s), s, -oo, t)", "0 0 0 0"),
        ("x.T*B*x*A", "11 0 0 22"),
        ("sqrt(C*C)", "2 1 1 2"),
        ("(D*D)**(1/2)", "1 1 1 1"),
        ("(8/27)**(-2/3)", "9/4"),
        ("b**3 + b**d + c**0 + c**(1/2)", "-17"),
        ("log(1) + exp(c) + abs(b) + norm(D)", "6"),
        ("diff(tr(B*A*B), B)", "2 -3 6 12"),
        ("diff(norm(x - x)**2, x)", "0 0"),
        ("diff(diff(diff(a**5, a), a), a)", "240"),
        ("mean(s**6, s, 0, a)", "120"),
        ("mean(x*x.T, x, u, D)", "10 4 4 2"),
        ("sum(i**2, i, -1, n)", "15"),
        ("sum(log(b), i, 1, 0)", "0"),
    ],
)
def test_exact_values(text, expected):
    value = value_at(term(text), point())
    assert isinstance(value, fmpq_mat)
    assert " ".join(map(str, value.entries())) == expected


def _expm(rows, s):
    return mpmath.expm(s * mpmath.matrix(rows))


def _bell(s):
    return mpmath.npdf(s, -3, mpmath.sqrt(2))


LINE = [-mpmath.inf, -3, mpmath.inf]


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        ("tr(exp(B))", lambda: sum(_expm(VALUES["B"], 1)[k, k] for k in (0, 1))),
        ("tr(C**t)", lambda: 1 + mpmath.cbrt(3)),
        (
            "integral(s**3*exp(b*s), s, t, a)",
            lambda: mpmath.quad(lambda s: s**3 * mpmath.exp(-3 * s), [1 / mpmath.mpf(3), 2]),
        ),
        (
            "integral(s*tr(A*exp(s*D)), s, 1, -1)",
            lambda: mpmath.quad(lambda s: 1.5 * s * (1 + mpmath.exp(2 * s)), [1, -1]),
        ),
        ("integral(s**3*exp(-a*s**2), s, -oo, 0)", lambda: -0.125),
        (
            "mean(s**3*exp(s - t*s**2), s, b, a)",
            lambda: mpmath.quad(lambda s: s**3 * mpmath.exp(s - s * s / 3) * _bell(s), LINE),
        ),
        ("volume(s*a**(s - s**2), s)", lambda: mpmath.quad(lambda s: s * 2 ** (s - s * s), [-12, -3, 0, 3, 12])),
    ],
)
def test_balls_agree_with_mpmath(text, reference):
    ball = arb(value_at(term(text), point())[0, 0])
    assert ball.rad() < 1e-30
    assert float(ball) == pytest.approx(float(reference()), rel=1e-9)


def test_an_integral_with_no_closed_form_is_enclosed():
    ball = value_at(term("integral(log(s)/s + abs(s - 2), s, 1, 3)"), point())[0, 0]
    assert ball.contains(arb(3).log() ** 2 / 2 + 1)
    assert ball.rad() < 0.2


@pytest.mark.parametrize(
    "body",
    [
        "inv(A + t*B)*t**(-2)",
        "log(det(A + t**2*B))/sqrt(t)",
        "exp(A + t*B)",
        "exp(-B/t)",
        "(A + t*B)**5 + (A + t*B)**(-2) + (A + t*B)**n",
        "sqrt(A + t*C)",
        "t**t + abs(b*t) + norm(x + t*u)**3 + (1 + t)**(2/3)",
        "integral(exp(t*s)*s, s, t, t**2)",
        "integral(exp(-s*(A + t*I)), s, t, oo)",
        "mean((x.T*B*x)**2*exp(t*u.T*x), x, t*u, A + t*C)",
        "volume(exp(-t*x.T*x), x)",
        "diff(tr(inv(A + t*B)), A)",
        "diff(s**3*t, s, t**2)",
        "sum(t**i/i, i, 1, n)",
    ],
)
def test_a_derivative_is_the_limit_of_difference_quotients(body):
    step = fmpq(1, 10**12)
    above, below = (value_at(term(body), point(t=[[fmpq(1, 3) + k * step]])) for k in (1, -1))
    slope = value_at(term(f"diff({body}, t)"), point())
    with working_precision(192):
        error = (arb_mat(above) - arb_mat(below)) / (2 * arb(step)) - arb_mat(slope)
        assert all(
            abs(entry) < (1 + abs(size)) / 10**12 for entry, size in zip(error.entries(), slope.entries(), strict=True)
        )


@pytest.mark.parametrize(
    "text",
    [
        *("1/c", "inv(D)", "0*inv(D)", "log(c)", "sqrt(b)", "b**(1/3)", "b**a", "c**a", "c**(d - 2)", "oo", "f(a)"),
        *("sqrt(B)", "sqrt(-A)", "1/(log(4) - 2*log(2))", "9**(9**(9**9))", "sum(i, i, 3, 1)", "a[t]"),
        *("diff(abs(c), c)", "diff(sqrt(c), c)", "diff(log(b), b)", "diff(tr(sqrt(C)), C)"),
        "diff(integral(c**3*exp(-c**2*s), s, 0, oo), c)",
        "diff(integral(c**2, s, 0, oo), c)",
        "diff(mean(s**2, s, 0, c), c)",
        *("integral(exp(s*A), s, 0, oo)", "integral(exp(-s*D), s, 0, oo)", "integral(exp(-s*(B - B.T)), s, 0, oo)"),
        *("integral(s, s, -oo, oo)", "integral(1/s, s, -1, 1)", "integral(a, s, oo, oo)", "volume(exp(-x.T*D*x), x)"),
        *("mean(exp(s**2), s, 0, 1)", "mean(s, s, 0, b)", "mean(x, x, u, B)", "mean(1/s, s, 1, 1)"),
        "mean(log(s**2), s, 1, 1)",
    ],
)
def test_no_value_is_made_up(text):
    assert value_at(term(text), point()) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C > 0", True),
        ("D >= 0", True),
        ("D > 0", False),
        ("B >= 0", False),
        ("B + C >= B", True),
        ("A != C", True),
        ("log(4) == 2*log(2)", None),
        ("log(4) != 2*log(2)", None),
        ("log(4) < 2*log(2)", None),
        ("log(4) <= 2*log(2)", None),
        ("name(log(4)) == log(4)", True),
        ("log(4) < log(4)", False),
        ("log(b) == log(b)", None),
        ("exp(C) > 0", None),
        ("exp(C) < 0", False),
        ("integer(t)", False),
        ("integer(b)", True),
        ("exists(integral(a, s, 0, oo))", False),
        ("exists(integral(c, s, 0, oo))", True),
        ("exists(integral(1/(1 + s), s, 0, oo))", None),
    ],
)
def test_truth_has_three_values(text, expected):
    assert truth_at(fact(text), point()) is expected


def test_a_witness_must_meet_every_hypothesis_for_certain():
    claim = fact("a == b")
    assert refutes(point(), claim, facts("a > 0; C > 0"))
    for hypothesis in ("b > 0", "log(4) == 2*log(a)", "1/c > 0", "f(a) == f(a)", "K > 0"):
        assert not refutes(point(), claim, facts(hypothesis))


def test_a_letter_may_be_defined_by_a_term():
    claim = fact("a == 1")
    assert refutes(point(a="log(3)"), claim, facts("a == log(3)"))
    assert not refutes(point(a="log(3)"), claim, facts("a == log(3) + 1/10**2000"))
    assert not refutes(point(a="a + 1"), claim, facts("a == a + 1"))


def test_a_hypothesis_with_an_index_is_checked_for_the_whole_period():
    def family(*members):
        return Point({}, {term(f"a[{k}]"): fmpq_mat([[x]]) for k, x in enumerate(members, 1)}, len(members))

    claim = fact("a[1] == 7")
    assert refutes(family(5, 6), claim, facts("a[i] > 0"))
    assert not refutes(family(5, -6), claim, facts("a[i] > 0"))
    assert not refutes(family(5, 6), claim, facts("a[i] > i"))
    assert not refutes(family(5, 6), claim, facts("a[i] <= a[j]"))


def test_an_ill_formed_point_refutes_nothing():
    assert not refutes(point(A=[[1]]), fact("tr(I) == 7"), [])
    assert not refutes(Point({"d": 0}, {}), fact("d >= 1"), [])
    assert not refutes(Point({}, {term("i"): fmpq_mat([[0]])}), fact("i >= 1"), [])
    assert not refutes(Point({}, {term("a"): arb_mat([[1]])}), fact("a == 0"), [])


def test_the_working_precision_is_restored():
    before = ctx.prec
    refutes(point(), fact("log(4) == 2*log(2)"), [])
    assert ctx.prec == before


def test_of_symbound_it_imports_only_the_terms():
    imported = set()
    for path in Path(evaluator.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom) and getattr(node, "level", 0) != 1:
                imported |= {f"{getattr(node, 'module', '')}.{alias.name}" for alias in node.names}
    ours = {name for name in imported if "symbound" in name or "sympy" in name or "numpy" in name}
    allowed = ("symbound.kernel.terms", "symbound.kernel.sizes", "symbound.precision")
    allowed += ("symbound.syntax.derivative_names", "symbound.syntax.operators")  # how unknown functions are named
    assert ours and all(name.startswith(allowed) for name in ours)


def test_an_extremum_over_vectors_of_an_unknown_size_has_no_value():
    supremum = check(r"\sup_{w} (-w^\top w) \geq 0").claim.left
    assert value_at(supremum, Point({}, {})) is None
