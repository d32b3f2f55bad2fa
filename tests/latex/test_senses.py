"""Notation with two senses, letters that a bound may move, and an identity of no stated size."""

import pytest

from symbound import check
from symbound.documents import check_text

REALS = r"a, x, y \in \mathbb{R}"
FUNCTIONS = [REALS, "f(x, y) := x^2 y", "g(x) := x^3", r"h(x, y) := \partial_x f(x, y)", "q(x, y) := x^2"]
RIDGE = [r"a, w \in \mathbb{R}^d", r"\lambda > 0"]


def step(claim, given=()):
    return check_text(f"$${claim}$$", given).steps[0].verdict


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"3\frac12 = \frac72", "open"),
        (r"3\frac12 = \frac32", "open"),
        ("3½ = 3.5", "open"),
        (r"2\tfrac{1}{3} x = \frac23 x", "open"),
        (r"2\frac12 = 1", "open"),
        (r"2\frac12 x = 2.5 x", "open"),
        (r"2\tfrac{1}{3} < 5", "proved"),
        (r"2\tfrac{1}{3} = 5", "refuted"),
        (r"3 \cdot \frac12 = \frac32", "proved"),
        (r"3\frac32 = \frac92", "proved"),
        (r"3\frac{x}{2} = 1.5 x", "proved"),
        (r"2\frac12 x = x", "proved"),
        (r"2\frac12 x = 2x", "refuted"),
        (r"\frac{d}{dx} \frac12 x^3 = 3\frac12 x^2", "proved"),
        (r"\partial_x f(y, x) = y^2", "open"),
        (r"\partial_x f(y, x) = 2xy", "open"),
        (r"\frac{\partial f(y, x)}{\partial x} = y^2", "open"),
        (r"\frac{\partial}{\partial x} f(y, x) = y^2", "open"),
        (r"\partial f(y, x) / \partial x = y^2", "open"),
        (r"\partial_x \partial_x q(y, x) = 0", "open"),
        (r"\partial_x f(x, x) = 3x^2", "open"),
        (r"\nabla_x f(2x, y) = 4xy", "open"),
        (r"\partial_x g(2x) = 12x^2", "open"),
        (r"\partial_x f(x, y) x = 2 x^2 y", "open"),
        (r"\partial_x f(y, x) = 7", "refuted"),
        (r"\partial_x f(x, a) = 2ax", "proved"),
        (r"\partial_x [f(y, x)] = y^2", "proved"),
        (r"\frac{d}{dx} f(y, x) = y^2", "proved"),
        (r"\frac{\partial}{\partial x} f(2x, y) = 8xy", "proved"),
        (r"\partial_x g(2x) = 24x^2", "proved"),
        ("h(y, x) = 2xy", "proved"),
        (r"\partial_x \log q(y, x) = 0", "open"),
        (r"\partial_x \frac12 g(y) = 0", "unread"),
        (r"\partial_a \frac12 g(y) = 0", "proved"),
        (r"\frac{d}{dx} \frac{x^2}{4} = 1\frac12 x", "open"),
        (r"2\frac12 \frac{x}{3} = \frac{x}{3}", "proved"),
        ("e^x^2 = e^{2x}", "unread"),
    ],
)
def test_a_verdict_stands_only_if_it_does_not_hang_on_a_guess(claim, status):
    assert step(claim, FUNCTIONS).status == check(claim, FUNCTIONS).status == status


def test_the_message_says_what_holds_in_each_sense_and_how_to_write_it():
    message = step(r"3\frac12 = \frac72").message
    assert "is false with a product, and holds with a mixed number" in message
    assert r"3 \cdot \frac12" in message


@pytest.mark.parametrize("hypothesis", [r"a = 2\frac12", r"k := 1\frac12", r"k := \partial_x f(y, x)"])
def test_a_hypothesis_has_one_sense(hypothesis):
    verdict = check("a = 1", [*FUNCTIONS, hypothesis])
    assert verdict.status == "unread"
    assert "it can be read" in verdict.message


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"\nabla_w a^T w + \lambda w^T w = a + 2 \lambda w", "open"),
        (r"\nabla_w a^T w + \lambda w = a + \lambda w", "proved"),
        (r"\nabla_w a^T w + \lambda w = a + 2 \lambda w", "refuted"),
    ],
)
def test_a_derivative_that_may_run_on_raises_no_alarm(claim, status):
    assert step(claim, RIDGE).status == check(claim, RIDGE).status == status


