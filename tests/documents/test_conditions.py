"""Words, connectives and statements round a row neither give a false proof nor allow a false alarm."""

import pytest

from symbound.documents import check_document

GIVEN = [
    r"a, b, c, w, x, y, z \in \mathbb{R}",
    r"u_i, v_i \in \mathbb{R}",
    r"n \in \mathbb{N}",
    r"A, B \in \mathbb{R}^{d \times d}",
]
HOLDS, ALARMS = {"proved", "conditional"}, {"refuted", "malformed"}
NOISE = r"\xi \sim \mathcal{N}(0, 1)"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")

    def run(text, *given):
        is_whole = r"\[" in text or r"\begin" in text
        (tmp_path / "paper.tex").write_text(text if is_whole else rf"\[ {text} \]")
        return check_document(tmp_path / "paper.tex", [*GIVEN, *given]).steps

    return run


def statuses(steps):
    return [step.verdict.status for step in steps]


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } u_i > 0 \text{ for some } i",
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } u_i > 0",
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } u_i > 0, \quad i = 2, \dots, n",
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } \exists i: u_i > 0",
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } u_i > 0 \text{ for all } i > 1",
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } u_i > 0 \text{ for all odd } i",
        r"u_i > 0 \implies u_j > 0",
        r"u_i > 0 \implies u_{i+1} > 0",
        r"u_i > 0 \implies u_1 > 0",
        r"u_i > u_j \implies u_i > 0",
        r"u_i = u_j \quad \text{for } i \neq j",
        r"x > 0 \quad \text{if not } x > 0",
        r"x > 0 \quad \text{if } \text{not } x > 0",
        r"x > 0 \quad \text{if } \neg x > 0",
        r"x > 0 \quad \text{if it is false that } x > 0",
        r"x > 0 \quad \text{if } x > 0 \text{ fails}",
        r"x > 0 \quad \text{for some } x > 0",
        r"|x| = x \quad \text{if } x > 0 \text{ or } y > 0",
        r"|x| = x \quad \text{if } x > 0 \lor y > 0",
        r"|x| = x \quad \text{if } x > 0 \vee y > 0",
        r"|x| = x \quad \text{if } x > 0, \text{ or } y > 0",
        r"|x| = x \quad \text{if either } x > 0 \text{ or } y > 0",
        r"x > 0 \text{ or } y > 0 \implies |y| = y",
        r"|x| = -x \text{ if } x > 0, \quad |x| = x \text{ if } x < 0",
        r"x > 1 \text{ if } x > 0, \text{ so } x > 2",
        r"x^2 = 1 \not\Rightarrow x^2 = 1",
        r"\text{not } x = x",
        r"\begin{align} |x| &= -x && \text{if } x > 0 \\ &= 2x && \text{if } x < 0 \end{align}",
        r"\begin{align} x &= 0 && \text{if } x \geq 0 \\ &= x \end{align}",
        r"a > 0 \implies |a| = 2a, \quad a < 0 \implies |a| = a",
    ],
)
def test_a_condition_that_is_not_understood_proves_nothing(check, text):
    assert statuses(steps := check(text)) and not HOLDS & set(statuses(steps))


@pytest.mark.parametrize(
    "text",
    [
        r"\[ h(x) = x, \quad x > 0 \] \[ h(-5) = -5 \]",
        r"\[ h(x) = x, \quad 0 < x < 1 \] \[ h(-5) = -5 \]",
        r"\[ h(x) = x, \quad x \in [0, 1] \] \[ h(5) = 5 \]",
        r"\[ e_i = u_i, \quad i = 2, \dots, n \] \[ e_1 = u_1 \]",
        r"\[ m = a, \quad a \geq 0 \\ m = -a, \quad a < 0 \] \[ m - a = 0 \]",
        r"For $x > 0$, \[ h(x) = x \] For $x \leq 0$, \[ h(x) = 2x \] \[ h(-5) = -5 \]",
    ],
)
def test_a_formula_for_some_values_is_no_definition(check, text):
    assert statuses(check(text))[-1] not in HOLDS | ALARMS


def test_one_member_is_not_all_where_a_hypothesis_links_them(check):
    assert statuses(check(r"u_i \geq 0 \implies u_i = 0", r"\sum_{j=1}^n u_j = 0"))[-1] == "open"


