"""The steps that proofs in learning theory take without comment. Each is given with a change that makes it false."""

import pytest

from symbound.documents import check_document

E, P = r"\mathbb{E}", r"\mathbb{P}"

# The row, a piece of it, and what takes the place of that piece in the false twin.
STEPS = {
    "a union bound over times": (rf"{P}(\exists t \in [T] : X_t > a) \le \sum_{{t=1}}^T {P}(X_t > a)", r"\le", r"\ge"),
    "a union bound over a set": (
        rf"{P}(\exists h \in H : L(h) > \epsilon) \le \sum_{{h \in H}} {P}(L(h) > \epsilon)",
        r"\sum_{h \in H}",
        r"\sum_{h \in G}",
    ),
    "a smaller union": (rf"{P}(\exists s \le t : U_s > a + 1) \le {P}(\exists s \le t : U_s > a)", "a + 1", "a - 1"),
    "a maximum as a sign": (r"\frac{1}{\sqrt{1 \vee n}} \le 1", r"\vee", r"\wedge"),
    "a positive part": (r"(a - b)^+ \ge a - b", r"\ge", r"\le"),
    "a mean under a policy": (
        rf"{E}^\pi[\sum_{{t=0}}^H \gamma^t r(S_t, A_t)] = \sum_{{t=0}}^H \gamma^t {E}^\pi [r(S_t, A_t)]",
        r"^\pi [",
        r"^\mu [",
    ),
    "an event and its complement": (
        rf"{E}[Z \mathbb{{1}}_{{G}}] + {E}[Z \mathbb{{1}}_{{G^c}}] = {E}[Z]",
        "] + ",
        "] - ",
    ),
    "a sum up to a count": (
        r"\sum_{s=1}^{N_a(T)} \frac{c}{\sqrt{s}} = c \sum_{s=1}^{N_a(T)} \frac{1}{\sqrt{s}}",
        r"c \sum_{s=1}^{N_a(T)}",
        r"c \sum_{s=1}^{N_b(T)}",
    ),
    "a constant in a sum up to a count": (
        r"\sum_{j=1}^{n_i} (y_{ij} - m) = \sum_{j=1}^{n_i} y_{ij} - n_i m",
        "n_i m",
        "m",
    ),
    "a partial sum": (r"\sum_{t=1}^T t^{-2} \le \sum_{t=1}^\infty t^{-2}", r"\sum_{t=1}^\infty", r"\sum_{t=2}^\infty"),
    "a partial sum of any terms": (r"\sum_{t=1}^T |a_t| \le \sum_{t=1}^\infty |a_t|", "|", ""),
    "an indicator that picks a term": (
        r"c + \Delta_{A} = c + \sum_{a=1}^K \Delta_a \mathbb{1}\{A = a\}",
        "a=1",
        "a=2",
    ),
    "a dual norm": (r"\sup_{\|w\|_1 \le B} \langle w, v \rangle = B \|v\|_\infty", r"_\infty", "_1"),
    "a density": (r"c \int \mathcal{N}(x; m, s^2) \, dx = c", "dx", "ds"),
    "a difference of maxima": (r"|\max_a Q(s,a) - \max_a R(s,a)| \le \max_a |Q(s,a) - R(s,a)|", r"\le", r"\ge"),
    "a supremum at a point": (r"L(\hat h) - R(\hat h) \le \sup_{h \in H} (L(h) - R(h))", r"\sup", r"\inf"),
    "Jensen's inequality for a logarithm": (
        rf"{E}_{{h \sim Q}}[f(h)] \le \log {E}_{{h \sim Q}}[e^{{f(h)}}]",
        r"\le",
        r"\ge",
    ),
    "Jensen's inequality for a norm": (
        rf"\|{E}_{{h \sim Q}}[f(h)]\|_1 \le {E}_{{h \sim Q}}[\|f(h)\|_1]",
        "_1",
        "_0",
    ),
    "a norm under a sum": (r"\|\sum_{h \in H} f(h)\|_1 \le \sum_{h \in H} \|f(h)\|_1", "_1", "_{1/2}"),
    "a square under a mean": (
        rf"({E}_{{h \sim Q}}[f(h)])^2 \le {E}_{{h \sim Q}}[f(h)^2]",
        rf"{E}_{{h \sim Q}}",
        r"\sum_{h \in Q}",
    ),
    "a maximiser as a minimiser": (r"\arg\max_{x \in S} (c - 2 f(x)) = \arg\min_{x \in S} f(x)", "c - 2", "c + 2"),
    "an objective divided by a count": (
        r"\arg\min_w \frac{1}{n} \sum_{i=1}^n f_i(w) = \arg\min_w \sum_{i=1}^n f_i(w)",
        r"\frac{1}{n}",
        r"\frac{1}{w}",
    ),
    "a Greek letter as a product": (r"\log \Pi_{i=1}^n e^{a_i} = \Sigma_{i=1}^n a_i", r"\Sigma", r"\Pi"),
    "a product of sums": (r"\Pi_{i=1}^n (a_i b_i) = \Pi_{i=1}^n (a_i) \cdot \Pi_{i=1}^n b_i", r"\cdot", "+"),
    "a transition kernel": (r"2 \sum_{y} P(y \mid s, \pi(s)) = 2", r"\pi(s)", r"\pi(y)"),
    "a density with its parameters": (r"c \int \mathcal{N}(x; a y, s^2) \, dx = c", "a y", "a x"),
    "a supremum over another set": (
        r"\sup_{x \in A} (f(x) + g(x)) \le \sup_{x \in A} f(x) + \sup_{x \in A} g(x)",
        r"A} g",
        r"B} g",
    ),
    "an indicator that picks no term": (r"c + g(A) = c + \sum_{a=1}^{K} g(a) I[A = a]", "^{K}", "^{K-1}"),
    "a ball of matrices": (r"c + \sup_{\|w\|_2 \le 1} \langle w, A \rangle = c + \|A\|_2", "w", "W"),
    "a variance": (rf"{E}(X - m)^2 = {E}[(X - m)^2]", rf"{E}[(X - m)^2]", rf"({E}[X - m])^2"),
    "a penalty on the entries": (
        r"\arg\min_w (L(w) + \sum_{j=1}^d |v_j|) = \arg\min_w L(w)",
        "v_j",
        "w_j",
    ),
    "dual norms": (r"c + \langle g, x - y \rangle \le c + \|g\|_* \|x - y\|", r"y\|", r"y\|_*"),
    "weighted norms": (
        r"\langle x_t, v \rangle \le \|x_t\|_{V_{t-1}^{-1}} \|v\|_{V_{t-1}}",
        r"v\|_{V_{t-1}",
        r"v\|_{V_{t}",
    ),
    "an objective without brackets": (r"\arg\min_x 2 f(x) + g(x) = \arg\max_x (-2 f(x)) - g(x)", "- g", "+ g"),
    "an event that is only named": (rf"{P}(X \ge 1) + 1 = 1 + {P}(X \ge 1)", rf"{P}(X \ge 1) +", rf"{P}(X) +"),
    "a bound in a vector of indicators": (
        r"2 I[y \langle w, x \rangle \le 0] = I[y \langle w, x \rangle \le 0] \cdot 2",
        r"\le 0] \cdot",
        r"\le 1] \cdot",
    ),
}

