"""`symbound.check`, from text or SymPy to a verdict."""

import subprocess
import sys

import pytest
import sympy
from sympy import Eq, MatrixSymbol, Q, Symbol, Trace

from symbound import check

M = [r"A, B \in \mathbb{R}^{d \times d}", r"x, y \in \mathbb{R}^d", r"a, b, t \in \mathbb{R}"]
GAUSSIAN = [*M, r"A \succ 0", r"x \sim \mathcal{N}(y, A)"]
MEAN = [r"x_i \in \mathbb{R}", r"\bar{x} := \frac{1}{n} \sum_{i=1}^n x_i"]


@pytest.mark.parametrize(
    ("status", "claim", "given"),
    [
        ("proved", r"\nabla_x \|Ax - y\|_2^2 = 2A^\top(Ax - y)", M),
        ("proved", r"\frac{\partial}{\partial A} \ln |A| = A^{-T}", [*M, "|A| > 0"]),
        ("proved", r"\nabla f(x) = (A + A^T) x", [*M, "f(x) = x^T A x"]),
        ("proved", "f(t) = t/2", [*M, r"f(u) := \int_0^1 u t \, dt"]),
        ("proved", "g(2a) = 12 a^2", [*M, r"g(u) := \frac{d}{du} u^3"]),
        ("proved", "m(x) = y", [*GAUSSIAN, "m(u) := E[u]"]),
        ("proved", r"\mathrm{Cov}(Bx) = B A B^T", GAUSSIAN),
        ("proved", r"\langle x x^T \rangle_{p(x)} = A + y y^T", GAUSSIAN),
        ("proved", r"\int_{\mathbb{R}^d} \mathcal{N}(x; y, A) \, dx = 1", GAUSSIAN),
        ("proved", r"\mathrm{Var}(2z) = 4\sigma^2", [r"z \sim N(\mu, \sigma^2)"]),
        ("proved", r"\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{j=1}^n x_j^2 - n\bar{x}^2", MEAN),
        ("refuted", r"\sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{j=1}^n x_j^2 - \bar{x}^2", MEAN),
        ("refuted", r"\sum_{i=1}^n x_i^2 = (\sum_{i=1}^n x_i)^2", [r"x \in \mathbb{R}^n"]),
        ("proved", r"\sum_{j=1}^n e_j = \sum_{j=1}^n x_j - n", [r"x_i \in \mathbb{R}", "e_i := x_i - 1"]),
        ("proved", r"\frac{\partial I}{\partial k} = 2", [r"k := |S|/\eta", r"|S|, \eta > 0", "I := 2k"]),
        ("proved", r"xᵀΣ⁻¹x ≥ 0", ["Σ ≻ 0", "x ∈ ℝᵈ"]),
        ("proved", r"\det(AB) > 0", [r"A \succ 0", r"B \succ 0"]),
        ("refuted", "AB = BA", [r"A \succ 0", r"B \succ 0"]),
        ("proved", "0.1 + 0.2 = 0.3", []),
        ("refuted", r"\pi = 3.14159", []),
        ("proved", r"\log e = 1", []),
        ("refuted", r"\log e = 1", ["e > 0"]),
        ("refuted", r"\pi > 3", [r"\pi \in (0, 1)"]),
        ("refuted", "I^2 = I", ["I > 0"]),
        ("refuted", "I^2 = I", [r"I \succ 0"]),
        ("refuted", r"\gamma^T = \gamma", [r"\gamma, T > 0"]),
        ("proved", "E(x + y) = Ex + Ey", [*M, r"E \in \mathbb{R}^{d \times d}"]),
        ("refuted", r"\sqrt{x^2} = x", [r"x \in \mathbb{R}", r"f(x) := \log x"]),
        ("proved", r"\sqrt[3]{a^3} = a", ["a > 0"]),
        ("malformed", "A + x = x + A", M),
        ("malformed", "a = a", [*M, "A x = A"]),
        ("malformed", r"\int_{\mathbb{R}^{n}} x^T x \, dx = 1", M),
        ("refuted", r"\int_0^1 a \, dt = a", [*M, "a = 2t"]),
        ("refuted", "E[z] = z", [*GAUSSIAN, "z = B x"]),
        ("proved", r"\nabla_x x^T A x = (A + A^T) x", []),
        ("proved", r"\nabla f(m) = 0", [*M, r"A \succ 0", "f(x) := x^T A x - 2 y^T x", "m := A^{-1} y"]),
        ("proved", r"\mathcal{N}(x + x, A I) = \mathcal{N}(2x, A)", M),
        ("refuted", r"\mathcal{N}(x, 4A) \sim \mathcal{N}(x, 2A)", M),
        ("proved", "A^{-1} A = B^{-1} B", [*M, r"A, B \text{ are invertible}"]),
        ("proved", "x^T A y = y^T A x", [*M, "A symmetric"]),
        ("proved", r"\det A > 0", [r"A \in R^{n \times n}", r"A \text{ is positive-definite}"]),
        ("refuted", r"\det A > 0", [*M, r"A \text{ is positive semi-definite}"]),
        ("proved", "a^2 = 1", [r"a \in \{-1, +1\}"]),
        ("proved", "a / a = 1", [r"a \in \mathbb{R} \setminus \{0\}"]),
        ("proved", r"\det(X^T X) > 0", [r"X \in \mathbb{R}^{n \times p}", r"\operatorname{rank}(X) = p"]),
        ("refuted", r"\det(X^T X) > 0", [r"X \in \mathbb{R}^{n \times p}", r"\operatorname{rank}(X) = n"]),
        ("conditional", "k = k", [*M, "k := 1/a"]),
        ("open", r"a \neq 0", [*M, "k := 1/a"]),
        ("assumed", "k := a/b", M),
        ("unread", r"a \approx b", M),
        ("unread", "a = a", [r"a \oops 0"]),
    ],
)
def test_verdicts(status, claim, given):
    assert check(claim, given).status == status


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("AB = BA", []),
        ("x^T A y = y^T A x", []),
        ("(xy)^T = x^T y^T", []),
        ("tr(AB) = tr(A) tr(B)", ["A > 0", "B > 0"]),
        ("f(a + b) = f(a) + f(b)", M),
        ("f(A) B = B f(A)", M),
        (r"\frac{\partial L}{\partial \theta} = 0", []),
        (r"\frac{\partial L}{\partial t} = 0", [*M, "L := u^T v"]),
        (r"\frac{\partial f(a)}{\partial t} = 0", M),
        (r"\frac{da}{dt} = 0", M),
        (r"\frac{d}{dt} 2\theta_t = 0", [*M, r"\theta_t \in \mathbb{R}"]),
        (r"\int_0^1 u \, dt = u", M),
        (r"\int_0^1 a p(a) \, da = \int_0^1 b p(b) \, db", M),
        (r"\frac{d}{dt} (L + t^2) = 2t", []),
        (r"\frac{d}{dt} (uv) = 0", []),
        (r"\nabla_x (x^T x + x_k) = 2x", M),
        (r"\nabla f(x) = 2x", [*M, "f(x) := x^T x + x_k"]),
        (r"\nabla_x (x^T x + z) = 2x", [*M, "z := x_k"]),
        (r"\nabla_x (x^T x + z) = 2x", [*M, "z = x_k"]),
        (r"\nabla_x (x^T x + a) = 2x", [*M, "a = x_k"]),
        (r"\frac{d}{dt} (t + z) = 1", [*M, "z = u t"]),
        ("E[x_k] = x_k", GAUSSIAN),
        ("E[ab] = E[a] E[b]", M),
        ("E[u] = u", GAUSSIAN),
        (r"\langle x \rangle_{q(x)} = y", GAUSSIAN),
        ("E[x^T z] = E[x]^T E[z]", [*GAUSSIAN, r"z \sim \mathcal{N}(0, I_d)"]),
        (r"\max_a |a| = \max_a a", ["a > 0"]),
        ("f(b) = b", [*M, "f(a) = a"]),
        (r"\sum_{i=1}^n x_i = 0", [r"x_i = 0, \; i = 1, \dots, k"]),
        (r"\sum_{i=1}^n 1 \geq 1", [r"n \in \mathbb{N}_0"]),
    ],
)
def test_what_a_careless_reading_would_prove(claim, given):
    assert check(claim, given).status in ("open", "unread")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sqrt[3]{a^3} = a", M),
        (r"\sum_{i=0}^n w_i > 0", ["w_i > 0"]),
        (r"\sum_{i=1}^n w_i = 1", [r"\sum_i w_i = 1"]),
        ("z > 0", [r"z \sim \mathrm{Gam}(1, 2)"]),
        (r"\frac{dx}{dt} = -A x", M),
        ("dx = -A x dt", M),
        ("e = a - b", M),
        ("A x(0) = x(1)", M),
        ("a(t) = 2t", M),
        (r"\det A \neq 0", [*M, r"\lambda_{\min}(A) > 0"]),
        (r"\operatorname{tr}(I) = d", [r"d \in \mathbb{N}"]),
        (r"\det(2A) = 2^d \det A", [r"d \in \mathbb{N}", r"A \succ 0"]),
    ],
)
def test_what_a_careless_reading_would_refute(claim, given):
    assert check(claim, given).status in ("open", "unread")


