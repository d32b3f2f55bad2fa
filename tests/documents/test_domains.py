"""A statement is not used at a value that its sentence leaves out."""

import pytest
from confirming import is_confirmed


@pytest.mark.parametrize(
    "text",
    [
        r"For every non-terminal state $s$, $$V(s) = U(s).$$ So $$\sum_{s \in \mathcal{S}} V(s) = \sum_{s \in "
        r"\mathcal{S}} U(s)$$",
        r"For every suboptimal arm $i$, $$N_i = c_i.$$ So $$\sum_{i=1}^K N_i = \sum_{i=1}^K c_i$$",
        r"For $x \in [0,1]$, define $$f(x) := x^2,$$ and let $f$ vanish elsewhere. So $$f(2) = 4$$",
        r"Let $\tau$ be the first time that $\Delta_t \le 1$. $$\sum_{t=1}^T \Delta_t \le T$$",
        r"For $t > K$, $$r_t \le b_t.$$ So $$\sum_{t=1}^T r_t \le \sum_{t=1}^T b_t$$",
        r"We have $$a_t \le b_t$$ whenever $t \in S$. So $$\sum_{t=1}^T a_t \le \sum_{t=1}^T b_t$$",
        r"For all $x \in K$, $$f(x) \le g(x).$$ Let $y \notin K$. So $$f(y) \le g(y)$$",
        r"For all $x \in [0,1]$, $$f(x) \le g(x).$$ So $$f(2) \le g(2)$$",
        r"For all $x \in [0,1]$, $$f(x) \le g(x).$$ So $$\int_0^\infty f(x) dx \le \int_0^\infty g(x) dx$$",
        r"For all $\lambda \in (0, 1/b)$, $$\psi(\lambda) \le \lambda^2 v.$$ So $$\inf_{\lambda > 0} "
        r"(\psi(\lambda) - \lambda t) \le \inf_{\lambda > 0} (\lambda^2 v - \lambda t)$$",
        r"For $h < H$, $$V_h \le W_h.$$ So $$V_H \le W_H$$",
        r"For all $(s,a) \in \mathcal{K}$, $$Q(s,a) \le U(s,a).$$ So $$\sum_{(s,a) \notin \mathcal{K}} Q(s,a) \le "
        r"\sum_{(s,a) \notin \mathcal{K}} U(s,a)$$",
        r"For all $x, y \in K$, $$d(x,y) \le D.$$ So $$\sup_{x \in \mathbb{R}^d} d(x,y) \le \sup_{x \in "
        r"\mathbb{R}^d} D$$",
        r"Fix $i \in S$. Then $$a_i \le b_i.$$ So $$\sum_{i \notin S} a_i \le \sum_{i \notin S} b_i$$",
        r"Let $t \ge 2$. Then $$a_t \le b_t.$$ So $$\sum_{t=1}^T a_t \le \sum_{t=1}^T b_t$$",
        r"For all $i \in S$, $$a_i \le b_i.$$ So $$\sum_{i \in S \cup R} a_i \le \sum_{i \in S \cup R} b_i$$",
        r"For all $a \ne a^*$, $$N_a \le c_a.$$ So $$N_{a^*} \le c_{a^*}$$",
        r"For all $\|x\| \le 1$, $$f(x) \le g(x).$$ So $$\sup_{\|x\| \le 2} f(x) \le \sup_{\|x\| \le 2} g(x)$$",
        r"For all but finitely many $t$, $$a_t \le b_t.$$ So $$\sup_t a_t \le \sup_t b_t$$",
        r"For at least half of the rounds $t$, $$a_t \le b_t.$$ So $$\sum_t a_t \le \sum_t b_t$$",
        r"$$f(x) + c = g(x) + c$$ The equality holds since $f(x) = g(x)$ up to a constant.",
        r"It is impossible to have $\mathrm{Reg} \le \sqrt{T}$. $$\mathrm{Reg} + c \le \sqrt{T} + c$$",
        r"Split the arms into those with $\Delta_i \le \epsilon$ and the rest. $$\sum_{i=1}^K \Delta_i \le "
        r"\sum_{i=1}^K \epsilon$$",
        r"For $t < \tau$, $$X_t \le B.$$ So $$X_\tau \le B$$",
        r"For $i \in S$, $$a_i \le b_i.$$ So $$\sum_{i=1}^n a_i \le \sum_{i=1}^n b_i$$",
        r"For $x \in K$, $$f(x) \le g(x).$$ So $$\int_{K^c} f(x) dx \le \int_{K^c} g(x) dx$$",
        r"For $u \ge 1$, $$\Pr(X > u) \le e^{-u}.$$ So $$\int_0^\infty \Pr(X > u) du \le \int_0^\infty e^{-u} du$$",
        r"In the first $m$ rounds, $$p_t = q_t.$$ So $$\sum_{t=1}^T p_t = \sum_{t=1}^T q_t$$",
        r"After the burn-in, $$a_t \le b_t.$$ So $$\sum_{t=1}^T a_t \le \sum_{t=1}^T b_t$$",
        r"$$a_n + c = b_n + c$$ The equality holds since $a_n = b_n$ asymptotically.",
        r"$$a_n + c = b_n + c$$ The equality holds since $a_n = b_n$ to first order.",
        r"$$a + c \le b + c$$ The inequality holds since $a \le b$ up to logarithmic factors.",
        r"Arms with $\Delta_i \le \epsilon$ contribute little. For the other arms, $$\Delta_i + c \le \epsilon + "
        r"c$$",
        r"Every surviving arm has $\Delta_i \le 1$. $$\sum_{i=1}^K \Delta_i \le K$$",
    ],
)
def test_outside_it_nothing_is_confirmed(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"For $t > K$, $$r_t \le b_t.$$ So $$\sum_{t=K+1}^T r_t \le \sum_{t=K+1}^T b_t$$",
        r"For all $x \in [0,1]$, $$f(x) \le g(x).$$ So $$f(1) \le g(1)$$",
        r"For all $x \in (0,1)$, $$f(x) \le g(x).$$ So $$\int_0^1 f(x) dx \le \int_0^1 g(x) dx$$",
        r"For $h < H$, $$V_h \le W_h.$$ So $$V_1 \le W_1$$",
        r"For $t < T$, $$a_{t+1} \le a_t.$$ So $$a_T \le a_{T-1}$$",
        r"For all $\lambda > 0$, $$\psi(\lambda) \le \lambda^2 v.$$ So $$\inf_{\lambda > 0} (\psi(\lambda) - "
        r"\lambda t) \le \inf_{\lambda > 0} (\lambda^2 v - \lambda t)$$",
        r"For all $\|x\| \le 2$, $$f(x) \le g(x).$$ So $$\sup_{\|x\| \le 1} f(x) \le \sup_{\|x\| \le 1} g(x)$$",
        r"For $x \in [0,1]$, define $$f(x) := x^2.$$ So $$f(1) = 1$$",
        r"For $x > 0$, define $$f(x) := x^2.$$ So $$f(2) = 4$$",
        r"For every suboptimal arm $i$, $$N_i \le c_i.$$ So $$\sum_{i : \Delta_i > 0} N_i \le \sum_{i : \Delta_i > "
        r"0} c_i$$",
        r"For every suboptimal arm $i$, $$N_i \le c_i.$$ So $$2 N_i \le 2 c_i$$",
        r"For all $t > 0$, $$a_t \le b_t.$$ So $$\sum_{t=1}^T a_t \le \sum_{t=1}^T b_t$$",
        r"For all $t \le T$, $$a_t \le b_t.$$ So $$\sum_{t=1}^T a_t \le \sum_{t=1}^T b_t$$",
        r"For all $t \in [T]$, $$a_t \le b_t.$$ So $$\sum_{t=1}^T a_t \le \sum_{t=1}^T b_t$$",
        r"For all $t \ge 1$, $$a_t \le b_t.$$ So $$\sum_{t=1}^\infty a_t \le \sum_{t=1}^\infty b_t$$",
        r"For all $a \in A$, $$u_a \le v_a.$$ So $$\sum_{a=1}^K u_a \le \sum_{a=1}^K v_a$$",
    ],
)
def test_within_it_the_step_is_confirmed(text):
    assert is_confirmed(text)