# The text round a row, with a text that does not give the row.
TEXTS = {
    "a bound on a norm": (
        r"Assume $\|w\| \le B$. Then $$a \le a + B c^2$$",
        r"Assume $w \le B$. Then $$a \le a + B c^2$$",
    ),
    "a substitution in the next sentence": (
        r"We get $$a + b = a + c^2.$$ Here we used $b = c^2$.",
        r"We get $$a + b = a + c^2.$$ Now consider the case where $b = c^2$.",
    ),
    "a reason in the next sentence": (
        r"We get $$a + b = a + c^2.$$ The equality holds due to $b = c^2$.",
        r"We get $$a + b = a + c^2.$$ The next equality holds due to $b = c^2$.",
    ),
    "a reason after a stray full stop": (
        r"We get $$a + b = a + c^2.$$ since $b = c^2$.",
        r"We get $$a + b = a + c^2.$$ Since $b = c^2$, we may go on.",
    ),
    "a bound on a size": (
        r"Assume $|S| \le n$. Then $$|S| + 1 \le n + 1$$",
        r"Assume $|S| \ge n$. Then $$|S| + 1 \le n + 1$$",
    ),
    "a bound by a root": (
        r"Assume $C \le \sqrt{t}$. Then $$2 C \le 2 \sqrt{t}$$",
        r"Assume $0 \le A \le \sqrt{2} I$ and $0 \le B \le \sqrt{2} I$. Then $$A B = B A$$",
    ),
    "a bound by a norm": (
        r"Assume $C \le 2 \|x\|$. Then $$C + 1 \le 2 \|x\| + 1$$",
        r"Assume $A \le \|A\| I$. Then $$A B = B A$$",
    ),
    "a substitution made elsewhere": (
        r"We have $$a L \le 1.$$ In this step we used $a L = 1$.",
        r"We have $$a L \le 1.$$ In the experiments we used $a L = 1$.",
    ),
    "a reason that repeats the row": (
        r"We have $$2 f(a) = 2 g(a)$$ where we used $f(a) = g(a)$.",
        r"We have $$f(a) + b = g(a)$$ where we used $f(a) + b = g(a)$.",
    ),
    "a covariance with a subscript": (
        r"So $$c + \Sigma_k 2 a_k = c + 2 \sum_k a_k$$",
        r"So $$\Sigma_k A m_k = A \Sigma_k m_k$$",
    ),
    "a sum over some entries": (
        r"Let $x \in \mathbb{R}^k$. Then $$\|x\|^2 = \sum_{i=1}^k x_i^2$$",
        r"Let $x \in \mathbb{R}^d$. Then $$\|x\|^2 = \sum_{i=1}^k x_i^2$$",
    ),
    "a union over a random set": (
        rf"Let $S$ be a finite set. Then $${P}(\exists i \in S : X_i > t) \le \sum_{{i \in S}} {P}(X_i > t)$$",
        rf"Let $S$ be a random set. Then $${P}(\exists i \in S : X_i > t) \le \sum_{{i \in S}} {P}(X_i > t)$$",
    ),
    "a residual in an objective": (
        r"Define $$r = y - X v$$ Then $$\arg\min_w (\|r\|^2 + \|w\|^2) = \arg\min_w \|w\|^2$$",
        r"Define $$r = y - X w$$ Then $$\arg\min_w (\|r\|^2 + \|w\|^2) = \arg\min_w \|w\|^2$$",
    ),
    "the evidence in an objective": (
        r"Let $Z$ be the evidence. Then $$\arg\max_w (f(w) - \log Z) = \arg\max_w f(w)$$",
        r"Let $Z$ be the evidence, which depends on $w$. Then $$\arg\max_w (f(w) - \log Z) = \arg\max_w f(w)$$",
    ),
    "a sum of functions": (
        r"Let $F = f + c h$. Then $$1 + F(x) - F(y) = 1 + f(x) - f(y) + c (h(x) - h(y))$$",
        r"Let $F = f + c h$. Then $$1 + F(x) - F(y) = 1 + f(x) - f(y) + c (h(x) + h(y))$$",
    ),
    "a linear rate": (
        r"Let $0 < m < L$. Then $$(1 - \frac{m}{L})^T \sum_{t=1}^T a_t^2 \le \exp(-\frac{m T}{L}) \sum_{t=1}^T a_t^2$$",
        r"Let $0 < L < m$. Then $$(1 - \frac{m}{L})^T \sum_{t=1}^T a_t^2 \le \exp(-\frac{m T}{L}) \sum_{t=1}^T a_t^2$$",
    ),
    "a parameter of a definition": (
        r"\begin{definition} A process has a discount $\gamma \in [0, 1)$. \end{definition} So $$\gamma a^2 \le a^2$$",
        r"\begin{definition} A step is small if $\gamma \in [0, 1)$. \end{definition} So $$\gamma a^2 \le a^2$$",
    ),
}


