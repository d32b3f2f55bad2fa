"""Eigenvalues, blocks of variables, entropies and other usual notation. Each row holds, and its false twins do not."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_document, check_text


def verdict_of(text):
    return check_text(text).steps[-1].verdict


# The text, and the changes that make it false.
ROWS = {
    "a definition with a dot": (
        r"Write $$\delta \doteq r + \gamma v - u.$$ Then $$r + \gamma g - u = \delta + \gamma (g - v).$$",
        {"(g - v)": "(g + v)", r"r + \gamma v - u.": r"e^{0} (r + \gamma v - u)."},
    ),
    "a Greek factor among matrices": (
        r"$$(Q^T Q T + Q^T \beta q \xi^T)^T = T^T Q^T Q + \beta \xi q^T Q$$",
        {r"T^T Q^T Q": r"T Q^T Q", r"\xi q^T": r"q \xi^T"},
    ),
    "sizes under roots": (r"$$\tilde{O}(\sqrt{K} \sqrt{T}) = \tilde{O}(\sqrt{K T})$$", {r"\sqrt{K T}": r"\sqrt{K}"}),
    "an entry of a transpose": (
        r"$$\sum_{i=1}^n w_i A_{ik} = \sum_{i=1}^n w_i (\mathbf{A}^\top)_{ki}$$",
        {"_{ki}": "_{ik}"},
    ),
    "the trace of the eigenvalues": (
        r"$$2 \operatorname{tr}(\Lambda) = 2 \sum_i \lambda_i$$",
        {r"\sum": r"\prod", r"\lambda_i": r"\lambda_i^2", r"\Lambda": r"\Lambda^2"},
    ),
    "eigenvectors": (
        r"Let $u_1$ and $u_2$ be eigenvectors. Then $$a A u_1 + b A u_2 = a \lambda_1 u_1 + b \lambda_2 u_2$$",
        {r"\lambda_2": r"\lambda_1", "eigenvectors": "vectors", "b A": "b B"},
    ),
    "the factors of a decomposition": (
        r"Write $A = V \Lambda V^\top$. Then $$\|V x\|_2 = \|x\|_2$$",
        {r"\Lambda": r"\Sigma", r"\|V x": r"\|A x", r"V^\top": "V^{-1}"},
    ),
    "an orthogonal matrix": (
        r"Let $V$ be orthogonal. Then $$\|V M V^\top\|_2 = \|M\|_2$$",
        {"orthogonal": "orthogonal to $W$", r"\|_2 = \|M\|_2": r"\|_1 = \|M\|_1"},
    ),
    "an adjective before a further formula": (
        r"Suppose $P$ is symmetric and $P d = d$. Then $$\langle g, P h \rangle = \langle P g, h \rangle$$",
        {"symmetric": "invertible"},
    ),
    "a covariance in a quadratic form": (
        r"$$(w - m)^T S^{-1} (w - m) = w^T S^{-1} w - 2 w^T S^{-1} m + m^T S^{-1} m$$",
        {"- 2": "+ 2", "S": "A"},
    ),
    "the logarithm of a matrix": (
        r"$$\mathbf{V} \log(\mathbf{A}) - \mathbf{V} \mathbf{A} = \mathbf{V} (\log(\mathbf{A}) - \mathbf{A})$$",
        {r"= \mathbf{V} (\log(\mathbf{A}) - \mathbf{A})": r"= (\log(\mathbf{A}) - \mathbf{A}) \mathbf{V}"},
    ),
    "the order of two norms": (
        r"$$\|G(x, u) - G(x, w)\|_2 \le \|G(x, u) - G(x, w)\|_1$$",
        {r"\le": r"\ge", "G(x, u) - G(x, w)": "A - B"},
    ),
    "a p-norm written out": (
        r"$$\left(\sum_{n=1}^N |w_n|^p\right)^{1/p} = \|w\|_p$$",
        {"{1/p}": "{1/2}", r"\|w\|_p": r"\|w\|_q", "n=1": "n=2"},
    ),
    "one sign for two integrals": (
        r"$$\int p(x, y) g(z) \, dx \, dy = g(z) \int p(x, y) dx dy$$",
        {"g(z)": "g(y)"},
    ),
    "dots among differentials": (
        r"$$\int p(x_1, \ldots, x_t) g(x_t) dx_1 \ldots dx_{t-1}"
        r" = g(x_t) \int p(x_1, \ldots, x_t) dx_1 \ldots dx_{t-1}$$",
        {"dx_{t-1}": "dx_t", "g(x_t)": "g(x_1)", " g(x_t)": " g(x_i)"},
    ),
    "a marginal of blocks": (
        r"$$2 \int p(x_{1:t}) \, dx_{1:t-1} = 2 p(x_t)$$",
        {"p(x_t)": "p(x_{t-1})", "1:t-1": "2:t-1"},
    ),
    "a block in two parts": (
        r"$$2 p(h, v_{1:n}) = 2 p(v_{1:t-1}, h, v_{t:n})$$",
        {"v_{t:n}": "v_{t+1:n}", "1:t-1": "1:s"},
    ),
    "a unit": (r"$$\frac14 \cdot 2 + \frac14 = \frac34 \text{ bits}$$", {r"\frac34": r"\frac12"}),
    "an entropy of numbers": (r"$$2 H(\frac12, \frac14, \frac14) = 3$$", {"= 3": "= 4", r"\frac12": r"\frac13"}),
    "a mean of capitals": (
        r"$$\sum_x \sum_y p(x, y) \log p(y | x) = \mathbb{E}[\log p(Y | X)]$$",
        {"Y | X": "X | Y", r"\sum_y": r"\sum_{y \in B}"},
    ),
    "a divergence from a product": (
        r"$$2 D_{KL}(p(x, y) \| p(x) p(y)) = 2 \mathbb{E}_{p(x, y)}[\log \frac{p(X, Y)}{p(X) p(Y)}]$$",
        {"{p(X) p(Y)}": "{p(X)}"},
    ),
    "a divergence of members": (
        r"$$\sum_{k=1}^K q_k \log \frac{q_k}{\pi_k} = \mathrm{KL}(q, \pi)$$",
        {r"(q, \pi)": r"(\pi, q)", "k=1": "k=2"},
    ),
    "a mean above a level": (
        r"$$\Pr[X \ge t] \mathbb{E}[X \mid X \ge t] \ge \Pr[X \ge t] \cdot t$$",
        {r"X \mid X \ge t": r"X \mid Y \ge t", r"\mid X \ge t": r"\mid X \le t", r"\cdot t": r"\cdot 2 t"},
    ),
    "the sign of a conditional mean": (
        r"Let $X \ge 0$ be a random variable. Then $$a + \mathbb{E}[X \mid X < t] \ge a$$",
        {r"$X \ge 0$": "$X$", r"\ge a": r"\ge a + t"},
    ),
    "the marginal of two Gaussians": (
        r"$$\int \mathcal{N}(y; A w, R) \mathcal{N}(w; \mu, S) \, dw = \mathcal{N}(y; A \mu, A S A^\top + R)$$",
        {r"A^\top + R": r"A^\top", r"y; A \mu": r"y; \mu", "A w, R": "A w + w, R"},
    ),
    "a mean up to a constant": (
        r"$$\mathbb{E}_{q(y | x)}[a^2 + y^2 + a y - a x] + \text{const} = a^2 + a \mathbb{E}_{q(y | x)}[y] - a x"
        r" + \text{const}$$",
        {r"= a^2": "= 2 a^2", "[y] - a x": "[y] + a x"},
    ),
    "a joint density under a mean": (
        r"We have $$\log p(y_1, y_2) = -y_1^2 - y_1 y_2.$$ So"
        r" $$2 \mathbb{E}_{q(y_2)}[\log p(y_1, y_2)] = -2 \mathbb{E}_{q(y_2)}[y_1^2 + y_1 y_2]$$",
        {r"[\log p(y_1, y_2)]": r"[\log p(y_2, y_1)]"},
    ),
    "a starred subscript": (
        r"Let $y \in \mathbb{R}^n$. Then $$(y_* + a)^\top b = y_*^\top b + a^\top b$$",
        {r"= y_*^\top": r"= y^\top"},
    ),
    "two measures as densities": (
        r"$$\mathbb{E}_{h \sim P}[e^{f(h)}] = \mathbb{E}_{h \sim Q}\left[\frac{dP}{dQ}(h) e^{f(h)}\right]$$",
        {"{dP}{dQ}": "{dQ}{dP}", "{dQ}(h)": "{dQ}(g)"},
    ),
    "measures with no variable": (
        r"$$2 \int \log \frac{dQ}{dP} dQ = 2 \mathrm{KL}(Q \| P)$$",
        {"} dQ": "} dP", r"Q \| P": r"P \| Q"},
    ),
    "a sum under a condition": (
        r"$$c + \sum_{a : \Delta_a \le \epsilon} \Delta_a N_a(T)"
        r" \le \epsilon \sum_{a : \Delta_a \le \epsilon} N_a(T) + c$$",
        {r"\Delta_a \le": r"\Delta_a \ge", "N_a": "g_a", "+ c": "- c", r"\epsilon} N": r"\delta} N"},
    ),
    "sub-Gaussian tails": (
        r"Let $X$ be $\sigma$-sub-Gaussian. Then $$c^2 \mathbb{E}[e^{\lambda X}] \le c^2 e^{\lambda^2 \sigma^2/2}$$",
        {"/2": "/4", "Let $X$": "Let $Y$", "be $": "not be $", r"be $\sigma$": r"be $2\sigma$"},
    ),
    "Hoeffding's lemma": (
        r"By Hoeffding's lemma, $$\ln \mathbb{E}[e^{\lambda X}] \le \lambda \mathbb{E}[X] + \frac{\lambda^2}{8}$$",
        {"{8}": "{9}", "By": r"Let $X \in [-1, 1]$. By", "Hoeffding's": "the", r"\lambda \mathbb{E}[X] +": ""},
    ),
    "an elliptical potential": (
        r"$$\sum_{t=1}^T \min(1, \|x_t\|^2) \le 2 \sum_{t=1}^T \log(1 + \|x_t\|^2)$$",
        {r"\le 2": r"\le", r"\min(1": r"\min(3"},
    ),
    "a sum of inverse squares": (r"$$1 + \sum_{t=1}^n \frac{2}{t^2} \le 1 + \frac{\pi^2}{3}$$", {"{3}": "{6}"}),
    "a sum up to a count": (
        r"$$\sum_{a=1}^K \sum_{s=1}^{N_a(T)} \frac{1}{\sqrt s} \le \sum_{a=1}^K 2 \sqrt{N_a(T)}$$",
        {r"2 \sqrt{N": r"\sqrt{N"},
    ),
    "a rate below an exponential": (r"$$(1 - \mu/L)^t \le \exp(-\mu t/L)$$", {r"(-\mu": r"(-2\mu", r"\le": r"\ge"}),
    "a discounted series": (
        r"$$\sum_{t=0}^\infty \gamma^t R_{\max} = \frac{R_{\max}}{1 - \gamma}$$",
        {"t=0": "t=1", "$$\\sum": r"Let $\gamma > 1$. $$\sum"},
    ),
    "a random vector": (
        r"$$\mathbb{E}\|X - \mathbb{E}X\|^2 = \mathbb{E}\|X\|^2 - \|\mathbb{E} X\|^2$$",
        {r"^2 - \|": r"^2 + \|", r"$$\mathbb{E}\|X -": r"Let $X \in \mathbb{R}^{n \times n}$. $$\mathbb{E}\|X -"},
    ),
    "an order of growth": (
        r"$$2 \sqrt{K T \log T} = O(\sqrt{K T \log T})$$",
        {"O(": "o(", r"O(\sqrt{K T \log T}": r"O(\sqrt{K T}", "$$2": "$$T"},
    ),
    "at most a multiple": (r"$$3 a^2 + b^2 \lesssim a^2 + b^2$$", {"3 a^2": "3 a^4", r"\lesssim a^2 +": r"\lesssim"}),
    "a union with dots": (
        r"$$\mathbb{P}(E_1 \cup \dots \cup E_k) \le \sum_{i=1}^k \mathbb{P}(E_i)$$",
        {r"\le": r"\ge", "^k": "^{k-1}"},
    ),
    "a minus sign after a limit": (r"$$\lim_{n \to \infty} -\frac{n + 1}{n} = -1$$", {"= -1": "= 1"}),
    "a positive part above": (r"$$(a)^+ - (-a)^+ = a$$", {"= a": "= |a|"}),
    "upright and bold in either order": (r"$$2 \bm{\mathrm{w}} = \mathrm{\bm{w}} + \mathbf{w}$$", {r"\mathbf{w}": "v"}),
}


@pytest.mark.parametrize("name", ROWS)
def test_the_row_is_confirmed(name):
    assert is_confirmed(ROWS[name][0])


@pytest.mark.parametrize(("name", "old"), [(name, old) for name, (_, twins) in ROWS.items() for old in twins])
def test_a_false_twin_is_not_confirmed(name, old):
    text, twins = ROWS[name]
    assert old in text
    assert not is_confirmed(text.replace(old, twins[old]))


def test_a_call_that_is_invertible_says_nothing_of_its_argument():
    text = r"For all $B \in S$, $H(B, 1)$ is non-singular. Then $$B B^{-1} C = C$$"
    assert "invertible" in " ".join(verdict_of(text).needs)


def test_bits_beside_a_logarithm_stay_unread():
    assert verdict_of(r"$$2 \log 2 = 2 \text{ bits}$$").status.value == "unread"


def test_a_probability_of_one_value_ties_no_letter_to_an_index():
    text = r"Let $h_i = i$ and $\pi_k = p(h = k)$. $$\sum_{i=1}^n w_i \log \pi_k = \log \pi_k \cdot \sum_{i=1}^n w_i$$"
    assert is_confirmed(text)


def test_a_tagged_equation_is_cited_by_its_label_within_mathematics(tmp_path):
    path = tmp_path / "paper.tex"
    path.write_text(
        r"So \begin{align*} f &= \sin(a + b) \\ &= \sin c \end{align*} where $c$ is given by ($\ref{eq:c}$)."
        r" \section{Later} We find \begin{equation*} c = a + b \tag{3}\label{eq:c} \end{equation*}"
    )
    assert check_document(path).steps[1].verdict.follows_from == ("(3)",)


@pytest.mark.parametrize(
    "steps",
    [
        [r"$$\sum_{t=1}^n \frac{1}{t^2} \le \sum_{t=1}^\infty \frac{1}{t^2} = \frac{\pi^2}{6}$$"],
        [r"$$\sum_{s=1}^n \frac{1}{\sqrt{s}} \le 2 \sqrt{n}$$"],
        [r"Let $0 \le x \le 1$. $$x \le 2 \log(1 + x)$$", r"Let $x \ge 1$. $$1 \le 2 \log(1 + x)$$"],
    ],
)
def test_the_kernel_proves_each_textbook_bound(steps):
    assert all(step.verdict.certificate for text in steps for step in check_text(text).steps)


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sum_{x_{1:t}} p(x_{1:t}) f(x_t) = f(x_t)$$",
        r"$$\int p(x_t | x_{t-1}) p(x_{1:t-1}) dx_{1:t-1} = p(x_t | x_{t-1})$$",
        r"$$\mathbb{E}_{q(x_{1:T} | x_0)}[x_T g(x_{1:T})] = x_T \mathbb{E}_{q(x_{1:T} | x_0)}[g(x_{1:T})]$$",
        r"As a function of $\theta$, $$\log p_\theta(x | z) + \log p_\theta(z) = \log p_\theta(x | z) + \text{const}$$",
        r"Let $A_{ik}$ and $B_{kj}$ be matrices. $$A_{ik} B_{kj} = B_{kj} A_{ik}$$",
        r"Here $\doteq$ denotes equality up to a constant. $$L \doteq (x - m)^2$$ Then $$2 L = 2 (x - m)^2$$",
        r"$$\lim_{x \to 0} x + \cos x = \cos x$$",
        r"$$\|f(X)\|_2 \le \|f(X)\|_1$$",
        r"Let $u_i$ be the eigenvectors of $A^\top A$, with eigenvalues $\lambda_i$. $$A u_i = \lambda_i u_i$$",
        r"Let $u_i$ be the eigenvectors of $A$ with eigenvalues $\mu_i$. $$A u_i = \lambda u_i$$",
        r"Suppose $u$ is not an eigenvector of $A$. $$A u = \lambda u$$",
        r"$$2 \operatorname{tr} \Lambda = 2 \sum_{i=1}^k \lambda_i$$",
        r"Let $\Lambda$ be the precision matrix. $$2 \det \Lambda = 2 \prod_i \lambda_i$$",
        r"All entropies are in nats. $$2 H(1/2, 1/4, 1/4) = 3$$",
        r"Let $X$ be $\sigma$-sub-Gaussian with mean $\mu$. $$2 \mathbb{E}[e^{s X}] \le 2 e^{s^2 \sigma^2/2}$$",
        r"Let $X$ be $\sigma$-sub-Gaussian. $$2 \mathbb{E}_Q[e^{s X}] \le 2 e^{s^2 \sigma^2/2}$$",
        r"Let $S$ be negative definite. $$x^\top S^{-1} x \ge 0$$",
        r"Let $A = V \Lambda V^\top$, where $V$ is not orthogonal. $$V^\top V x = x$$",
        r"Let $T_n(x)$ be the Chebyshev polynomial. $$2 T_n(x) \ge 0$$",
        r"$$(1 - x)^t \le \exp(-x t)$$",
        r"Let $P$ be the transition matrix and $T$ the horizon. $$2 (P^T)_{ij} = 2 P_{ji}$$",
        r"Let $T \in \mathbb{N}$. $$x^\top P^T y = y^\top P x$$",
        r"Let $A$ be a block matrix with blocks $A_{ij}$. $$2 (A^\top)_{ij} = 2 A_{ji}$$",
        r"Let $A_{ij} \in \mathbb{R}^{d \times d}$. $$2 (A^\top)_{ij} = 2 A_{ji}$$",
        r"$$\sum_{x_t} f(x_{1:t}) g(x_t) = f(x_{1:t}) \sum_{x_t} g(x_t)$$",
        r"$$\sum_{x_t} f(x_{\leq t}) g(x_t) = f(x_{\leq t}) \sum_{x_t} g(x_t)$$",
        r"$$\sum_{x_2} f(x_1, \dots, x_T) g(x_2) = f(x_1, \dots, x_T) \sum_{x_2} g(x_2)$$",
        r"$$\int p(z_{1:T}) q(z_{2:T}) dz_{2:T} = p(z_{1:T}) \int q(z_{2:T}) dz_{2:T}$$",
        r"$$\max_{a_t} [r(a_{1:t}) + g(a_t)] = r(a_{1:t}) + \max_{a_t} g(a_t)$$",
        r"$$\sum_{x_t} f(\mathbf{x}) g(x_t) = f(\mathbf{x}) \sum_{x_t} g(x_t)$$",
        r"$$\sum_{x_t} f(x_{\setminus i}) g(x_t) = f(x_{\setminus i}) \sum_{x_t} g(x_t)$$",
        r"$$\sum_{x^{(t)}} f(x^{(1:t)}) g(x^{(t)}) = f(x^{(1:t)}) \sum_{x^{(t)}} g(x^{(t)})$$",
        r"$$\mathbb{E}_{h \sim P}[\frac{dQ}{dP} f(h)] = \frac{dQ}{dP} \mathbb{E}_{h \sim P}[f(h)]$$",
        r"Let $H$ be symmetric. After $T$ steps, $$(I - \eta H)^T w = (I - \eta H) w$$",
        r"Let $T \geq 1$ be an integer. $$(a + b)^T = a^T + b^T$$",
        r"As a function of both $\mu$ and $s$, $$\mu^2 + s^2 = \mu^2 + \text{const}$$",
        r"To first order in $h$, $$y \doteq 1 + 2 h$$ where exactly $y = (1 + h)^2$. Hence $$y - 1 = 2 h$$",
        r"Let $\|f\|_p = (\int_0^1 |f(x)|^p dx)^{1/p}$. Then $$\|f(x)\|_2 \leq \|f(x)\|_1$$",
        r"Let $0 < p < 1$. Then $$\|x + y\|_p \leq \|x\|_p + \|y\|_p$$",
        r"Let $A = V \Lambda V^\top$ be an LDL factorisation. Then $$A^2 = V \Lambda^2 V^\top$$",
        r"Let $X \in \{-1, 1\}$. By Hoeffding's lemma, $$2 \mathbb{E}[e^{s (X - \mathbb{E}[X])}] \leq 2 e^{s^2/8}$$",
        r"$X$ is bounded by $B$. By Hoeffding's lemma, $$\log \mathbb{E}[e^{s X}] \leq s \mathbb{E}[X] + s^2/8$$",
        r"$$\sum_{x_{\le t}} f(x_{\le t}) g(x_t) = g(x_t) \sum_{x_{\le t}} f(x_{\le t})$$",
        r"$$\sum_{x_{<t}} f(x_{<t}) g(x_1) = g(x_1) \sum_{x_{<t}} f(x_{<t})$$",
    ],
)
def test_a_row_that_only_looks_usual_is_not_confirmed(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"$$\sum_{x_t} f(x_{<t}) g(x_t) = f(x_{<t}) \sum_{x_t} g(x_t)$$",
        r"$$\sum_{x_i} f(x_{\setminus i}) g(x_i) = f(x_{\setminus i}) \sum_{x_i} g(x_i)$$",
        r"$$\sum_{x_t} 2 f(x_{1:t}) = 2 \sum_{x_t} f(x_{1:t})$$",
        r"$$\sum_{x_t} 2 f(\mathbf{x}) g(x_t) = 2 \sum_{x_t} f(\mathbf{x}) g(x_t)$$",
    ],
)
def test_what_does_not_hold_the_variable_of_a_sum_is_taken_out(text):
    assert is_confirmed(text)


MARGINAL = r"\int \mathcal{N}(y; A w, R) \mathcal{N}(w; m, S) dw = \mathcal{N}(y; A m, A S A^\top + R)"


def in_a_proof(theorem, row):
    return rf"\begin{{theorem}}{theorem}\end{{theorem}} \begin{{proof}}We have $${row}$$\end{{proof}}"


@pytest.mark.parametrize(
    ("said", "row"),
    [
        (r"$X$ is $\sigma$-sub-Gaussian", r"\log \mathbb{E}[e^{s X}] \leq s^2 \sigma^2/2"),
        (r"$u$ is an eigenvector of $A$ with eigenvalue $\lambda$", r"A u = \lambda u"),
        (r"$V$ is orthogonal", r"V^\top V x = x"),
        (r"$A$ is symmetric", r"A^\top x = A x"),
        (r"$$A = V \Lambda V^\top$$", r"V^\top V x = x"),
    ],
)
def test_a_proof_rests_on_what_its_theorem_assumes_and_not_on_what_it_concludes(said, row):
    assert is_confirmed(in_a_proof(f"Assume that {said}. Then $$2 b > 1$$", row))
    assert not is_confirmed(in_a_proof(f"Let $b > 0$. Then {said}.", row))


def test_the_usual_marginal_is_no_premise_of_its_own_proof():
    other, own = (verdict_of(in_a_proof(f"We have $${claim}$$", MARGINAL)) for claim in ("2 b > 1", MARGINAL))
    assert "the marginal" in " ".join(other.follows_from)
    assert "the marginal" not in " ".join(own.follows_from)


def test_a_horizon_leaves_the_only_sign_for_a_transpose_alone():
    assert is_confirmed(r"Let $T$ be the horizon. $$x^T P^T y = y^T P x$$")


def test_a_limit_takes_in_the_terms_with_its_variable():
    assert is_confirmed(r"$$\lim_{x \to 0} x + \cos x = 1$$")


@pytest.mark.parametrize(
    "text",
    [
        r"$$2 (a + b) = 2 a + 2 b \quad \text{$(c = a, d \sim N(0, 1))$}$$",
        r"Let $w_t = \arg\min_w \sum_{i=1}^{t-1} f_i(w)$."
        r" $$\sum_{t=1}^T (f_t(w_t) - f_t(w_{T+1})) = \sum_{t=1}^T f_t(w_t) - \sum_{t=1}^T f_t(w_{T+1})$$",
        r"$$\sqrt[r]{x} + \sum_{i=1}^n 2 a_i \le \sqrt[r]{x} + \sum_{i=1}^n (1 + a_i^2)$$",
    ],
)
def test_what_stands_beside_a_row_does_not_hide_it(text):
    assert is_confirmed(text)


def test_the_variable_of_an_integral_is_its_own_far_from_a_formula_with_its_letter():
    tie, row = "Let $x$ be a function of $s$.", r"$$\int_0^1 2 s x \, ds = x$$"
    between = "\n\n# Later\n\n" + "$$1 + 1 = 2$$\n\n" * 40
    assert not is_confirmed(f"{tie} {row}")
    assert "another variable" in " ".join(verdict_of(tie + between + row).follows_from)
