"""Standard lemmas that a step may follow from. Each step has a twin that is false, or lacks a condition."""

import pytest

from symbound.documents import check_document, check_text

E = r"\mathbb{E}"
SIGNS, MDP = "With Rademacher variables, ", r"In an MDP with $\gamma \in (0,1)$, "
DISCOUNT = r"Let $\gamma \in (0,1)$. "
SO_FAR, IN_ALL = r"\sum_{s=1}^t \|g_s\|^2", r"\sum_{t=1}^T \|g_t\|^2"
ADAGRAD = rf"$$\sum_{{t=1}}^T \frac{{\|g_t\|^2}}{{\sqrt{{{SO_FAR}}}}} \le 2 \sqrt{{{IN_ALL}}}$$"
STEP = r"g^\top (y - x) + \frac{1}{2\eta}\|y - x\|^2"

# The text, a piece of it, and what takes the place of that piece in the twin.
LEMMAS = {
    "terms over the roots of partial sums": (ADAGRAD, r"\le 2", r"\le"),
    "terms of any sign over partial sums": (
        r"Let $a_t > 0$. $$\sum_{t=1}^T \frac{a_t}{\sqrt{\sum_{s=1}^t a_s}} \le 2 \sqrt{\sum_{t=1}^T a_t}$$",
        "a_t > 0",
        r"a_t \in \mathbb{R}",
    ),
    "terms over partial sums": (
        rf"Let $b>0$. $$\sum_{{t=1}}^T \frac{{\|g_t\|^2}}{{b + {SO_FAR}}} \le \log(1 + \frac{{{IN_ALL}}}{{b}})$$",
        "{s=1}^t",
        "{s=1}^{t-1}",
    ),
    "geometric weights": (
        DISCOUNT + r"$$\sum_{t=1}^T \sum_{s=1}^t \gamma^{t-s} a_s^2 \le \frac{1}{1-\gamma} \sum_{s=1}^T a_s^2$$",
        "{t-s}",
        "{s-t}",
    ),
    "a square of a sum from any index": (
        r"$$\|\sum_{j=t_0}^{t-1} g_j\|^2 \le (t - t_0) \sum_{j=t_0}^{t-1} \|g_j\|^2$$",
        "(t - t_0)",
        "(t - t_0 - 1)",
    ),
    "a square of a weighted sum": (
        r"Let $p_i \ge 0$ with $\sum_{i=1}^N p_i = 1$. $$\|\sum_{i=1}^N p_i g_i\|^2 \le \sum_{i=1}^N p_i \|g_i\|^2$$",
        "p_i = 1",
        "p_i = 2",
    ),
    "roots in a double sum": (r"$$\sum_{s,a} \sqrt{N(s,a)} \le \sqrt{S A \sum_{s,a} N(s,a)}$$", "S A", "S"),
    "discounted differences": (
        DISCOUNT + r"$$\sum_{t=0}^\infty \gamma^t (\gamma V(s_{t+1}) - V(s_t)) = -V(s_0)$$",
        r"(\gamma V",
        "(V",
    ),
    "a hyperbolic cosine": (r"$$\frac{e^{\lambda} + e^{-\lambda}}{2} \le e^{\lambda^2/2}$$", "^2/2", "^2/4"),
    "the mean square of random signs": (
        SIGNS + rf"$${E}_\sigma \|\sum_{{i=1}}^n \sigma_i x_i\|^2 = \sum_{{i=1}}^n \|x_i\|^2$$",
        SIGNS,
        "",
    ),
    "the mean norm of random signs": (
        SIGNS + rf"$${E}_\sigma \|\sum_{{i=1}}^n \sigma_i x_i\| \le \sqrt{{\sum_{{i=1}}^n \|x_i\|^2}}$$",
        r"\le",
        "=",
    ),
    "random signs are sub-Gaussian": (
        SIGNS + rf"$${E}_\sigma[\exp(\sum_{{i=1}}^n \sigma_i a_i)] \le \exp(\sum_{{i=1}}^n a_i^2/2)$$",
        "^2/2",
        "^2/3",
    ),
    "martingale differences": (
        rf"$${E}\|\sum_{{k=1}}^N m_k\|^2 = \sum_{{k=1}}^N {E}\|m_k\|^2 \quad \text{{(martingale differences)}}$$",
        "martingale differences",
        "expanding",
    ),
    "the mean of a series": (
        rf"$$\sum_{{t=0}}^\infty \gamma^t {E}[r_t] = {E}[\sum_{{t=0}}^\infty \gamma^t r_t]$$",
        r"[\sum_{t=0}",
        r"[\sum_{t=1}",
    ),
    "a supremum of means": (rf"$$\sup_f {E}_z g(f, z) \le {E}_z \sup_f g(f, z)$$", r"\le", r"\ge"),
    "the mean of the score": (r"$$\sum_a b(s) \nabla_\theta \pi_\theta(a|s) = 0$$", "b(s)", "b(s, a)"),
    "a transition matrix": (MDP + r"$$\|\gamma P (u - v)\|_\infty \le \gamma \|u - v\|_\infty$$", r"_\infty", "_1"),
    "a resolvent": (
        MDP + r"$$\|(I - \gamma P)^{-1} g\|_\infty \le \frac{1}{1-\gamma} \|g\|_\infty$$",
        r"{1-\gamma}",
        r"{1+\gamma}",
    ),
    "a Neumann series": (MDP + r"$$(I - \gamma P)^{-1} = \sum_{t=0}^\infty \gamma^t P^t$$", "t=0", "t=1"),
    "a constant vector": (
        MDP + r"$$(I - \gamma P)^{-1} \mathbf{1} = \frac{1}{1-\gamma} \mathbf{1}$$",
        "an MDP",
        "a model",
    ),
    "a fixed point": (MDP + r"$$v^* - v^\pi = T v^* - T_\pi v^\pi$$", r"T_\pi", "T"),
    "an affine Bellman operator": (MDP + r"$$T_\pi u - T_\pi v = \gamma P_\pi (u - v)$$", r"T_\pi", "T"),
    "a contraction": (MDP + r"$$\|T u - T v\|_\infty \le \gamma \|u - v\|_\infty$$", r"\le \gamma", r"\le \gamma^2"),
    "a gradient step": (rf"$$\arg\min_{{y}} \{{ {STEP} \}} = x - \eta g$$", r"- \eta g", r"+ \eta g"),
    "a gradient step with no constraint": (rf"$$\arg\min_{{y}} \{{ {STEP} \}} = x - \eta g$$", "_{y}", r"_{y \in X}"),
    "a Chernoff bound": (
        r"Let $t > 0$. $$\inf_{\lambda > 0} \exp(\lambda^2/2 - \lambda t) = \exp(-t^2/2)$$",
        "t > 0",
        "t < 0",
    ),
    "an exponential of what is not positive": (
        r"Let $\ell_t(i) \ge 0$ and $\eta>0$. $$\sum_{i=1}^K p_t(i) \exp(-\eta \ell_t(i))"
        r" \le \sum_{i=1}^K p_t(i) (1 - \eta \ell_t(i) + \eta^2 \ell_t(i)^2/2)$$",
        r"\ge 0",
        r"\ge -1",
    ),
    "a logarithm near 1": (
        r"Let $z_t \ge -1/2$. $$\sum_{t=1}^T \ln(1 + z_t) \ge \sum_{t=1}^T z_t - \sum_{t=1}^T z_t^2$$",
        "-1/2",
        "-9/10",
    ),
    "a mean within a supremum": (rf"$$|{E}_{{s' \sim P}}[V(s') - U(s')]| \le \|V - U\|_\infty$$", "- U(", "+ U("),
    "independent examples": (
        rf"$${E}_S[\prod_{{i=1}}^n e^{{\ell(h,z_i)}}] = \prod_{{i=1}}^n {E}_{{z_i}}[e^{{\ell(h,z_i)}}]"
        r" \quad \text{(independence)}$$",
        "independence",
        "rearranging",
    ),
    "Hoeffding's lemma for one example": (
        rf"By Hoeffding's lemma, $${E}_z[e^{{\lambda (R(h) - \ell(h,z))}}] \le e^{{\lambda^2/8}}$$",
        "/8",
        "/9",
    ),
    "Hoeffding's lemma for a sample": (
        rf"By Hoeffding's lemma, $${E}_S[e^{{\lambda (R(h) - \hat R_S(h))}}] \le e^{{\frac{{\lambda^2}}{{8n}}}}$$",
        f"{E}_S",
        rf"{E}_{{h \sim \pi}}",
    ),
    "Markov's inequality with confidence": (
        rf"With probability at least $1-\delta$, $$e^{{\phi(S)}} \le \frac{{1}}{{\delta}} {E}_S[e^{{\phi(S)}}]$$",
        r"With probability at least $1-\delta$",
        "Always",
    ),
}

