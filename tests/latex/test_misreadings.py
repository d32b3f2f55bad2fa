"""False claims that a careless reading proves and true ones that it refutes, each beside what must still be decided."""

import pytest

from symbound import check
from symbound.elaborate.scope import Scope
from symbound.goal import Goal
from symbound.review.formula import judge
from symbound.syntax.formulas import parse

REALS = r"a, b, t, x, y \in \mathbb{R}"
FAMILIES = r"x_i, y_i \in \mathbb{R}"
MATRICES = [r"A, B \in \mathbb{R}^{d \times d}", r"x, y \in \mathbb{R}^d"]
NOISE = [r"x \sim \mathcal{N}(0, 1)", r"a, b, y \in \mathbb{R}"]


@pytest.mark.parametrize(
    "hypothesis",
    [
        r"x_i = 0 \text{ for } i > k",
        r"x_i = 0 \quad \forall i \neq k",
        r"x_i = 0, \ i \neq k",
        r"i > k, \; x_i = 0",
        r"x_i = 0 \quad i > k",
        r"x_i = 0 \; i > k",
        r"x_i = a \; i > k",
        r"x_i = a \; (i > k)",
        r"x_i = a \hspace{1cm} i > k",
        r"x_i = 0 \text{, } i > k",
        r"x_i = 0, |i - k| > 1",
        r"x_i = 0 \text{ for all } i, i \geq 2",
        r"x_t = 0 \text{ for } t > k",
        r"x_i = 0 \text{ for } y_i > 0",
        r"x_i = 0 \text{ for all } i \in S",
        r"x_i \overset{i > k}{=} 0",
        r"x_i = 0 \tag{if $i > k$}",
        r"x^{(i)} = 0, i = 1, \dots, k",
        r"f(i) = 0, i = 1, \dots, k",
        r"x_1, x_3, \dots, x_n > 0",
        r"a > 0 \text{ for } b > 0",
        r"a > b^2 \quad \forall b \in S",
        "a > 0 if b > 0",
        "a > 1 or b > 1",
        "if b > 0, a > 0",
        "x_i > 0, i > y_i",
        "f(u) = u^2, |u| < 1",
        r"a \in \mathbb{N}^-",
        r"a \overset{\text{approx}}{\sim} N(0, 1)",
        r"a \sim N(0, 1), a \sim N(1, 1)",
        r"a > 1 \text{ unless } |b| > 1",
        r"a > 0 \; b > 0",
        r"a = 1 \text{ initially}",
        "A is not invertible",
        r"f(u) = u^2 \text{ for } u > 0",
        r"f(u) := u^2, \quad u > 0",
        r"f(u) := u^2 \quad \forall u \in \mathbb{R}_+",
    ],
)
def test_no_clause_of_a_hypothesis_is_dropped(hypothesis):
    verdict = check("1 = 1", [FAMILIES, hypothesis])
    assert verdict.status == "unread"
    assert verdict.message.startswith("in the hypothesis")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("f(-1) = 1", [r"f : \mathbb{R}_+ \to \mathbb{R}", "f(u) := u^2"]),
        (r"\sum_{i=1}^n x_i = 0", [FAMILIES, "x_i = 0", "i > k"]),
        (r"\sum_{i=1}^n x_i = 0", ["x_i = 0", "i > k", r"x_i \in \mathbb{R}, i = 1, \dots, n"]),
        (r"\sum_{i=1}^n y_i = 0", [FAMILIES, r"x_i = 0, i = 1, \dots, k", "y_i = x_i"]),
        (r"\sum_{i=1}^n e_i = 0", [FAMILIES, r"x_i = 0, i = 1, \dots, k", "e_i := x_i"]),
        (r"\sum_{i=1}^n e_i = n", [r"e_i := 1, i = 1, \dots, k"]),
        (r"\sum_{i=1}^n x_i > 0", [FAMILIES, r"x_i > 0, i = 1, \dots, k", r"x_i < 1, i = 1, \dots, n"]),
        (r"\sum_{i=1}^n x_i > 0", [r"x_1, \dots, x_k > 0, y_i > 0, i = 1, \dots, n"]),
        (r"\sum_{i=1}^d x_i > 0", [*MATRICES, r"x_i > 0, i = 1, \dots, k", "x = y"]),
        # A letter with a mean or a law is no constant.
        ("E[xy] = 0", [*NOISE, "E[x^2 y] = 1"]),
        (r"\mathrm{Var}(y) = 0", [*NOISE, r"\mathrm{Cov}(x, y) = 1"]),
        (r"\mathrm{Var}(y) = 0", [*NOISE, "E_q[y] = 1"]),
        (r"\mathrm{Var}(a) = 0", [*NOISE, "y = a + b", r"\mathrm{Var}(y) = 1"]),
        ("y = 1", [*NOISE, "y = a x + b", "E[y] = 1"]),
        ("E[x] = 0", [r"x \sim N_+(0, 1)"]),
        ("E[x] = 0", [r"x \sim \mathcal{N}_{[0, 1]}(0, 1)"]),
        ("E[xy] = 0", [*NOISE, "xy > 0"]),
        # Bound variables.
        (r"g(y) = \mathbb{E}_{y \sim p}[y^2]", [REALS, r"g(x) := \mathbb{E}_{y \sim p}[x y]"]),
        (r"g(y) = \mathrm{Var}_{y \sim p}[y^2]", [REALS, r"g(x) := \mathrm{Var}_{y \sim p}[x y]"]),
        (r"g(y) = \int y^2 \, dy", [REALS, r"g(x) := \int x y \, dy"]),
        (r"g(1) = \mathbb{E}_{q(y)}[1]", [REALS, r"g(y) := \mathbb{E}_{q(y)}[y]"]),
        (r"\max_y g(y) = \max_y \max_y y^2", [REALS, r"g(x) := \max_y x y"]),
        (r"\sum_{i=-\infty}^\infty 2^{-i^2} |i| = \sum_{i=-\infty}^\infty 2^{-i^2} i", []),
        (r"\prod_{i=0}^n |x_i| = \prod_{i=0}^n x_i", ["x_i > 0"]),
        (r"\prod_{i=1}^n |x_i| = \prod_{i=1}^n x_i", [r"x_i > 0, i = 1, \dots, k"]),
        (r"\mathbb{E}_{y \sim p}[y^2] = \mathbb{E}_{y \sim p}[0]", ["y = 0"]),
        (r"\langle y^2 \rangle_{p(y)} = \langle 0 \rangle_{p(y)}", ["y = 0"]),
        (r"\Pr_{y \sim p}(y > 1) = \Pr_{y \sim p}(0 > 1)", ["y = 0"]),
        (r"\max_{0 \leq y \leq 1} y = \max_{0 \leq y \leq 1} 3", ["y := 3"]),
        (r"\max_{x \in S, y \in S} xy = \max_{x \in S, y \in S} 0", [REALS, "y = 0"]),
        (r"\max_y |y| = \max_y y", [r"\max_y \log y = 0"]),
        ("g(1) = 1 + 1", [r"g(u) := u + \max_u u"]),
        ("g(1, 2) = h(1, 2)", [r"g(m, n) := \prod_{i=m}^n i", r"h(n, m) := \prod_{i=m}^n i"]),
        (r"\frac{\partial (ab)}{\partial \log a} = \frac{\partial b}{\partial \log a}", [REALS, "a = 1"]),
        # Notation that looks like a product.
        (r"\frac{d}{dt} x(t) = x", [REALS]),
        (r"\frac{d}{dt} x^2(t) = x^2", [REALS]),
        (r"\frac{d}{dt} x^\top(t) = x^\top", [*MATRICES, r"t \in \mathbb{R}"]),
        ("x(t + 1) - x(t) = x", [REALS]),
        (r"\frac{\Delta L}{\Delta w} = \frac{L}{w}", ["L, w > 0"]),
        (r"\frac{\delta L}{\delta w} = \frac{L}{w}", ["L, w > 0"]),
        (r"\frac{\Delta (ab)}{\Delta a} = b", [REALS]),
        (r"\mathrm{poly}(n) - \mathrm{poly}(n) = 0", []),
        ("I A = A", [*MATRICES, r"I = B^\top B"]),
        (r"a \Delta b = b \Delta a", [REALS]),
        ("I^{-1} = I", [r"I \in \mathbb{R}^{d \times d}", r"X \in \mathbb{R}^{n \times d}", r"I = X^\top X"]),
        (r"I = X^\top X", [r"I \in \mathbb{R}^{d \times d}", r"X \in \mathbb{R}^{n \times d}"]),
        (r"\mathcal{N}(0,1) + \mathcal{N}(0,1) = 2\mathcal{N}(0,1)", []),
        ("a = b", [REALS, "a = 1 + N(0, 1)", "b = 1 + N(0, 1)"]),
        (r"\Theta(n) - \Theta(n) = 0", []),
        (r"\Omega(n^2) - \Omega(n^2) = 0", []),
        (r"d\log\det A = \operatorname{tr}(A^{-1} dA)", [*MATRICES, r"A \succ 0"]),
        (r"d\|x\|^2 = 2x^\top dx", MATRICES),
        (r"d(x^\top x) = x^\top dx", MATRICES),
        (r"d A^{-1} = -A^{-1} (d A) A^{-1}", [*MATRICES, r"A \succ 0"]),
        (r"a = 2x^\top dx", [*MATRICES, r"a \in \mathbb{R}"]),
        ("x = -A x t", [*MATRICES, r"t \in \mathbb{R}", "dx = -A x dt"]),
    ],
)
def test_neither_a_proof_nor_an_alarm(claim, given):
    assert check(claim, given).status in ("open", "unread")