@pytest.mark.parametrize(
    "text",
    [
        r"a^2 \leq a, \quad a \in [0,1]",
        r"a^2 \leq a \quad (a \in [0,1])",
        r"a^2 \leq a, \quad a \in S",
        r"a^2 \leq a \quad \forall a \in S",
        r"a^2 = a, \quad a \in \{0, 1\}",
        r"a^2 = a, \quad a = 0, 1",
        r"a x = x, \quad a = 1",
        r"a > 0, \quad |a| = a",
        r"\forall a \in [0,1], \quad a^2 \leq a",
        r"\forall a > 0, \; |a| = a",
        r"\exists a > 0, \; a^2 = 4",
        r"\exists a \text{ such that } a^2 = 4",
        r"a^2 = 4 \quad \text{for some } a",
        r"For all $a \in [0,1]$, \[ a^2 \leq a \]",
        r"For $a \in S$, \[ a^2 \leq a \]",
        r"Let $a \in \mathbb{R}_+$. Then \[ |a| = a \]",
        r"On the interval $0 < a < 1$, \[ a^2 < a \]",
        r"For $a \neq 0$, \[ a^2 > 0 \]",
        r"\[ |x| = x \] unless $x < 0$.",
        r"\[ x^2 = 4 \] for some $x$.",
        r"\[ x^2 = 4 \] has two solutions.",
        r"\[ AB = BA \] does not hold in general.",
        r"\[ AB = BA \] if the matrices commute.",
        r"It is not true that \[ AB = BA \]",
        r"There exists an $x$ such that \[ x^2 = 4 \]",
        r"If $A$ is symmetric, then \[ A^\top B = A B \]",
        r"|x| = x \quad \text{unless } x < 0",
        r"|x| = x \quad \text{only if } x \geq 0",
        r"|x| = x \quad \text{except for } x < 0",
        r"|x| = x \quad \text{if } x > 0 \text{ or } x = 0",
        r"|x| = x \quad \text{for positive } x",
        r"|x| = x \quad \text{falls } x > 0",
        r"|x| = x \quad \text{since } x > 0",
        r"A^\top B = A B \quad (A \text{ symmetric})",
        r"A^\top B = A B, \quad A \text{ symmetric}",
        r"e^x = 1 + x \quad \text{to first order}",
        r"e^x = 1 + x \quad \text{(dropping small terms)}",
        r"a^2 = 1 \not\Rightarrow a = 1",
        r"a^2 = 1 \nRightarrow a = 1",
        r"a^2 = 1 \;\not\!\!\implies a = 1",
        r"a^2 = 1 \implies a = 1 \text{ or } a = -1",
        r"a > 0 \rightarrow |a| = a",
        r"P \implies a = b",
        r"The constraint is \[ x^2 \leq 1 \]",
        r"\[ \frac{d}{dx} (x - a)^2 = 2 (x - a) = 0 \] \[ x = a \]",
        r"\begin{align} 2 (a - b) &= 2a - \\ &- 2b \end{align}",
        r"If $a > 0$, $x > 1$, $y > 1$, $z > 1$ and $w > 1$, \[ b = b \] Indeed, \[ c = c \] and \[ |a| = a \]",
        r"|a| \overset{a > 0}{=} a",
        r"a^2 \stackrel{\text{a.s.}}{\leq} a",
        r"|a| = a \tag{for $a > 0$}",
        r"A^\top B = A B \quad \text{by symmetry of } A",
        r"\begin{align} |a| &= a, & a &\geq 0, \\ |a| &= -a, & a &< 0 \end{align}",
        r"\begin{align} (a + b)^2 &= (b + a)^2 \\ \intertext{and, if $a = 0$,} &= b^2 \end{align}",
        r"For $x > 0$, \[ h(x) = x \] For $x \leq 0$, \[ h(x) = 2x \]",
        r"Without loss of generality \[ a \geq b \]",
        r"It suffices to choose \[ a \leq 1 \]",
        r"u_i^2 \leq \sum_{j=1}^n u_j^2, \quad i = 1, \dots, n",
        r"a^2 \geq a, \quad a = 1, 2, \dots",
        r"\begin{align} |x| &= \sqrt{x^2} \\ &= x \\ &= 2x - x \quad \text{for positive } x \end{align}",
        r"\begin{gather} |x| = x \\ \text{if the number is positive} \end{gather}",
        r"\begin{gather} a^2 \leq a \\ \forall a \in [0, 1] \end{gather}",
    ],
)
def test_no_condition_is_dropped_for_an_alarm(check, text):
    assert statuses(steps := check(text)) and not ALARMS & set(statuses(steps))


