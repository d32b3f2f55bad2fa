"""An assumption that is made for all times or all points is used at those of a step."""

import pytest

from symbound.documents import check_text

BOUND = r"\|g_t\| \le G"
SUMMED = r"Then $$\sum_{t=START}^T \|g_t\|^2 \le FACTOR G^2$$"
AT_A_POINT = r"Then $$\eta^2 \|\nabla f(x_t)\|^2 \le FACTOR \eta^2 G^2$$"
WAYS = ["Suppose ${0}$ for all ${1}$.", "Suppose that for all ${1}$, ${0}$.", r"Suppose $${0} \quad \forall {1}.$$"]


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")


def outcome(text):
    verdict = check_text(text).steps[-1].verdict
    return "follows" if verdict.follows_from else "proved" if verdict.certificate else "open"


def summed(start, factor):
    return SUMMED.replace("START", start).replace("FACTOR", factor)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("times", [r"t \ge 0", r"t \ge 1", r"t \in \mathbb{N}", r"t \le T", r"1 \le t \le T"])
def test_for_all_times(way, times):
    said = way.format(BOUND, times)
    assert outcome(said + summed("1", "T")) != "open"
    assert outcome(said + summed("1", r"\frac{T}{2}")) == "open"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(("times", "start", "count"), [(r"t \ge 1", "0", "(T + 1)"), (r"t \ge 2", "1", "T")])
def test_not_before_the_first_time(way, times, start, count):
    assert outcome(way.format(BOUND, times) + summed(start, count)) == "open"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("points", ["x", r"x \in \mathbb{R}^d", r"x \in \mathcal{X}"])
def test_for_all_points(way, points):
    said = way.format(r"\|\nabla f(x)\| \le G", points)
    assert outcome(said + AT_A_POINT.replace("FACTOR", "")) == "follows"
    assert outcome(said + r" Let $x_t \in \mathbb{R}^d$. " + AT_A_POINT.replace("FACTOR", "")) == "follows"
    assert outcome(said + AT_A_POINT.replace("FACTOR", r"\frac12")) == "open"


@pytest.mark.parametrize("way", WAYS)
def test_what_is_assumed_on_a_set_proves_nothing(way):
    said = way.format(r"f(x) \le G", r"x \in \mathcal{X}")
    assert outcome(said + "Then $$2 f(x) \\le 2 G$$") == "follows"


@pytest.mark.parametrize(
    "said",
    [
        r"Suppose $\|\nabla f(x)\| \le G$.",
        r"Let $x$ be such that $\|\nabla f(x)\| \le G$.",
        r"Suppose $\|\nabla f(x)\| \le G$ for all $x \ge 1$.",
        r"Suppose $\|\nabla f(x)\| \le G$ for some $x \in \mathcal{X}$.",
    ],
)
def test_one_point_is_not_all(said):
    assert outcome(said + AT_A_POINT.replace("FACTOR", "")) == "open"


def test_an_update_for_all_times():
    said = r"Let $x_{t+1} = x_t - \eta g_t$ for all $t \ge 0$. "
    assert outcome(said + r"Then $$\|x_{t+1} - x_t\|^2 = \eta^2 \|g_t\|^2$$") != "open"


