"""Words that change what a formula means. They withhold a verdict, and only where they bear on it."""

import pytest

from symbound.documents import check_document, check_text

GIVEN = [r"A, B \in \mathbb{R}^{d \times d}", r"v, w \in \mathbb{R}^d", r"a, b \in \mathbb{R}", "x, y > 0"]
NATURAL = r"$$\frac{d}{dx} \log x = \frac1x$$"


def last(text, given=GIVEN):
    return check_text(text, given).steps[-1].verdict


@pytest.mark.parametrize(
    "words",
    [
        "All logarithms are base 2.",
        "Logarithms are to the base 10.",
        r"We write $\log$ for $\log_2$ and $\ln$ for the natural logarithm.",
        r"We abbreviate $\log_2$ as $\log$.",
        r"We use $\log x := \log_2 x$ throughout.",
        r"Here $\log$ denotes the binary logarithm.",
        "The base of all logarithms in this paper is taken to be $10$.",
        "We take logarithms. The base is always 2.",
        "Logarithms are to base $b$.",
        "Logarithms are in an arbitrary but fixed base.",
        "Entropy is measured in bits.",
        "Information is in bits (not nats).",
        "As in Figure 2, the logarithm is to base 2.",
    ],
)
def test_another_base_withholds_what_holds_for_one_base_only(words):
    assert last(f"{words} {NATURAL}").status == last(f"{NATURAL} {words}").status == "open"


@pytest.mark.parametrize(
    "words",
    [
        "Logarithms are base $e$.",
        pytest.param(f"Logarithms are base {'7' * 500}.", id="no base"),
        r"Here $\log$ is the natural logarithm and $\log_2$ the base-2 logarithm.",
        r"We write $\log_2$ for the binary logarithm.",
        "The loss is on a log scale with base 10.",
        "Figure 2 shows the base 10 logarithm of the loss.",
        "Memory is measured in bits.",
        "We report the log-likelihood in bits per dimension.",
        "The log loss of the base 12-layer model is lower.",
        "The log density of a flow with base $q$ is easy.",
        "We report the log loss of BERT-base 12 times, with weights in 8 bits.",
        r"This needs $\log n$ steps and $\log_2 n$ bits.",
    ],
)
def test_other_talk_of_bases_changes_nothing(words):
    assert last(f"{words} {NATURAL}").status == "proved"


@pytest.mark.parametrize(
    ("text", "status", "once_given"),
    [
        (r"$$\log 8 = 3$$", "open", "proved"),
        (r"Let $$h(x) := \log x$$ Then $$h(8) = 3$$", "open", "proved"),
        (NATURAL, "open", "refuted"),
        (r"$$\log(xy) = \log x + \log y$$", "proved", "proved"),
        (r"$$\frac{d}{dx} \ln x = \frac1x$$", "proved", "proved"),
        (r"$$\log(x + y) = \log x + \log y$$", "refuted", "refuted"),
    ],
)
def test_the_suggested_base_settles_a_step(text, status, once_given):
    verdict = last(f"Logs are base 2. {text}")
    assert verdict.status == status
    assert last(f"Logs are base 2. {text}", [*GIVEN, *verdict.suggested_givens]).status == once_given


