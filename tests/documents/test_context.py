"""What a document has said is used within its scope, and a warning needs evidence."""

import pytest

from symbound.documents import check_document, check_text


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")


@pytest.fixture
def tex(tmp_path):
    def steps(text):
        (tmp_path / "paper.tex").write_text(text)
        return check_document(tmp_path / "paper.tex").steps

    return steps


def outcome(step):
    verdict = step.verdict
    return "follows" if verdict.follows_from else verdict.code or str(verdict.status).replace("conditional", "proved")


def block(kind, body, title=""):
    return rf"\begin{{{kind}}}{title} {body} \end{{{kind}}} "


ABS = r"\[ |a| = a \]"
BOUND = r"\[ \mathbb{E}[X^2] = s + m^2 \]"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A \in \mathbb{R}^{d \times d}$ be positive definite. Then \[ \det A > 0 \]",
        r"Let $A$ be a symmetric matrix. Then \[ x^\top A y = y^\top A x \]",
        r"\[ x^\top S y = y^\top S x \] where $S$ is the covariance matrix.",
        r"For $a = 1$ we get \[ a x = x \]",
        r"If $0 < a < 1$, then \[ a^2 < a \]",
        ABS + " for all $a > 0$.",
        r"Let $z = w x$. Then \[ \frac{\partial}{\partial w} (z - y)^2 = 2 (z - y) x \]",
        r"Let $\pi \in (0,1)$ be the weight. Then \[ \pi (1 - \pi) \geq 0 \]",
        block("assumption", "$a > 0$.") + r"\section{Analysis}" + ABS,
        block("lemma", r"Let $a > 0$. Then \[ a^3 > 0 \]") + block("proof", ABS),
        block("lemma", r"\label{l} Let $a > 0$. Then \[ a^3 > 0 \]")
        + r"\section{Proofs}"
        + block("proof", ABS, r"[Proof of Lemma~\ref{l}]"),
        r"\[ \frac{1}{3} = 0.333 \]",
        r"\[ P (y - x) + P (x - z) = P (y - z) \]",
        r"\[ \log q(w) = -(w - m)^2 + \text{const} = -w^2 + 2 w m + \text{const} \]",
        r"\[ \sum_{i=1}^n \log (p_i q_i) = \sum_{i=1}^n \log p_i + \sum_{i=1}^n \log q_i \]",
    ],
)
def test_a_step_is_proved_from_what_is_in_force(tex, text):
    assert outcome(tex(text)[-1]) == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"If $a > 0$, then \[ a^3 > 0 \] If $a < 0$, then" + ABS,
        r"If $a > 0$ then \[ a^3 > 0 \] and if $b > 0$ then" + ABS,
        r"We have \[ a^3 > 0 \] if $a > 0$, and" + ABS + "if $a < 0$.",
        "If $a > 0$ or $b > 0$, then" + ABS,
        "We do not assume that $a > 0$. Then" + ABS,
        "Let $a > 0$. That is all. Now let $a < 0$. Then" + ABS,
        r"Let $a > 0$. We update $a \leftarrow a - 1$. Then" + ABS,
        "Let $a > 0$ and $a < 0$. Then" + ABS,
        r"Suppose for contradiction that $a > 0$. Then \[ a^3 > 0 \] which is impossible. Hence" + ABS,
        block("example", "Let $a > 0$.") + block("example", ABS),
        block("example", r"Let \[ u = a + b \]") + block("example", r"\[ u - a = b \]"),
        block("lemma", r"Let $a > 0$. Then \[ a^3 > 0 \]") + block("proof", "Clear.") + ABS,
        block("theorem", "We have" + BOUND) + block("proof", BOUND),
        block("theorem", r"\label{t} We have" + BOUND)
        + r"\section{Proofs}"
        + block("proof", "By \\ref{t}," + BOUND, r"[Proof of Theorem~\ref{t}]"),
        block("theorem", "We have" + BOUND) + r"\section{Proofs}" + block("proof", BOUND),
        "We will show that" + BOUND + "Indeed," + BOUND,
        r"Let $A > 0$ and $B > 0$. Then \[ A B = B A \]",
        r"Let $A$ be skew-symmetric. Then \[ x^\top A y = y^\top A x \]",
    ],
)
def test_nothing_reaches_beyond_its_scope(tex, text):
    assert outcome(tex(text)[-1]) not in ("proved", "follows")