@pytest.mark.parametrize(
    "text",
    [
        r"|a| = a \quad \forall a \in \mathbb{R}_+",
        r"|a| = a \quad \text{for all } a \in [0, 1]",
        r"\forall a > 0: \; |a| = a",
        r"\text{if } a > 0 \text{ then } |a| = a",
        r"a^2 = b^2 \impliedby a = b",
        r"a > 0, b > 0 \implies ab > 0",
        r"0 < a < 1 \implies a > -1",
        r"a = b = c \implies a = c",
        r"ab > 0 \text{ if } a > 0 \text{ and } b > 0",
        r"u_i > 0 \implies u_i^3 > 0",
        r"\sum_{j=1}^n u_j > 0 \quad \text{if } u_i > 0 \text{ for all } i",
        r"\begin{align} |x| + x &= x + x && \text{if } x > 0 \\ &= 2x \end{align}",
        r"e_i = u_i - v_i, \quad i = 1, \dots, n \\ e_i + v_i = u_i",
        r"M = A + B \quad \text{(the total)} \\ M - B = A",
        r"f(x) = x^2 \quad \text{for all } x \in \mathbb{R} \\ f(2) = 4",
    ],
)
def test_the_plain_forms_are_understood(check, text):
    assert set(statuses(check(text))) == {"assumed", "proved"}


@pytest.mark.parametrize(
    "text",
    [
        r"(a + b)^2 = a^2 + b^2 \quad \forall a, b",
        r"(a + b)^2 = a^2 + b^2 \quad \text{for all } a, b \in \mathbb{R}",
        r"(a + b)^2 = a^2 + b^2 \quad \forall a \in [0, 1]",
        r"(a + b)^2 = a^2 + b^2, \quad a \in [0, 1]",
        r"(a + b)^2 = a^2 + b^2 \quad \text{(expanding the square)}",
        r"(a + b)^2 = a^2 + b^2 \quad \text{by Lemma 2}",
        r"(a + b)^2 = a^2 + b^2 \quad \text{(Newton)}",
        r"(a + b)^2 = a^2 + b^2 \quad \text{since } a > 0",
        r"(a + b)^2 = a^2 + b^2 \hfill (2)",
        r"(u_i + v_i)^2 = u_i^2 + v_i^2, \quad i = 1, \dots, n",
        r"For all $a \in \mathbb{R}$, \[ a^2 \leq a \]",
        r"For all $a \in [0, 1]$, \[ a^2 \geq a \]",
        r"We show that $AB = BA$: \[ AB = BA \]",
        r"(a + b)^2 \overset{\text{(a)}}{=} a^2 + b^2 \tag{Lemma 2}",
        r"\begin{align} a^2 &= a a \\ \intertext{and, as $b > 0$,} &= a b \end{align}",
        r"a = b \impliedby a^2 = b^2",
    ],
)
def test_what_is_understood_hides_no_slip(check, text):
    assert "refuted" in statuses(check(text))


SQUARE = r"\[ \frac{\partial}{\partial w} (z - y)^2 = 0 \]"


@pytest.mark.parametrize(
    "text",
    [
        rf"Let $z = w x$. Then {SQUARE}",
        rf"The output is $z = w x$, and so {SQUARE}",
        rf"Thus $z = w x$. \section{{Later}} {SQUARE}",
        rf"{SQUARE} where $z = w x$.",
        rf"\[ z = w x \] {SQUARE}",
        rf"Let $z = z(w)$. Then {SQUARE}",
        rf"Let $z = 2c$ and $c = w x$. Then {SQUARE}",
        rf"Let $m = w x$ and $z = m + 1$. Then {SQUARE}",
        rf"Assume that $z + w = c$. Then {SQUARE}",
        rf"\[ \frac{{dz}}{{dw}} = x \] {SQUARE}",
        r"\frac{\partial}{\partial w} (z - y)^2 = 0, \quad z = w x",
        r"Let $z = w x$. Then \[ \frac{\partial}{\partial z} (w x) = 0 \]",
        r"Let $z = w x$. Then \[ \int_0^1 z \, dw = z \]",
        r"Let $z = u_i^2$. Then \[ \sum_{i=1}^n z = n z \]",
        r"Let $v_i = w u_i$. Then \[ \frac{\partial}{\partial w} \sum_{i=1}^n v_i^2 = 0 \]",
        r"Let $z = 2 \xi$. Then \[ \mathbb{E}[z^2] = z^2 \]",
        r"Let $z = w + c \xi$. Then \[ \frac{\partial}{\partial w} z^2 = 0 \]",
        r"\[ y \sim \mathcal{N}(0, 1) \] \[ \mathbb{E}[y^2] = 1 \]",
        r"\[ y \sim \mathcal{N}(0, 1) \] \[ \operatorname{Var}(y) = 0 \]",
        r"Draw $y \sim p$. Then \[ \mathbb{E}[y \xi^2] = y \]",
        r"Draw $x, y \sim p$ and let $z = 2y$. Then \[ \mathbb{E}[z] = z \]",
        r"\[ \operatorname{Var}(y) = 0 \] where $y \mid x \sim p$.",
        r"Draw $u_i \sim p$. Then \[ \mathbb{E}[u_i] = u_i \]",
        r"Assume that $\mathbb{E}[y] = 0$. Then \[ \operatorname{Var}(y) = 0 \]",
        r"Here $y$ and $x$ are independent Gaussians, both random. \[ \mathbb{E}[y] = y \]",
        r"For a random variable $y$, \[ \mathbb{E}[y] = y \]",
        r"Let $y$ be a random variable. Then \[ \operatorname{Var}(y) = 0 \]",
    ],
)
def test_a_letter_that_the_document_lets_move_is_not_held_fixed(check, text):
    assert set(statuses(check(text, NOISE))) - {"assumed"} == {"open"}


