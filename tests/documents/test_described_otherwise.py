"""Rows that are false since the text gives a usual notation another meaning, or ties a letter to a draw."""

import pytest
from confirming import is_confirmed

TEXTS = [
    r"Let $\chi$ be the convex indicator, zero on the set and $+\infty$ off it. $$\chi_{\{x\ge0\}} \le 1$$",
    r"Let $\mathcal{I}(\theta)$ be the Fisher information. $$\mathcal{I}(\theta=0) \le 1$$",
    r"Let $\xi,\eta$ be real random variables. $$(\mathsf{E}\xi\eta)^2 = "
    r"\mathsf{E}\xi^2\,\mathsf{E}\eta^2$$",
    r"$$\frac{\mathsf{E}X^2}{\mathsf{E}X} = X$$",
    r"Let $B_t$ be a Brownian motion. $$\Pr(B_t>a \text{ for some } t\le T) \le \sum_{t=1}^T\Pr(B_t>a)$$",
    r"Let $\partial F(x)$ be the Jacobian. $$\partial F(x)^\top\partial G(x) = \partial G(x)^\top\partial "
    r"F(x)$$",
    r"Let $x_{t+1} = x_t - \eta\nabla f_i(x_t)$. $$\mathbb{E}_{i\sim p}[f_i(x_{t+1})] = \mathbb{E}_{j\sim "
    r"p}[f_j(x_{t+1})]$$",
    r"Let $E[u]$ be the Dirichlet energy. $$E[u+v] = E[u] + E[v]$$",
    r"Let $\mathbf{E}$ be the error matrix. $$\mathbf{E}[\mathbf{A}\mathbf{x}] = "
    r"\mathbf{A}\mathbf{E}[\mathbf{x}]$$",
    r"Each $f_i$ is $L_i$-smooth. $$\|\nabla f_{i_t}(x) - \nabla f_{i_t}(y)\| \le L_i\|x - y\|$$",
    r"Assume $f(\cdot;\xi)$ is $L_\xi$-smooth. $$\|\nabla f(x;\zeta) - \nabla f(y;\zeta)\| \le "
    r"L_\xi\|x-y\|$$",
    r"Let $v = \nabla f(x_t;\xi_t)$. $$\mathbb{E}\langle\nabla f(x_t;\xi_t)-\nabla F(x_t), v\rangle = 0$$",
    r"The update is $x_t = x_{t-1}-\eta\nabla f(x_{t-1};\xi_t)$. $$\mathbb{E}\langle\nabla "
    r"f(x_t;\xi_t)-\nabla F(x_t), x_t-x^*\rangle = 0$$",
    r"Let $u = \arg\max_{x\in X}\sum_t\langle \nabla f(x_t;\xi_t), x\rangle$. $$\mathbb{E}\langle \nabla "
    r"f(x_t;\xi_t) - \nabla F(x_t), x_t - u\rangle = 0$$",
    r"Let $w_t$ be the minimiser of the loss on $z_1,\dots,z_t$. $$\mathbb{E}[\ell(w_t,z_t)] = "
    r"\mathbb{E}[L(w_t)]$$",
    r"Let $\mathcal{F}_t=\sigma(\xi_1,\dots,\xi_t)$. $$\mathbb{E}[\nabla f(x_t;\xi_t)\mid\mathcal{F}_t] = "
    r"\nabla F(x_t)$$",
    r"Assume $\mathbb{E}_\xi\|\nabla f(x;\xi)-\nabla F(x)\|^2\le\sigma^2$ for all $x$. Let $y_t = "
    r"x_t-\eta\nabla f(x_t;\xi_t)$. $$\mathbb{E}\|\nabla f(y_t;\xi_t)-\nabla F(y_t)\|^2\le\sigma^2$$",
    r"Assume $\mathbb{E}_{\xi\sim D_1}\|\nabla f(x;\xi)\|^2\le G^2$ for all $x$. $$\mathbb{E}_{\xi\sim "
    r"D_2}\|\nabla f(x_t;\xi)\|^2\le G^2$$",
    r"We use random reshuffling, so $i_t$ is drawn without replacement. $$\mathbb{E}\langle \nabla "
    r"f_{i_t}(x_t) - \nabla f(x_t), x_t - x^*\rangle = 0$$",
    r"Let $F(x) = \mathbb{E}f(x;\xi) + r(x)$. $$\mathbb{E}\langle \nabla f(x_t;\xi_t) - \nabla F(x_t), x_t "
    r"- x^*\rangle = 0$$",
    r"The estimate $\hat\nabla f(x_t)$ is not unbiased. $$\mathbb{E}\langle\nabla f(x_t), \hat\nabla "
    r"f(x_t)\rangle = \mathbb{E}\|\nabla f(x_t)\|^2$$",
    r"Assume $f(\cdot;\xi)$ is $L$-smooth in the mean-square sense. $$\|\nabla f(x;\xi) - \nabla "
    r"f(y;\xi)\| \le L\|x-y\|$$",
    r"If $\Delta_i\ge\Delta$, then $$\mathbb{E}[T_i(n)]\le u$$ Hence "
    r"$$\sum_{i:\Delta_i<\Delta}\mathbb{E}[T_i(n)] \le \sum_{i:\Delta_i<\Delta}u$$",
    r"$$\sum_{i:\Delta_i\ge\Delta}a_i < \sum_{i:\Delta_i\ge\Delta}(a_i+1)$$",
    r"Let $T_i(n)$ be the number of pulls of arm $i$ by all $M$ agents. "
    r"$$\sum_{i:\Delta_i<\Delta}\Delta_i\mathbb{E}[T_i(n)] \le n\Delta$$",
    r"$$\inf_u\{f(u) - \langle Au, u\rangle\} = -f^*(Au)$$",
    r"$$\|(x,y) - (y,x)\|^2 = 0$$",
    r"Let $x,x',y,y'$ be real numbers. $$(x'y - y'x)^2 + x'x = x'x$$",
    r"Let $u$ be differentiable. $$u'u \ge 0$$",
    r"Let $f^2 = f\circ f$. $$f^2(x) \ge 0$$",
    r"Let $f^1,f^2$ be the losses of the two players. $$f^2(x) \ge 0$$",
    r"Let $\mathcal{K}(\rho,\pi) = \langle\rho,\pi\rangle - 1$. $$\mathcal{K}(\rho,\pi)\ge0$$",
    r"Let $\mathcal{K}(\lambda,\pi)$ be the log-Laplace transform. $$\mathcal{K}(\lambda,\pi)\ge0$$",
]


@pytest.mark.parametrize("text", TEXTS)
def test_it_is_not_confirmed(text):
    assert not is_confirmed(text)