WEIGHTED = r"\sum_{t=1}^T \eta_t \|g_t\|^2"
MEMBERS = {
    "the range of a loss": (r"Let $\ell_t(i) \in [0,1]$. $$\sum_{i=1}^K \ell_t(i)^2 \le K$$", "[0,1]", "[-2,1]"),
    "the size of a reward": (r"Assume $|r(s,a)| \le R$. $$|\sum_{h=1}^H r(s_h,a_h)| \le H R$$", "|r(s,a)|", "r(s,a)"),
    "probabilities": (
        r"Let $\ell(i) \in [0,1]$. $$\sum_{i=1}^K p(i) \ell(i)^2 \le \sum_{i=1}^K p(i) \ell(i)$$",
        "p(i)",
        "u(i)",
    ),
    "a bound at earlier times": (r"Let $\|g_t\| \le G$. $$\sum_{s=1}^t \|g_s\|^2 \le t G^2$$", "g_t", "g_1"),
    "a decreasing sequence": (
        rf"Let $\{{\eta_t\}}$ be a decreasing sequence. $${WEIGHTED} \le \eta_1 {IN_ALL}$$",
        "decreasing",
        "non-decreasing",
    ),
    "the last member of a range": (
        rf"Assume $\eta_{{t+1}} \le \eta_t$ for all $t$. $$\eta_T {IN_ALL} \le {WEIGHTED}$$",
        "^T",
        "^{2T}",
    ),
    "the inverses of a sequence": (
        r"Take a non-increasing sequence $\eta_t > 0$. $$\frac{1}{\eta_{t-1}} \le \frac{1}{\eta_t}$$",
        "non-",
        "",
    ),
    "a count at the horizon": (
        r"Define $N_a(t) = \sum_{s=1}^t \mathbb{1}\{A_s = a\}$. $$N_a(T) = \sum_{t=1}^T \mathbb{1}\{A_t = a\}$$",
        "{t=1}",
        "{t=2}",
    ),
    "all the counts": (r"$$2\sqrt{K \sum_{a=1}^K N_a(T)} = 2 \sqrt{K T}$$", "a=1", "a=2"),
    "the mean of the arm that is drawn": (
        rf"$$T \mu^* - {E}[\sum_{{t=1}}^T \mu_{{A_t}}] = {E}[\sum_{{t=1}}^T (\mu^* - \mu_{{A_t}})]$$",
        r"$$T \mu",
        r"$$\mu",
    ),
    "a weight in Young's inequality": (
        r"$$\|a + b\|^2 \le (1 + c) \|a\|^2 + (1 + c^{-1}) \|b\|^2$$",
        "$$\\|a +",
        "Let $c < 0$. $$\\|a +",
    ),
}

