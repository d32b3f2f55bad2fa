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
    (r"$$\ln\frac1K\sum_{i=1}^K e^{a_i} = -\ln K + \ln\sum_{i=1}^K e^{a_i}$$", r"-\ln K", r"\ln K"),
    (r"$$\frac1{\max(1,N)} \le 1$$", "max", "min"),
    (r"$$\sum_{t=1}^T 1\wedge a_t \le T$$", "wedge", "vee"),
    (r"$$\sup_{\|u\|=1} a^\top u = \|a\|_2$$", "|=1", "|=2"),
    (r"$$\Pr(X+Y>a) \le \Pr(X>a/2) + \Pr(Y>a/2)$$", "X>a/2", "X>a"),
    (r"$$\Pr(X\notin[a,b]) \le \Pr(X<a) + \Pr(X>b)$$", "[a,b]", "(a,b)"),
    (r"$$R(Q)-\hat R(Q) = \mathbb{E}_{h\sim Q}[R(h)-\hat R(h)]$$", r"\sim Q", r"\sim P"),
    (r"$$\sup_h(R(h)-\hat R_S(h)) = \sup_h\mathbb{E}_{S'}[\hat R_{S'}(h)-\hat R_S(h)]$$", "E}_{S'}", "E}_S"),
    (r"$$R(\hat h)-\hat R(\hat h)+\hat R(h^*)-R(h^*) \le 2\sup_{h\in H}|R(h)-\hat R(h)|$$", r"\le 2", r"\le"),
    (r"$$\mathrm{KL}(\rho^2\|\pi^2) = 2\mathrm{KL}(\rho\|\pi)$$", "= 2", "= 4"),
    (r"$$\mathrm{KL}(A\otimes B\|C\otimes D) = \mathrm{KL}(A\|C) + \mathrm{KL}(B\|D)$$", r"C\otimes D", r"D\otimes C"),
    (
        r"Let $Q=\mathcal{N}(w,\sigma^2I)$ and $P=\mathcal{N}(0,\sigma^2I)$. "
        r"$$2\mathrm{KL}(Q\|P) = \frac{\|w\|^2}{\sigma^2}$$",
        r"(w,\sigma^2",
        r"(w,2\sigma^2",
    ),
    (r"$$2(p-q)^2 \le \mathrm{kl}(p\|q)$$", "2(", "3("),
    (r"$$\mathrm{kl}(p,q) \le \frac{(p-q)^2}{q(1-q)}$$", "(p,q)", "(q,p)"),
    (r"$$\mathrm{kl}(p,q) \ge p\log\frac1q - \log2$$", "- ", "+ "),
    (r"Let $0\le x\le1$. $$e^x-1-x \le (e-2)x^2$$", r"\le1", r"\le2"),
    (r"Let $x\in(0,1)$. $$e^x-1-x \le \frac{x^2}{2(1-x/3)}$$", "1-x/3", "1+x/3"),
    (r"Let $x\in[0,1]$. $$e^x \le 1+2x$$", "0,1", "0,2"),
    (r"Let $a,b\ge0$. $$(a+b)^{2/3} \le a^{2/3}+b^{2/3}$$", r"\le", r"\ge"),
    (r"Let $a,b\ge0$, $p\ge1$. $$(a+b)^p \le 2^{p-1}(a^p+b^p)$$", r"p\ge1", "p>0"),
    (r"$$\Pr(A) = \Pr(A,E_t) + \Pr(A,\overline{E_t})$$", r"{E_t}", r"{E_s}"),
    (MAURER, "{n", "{2n"),
    (MAURER, r"\hat R(h)\|R(h)", r"R(h)\|\hat R(h)"),
]


@pytest.mark.parametrize(("text", "piece", "other"), STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(text, piece, other):
    assert piece in text
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, other, 1))