STEPS = {
    "a function with a time": r"Let $f_t$ be convex and $g_t = \nabla f_t(w_t)$. Then "
    r"$$\sum_{t=1}^T (f_t(w_t) - f_t(u)) \le @ \sum_{t=1}^T \langle g_t, w_t - u \rangle$$",
    "a lower bound in words": r"Assume $f$ is $L$-smooth and bounded below by $m$. Then "
    r"$$\mathbb{E} f(x) - \mathbb{E} f(y) \le \mathbb{E} f(x) - @ m$$",
    "a minimiser in words": r"Let $x$ be a minimiser of $f$. Then $$1 + f(x) - @ f(y) \le 1$$",
    "weighted norms": r"$$a_t^\top (u - v) + a_t^\top w \le @ \|a_t\|_{V_t^{-1}} \|u - v\|_{V_t}"
    r" + \|a_t\|_{V_t^{-1}} \|w\|_{V_t}$$",
    "a bound on a weighted norm": r"Let $V_t$ be positive definite, and suppose $\|u - v\|_{V_t} \le S$. Then "
    r"$$\|a\|_{V_t^{-1}} \|u - v\|_{V_t} \le @ S \|a\|_{V_t^{-1}}$$",
    "any norm": r"Suppose $\|u\|_* \le S$. Then $$\|a\|_p \|u\|_* \le @ S \|a\|_p$$",
    "a constant that exists": r"\begin{assumption}[Noise] There exists $s \geq 0$ such that for all $k \ge 0$, we have "
    r"$\mathbb{E}[\|g_k\|^2 \mid x_k] \le s^2$.\end{assumption} Hence "
    r"$$c + \mathbb{E}[\|g_k\|^2 \mid x_k] \le c + @ s^2$$",
    "a bound on a loss": r"Suppose $0 \le \ell(h, z) \le M$ for every $h \in \mathcal{H}$ and $z \in \mathcal{Z}$. "
    r"$$\frac1m \sum_{i=1}^m \ell(u, z_i) \le @ M$$",
    "a bound on every arm": r"On the good event, $|m_a(t) - \mu_a| \le c_a(t)$ for all $a$ and $t$. Then "
    r"$$m_{A_t}(t) + c_{A_t}(t) - \mu_{A_t} \le @ 2 c_{A_t}(t)$$",
    "the arm that is picked": r"We pick $A_t = \arg\max_a U_a(t)$. Then $$U_{b}(t) - d \le @ U_{A_t}(t) - d$$",
    "a definition for every arm": r"Let $\Delta_a = m - \mu_a$. Then "
    r"$$\sum_{t=1}^T (m - \mu_{A_t}) = @ \sum_{t=1}^T \Delta_{A_t}$$",
    "a sum over some arms": r"$$\sum_{k: d_k > 0} d_k (\frac{8 a}{d_k^2} + 3)"
    r" = \sum_{k: d_k > 0} \frac{8 a}{d_k} + @ 3 \sum_{k: d_k > 0} d_k$$",
    "a ceiling": r"$$c + \lceil a / b \rceil \le c + a / b + @ 1$$",
    "an average that telescopes": r"$$\frac{1}{T} \sum_{t=0}^{T-1} (\mathbb{E} f(x_t) - \mathbb{E} f(x_{t+1}))"
    r" = @ \frac{\mathbb{E} f(x_0) - \mathbb{E} f(x_T)}{T}$$",
    "a mean of an inner product": r"$$\mathbb{E}_t \langle a, b \rangle = @ \mathbb{E}_t[b^\top a]$$",
    "a mean of differences": r"$$\Big\| \frac1n \sum_{i=1}^n (\nabla f_i(x) - \nabla f_i(y)) \Big\|^2"
    r" \le @ \frac1n \sum_{i=1}^n \|\nabla f_i(x) - \nabla f_i(y)\|^2$$",
}


@pytest.mark.parametrize("text", STEPS.values(), ids=STEPS)
def test_a_step_of_an_optimisation_or_bandit_proof(text):
    assert outcome(text.replace("@", "")) != "open"
    assert outcome(text.replace("@", r"\frac12 \cdot")) == "open"


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose that for every $t$ there exists $G$ such that $\|g_t\| \le G$. " + summed("1", "T"),
        r"Suppose there exists $t$ such that $\|g_t\| \le G$. " + summed("1", "T"),
        r"Suppose there exists an $i$ such that $x_i > 0$. Then $$\sum_{i=1}^n x_i > 0$$",
        r"Suppose there exists no $G$ such that $\|g\| \le G$. Then $$\|g\|^2 \le G^2$$",
        r"Assume there exists $z$ such that $f(z) \le 0$. Then $$2 f(x_t) \le 0$$",
        r"Suppose $\mu_a \le c_a$. Then $$\mu_{A_t} + 1 \le c_{A_t} + 1$$",
        r"Suppose $\mu_a \le c_a$ for all $a \neq b$. Then $$\mu_b + 1 \le c_b + 1$$",
        r"Suppose $\mu_a \le c_a$ for some $a$. Then $$\mu_b + 1 \le c_b + 1$$",
    ],
)
def test_what_is_said_of_one_is_not_said_of_all(text):
    assert outcome(text) == "open"


