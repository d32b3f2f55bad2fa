"""What a reader takes for granted. Each row follows from a named custom, and its twin does not."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_document, check_text

SMOOTH = r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2"
CONVEX = r"f(x) - f(u) \le \langle \nabla f(x), x - u \rangle"
LAST_STEP = r"$$f(w_0) - f(w_K) \le f(w_0) - f(x^*)$$"
DIRECTION = r"\langle \nabla f(w_k), w_k - u \rangle"
# The text, a piece of it, a slip in that piece's place, and words of the custom.
ROWS = {
    "divisor": (r"$$\frac{1}{\delta K} (a - \|u\|^2) \le \frac{a}{\delta K}$$", "a -", "a +", "in a divisor"),
    "inverse": (
        r"$$\|a + b\|^2 \le (1 + \beta) \|a\|^2 + (1 + \beta^{-1}) \|b\|^2$$",
        "1 + \\beta)",
        "\\beta)",
        "divisor",
    ),
    "weight": (r"$$(\tau a + (1 - \tau) b)^2 \le \tau a^2 + (1 - \tau) b^2$$", r"\le", r"\ge", "as a weight"),
    "root": (
        r"$$\sqrt{\frac{2 \sigma^2 \log K}{n}} = \sigma \sqrt{\frac{2 \log K}{n}}$$",
        "= ",
        "= -",
        "outside a root",
    ),
    "conjugate": (r"$$\max_t (a t - \frac{\alpha}{2} t^2) = \frac{a^2}{2 \alpha}$$", "{2 \\a", "{4 \\a", "divisor"),
    "minimiser": (LAST_STEP, r"\le", r"\ge", "for a minimum of f"),
    "largest step": ("With the maximum step size, " + LAST_STEP, r"\le", r"\ge", "for a minimum of f"),
    "minimum under a mean": (r"$$f(w_0) - \mathbb{E}[f(w_K)] \le f(w_0) - f^*$$", r"\le", r"\ge", "minimum of f"),
    "stationary point": (
        r"Let $f$ be $\mu$-strongly convex. $$\frac{\mu}{2} \|x - x^*\|^2 \le f(x) - f(x^*)$$",
        r"\frac{\mu}{2}",
        r"\mu",
        "minimum of f",
    ),
    "convexity": (rf"$${CONVEX} \quad \text{{(by convexity)}}$$", r"\le", r"\ge", "reason given"),
    "smoothness": (f"By smoothness, $${SMOOTH}$$", "{2}", "{4}", "reason given"),
    "sampled function": (
        rf"$$\mathbb{{E}}_{{i_k}}[\langle \nabla f_{{i_k}}(w_k), w_k - u \rangle] = {DIRECTION}$$",
        "w_k - u",
        "w_{k+1} - u",
        "mean over",
    ),
    "mean given the past": (r"$$\mathbb{E}_k[\nabla f(w_k, z_k)] = \nabla f(w_k)$$", "w_k", "w_{k+1}", "mean over"),
    "mean over everything": (
        rf"Let $g_k$ be an unbiased gradient. $$\mathbb{{E}} \langle g_k, w_k - u \rangle = \mathbb{{E}} {DIRECTION}$$",
        "w_k - u",
        "m_k - u",
        "unbiased",
    ),
    "finite sum": (r"$$\frac1n \sum_{i=1}^n \nabla f_i(x)^\top v = \nabla f(x)^\top v$$", "= ", "= 2", "mean over i"),
    "three points": (
        r"$$D_h(u, x) - D_h(u, y) - D_h(y, x) = \langle \nabla h(y) - \nabla h(x), u - y \rangle$$",
        "D_h(y, x)",
        "D_h(x, y)",
        "Bregman",
    ),
    "telescoping divergences": (
        r"$$\sum_{t=1}^T (D_h(u, x_t) - D_h(u, x_{t+1})) \le D_h(u, x_1)$$",
        "x_1",
        "x_T",
        "Bregman",
    ),
    "change of measure": (
        r"$$\mathbb{E}_{h \sim Q}[\phi(h)] \le \mathrm{KL}(Q \| P) + \log \mathbb{E}_{h \sim P}[e^{\phi(h)}]$$",
        r"Q \| P",
        r"P \| Q",
        "Donsker",
    ),
    "prior": (
        r"$$\mathbb{E}_S \mathbb{E}_{h \sim P}[f(h, S)] = \mathbb{E}_{h \sim P} \mathbb{E}_S[f(h, S)]$$",
        r"\sim P",
        r"\sim Q",
        "prior",
    ),
    "joint law": (
        r"$$\mathbb{P}_{S \sim D, h \sim Q}[f(h, S) \ge c]"
        r" = \mathbb{E}_{S \sim D} \mathbb{E}_{h \sim Q} \mathbb{I}[f(h, S) \ge c]$$",
        r"{I}[f(h, S) \ge",
        r"{I}[f(h, S) >",
        "joint law",
    ),
    "two subscripts": (
        r"$$\mathbb{E}_{s_1, \dots, s_n}[|s_1|] \le \mathbb{E}_{s}[s_1^2]^{1/2}$$",
        "_{s}",
        "_{z}",
        "two subscripts",
    ),
    "letter for a law": (r"$$\Pi_n[a > b] = \Pi_n[a - b > 0]$$", "a - b", "b - a", "for a law"),
    "probabilities": (
        r"$$\sum_{i=1}^K p_i (1 - \ell_i) = 1 - \sum_{i=1}^K p_i \ell_i$$",
        "= 1",
        "= K",
        "probabilities",
    ),
    "Chernoff's product": (
        r"Let $X_1, \dots, X_n$ be independent."
        r" $$\mathbb{E}[\exp(\lambda \sum_{i=1}^n X_i)] = \prod_{i=1}^n \mathbb{E}[\exp(\lambda X_i)]$$",
        "independent",
        "bounded",
        "independence",
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_a_row_follows_and_its_twin_does_not(name):
    text, piece, slip, words = ROWS[name]
    verdict = check_text(text).steps[-1].verdict
    assert verdict.certificate is None
    assert words in " ".join(verdict.follows_from)
    assert piece in text
    assert not is_confirmed(text.replace(piece, slip))


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\mu \in \mathbb{R}$. $$\frac{1}{\mu} (a - b^2) \le \frac{a}{\mu}$$",
        r"Let $\lambda \neq 0$. $$\frac{1}{\lambda} (a - b^2) \le \frac{a}{\lambda}$$",
        r"$$\frac{1}{c} (a - b^2) \le \frac{a}{c}$$",
        "Let $x^*$ be a maximizer of $f$. " + LAST_STEP,
        "Let $x^*$ be a local minimum of $f$. " + LAST_STEP,
        "We want to maximize $f$. " + LAST_STEP,
        r"Let $f^* = \sup_x f(x)$. $$f(w_0) - f(w_K) \le f(w_0) - f^*$$",
        r"Let $x^* = \arg\min_{x \in \Omega} f(x)$, and $f$ be $L$-smooth. $$f(x) - f(x^*) \le L \|x - x^*\|^2$$",
        r"Let $\theta \in [0, 2]$. $$\theta x^2 + (1 - \theta) y^2 \ge 0$$",
        r"Let $|\rho| < 1$. $$\frac{1}{1 - \rho} \ge 1$$",
        r"Let $\beta = \log \delta$. $$\frac{1}{\beta} \ge 0$$",
        r"Let $\sigma$ be a Rademacher variable. $$\sqrt{\sigma^2 x^2} = \sigma |x|$$",
        r"Let $g_t$ be a biased estimate. $$\mathbb{E}_t[g_t] = \nabla f(x_t)$$",
        r"Let $g_t$ be an unbiased estimate of $\nabla f(y_t)$. $$\mathbb{E}_t[g_t] = \nabla f(x_t)$$",
        r"Let $g_t$ be an unbiased gradient. $$\mathbb{E}_t[\hat g_t] = \nabla f(x_t)$$",
        r"Let $f = \sum_{i=1}^n f_i$. $$\nabla f(x) = \frac{1}{n} \sum_{i=1}^{n} \nabla f_i(x)$$",
        r"$$\mathbb{E}_{z \sim P}[\ell(w, z)] - \ell(w) = \mathbb{E}_{z \sim Q}[\ell(w, z)] - \ell(w)$$",
        r"Let $x^* = \arg\min_x f(x) + \|x\|_1$. " + LAST_STEP,
        r"Let $x^*$ be the minimiser of $F$. " + LAST_STEP,
        r"We minimise $f$ subject to $Ax = b$. $$f(x) - f(x^*) \le c$$ Then $$\|\nabla f(x^*)\|^2 = 0$$",
        r"Let $P = A(S)$. " + ROWS["prior"][0],
        r"$$\mathbb{E}_{z_i}[f(z_1, \dots, z_n)] = \mathbb{E}_{z_1, \dots, z_n}[f(z_1, \dots, z_n)]$$",
        r"Let $p_i$ be unnormalised weights. " + ROWS["probabilities"][0],
        r"Let $\lambda = \sqrt{K(\rho_S)}$. $$\mathbb{E}_S[\lambda X] = \lambda \mathbb{E}_S[X]$$",
        r"Let $c = 1/|X|$. $$\mathbb{E}[c X] = c \mathbb{E}[X]$$",
        r"$$1\{G\} = G$$",
        rf"Since the domain is convex, $${CONVEX}$$",
        rf"By convexity of $h$, $${CONVEX}$$",
        r"Let $f^*$ be the Bayes predictor. $$f(x) + f^*(x) \ge x^2$$",
        r"Let $D$ be the diameter of the set. $$\|g_t - g_{t-1}\| \le D$$",
        r"Let $D$ be the diameter of the set. $$\|x_{t+1/2} - x_t\| \le D$$",
        r"Let $g \in \partial f(x)$ be a Clarke subgradient. $$f(y) \ge f(x) + \langle g, y - x \rangle$$",
        r"Let $h$ be nonconvex. $$\|\mathrm{prox}_h(x) - \mathrm{prox}_h(y)\| \le \|x - y\|$$",
        r"$$\mathbb{E}_{h \sim Q}[f(h, h)] \le \mathrm{KL}(Q \| P) + \log \mathbb{E}_{g \sim P}[e^{f(g, h)}]$$",
        r"Let $W_t$ be a Brownian motion. $$\max_{t \le T} W_t^2 \le \sum_{t=1}^T W_t^2$$",
        r"$$\mathbb{E}_{h \sim Q(S), S \sim D}[f(h, S)] = \mathbb{E}_{h \sim Q(S)} \mathbb{E}_{S \sim D}[f(h, S)]$$",
        rf"Without convexity, $${CONVEX}$$",
        rf"By convexity of the norm, $${CONVEX}$$",
        rf"Let $f$ be $\beta$-smooth. By smoothness, $${SMOOTH}$$",
    ],
)
def test_a_custom_yields_to_the_text(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Assume $\|w_0 - u\| \le R$. $$\sum_{k=0}^{K-1} (\|w_k - u\|^2 - \|w_{k+1} - u\|^2) \le R^2$$",
        r"Let $w_0 \in \mathbb{R}^d$, $\eta > 0$."
        r" $$\eta \sum_{k=0}^{K-1} (\|w_k\|^2 - \|w_{k+1}\|^2) \le \eta \|w_0\|^2$$",
        r"$$\sum_{k=0}^{K-1} \mathbb{E}[f(w_k) - f(w_{k+1})] = f(w_0) - \mathbb{E}[f(w_K)]$$",
    ],
)
def test_a_start_is_a_member_of_its_sequence(text):
    assert check_text(text).steps[-1].verdict.certificate
    assert not is_confirmed(text.replace("k=0", "k=1"))


def test_a_letter_that_the_step_multiplies_by_is_a_factor_in_a_result():
    text = r"Assume $g(x) \ge 2\mu (f(x) - c)$ for all $x$. $$g(y) + 2 \mu c \ge 2 \mu f(y)$$"
    assert is_confirmed(text)
    assert not is_confirmed(text.replace("+ 2", "- 2"))


def test_odd_notation_beside_a_custom_stops_no_check():
    assert is_confirmed(r"Let $g \in \partial f(u v y z w)$. $$a + a = 2a$$")
    for call in ("f_{+}(x)", "f'(x)", "f'_i y"):
        assert "too little" in check_text(rf"$$\mathbb{{E}}_z[{call}] \le f(x)$$").steps[-1].verdict.message


def test_an_event_may_be_named_in_an_indicator():
    text = r"$$\mathbb{E}[T] = \mathbb{E}[\mathbb{1}\{G\} T] + \mathbb{E}[\mathbb{1}\{G^c\} T]$$"
    assert is_confirmed(text)
    assert not is_confirmed(text.replace("G^c", "G"))


def test_the_update_that_is_most_like_the_step_is_taken():
    updates = r"$$w_{k+1} = w_k - \eta g_k$$ Later, $$w_{k+1} = w_k - \beta m_k$$"
    text = updates + r" Back in the first method, $$\|w_{k+1} - w_k\|^2 = \eta^2 \|g_k\|^2$$"
    assert is_confirmed(text)


ANY_NORM = r"\begin{theorem}\label{t} Let $\|\cdot\|$ be any norm. Then $\|a\| \ge 0$. \end{theorem}"
EUCLIDEAN = r"\[\|a + b\|^2 = \|a\|^2 + 2 \langle a, b \rangle + \|b\|^2\]"
LATER = r"\section{B} Text. \section{C}"


@pytest.mark.parametrize(
    ("text", "is_proved"),
    [
        (ANY_NORM + EUCLIDEAN, False),
        (ANY_NORM + LATER + EUCLIDEAN, True),
        (EUCLIDEAN + LATER + ANY_NORM, True),
        (ANY_NORM + LATER + rf"\begin{{proof}}[Proof of Theorem \ref{{t}}] {EUCLIDEAN} \end{{proof}}", False),
        (ANY_NORM + LATER + rf"\begin{{proof}} {EUCLIDEAN} \end{{proof}}", False),
        (ANY_NORM + rf"\begin{{proof}} {LATER} {EUCLIDEAN} \end{{proof}}", False),
        (ANY_NORM.replace("Let", "In the rest of the paper, let") + LATER + EUCLIDEAN, False),
    ],
)
def test_the_norm_of_a_theorem_is_that_of_its_section_and_its_proof(tmp_path, text, is_proved):
    (tmp_path / "paper.tex").write_text(text)
    steps = check_document(tmp_path / "paper.tex").steps
    (row,) = (step for step in steps if "langle" in step.latex)
    assert bool(row.verdict.certificate) == is_proved


@pytest.mark.parametrize(
    ("text", "piece", "slip"),
    [
        (r"Let $g \in \partial f(x)$. $$f(x) - f(u) \le \langle g, x - u \rangle$$", "x - u", "u - x"),
        (r"$$\langle y, x \rangle \le f(x) + f^*(y)$$", "+ f", "- f"),
        (r"$$\|\mathrm{prox}_R(x) - \mathrm{prox}_R(y)\|^2 \le \|x - y\|^2$$", "R(y)", "S(y)"),
        (r"Let $D$ be the diameter of the set. $$\|x_t - x^*\|^2 \le D^2$$", "x_t", "y_t"),
        (r"$$\min_{t \le T} a_t \le \frac1T \sum_{t=1}^T a_t$$", r"\min", r"\max"),
        (r"$$\sum_{a=1}^K \sum_{t=1}^n \mathbb{1}\{A_t = a\} = n$$", "= n", "= K"),
        (r"Let $f$ be convex. $$\langle \nabla f(x), x - x^* \rangle \ge f(x) - f^*$$", r"\ge", r"\le"),
    ],
)
def test_notation_of_online_learning(text, piece, slip):
    assert is_confirmed(text)
    assert not is_confirmed(text.replace(piece, slip))
