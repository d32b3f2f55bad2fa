"""Steps on losses and gradients at a sample. Each has a twin that is false, or lacks what it rests on."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text

E = r"\mathbb{E}"
G, MEAN = r"\nabla f(x_t;\xi_t)", r"\nabla F(x_t)"
LOCAL, ITS_MEAN = r"\nabla F_i(x_t^{(i)};\xi_t^{(i)})", r"\nabla f_i(x_t^{(i)})"
VARIANCE = rf"Assume ${E}_{{\xi\sim D}}\|\nabla f(x;\xi) - \nabla F(x)\|^2 \le \sigma^2$ for all $x$. "
GROWTH = rf"Assume ${E}_\xi\|\nabla f(x;\xi)\|^2 \le \sigma^2 + M\|\nabla F(x)\|^2$ for all $x$. "
TANGENT = r"$$\ell(w_t,z_t) - \ell(u,z_t) \le \langle\nabla\ell(w_t,z_t), w_t-u\rangle$$"
SMOOTH = r"$$\|\nabla f(x;\xi) - \nabla f(y;\xi)\| \le L\|x-y\|$$"

# The text, a piece of it, and what takes the place of that piece in the twin.
STEPS = {
    "convex in a letter": (rf"The loss $\ell(w,z)$ is convex in $w$. {TANGENT}", r"\ell(u,z_t)", r"\ell(u,z_s)"),
    "convex in an argument": (rf"$\ell(w,y)$ is convex in its first argument. {TANGENT}", "first", "second"),
    "convex in the other letter": (rf"The loss $\ell(w,y)$ is convex in $w$. {TANGENT}", "in $w$", "in $y$"),
    "convexity as the reason": (f"By convexity, {TANGENT}", "By convexity", "Next"),
    "each loss is smooth, and not just their mean": (rf"$f(\cdot;\xi)$ is $L$-smooth. {SMOOTH}", r"(\cdot;\xi)", ""),
    "smooth at one sample": (rf"$f(\cdot;\xi)$ is $L$-smooth. {SMOOTH}", r"y;\xi", r"y;\xi'"),
    "a member that is drawn": (
        rf"Each $f_i$ is $L$-smooth. $${E}\|\nabla f_{{i_t}}(x) - \nabla f_{{i_t}}(y)\|^2 \le L^2{E}\|x - y\|^2$$",
        "{i_t}(y)",
        "{j_t}(y)",
    ),
    "Lipschitz for all samples": (
        rf"Assume $\ell(\cdot,z)$ is $L$-Lipschitz for all $z$. $${E}|\ell(w,z) - \ell(v,z)| \le L{E}\|w - v\|$$",
        r"\cdot,z",
        r"z,\cdot",
    ),
    "the variance at an iterate": (
        VARIANCE + rf"$$\sum_{{t=1}}^T{E}\|{G} - {MEAN}\|^2 \le T\sigma^2$$",
        "x_t",
        "x_{t+1}",
    ),
    "the variance over the draw": (
        VARIANCE + rf"$${E}_{{\xi_t}}\|{G} - {MEAN}\|^2 \le \sigma^2$$",
        r"_{\xi_t}",
        "_{x_t}",
    ),
    "a bound that grows": (
        GROWTH + rf"$${E}\|{G}\|^2 \le \sigma^2 + M{E}\|{MEAN}\|^2$$",
        MEAN,
        r"\nabla F(x_0)",
    ),
    "a mean of a sum of fixed length": (
        rf"Let $N$ be fixed. {VARIANCE}$${E}\sum_{{t=1}}^N\|{G} - {MEAN}\|^2 \le N\sigma^2$$",
        "fixed",
        "a stopping time",
    ),
    "a cross term": (rf"$${E}\langle {G} - {MEAN}, x_t - x^*\rangle = 0$$", "x_t - x^*", "x_{t+1} - x^*"),
    "a cross term with the draw counted later": (
        rf"$${E}\langle\nabla f(x_{{t-1}};\xi_t) - \nabla F(x_{{t-1}}), x_{{t-1}} - u\rangle = 0$$",
        "x_{t-1} - u",
        "x_t - u",
    ),
    "a step size that may adapt": (rf"$${E}[\eta\langle {G} - {MEAN}, x_t\rangle] = 0$$", r"\eta", r"\eta_t"),
    "a momentum": (
        rf"$${E}\|m_{{t-1}} + {G} - {MEAN}\|^2 = {E}\|m_{{t-1}}\|^2 + {E}\|{G} - {MEAN}\|^2$$",
        "m_{t-1}",
        "m_t",
    ),
    "bias and variance of an average": (
        rf"$${E}\|\sum_{{i=1}}^n{LOCAL}\|^2 = {E}\|\sum_{{i=1}}^n({LOCAL} - {ITS_MEAN})\|^2"
        rf" + {E}\|\sum_{{i=1}}^n{ITS_MEAN}\|^2$$",
        "^2 + ",
        "^2 - ",
    ),
    "a batch of several draws": (
        rf"$${E}\|\sum_{{i=1}}^b(\nabla f(x_t;\xi_i) - {MEAN})\|^2"
        rf" = \sum_{{i=1}}^b{E}\|\nabla f(x_t;\xi_i) - {MEAN}\|^2$$",
        r"\xi_i",
        r"\xi_t",
    ),
    "a fresh sample, and no training point": (rf"$${E}[\ell(w_t,z_t)] = {E}[L(w_t)]$$", "z_t", "z_i"),
    "an estimate that is called unbiased": (
        rf"By unbiasedness, $${E}\langle\nabla f(x_t), \tilde\nabla f(x_t)\rangle = {E}\|\nabla f(x_t)\|^2$$",
        "By unbiasedness",
        "Next",
    ),
}


@pytest.mark.parametrize(("text", "piece", "other"), STEPS.values(), ids=STEPS)
def test_a_step_follows_and_its_twin_does_not(text, piece, other):
    assert check_text(text).steps[-1].verdict.follows_from
    assert piece in text and not is_confirmed(text.replace(piece, other))


@pytest.mark.parametrize(
    "term",
    [
        r"\tilde{\nabla} f(x_t)",
        r"\widehat{\nabla}_t",
        r"\overline{\nabla} f(X_t)",
        r"\widehat{\nabla f}(x)",
        r"\hat\nabla_\theta J(\theta)",
        r"\nabla^{(j)} f_i(x)",
        r"\partial f_t(x_t)",
    ],
)
def test_an_estimate_of_a_gradient_is_a_vector(term):
    verdict = check_text(rf"$$\|{term} - a\|^2 \le 2\|{term}\|^2 + 2\|a\|^2$$").steps[-1].verdict
    assert verdict.status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"$$\tilde\nabla f(x) = \nabla f(x)$$",
        r"$f$ is $L$-smooth. $$\|\tilde\nabla f(x) - \tilde\nabla f(y)\| \le L\|x-y\|$$",
        r"$$\sum_{j=1}^n \nabla^{(j)} f(x) = n\nabla^{(j)} f(x)$$",
        r"$$\sum_{t=1}^n \hat\nabla_t f = n\hat\nabla_t f$$",
        r"$$\hat\nabla (f + g) = \hat\nabla f + \hat\nabla g$$",
    ],
)
def test_an_estimate_obeys_no_rule(text):
    assert not is_confirmed(text)


def test_an_average_over_members_does_not_move_with_their_index():
    text = r"""Let $f_{i,t}(x) = (a_i x)^2$ and $$x_{i,t+1} = x_{i,t} - \eta \nabla f_{i,t}(x_{i,t})$$ So
    $$y_{t+1} = \frac1n\sum_{i=1}^n x_{i,t+1} + w_t$$ Then
    $$\sum_{i=1}^n \langle g_i, y_{t+1}\rangle = \langle \sum_{i=1}^n g_i, y_{t+1}\rangle$$"""
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(r"\frac1n\sum_{i=1}^n x", "x"))
