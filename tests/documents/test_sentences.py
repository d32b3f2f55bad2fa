"""What a sentence round a display does not assume. Each stands beside a wording that does give the row."""

import pytest

from symbound.documents import check_document

LIPSCHITZ = r" Then $$|f(x) - f(y)| \le G \|x - y\|$$"
SMOOTH = r" Then $$f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{G}{2} \|y - x\|_2^2$$"
RATIO = r"$$\frac{a}{1 - a} \le 1$$"
HALF = r"Let $a \in (0, 1)$. We have " + RATIO
MOMENTUM = r"Let $b \in [0, 1)$. The update is $$m_t = b m_{t-1} + g_t$$ "
WEIGHTED = r" Then $$\sum_{t=1}^T \eta \|g_t\|^2 = \eta \sum_{t=1}^T \|g_t\|^2$$"
UNBIASED = r"Assume $\mathbb{E}_S[\hat L(h)] = L(h)$ for all $h$. "
LEMMA = r"\begin{lemma} Let $a \in (0, 1)$. %s \end{lemma} \begin{proof} We have " + RATIO + r" \end{proof}"

# A text with a gap, the words that give its last row, and those that do not.
WORDINGS = {
    "a gradient": (r"Assume that %s $f$ is $G$-Lipschitz." + LIPSCHITZ, "the loss", "the gradient of the loss"),
    "a Lipschitz gradient": (r"Assume the %s of the loss $f$ is $G$-Lipschitz." + SMOOTH, "gradient", "Hessian"),
    "a sum": (
        r"Assume that %s $A$ is positive definite. Then $$x^\top A x \ge 0$$",
        "the matrix",
        "the sum of all the",
    ),
    "another norm": (r"Let $f$ be $G$-smooth with respect to $\|\cdot\|_%s$." + SMOOTH, "2", "1"),
    "a special case": (MOMENTUM + r"where $b = 0$%s. Then $$2 m_t = 2 g_t$$", "", " recovers SGD"),
    "a named case": (MOMENTUM + r"where $b = 0$%s. Then $$2 m_t = 2 g_t$$", "", " gives plain descent"),
    "some times only": (MOMENTUM + r"where $b = 0$%s. Then $$2 m_t = 2 g_t$$", "", " at every restart point"),
    "a typical value": (r"Let $k \ge 1$, where %s$k \ge 100$. Then $$1/k \le 1/100$$", "", "typically "),
    "a lemma's own claim": (LEMMA, r"Assume $a \le 1 - a$. Then it is small.", r"Under Assumption 1, $a \le 1 - a$."),
    "a step size": (r"Let $\eta$ be the step size%s." + WEIGHTED, "", " at iteration $t$"),
    "a decay": (r"The step size $\eta$ %s." + WEIGHTED, "is small", "decays with $t$"),
    "a short form": (r"We write $\eta$ for $\eta_%s$." + WEIGHTED, "0", "t"),
    "an operator": (r"Let $T$ be the %s. Then $$T u - T v = T (u - v)$$", "transition matrix", "Bellman operator"),
    "a Hessian": (r"Let $H$ be the %s. Then $$\langle x, H x \rangle = H \|x\|^2$$", "horizon", "Hessian"),
    "a learned hypothesis": (
        UNBIASED + r"Let $\hat h$ be the %s. Then $$2 \mathbb{E}_S[\hat L(\hat h)] = 2 L(\hat h)$$",
        "first hypothesis",
        "empirical risk minimizer",
    ),
    "a branch": (
        r"\begin{algorithmic} %s \State $h_t = g_t$ \end{algorithmic} So $$\|h_t\| = \|g_t\|$$",
        "",
        r"\If{$\|g_t\| \le c$}",
    ),
}
REASONS = ["we applied", "by Lemma 2,", "clearly", "(a) is due to", "the last step comes from", "we recall that"]


@pytest.fixture
def last(monkeypatch, tmp_path):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")

    def check(text):
        (tmp_path / "paper.tex").write_text(text)
        return check_document(tmp_path / "paper.tex").steps[-1].verdict

    return check


@pytest.mark.parametrize(("text", "giving", "other"), WORDINGS.values(), ids=WORDINGS)
def test_only_one_wording_gives_the_row(last, text, giving, other):
    verdicts = [last(text % words) for words in (giving, other)]
    assert [bool(one.certificate or one.follows_from) for one in verdicts] == [True, False]


@pytest.mark.parametrize("words", REASONS)
def test_a_row_only_follows_from_a_reason(last, words):
    verdict = last(rf"{HALF} where {words} $a \le 1 - a$.")
    assert verdict.status == "open" and verdict.follows_from


@pytest.mark.parametrize("words", ["", "we assume that", "we chose"])
def test_a_hypothesis_after_where_proves_it(last, words):
    assert last(rf"{HALF} where {words} $a \le 1 - a$.").status == "proved"


def test_a_row_does_not_follow_from_itself_in_a_sentence(last):
    assert not last(rf"{HALF} where $\frac{{a}}{{1 - a}} \le 1$ follows from $a < 1$.").follows_from


@pytest.mark.parametrize(
    "row",
    [r"\frac{2 T}{d\lambda} = 2 \frac{T}{d\lambda}", r"\frac{d\sigma^2}{2} \le d\sigma^2 + (d\sigma)^2 + \sigma^2"],
)
def test_a_d_in_a_bound_or_a_denominator_is_no_differential(last, row):
    assert last(f"$${row}$$").status != "unread"