@pytest.mark.parametrize(
    ("claim", "given", "settled"),
    [
        ("AB = BA", [], "refuted"),
        (r"\log(a + b) = \log a + \log b", [], "refuted"),
        (r"\det(2A) = 2^d \det A", [r"d \in \mathbb{N}", r"A \succ 0"], "proved"),
        (r"\operatorname{tr}(I) = d", [r"d \in \mathbb{N}"], "proved"),
        ("k = 2a", ["a > 0", "k := a + b b"], "refuted"),
        (r"\log\det A \leq \operatorname{tr} A - d", [r"A \succ 0"], "proved"),
        (r"\nabla_x x^T A x = 2 A x", [], "proved"),
        (r"\det(cA) x^T B y = c^n \det(A) x^T B y", [], "proved"),
    ],
)
def test_undeclared_symbols_raise_no_alarm_and_the_suggested_lines_settle_it(claim, given, settled):
    verdict = check(claim, given)
    assert (verdict.status, verdict.counterexample) == ("open", None)
    assert verdict.suggested_givens
    assert settled == "proved" or verdict.suspicion
    assert check(claim, [*given, *verdict.suggested_givens]).status == settled


def test_a_misfit_with_an_undeclared_symbol_is_open():
    assert check("A + 1 = z", M).status == "open"