@pytest.mark.parametrize(
    "text",
    [
        r"Let $z = w x$. Then \[ \frac{\partial}{\partial w} (w x - y)^2 = 2 (w x - y) x \]",
        r"Let $z = w x$. Then \[ \frac{\partial}{\partial z} (z - y)^2 = 2 (z - y) \]",
        r"Let $z = \sum_{i=1}^n u_i$. Then \[ \sum_{i=1}^n (u_i - z) = \sum_{i=1}^n u_i - n z \]",
        r"Let $z = \arg\min_w (w x - y)^2$. Then \[ \frac{\partial}{\partial w} (w - z)^2 = 2 (w - z) \]",
        r"Let $\xi \sim p$ and $z = \mathbb{E}[\xi^2]$. Then \[ \mathbb{E}[z \xi^2] = z \]",
        r"Let $z = 2 c$. Then \[ \frac{\partial}{\partial w} (z w) = z \]",
        r"Thus $w = y / x$. \[ \frac{\partial}{\partial w} (w x - y) = x \]",
        r"Let $y \sim p$. Then \[ \mathbb{E}_{x \sim \mathcal{N}(0, 1)}[x^2 y] = y \]",
        rf"Let ${NOISE}$. Then \[ \mathbb{{E}}[(\xi + c)^2] = 1 + c^2 \]",
    ],
)
def test_other_letters_stay_fixed(check, text):
    assert statuses(check(text, NOISE))[-1] == "proved"


def test_the_suggested_hypothesis_settles_a_tie(check):
    text = r"Let $z = w x$. Then \[ \frac{\partial}{\partial w} (z - y)^2 = 2 (z - y) x \]"
    (step,) = check(text)
    assert statuses(check(text, *step.verdict.suggested_givens)) == ["proved"]


def test_the_data_of_a_model_stay_fixed_with_a_warning(check):
    gradient = r"\[ \frac{\partial}{\partial w} (y - w x)^2 = -2 x (y - w x) \]"
    (step,) = check("Let $y = w x + \\epsilon$.\n" + gradient)
    assert step.verdict.status == "proved"
    assert step.verdict.warnings == ("y is held fixed as data, though line 1 ties it to w",)


@pytest.mark.parametrize("space", [r"\hfill", "~~~~", r"\;\;\;\;", r"\quad", r"\ \ ", r"\hskip 2em", r"\hspace{1cm}"])
def test_wide_space_sets_off_a_tag_or_another_equation(check, space):
    for tag in ("2", "a", "ii", "*", "A.1"):
        (step,) = check(rf"(a + b)^2 = a^2 + 2ab + b^2 {space} ({tag})")
        assert (step.verdict.status, step.equation) == ("proved", tag)
    assert statuses(check(rf"a + a = 2a {space} b + b = 2b")) == ["proved", "proved"]
    assert not ALARMS & set(statuses(check(rf"a + a = 2a {space} -b - b = -2b")))
    assert statuses(check(rf"2 a = 2 \cdot {space} (a)")) == ["proved"]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\t{a} {\def\t{b}} \[ \t = a \]",
        r"\def\t{a} \begingroup \renewcommand{\t}{b} \endgroup \[ \t = a \]",
        r"\def\t{a} $\def\t{b}$ \[ \t = a \]",
        r"\def\t{a} \[ {\def\t{b}} \t = a \]",
        r"\def\s{a} \edef\t{\s} \def\s{b} \[ \t = a \]",
        r"\def\t{b} {\gdef\t{a}} \[ \t = a \]",
        r"\def\t{b} {\global\def\t{a}} \[ \t = a \]",
        r"\def\t{b} \AtBeginDocument{\def\t{a}} \[ \t = a \]",
        r"\ifthenelse{\boolean{long}}{}{\def\t{a}} \[ \t = a \]",
        r"{\def\alpha{b}} \[ \frac{\partial}{\partial b} (\alpha b + a) = \alpha \]",
    ],
)
def test_a_macro_ends_with_its_group(check, text):
    assert statuses(check(text)) == ["proved"]


@pytest.mark.parametrize("words", ["(" + "A" * 200 + " b c)", "Aa " * 2000 + "b c", "for all " + "a," * 2000 + ">"])
def test_a_long_remark_is_weighed(check, words):
    assert statuses(check(rf"a = b \quad \text{{{words}}}")) == ["open"]
