"""The readings, side facts and evidence that a referee brings to a row. Each has a twin that must not pass."""

import pytest

from symbound.documents import check_text


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("SYMBOUND_DEBUG", "1")


def last(text):
    return check_text(text).steps[-1].verdict


def outcome(text):
    verdict = last(text)
    return "follows" if verdict.follows_from else verdict.code or str(verdict.status).replace("conditional", "proved")


UPDATE = r"The method is $$x^{k+1} = x^k - \eta g^k$$ So "
LEMMA = r"Hence $$f(x_t) - f(y) \le \langle g_t, x_t - y \rangle$$ and by summing "

CONFIRMED = {
    "iterates": UPDATE + r"$$\|x^{k+1} - y\|^2 = \|x^k - y\|^2 - 2\eta \langle g^k, x^k - y\rangle + \eta^2\|g^k\|^2$$",
    "iterates that telescope": r"$$\sum_{t=1}^{n} (f(w^{(t-1)}) - f(w^{(t)})) = f(w^{(0)}) - f(w^{(n)})$$",
    "a bound under a sum": LEMMA + r"$$\sum_{t=1}^T (f(x_t) - f(y)) \le \sum_{t=1}^T \langle g_t, x_t - y \rangle$$",
    "a bound at another time": r"Assume $\|g_t\| \le G$ for all $t$. Then $$a + \|g_{s+1}\|^2 \le a + G^2$$",
    "a reason beside the row": r"$$\|x\|^2 + c \le R^2 + c \quad \text{(since $\|x\| \le R$)}$$",
    "a step size": r"Run $$x_{t+1} = x_t - \eta \nabla f(x_t)$$ Then $$a - \eta \|v\|^2 \le a$$",
    "a time": r"Since $$x_t = y_t$$ we get $$\frac{t}{t+1} \le \frac{t+1}{t+2}$$",
    "a minimiser": r"Let $$\hat w = \arg\min_{w \in W} L(w)$$ Then $$R + L(\hat w) - L(v) \le R$$",
    "a smoothness constant": r"Let $f$ be a convex $L$-smooth function. Then $$\frac{L}{4} D^2 \le L D^2$$",
    "a function named last": r"Consider a convex and $L$-smooth function $f$. Then "
    r"$$f(x) - f(y) \le \langle \nabla f(x), x - y \rangle$$",
    "a Lipschitz gradient": r"Assume that $\nabla f$ is $L$-Lipschitz. Then "
    r"$$f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2$$",
    "a stated mean": r"Let $X$ be a random variable with mean $m$. Then $$\mathbb{E}[2X] + 1 = 2m + 1$$",
    "the scale of a law": r"Let $X \sim \mathcal{N}(m, s^2)$. Then $$\sqrt{2 s^2} = \sqrt{2} s$$",
    "a sample mean": r"$$c + \sum_{i=1}^n x_i = c + n \bar{x}$$",
    "a shared part": r"$$2 \sum_{i=1}^n \sum_{j=1}^m \log y_{ij} = \sum_{i=1}^n \sum_{j=1}^m 2\log y_{ij}$$",
    "a constant term": r"$$\frac{(x - m)^2}{2} + \text{const} = \frac{x^2}{2} - x m + \text{const}$$",
    "two minimisers": r"$$\arg\min_{x \in S} (2 f(x) + c) = \arg\min_{x \in S} f(x)$$",
    "a sum without brackets": r"$$\sum_{i=1}^n a_i + b_i = \sum_{i=1}^n a_i + \sum_{i=1}^n b_i$$",
    "a logarithm without brackets": r"$$\log f(x) g(x) = \log f(x) + \log g(x)$$",
    "a product that ends early": r"$$\prod_{i=1}^n (a_i) \cdot c \cdot c = c^2 \prod_{i=1}^n a_i$$",
    "a change of measure": r"$$\mathbb{E}_{h \sim Q}[\frac{P(h)}{Q(h)} f(h)] = \mathbb{E}_{h \sim P}[f(h)]$$",
    "a divergence": r"$$\mathbb{E}_{h \sim Q} \ln \frac{Q(h)}{P(h)} + c = \mathrm{KL}(Q \| P) + c$$",
    "a mean as a sum": r"$$1 + \mathbb{E}_{x \sim p}[f(x)] = 1 + \sum_x p(x) f(x)$$",
    "a mean over a primed letter": r"$$1 + \mathbb{E}_{h \sim Q}[f(h)] = 1 + \mathbb{E}_{h' \sim Q}[f(h')]$$",
    "a mean given the past": r"$$\langle \mathbb{E}_t g_t, 2 v \rangle = 2 \langle \mathbb{E}_t g_t, v \rangle$$",
    "E as an operator": r"$$\operatorname*{\mathbb{E}}_{h \sim Q} e^{f(h)} \le 2 \mathbb{E}_{h \sim Q}[e^{f(h)}]$$",
    "a bar that nothing closes": r"$$\mathbb{E}[2X \biggl\lvert Y] = 2 \mathbb{E}[X \mid Y]$$",
}

