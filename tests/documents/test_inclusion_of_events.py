"""A step between probabilities follows if one event lies within the other, and only then."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text

GIBBS = r"\mathbb{E}_{h\sim\rho} \varphi(h,S)"
MOMENT = r"\mathbb{E}_{h\sim\pi} e^{\varphi(h,S)}"
KL = r"\mathrm{KL}(\rho\|\pi)"


def then(first, second, bound=r"\ge 1-\delta"):
    return rf"We have $$\mathbb{{P}}_S[{first}] {bound}$$ and so $$\mathbb{{P}}_S[{second}] {bound}$$"


@pytest.mark.parametrize(
    "text",
    [
        then(r"m f(S) \le K + \ln\frac1\delta", r"f(S) \le \frac1m (K + \ln\frac1\delta)"),
        then(r"\forall \rho, m f(\rho) \le g(\rho)", r"\forall \rho, f(\rho) \le \frac1m g(\rho)"),
        then(rf"{MOMENT} \le \frac{{c}}{{\delta}}", rf"\ln {MOMENT} \le \ln\frac{{c}}{{\delta}}"),
        then(r"Z(S) \le c", r"\forall \rho \in M, K(\rho) + Z(S) \le K(\rho) + c"),
        then(r"\exists t: f(S_t) > c", r"\exists t: f(S_t) > c + 1", r"\le p"),
        rf"We have $${GIBBS} \le {KL} + \ln {MOMENT}$$ "
        + then(rf"{MOMENT} \le c", rf"\forall \rho, {GIBBS} \le {KL} + \ln c"),
        r"$$\mathbb{P}(\exists t \ge 1: X_t > c_t) \le \sum_{t=1}^\infty \mathbb{P}(X_t > c_t)$$",
        r"$$\mathbb{P}(\exists j \in S: Y_j \le G \mid H) \le \sum_{j \in S} \mathbb{P}(Y_j \le G \mid H)$$",
        r"$$\Pr(\bigcup_{a \in [K]} \bigcup_{t=1}^T \xi_{a,t}^c) \le \sum_{t \le T} \sum_{a=1}^K \Pr(\xi_{a,t}^c)$$",
        r"$$1 - \mathbb{P}[\exists n: a_n > c] \le 1 - \mathbb{P}[\exists n: a_n > c + 1]$$",
        r"$$\sum_{i} \Pr[\exists n: a_{n,i} > c, b_n \le d]"
        r" \le \sum_{i} \Pr[\exists n: 1 - c > 1 - a_{n,i}, b_n \le d]$$",
    ],
)
def test_it_follows(text):
    assert is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        then(r"f(\rho, S) \le c", r"\forall \rho, f(\rho,S) \le c"),
        r"Let $X = f(\rho)$. " + then(r"X \le a", r"\forall \rho: f(\rho) \le a"),
        r"Let $x = x_0$. $$\mathbb{P}_{x \sim D}[f(x) \ge 1] \le \mathbb{P}_{x \sim D}[f(x_0) \ge 1]$$",
        r"For any $h$, $$\Pr[L(h) \le \epsilon] \ge p.$$ Taking $h = \hat h$, $$\Pr[L(\hat h) \le \epsilon] \ge p.$$",
        r"$$\Pr[\forall \rho: R(\rho) \le \lambda + K(\rho)/\lambda] \ge p.$$ Choosing $\lambda = \sqrt{K(\rho)}$, "
        r"$$\Pr[\forall \rho: R(\rho) \le 2\sqrt{K(\rho)}] \ge p.$$",
        r"$$\Pr[L(h) \le c] \ge p.$$ Now let $h$ be the output of the algorithm. $$\Pr[L(h) - c \le 0] \ge p.$$",
        r"With probability $1-\delta$, $$Y \le b.$$ Hence $$2Y \le 2b.$$ So $$\mathbb{P}[Y \le b] \ge 1.$$",
        r"If $\mathcal{E}$ holds, then $$Y \le b.$$ Hence $$\mathbb{P}[X \le Y] \le \mathbb{P}[X \le b].$$",
        r"We have $$Y \le b \quad \text{w.p. } 1-\delta.$$ Hence $$\mathbb{P}[X \le Y] \le \mathbb{P}[X \le b].$$",
        r"Let $P$ and $\mathbb{P}$ be two laws. $$P(X \ge 2) \le \mathbb{P}(X \ge 1)$$",
        r"$$\mathbb{P}(\exists t \ge 1: X_t > c_t) \le \sum_{t=1}^T \mathbb{P}(X_t > c_t)$$",
        r"$$\mathbb{P}(\exists t \ge 1: X_t > c_t) \ge \sum_{t=1}^\infty \mathbb{P}(X_t > c_t)$$",
        r"$$\mathbb{P}(\exists t \ge 1: X_t > c_t) = \sum_{t=1}^\infty \mathbb{P}(X_t > c_t)$$",
        r"$$\mathbb{P}(\exists t \ge 0: X_t > c_t) \le \sum_{t=1}^\infty \mathbb{P}(X_t > c_t)$$",
        then(r"X \le 1", r"\mathbb{E}[X] \le 1"),
        then(r"\mathbb{E}_{h\sim\pi} f(h,x) \le 1", r"\mathbb{E}_{x\sim D} \mathbb{E}_{h\sim\pi} f(h,x) \le 1"),
        then(r"x_i \le 1", r"\sum_{i=1}^n x_i \le n"),
        then(r"f(S) \le c", r"f(S) \le c - 1"),
        then(r"f(S) > c", r"f(S) > c - 1", r"\le p"),
        r"With probability $1-\delta$, $$u \le v + w$$ Hence $$\mathbb{P}(u > x) \le \mathbb{P}(v + w > x)$$",
        r"$$1 - \mathbb{P}[\exists n: a_n > c] \ge 1 - \mathbb{P}[\exists n: a_n > c + 1]$$",
        r"$$\mathbb{P}[\forall t, t \le T, a_t \le b] \le \mathbb{P}[\forall t, a_t \le b]$$",
        r"$$\mathbb{P}[a \le b | c \le d, e \le f] \le \mathbb{P}[a \le b | c \le d]$$",
        r"$$\mathbb{P}[\max_i a_i \le b, x \le 1] = \mathbb{P}[\max_i a_i \le b]$$",
    ],
)
def test_it_does_not_follow(text):
    assert not is_confirmed(text)


def test_a_relation_that_starts_a_row_may_stand_within_a_probability():
    text = "$$\\begin{aligned} \\mathbb{P}\\Big[ & a + b \\\\\n & \\le c \\Big] \\ge 1 - \\delta \\end{aligned}$$"
    (step,) = check_text(text).steps
    assert step.verdict.status == "open" and step.verdict.claim.relation == ">="
