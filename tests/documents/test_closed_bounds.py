"""Sums, products and tails that a standard lemma bounds in closed form. Each has a false twin."""

import pytest
from confirming import is_confirmed

RATE = r"Let $0<\rho<1$. "
MAURER = r"$$\mathbb{E}_S e^{n\,\mathrm{kl}(\hat R(h)\|R(h))} \le 2\sqrt n$$"

STEPS = [
    (RATE + r"$$\sum_{s=0}^{T-r}\rho^s \le \frac1{1-\rho}$$", "s=0", "s=-1"),
    (RATE + r"$$\sum_{s=r}^t\rho^{t-s} \le \frac1{1-\rho}$$", "^t", "^{t+1}"),
    (r"Let $\alpha>2$. $$\sum_{t=2}^n t^{1-\alpha} \le \frac{1}{\alpha-2}$$", "t=2", "t=1"),
    (r"Let $\alpha>1$. $$\sum_{t=1}^\infty t^{-\alpha} \le \frac{\alpha}{\alpha-1}$$", r"\frac{\alpha}", r"\frac1"),
    (r"$$\sum_{t=u+1}^n \frac{1}{t^2} \le \frac1u$$", "u+1", "u"),
    (r"$$\sum_{i=0}^d\binom{n}{i} \le (\frac{en}{d})^d$$", "{en}", "{n}"),
    (r"$$\frac{W_{T+1}}{W_1} = \prod_{t=1}^T\frac{W_{t+1}}{W_t}$$", "t=1", "t=2"),
    (r"$$\frac{a_1}{a_{T+1}} = \prod_{t=1}^T\frac{a_t}{a_{t+1}}$$", "T+1", "T"),
    (r"$$\frac{W_T}{W_0} = \prod_{t=1}^T\frac{W_t}{W_{t-1}}$$", "W_0", "W_1"),
    (r"$$\ln\frac1K\sum_{i=1}^K e^{a_i} = -\ln K + \ln\sum_{i=1}^K e^{a_i}$$", r"\ln K + \ln", r"\ln(K)"),
    (r"$$\frac1{\max(1,N)} \le 1$$", "max", "min"),
    (r"$$\sum_{t=1}^T 1\wedge a_t \le T$$", "wedge", "vee"),
    (r"$$\sup_{\|u\|=1} a^\top u = \|a\|_2$$", "|=1", "|=2"),
    (r"$$\Pr(X+Y>a) \le \Pr(X>a/2) + \Pr(Y>a/2)$$", "X>a/2", "X>a"),
    (r"$$\Pr(X\notin[a,b]) \le \Pr(X<a) + \Pr(X>b)$$", "[a,b]", "(a,b)"),
    (MAURER, "{n", "{2n"),
    (MAURER, r"\hat R(h)\|R(h)", r"R(h)\|\hat R(h)"),
]


@pytest.mark.parametrize(("text", "piece", "other"), STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(text, piece, other):
    assert piece in text
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, other, 1))