NOT_CONFIRMED = {
    "a power beside iterates": UPDATE + r"$$\frac{d}{dx} x^k = 0$$",
    "a power of a variable": r"$$\sum_{a \in A} a^k = |A| a^k$$",
    "a bound the wrong way": LEMMA + r"$$\sum_{t=1}^T (f(x_t) - f(y)) \ge \sum_{t=1}^T \langle g_t, x_t - y \rangle$$",
    "a reason that is the row": r"$$a + 1 \le b \quad \text{(since $a + 1 \le b$)}$$",
    "a maximiser": r"Let $$\hat w = \arg\max_{w \in W} L(w)$$ Then $$R + L(\hat w) - L(v) \le R$$",
    "a gradient under a constraint": r"Let $$z = \arg\min_{w \in W} f(w)$$ Then $$1 + \|\nabla f(z)\| = 1$$",
    "convex or concave": r"Let $f$ be convex or concave. Then $$f(x) - f(y) \le \langle \nabla f(x), x - y \rangle$$",
    "an adjective of another letter": r"Let $Q$ be an orthogonal matrix, where $B$ is given. Then $$B^\top B = I$$",
    "a term that is not constant": r"$$\frac{(x - m)^2}{2} + \text{const} = \frac{x^2}{2} + x m + \text{const}$$",
    "a negative multiple": r"$$\arg\min_{x \in S} (c - f(x)) = \arg\min_{x \in S} f(x)$$",
    "minimisers over two sets": r"$$\arg\min_{x \in S} (f(x) + c) = \arg\min_{x \in T} f(x)$$",
    "one side read in two ways": r"$$\log(f(x) g(x)) = \log f(x) g(x) = g(x) \log(f(x))$$",
    "a measure changed wrongly": r"$$\mathbb{E}_{h \sim Q}[\frac{Q(h)}{P(h)} f(h)] = \mathbb{E}_{h \sim P}[f(h)]$$",
    "a divergence the other way": r"$$\mathbb{E}_{h \sim Q} \ln \frac{Q(h)}{P(h)} + c = \mathrm{KL}(P \| Q) + c$$",
    "a captured letter": r"$$1 + \mathbb{E}_{h \sim Q}[f(h, h)] = 1 + \mathbb{E}_{h' \sim Q}[f(h, h')]$$",
    "a mean that is no factor": r"$$\operatorname*{\mathbb{E}}_{h \sim Q} f(h) g(h) = g(h) "
    r"\operatorname*{\mathbb{E}}_{h \sim Q} f(h)$$",
    "two sets as arguments": r"$$1 + f(x, \mathbb{R}) = 1 + f(x, \mathbb{N})$$",
    "a sample as an argument": r"$$1 + \mathbb{E}_{\mathbb{S} \sim D}[f(\mathbb{S})] = 1 + f(\mathbb{S})$$",
}

WARNED = {
    "likely-slip": [
        r"$$\|a + b\|^2 \le \|a\|^2 + \|b\|^2$$",
        r"$$f(x) \le c + \|x\|^2 - 2 \|y\|^2 \le c + \|x\|^2 - 3 \|y\|^2$$",
        r"$$\sum_{i=1}^n a_i + b_i = \sum_{i=1}^n a_i - \sum_{i=1}^n b_i$$",
        r"We have $$F = \frac{r / p}{s / (n - p)}$$ so $$F \cdot \frac{n - p}{p} = \frac{r}{s}$$",
        r"$$s (I - s A)^{-1} y = s (I - s A)^{-1} (y + 0) = s (I - s^2 A)^{-1} y$$",
    ],
    "stray-factor": [r"$$V(s) + 0 = \sum_a w(a) q(s, a) = 2 \sum_a w(a) r(s, a)$$"],
    "proof-mismatch": [
        r"**Theorem:** $$R(a) = a^2 - 2a - 1$$ **Proof:** $$R(a) = (a - 1)^2 = a^2 - 2a + 1$$",
    ],
}

QUIET = [
    r"$$g(u) = \eta \|v\|^2 \le \eta^2 \|v\|^2$$",
    r"$$\mathrm{Cov}(X^\top, Y) = \mathrm{Cov}(Y, X^\top)$$",
    r"$$h(a) = u(a) + v(a) = 2 w(a)$$",
    r"$$h(a) = \frac{d}{da} u(a)^2 = 2 w(a)$$",
    r"$$h = \sqrt{a^2 (b^2 - 2t)} \cdot (b^2 - 2t)^{-1} = a (b^2 - 2t)^{-1/2}$$",
]


@pytest.mark.parametrize("text", CONFIRMED.values(), ids=CONFIRMED)
def test_a_true_row_is_confirmed(text):
    assert outcome(text) in ("proved", "follows")


@pytest.mark.parametrize("text", NOT_CONFIRMED.values(), ids=NOT_CONFIRMED)
def test_its_false_twin_is_not(text):
    assert outcome(text) not in ("proved", "follows")


@pytest.mark.parametrize(
    "name", ["a step size", "a time", "a minimiser", "a stated mean", "a sample mean", "a reason beside the row"]
)
def test_what_rests_on_a_custom_only_follows(name):
    assert outcome(CONFIRMED[name]) == "follows"


@pytest.mark.parametrize(("code", "text"), [(code, text) for code, texts in WARNED.items() for text in texts])
def test_a_slip_gets_one_warning(code, text):
    assert [step.verdict.code for step in check_text(text).steps if step.verdict.code] == [code]


@pytest.mark.parametrize("text", QUIET)
def test_a_row_that_may_well_be_right_gets_none(text):
    assert not any(step.verdict.code for step in check_text(text).steps)


def test_a_guess_at_brackets_is_shown():
    assert r"\sum_{i=1}^{n}(a_{i}+b_{i})" in last(CONFIRMED["a sum without brackets"]).warnings[-1]


def test_a_part_that_is_carried_along_must_have_a_value():
    assert any("log" in need for need in last(CONFIRMED["a shared part"]).needs)
