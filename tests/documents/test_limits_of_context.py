"""False rows that a hypothesis, a custom or a bound would confirm if it were taken too far."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text


@pytest.mark.parametrize(
    "text",
    [
        r"Let $K$ be the number of episodes. $$\sum_{s} 1 = K$$",
        r"\begin{theorem} Let $a$ be real. Two things hold. \end{theorem} \begin{lemma} Let $a > 0$. Then things "
        r"hold. \end{lemma} \begin{proof} Clear. \end{proof} We now return to the theorem. \begin{proof}[Proof of "
        r"(i)] $$|a| = a$$ \end{proof}",
        r"\begin{theorem} Let $a > 0$. Then it holds. \end{theorem} \begin{proof} Clear. \end{proof} Now for real "
        r"numbers. \begin{proof}[Proof of (3)] $$|a| = a$$ \end{proof}",
        r"If $\eta \le 1/L$ the method converges, but for any $\eta > 0$ and $L > 0$ we have $$\eta L \le 1$$",
        r"If $\lambda = 0$ this is least squares, and for any $\lambda > 0$ we have $$a + \lambda = a$$",
        r"When $\beta = 0$ we recover SGD, whereas for all $\beta \in [0,1)$, $$(1-\beta) g = g$$",
        r"Let $z = x + t(y-x)$. Then $$\int_0^1 t f(z) dt = f(z)/2$$",
        r"Throughout, $z := x + t(y-x)$."
        "\n\n"
        r"# Proof"
        "\n\n"
        r"$$\int_0^1 (g(t) - f(z)) dt = \int_0^1 g(t) dt - f(z)$$",
        r"Let $\Delta_{\min} = \min\{\Delta_i : \Delta_i > 0\}$. $$\sum_{i=1}^K \Delta_i \ge K \Delta_{\min}$$",
        r"Let $\Delta_{\min}$ be the smallest nonzero gap. $$\sum_{i=1}^K \Delta_i \ge K \Delta_{\min}$$",
        r"Let $R = \max_{1 \le t \le T} \|x_t\|$. $$\sum_{t=0}^{T-1} \|x_t\|^2 \le T R^2$$",
        r"Let $R = \max_{i \in [n]} \|x_i\|$. $$\sum_{i=1}^{m} \|x_i\|^2 \le m R^2$$",
        r"Let $\lambda_{\max}$ be the largest eigenvalue of $A$, and $\lambda_t$ the regularisation parameter. "
        r"$$\lambda_t \|x\|^2 \le \lambda_{\max} \|x\|^2$$",
        r"For a fixed $h$, with probability at least $1-\delta$, $$L(h) - \hat L(h) \le \epsilon.$$ Hence with "
        r"probability $1-\delta$, $$\sup_{h \in \mathcal H} (L(h) - \hat L(h)) \le \epsilon$$",
        r"For each $t$, with probability at least $1-\delta$, $$|\xi_t| \le c.$$ Hence with probability "
        r"$1-\delta$ $$\sum_{t=1}^T |\xi_t| \le T c$$",
        r"Let $f : \mathbb R \to [0,1]$."
        "\n\n"
        r"# Optimisation"
        "\n\n"
        r"Let $f : \mathbb R^d \to \mathbb R$ be convex and smooth. $$f(x_0) - f(x^*) \le 1$$",
        r"Let $\mathcal{W} = \{w : \|w\| \le B\}$, $w' = w_t - \eta g_t$ and $w_{t+1} = \Pi_{\mathcal W}(w')$. "
        r"$$\|w'\| \le B$$",
        r"Let $S = \{x : \|\nabla f(x)\| \le \epsilon\}$ be the set of approximate stationary points. "
        r"$$\sum_{t=1}^T \|\nabla f(x_t)\|^2 \le T \epsilon^2$$",
        r"The density is $$p(x) = 2x, \quad x \in [0,1].$$ Then $$\int_0^2 p(x) dx = 4$$",
        r"We have $$\phi(t) \le 2t, \quad t \in [0,1].$$ Then $$\phi(5) + c \le 10 + c$$",
        r"Suppose $f$ is $G$-Lipschitz in the $\ell_1$ norm and $g_t \in \partial f(x_t)$. $$\sum_{t=1}^T "
        r"\|g_t\|_2^2 \le T G^2$$",
        r"Let $\|\cdot\|$ be any norm and $f$ be $G$-Lipschitz. $$\|\nabla f(x)\| \le G$$",
        r"When $\lambda = 0$, we recover least squares. We further assume that $b > 0$. $$b + \lambda = b$$",
        r"Let $a, b \in \mathbb R$. $$\sqrt{a b} \le \frac{a + b}{2}$$",
        r"Let $\|\cdot\|$ be any norm and $y = \Pi_{\mathcal X}(x)$, $u \in \mathcal X$. $$\|y - u\| \le \|x - "
        r"u\|$$",
        r"Let $\eta = 3$ and $\mu = 1$, $T=2$. $$(1 - \eta\mu)^T \le e^{-\eta\mu T}$$",
        r"Let $A, B \in \mathbb{R}^{n \times n}$. $$\operatorname{rank}(A + B) = \operatorname{rank} A + "
        r"\operatorname{rank} B$$",
        r"$$\mathrm{Proj}_C (x - \eta g) = \mathrm{Proj}_C x - \eta \mathrm{Proj}_C g$$",
        r"$$\mathrm{ReLU}(-x) = -\mathrm{ReLU} \, x$$",
        r"$$d(x y) + \frac{d}{2} = y \, dx + \frac{d}{2}$$",
        r"If $\lambda = 0$ this is least squares, but for $\lambda > 0$ we have $$a + \lambda = a$$",
        r"When $\beta = 0$ we recover SGD, while for $\beta \in (0,1)$ we have $$(1-\beta) g = g$$",
        r"When $\beta = 0$ we recover SGD; however, for any $\beta$ we have $$(1-\beta) g = g$$",
        r"When $\beta = 0$ we recover SGD, but with momentum $$(1-\beta) g = g$$",
        r"If $a \ge 0$ the claim is clear, but for any real $a$ we have $$b = b$$ and $$|a| = a$$",
        r"If $a \ge 0$ the claim is clear; for any $a$ we have $$|a| = a$$",
        r"\begin{theorem} Let $a$ be real. \end{theorem} \begin{proof}[Proof of (i)] Clear. \end{proof} "
        r"\begin{lemma}[Cited] Let $a > 0$. Then things hold. \end{lemma} \begin{proof}[Proof of (ii)] $$|a| = "
        r"a$$ \end{proof}",
        r"Let $\hat\ell_{t,i} = \frac{\ell_{t,i} \mathbb{1}\{I_t = i\}}{p_{t,i}}$. $$\sum_{i=1}^K p_{t,i} "
        r"\hat\ell_{t,i} / K = \ell_{t,I_t}$$",
        r"Let $\hat\ell_{t,i} = \frac{\ell_{t,i} \mathbb{1}\{I_t = i\}}{p_{t,i}}$. $$\sum_{i=1}^K p_{t,i} \exp "
        r"\hat\ell_{t,i} = p_{t,I_t} \exp \frac{\ell_{t,I_t}}{p_{t,I_t}}$$",
        r"Let $\rho \in (0,1)$. $$\rho[f(x_t) - f^*] = \rho[f(x_t)] - f^*$$",
        r"$$\rho[R - r] = \rho[R] - r$$",
        r"$$\int f g \, d\rho = f \int g \, d\rho$$",
        r"Let $\hat\rho$ be an unnormalised measure. $$\int (a + f(\theta)) \hat\rho(d\theta) = a + \int "
        r"f(\theta) \hat\rho(d\theta)$$",
        r"Let $f$ be convex and $\sum_{i=1}^n \lambda_i = 2$. $$f(\sum_{i=1}^n \lambda_i x_i) \le \sum_{i=1}^n "
        r"\lambda_i f(x_i)$$",
        r"$$\sum_{i \in S} p_i \log x_i \le \log \sum_{i \in S} p_i x_i$$",
        r"Let $V \succ 0$ and $$D = V^{1/2}$$ where the square root is taken element-wise."
        "\n\n"
        r"# Analysis"
        "\n\n"
        r"$$D D = V$$",
        r"Let $u \in S^{d-1}$, the sphere of radius $\sqrt{d}$. $$\|2u\|^2 = 4$$",
        r"Let $D$ be the Renyi divergence of order 2. $$\sum_{i=1}^N u_i \log \frac{u_i}{\pi_i} + c = D(u \| \pi) "
        r"+ c$$",
        r"All inverses in this paper are element-wise."
        "\n\n"
        r"# Proofs"
        "\n\n"
        r"Let $K \succ 0$. $$K K^{-1} = I$$",
    ],
)
def test_the_row_is_not_confirmed(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"There are $S$ states and $K$ episodes, and $N_s \ge 0$. $$\sum_{s} \sqrt{N_s} \le \sqrt{K \sum_s N_s}$$",
        r"\begin{theorem} Part 1: if $a > 0$, one thing holds. Part 2: for general real $a$, another. "
        r"\end{theorem} \begin{proof}[Proof of 1] Clear. \end{proof} \begin{proof}[Proof of 2] $$|a| = a$$ "
        r"\end{proof}",
        r"\begin{definition}[Strong convexity] $f$ is strongly convex if $$f(y) \ge f(x) + \mu \|x - y\|^2.$$ "
        r"\end{definition} In the absence of strong convexity, $$2f(y) \ge 2f(x) + 2\mu\|x-y\|^2$$",
        r"Let $y = 2t$."
        "\n\n"
        r"# Next"
        "\n\n"
        r"With $y$ as above, $$\int_0^1 y \, t \, dt = y/2$$",
    ],
)
def test_what_may_not_hold_here_proves_nothing(text):
    assert check_text(text).steps[-1].verdict.certificate is None


@pytest.mark.parametrize(
    "text",
    [
        r"Let $T$ be an affine map. $$T(x+y) = Tx + Ty$$",
        r"Let $p < 1$. $$\|x+y\|_p \le \|x\|_p + \|y\|_p$$",
    ],
)
def test_a_map_or_a_norm_is_what_the_text_says(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(("parts", "is_its_proof"), [("", False), ("(i) One thing holds, and (ii) another.", True)])
def test_the_proof_of_a_part_is_not_that_of_a_lemma_with_no_parts(parts, is_its_proof):
    text = (
        r"\begin{theorem} (i) One thing holds for all real $a$, and (ii) another. \end{theorem} "
        rf"\begin{{lemma}} Let $a>0$. Then $a^2>0$. {parts} \end{{lemma}} "
        r"\begin{proof}[Proof of (i)] $$|a| = a$$ \end{proof}"
    )
    assert is_confirmed(text) == is_its_proof


def test_each_row_of_a_definition_retires_the_earlier_formula_of_its_name():
    text = r"""We can show that $$\sigma = \sigma_{\min}(A A^\top) > \frac{1}{2}$$

## Next

Define \begin{align} t &= k(A) \\ \sigma &= \sigma_{\min}(A) = \sqrt{\sigma_{\min}(A A^\top)} \end{align}
By definition, $u^2 = \sigma^2$. Then $$1 - \eta u^2 = 1 - \eta \sigma$$"""
    assert not is_confirmed(text)
