"""Letters that must not be taken for constants, and needs that must not say too much."""

import pytest

from symbound import check, notation

X = [r"X, Y, c \in \mathbb{R}", r"X, Y \text{ are random}"]
N = [r"N \in \mathbb{N}", r"N \text{ is random}"]
F = [r"f : \mathbb{R}^d \to \mathbb{R}", r"x, y, x_t, g_t \in \mathbb{R}^d"]
FAMILY = [r"f_i : \mathbb{R}^d \to \mathbb{R}", r"x \in \mathbb{R}^d"]
STEP = [*F, "x_{t+1} = x_t - g_t", r"g_t \text{ is random}"]
FIT = [r"A \in \mathbb{R}^{n \times d}", r"w \in \mathbb{R}^d", r"y \in \mathbb{R}^n", r"y \text{ is random}"]
ORACLE = [*F, r"g : \mathbb{R}^d \to \mathbb{R}^d"]
EVENT = [*X, r"A \text{ is an event}"]
MEMBERS = [r"x_i \in \mathbb{R}", r"f : \mathbb{R} \to \mathbb{R}", r"c \in \mathbb{R}", r"n, m \in \mathbb{N}"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\mathbb{E}[\sum_{i=1}^N c] = Nc", [*N, r"c \in \mathbb{R}"]),
        (r"\mathbb{E}[NZ^2] = N", [*N, r"Z \sim \mathcal{N}(0, 1)"]),
        (r"\mathbb{E}[XN] = N\mathbb{E}[X]", [*X, N[0], r"X \perp N"]),
        (r"\mathbb{E}[\mathbb{E}[X \mid N]^2] = \mathbb{E}[X \mid N]^2", [*X, N[0]]),
        (r"\operatorname{Var}(X) = 0", [*X, N[0], "N = X"]),
        (r"\mathbb{E}[\nabla f_i(x)] = \nabla f_i(x)", [*FAMILY, r"i \text{ is random}"]),
        (r"\mathbb{E}[f_{i_t}(x)] = f_{i_t}(x)", [*FAMILY, r"i_t \text{ is random}"]),
        (r"\mathbb{E}[a_i Z^2] = a_i", [r"a_i \in \mathbb{R}", r"i \text{ is random}", r"Z \sim \mathcal{N}(0, 1)"]),
        (r"\mathbb{E}[x_j] = x_j", [*F, r"j \text{ is random}"]),
        (r"\mathbb{E}[X_\tau] = X_\tau", [r"X_\tau \in \mathbb{R}", r"\tau \text{ is random}"]),
        (r"\mathbb{E}[XY] = X\mathbb{E}[Y]", X[1:]),
        (r"\mathbb{E}[\nabla f(x)] = \nabla f(x)", [*F, r"f \text{ is random}"]),
        (r"\mathbb{E}[\mathbb{E}_t[X] Y] = \mathbb{E}_t[X] \mathbb{E}[Y]", X),
        (r"\mathbb{E}[Y \mathbb{1}_A] = \mathbb{E}[Y] \mathbb{1}_A", X),
        (r"\mathbb{E}[Z \operatorname{Std}(Z)] = p \operatorname{Std}(1)", [r"Z \sim \mathrm{Bern}(p)"]),
        (r"\mathbb{E}[g_t] = \nabla f(x_t)", [*F, r"\mathbb{E}_t[g_t] = \nabla f(x_t)"]),
        (r"\mathbb{E}[x_{t+1}] = x_t - \mathbb{E}[g_t]", [*STEP, r"\mathbb{E}_t\|g_t\|^2 \leq 1"]),
        (r"\mathbb{E}[w] = w", [*FIT, r"A^\top (Aw - y) = 0"]),
        (r"\sum_{i=1}^n \sqrt{x_i} + x_{n+1} \geq 0", MEMBERS),
        (r"\sum_{i=1}^n \sqrt{x_i} + \sum_{i=1}^m x_i \geq 0", MEMBERS),
        (r"\sum_{i=1}^n \sqrt{x_i} + c \geq 0", [*MEMBERS, "c = x_{n+1}"]),
        (r"g(x_t) = \nabla f(x_t)", [*ORACLE, r"\mathbb{E}_t[g(x_t)] = \nabla f(x_t)"]),
        (r"g(x) = \nabla f(x)", [*ORACLE, r"\forall u \in \mathbb{R}^d: \mathbb{E}[g(u)] = \nabla f(u)"]),
        (r"\mathbb{E}[L_S(c)] = L_S(c)", [r"L_S : \mathbb{R} \to \mathbb{R}", X[0], r"S \text{ is random}"]),
        (r"\mathbb{E}_{S \sim D}[c L_S(c)] = c L_S(c)", [r"L_S : \mathbb{R} \to \mathbb{R}", *X]),
        (r"\mathbb{E}[h(c)] = h(c)", X),
        (r"\mathbb{E}[ZY] = 0", [X[0], r"Z \sim \mathcal{N}(0, 1)", r"Y \text{ is } \mathcal{F}_t\text{-measurable}"]),
        (r"\mathbb{E}[\mathbb{E}[X \mid A]] = \mathbb{E}[X]", EVENT),
        (r"\operatorname{Var}(\mathbb{1}_A X \mid A) = \mathbb{1}_A \operatorname{Var}(X \mid A)", EVENT),
        (r"x_1 = x_d", [*F, r"x_j = \max_i x_i"]),
    ],
)
def test_it_is_not_proved(claim, given):
    assert check(claim, given).certificate is None


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\mathbb{E}_t[\mathbb{E}_{t+1}[X]] = \mathbb{E}_t[X]", X),
        (r"\mathbb{E}_{t+1}[X] = X", [*X, r"X \text{ is } \mathcal{F}_t\text{-measurable}"]),
        (
            r"\mathbb{E}[\mathbb{E}[X \mid \mathcal{F}] \mid \mathcal{G}] = \mathbb{E}[X \mid \mathcal{G}]",
            [*X, r"\mathcal{G} \subseteq \mathcal{F}"],
        ),
        (r"\mathbb{E}_t[x_{t+1}] = x_t - \mathbb{E}_t[g_t]", STEP),
        (r"\mathbb{E}[x_{t+1}] = x_t - \mathbb{E}[g_t]", STEP),
        (r"\mathbb{E}[X] = \mathbb{E}[X \mid A] \Pr(A) + \mathbb{E}[X \mid A^c] \Pr(A^c)", EVENT),
        (r"\mathbb{E}[x^\top g(x)] = x^\top \nabla f(x)", [*ORACLE, r"\mathbb{E}[g(x)] = \nabla f(x)"]),
        (r"\mathbb{E}[X - \mu_X] = \mathbb{E}[X] - \mu_X", [*X, r"\mu_X \in \mathbb{R}"]),
        (r"\mathbb{E}[cX] = c\mathbb{E}[X]", [*X, *N]),
        (r"\sum_{i=1}^{n+1} \log x_i = \sum_{i=1}^n \log x_i + \log x_{n+1}", MEMBERS),
        (r"\sum_{i=1}^n \log x_i \leq \sum_{j=1}^n x_j - n", MEMBERS),
        (r"(I - \frac{1}{d} \mathbf{1} \mathbf{1}^\top)^2 = I - \frac{1}{d} \mathbf{1} \mathbf{1}^\top", F),
    ],
)
def test_it_is_proved_all_the_same(claim, given):
    verdict = check(claim, given)
    assert verdict.certificate is not None and verdict.warnings == ()