@pytest.mark.parametrize(
    ("status", "claim", "given"),
    [
        ("refuted", r"\mathrm{Var}(y) = 0", [*NOISE, "P(y > 0) = 1/2"]),
        ("refuted", "y = 0", [*NOISE, "E[y] = 0"]),
        ("refuted", "E[y^2] = 0", [*NOISE, "E[y] = 0"]),
        ("refuted", "E[y^2] = m^2", [*NOISE, "m := E[y]"]),
        ("refuted", r"\mathrm{Var}(y) = 0", [*NOISE, r"\mathrm{Var}(y) = s"]),
        ("proved", r"\sum_{i=1}^n x_i > 0", [r"x_i > 0 \text{ for } i = 1, \dots, n"]),
        ("proved", r"\sum_{i=1}^n x_i > 0", [r"x_i > 0 \quad \forall i \in [n]"]),
        ("proved", r"\sum_{i=1}^n x_i > 0", [r"x_i > 0, \quad 1 \leq i \leq n"]),
        ("proved", r"\sum_{k=1}^n x_k > 0", [r"x_k > 0 \text{ for all } k \geq 1"]),
        ("proved", r"a \sum_{i=1}^n x_i > 0", [r"x_i > 0 \; \forall i, a > 0"]),
        ("proved", "f(-1) = 1", [r"f(u) = u^2 \text{ for all } u"]),
        ("proved", "f(-1) = 1", [r"f(u) := u^2 \quad \forall u \in \mathbb{R}", r"f : \mathbb{R} \to \mathbb{R}"]),
        ("proved", "a b > 0", [r"a > 0 \;\;\; b > 0"]),
        ("proved", "E[a x + b] = b", [*NOISE, "E[y] = 0"]),
        ("proved", "m = a^2", [*NOISE, "m := E[(a x)^2]"]),
        ("proved", r"\prod_{i=1}^n |x_i| = \prod_{i=1}^n x_i", ["x_i > 0"]),
        ("conditional", r"g(a) = \mathbb{E}_{y \sim p}[a y]", [REALS, r"g(x) := \mathbb{E}_{y \sim p}[x y]"]),
        ("proved", "a(b + t) = ab + at", [REALS]),
        ("proved", r"(A + \Delta) x = A x + \Delta x", MATRICES),
        ("proved", r"\Delta x^\top \Delta x \geq 0", MATRICES),
        ("proved", r"\Omega(w) + \Omega(w) = 2 \Omega(w)", []),
        ("proved", r"\mathrm{KL}(\mathcal{N}(0, 1) \| q) - \mathrm{KL}(\mathcal{N}(0, 1) \| q) = 0", []),
        ("refuted", r"\sum_{i=1}^1 \prod_{i=1}^n i = \prod_{i=1}^n 1", []),
        ("refuted", r"\max_{0 \leq y \leq 1} y = \max_{0 \leq y \leq 1} 0", ["y = 0"]),
        ("refuted", "g(1) = g(2)", [REALS, r"g(a) := \max_{a \leq y \leq 3} (-y)"]),
        ("refuted", "e > 2", [REALS, "y = a x + e"]),
        ("refuted", "I^{-1} = I", [r"I \in \mathbb{S}^d_{++}"]),
        ("proved", r"d \log a + d \log b = d \log(ab)", [*MATRICES, "a, b > 0"]),
        ("refuted", r"\operatorname{tr}(aI) = 2da", [*MATRICES, r"a \in \mathbb{R}"]),
        ("proved", r"\Gamma(n)^2 \geq 0", [r"n \in \mathbb{N}"]),
        ("proved", r"2 \sum_{k=1}^\infty x_k = 2", [FAMILIES, r"\sum_{k=1}^\infty x_k = 1"]),
    ],
)
def test_what_is_still_decided(status, claim, given):
    assert check(claim, given).status == status


