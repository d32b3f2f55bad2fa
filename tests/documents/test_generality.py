"""A statement is taken no further than its words allow. Each true document has a twin that must not pass."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text

MEAN = r"$$\mathbb{E}[X Y] = X \mathbb{E}[Y]$$"
STEP = r"$$\mathbb{E}[\eta_t g_t^2] = \eta_t \mathbb{E}[g_t^2]$$"
RANGE = r"Assume $\lambda_i = 1$ for $i = 1, \dots, r$. Then "
LEMMA = r"For {} we have \begin{{equation}}\label{{e}} \sqrt{{1 + x^2}} \le g(x) \end{{equation}} By \eqref{{e}}, "
SQUARES = r"$$\|T(y) - T(z)\| = \|2y - 2z\|$$"

TWINS = {
    "a fixed point": (
        "Define $$T(x) = 2x$$ Then " + SQUARES,
        "Let $x$ be a fixed point: $$T(x) = 2x$$ Then " + SQUARES,
    ),
    "a starred argument": ("Let $$T(x) = 2x$$ Then " + SQUARES, "Let $$T(x^*) = 2x^*$$ Then " + SQUARES),
    "a value at one point": (
        r"Suppose $f(x) = 0$. Then $$1 + 2 f(x) = 1$$",
        r"Suppose $f(x) = 0$. Then $$\frac{d}{dx} f(x) = 0$$",
    ),
    "a range": (RANGE + r"$$\sum_{i=1}^r \lambda_i = r$$", RANGE + r"$$\sum_{i=1}^d \lambda_i = d$$"),
    "one past a range": (RANGE + r"$$\sum_{i=1}^r \lambda_i = r$$", RANGE + r"$$\sum_{i=1}^{r+1} \lambda_i = r + 1$$"),
    "a random letter": ("Let $Y$ be a random variable. " + MEAN, "Let $X$ and $Y$ be random variables. " + MEAN),
    "a step size that adapts": (r"Let $\eta_t = 1/t$. " + STEP, r"Let $\eta_t = 1/\sqrt{1 + g_t^2}$. " + STEP),
    "the letter of a law": (
        r"$$\mathbb{E}_\sigma[c_i f(\sigma)] = c_i \mathbb{E}_\sigma[f(\sigma)]$$",
        r"$$\mathbb{E}_\sigma[\sigma_i f(\sigma)] = \sigma_i \mathbb{E}_\sigma[f(\sigma)]$$",
    ),
    "the future": (
        r"$$\mathbb{E}_t[X_t Y_{t+1}] = X_t \mathbb{E}_t[Y_{t+1}]$$",
        r"$$\mathbb{E}_t[X_{t+1} Y_{t+1}] = X_{t+1} \mathbb{E}_t[Y_{t+1}]$$",
    ),
    "a stopping time": (
        r"$$\mathbb{E}[\sum_{t=1}^N X_t] = \sum_{t=1}^N \mathbb{E}[X_t]$$",
        r"Let $N$ be a stopping time. $$\mathbb{E}[\sum_{t=1}^N X_t] = \sum_{t=1}^N \mathbb{E}[X_t]$$",
    ),
    "a part of the support": (
        r"$$1 + \mathbb{E}_{h \sim Q}[f(h)] = 1 + \sum_{h \in \mathcal{H}} Q(h) f(h)$$",
        r"$$1 + \mathbb{E}_{h \sim Q}[f(h)] = 1 + \sum_{h \in A} Q(h) f(h)$$",
    ),
    "a set that moves with the argument": (
        r"Define $V(s) = \sum_{a \in A} r(s,a)$. $$2V(u) = 2\sum_{a \in A} r(u,a)$$",
        r"Define $V(s) = \sum_{a \in A_s} r(s,a)$. $$2V(u) = 2\sum_{a \in A_s} r(u,a)$$",
    ),
    "a letter that moves with the argument": (
        r"Let $L(x) = y + x$. $$L(z) - z = y$$",
        r"Let $y = W x$ and $L(x) = y + x$. $$L(z) - z = y$$",
    ),
    "a strict order": (r"$$1 + O(h) \le 2 + O(h)$$", r"$$1 + O(1) < 2 + O(1)$$"),
    "a signed measure": tuple(
        rf"Let $\mu$ be a {kind} measure. $$\int f(x) d\mu(x) \le \int |f(x)| d\mu(x)$$"
        for kind in ("finite", "signed")
    ),
    "an induction": (
        r"Assume that $a_t \le c$ for all $t$. Then $$a_{t+1} + 1 \le c + 1$$",
        r"We use induction. Assume that $a_t \le c$. Then $$a_{t+1} + 1 \le c + 1$$",
    ),
    "an induction on i": (
        r"Assume that $a_i \le c$. Then $$a_{i+1} + 1 \le c + 1$$",
        r"We use induction. Assume that $a_i \le c$. Then $$a_{i+1} + 1 \le c + 1$$",
    ),
    "the horizon": tuple(
        rf"Suppose $a_{k} \le b_{k}$. Then $$\sum_{{s=1}}^T a_s \le \sum_{{s=1}}^T b_s$$" for k in "tT"
    ),
    "a point with a formula": (
        r"We have $$f(y) \le f(x) + g(y)$$ So $$f(x) \le f(y) + g(x)$$",
        r"Let $y = x - \eta v$. We have $$f(y) \le f(x) + g(y)$$ So $$f(x) \le f(y) + g(x)$$",
    ),
    "a label": (
        r"Hence $$L_S(h) \le c$$ So $$L_S(h) + 1 \le c + 1$$",
        r"Hence $$L_S(h) \le c$$ So $$L_D(h) + 1 \le c + 1$$",
    ),
    "a lemma with a condition": tuple(
        LEMMA.format(x) + r"$$\sqrt{1 + y^2} \le g(y)$$" for x in ("all $x$", r"$x \ge 1$")
    ),
    "a second case": (
        r"Case 1: $a \le b$. Then $$f(a) \le f(b)$$ So $$2f(a) \le 2f(b)$$",
        r"Case 1: $a \le b$. Then $$f(a) \le f(b)$$ Case 2: $a > b$. Then $$2f(a) \le 2f(b)$$",
    ),
    "a likely bound": tuple(
        r"$$X \le Y$$ holds with probability at least $1 - \delta$. Then " + row
        for row in (r"$$X + 1 \le Y + 1$$", r"$$\mathbb{E}[X] \le \mathbb{E}[Y]$$")
    ),
    "a definition that is cited": tuple(
        r"\begin{definition} $X$ is light if \begin{equation}\label{d} \mathbb{E}[e^{s X}] \le e^{v s^2} "
        r"\end{equation}\end{definition} \begin{proof} Let $s > 0$. By \eqref{d}, "
        rf"$$e^{{-s t}} \mathbb{{E}}[e^{{s X}}] \le e^{{-s t}} e^{{{factor} v s^2}}$$ \end{{proof}}"
        for factor in ("", r"\frac12")
    ),
    "a description in a clause": tuple(
        rf"Assume we have a function $f$ that is convex, {words} and bounded. Then $$L D^2 / 2 \le L D^2$$"
        for words in ("$L$-smooth", "closed")
    ),
    "a divisor that vanishes": tuple(
        r"Let $$m = \frac{1}{n} \sum_{i=1}^n x_i$$ Then "
        rf"$$\frac{{\sum_{{i=1}}^n x_i - n m}}{{\sum_{{i=1}}^n (x_i - m){power}}} = 0$$"
        for power in ("^2", "")
    ),
    "an equation in expectation": tuple(
        rf"Assume that{words} $$g = m$$ Then $$\mathbb{{E}}[(g - m)^2] = 0$$" for words in ("", ", in expectation,")
    ),
}


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")


@pytest.mark.parametrize(("true", "false"), TWINS.values(), ids=TWINS)
def test_only_the_true_twin_is_confirmed(true, false):
    assert (is_confirmed(true), is_confirmed(false)) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sup_{\|u\| \le 1} \langle u, a - b \rangle = \sup_{\|u\| \le 1} \langle u, b - a \rangle$$",
        r"$$\frac{(n+1)^2}{n} + O(1) = \frac{(n-1)^2}{n} + O(1)$$",
        r"$$c = \lim_{h \to \infty} f(h/2) = \lim_{h \to \infty} f(h)$$",
        r"$$c = \sum_{k=1}^\infty k (k - 1) a_k e^{-k} = \sum_{k=2}^\infty k (k - 1) a_k e^{-k}$$",
        r"Since $P$ is a projection, $$\|P x\|^2 = x^\top P x$$",
    ],
)
def test_a_row_that_is_true_for_a_reason_gets_no_warning(text):
    assert check_text(text).steps[-1].verdict.severity is None


def test_a_witness_must_meet_the_bounds_that_the_document_assumes():
    row, given = r"$$\frac{1}{1 - \gamma} \ge \gamma^3 \log(1 + e^\gamma)$$", [r"\gamma \in \mathbb{R}"]
    assert check_text(row, given).steps[-1].verdict.status == "refuted"
    assert check_text(r"Let $\gamma \in (0, 1)$. Then " + row, given).steps[-1].verdict.status != "refuted"