SUM = r" Then $$\sum_{t=1}^T a_t \le T G$$"
OUT_OF_REACH = [
    r"Suppose $a_t \le G$ for all $t \le T$. Then $$\sum_{t=1}^T a_{t+1} \le T G$$",
    r"Suppose $a_t \le G$ for all $t \in [T]$. Then $$\sum_{t=1}^T a_{2t} \le T G$$",
    r"Suppose $a_t \le G$ for all $t \ge 1$. Then $$\sum_{t=1}^T a_{t-1} \le T G$$",
    r"Suppose $a_t \ge 0$ for $t = 1, \dots, T$. Then $$\sum_{t=1}^T (a_t - a_{t+1}) \le a_1$$",
    r"Suppose $a_t \le G$ for all $t \ge 1$ such that $A_t = b$." + SUM,
    r"Suppose $a_t \le G$ for all $t \in [T]$ at which no restart occurs." + SUM,
    r"Suppose $$a_t \le G \quad \forall t \ge 1 : \eta_t \le 1$$" + SUM,
    r"Suppose $a_t \le G$ for infinitely many $t \in \mathbb{N}$." + SUM,
    r"Fix $t \ge 1$ and suppose $a_t \le G$." + SUM,
    r"Suppose that for all $t \ge 1$, with probability at least $1 - \delta$, $a_t \le G$." + SUM,
    r"Suppose $f(x) \le G$ for all $x$ in the unit ball. Then $$2 f(y) \le 2 G$$",
    r"Let $X_1, \dots, X_n$ be random and $j = \arg\max_i X_i$. Then $$\mathbb{E}[X_j] \le \max_i \mathbb{E}[X_i]$$",
    r"Suppose $\mathbb{E}[\hat L(h)] = L(h)$ for all $h \in \mathcal{H}$. Let $\hat h = \arg\min_h \hat L(h)$. Then "
    r"$$\mathbb{E}[\hat L(\hat h)] = L(\hat h)$$",
    r"On the good event, $|m - \mu| \le c$. On the bad event, $$m - \mu \le c$$",
    r"Let $f$ be convex in each coordinate. Then $$f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle$$",
    r"Let $\ell_t : \mathbb{R} \to \mathbb{R}$. $$\ell_t(a_t - b_t) = -\ell_t(b_t - a_t)$$",
    r"Let $A = -I$. Define $\|x\|_A^2 := x^\top A x$. Then $$\|x\|_A^2 \ge 0$$",
    r"Let $A = A_t$. $$\sum_{t=1}^T \mu_A = T \mu_A$$",
    r"Let $\eta$ be a step size that depends on $t$. $$\sum_{t=1}^T \eta a_t = \eta \sum_{t=1}^T a_t$$",
    r"Let $\phi_i$ be the logistic loss. $$\phi_i (a_i - b_i) = -\phi_i (b_i - a_i)$$",
    r"Suppose $f(x) \le G$ for all $x \in \mathcal{X}$. Let $y \notin \mathcal{X}$. Then $$2 f(y) \le 2 G$$",
    r"Let $j = \arg\max_{i \in S} a_i$ and $k \notin S$. Then $$a_k \le a_j$$",
    r"Suppose $\mathbb{E}[X_a(t)] = \mu_a$ for all $a$ and $t$. Then $$\mathbb{E}[X_{A_t}(t)] = \mu_{A_t}$$",
    r"Suppose $\Pr(X_a > c) \le d$ for all $a$. Let $A = \arg\max_a X_a$. Then $$\Pr(X_A > c) \le d$$",
    r"At round $t$ let $u = \arg\min_x f_t(x)$. "
    r"$$\sum_{t=1}^T (\|x_t - u\|^2 - \|x_{t+1} - u\|^2) \le \|x_1 - u\|^2$$",
    r"Let $\mathbb{E}$ denote the expectation conditional on $x_t$. "
    r"$$\sum_{t=1}^T (\mathbb{E} f(x_t) - \mathbb{E} f(x_{t+1})) = \mathbb{E} f(x_1) - \mathbb{E} f(x_{T+1})$$",
    r"Let $\lfloor x \rfloor$ denote the nearest integer to $x$. $$\lfloor a \rfloor \le a$$",
    r"Let $c$ be a link function. $$c(a - b) = -c(b - a)$$",
    r"$$f = (a + b)^2$$ and its derivative in $a$ is $$= a^2 + 2ab + b^2$$",
]


@pytest.mark.parametrize("text", OUT_OF_REACH)
def test_what_is_out_of_reach_confirms_nothing(text):
    assert outcome(text) == "open"


def test_a_shift_may_stay_within_the_range():
    assert outcome(r"Suppose $a_t \le G$ for all $t \in [T]$. Then $$\sum_{t=0}^{T-1} a_{t+1} \le T G$$") != "open"


def test_two_constants_that_exist_may_differ():
    said = r"Assume there exists $C > 0$ such that $a \le C$. Assume there exists $C > 0$ such that $C \le b$."
    assert outcome(said + r" Then $$a \le b$$") != "proved"


@pytest.mark.parametrize("word", ["Choosing", "With", "When", "Let"])
def test_a_display_after_a_choice_is_a_step(word):
    assert outcome(rf"{word} $x = 2 y$, $$x^2 = 4 y^2$$") != "open"
    assert check_text(rf"{word} $x = 2 y$, $$x^2 = 3 y^2$$").steps[-1].verdict.status == "open"


def test_a_step_size_that_is_tuned():
    said = r"Let $$R = \sum_{t=1}^T \sum_{i=1}^K r_{t,i}$$ Choosing $\eta = \sqrt{\frac{2 \ln K}{T K}}$ gives "
    assert outcome(said + r"$$\frac{\ln K}{\eta} + \frac{\eta T K}{2} = \sqrt{2 T K \ln K}$$") != "open"
    assert outcome(said + r"$$\frac{\ln K}{\eta} + \frac{\eta T K}{2} = \sqrt{T K \ln K}$$") == "open"