@pytest.fixture
def is_confirmed(monkeypatch, tmp_path):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")

    def check(text):
        (tmp_path / "paper.tex").write_text(text)
        verdict = check_document(tmp_path / "paper.tex").steps[-1].verdict
        return bool(verdict.follows_from) or str(verdict.status) in ("proved", "conditional")

    return check


@pytest.mark.parametrize(("row", "piece", "slip"), STEPS.values(), ids=STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(is_confirmed, row, piece, slip):
    assert (is_confirmed(f"$${row}$$"), is_confirmed(f"$${row.replace(piece, slip)}$$")) == (True, False)


@pytest.mark.parametrize(("giving", "other"), TEXTS.values(), ids=TEXTS)
def test_a_row_is_confirmed_only_with_its_text(is_confirmed, giving, other):
    assert (is_confirmed(giving), is_confirmed(other)) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        r"We have $$\sqrt{a + b} + 1 = \sqrt{a} + \sqrt{b} + 1$$ where we used $\sqrt{a + b} = \sqrt{a} + \sqrt{b}$.",
        r"So $$\|\mathbf{x} - x\|^2 = 0$$",
    ],
)
def test_a_reason_or_a_guess_at_notation_proves_nothing(tmp_path, text):
    (tmp_path / "paper.tex").write_text(text)
    verdict = check_document(tmp_path / "paper.tex").steps[-1].verdict
    assert verdict.follows_from and verdict.status == "open"


def test_a_function_beside_a_supremum_is_no_operator(is_confirmed):
    assert not is_confirmed(r"$$\|a\|_G \le f(b) + \sup_{h \in H} g(h)$$")