def test_a_filtration_does_not_shrink():
    assert check(r"\mathbb{E}_t[\mathbb{E}_{t+1}[X]] = \mathbb{E}_{t+1}[X]", X).status == "refuted"


def test_a_guess_gives_no_error():
    assert check(r"\mathbb{E}_k[\mathbb{E}_t[X]] = \mathbb{E}_k[X]", [*X, r"k \leq t"]).status == "open"
    assert check(r"\mathbf{1}^\top \mathbf{1} = n + d", [*F, r"n \in \mathbb{N}"]).status == "open"


UNBIASED = [*ORACLE, r"f \text{ is } 1\text{-smooth}", r"\mathbb{E}[g(x)] = \nabla f(x)"]
DRAWN = [*F, *FAMILY[:1], r"x_{t+1} = x_t - \nabla f_i(x_t)"]


def test_a_stochastic_gradient_at_one_point_gets_two_values():
    values = check(r"\mathbb{E}[f(x - g(x))] \leq f(x)", UNBIASED).counterexample.values
    assert values[r"g(x)(\omega_{1})"] != values[r"g(x)(\omega_{2})"] and "f(u)" in values


@pytest.mark.parametrize(
    ("claim", "more"),
    [
        (r"\mathbb{E}[\sin(\|g(x) - g(y)\|)] = 0", r"\|x - y\| \leq 0"),
        (r"\mathbb{E}[\|g(x)\|^3] \leq 1", r"\forall u \in \mathbb{R}^d: \|g(u)\| \leq 1"),
    ],
)
def test_but_not_where_more_is_known_of_it(claim, more):
    assert check(claim, [*UNBIASED, more]).status != "refuted"