@pytest.mark.parametrize("term", [r"\zeta(1)", r"\sum_{k=1}^\infty k", r"\lim_{t \to \infty} t", r"\sup_t t", "E[a]"])
def test_a_term_that_may_have_no_value_is_a_condition(term):
    verdict = check(rf"({term})^2 \geq 0", [REALS])
    assert verdict.status == "conditional"
    assert [need.endswith((" exists", " is finite")) for need in verdict.needs] == [True]


def status_in(scope, claim):
    reading = scope.read(parse(claim))
    return judge(Goal(reading.facts[0]), reading, own_layout=False).status


@pytest.mark.parametrize(
    ("name", "old", "new", "body"),
    [("f(x)", "x^2", "x^3", "f(x) + 1"), ("f(x)", "x^2", "x^3", "f'(x) + 1"), ("k", "2", "4", "k x + 1")],
)
def test_a_function_keeps_the_meanings_that_it_was_defined_with(name, old, new, body):
    scope = Scope()
    for left, right in [(name, old), ("g(x)", body), ("h(x)", "g(x)"), (name, new), ("u(x)", body), ("g(x)", "x")]:
        scope, _ = scope.defining(parse(left), parse(right))
    assert [status_in(scope, claim) for claim in ("h(2) = 5", "u(2) = 5")] == ["proved", "refuted"]


def test_the_numerator_layout_is_malformed_by_convention_except_in_a_document():
    claim, scope = r"\frac{\partial}{\partial x} (y^\top x) = y^\top", Scope()
    scope, _ = scope.given(list(map(parse, MATRICES)))
    verdict = check(claim, MATRICES)
    assert (verdict.status, status_in(scope, claim), check(claim).status) == ("malformed", "open", "open")
    assert "a derivative has the shape of its variable" in verdict.message


def test_an_argument_is_put_into_a_mean_once():
    given = [r"t \in \mathbb{R}", r"x \sim N(0, 1)", r"M(t) := \mathbb{E}[(t + x)^2]"]
    assert [check(f"M(2t) = {factor} t^2 + 1", given).status for factor in (4, 16)] == ["proved", "refuted"]
    assert check(r"\dots = 1", [r"\dots = 1"]).status == "unread"
