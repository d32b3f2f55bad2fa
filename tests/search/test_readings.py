"""What the kernel would hold fixed, or take to be at least 1, where the hypotheses say otherwise."""

import pytest
import sympy

import symbound
from symbound.notation import expectation, integral

RESIDUALS = [r"w, x_i, y_i, r_i \in \mathbb{R}", "r_i = y_i - w x_i"]
REALS = r"c, t, x, y, z \in \mathbb{R}"


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"\frac{\partial}{\partial w} r_i^2 = 0", RESIDUALS, "refuted"),
        (r"\frac{\partial}{\partial w} r_i^2 = -2 r_i x_i", RESIDUALS, "proved"),
        (r"\frac{\partial}{\partial w} \sum_{j=1}^n r_j^2 = -2 \sum_{j=1}^n r_j x_j", RESIDUALS, "proved"),
        (r"\int_0^1 r_i \, dw = r_i", RESIDUALS, "refuted"),
        (r"\frac{\partial}{\partial w} (w x_i) = x_i", RESIDUALS, "proved"),
        (r"\frac{\partial}{\partial w} (w r_2) = r_2", [RESIDUALS[0], "r_{i+1} = w r_i"], "open"),
        (r"\frac{\partial}{\partial w} (w r_i) = r_i", [RESIDUALS[0], "r_i^2 + w = 1"], "open"),
        (r"\frac{d}{dx} (x + y) = 1", [REALS, "x + y = c"], "open"),
        (r"\frac{d}{dx} (x + y) = 0", [REALS, "c = x + y", "c = 1"], "open"),
        (r"\frac{d}{dx} (x + y) = 1", [REALS, "c = x + y", "c = 2y"], "open"),
        (r"\frac{d}{dx} (x + y) = 1", [REALS, "z = x + y"], "proved"),
        (r"\frac{d}{dx} (x z) = 4 x^3", [REALS, "z = x y", "y = x^2"], "proved"),
        (r"\frac{d}{dx} (c x) = 2", [REALS, "c = 2", "y = c x"], "proved"),
        (r"\frac{d}{dt} (t y) = y", [REALS, r"\frac{dy}{dt} = 1"], "open"),
    ],
)
def test_a_tied_letter_is_never_held_fixed(claim, given, status):
    assert symbound.check(claim, given).status == status


def test_ties_reach_under_integrals_and_expectations():
    x, y = sympy.symbols("x y", real=True)
    given = [sympy.Eq(y, x**2)]
    assert symbound.check(sympy.Eq(integral(y, x, 0, 1), y), given).status == "refuted"
    assert symbound.check(sympy.Eq(integral(y, x, 0, 1), sympy.Rational(1, 3)), given).status == "proved"
    assert symbound.check(sympy.Eq(expectation(y, x, 0, 1), 1), given).status == "proved"
    assert symbound.check(sympy.Eq(sympy.Integral(y, (x, 0, 1)), y), ["y := x^2"]).status in ("refuted", "unread")


@pytest.mark.parametrize(
    ("claim", "given", "statuses"),
    [
        (r"\sum_{i=m}^n i > 0", [r"-5 \leq m \leq n"], "open"),
        (r"\sum_{i=m}^n i > 0", [r"m, n \in \mathbb{Z}", r"m \leq n"], "open"),
        (r"\sum_{i=m}^n i > 0", [r"1 \leq m \leq n"], "proved"),
        (r"\sum_{i=0}^n 1 \geq 2", [r"n \in \{0, 1\}"], "refuted open"),
        (r"\sum_{i=0}^n 1 \geq 2", ["n > -1"], "refuted"),
        (r"\sum_{i=0}^n 1 \geq 2", [r"n \geq m", r"m \geq 0"], "refuted"),
        (r"\sum_{i=0}^n 1 = n + 1", [r"n \geq 0"], "proved"),
        (r"\frac{1}{k} \sum_{t=0}^k 1 = 1 + 1/k", [r"0 \leq m \leq k"], "open"),
        (r"\sum_{i=1}^n 1 > 0", [r"n \geq 1/\epsilon", r"\epsilon > 0"], "proved"),
    ],
)
def test_a_limit_is_as_low_as_the_hypotheses_allow(claim, given, statuses):
    assert symbound.check(claim, given).status in statuses.split()


def test_a_limit_that_is_taken_to_be_positive_is_listed():
    assert symbound.check(r"\sum_{i=m}^n i > 0", [r"m \leq n"]).inferred[-1] == r"m \geq 1"


def test_a_low_limit_in_a_hypothesis_counts_too():
    i, y, n = sympy.Symbol("i"), sympy.Symbol("y", real=True), sympy.Symbol("n", integer=True, nonnegative=True)
    assert symbound.check(y > 1, [sympy.Eq(y, sympy.Sum(1, (i, 0, n)))]).status == "refuted"


@pytest.mark.parametrize("assumption", [{"rational": True}, {"even": False}, {"prime": False}])
def test_an_assumption_that_is_not_understood_is_not_dropped(assumption):
    assert symbound.check(sympy.Ne(sympy.Symbol("u", **assumption), 2, evaluate=False)).status == "unread"


def test_the_range_of_a_free_subscript_is_not_dropped():
    x = sympy.IndexedBase("x")
    assert symbound.check(x[1] > 0, [x[sympy.Idx("i", (2, 5))] > 0]).status == "unread"


def test_a_high_power_under_an_integral_ends():
    assert symbound.check(r"\int_0^1 x^{300} e^x \, dx = 1").status in ("open", "refuted")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"\frac{dg}{dx}(0) = 0", "unread"),
        (r"\frac{dg}{dx}(x) = e^x", "proved"),
        (r"\frac{dg}{dx} \cdot (x + 1) = e^x (x + 1)", "proved"),
        (r"(f + h)(0) = 0", "unread"),
        (r"(f \circ g)(0) = 0", "unread"),
        (r"(x + y)(0) = 0", "proved"),
    ],
)
def test_a_point_is_not_read_as_a_factor(claim, status):
    assert symbound.check(claim, [REALS, "g(x) := e^x"]).status == status


@pytest.mark.parametrize(
    ("hypothesis", "claim"),
    [
        ("y = x^2", r"\frac{d}{dx} y = 2x"),
        ("y = x^2", r"\int_0^1 y \, dx = 1/3"),
        (r"x \sim \mathcal{N}(0, 1)", r"\mathbb{E}[x^2] = 1"),
        ("f(x) = x^2", "f(2) = 4"),
    ],
)
def test_a_hypothesis_that_is_written_into_the_claim_is_used_by_it(hypothesis, claim):
    derivation = symbound.Derivation(given=[REALS])
    assumed = derivation.assume(hypothesis, name="H")
    step = derivation.step(claim)
    assert step.verdict.status == "proved"
    assert "H" in step.verdict.uses
    assert step.without(assumed).status in ("open", "refuted")
