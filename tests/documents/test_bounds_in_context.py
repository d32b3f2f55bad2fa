"""Bounds that are put into a step, and the places where a document keeps them. No false twin is confirmed."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_document, check_text

DESCENT = r"""\begin{lemma}[Sufficient decrease] We have $$f(x_{t+1}) \le f(x_t) - c \|g_t\|^2.$$ \end{lemma}"""
MANY_ROWS = "".join(rf" $$f(x_{{t+1}}) \le f(x_t) + a_{{{k}}}$$" for k in range(1, 27))
MGF = r"We have $$\mathbb{E}[e^{\lambda X_i}] \le e^{\lambda^2 \sigma^2/2}.$$ Then "

# The text, and the changes that make it false.
ROWS = {
    "a supremum at the iterates": (
        r"Let $G = \sup_{x} \|\nabla f(x)\|$. $$\sum_{t=1}^T \|\nabla f(x_t)\|^2 \le T G^2$$",
        {r"\sup": r"\inf", "T G^2": "G^2"},
    ),
    "a maximum over the time": (
        r"Assume $\max_t \|x_t\| \le R$. $$\sum_{t=1}^T \|x_t\|^2 \le T R^2$$",
        {r"\le R": r"\ge R", r"\max_t": r"\max_{t \le \tau}", r"\max": r"\min"},
    ),
    "a bound on all points": (
        r"Assume $\|x\| \le R$ for all $x \in \mathcal{X}$. $$\|x_t - x^*\| \le 2R$$",
        {"2R": "R", "x_t": "x_{t+1/2}", "x^*": "g_t", "all": "some"},
    ),
    "a diameter": (
        r"Let $D = \max_{x, y \in \mathcal{X}} \|x - y\|$. $$\frac{\|x_1 - x^*\|^2}{2 \eta} \le \frac{D^2}{2 \eta}$$",
        {r"x, y \in": r"x \in", "D^2": "D"},
    ),
    "a ball": (
        r"Let $\mathcal{W} = \{w \in \mathbb{R}^d : \|w\|_2 \le B\}$. $$\|w^*\|_2^2 + a \le B^2 + a$$",
        {r"\le B\}": r"\ge B\}", "w^*": "v"},
    ),
    "the range of a function": (
        r"Let $\ell : \mathcal{H} \times \mathcal{Z} \to [0,1]$. $$\frac1n |\ell(h, z) - \ell(h, z')| \le \frac1n$$",
        {"[0,1]": "[-1,1]", r"- \ell": r"+ \ell"},
    ),
    "the least gap": (
        r"Let $\Delta_{\min} = \min_{i} \Delta_i$. $$\sum_{i=1}^K \Delta_i \ge K \Delta_{\min}$$",
        {r"\min_{i}": r"\min_{i \neq i^*}", r"\ge": r"\le"},
    ),
    "a largest member": (r"$$\eta_k \|g\|^2 \le \eta_{\max} \|g\|^2$$", {"max": "min"}),
    "the smaller of two step sizes": (
        r"Let $\eta = \min\{\frac{1}{L}, \frac{D}{\sqrt{T}}\}$. $$\eta^2 L \|g\|^2 \le \eta \|g\|^2$$",
        {r"\min": r"\max", r"\frac{1}{L}": r"\frac{2}{L}"},
    ),
    "a constant that is named afterwards": (
        r"Assume $\|x_0\| \le R$ for some $R > 0$. $$\frac{\|x_0\|^2}{T} \le \frac{R^2}{T}$$",
        {"$R > 0$": "$x_0$", "R^2": "R"},
    ),
    "a bound in the next sentence": (
        r"$$\frac{\|x_0\|^2}{T} \le \frac{R^2}{T}.$$ Here we used $\|x_0\| \le R$.",
        {"Here we used": "Next let", r"\le R": r"\ge R"},
    ),
    "a contraction up to the horizon": (
        r"Let $L > 0$. $$(1 - \frac{\mu}{L})^T \|x\| = (1 - \mu/L)^T \|x\|$$",
        {r"\mu/L": r"\mu L"},
    ),
    "an average with step sizes for weights": (
        r"Let $f$ be convex. $$f(\frac{1}{\sum_t \eta_t} \sum_t \eta_t x_t)"
        r" \le \frac{1}{\sum_t \eta_t} \sum_t \eta_t f(x_t)$$",
        {"convex": "concave", r"\le \frac{1}{\sum_t \eta_t}": r"\le", r"\le": r"\ge"},
    ),
    "a logarithm under probabilities": (
        r"$$\sum_{i=1}^N u_i \log(\frac{\pi_i}{u_i} F_i) \le \log \sum_{i=1}^N \pi_i F_i$$",
        {r"\le": r"\ge", r"$$\sum": r"Let $u_i = e^{-a_i}$. $$\sum"},
    ),
    "a divergence in a longer sum": (
        r"$$\sum_{i=1}^N u_i (\log \frac{u_i}{\pi_i} + a_i) = D(u \| \pi) + \sum_{i=1}^N u_i a_i$$",
        {r"u \| \pi": r"\pi \| u", r"u \| \pi)": r"u, \pi)"},
    ),
    "a law with a dot": (
        r"$$\sum_a \pi(a \mid s) Q(s,a) = \mathbb{E}_{a \sim \pi(\cdot \mid s)}[Q(s,a)]$$",
        {r"\cdot \mid s": r"\cdot \mid s'", r"\sim \pi": r"\sim \mu"},
    ),
    "the logarithm of a likelihood": (
        r"$$\arg\max_\theta p(\theta) p(y \mid \theta) = \arg\min_\theta -\log p(\theta) - \log p(y \mid \theta)$$",
        {r"\arg\min": r"\arg\max", r") - \log": r") + \log"},
    ),
    "a word as a factor": (
        r"$$\mathrm{Wealth}_{t} + g \mathrm{Wealth}_{t} = \mathrm{Wealth}_{t}(1 + g)$$",
        {"1 + g": "1 - g"},
    ),
    "a change of measure with integrals": (
        r"$$\int f(\theta) \rho(d\theta) \le \mathrm{KL}(\rho, \pi) + \log \int e^{f(\theta)} \pi(d\theta)$$",
        {r"\rho, \pi": r"\pi, \rho", r"+ \log": r"- \log"},
    ),
    "a constant under a posterior": (
        r"$$\int_\Theta (a + f(\theta)) \rho(d\theta) = a + \int_\Theta f(\theta) \rho(d\theta)$$",
        {r"\Theta": "A", r"\rho": r"\mu", r"$$\int": r"Let $\rho$ be a finite measure. $$\int"},
    ),
    "a law before a risk": (r"$$\rho[R] - \rho[r] = \rho[R - r]$$", {r"- \rho": r"- \pi", "R - r": "R + r"}),
    "a binary divergence": (
        r"$$e^{m \mathrm{kl}(q \| p)} = \left(\frac{q}{p}\right)^{m q} \left(\frac{1-q}{1-p}\right)^{m(1-q)}$$",
        {r"q \| p": r"p \| q", "m q": "m p"},
    ),
    "importance weights": (
        r"Let $\hat\ell_{t,i} = \frac{\ell_{t,i} \mathbb{1}\{I_t = i\}}{p_{t,i}}$. "
        r"$$\sum_{i=1}^K p_{t,i} \cdot \hat\ell_{t,i}^2 = \frac{\ell_{t,I_t}^2}{p_{t,I_t}}$$",
        {"{p_{t,I_t}}": "{1}", "I_t = i": r"I_t \ne i"},
    ),
    "a geometric sum": (
        r"$$\sum_{j=0}^{k-1} (1 - \gamma\mu)^j \le \frac{1}{\gamma \mu}$$",
        {r"1 - \gamma": r"1 + \gamma", r"{\gamma \mu}": r"{2 \gamma \mu}"},
    ),
    "a point of the sphere": (r"Let $u \in S^{d-1}$. $$\|2u\|^2 = 4$$", {"2u": "2v", "S^{d-1}": "B^{d}"}),
    "a point of the simplex": (
        r"Let $w_t \in \Delta_K$. $$\sum_{i=1}^K w_{t,i} (1 + a_i) = 1 + \sum_{i=1}^K w_{t,i} a_i$$",
        {r"\Delta_K": r"\Delta_n", "w_t": "v_t"},
    ),
    "two equations in an event": (
        r"$$\mathbf{Pr}[y=1] - \mathbf{Pr}[y=1 \land h(x)=1] = \mathbf{Pr}[y=1 \land h(x) \neq 1]$$",
        {r"\neq": "=", r"] - ": "] + "},
    ),
    "a sum from 0": (
        r"Assume $\|g_t\| \le G$ for all $t$. $$\sum_{t=0}^{T-1} \|g_t\|^2 \le T G^2$$",
        {"all $t$": r"all $t \ge 1$", "T G^2": "T G", "{T-1}": "{T}"},
    ),
    "weights from 0": (
        r"Assume $\eta_t > 0$. $$\frac{a - b^2}{\sum_{t=0}^{T-1} \eta_t} \le \frac{a}{\sum_{t=0}^{T-1} \eta_t}$$",
        {"a - b": "a + b", "> 0": "< 0"},
    ),
    "two bounds at once": (
        r"Suppose $\|x_0\| \le R$, and $\|\nabla f(x)\| \le B$ for all $x$. "
        r"$$\frac{\gamma}{2} \sum_{t=1}^T \|\nabla f(x_t)\|^2 + \frac{\|x_0\|^2}{2 \gamma}"
        r" \le \frac{\gamma}{2} B^2 T + \frac{R^2}{2 \gamma}$$",
        {r"\le R": r"\ge R", "B^2 T": "B^2", r"\frac{R^2}": r"\frac{R}"},
    ),
    "a bound and an equation": (
        r"Let $k \ge 0$, $\gamma_k = 2/(k+2)$ and $\gamma_k \le 1$. We know that $$h_k \le \frac{4 C}{k+1}.$$ Then "
        r"$$(1 - \gamma_k) h_k + C \le \left(1 - \frac{2}{k+2}\right) \frac{4 C}{k+1} + C$$",
        {r"h_k \le": r"h_k \ge", "(1 - \\gamma_k) h": "(\\gamma_k - 1) h"},
    ),
    "under a product": (
        MGF + r"$$e^{-\lambda t} \prod_{i=1}^n \mathbb{E}[e^{\lambda X_i}] \le e^{-\lambda t + n\lambda^2\sigma^2/2}$$",
        {r"+ n\lambda": r"+ \lambda", r"X_i}] \le e^{-": r"Y_i}] \le e^{-"},
    ),
    "under a logarithm": (
        MGF + r"$$\frac1\lambda \log \sum_{i=1}^n \mathbb{E}[e^{\lambda X_i}]"
        r" \le \frac{\log n}{\lambda} + \frac{\lambda \sigma^2}{2}$$",
        {r"\frac{\log n}{\lambda} + ": ""},
    ),
    "under a prior": (
        r"We have $$\mathbb{E}_S[e^{m \phi(h)}] \le 2\sqrt{m}.$$ Then "
        r"$$\frac{1}{\delta} \mathbb{E}_{h \sim \pi} \mathbb{E}_S[e^{m \phi(h)}] \le \frac{2\sqrt m}{\delta}$$",
        {"We have": "Let $h$ be such that", r"\frac{2\sqrt m}": r"\frac{\sqrt m}"},
    ),
    "under a sum over a set": (
        r"We have $$\Pr(Z(h) > \epsilon) \le 2 e^{-n}$$ for every $h$. "
        r"$$\sum_{h \in \mathcal H} \Pr(Z(h) > \epsilon) \le 2 |\mathcal H| e^{-n}$$",
        {r"|\mathcal H| ": ""},
    ),
    "under a series": (
        r"Let $\gamma \in [0,1)$ and $r_t \in [0,1]$. $$\sum_{t=0}^\infty \gamma^t r_t \le \frac{1}{1-\gamma}$$",
        {"[0,1]$.": "[0,2]$.", r"\frac{1}{1-": r"\frac{\gamma}{1-"},
    ),
    "a contraction at other points": (
        r"We have $$\|T u - T v\|_\infty \le \gamma \|u - v\|_\infty$$ for all $u, v$. Then "
        r"$$\|v - Tv\|_\infty + \|Tv - Tv^*\|_\infty \le \|v - Tv\|_\infty + \gamma \|v - v^*\|_\infty$$",
        {r"+ \gamma": "+ c", r"\|Tv - Tv^*": r"\|Sv - Sv^*"},
    ),
    "after the triangle inequality": (
        r"Let $\beta \in [0,1)$ and $\|g_k\| \le G$. "
        r"$$\left\|(1-\beta)\sum_{k=1}^{t} \beta^{t-k} g_k\right\| \le (1-\beta) \sum_{k=1}^t \beta^{t-k} G$$",
        {"[0,1)": "(-1,1)", r"\le G": r"\ge G"},
    ),
    "Jensen's inequality under a mean": (
        r"Let $f$ be convex. $$\mathbb{E} f\left(\frac1T \sum_{t=0}^{T-1} x_t\right) - f^*"
        r" \le \frac1T \sum_{t=0}^{T-1} \mathbb{E}[f(x_t) - f^*]$$",
        {"convex": "concave"},
    ),
    "summed and divided by the weights": (
        r"$$\gamma_t d_t \le \tfrac12 (r_t - r_{t+1})$$ Summing, $$\frac{\sum_{t=0}^{T-1} \gamma_t d_t}"
        r"{\sum_{t=0}^{T-1} \gamma_t} \le \frac{r_0 - r_T}{2 \sum_{t=0}^{T-1} \gamma_t}$$",
        {"{2 ": "{4 ", "r_0 - r_T": "r_T - r_0"},
    ),
    "subgradients of a Lipschitz function": (
        r"Suppose each $f_t$ is $G$-Lipschitz and convex, and $g_t \in \partial f_t(x_t)$. "
        r"$$\frac{\eta}{2} \sum_{t=1}^{T} \|g_t\|^2 \le \frac{\eta T G^2}{2}$$",
        {"-Lipschitz": "-smooth", r"\partial f_t": r"\partial h_t", "G^2": "G"},
    ),
    "a constant under an integral": (
        r"$$\int_0^1 \langle \nabla f(x + t v), v \rangle dt - \langle \nabla f(x), v \rangle"
        r" = \int_0^1 \langle \nabla f(x + t v) - \nabla f(x), v \rangle dt$$",
        {"_0^1": "_0^2", r"dt - \langle": r"dt + \langle"},
    ),
    "the size of an integral": (
        r"$$|\int_0^1 g(t) dt - c| \le \int_0^1 |g(t) - c| dt$$",
        {"- c| dt": "+ c| dt", "_0^1": "_0^2"},
    ),
    "a function along a segment": (
        r"We use $$h(t) := f(x + t(y - x)), \quad t \in [0,1].$$ Then $$f(y) - f(x) = h(1) - h(0)$$",
        {"h(1) - h(0)": "h(0) - h(1)"},
    ),
    "a lemma by its title": (
        DESCENT + MANY_ROWS + r" $$2 f(x_{t+1}) \le 2 f(x_t) - 2 c \|g_t\|^2 \quad \text{(sufficient decrease)}$$",
        {"- 2 c": "- 3 c"},
    ),
    "a definition by its initials": (
        r"\begin{definition}[Polyak-Łojasiewicz (PL) inequality] It holds if for some $\mu > 0$, "
        r"$$\|\nabla f(x)\|^2 \geq 2 \mu f(x), \quad \forall x \in \mathbb{R}^d.$$ \end{definition} "
        r"$$-\frac{1}{2L}\|\nabla f(x_t)\|^2 \le -\frac{\mu}{L} f(x_t) \quad \text{(PL inequality)}$$",
        {r"\frac{1}{2L}": r"\frac{1}{4L}"},
    ),
    "a reason for all points": (
        r"$$2 h(x^*) + c \le 2 h(y) + c \marginpar{$h(x^*) \le h(x), \forall x \in \mathcal{X}$.}$$",
        {r"h(x^*) \le h(x)": r"h(x^*) \ge h(x)"},
    ),
    "a reason that defines": (
        r"$$2 \gamma a = \frac{2 a}{L} \marginpar{$\gamma \doteq 1/L$}$$",
        {"1/L": "2/L"},
    ),
    "an update with a step size": (
        r"We update $$x_{t+1} = x_t - \gamma g_t,$$ for $t = 0, 1, \ldots$ and a step size $\gamma > 0$."
        "\n\n# Rates\n\n" + "$$1 + 1 = 2$$ " * 14 + r"$$\|x_{t+1} - x_t\|^2 = \gamma^2 \|g_t\|^2$$",
        {r"\gamma^2": r"\gamma"},
    ),
    "a minimiser in a later section": (
        "Let $x^*$ be a local minimum.\n\n# Rates\n\nLet $f$ have a global minimum $x^*$. "
        r"$$f(x_0) - f(x_T) \le f(x_0) - f(x^*)$$",
        {"global": "local"},
    ),
    "a listed range without a member": (
        r"$$\sum_{i \in \{1, 2, \dots, K\} \setminus \{j\}} a_i + a_j = \sum_{i=1}^K a_i$$",
        {"+ a_j": "- a_j", "1, 2,": "2, 3,"},
    ),
    "a range in two lines": (
        r"$$\sum_{i=1}^m a_i = a_j + \sum_{\substack{i : 1 \le i \le m \\ i \ne j}} a_i$$",
        {r"1 \le i": r"2 \le i"},
    ),
    "a sum of matrices for a weight": (
        r"$$|\langle u, x \rangle| \le \|u\|_{V + \lambda I} \|x\|_{(V + \lambda I)^{-1}}$$",
        {"^{-1}": ""},
    ),
    "factors under a root": (
        r"$$\inf_{\lambda > 0} \left( \frac{a}{\lambda} + \lambda b \right) = 2 \sqrt{a b}$$",
        {"2 ": "", "$$\\inf": "Let $a < 0$. $$\\inf"},
    ),
    "the number of arms": (
        r"$$\sum_{a} \sqrt{N_a} \le \sqrt{K \sum_a N_a}$$",
        {r"\sqrt{K ": r"\sqrt{", r"\sum_{a}": r"\sum_{a \in \mathcal{A}}"},
    ),
    "terms that cancel in any norm": (
        r"Let $\|\cdot\|$ be any norm. $$\sum_{t=1}^T (\|x_t\|^2 - \|x_{t+1}\|^2) \le \|x_1\|^2$$",
        {r"\le \|x_1\|^2": r"\le \|x_1\|_2^2", r"\|x_1\|^2$$": r"x_1^\top x_1$$"},
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_the_row_is_confirmed(name):
    assert is_confirmed(ROWS[name][0])


@pytest.mark.parametrize(("name", "old"), [(name, old) for name, (_, twins) in ROWS.items() for old in twins])
def test_a_false_twin_is_not_confirmed(name, old):
    text, twins = ROWS[name]
    assert old in text
    assert not is_confirmed(text.replace(old, twins[old]))


@pytest.mark.parametrize(
    "text",
    [
        r"We have $$\|x - y\| \le R.$$ Then $$2\|a - b\|^2 + c \le 2R^2 + c$$",
        r"We have $$\|g\|_* \le G.$$ Then $$2\|h\|_* + c \le 2G + c$$",
        r"Assume $\|g_t\| \le G$. $$\sum_{t=0}^{T-1} a_t \|g_t\|^2 \le G^2 \sum_{t=0}^{T-1} a_t$$",
        r"Assume $a \le b$. $$a^2 + \|x\| \le b^2 + \|x\|$$",
        r"Assume $a \le b$. $$\frac{1}{b} + \|x\| \le \frac{1}{a} + \|x\|$$",
        r"Assume $a \le b$. $$c^a \le c^b$$",
        r"We have $$a_t \le b.$$ Then $$\prod_{t=1}^T a_t \le b^T$$",
        r"We have $$f(t) \le B.$$ Then $$\int_a^b f(t) dt \le \int_a^b B dt$$",
        r"We have $$x \le 2.$$ Then $$\int_0^5 x \, dx \le \int_0^5 2 \, dx$$",
        r"Let $h$ be such that $L(h) \le \epsilon$. $$\sup_{h \in \mathcal{H}} L(h) \le \epsilon$$",
        r"We have $$\mathbb{E}\|g\| \le c.$$ Then $$\|g\|^2 \le c^2$$",
        r"We have $$a \le g.$$ Let $g$ be random. Then $$2\mathbb{E}[a] \le 2g$$",
        r"Assume $X \le Y$. $$\mathbb{E}[X] \le Y$$",
        r"We have $$f(x) - c g(x) \le d.$$ Then $$\frac{f(x) - d}{c} \le g(x)$$",
        r"$$\eta_k (\|w_k\| - z_k) \le \eta_k \|w_k\|$$",
    ],
)
def test_a_bound_is_not_put_in_without_its_conditions(text):
    assert not is_confirmed(text)


def test_a_chain_of_bounds_names_them_and_proves_nothing():
    verdict = check_text(ROWS["a contraction at other points"][0]).steps[-1].verdict
    assert verdict.certificate is None
    assert verdict.follows_from == ("line 1 step 1",)


def steps_of(tmp_path, text):
    (tmp_path / "paper.tex").write_text(text)
    return check_document(tmp_path / "paper.tex").steps


def test_a_margin_note_is_no_name_of_its_row(tmp_path):
    (step,) = steps_of(tmp_path, r"\[ a + a = 2 a \marginpar{\footnotesize Clear.} \]")
    assert (step.name, step.equation) == ("line 1", None)


def test_each_part_of_a_theorem_may_have_its_own_proof(tmp_path):
    theorem = r"\begin{theorem} Let $a > 0$. Then two things hold. \end{theorem}"
    proofs = "".join(rf"\begin{{proof}}[Proof of {k}] \[ |a| + {k} = a + {k} \] \end{{proof}}" for k in (1, 2))
    assert [step.verdict.status.value for step in steps_of(tmp_path, theorem + proofs)] == ["proved", "proved"]


def test_a_dot_defines_though_its_sentence_speaks_of_an_exponent(tmp_path):
    text = r"With $\gamma \doteq 1/L$ the error is exponentially small. Define \[ C \doteq a + b \] So \[ C - a = b \]"
    assert steps_of(tmp_path, text)[-1].verdict.status.value == "proved"


def test_after_a_definition_of_norms_a_later_section_only_follows(tmp_path):
    definition = r"\begin{definition} The dual of a norm $\|\cdot\|$ is as usual. \end{definition}"
    row = r"\[\|a + b\|^2 = \|a\|^2 + 2 \langle a, b \rangle + \|b\|^2\]"
    beside, later = (steps_of(tmp_path, definition + gap + row)[-1].verdict for gap in ("", r"\section{B}"))
    assert not (beside.certificate or beside.follows_from or later.certificate)
    assert "Euclidean norm" in " ".join(later.follows_from)


def test_the_t_of_an_iterate_is_not_that_of_an_integral_along_a_segment():
    verdict = check_text(r"Let $y = x_t$. $$\int_0^1 2 t y \, dt = y$$").steps[-1].verdict
    assert verdict.certificate is None
    assert "another variable" in " ".join(verdict.follows_from)


@pytest.mark.parametrize("name", [r"\underline{x}", r"(u \bmod K)", r"\prod_{k \not\in I} a_k"])
def test_what_was_read_is_shown_as_mathematics(name):
    assert "textbackslash" not in check_text(f"$${name} + {name} = 2 {name}$$").steps[0].verdict.latex


def test_what_a_where_clause_says_of_a_sign_leaves_a_later_section_to_follow():
    text = r"Let $$r = s^{-1}$$ where the inverse is element-wise. GAP Let $K \succ 0$. $$K K^{-1} = I$$"
    beside, later = (check_text(text.replace("GAP", gap)).steps[-1].verdict for gap in ("", "\n\n# Proofs\n\n"))
    assert not (beside.certificate or beside.follows_from or later.certificate)
    assert "inverse of a matrix" in " ".join(later.follows_from)
