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
SUP = r"$$\sup_{\|w\| \le B} "
SMOOTH = r"Let $f$ be $L$-smooth. Then "
DISCOUNTED = r"$$\gamma |\mathbb{E}_{y \sim P(\cdot|s)}[v(y)]| \le \gamma \mathbb{E}_{y \sim P(\cdot|s)}[|v(y)|]$$"
BREGMAN = r"Define $$V_x(y) = h(y) - h(x) - g(x) (y - x)$$ Then "
BELLMAN = r"Recall that $$Q(s, a) = r(s, a) + \mathbb{E}_{y \sim P(\cdot | s, a)}[V(y)]$$ So "
PROJECTED = r"We have $$\|\Pi(y) - x\|^2 \le \|y - x\|^2$$ The method is $$x_{t+1} = \Pi(y_{t+1})$$ So "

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
    "a change under a supremum": SUP + r"\log(1 + 2 w^\top x) \le \sup_{\|w\| \le B} \log(1 + \|w\|^2 + \|x\|^2)$$",
    "a factor out of a supremum": SUP + r"\frac{1}{4} w^\top x = \frac{1}{4} \sup_{\|w\| \le B} x^\top w$$",
    "a supremum of a sum": SUP + r"(f(w) + g(w)) \le \sup_{\|w\| \le B} f(w) + \sup_{\|w\| \le B} g(w)$$",
    "a logarithm split under an integral": r"$$\int_0^1 \log(f(x) g(x)) dx = \int_0^1 \log f(x) dx + "
    r"\int_0^1 \log g(x) dx$$",
    "a trace under a mean": r"$$\mathbb{E}[\mathrm{tr}((X - Y)(X - Y)^\top)] = \mathrm{tr}(\mathbb{E}[(X "
    r"- Y)(X - Y)^\top])$$",
    "a bound under an integral": SMOOTH
    + r"$$\int_0^1 \|\nabla f(x + s v) - \nabla f(x)\| ds \le \int_0^1 L s \|v\| ds$$",
    "a discount before a mean": r"Let $\gamma \in (0, 1)$. " + DISCOUNTED,
    "a linear rate": r"Let $t > 0$. Then $$(1 - \frac{m}{L})^t \|x\|^2 \le \exp(-t \frac{m}{L}) \|x\|^2$$",
    "a measure": r"$$\int_X (f(x) + 2 g(x)) d\mu(x) = \int_X f(x) d\mu(x) + 2 \int_X g(x) d\mu(x)$$",
    "a shared order of growth": r"$$(a + b)^2 + O(h^2) = a^2 + 2ab + b^2 + O(h^2)$$",
    "a policy as a superscript": r"$$\|V^\pi - V^*\| \le \|V^\pi - V\| + \|V - V^*\|$$",
    "a subscript as an argument": BREGMAN + r"$$V_z(u) - V_z(v) = h(u) - h(v) - g(z) (u - v)$$",
    "a sum that runs on": r"Hence $$\sum_{t=1}^T (f(x_t) - f(y)) \le c$$ "
    r"So $$\sum_{t=1}^T f(x_t) - f(y) + 1 \le c + 1$$",
    "a bound on a projection": PROJECTED + r"$$c - \|y_{t+1} - z\|^2 \le c - \|x_{t+1} - z\|^2$$",
    "a law at other arguments": BELLMAN + r"$$2 Q(u, b) = 2 r(u, b) + 2 \mathbb{E}_{y \sim P(\cdot | u, b)}[V(y)]$$",
    "a function that comes again as a value": r"Let $$k(t) := t^2$$ Also $$(k + 1)^2 = k^2 + 2k + 1$$",
    "a gradient that names no variable": r"$$\nabla \log(1 + \theta^2) = \frac{2\theta}{1 + \theta^2}$$",
    "entries as calls": r"$$\frac{\mathbf{w}(i,j)}{\mathbf{w}(i,j) + \mathbf{w}(j,i)} + "
    r"\frac{\mathbf{w}(j,i)}{\mathbf{w}(i,j) + \mathbf{w}(j,i)} = 1$$",
}

NOT_CONFIRMED = {
    "a supremum split as a sum": SUP + r"(f(w) + g(w)) = \sup_{\|w\| \le B} f(w) + \sup_{\|w\| \le B} g(w)$$",
    "a minus out of a supremum": SUP + r"(-f(w)) = -\sup_{\|w\| \le B} f(w)$$",
    "a factor of unknown sign": SUP + r"c f(w) = c \sup_{\|w\| \le B} f(w)$$",
    "suprema over two sets": SUP + r"f(w) \le \sup_{\|w\| \le C} f(w)$$",
    "a supremum dropped": SUP + r"f(w) = f(w)$$",
    "a supremum over a function dropped": r"$$\sup_{\|f\| \le B} (f(x) + B - B) = f(x)$$",
    "a supremum of a letter dropped": SUP + r"L = L$$",
    "a discount of unknown sign": DISCOUNTED,
    "an integral backwards": r"$$\int_a^b 2 f(x) dx \le \int_a^b (1 + f(x)^2) dx$$",
    "a random factor out of a mean": r"$$\mathbb{E}[X \log(f(X) g(X))] = X \mathbb{E}[\log f(X) + \log g(X)]$$",
    "a drawn factor out of a mean": r"$$\mathbb{E}_{x \sim p}[x f(x)] = x \mathbb{E}_{x \sim p}[f(x)]$$",
    "a hypothesis on the name of a bound variable": r"Let $x > 0$. Then $$\int_{-1}^1 f(|x|) dx = "
    r"\int_{-1}^1 f(x) dx$$",
    "two means taken for independent": r"$$1 + \mathbb{E}[X Y] = 1 + \mathbb{E}[X] \mathbb{E}[Y]$$",
    "a mean under another law": r"$$1 + \mathbb{E}_p[X^2] = 1 + \mathbb{E}_q[X^2]$$",
    "two measures": r"$$\int_X f(x) d\mu(x) = \int_X f(x) d\nu(x)$$",
    "a measure taken for a length": r"$$\int_0^1 x \, d\mu(x) = \frac{1}{2}$$",
    "an order of growth dropped": r"$$a + O(h) = a + O(h^2)$$",
    "an order of growth cancelled": r"$$a + O(h) - O(h) = a$$",
    "a law that did not follow its arguments": BELLMAN + r"$$Q(u, b) - Q(u, c) = r(u, b) - r(u, c)$$",
    "a set that did not follow its argument": r"For all $s$, $$2 W(s) \le \max_{a \in A(s)} g(a) + s$$ "
    r"So $$2 W(u) \le \max_{a \in A(s)} g(a) + u$$",
    "a limit taken for a second index": r"$$1 + \sum_{j \le i} 1 = 1 + \sum_{i=1}^n i$$",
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