def test_a_base_in_a_footnote_of_a_latex_file(tmp_path):
    path = tmp_path / "paper.tex"
    path.write_text(r"So\footnote{Logarithms are to \emph{base}~$2$.} \[ \log e^x = x \] % base 10" + "\n")
    assert check_document(path, GIVEN).steps[0].verdict.suggested_givens == (r"\log = \log_{2}",)
    assert check_document(path, [*GIVEN, r"\log = \ln"]).steps[0].verdict.status == "proved"


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        (r"Let $\|\cdot\|$ be an arbitrary norm.", r"\|w\|^2 = w^T w"),
        (r"We write $\|w\|$ for the sup norm.", r"\|w\|_2 = \|w\|"),
        (r"Define $$\|w\|^2 := w^T A w$$", r"\|w\|^2 \geq 0"),
        (r"Define $\langle v, w \rangle := v^T A w$.", r"\langle v, w \rangle = \langle w, v \rangle"),
        (r"Here $\exp$ is applied elementwise.", r"\exp(A) \exp(-A) = I"),
        ("The square is taken entrywise.", "A^2 = AA"),
        ("Let $|A|$ denote the entrywise absolute value.", "|AB| = |A||B|"),
        ("Here $*$ denotes the Hadamard product.", "A * I = A"),
        ("Let $I$ be the Fisher information.", "I w = w"),
        ("Let $i$ be the imaginary unit.", "|e^{ix}| = e^{ix}"),
        ("Let $b$ be a function of $a$.", r"\frac{d}{da} (ab) = b"),
        ("Let $b(a)$ be the bias.", r"\int_0^1 b da = b"),
        ("Let $A^l$ denote the weights of layer $l$.", "A^1 A^2 = A^2 A^1"),
        ("Let $y$ be the activation function.", "y(a + b) = y(a + 0) + y(b + 0)"),
        ("We use the Einstein summation convention.", "(p_i q_i)^2 = p_i^2 q_i^2"),
        ("Suppose $y > x$.", r"\int_0^1 y dx = y"),
        ("Let $p, q$ be matrices.", "pq = qp"),
        (r"Let $p, q \in \mathbb{R}^3$.", r"p \times q = q \times p"),
        (r"Let $z \in \mathbb{C}$.", "|z|^2 = z^2"),
        (r"Let $z \in \mathbb{C}$. Take the scalar $z$.", r"z^2 \geq 0"),
        ("Let $z$ be a complex vector.", r"z^T z \geq 0"),
        ("Take two matrices $p$ and $q$.", "pq = qp"),
        (r"Let $p$ and $q$ be $n \times n$ symmetric matrices.", "pq = qp"),
        (r"Let $p \succeq 0$ and $q \succeq 0$.", "pq = qp"),
        (r"Let $p, q \in \mathrm{SO}(3)$.", "pq = qp"),
        (r"Let $p_i, q_i \in \mathbb{R}^{m \times m}$.", r"\sum_{i=1}^n p_i q_i = \sum_{i=1}^n q_i p_i"),
        (r"Let $p_1, \dots, p_n \in \mathbb{R}^{m \times m}$.", "p_1 p_2 = p_2 p_1"),
        (r"Let $I$ be the $n \times n$ identity.", r"\tr(I) = d"),
        (r"Let $\|\cdot\|$ denote the 1-norm.", r"\|w\|^2 = w^T w"),
        (r"Let $\|w\| = \sqrt{w^T A w}$.", r"\|w\|^2 = w^T w"),
        (r"Let $\|\cdot\|$ be any norm.", r"\|w\| \leq 1 \implies w^T w \leq 1"),
        (r"Here $\succeq$ denotes the entrywise order.", r"A^T A \succeq 0"),
        (r"Here $\cdot$ denotes the Hadamard product.", r"A \cdot I = A"),
        ("All logarithms and exponentials are base 2.", r"\exp(a) \geq 1 + a"),
        ("Logarithms are base 2.", r"\mathrm{KL}(N(a, 1) \| N(b, 1)) = (a - b)^2 / 2"),
        (r"$N(\mu, \sigma)$ has standard deviation $\sigma$.", r"E_{z \sim N(0, x)}[z^2] = x"),
        ("Here $b$, which depends smoothly on the input $a$, is the bias.", r"\frac{d}{da} (ab) = b"),
        ("Both $b$ and $x$ are functions of $a$.", r"\frac{d}{da} (ab) = b"),
        (r"Suppose $y \in [0, x]$.", r"\int_0^1 y dx = y"),
        ("Suppose $y > x$.", r"E_{x \sim N(0, 1)}[y] = y"),
    ],
)
def test_words_withhold_a_proof_of_another_claim(words, formula):
    assert last(f"Then $${formula}$$").status == "proved"
    assert last(f"{words} Then $${formula}$$").status == "open"


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        (r"Here $\|\cdot\|$ is the Euclidean norm of a vector and the spectral norm of a matrix.", r"\|w\|^2 = w^T w"),
        (r"Let $\|w\|^2 := w^\top w$.", r"\|w\|^2 = w^T w"),
        (r"Let $\|\cdot\|$ be any norm.", r"\|w\|_2^2 = w^T w"),
        (r"Here $I$ is the $d \times d$ identity, and $a I$ is the ridge term.", "I w = w"),
        ("The sigmoid is applied elementwise.", "A^2 = AA"),
        ("Note that $b$ does not depend on $a$.", r"\frac{d}{da} (ab) = b"),
        ("Suppose $0 < x < y$.", r"\int_0^y y dx = y^2"),
        (r"Let $p, q \in \mathbb{R}^d$.", "2(p + q) = 2q + 2p"),
        (r"Let $(p, q) \in \mathbb{R}^2$.", "pq = qp"),
        ("Here $p$ is the complexity and $q$ is the matrix rank.", r"p^2 + q^2 \geq 0"),
        ("The number of support vectors $p$ is small.", r"p^2 \geq 0"),
        ("Let $p > 0$ and $q$ be a vector.", r"p^2 \geq 0"),
        (r"Let $p \in \mathbb{R}^d$. Now take any scalar $p$.", r"p^2 \geq 0"),
        ("Let $I$ be the identity matrix.", r"\tr(I) = d"),
        (r"Let $\|A\| := \sup_u \|Au\|$.", r"\|w\|^2 = w^T w"),
        ("The square root is taken elementwise.", "A^2 = AA"),
        ("All activation functions are applied elementwise.", "A^2 = AA"),
        ("Here $I$ is the mutual information.", "I w = w"),
        ("The feature vectors are the rows of $A$.", "v^T w = w^T v"),
        ("We sample with replacement, so repeated indices occur.", "(p_i q_i)^2 = p_i^2 q_i^2"),
        ("The gradient with respect to $b$ depends on $a$.", r"\frac{d}{da} (ab) = b"),
        (r"For $a \leq t \leq b$ it is smooth.", r"\int_0^1 (a + 2tb) dt = a + b"),
        (r"For $t \geq x$ it is small.", r"\int_0^\infty e^{-xt} dt = 1/x"),
        ("If $z > a$ we reject.", r"E_{z \sim N(0, 1)}[az^2] = a"),
    ],
)
def test_words_that_leave_a_claim_as_it_is(words, formula):
    assert last(f"{words} Then $${formula}$$").status == "proved"


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        ("Dropping terms that do not depend on $w$, we get", r"\|w - v\|^2 = w^T w - 2 v^T w"),
        ("Up to an additive constant,", r"\|w - v\|^2 = w^T w - 2 v^T w"),
        ("To first order in $a$,", "(1 + a)^2 = 1 + 2a"),
        ("Since $A$ is symmetric,", r"\nabla_w w^T A w = 2 A w"),
        ("Let $v$ be a unit vector. Then", "(v v^T)^2 = v v^T"),
        ("By the induction hypothesis,", r"a \leq b"),
        ("The matrix $A$ is symmetric, so", "v^T A w = w^T A v"),
        ("A common mistake is to write", "AB = BA"),
        ("For $d = 1$,", "AB = BA"),
        ("In one dimension,", "AB = BA"),
        ("We use the numerator layout. Then", r"\frac{\partial}{\partial A} \tr(AB) = B"),
    ],
)
def test_words_withhold_an_alarm(words, formula):
    assert last(f"Then $${formula}$$").status == "refuted"
    assert last(f"{words} $${formula}$$").status == "open"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (r"Gradient descent performs $$w = w - a v$$", "open"),
        (r"$$2\frac12 = \frac52$$", "open"),
        (r"$$a = 2\frac12 \implies a^2 = 1$$", "open"),
        ("Let $f(a) = a$ if $a > 0$ and $0$ otherwise. Then $$f(-1) = -1$$", "open"),
        ("Let $z = a$ with probability $x$. Then $$z^2 = a^2$$", "open"),
        (r"$$L = a^2$$ We redefine $$L = a^3$$ so $$\frac{dL}{da} = 2a$$", "refuted"),
        (r"$$(a - b)^2 \leq x (a^2 + b^2)$$ for a universal constant $x$.", "open"),
        ("Let $A$ be symmetric. Then $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("Let $L(a)$ be the loss, $$L(a) = a^2$$ Then $$L(2a) = 2 L(a)$$", "refuted"),
        ("$$w^1 - w^0 = -a v$$", "open"),
        ("For $t > 0$ the vector $u$ gives $$h(t) = t$$ For $t < 0$ it is $$h(t) = 0$$ So $$h(-1) = -1$$", "open"),
        ("Let $$h(a) := a^2$$ for all $a$ unless stated otherwise. Then $$h(2) = 4$$", "proved"),
        ("For naive Bayes, $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("The mistake bound follows from $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("In the one-dimensional case, $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("With a first-order method, $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("Absorbing the bias into $w$, $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("Assume a binary classification task. Then $$(a + b)^2 = a^2 + b^2$$", "refuted"),
        ("Let $A$ be symmetric. Then $$v^T w = 2 w^T v$$", "refuted"),
        (r"Dropping the last term, $$a^2 + b^2 \leq a^2$$", "refuted"),
        ("By symmetry of the inner product, $$v^T w = 2 w^T v$$", "refuted"),
    ],
)
def test_a_passage(text, status):
    assert last(text).status == status


@pytest.mark.parametrize(("norm", "status"), [(r"\|w\|", "open"), (r"\|w\|_2", "proved")])
def test_a_changed_sign_counts_in_the_hypotheses_that_a_proof_uses(norm, status):
    assert last(r"Let $\|\cdot\|$ be any norm. Then $$w^T w \leq 1$$", [*GIVEN, rf"{norm} \leq 1"]).status == status


def test_a_long_list_of_letters_is_read():
    assert last("for all " + "$a$ " * 28 + "and so $b$ is. $$a = a$$").status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $p$ and $q$ be \emph{symmetric} matrices. \[ pq = qp \]",
        r"Here $v$ \emph{depends} on $w$. \[ \nabla_w (v^\top w) = v \]",
    ],
)
def test_markup_does_not_hide_words_on_a_letter(tmp_path, text):
    path = tmp_path / "paper.tex"
    path.write_text(text)
    assert check_document(path, GIVEN).steps[0].verdict.status == "open"