def test_a_chain_gets_the_verdict_of_its_worst_link():
    verdict = check("(a + b)^2 = (a + b)(a + b) = a^2 + b^2", M)
    assert (verdict.status, verdict.latex) == ("refuted", "(a + b) (a + b) = a^{2} + b^{2}")
    assert check("a/a = 1 = b/b", M).needs == ("a ≠ 0", "b ≠ 0")


d = Symbol("d", integer=True, positive=True)
A, B = MatrixSymbol("A", d, d), MatrixSymbol("B", d, d)
a = Symbol("a", real=True)


def test_sympy_and_latex_mix():
    assert check(Eq(Trace(A * B), Trace(B * A), evaluate=False)).status == "proved"
    assert check(r"\det(AB) > 0", [Q.positive_definite(A), Q.positive_definite(B)]).status == "proved"
    assert check(Eq(A * B, B * A, evaluate=False), [r"A \succ 0"]).status == "refuted"
    assert check(Trace(A) > 0, r"A \succ 0").uses == (r"A \succ 0",)
    assert check(Symbol("mu_1", real=True) > 0, [r"\mu_1 := a^2 + 1"]).status == "proved"
    assert check(Symbol("n") >= 1, [r"x \in \mathbb{R}^n"]).status == "proved"


@pytest.mark.parametrize(
    ("claim", "given", "words"),
    [
        (a > 0.5, [], "0.5"),
        (sympy.zeta(a) > 0, [], "zeta"),
        (a > Symbol("a", positive=True), [], "two symbols"),
        (a > 0, [r"a \in \mathbb{R}^d"], "two symbols have the name a"),
        (Eq(a, a), [], "True"),
        (a == 1, [], "False"),
        (a > 0, [False], "False"),
        (a + 1, [], "relation"),
        (None, [], "None"),
        ("", [], "empty"),
        ("a + 1", [], "relation"),
    ],
)
def test_bad_input_is_unread_and_named(claim, given, words):
    verdict = check(claim, given)
    assert verdict.status == "unread"
    assert words in verdict.message


def test_latex_alone_does_not_import_sympy():
    code = "import sys, symbound; assert symbound.check('1 < 2').status == 'proved'; print('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
