"""Special functions, products, extrema and closed forms through `lambdify`, against mpmath."""

import mpmath as mp
import numpy as np
import pytest
import sympy

import symbound
from symbound.errors import InputError

a, b = sympy.symbols("a b", positive=True)
x, k, n = sympy.Symbol("x", real=True), sympy.Symbol("k", integer=True), sympy.Symbol("n", integer=True, positive=True)
CASES = [
    (sympy.gamma(a) * sympy.sin(b), lambda a, b: mp.gamma(a) * mp.sin(b)),
    (sympy.loggamma(1000 * a) + sympy.digamma(b), lambda a, b: mp.loggamma(1000 * a) + mp.digamma(b)),
    (sympy.beta(a, b) + sympy.binomial(a, b), lambda a, b: mp.beta(a, b) + mp.binomial(a, b)),
    (sympy.factorial(a) * sympy.erfc(b), lambda a, b: mp.factorial(a) * mp.erfc(b)),
    (sympy.tan(a) + sympy.atan(a) * sympy.acos(b), lambda a, b: mp.tan(a) + mp.atan(a) * mp.acos(b)),
    (sympy.Product(a - k * b, (k, 0, 6)), lambda a, b: mp.fprod(a - k * b for k in range(7))),
    (sympy.Sum(b * (a + 1) ** -k, (k, 1, sympy.oo)), lambda a, b: b / a),
    (sympy.Limit(sympy.sin(a * x) / (b * x), x, 0), lambda a, b: a / b),
    (sympy.Integral(x ** (a - 1) * sympy.exp(-b * x), (x, 0, sympy.oo)), lambda a, b: mp.gamma(a) / b**a),
]


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
@pytest.mark.parametrize(("expression", "reference"), CASES, ids=[str(case[0]) for case in CASES])
def test_a_value_agrees_with_mpmath(expression, reference, backend):
    function = symbound.lambdify([a, b], expression, backend=backend)
    assert float(function(2.5, 0.75)) == pytest.approx(float(reference(2.5, 0.75)), rel=1e-12)


@pytest.mark.parametrize(("expression", "reference"), CASES, ids=[str(case[0]) for case in CASES])
def test_a_sweep_agrees_with_mpmath(expression, reference):
    values = np.array([0.5, 1.25, 3.0])
    found = symbound.lambdify([a, b], expression)(values, 0.75)
    assert found == pytest.approx([float(reference(value, 0.75)) for value in values], rel=1e-12)


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
def test_extrema_of_a_family(backend):
    spread = r"\max_{1 \leq i \leq n} y_i - \min_{1 \leq i \leq n} y_i^2"
    function = symbound.lambdify(["y", "n"], spread, given=[r"y_i \in \mathbb{R}"], backend=backend)
    assert float(function(np.array([3.0, -2.0, 5.0]), 3)) == 1


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
@pytest.mark.parametrize("expression", [sympy.gamma(x), sympy.asin(x)], ids=str)
def test_an_argument_outside_the_domain_is_named(expression, backend):
    with pytest.raises((InputError, ValueError), match="the argument of"):
        symbound.lambdify([x], expression, backend=backend)(-2.0)


def test_a_series_with_no_closed_form_is_refused():
    with pytest.raises(InputError, match="no closed form is proved for the series"):
        symbound.lambdify([a], sympy.Sum(a / k**3, (k, 1, sympy.oo)))


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
@pytest.mark.parametrize(
    ("formula", "given", "expected"),
    [
        (r"\operatorname{Var}(X) + \mathbb{E}[X^3]", [r"X \sim \mathrm{Gam}(a, b)"], 2 / 9 + 24 / 27),
        (r"\Pr(X > a)", [r"X \sim \mathrm{Laplace}(0, b)", "a > 0"], np.exp(-2 / 3) / 2),
        (r"a \Pr(X \leq 1)", [r"X \sim \mathrm{Poisson}(b)"], 8 * np.exp(-3)),
        (r"\mathrm{Gam}(1; a, b)", [], 9 * np.exp(-3)),
        (r"\mathbb{1}[a < b] + 2 \cdot \mathbb{1}[a \geq 2] + 4 \cdot \mathbb{1}[a > 2]", [], 3),
    ],
)
def test_a_probability_operator_has_its_value(formula, given, expected, backend):
    assert float(symbound.lambdify(["a", "b"], formula, given, backend)(2, 3)) == pytest.approx(expected, rel=1e-12)


def test_a_mean_with_no_value_is_refused():
    with pytest.raises(InputError, match="no closed form is proved for .*it may need a named law"):
        symbound.lambdify(["a"], r"\mathbb{E}[a X^2]", [r"X \in \mathbb{R}"])
    with pytest.raises(InputError, match="a random letter cannot be in args"):
        symbound.lambdify(["X"], r"\mathbb{E}[X]", [r"X \in \mathbb{R}"])
    with pytest.raises((InputError, ValueError), match="b > 0"):
        symbound.lambdify(["b"], r"\mathbb{E}[X]", [r"X \sim \mathrm{Poisson}(b)"])(-1)
