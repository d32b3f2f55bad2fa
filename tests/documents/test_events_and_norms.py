"""The steps of concentration and regret bounds. Each row is confirmed, and none of its false twins is."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text

P, HOEFFDING = r"\mathbb{P}", "By Hoeffding's inequality, "
AVERAGE = r"\frac1n \sum_{i=1}^n X_i"

# The text, and the changes that make it false. The kernel proves these from their reading alone.
READ = {
    rf"$${P}(X > a \text{{ or }} Y > b) \le {P}(X > a) + {P}(Y > b)$$": {r"\le": "=", rf"+ {P}(Y > b)": ""},
    rf"$${P}(X > a \vee Y > b) \ge {P}(X > a)$$": {r"\vee": r"\wedge"},
    rf"$${P}(X > a \text{{ and }} Y > b) \le {P}(X > a)$$": {"and": "or"},
    rf"$${P}(\neg E) = 1 - {P}(E)$$": {"1 - ": ""},
    rf"$${P}(\cup_{{j=1}}^K X_j > a) \le \sum_{{j=1}}^K {P}(X_j > a)$$": {r"\le": "="},
    r"$$\mathbb{1}\{A_t = a, \mathcal{E}_t\} \le \mathbb{1}\{A_t = a\}$$": {r"\le": "="},
    r"$$\mathbb{I}\{E\} x^2 \le x^2$$": {r"\le": "="},
    rf"$$\mathbb{{E}}[\mathbb{{1}}\{{I_n = i\}}] = {P}(I_n = i)$$": {"(I_n = i)": r"(I_n \ne i)"},
    r"$$r^{\alpha \wedge 1} r^{\alpha \vee 1} = r^{\alpha + 1}$$": {r"\vee": r"\wedge"},
    r"$$\sum_{i \in A \atop i \le m} 2 a_i = 2 \sum_{i \in A \atop i \le m} a_i$$": {
        r"2 \sum_{i \in A \atop i \le m}": r"2 \sum_{i \in A \atop i \ge m}"
    },
    r"$$\mu_{\bar\jmath} + \Phi_{\tt u} = \Phi_{\mathtt{u}} + \mu_{\bar j}$$": {r"\bar j}": r"\bar i}"},
}

# The text, words of what it follows from, and the changes that make it false.
FOLLOWING = [
    (
        HOEFFDING + rf"$${P}(|{AVERAGE} - \mu| \ge \epsilon) \le 2 e^{{-2 n \epsilon^2}}$$",
        "Hoeffding",
        {"2 e": "e", "-2 n": "-4 n", "- \\mu": "+ \\mu", "By": r"Let $X_i \in [-1, 1]$. By", HOEFFDING: ""},
    ),
    (
        HOEFFDING + rf"$${P}(\hat\mu_{{i,s}} + \sqrt{{\frac{{2 \ln t}}{{s}}}} \le \mu_i) \le t^{{-4}}$$",
        "Hoeffding",
        {"-4": "-5", r"+ \sqrt": r"- \sqrt", r"\le \mu": r"\ge \mu"},
    ),
    (r"By Pinsker's inequality, $$\mathrm{kl}(p \| q) \ge 2 (p - q)^2$$", "Pinsker", {"2 (": "3 (", "p - q": "p + q"}),
    (r"By Pinsker's inequality, $$\|P - Q\|_1^2 \le 2 \mathrm{KL}(P \| Q)$$", "Pinsker", {r"2 \math": r"\math"}),
    (
        rf"$${P}(X \ge t) = {P}(e^{{\lambda X}} \ge e^{{\lambda t}})$$",
        "positive rate",
        {r"\lambda t": r"2 \lambda t", "$$" + P: r"Let $\lambda < 0$. $$" + P},
    ),
    (
        rf"$${P}(X \ge t) \le e^{{-\lambda t}} \mathbb{{E}}[e^{{\lambda X}}]$$",
        "positive rate",
        {r"X \ge t": r"X \le t", "$$" + P: r"Let $\lambda \in \mathbb{R}$. $$" + P},
    ),
    (
        rf"$${P}(\sup_{{h \in H}} g(h) > a) \le \sum_{{h \in H}} {P}(g(h) > a)$$",
        "supremum",
        {"(g(h) > a)": "(g(h) > 2 a)", r"\le": "="},
    ),
    (rf"$$\mathbb{{E}}[X] = \int_0^\infty {P}(X > t) dt$$", "not negative", {"X > t": "X < t", "_0": "_1"}),
    (
        r"$$\ln \sum_{i=1}^K e^{-\eta L_i} \ge -\eta \min_i L_i$$",
        "extremum",
        {r"\ge": r"\le", r"\ge -\eta": r"\ge \eta"},
    ),
    (r"$$\ln \sum_{i=1}^K e^{-\eta L_i} \ge -\eta L_k$$", "one of the values", {r"\eta L_k": r"\eta L_k / 2"}),
    (r"$$2 \max(\ln x, 0) = 2 \ln_+(x)$$", "positive part", {", 0": ", 1"}),
    (
        r"$$\mathrm{kl}(\mathbb{E}_{h \sim Q} a(h) \| \mathbb{E}_{h \sim Q} b(h))"
        r" \le \mathbb{E}_{h \sim Q} \mathrm{kl}(a(h) \| b(h))$$",
        "convexity",
        {r"\le": r"\ge", r"a(h) \| b(h)": r"b(h) \| a(h)"},
    ),
    (
        r"$$\mathbb{E}_{(x,y) \sim D} \mathbb{E}_{h \sim Q} \ell(h, x, y)"
        r" = \mathbb{E}_{h \sim Q} \mathbb{E}_{(x,y) \sim D} \ell(h, x, y)$$",
        "ignores",
        {"(x,y)": "S", "Q": "Q(x)"},
    ),
    (
        r"$$\|a - c\|_* \le \|a - b\|_* + \|b - c\|_*$$",
        "for a norm",
        {"a - c": "a + c", "_*": "_{1/2}", r"\|b - c\|_*": r"\|b - c\|_p"},
    ),
    (r"$$\|a - b\|_{\mathcal{H}} = \|b - a\|_{\mathcal{H}}$$", "for a norm", {"b - a": "b + a"}),
    (r"$$\|\eta g\|_*^2 = \eta^2 \|g\|_*^2$$", "for a norm", {r"\eta^2": r"\eta", "_*": "_0"}),
    (r"$$W_2(\mu, \pi) \le W_2(\mu, \nu) + W_2(\nu, \pi)$$", "distance", {"W_2": r"\mathrm{KL}", "+": "-"}),
    (
        r"Let $\eta \le 1/2L$. Then $$-\eta (1 - L \eta) \|g\|^2 \le -\frac\eta2 \|g\|^2$$",
        "step size",
        {"1/2L": "1/L", r"\eta \le 1": r"\eta \ge 1"},
    ),
    (
        r"Choosing $\eta = \sqrt{\log K / T}$ gives $$\frac{\log K}{\eta} + \eta T = 2 \sqrt{T \log K}$$",
        "line 1",
        {"= 2": "= 3"},
    ),
    (r"$$\min_{0 \le t \le T - 1} a_t \le \frac1T \sum_{t=0}^{T-1} a_t$$", "ranges", {r"{0 \le": r"{1 \le"}),
]


def assert_no_twin_is_confirmed(text, slips):
    for piece, slip in slips.items():
        assert piece in text
        assert not is_confirmed(text.replace(piece, slip)), slip


@pytest.mark.parametrize("text", READ)
def test_a_row_is_proved(text):
    assert check_text(text).steps[-1].verdict.certificate
    assert_no_twin_is_confirmed(text, READ[text])


@pytest.mark.parametrize(("text", "words", "slips"), FOLLOWING)
def test_a_row_follows(text, words, slips):
    verdict = check_text(text).steps[-1].verdict
    assert verdict.certificate is None
    assert words in " ".join(verdict.follows_from)
    assert_no_twin_is_confirmed(text, slips)


@pytest.mark.parametrize(
    "event",
    [
        r"a < X \wedge Y < b",
        r"0 < |x| \wedge |y| < 1",
        r"X \text{ and } Y > 0",
        r"X \vee Y > a",
        r"A, B \text{ or } C",
        r"A \text{ or } B \text{ and } C",
    ],
)
def test_a_connective_whose_reach_is_in_doubt_is_not_read(event):
    assert check_text(rf"$${P}({event}) \le 1$$").steps[-1].verdict.status == "unread"


@pytest.mark.parametrize(
    ("said", "text"),
    [
        (r"I_n \in \{0, 1\}", "$$I_n x = x$$"),
        ("a < 0", rf"By Markov's inequality, $${P}(X \ge a) \le \mathbb{{E}}[X] / a$$"),
        (r"\rho < 0", r"We have $$a_{t+1} \le \rho a_t.$$ Thus $$a_T \le \rho^T a_0.$$"),
    ],
)
def test_a_stated_range_comes_before_a_custom(said, text):
    assert is_confirmed(text)
    assert not is_confirmed(f"Let ${said}$. {text}")


TAIL = HOEFFDING + rf"$${P}(\hat\mu_{{i,n}} - \mu_i \ge \epsilon) \le e^{{-2 n \epsilon^2}}$$"


@pytest.mark.parametrize(
    ("said", "text"),
    [
        (r"The learner pulls $I_n \in [K]$.", "$$I_n I_n = I_n$$"),
        ("The learner pulls arm $I_n$.", "$$I_n I_n = I_n$$"),
        ("Let $E(w) = w^2$.", "$$E(2 w) = 2 E(w)$$"),
        ("We minimise the error function $E(w)$.", "$$E(w + v) = E(w) + E(v)$$"),
        (r"Let $E : \mathbb{R} \to \mathbb{R}$.", "$$E(w + v) = E(w) + E(v)$$"),
        ("Let $G$ be the event that $A_t = a$.", r"$$\sum_{t=1}^T \mathbb{1}\{G\} = T \mathbb{1}\{G\}$$"),
        ("Rewards lie in $[0, B]$.", TAIL),
        (r"Let $a \le X_i \le b$.", TAIL),
        ("The rewards are 1-subgaussian.", TAIL),
        (r"Let $d(x, y) = \|x - y\|^2$.", r"By the triangle inequality, $$d(a, c) \le d(a, b) + d(b, c)$$"),
        (r"Let $\log_+(x) = \max(1, \log x)$.", r"$$\log_+(1) + y = y$$"),
        (r"Let $X \in [-1, 1]$.", rf"$$\mathbb{{E}}[X] = \int_0^\infty {P}(X > t) dt$$"),
        (r"For any $\lambda \in \mathbb{R}$,", rf"$${P}(X \ge t) = {P}(e^{{\lambda X}} \ge e^{{\lambda t}})$$"),
    ],
)
def test_the_words_of_the_text_come_before_the_usual_meaning(said, text):
    assert is_confirmed(text)
    assert not is_confirmed(f"{said} {text}")


def test_an_average_is_set_beside_its_own_mean_only():
    assert not is_confirmed(TAIL.replace(r"\mu_i", r"\mu_j"))


def test_an_event_is_not_taken_out_of_a_mean():
    assert not is_confirmed(r"$$\mathbb{E}[X \mathbb{1}\{G\}] = \mathbb{1}\{G\} \mathbb{E}[X]$$")


def test_a_reference_in_the_prose_of_markdown_is_followed():
    given = "".join(rf"We have $$u = {k} v \label{{eq:{k}}}$$ " + "\n\n## Next\n\n" for k in (2, 3))
    step = check_text(given + r"By \eqref{eq:2}, $$u + v = 3 v$$").steps[-1]
    assert "eq:2" in " ".join(step.verdict.follows_from)
