"""Recurrences, braces, named reasons and usual formulas. Each row follows, and each of its false twins does not."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text


def align(*rows):
    return r"\begin{align}" + r" \\ ".join(rows) + r"\end{align}"


def verdict_of(text):
    return check_text(text).steps[-1].verdict


CONTRACTION = r"We have $$a_{t+1} \le \rho a_t.$$ Thus $$a_T \le \rho^T a_0.$$"
SGD = (
    r"We have $$\mathbb{E}_k \|x_{k+1} - x^*\|^2 \le (1 - \eta\mu) \|x_k - x^*\|^2 + \eta^2 \sigma^2.$$ Hence"
    r" $$\mathbb{E} \|x_k - x^*\|^2 \le (1 - \eta\mu)^k \|x_0 - x^*\|^2 + \frac{\eta \sigma^2}{\mu}.$$"
)

# The text, words of what it follows from, and the changes that make it false.
ROWS = {
    "a contraction": (
        CONTRACTION,
        "at each time",
        {
            r"\rho^T": r"\rho^{T+1}",
            "a_0": "a_1",
            "We have": r"If $a_t \ge 1$, then",
            "We": r"Let $\rho = 1/(t + 2)$. We",
            "a_{t+1}": r"\mathbb{E}[a_{t+1}]",
        },
    ),
    "a contraction with noise": (SGD, "at each time", {r"{\eta \sigma^2}{\mu}": r"{\eta^2 \sigma^2}{\mu}"}),
    "a moving average": (
        r"We have $$m_t = \beta m_{t-1} + g_t.$$ Thus $$m_t = \beta^t m_0 + \sum_{i=1}^t \beta^{t-i} g_i.$$",
        "at each time",
        {"{t-i}": "{i}", "i=1": "i=2"},
    ),
    "a chain that unrolls itself": (
        align(r"a_{t+1} &\le \rho a_t + b", r"&\le \rho^{t+1} a_0 + b \sum_{j=0}^{t} \rho^j"),
        "at each time",
        {"j=0": "j=1"},
    ),
    "a chain that applies itself again": (
        align(r"a_{t+1} &\le \rho a_t", r"&\le \rho^2 a_{t-1}"),
        "applied again",
        {r"\rho^2": r"\rho^3"},
    ),
    "a sign under a brace": (
        align(r"f(x) &= a + \underbrace{\langle g, x \rangle}_{\le 0}", r"&\le a"),
        "the brace",
        {r"\le 0": r"\ge 0", "0}": r"0 \text{ in expectation}}"},
    ),
    "a name under a brace": (
        align(r"f(x) &= \sum_{i=1}^n \underbrace{a_i b_i}_{=: w_i} c_i", r"&= \sum_{i=1}^n w_i c_i"),
        "the brace",
        {"=: w_i": "=: v_i", "w_i": "w"},
    ),
    "a product of means": (
        r"By independence, $$\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y].$$",
        "independence",
        {"independence": "conditional independence", "By": "Let $Y = X^2$. By", "[XY]": "[X^2 Y]"},
    ),
    "the variance of a batch": (
        r"By independence, $$\mathbb{E} \|\frac{1}{n} \sum_{i=1}^n (g_i - \mathbb{E} g_i)\|^2"
        r" = \frac{1}{n^2} \sum_{i=1}^n \mathbb{E} \|g_i - \mathbb{E} g_i\|^2$$",
        "independence",
        {"{n^2}": "{n}", "independence": "pairwise independence or the lack of it"},
    ),
    "a condition that is dropped": (
        r"They are conditionally independent, so $$p(x \mid y, z) p(y) = p(x \mid y) p(y)$$",
        "independence",
        {"conditionally independent": "not independent"},
    ),
    "Markov's inequality": (
        r"By Markov's inequality, $$\Pr(f(X) \ge t) \le \frac{\mathbb{E}[f(X)]}{t}.$$",
        "Markov",
        {"}{t}": "}{t^2}", "Markov's inequality": "the Markov property"},
    ),
    "a remark in words": (
        align(r"a + b \mathbb{E}[\xi] &= a && \text{\small (since $\xi$ has zero mean)}"),
        "the reason given",
        {"zero mean": "unit variance"},
    ),
    "a divergence written out": (
        r"$$\mathrm{KL}[a p + b u \| q] = \sum_x (a p(x) + b u(x)) \log \frac{a p(x) + b u(x)}{q(x)}$$ for all $a$.",
        "Kullback",
        {r"a p + b u \| q": r"q \| a p + b u"},
    ),
    "a matrix normal density": (
        r"$$1 + \ln \mathcal{MN}(X; M, U, V) = 1 - \frac{np}{2} \ln(2\pi) - \frac{n}{2} \ln |V| - \frac{p}{2} \ln |U|"
        r" - \frac{1}{2} \mathrm{tr}[V^{-1} (X - M)^\top U^{-1} (X - M)]$$",
        "usual formula",
        {r"\frac{n}{2} \ln |V|": r"\frac{p}{2} \ln |V|"},
    ),
    "a sample variance": (
        r"$$(n-1) s_x^2 = \sum_{i=1}^n (x_i - \bar{x})^2$$",
        "a variance",
        {"$$(": "Let $s_x^2$ be the biased variance. $$(", "(n-1) s": "(n-1)^2 s"},
    ),
    "the density of a law": (
        r"Let $X \sim \mathrm{Gam}(a, b)$. Then $$2 f_X(x) = 2 \mathrm{Gam}(x; a, b)$$",
        "line 1",
        {"x; a, b": "x; b, a"},
    ),
    "a weighted inner product": (
        r"$$2 x^\top G^{-1} y = 2 \langle x, y \rangle_{G^{-1}}$$",
        "weighted",
        {"_{G^{-1}}": "_{G}"},
    ),
    "constants beside a norm": (
        r"Assume $\|x\| \le \delta$. $$C_1 L \|x\| \le C_1 L \delta$$",
        "as a factor",
        {"Assume": "Let $L$ be negative. Assume"},
    ),
    "ratios under a logarithm": (
        r"$$\sum_{t=1}^T \log \frac{W_{t+1}}{W_t} = \log \frac{W_{T+1}}{W_1}$$",
        "under a logarithm",
        {"W_1": "W_2"},
    ),
    "a term that a remainder takes up": (
        r"$$1 + \epsilon a + \epsilon^2 b = 1 + \epsilon a + O(\epsilon^2)$$",
        "as small",
        {"O(": "o(", r"\epsilon^2 b": r"\epsilon b", r"^2 b": r"^2 \log \epsilon"},
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_a_row_follows_and_its_false_twins_do_not(name):
    text, words, slips = ROWS[name]
    verdict = verdict_of(text)
    assert verdict.certificate is None
    assert words in " ".join(verdict.follows_from)
    for piece, slip in slips.items():
        assert piece in text
        assert not is_confirmed(text.replace(piece, slip)), slip


@pytest.mark.parametrize(
    "row",
    [
        r"\ln \frac{a}{b} (b + 1) = (b + 1) \ln \frac{a}{b}",
        r"\left(K \over r\right)^2 = {K^2 \over r^2}",
        r"\sum_i \sum_j M_{ji} M_{ji} = \sum_{ij} M_{ji}^2",
        r"\mathrm{(1 + \Delta)} - 1 = \Delta",
        r"\mathbb{E}[|X + Y|] \le \mathbb{E}[|X|] + \mathbb{E}[|Y|]",
    ],
)
def test_a_row_is_read_as_it_is_printed(row):
    assert verdict_of(f"$${row}$$").certificate


@pytest.mark.parametrize("second", ["c = (x-1)^2", "c &= (x-1)^2"])
def test_a_row_goes_on_from_the_column_that_it_stands_in(second):
    text = align(f"a &= (x+1)^2 & {second}", "&= x^2 + 2x + 1")
    assert check_text(text).steps[1].verdict.certificate
    assert not any(step.verdict.certificate for step in check_text(text.replace("+ 2x", "- 2x")).steps)


@pytest.mark.parametrize("claim", ["R = 2B", r"R \le 2B"])
def test_a_theorem_in_raw_latex_within_markdown_is_no_premise_of_its_proof(claim):
    theorem = rf"\begin{{theorem}} Let $B > 0$. Then $${claim}.$$ \end{{theorem}}"
    proof = rf"\begin{{proof}} Clearly $$1 + {claim} + 1$$ \end{{proof}}"
    assert not is_confirmed(f"{theorem}\n{proof}")
    assert is_confirmed(f"We have $${claim}.$$ Clearly $$1 + {claim} + 1$$")


def test_a_named_inequality_is_no_premise_of_its_own_proof():
    row = r"$$\mathbb{E}_{h \sim Q}[f(h)] - \mathrm{KL}(Q \| P) \le \log \mathbb{E}_{h \sim P}[e^{f(h)}]$$"
    claim = r"$$\mathbb{E}_{h \sim Q}[f(h)] \le \mathrm{KL}(Q \| P) + \log \mathbb{E}_{h \sim P}[e^{f(h)}]$$"
    assert is_confirmed(row)
    steps = check_text(f"**Lemma 1.** We have {claim}\n\n**Proof.** Clearly {row}").steps
    assert not any("Donsker" in name for step in steps for name in step.verdict.follows_from)


@pytest.mark.parametrize(("words", "is_given"), [("is an eigenvector", True), ("is a valid identity", False)])
def test_an_equation_after_show_that_is_given_only_if_it_names_the_subject(words, is_given):
    assert is_confirmed(rf"Show that $u = a + b$ {words}. Now $$2 a + 2 b = 2 u$$") == is_given


def test_a_bound_on_another_expression_leaves_the_first_in_force():
    text = r"Assume $\|x\| \le R$. Suppose also that $\|x - y\| \le D$. $$\|y\| \le R + D$$"
    assert is_confirmed(text)
    assert not is_confirmed(text.replace("also", "instead"))


@pytest.mark.parametrize("words", ["be the Fisher information", "be the indicator of a choice"])
def test_a_letter_that_the_text_explains_is_no_identity(words):
    assert not is_confirmed(rf"Let $I_n$ {words}. $$I_n^2 = I_n$$")
    assert is_confirmed(r"Let $I_n$ be the identity. $$I_n^2 = I_n$$")


@pytest.mark.parametrize("name", ["R", "R^2"])
def test_the_converse_in_a_theorem_is_no_premise_of_its_proof(name):
    theorem = rf"**Theorem.** We have $$F = 2 {name} + c$$ and vice versa $${name} = F - c.$$"
    assert not is_confirmed(rf"{theorem}" + "\n\n" + rf"**Proof.** Clearly $$3 {name} + 3 c = 3 F$$")


def test_an_equation_on_other_letters_does_not_excuse_a_step():
    rows = align(r"y &= \log \frac{1}{1 + c^2}", r"&= -\log \log (3 + c^2)")
    text = r"Let $A \in \mathbb{R}^{d \times d}$ be symmetric, and $$z = \operatorname{tr} A \label{eq:z}$$"
    assert verdict_of(rf"{text} By \eqref{{eq:z}}, {rows}").code == "unexplained-step"


@pytest.mark.parametrize(("title", "is_given"), [("H_0", True), ("C_1", False)])
def test_a_titled_part_of_a_theorem_is_given_only_if_it_is_a_tested_hypothesis(title, is_given):
    theorem = rf"**Theorem.** Let $B > 0$. Then $${title}: \; R = 2B \label{{eq:a}}$$"
    assert is_confirmed(theorem + "\n\n" + r"**Proof.** By \eqref{eq:a}, $$R + 1 = 2B + 1$$") == is_given


def test_the_logarithm_of_one_over_a_bracket_is_not_taken_for_zero():
    assert not is_confirmed(r"Let $\epsilon = \log 1/(2\delta)$. Then $$a + 3\epsilon = a + \epsilon$$")
