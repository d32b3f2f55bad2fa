"""Notation that authors use without a word on it. Each row has a twin with one slip."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_document, check_text

# The row, a piece of it, and a slip in that piece's place.
ROWS = {
    "prime as a transpose": (r"(y - Xb)'(y - Xb) = y'y - 2 b'X'y + b'X'Xb", "2 b", "b"),
    "Iverson's bracket": (r"\sum_{i=1}^n [y_i = 1] + \sum_{i=1}^n [y_i \neq 1] = n", r"\neq", ">"),
    "value at a point": (r"\frac{d}{dx} x^2 \Big|_{x=3} = 6", "x=3", "x=2"),
    "factor before a value at a point": (r"(x - a) \frac{d}{dx} x^2 \Big|_{x=a} = 2a(x - a)", "2a(x - a)", "0"),
    "gradient at a point": (r"\left. \nabla_w \|w - b\|^2 \right|_{w=0} = -2b", "-2b", "2b"),
    "gradient with two arguments": (
        r"\|w - \nabla f(w, z)\|^2 = \|w\|^2 - 2 \langle \nabla f(w, z), w \rangle + \|\nabla f(w, z)\|^2",
        r"+ \|\nabla f(w, z)",
        r"+ \|\nabla f(w, y)",
    ),
    "gradient with no point": (r"\|\nabla L + g\|^2 = \|\nabla L\|^2 + 2 \nabla L^\top g + \|g\|^2", "L^", "J^"),
    "partial derivatives": (r"\sum_{i=1}^n \partial_i f(x)^2 = \|\nabla f(x)\|^2", r"\partial_i", r"\partial_j"),
    "gradient of one block": (r"2 \nabla_i f(x) = \nabla_i f(x) + \nabla_i  f(x)", "i  f", "j f"),
    "a gradient is no row": (
        r"\nabla f(x)^\top \nabla f(x) + 0 = \|\nabla f(x)\|^2",
        r"^\top \nabla f(x)",
        r" \nabla f(x)^\top",
    ),
    "bullet": (r"A \bullet (B + C) = \operatorname{tr}(A^\top B) + C \bullet A", r"A^\top B", "A B"),
    "full stop as a product": (r"\frac{2.\log(T).K}{2} = K \log(T)", "{2}", "{3}"),
    "sign as a label": (r"u^+\left(x\right) + u^+(x) = 2 u^+(x)", "2 u^+", "2 u^-"),
    "quantifier in an event": (r"\mathbb{P}(\forall i \in S, X_i > 0) \le 1", r"\le 1", r"\le 0"),
    "words in brackets": (r"a + a = 2a (\text{by adding up})", "2a", "3a"),
    "note over an operator": (r"a + a \mathop{=}\limits^{(1)} 2a", "(1)", "d"),
    "length by its name": (r"a + a \mkern-\thickmuskip \buildrel{(1)} \over = 2a", "2a", "3a"),
    "all members but one": (r"\sum_{i \neq j} a_i + a_j = \sum_{i=1}^n a_i", "+ a_j", "+ a_k"),
    "set without a member": (r"\sum_{a \in A \setminus \{b\}} f(a) + f(b) = \sum_{a \in A} f(a)", "+ f", "- f"),
    "members with a property": (r"\sum_{i: y_i = 1} a_i + \sum_{i: y_i \neq 1} a_i = \sum_{i=1}^n a_i", r"\neq", ">"),
    "complement": (r"\sum_{i \in S} a_i + \sum_{i \notin S} a_i = \sum_{i=1}^n a_i", r"\notin S", r"\notin R"),
    "pairs": (r"\sum_{(s, a) \in S \times A} f(s, a) = \sum_{a \in A} \sum_{s \in S} f(s, a)", r"s \in S", r"s \in A"),
    "constant with a function's letter": (r"\int_0^1 L t \, dt = \frac{L}{2}", "{2}", "{3}"),
    "score": (r"\nabla_\theta p(x|\theta) = p(x|\theta) \nabla_\theta \log p(x|\theta)", r"\log p(x", r"\log p(y"),
    "shifted series": (
        r"\sum_{t=0}^\infty \gamma^t R_{t+1} = R_1 + \gamma \sum_{t=0}^\infty \gamma^t R_{t+2}",
        "{t+2}",
        "{t+1}",
    ),
    "return from a time on": (
        r"\sum_{k=0}^\infty \gamma^k R_{t+k+1} = R_{t+1} + \gamma \sum_{k=0}^\infty \gamma^k R_{t+k+2}",
        r"+ \gamma",
        "+",
    ),
    "mean by a mass function": (r"\sum_{x} x^2 \Pr(X = x) = \mathbb{E}[X^2]", r"\sum_{x}", r"\sum_{x \in A}"),
    "total probability": (r"\sum_{y} \Pr(X = x | Y = y) \Pr(Y = y) = \Pr(X = x)", r"\Pr(Y = y)", r"\Pr(Z = y)"),
    "total expectation": (r"\mathbb{E}[X] = \sum_{k} \Pr(Y = k) \mathbb{E}[X | Y = k]", "| Y", "| Z"),
    "marginal": (r"\sum_{y} \Pr(X = x, Y = y | Z = z) = \Pr(X = x | Z = z)", "x | Z = z", "x"),
    "divergence": (r"\mathcal{L}(q) + D_{KL}(q \| p) \ge \mathcal{L}(q)", "+", "-"),
    "stochastic gradient": (r"\mathbb{E}_{z}[\nabla f(w, z)]^\top v = \nabla f(w)^\top v", "_{z}", "_{y}"),
    "integral along a segment": (
        r"f(y) - f(x) - \nabla f(x)^\top (y - x) = \int_0^1 (\nabla f(x + t(y - x)) - \nabla f(x))^\top (y - x) dt",
        "t(y - x)",
        "t^2 (y - x)",
    ),
    "Hessian along a segment": (r"\nabla f(x + v) - \nabla f(x) = \int_0^1 \nabla^2 f(x + t v) v \, dt", "^1", "^2"),
    "inner product of a space": (
        r"\|f-g\|_{\mathcal{H}}^2 = \|f\|^2_{\mathcal{H}} - 2 \langle f, g \rangle_{\mathcal{H}} + \|g\|_\mathcal{H}^2",
        r"_\mathcal{H}^2",
        "^2",
    ),
    "standard deviation": (
        r"\frac{1}{\sigma \sqrt{2\pi}} \int_{-\infty}^\infty \exp(-\frac{(x - a)^2}{2\sigma^2}) dx = 1",
        r"2\sigma^2",
        r"\sigma^2",
    ),
    "reason beside a relation": (r"a^2 \geq^{(a)} 0", "(a)", "*"),
    "reason in the margin": (r"a x + b = b \marginpar{Since $a = 0$.}", "a = 0", "a = 1"),
    "rate to the power of the horizon": (r"(1 - a)^T x_T = (1 - a) (1 - a)^{T - 1} x_T", "T - 1", "0"),
    "divisor with a free index": (r"\frac{a}{L_i} - \frac{a}{2 L_i} = \frac{a}{2L_i}", "2L_i", "2L_j"),
    "divisor with a free index under a sum": (
        r"\sum_{k=1}^n \frac{L_k}{L_i} = \frac{1}{L_i} \sum_{k=1}^n L_k",
        r"\frac{1}{L_i} \sum_{k=1}^n L_k",
        "n",
    ),
    "integral of a derivative": (r"h(1) - h(0) = \int_0^1 h'(t) dt", "h'", "h''"),
    "gradient by coordinates": (r"\sum_{i=1}^d |\nabla_i f(x)|^2 = \|\nabla f(x)\|^2", "|^2 =", "| ="),
    "entropy": (r"-\sum_{x} p(x) \log p(x) = H(X)", "-", ""),
    "conditional entropy": (r"-\sum_{x,y} p(x,y) \log p(y|x) = H(Y|X)", "H(Y|X)", "H(X|Y)"),
    "chain rule of entropy": (r"H(X,Y) = H(X) + H(Y|X)", "+ H(Y|X)", "+ H(Y)"),
    "entropy with a factor": (r"a H(X,Y) = a H(X) + a H(Y|X)", "+ a", "+"),
    "conditioning lowers entropy": (r"H(X|Y) \le H(X)", r"\le", r"\ge"),
    "mutual information": (r"\sum_{x,y} p(x,y) \log \frac{p(x,y)}{p(x)p(y)} = I(X;Y)", "p(x)p(y)", "p(x)"),
    "derivative under an integral": (
        r"\frac{\partial}{\partial \theta} \int p(x|\theta) dx = \int \frac{\partial}{\partial \theta} p(x|\theta) dx",
        r"\int ",
        r"\int_0^\theta ",
    ),
    "score function": (
        r"\nabla_\theta \mathbb{E}_{x \sim p_\theta}[f(x)] = "
        r"\mathbb{E}_{x \sim p_\theta}[f(x) \nabla_\theta \log p_\theta(x)]",
        r"f(x) \nabla_\theta \log p_\theta(x)",
        r"\nabla_\theta f(x)",
    ),
    "derivative by one member": (
        r"\frac{\partial}{\partial \pi_k} \sum_{j=1}^K N_j \log \pi_j = \frac{N_k}{\pi_k}",
        r"\frac{N_k}{\pi_k}",
        "0",
    ),
    "member in a sum within a sum": (
        r"\frac{\partial}{\partial w_j} \sum_{n=1}^N (t_n - \sum_{i=1}^M w_i \phi_i(x_n))^2 = "
        r"-2 \sum_{n=1}^N (t_n - \sum_{i=1}^M w_i \phi_i(x_n)) \phi_j(x_n)",
        r"\phi_j(x_n)",
        "w_j",
    ),
    "Kronecker's delta": (r"\sum_{i=1}^n \sum_{j=1}^n \delta_{ij} a_i b_j = \sum_{i=1}^n a_i b_i", r"\delta", "c"),
    "logistic function": (r"1 - \sigma(a) = \sigma(-a)", "(-a)", "(1 - a)"),
    "rows of a design matrix": (r"\sum_{i=1}^n x_i x_i^T = X^T X", "X^T X", "2 X^T X"),
    "mean by a density": (r"\int_{-\infty}^{\infty} x^2 f_X(x) dx = \mathrm{E}(X^2)", r"{-\infty}", "{0}"),
    "distribution function": (r"\int_{-\infty}^{x} f_X(t) dt = F_X(x)", "F_X", "F_Y"),
    "distribution function of a sum": (
        r"F_X(a + b) = \Pr(X \le a + b)",
        r"a + b) = \Pr(X \le a + b)",
        "a + b) = F_X(a) + F_X(b)",
    ),
    "covariance": (r"\frac{\partial}{\partial \Sigma} \log|\Sigma| = \Sigma^{-1}", "= ", "= -"),
}


@pytest.mark.parametrize(("row", "piece", "slip"), ROWS.values(), ids=ROWS)
def test_a_row_is_confirmed_and_its_twin_is_not(row, piece, slip):
    assert piece in row
    assert (is_confirmed(f"$${row}$$"), is_confirmed(f"$${row.replace(piece, slip)}$$")) == (True, False)


@pytest.mark.parametrize(("sign", "status"), [(r"\le", "proved"), ("=", "open")])
def test_dots_between_rows_stand_for_steps_that_are_left_out(sign, status):
    [step] = check_text(rf"\begin{{align}} (a + b)^2 &= \dots \\ &{sign} 2a^2 + 2b^2 \end{{align}}").steps
    assert (step.verdict.status, step.verdict.severity) == (status, None)


def test_a_later_word_on_a_matrix_replaces_its_earlier_shape():
    text = r"Let $A \in \mathbb{R}^{m \times n}$. $$x = y + y$$ The matrix $A$ is symmetric. $$r^T A p = (A r)^T p$$"
    assert is_confirmed(text)


def test_a_gradient_with_an_operand_is_no_name():
    assert not is_confirmed(r"$$\nabla_s \|s\|^2 = \|s\|^2 \nabla_s$$")


# What the style files of several conferences do to number the lines of a submission.
WRAPPED = r"""\newcommand*\wrap[1]{\expandafter\let\csname old#1\expandafter\endcsname\csname #1\endcsname
\expandafter\let\csname oldend#1\expandafter\endcsname\csname end#1\endcsname
\renewenvironment{#1}{\linenomath\csname old#1\endcsname}{\csname oldend#1\endcsname\endlinenomath}}
\wrap{align*}\wrap{equation}"""


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (WRAPPED, r"\begin{align*} a + a &= 2a \end{align*}"),
        (WRAPPED, r"\begin{equation} a + a = 2a \end{equation}"),
        (r"\def\up#1#2{\raisebox{1pt}{$#1#2$}}\def\T{^{\mathpalette\up\intercal}}", r"$$(AB)\T = B\T A\T$$"),
        (r"\DeclareRobustCommand*\cal{\@fontswitch\relax\mathcal}", r"$${\cal L} + \mathcal{L} = 2{\cal L}$$"),
        (
            r"\let\l\left \let\r\right \def\left{\mathopen{}\mathclose\bgroup\l} \def\right{\aftergroup\egroup\r}",
            r"$$\left(a + b\right)^2 = a^2 + 2ab + b^2$$",
        ),
        (
            r"\usepackage{marginnote} \def\why#1{\checkoddpage\ifoddpage\marginnote{#1}[1ex]\else\marginnote{#1}\fi}",
            r"$$a + a = 2a. \why{Add up.}$$",
        ),
        (r"\def\sq{^{\mathsmaller{2}}}", r"$$a\sq = a a$$"),
        (r"\newcommand\widebar[1]{\wide@bar{#1}{0}}", r"$$\widebar{x} + \bar{x} = \mfrac{4}{2} \bar{x}$$"),
    ],
)
def test_typesetting_changes_no_verdict(tmp_path, preamble, body):
    text = rf"\documentclass{{article}}\makeatletter {preamble} \makeatother\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(text)
    assert [step.verdict.status for step in check_document(tmp_path / "paper.tex").steps] == ["proved"]


MEANT_OTHERWISE = [
    r"For each row $i$, $$\sum_{j \neq i} |A_{ij}| = \sum_{j \neq i} |A_{ji}|$$",
    r"For fixed $j$, $$\sum_{i \neq j} (a_i - a_j) = 0$$",
    r"Let $u,v$ be functions of $x$. $$[uv + x]_{x=0}^{1} = 1$$",
    r"Let $y = x^2$. $$\left. (x+y) \right|_{x=1} = 1 + x^2$$",
    r"Let $L = (\theta - 1)^2$. $$\left. (L + \lambda\theta^2) \right|_{\theta=0} = L$$",
    r"Let $X,Y$ be dependent random variables. "
    r"$$\mathbb{E}\left[\left. \mathbb{E}[xY] \right|_{x=X}\right] = \mathbb{E}[XY]$$",
    r"Let $Y$ be a standard Gaussian. $$\left. \Pr(Y \le x) \right|_{x=Y} = 1$$",
    r"We have $$\left. \sum_{i=1}^n i x \right|_{x=i} = \sum_{i=1}^n i^2$$",
    r"Let $X(t)$ be a matrix function, where the prime denotes the derivative in $t$. $$(X'X)' = X'X$$",
    r"Let $X'$ be an independent copy of the random matrix $X$. $$\mathrm{tr}(X'X) \ge 0$$",
    r"Let $Y(t)$ be a fundamental matrix and $Y' = dY/dt$. $$\det(Y'Y) = \det(Y)^2$$",
    r"Let $\bullet$ denote the Hadamard product of matrices. $$A \bullet B = \mathrm{tr}(A^T B)$$",
    r"Let $H \bullet M$ denote the stochastic integral of $H$ against $M$. $$H \bullet M = M \bullet H$$",
    r"Let $A \bullet B = (AB+BA)/2$ be the Jordan product. $$A \bullet B = \mathrm{tr}(A^TB)$$",
    r"For vectors, with the dot product, $$(\mathbf{a}.\mathbf{b})\mathbf{c} = \mathbf{a}(\mathbf{b}.\mathbf{c})$$",
    r"Let $L$ be a Lagrangian depending on $t$. $$\int_0^T tL\, dt = L T^2/2$$",
    r"Let $f(w) = \max_z f(w,z)$. $$\mathbb{E}_z[f(w,z)] = f(w)$$",
    r"Let $\nabla f(w,z)$ be a biased estimator of $\nabla f(w)$. $$\mathbb{E}_z[\nabla f(w,z)] = \nabla f(w)$$",
    r"Let $f(w) = \frac1n\sum_{i=1}^n f(w,z_i)$ be the empirical risk, and $z$ a fresh sample from the population. "
    r"$$\mathbb{E}_z[f(w,z)] = f(w)$$",
    r"Let $X$ be Poisson. $$\sum_{x=1}^n \Pr(X=x) = 1$$",
    r"Let $H$ be a complex Hilbert space. $$\langle x,y\rangle_H = \langle y,x\rangle_H$$",
    r"Let $A$ be an indefinite symmetric matrix and $\langle x,y\rangle_A = x^TAy$. $$\langle x,x\rangle_A \ge 0$$",
    r"We have $$\|f+g\|_{L^1}^2 = \|f\|_{L^1}^2 + 2\langle f,g\rangle_{L^1} + \|g\|_{L^1}^2$$",
    r"Let $q$ be an unnormalised density. $$D_{KL}(p\|q) \ge 0$$",
    r"Let $p(x,z)$ be the joint density. $$\mathrm{KL}(q(z)\|p(x,z)) \ge 0$$",
    r"Let $Z = \sum_x \exp(f_\theta(x))$. "
    r"$$\nabla_\theta \log \frac{\exp(f_\theta(x))}{Z} = \nabla_\theta f_\theta(x)$$",
    r"Let $y = f_\theta(x)$. $$\frac{\partial}{\partial \theta} (y \theta) = y$$",
    r"Let $y = r + \gamma Q_\theta(s')$. "
    r"$$\nabla_\theta (y - Q_\theta(s))^2 = -2 (y - Q_\theta(s)) \nabla_\theta Q_\theta(s)$$",
    r"Let $Z$ be the partition function. "
    r"$$\nabla_\theta \log \frac{\exp(f_\theta(x))}{Z} = \nabla_\theta f_\theta(x)$$",
    r"$$\frac{\partial}{\partial r_t} \sum_{k=t+1}^T \gamma^{k-t} r_k = 1 $$",
    r"$$\frac{\partial}{\partial w_j} \sum_{i=j+1}^{n} w_i^2 = 2 w_j $$",
    r"$$\frac{\partial}{\partial w_j} \sum_{i \in N(j)} a_i w_i = a_j $$",
    r"$$\frac{\partial}{\partial w_j} \sum_{i=1}^n \sum_{k=1}^{i} a_i w_k = \sum_{i=1}^n a_i $$",
    r"For $j \notin S$, $$\frac{\partial}{\partial w_j} \sum_{i \in S} w_i^2 = 2 w_j$$",
    r"$$\frac{\partial}{\partial w_j} \sum_{i,k} A_{ik} w_i x_k = A_{jk} x_k $$",
    r"$$\nabla_\theta^2 \mathbb{E}_{x \sim p_\theta}[f(x)] "
    r"= \mathbb{E}_{x \sim p_\theta}[f(x) \nabla_\theta^2 \log p_\theta(x)] $$",
    r"$$\frac{\partial}{\partial w_j} (\sum_{i} w_i a_i + \|\mathbf{w}\|^2) = a_j $$",
    r"$$\frac{\partial}{\partial w_j} \sum_{i} (w_i - \bar{w}) a_i = a_j $$",
    r"$$\nabla_{\theta} (f(\theta) + g(\theta_1)) = \nabla_\theta f(\theta) $$",
    r"$$\sum_{j \neq i} a_j = \sum_{j=i+1}^{n} a_j - a_i $$",
    r"$$\sum_{j \in N(i), j \neq i} a_j = \sum_{j \in N(i)} a_j - a_i $$",
    r"For $i \notin S$, $$\sum_{j \in S, j \neq i} a_j = \sum_{j \in S} a_j - a_i$$",
    r"$$\sum_{i=1}^n \sum_{j=1}^m \delta_{ij} = n $$",
    r"$$\sum_{i=0}^n \sum_{j=1}^{n} \delta_{ij} = n+1 $$",
    r"For $i \notin S$, $$\sum_{j \in S} \delta_{ij} a_j = a_i$$",
    r"Note that $Q$ depends on $\theta$. "
    r"$$\nabla_\theta (\pi_\theta(a|s) Q(s,a)) = Q(s,a) \nabla_\theta \pi_\theta(a|s)$$",
    r"Let $Z(x) = \sum_y \exp(f_\theta(x,y))$. "
    r"$$\nabla_\theta (f_\theta(x,y) - \log Z(x)) = \nabla_\theta f_\theta(x,y)$$",
    r"Let $Q(s,a) = r(s,a) + \gamma V_\theta(s)$. "
    r"$$\nabla_\theta (\pi_\theta(a|s) Q(s,a)) = Q(s,a) \nabla_\theta \pi_\theta(a|s)$$",
    r"Let $d(s)$ be the stationary distribution of $\pi_\theta$. "
    r"$$\nabla_\theta \sum_s d(s) V_\theta(s) = \sum_s d(s) \nabla_\theta V_\theta(s)$$",
    r"Let $\mu$ be the batch mean of the $x_i$. "
    r"$$\frac{\partial}{\partial x_j} \sum_{i=1}^n w_i (x_i - \mu) = w_j$$",
    r"Let $p_i$ be the softmax of the logits $z_i$. $$\frac{\partial}{\partial z_j} \sum_i p_i z_i = p_j$$",
    r"Let $x^*$ be the minimiser of $g(x,\theta)$ over $x$. "
    r"$$\nabla_\theta (f(x^*) + r(\theta)) = \nabla_\theta r(\theta)$$",
    r"Let $f$ be a network with parameters $\theta$. "
    r"$$\nabla_\theta (f(x) + R(\theta)) = \nabla_\theta R(\theta)$$",
    r"Let $z \sim q_\phi$. $$\nabla_\phi \mathbb{E}_{z}[f(z,\phi)] = \mathbb{E}_{z}[\nabla_\phi f(z,\phi)]$$",
    r"Let $q$ be the variational posterior with parameters $\phi$. "
    r"$$\nabla_\phi \mathbb{E}_{z \sim q}[f(z,\phi)] = \mathbb{E}_{z \sim q}[\nabla_\phi f(z,\phi)]$$",
    r"Let $q = \mathcal{N}(\mu, 1)$. "
    r"$$\nabla_\mu \mathbb{E}_{z \sim q}[f(z,\mu)] = \mathbb{E}_{z \sim q}[\nabla_\mu f(z,\mu)]$$",
    r"$$\nabla_\theta \mathbb{E}_{a \sim \pi_\theta}[Q^\pi(s,a)] "
    r"= \mathbb{E}_{a \sim \pi_\theta}[Q^\pi(s,a) \nabla_\theta \log \pi_\theta(a)] $$",
    r"$$\nabla_\theta \mathbb{E}_{s \sim d^\pi}[V_\theta(s)] "
    r"= \mathbb{E}_{s \sim d^\pi}[\nabla_\theta V_\theta(s)] $$ where $\pi$ has parameters $\theta$.",
    r"Let $p_\theta$ be the uniform density on $[0,\theta]$. "
    r"$$\nabla_\theta \mathbb{E}_{x \sim p_\theta}[f(x)] "
    r"= \mathbb{E}_{x \sim p_\theta}[f(x) \nabla_\theta \log p_\theta(x)]$$",
    r"$$\frac{d}{d\theta} \int \mathbb{1}[x \leq \theta] p(x) dx "
    r"= \int \frac{d}{d\theta} [\mathbb{1}[x \leq \theta] p(x)] dx $$",
    r"Let $x_i$ be the columns of $X$. $$\sum_{i=1}^n x_i x_i^\top = X^\top X$$",
    r"Let $X = [x_1, \dots, x_n] \in \mathbb{R}^{d \times n}$. $$\sum_{i=1}^n x_i x_i^\top = X^\top X$$",
    r"Let $U$ be the matrix of eigenvectors $u_i$. $$\sum_{i=1}^n u_i u_i^\top = U^\top U$$",
    r"Let $F_S(w) = w^2$. $$F_S(w) \leq 1$$",
    r"Let $f_W$ be a neural network with weights $W$. $$\int f_W(x) dx = 1$$",
    r"Let $\sigma$ denote the ReLU. $$\frac{d}{dz}\sigma(z) = \sigma(z)(1 - \sigma(z))$$",
    r"Let $\sigma$ be the sigmoid with temperature $\tau$. $$\frac{d}{dz}\sigma(z) = \sigma(z)(1 - \sigma(z))$$",
    r"Let $\delta_{ij} = y_i - y_j$. $$\sum_j \delta_{ij} = 1$$",
    r"Let $\delta_{ij}$ be the distance between points $i$ and $j$. $$\sum_j \delta_{ij} w_j = w_i$$",
    r"Let $\Sigma$ be an invertible symmetric indefinite matrix. $$x^\top \Sigma^{-1} x \geq 0$$",
    r"Let $\Sigma$ be the cross-covariance of $X$ and $Y$. $$x^\top \Sigma^{-1} y = y^\top \Sigma^{-1} x$$",
    r"Let $H(X,Y)$ denote the cross-entropy between $X$ and $Y$. $$H(X,Y) = H(X) + H(Y|X)$$",
    r"Let $H$ denote the Rényi entropy of order 2. $$H(X,Y|Z) \leq H(X|Z) + H(Y|Z)$$",
    r"Let $y = f^\theta (x)$. $$\frac{\partial}{\partial \theta} (y \theta) = y$$",
    r"Let $y = f_t(x)$. $$\int_0^1 y t \, dt = y/2$$",
]


@pytest.mark.parametrize("text", MEANT_OTHERWISE)
def test_a_custom_yields_to_the_text(text):
    assert not is_confirmed(text)


def test_a_point_after_a_fraction_is_ambiguous():
    assert check_text(r"$$\frac12.4 = 2$$").steps[0].verdict.status == "unread"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\sigma$ be the logistic sigmoid. $$1 - \sigma(a) = \sigma(-a)$$",
        r"Here $\delta_{ij}$ is the Kronecker delta. $$\sum_{j=1}^n \delta_{ij} w_j = w_i$$",
        r"Let $x_i$ be the rows of $X$. $$\sum_{i=1}^n x_i x_i^T = X^T X$$",
        r"$H(X)$ is the entropy of $X$. $$H(X,Y) = H(X) + H(Y|X)$$",
        r"$R(\tau)$ is the return, and $\theta$ the weights. "
        r"$$\nabla_\theta (p_\theta(\tau) R(\tau)) = R(\tau) \nabla_\theta p_\theta(\tau)$$",
    ],
)
def test_words_that_agree_with_a_custom_leave_it_in_force(text):
    assert is_confirmed(text)


DISPLAY = "    $$\n    a + a = 2a\n    $$\n"


def test_an_admonition_goes_on_after_several_blank_lines(tmp_path):
    (tmp_path / "notes.md").write_text(f'??? note "proof"\n\n\n    First,\n\n{DISPLAY}\n\n    Again,\n\n{DISPLAY}')
    assert [step.verdict.status for step in check_document(tmp_path / "notes.md").steps] == ["proved"] * 2


def test_a_display_that_is_indented_as_code_is_named(tmp_path):
    (tmp_path / "notes.md").write_text(f"$$b + b = 2b$$\n\nThen\n\n{DISPLAY}")
    [note] = check_document(tmp_path / "notes.md").unfollowed
    assert "notes.md:5" in note and "indented as code" in note
