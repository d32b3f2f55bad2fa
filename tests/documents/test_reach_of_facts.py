"""A fact for some values, points or outcomes serves for no others, and a part is not read against its step."""

import pytest
from confirming import is_confirmed


@pytest.mark.parametrize(
    "text",
    [
        r"For $i = 1, \dots, r$, $$\lambda_i = \mu_i.$$ So $$\sum_{i=1}^d \lambda_i = \sum_{i=1}^d \mu_i$$",
        r"For all $i \in S$, $$a_i \le b_i.$$ So $$\sum_{i \notin S} a_i \le \sum_{i \notin S} b_i$$",
        r"For all $x \in K$, $$f(x) \le g(x).$$ "
        r"So $$\sup_{x \in \mathbb{R}^d} f(x) \le \sup_{x \in \mathbb{R}^d} g(x)$$",
        r"Define $$L(h) := \mathbb{E}_S[\hat L_S(h)].$$ Let $\hat h$ be the empirical risk minimiser. "
        r"So $$L(\hat h) = \mathbb{E}_S[\hat L_S(\hat h)]$$",
        r"Define $$F(w) := \mathbb{E}[f_t(w)].$$ Let $w_{t+1} = w_t - \eta \nabla f_t(w_t)$. "
        r"So $$F(w_{t+1}) = \mathbb{E}[f_t(w_{t+1})]$$",
        r"For all $w$, $$\mathbb{E}[f_t(w)] = F(w).$$ Let $w_{t+1} = w_t - \eta \nabla f_t(w_t)$. "
        r"So $$\sum_t \mathbb{E}[f_t(w_{t+1})] = \sum_t F(w_{t+1})$$",
        r"Define $$F(x) = \mathbb{E}[f(x, Z)].$$ So $$F(Z) = \mathbb{E}[f(Z, Z)]$$",
        r"The algorithm stops when $$\|g_t\| \le \epsilon.$$ So $$\sum_{t=1}^T \|g_t\| \le \sum_{t=1}^T \epsilon$$",
        r"Since arm $i$ is pulled at time $t$, $$U_i(t) \ge U_1(t).$$ "
        r"So $$\sum_{t=1}^T U_i(t) \ge \sum_{t=1}^T U_1(t)$$",
        r"At $\theta = \theta_0$ we have $$L(\theta) = M(\theta).$$ "
        r"So $$\sup_\theta L(\theta) = \sup_\theta M(\theta)$$",
        r"At $\theta = \theta_0$ we have $$L(\theta) = M(\theta).$$ "
        r"So $$\arg\max_\theta L(\theta) = \arg\max_\theta M(\theta)$$",
        r"Up to an additive constant, $$\log p(x) = -U(x).$$ So $$\int \exp(\log p(x)) dx = \int \exp(-U(x)) dx$$",
        r"$$\mathrm{tr}(\exp(\rho + \sigma)) = \mathrm{tr}(\exp(\rho) \exp(\sigma))$$",
        r"$$\hat{\mathfrak{R}}_S(\mathcal{H} - \mathcal{H}) = \hat{\mathfrak{R}}_S(0)$$",
        r"Let $K$ be a convex set. $$w(K - K) = w(0)$$",
        r"Let $\mathcal{F}$ be a function class. "
        r"$$N(\epsilon, \mathcal{F} + \mathcal{F}) = N(\epsilon, 2\mathcal{F})$$",
        r"$$\sum_{\sigma \in \{-1,1\}} \sqrt{\sigma^2} = \sum_{\sigma \in \{-1,1\}} \sigma$$",
        r"$$\mathbb{E}_{\sigma \sim \{\pm 1\}} \sqrt{\sigma^2} = \mathbb{E}_{\sigma \sim \{\pm 1\}} \sigma$$",
        r"We have $$a \le b.$$ So $$\sqrt[3]{-8} a \le \sqrt[3]{-8} b$$",
        r"Let $E$ be the energy function. We have $$a \le b.$$ So $$E(a) \le E(b)$$",
        r"For $i = 1, \dots, r$, $$\lambda_i = \mu_i.$$ So $$\sum_{i=r+1}^d \lambda_i = \sum_{i=r+1}^d \mu_i$$",
        r"For all $i \le r$, $$\lambda_i = 1.$$ So $$\sum_{i=r+1}^d \lambda_i = \sum_{i=r+1}^d 1$$",
        r"For all $a \ne a^*$, $$N_a \le c_a.$$ So $$\sum_{a} N_a \le \sum_{a} c_a$$",
        r"For $t \ge 2$, $$a_t \le b_t.$$ So $$a_1 \le b_1$$",
        r"On a mistake round, $$w_{t+1} = w_t + y_t x_t.$$ "
        r"So $$\sum_{t=1}^T \|w_{t+1}\| = \sum_{t=1}^T \|w_t + y_t x_t\|$$",
        r"For almost every $x$, $$f(x) = g(x).$$ So $$\sup_x f(x) = \sup_x g(x)$$",
        r"We have $$f(x_0) = g(x_0).$$ So $$\Delta f(x_0) = \Delta g(x_0)$$",
        r"Let $\mathcal{T}$ be the Bellman operator. We have $$V(s_0) = W(s_0).$$ "
        r"So $$\mathcal{T} V(s_0) = \mathcal{T} W(s_0)$$",
        r"Let $P_h$ be the transition operator. We have $$V(s_0) = W(s_0).$$ So $$P_h V(s_0) = P_h W(s_0)$$",
        r"We have $$a_n = O(n).$$ So $$- a_n \le - O(n)$$",
        r"Conditioned on $$X = x,$$ the rest is simple. So $$\mathbb{E}[X Y] = \mathbb{E}[x Y]$$",
        r"$$h(z) + h(1 - p) = h(z) + h - h p$$",
        r"$$\sigma(z) + \sigma(2 w) = \sigma(z) + 2 \sigma w$$",
        r"At $x = 0$ we have $$f(x) = g(x).$$ So $$\frac{d}{dx} f(x) = \frac{d}{dx} g(x)$$",
        r"For all $w$, $$\mathbb{E}[f_t(w)] = F(w).$$ Let $w_{t+1} = w_t - \eta \nabla f_t(w_t)$. "
        r"So $$\mathbb{E}[f_t(w_{t+1})] = F(w_{t+1})$$",
        r"At the optimum $x$, $$\nabla f(x) = \lambda \nabla g(x).$$ "
        r"So $$\sup_x \|\nabla f(x)\| + u^{\odot 2} = \sup_x \|\lambda \nabla g(x)\| + u^{\odot 2}$$",
        r"For all $i \in S$, $$a_i \le b_i.$$ "
        r"So $$\sum_{i \in S^c} a_i + u^{\odot 2} \le \sum_{i \in S^c} b_i + u^{\odot 2}$$",
        r"At the last iterate $t$, $$f(x_t) \le \epsilon.$$ "
        r"So $$\sum_{t=1}^T f(x_t) + u^{\odot 2} \le \sum_{t=1}^T \epsilon + u^{\odot 2}$$",
        r"Let $k = 2$. $$x^{(k)} + u^{\odot 2} = x^{2} + u^{\odot 2}$$",
        r"$$\inf_{\epsilon \in [-1,1]} \sqrt{\epsilon^2} + u^{\odot 2} "
        r"= \inf_{\epsilon \in [-1,1]} \epsilon + u^{\odot 2}$$",
    ],
)
def test_it_is_not_confirmed(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"For $i = 1, \dots, r$, $$\lambda_i = \mu_i.$$ So $$\sum_{i=1}^r \lambda_i = \sum_{i=1}^r \mu_i$$",
        r"For all $i \in S$, $$a_i \le b_i.$$ So $$\sum_{i \in S} a_i \le \sum_{i \in S} b_i$$",
        r"For all $a \ne a^*$, $$N_a \le c_a.$$ So $$\sum_{a \ne a^*} N_a \le \sum_{a \ne a^*} c_a$$",
        r"For $t \ge 2$, $$a_t \le b_t.$$ So $$a_2 \le b_2$$",
        r"We have $$f(x_0) = g(x_0).$$ So $$T f(x_0) = T g(x_0)$$",
        r"Define $$F(x) = \mathbb{E}[f(x, Z)].$$ So $$F(y) = \mathbb{E}[f(y, Z)]$$",
        r"We have $$a \le b.$$ So $$\min(a, c^{\odot 2}) \le \min(b, c^{\odot 2})$$",
        r"Let $r = x - u$. $$f(r, y^{\odot 2}) = f(x - u, y^{\odot 2})$$",
        r"For a function $f$, "
        r"$$\sup_{f \in F} \sum_i s_i (f(z_i) + c) = \sum_i s_i c + \sup_{f \in F} \sum_i s_i f(z_i)$$",
        r"Here $w_{t+1}$ depends on $f_t$, and $f_t = g_t + t$. "
        r"$$\sum_{t=1}^T f_t(w_{t+1}) - \sum_{t=1}^T f_t(w_{T+1}) = \sum_{t=1}^T (f_t(w_{t+1}) - f_t(w_{T+1}))$$",
        r"If $Z \sim N(0, I)$, then $A Z \sim N(0, A A^\top)$. $$\mathbb{E}[A X] = A \mathbb{E}[X]$$",
    ],
)
def test_it_is_confirmed(text):
    assert is_confirmed(text)