def test_an_update_does_not_hold_for_each_index():
    assert check(r"\nabla f_1(x_t) = \nabla f_2(x_t)", DRAWN).certificate is None
    assert check(r"\sum_{i=1}^n \nabla f_i(x_t) = n (x_t - x_{t+1})", DRAWN).certificate is None


def test_the_gradient_of_an_undeclared_member_keeps_its_subscript():
    assert check(r"\nabla h_j(x) = \nabla h_i(x)", F).latex == r"\nabla h_{j}(x) = \nabla h_{i}(x)"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\frac{d}{d\lambda} \mathbb{E}[Z] = 0", [r"Z \sim \mathrm{Exp}(\lambda)"]),
        (r"\sup_{\lambda > 0} \mathbb{E}[Z] = 1/\lambda", [r"Z \sim \mathrm{Exp}(\lambda)"]),
        (r"\frac{d}{dc} \mathbb{E}[X] = 0", [X[0], r"X \sim p_c"]),
        (r"\frac{d}{dc} \mathbb{E}[Y] = 0", [X[0], r"X \sim \mathrm{Laplace}(m, 1)", "m = 2c", "Y = 2X"]),
        (r"\frac{d}{dc} \mathbb{E}[XY] = 0", [*X, r"X \sim \mathcal{N}(c, 1)"]),
        (r"\lim_{n \to \infty} \frac{m}{n} = 0", [*MEMBERS, "m = n^2"]),
        (r"\lim_{n \to \infty} \frac{m}{n} = 0", [*MEMBERS, r"m \geq n"]),
        (r"\lim_{n \to \infty} \frac{m}{n} = 0", [*MEMBERS, r"k \in \mathbb{N}", "m = k", "k = n"]),
        (r"\lim_{n \to \infty} \frac{1}{c^2 n} = 0", [*MEMBERS, r"c = 1/\sqrt{n}"]),
    ],
)
def test_what_moves_with_a_variable_is_not_held_fixed(claim, given):
    assert check(claim, given).certificate is None


def test_nor_is_a_named_law_in_the_notation():
    Z, rate = notation.scalar("Z"), notation.scalar("b")
    claim = notation.Eq(notation.derivative(notation.mean(Z), rate), 0)
    assert check(claim, notation.distributed(Z, "exponential", rate)).status == "open"


def test_a_draw_stays_fixed_outside_a_mean():
    score = r"\mathbb{E}[\frac{d}{d\lambda} (\log \lambda - \lambda Z)] = 0"
    assert check(score, r"Z \sim \mathrm{Exp}(\lambda)").certificate is not None