def test_a_proof_names_the_places_that_it_took(tex):
    (step,) = tex("Let $a > 0$.\n\nThen" + ABS)
    assert step.verdict.uses == ("line 1",)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        (r"\[ \mathbb{E}[X^2] = s + m^2 \tag{1} \] So \[ \mathbb{E}[X^2] - m^2 = s \]", "(1)"),
        (r"\[ A u = \lambda u \tag{2} \] By (2), \[ A A u = \lambda^2 u \]", "(2)"),
        (r"\section{One} Let \[ u = a + b \tag{3} \] \section{Two} \[ u - a = b \]", "(3)"),
        (r"\[ f(y) \leq f(x) + L |y - x| \tag{4} \] By (4), \[ f(x_1) - f(x_0) \leq L |x_1 - x_0| \]", "(4)"),
    ],
)
def test_a_gap_is_local(tex, text, source):
    verdict = tex(text)[-1].verdict
    assert (verdict.status, verdict.follows_from, verdict.severity) == ("open", (source,), None)


def test_a_run_in_theorem_is_no_premise_of_its_proof():
    steps = check_text("**Theorem:** We have $$v = s + m^2$$\n\n**Proof:** Clearly $$2 v = 2 s + 2 m^2$$").steps
    assert outcome(steps[-1]) == "open"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ (a + b)^2 = a^2 - 2ab + b^2 = b^2 + a (a + 2b) \]", "likely-slip open"),
        (r"\[ (a + b)^3 = a^3 + a^2 b + a b^2 + b^3 = (b + a)^2 (a + b) \]", "odd-row-out open"),
        (r"\[ (a + b)^3 = (a + b)(a + b)^2 = a^3 + a^2 b + a b^2 + b^3 \]", "proved unexplained-step"),
        (r"\[ r^\top r = y^\top y - y^\top X w \]", "open"),
        (
            block("theorem", r"We have \[ g(n) = \frac{s}{n} + m^2 \]")
            + block("proof", r"\[ g(n) = h = \frac{s}{n} - m^2 \]"),
            "open assumed proof-mismatch",
        ),
    ],
)
def test_a_warning_needs_evidence_and_one_slip_gives_one(tex, text, expected):
    assert " ".join(map(outcome, tex(text))) == expected


def test_a_warning_has_the_repaired_row(tex):
    verdict = tex(r"\[ V = s + m^2 \] \[ 2 V = 2 s - 2 m^2 \]")[-1].verdict
    assert (verdict.severity, verdict.repaired) == ("warning", "2 V = 2 s + 2 m^{2}")


@pytest.mark.parametrize(
    ("row", "status"),
    [
        (r"(a \pm b)^2 = a^2 \pm 2ab + b^2", "proved"),
        (r"(a \pm b)^2 = a^2 + 2ab + b^2", "open"),
        (r"(a \pm b)(a \mp b) = a^2 - b^2", "proved"),
        (r"a + O(h^2) = a + O(h^3)", "open"),
        (r"a + O(h^2) = \unknown", "unread"),
        (r"\sum_{i=1}^n -2 (x_i - a) = 2na - 2 \sum_{i=1}^n x_i", "proved"),
        (r"\sum_{i=1}^n -x_i^2 = \sum_{i=1}^n x_i^2", "open"),
    ],
)
def test_signs_and_orders_of_growth(tex, row, status):
    assert tex(rf"\[ {row} \]")[-1].verdict.status == status


def test_nothing_follows_from_within_a_proof_in_another_section(tex):
    text = block("proof", r"\[ f(v) + g(v) = 0 \]") + r"\section{Next} \[ 2f(v) = -2g(v) \]"
    assert outcome(tex(text)[-1]) == "open"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $P = X (X^\top X)^{-1} Z$. Then \[ P^2 = P \]",
        r"\begin{align} S &= \sum_i x_i y_i - n \bar{x} y_1 \\ &= \sum_i x_i (y_i - y_1) + 0\bar x\end{align}",
    ],
)
def test_what_a_property_or_a_custom_explains_is_no_warning(tex, text):
    assert tex(text)[-1].verdict.severity is None


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A$ be a nonnegative matrix. Then \[ x^\top A x \geq 0 \]",
        r"Let $c$ be the covariance of $X$ and $Y$. Then \[ |c| = c \]",
        r"Consider the covariance $c$ of $X$ and $Y$. Then \[ |c| = c \]",
        r"Let $A$ be the covariance matrix of $u$ and $v$. Then \[ A = A^\top \]",
        r"Let $A$ be the correlation of $u$ and $v$. Then \[ A = A^\top \]",
    ],
)
def test_a_word_gives_no_property_that_it_does_not_mean(tex, text):
    assert outcome(tex(text)[-1]) not in ("proved", "follows")