@pytest.mark.parametrize(
    ("claim", "status"),
    [(r"\log 8 = 3", "proved"), (r"\ln e = 1", "proved"), (r"\frac{d}{dx} \log x = \frac1x", "refuted")],
)
def test_a_hypothesis_gives_the_base_of_log(claim, status):
    for convention in (r"\log = \log_2", r"\log t := \log_2 t", r"\log(t) := \log_2(t)"):
        assert check(claim, ["x > 0", convention]).status == status


def test_a_divergence_is_in_the_base_of_log():
    claim = r"\mathrm{KL}(N(a, 1) \| N(0, 1)) = \frac{a^2}{2 \ln 2}"
    assert check(claim, [REALS, r"\log = \log_2"]).status == "proved"


def test_no_parameter_captures_the_base():
    assert check("f(8) = 1", [r"\log = \log_b", "b > 1", r"f(b) := \log b"]).status == "unread"


@pytest.mark.parametrize(
    ("claim", "given", "status"),
    [
        (r"\int_0^1 y dx = y", ["y > x"], "open"),
        (r"\int_0^1 y dx = y + 1", ["y > x"], "open"),
        (r"\int_0^1 y dx = y", [r"y \in [0, x]"], "open"),
        (r"\int_0^1 y dx = y", ["y > z", "z > x"], "open"),
        (r"\int_0^1 y dx = y", ["y > z", "z = x^2"], "open"),
        (r"\int_{-\infty}^\infty y e^{-x^2} dx = y \sqrt{\pi}", [r"y \geq x^2"], "open"),
        (r"\mathbb{E}_{x \sim \mathcal{N}(0, 1)}[y] = y", [r"y \geq x^2"], "open"),
        (r"\int_0^1 y dt = y", ["y > x"], "proved"),
        (r"\int_0^1 y dx = y", ["x < z", "y < z"], "proved"),
        (r"\int_0^1 y dx = y", [r"x \neq y"], "proved"),
        (r"\int_0^1 y dx = y", ["x > 0", "y > 0"], "proved"),
        (r"\int_0^y (y - x) dx = y^2 / 2", ["0 < x < y"], "proved"),
        (r"\int_0^y (y - x) dx = y^2", ["0 < x < y"], "refuted"),
        (r"\int_0^x y dx = xy", ["0 < x < y"], "proved"),
        (r"\partial_x \log(y - x) = -\frac{1}{y - x}", ["y > x"], "proved"),
    ],
)
def test_a_letter_with_a_bound_in_the_variable_is_no_constant_of_an_integral(claim, given, status):
    assert check(claim, [REALS, *given]).status == status


@pytest.mark.parametrize(
    ("claim", "given", "status", "is_presumed"),
    [
        (r"\tr(I) = d", [], "proved", True),
        (r"\tr(M) = 2d", ["M := 2I"], "proved", True),
        ("k = d", [r"k = \tr(I)"], "proved", True),
        (r"\tr(I) = d + 1", [], "refuted", True),
        (r"\tr(I) = n", [r"n \in \mathbb{N}"], "open", True),
        (r"\tr(I) = d", [r"I \in \mathbb{R}^{d \times d}"], "proved", False),
        (r"\tr(I_d) = d", [], "proved", False),
        (r"\tr(I + x x^T) = d + x^T x", [], "proved", False),
        ("M x = 2x", ["M := 2I"], "proved", False),
    ],
)
def test_a_presumed_size_of_the_identity_is_shown(claim, given, status, is_presumed):
    verdict = check(claim, [r"x \in \mathbb{R}^d", *given])
    assert verdict.status == status
    assert (r"I \in \mathbb{R}^{d \times d}" in verdict.inferred) == is_presumed