READINGS = {
    "entries in brackets": (r"$$\langle \ell_t, p \rangle = \sum_{i=1}^N p(i) \ell_t(i)$$", r"\ell_t(i)", r"\ell_s(i)"),
    "entries in a subscript": (
        r"$$\langle \ell_t, p_t - u \rangle = \sum_{i=1}^N (p_{t,i} - u_i) \ell_{t,i}$$",
        "- u_i",
        "+ u_i",
    ),
    "a stray bracket": (r"$$\|x - y\|^2 = \|x\|^2 - 2 \langle x, y \rangle) + \|y\|^2$$", "- 2", "+ 2"),
    "a stray comma": (r"$$w - h [g - \beta d, ] = w - h g + h \beta d$$", "+ h", "- h"),
    "a gradient with no variable": (r"$$\nabla (a + \frac{\gamma}{2} \|w - v\|^2) = \gamma (w - v)$$", "{2}", "{3}"),
    "the gradient of a policy": (r"$$\nabla \log \pi(a|s) = \frac{\nabla \pi(a|s)}{\pi(a|s)}$$", "= ", "= 2"),
    "the arm of a round": (
        r"$$\sum_{t=1}^T \ell_t(a_t) = \sum_{t=1}^T \sum_{a=1}^K \ell_t(a) \mathbb{1}[a_t = a]$$",
        "a_t = a",
        r"a_t \neq a",
    ),
}
STEPS = LEMMAS | MEMBERS | READINGS


