"""Rows that are false since the text gives a usual notation another meaning, or ties a letter to a draw or a time."""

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
    r"Let $G=\max_t\|g_t\|$. $$\mathbb{E}[G\|g_1\|] = G\mathbb{E}\|g_1\|$$",
    r"Let $\eta = 1/\|g\|$. $$\sum_{i=1}^n\mathbb{E}[\eta\|g_i\|^2] \le "
    r"\eta\sum_{i=1}^n\mathbb{E}\|g_i\|^2$$",
    r"Let $S_t = \sum_{s=1, s\ne j}^t r_s$. $$S_j - S_{j-1} = r_j$$",
    r"Let $S_t = \sum_{\substack{s=1\\ A_s=a}}^t r_s$. $$S_t - S_{t-1} = r_t$$",
    r"Let $N_a(t) = \sum_{s=1}^t \mathbb{1}\{A_s=a\}$. $$N_{A_t}(t)-N_{A_{t-1}}(t-1) = 1$$",
    r"Let $S_n = \sum_{i=1}^n (x_i-\bar x)^2$. $$S_n - S_{n-1} = (x_n-\bar x)^2$$",
    r"Let $\eta = 1/\sqrt{t}$ and $S_t = \sum_{s=1}^t \eta a_s$. $$S_t - S_{t-1} = \eta a_t$$",
    r"Let $R_T = \sum_{t=1}^T (f_t(x_t)-f_t(x^*))$, where $x^*=\arg\min_x\sum_{t=1}^T f_t(x)$. $$R_T - "
    r"R_{T-1} = f_T(x_T)-f_T(x^*)$$",
    r"Let $f(x) = \sum_{i=1}^n p_if_i(x)$, where $p_i = e^{f_i(x)}/Z$. $$v^\top\nabla f(x) = \sum_{i=1}^n "
    r"p_i v^\top\nabla f_i(x)$$",
    r"Let $f(x) = \sum_{i=1}^n p_if_i(x)$, where the weights $p_i$ depend on $x$. $$v^\top\nabla f(x) = "
    r"\sum_{i=1}^n p_i v^\top\nabla f_i(x)$$",
    r"Let $W_{t+1} = W_t\exp(-\eta A_t)$ with $A_t\in\mathbb{R}^{d\times d}$. $$2W_{T+1} = "
    r"2W_1\exp(-\eta\sum_{t=1}^TA_t)$$",
    r"Let $x_{t+1} = x_t - \eta g_t$ for $t$ not a multiple of $H$. $$x_t - x_0 = -\eta\sum_{s=0}^{t-1} "
    r"g_s$$",
    r"Let $x_{t+1} = x_t - \eta g_t$. $$x_t - x_{t+\tau} = -\eta\sum_{s=t+\tau}^{t-1} g_s$$",
    r"Let $\hat\ell_{i,t} = \frac{X_t}{p_{i,t}}\mathbb{1}\{I_t=i\}$, where $X_t=\ell_{I_t,t}$ is the "
    r"observed loss. $$\mathbb{E}_t[\hat\ell_{i,t}] = X_t$$",
    r"Let $\hat\ell_{i,t} = \frac{\ell_{i,t}}{q_{i,t}}\mathbb{1}\{I_t=i\}$, where "
    r"$q_{i,t}=p_{i,t}+\gamma$. $$\mathbb{E}_t[\hat\ell_{i,t}] = \ell_{i,t}$$",
    r"Let $\hat\ell_{i,t} = \frac{\ell_{i,t}}{p_{i,t}}\mathbb{1}\{I_t=i\}$, where $I_t\sim q_t$. "
    r"$$\mathbb{E}_t[\hat\ell_{i,t}] = \ell_{i,t}$$",
    r"Let $\hat\ell_{i,t} = \frac{\ell_{i,t}}{p_{i,t}}\mathbb{1}\{I_t=i\}$, where $I_t$ is drawn "
    r"uniformly. $$\mathbb{E}_t[\hat\ell_{i,t}] = \ell_{i,t}$$",
    r"Let $x_{k+1} = \Pi_X(y_{k+1})$. $$\langle y_{k+1}-x_{k+1},y_{k}-x_{k+1}\rangle \le 0$$",
    r"Let $x_{k+1} = \Pi_{X_k}(x_k-\eta g_k)$. $$\langle x_k-\eta g_k-x_{k+1},x_k-x_{k+1}\rangle \le 0$$",
    r"Let $x_{k+1} = \Pi_X(x_k-\eta g_k)$ and $u\notin X$. $$\langle x_k-\eta g_k-x_{k+1},u-x_{k+1}\rangle "
    r"\le 0$$",
    r"Let $X$ be the set of $s$-sparse vectors and $x_{k+1} = \Pi_X(x_k-\eta g_k)$. $$\langle x_k-\eta "
    r"g_k-x_{k+1},x^*-x_{k+1}\rangle \le 0$$",
    r"Let $x_{k+1} = \arg\min_{x\in \{0,1\}^d}\{\langle g_k,x\rangle + \frac1{2\eta}\|x-x_k\|^2\}$. "
    r"$$\langle g_k+\frac1\eta(x_{k+1}-x_k),u-x_{k+1}\rangle \ge 0$$",
    r"Let $x_{k+1} = \operatorname{prox}_{\eta h}(x_k-\eta g_k)$, where $h$ is $\rho$-weakly convex. "
    r"$$h(x_{k+1}) - h(u) \le \langle g_k+\frac1\eta(x_{k+1}-x_k),u-x_{k+1}\rangle$$",
    r"Let $x_{k+1} = \Pi_X(y_k)$, where $\Pi_X$ is the Bregman projection. $$\langle "
    r"y_k-x_{k+1},u-x_{k+1}\rangle \le 0$$",
    r"$$\mathbb{E}_{S\sim D^m} e^{n\,\mathrm{kl}(\hat R(h)\|R(h))} \le 2\sqrt{n}$$",
    r"$$\mathbb{E}_{S} e^{n\,\mathrm{kl}(\hat R_{S'}(h)\|R(h))} \le 2\sqrt{n}$$",
    r"$$\sum_{i=0}^{4n}\binom{n}{i} \le (\frac{e}{4})^{4n}$$",
    r"Let $R(Q)$ be the risk of the majority vote under $Q$. $$R(Q) = \mathbb{E}_{h\sim Q}[R(h)]$$",
    r"Let $\rho^2$ and $\pi^2$ be the posterior and prior of the second task. $$\mathrm{KL}(\rho^2\|\pi^2) "
    r"= 2\mathrm{KL}(\rho\|\pi)$$",
    r"Take $\varphi = \phi_{\textup{relu}}$. $$\phi_{\textup{relu}}(a + b) + \phi_{\textup{relu}}(-a - b) = 0$$",
    r"Let $\phi_i\in\mathbb{R}^d$. $$\phi_{\textup{relu}}(a + b) + \phi_{\textup{relu}}(-a - b) = 0$$",
    r"Let $\phi: \mathbb{R}^d\to G$ and $\varphi = \phi$. $$\phi(a + b) + \phi(-a - b) = 0$$",
]


@pytest.mark.parametrize("text", TEXTS)
def test_it_is_not_confirmed(text):
    assert not is_confirmed(text)