@pytest.fixture
def verdict_of(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")
    return lambda text: check_text(text).steps[-1].verdict


@pytest.mark.parametrize(("text", "piece", "slip"), STEPS.values(), ids=STEPS)
def test_a_step_is_confirmed_and_its_twin_is_not(verdict_of, text, piece, slip):
    verdicts = map(verdict_of, (text, text.replace(piece, slip)))
    assert [bool(one.certificate or one.follows_from) for one in verdicts] == [True, False]


def test_a_cited_lemma_is_named_and_gives_no_proof(verdict_of):
    verdict = verdict_of(ADAGRAD)
    assert verdict.status == "open" and "over their partial sums" in verdict.message


REGRET = rf"$${E}[\sum_{{t=1}}^T (\mu^* - \mu_{{A_t}})] = T \mu^* - {E}[\sum_{{t=1}}^T \mu_{{A_t}}]$$"
COUNTS = r"$$\sum_{a=1}^K N_a(T) = T$$"
GAP = LEMMAS["Hoeffding's lemma for a sample"][0]
ONE_GAP = LEMMAS["Hoeffding's lemma for one example"][0]
SIGNED = LEMMAS["the mean square of random signs"][0]
# What the text says first, and a step that is confirmed without it.
AGAINST = {
    "means with a law": (r"Let $\mu_a \sim \mathcal{N}(0,1)$ and $\mu^* = \max_a \mu_a$.", REGRET),
    "a prior in words": ("The means are drawn from a prior.", REGRET),
    "a horizon that is a stopping time": (r"Let $T = \min\{t : A_t = 1\}$.", REGRET),
    "a stopping time in words": ("Let $T$ be the first round in which arm 1 is dropped.", REGRET),
    "counts that stop a round early": (r"Define $N_a(t) = \sum_{s=1}^{t-1} \mathbb{1}\{A_s = a\}$.", COUNTS),
    "counts of successes": ("Let $N_a(T)$ be the number of successes of arm $a$.", COUNTS),
    "a learned predictor": ("Let $h = A(S)$.", GAP),
    "a wider range": (r"Assume $0 \le \ell(h,z) \le C$.", ONE_GAP),
    "Gaussian weights": (r"Let $\sigma_i \sim \mathcal{N}(0,4)$.", SIGNED),
    "columns of mass 1": ("Take a column-stochastic matrix.", LEMMAS["a constant vector"][0]),
    "another operator": (r"Let $T_\pi$ be the $n$-step Bellman operator.", LEMMAS["an affine Bellman operator"][0]),
    "another norm": (r"Let $\|\cdot\|$ be the $\ell_1$ norm.", LEMMAS["a gradient step"][0]),
    "another inner product": (
        r"Define $\langle f, g \rangle = \sum_s d(s) f(s) g(s)$.",
        READINGS["entries in brackets"][0],
    ),
    "a bound that moves": (r"Let $G = 1/t$.", MEMBERS["a bound at earlier times"][0]),
    "a weight that is a difference": (r"Let $c = \gamma - 1$.", MEMBERS["a weight in Young's inequality"][0]),
    "no discount": (r"Let $\gamma = 1$.", r"$$\sum_{t=0}^\infty \gamma^t = \frac{1}{1-\gamma}$$"),
}


@pytest.mark.parametrize(("words", "step"), AGAINST.values(), ids=AGAINST)
def test_a_step_is_not_confirmed_against_its_text(verdict_of, words, step):
    verdicts = map(verdict_of, (step, f"{words} {step}"))
    assert [bool(one.certificate or one.follows_from) for one in verdicts] == [True, False]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $t$ be the first round where $N_a(t) = t/2$. $$2 N_a(T) \ge T$$",
        r"Suppose that at time $t$ we have $N_a(t) = t/K$. $$K N_a(T) \ge T$$",
        rf"$${E}[\mu_{{A_t}} X_t] = \mu_{{A_t}} {E}[X_t]$$",
        rf"$${E}[U_t(A_t) - \mu_{{A_t}}] = U_t(A_t) - {E}[\mu_{{A_t}}]$$",
        rf"$${E}[N_a(T) - \mu_{{A_t}}] = N_a(T) - {E}[\mu_{{A_t}}]$$",
        r"$$\langle \ell, p \rangle = \sum_{i=2}^N p(i) \ell(i)$$",
        r"$$\nabla (\frac12 \|w - x\|^2) = x - w$$",
        rf"With probability at least $1-\delta$, "
        rf"$$e^{{f(S)}} e^{{g(S)}} \le {E}_S[e^{{f(S)}}] {E}_S[e^{{g(S)}}]/\delta^2$$",
        rf"By the martingale property, $${E}\|\sum_{{k=1}}^N g_k\|^2 = \sum_{{k=1}}^N {E}\|g_k\|^2$$",
        r"The size $\eta_t$ is decreasing within each epoch. $$\eta_T \le \eta_1$$",
    ],
)
def test_a_false_step_is_not_confirmed(verdict_of, text):
    verdict = verdict_of(text)
    assert not (verdict.certificate or verdict.follows_from)


@pytest.mark.parametrize(("theorem", "is_cited"), [(ADAGRAD, False), (r"$$R(u) \le 2 D G$$", True)])
def test_a_lemma_is_not_cited_in_its_own_proof(tmp_path, theorem, is_cited):
    text = rf"\begin{{lemma}} We have {theorem} \end{{lemma}} \begin{{proof}} Clearly {ADAGRAD} \end{{proof}}"
    (tmp_path / "paper.tex").write_text(text)
    assert bool(check_document(tmp_path / "paper.tex").steps[-1].verdict.follows_from) == is_cited
