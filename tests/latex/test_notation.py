"""What the reader takes a formula to say."""

import pytest

from symbound.elaborate.reading import NoClaim
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.syntax.formulas import parse
from symbound.syntax.names import canonical

SCOPE, _ = Scope().given(
    list(
        map(
            parse,
            [r"A, B \in \mathbb{R}^{d \times d}", r"x, y \in \mathbb{R}^d", r"a, b, c, t \in \mathbb{R}", "|S| > 0"],
        )
    )
)


@pytest.mark.parametrize(
    ("tree", "spellings"),
    [
        ("transpose(A)", [r"A^T", r"A^\top", r"A^{\mathrm{T}}", r"A^\mathsf{T}", r"A^{\operatorname{T}}", "Aᵀ"]),
        ("transpose(A)", [r"A^\intercal", r"A^{\rm T}", r"{A}^{\text{T}}", r"A^{\!\top}"]),
        ("inv(transpose(A))", [r"A^{-\top}", "A^{-T}", r"(A^T)^{-1}", r"{A^T}^{-1}"]),
        ("trace(mul(A, B))", [r"\mathrm{tr}(AB)", r"\text{Tr}\left[ A B \right]", r"\operatorname{tr} AB", "tr(AB)"]),
        ("trace(mul(A, B))", [r"{\rm tr}\big(A\,B\big)", r"\operatorname{trace}\{A \cdot B\}", r"\mathrm{tr}{AB}"]),
        ("log(det(A))", [r"\log\det A", r"\ln |A|", r"\log(\det(A))", r"\ln\lvert A\rvert"]),
        ("mul(abs(a), abs(b))", ["|a||b|", r"\left|a\right|\left|b\right|", r"\vert a\vert \, \vert b\vert"]),
        ("abs(add(abs(a), neg(abs(b))))", ["||a|-|b||", r"\left||a| - |b|\right|"]),
        ("div(a, |S|)", [r"\frac{a}{|S|}", "a/|S|", r"{a \over \lvert S \rvert}"]),
        ("pow(norm(x), 2)", [r"\|x\|^2", r"\|x\|_2^2", "||x||^2", r"\lVert x \rVert^{2}_{2}", "‖x‖²"]),
        ("pow(norm(x), 2)", [r"\left|\left| x \right|\right|^2", r"\left\| x \right\|_{\ell_2}^2"]),
        ("norm(A)", [r"\|A\|_F", r"\|A\|_{\mathrm{F}}"]),
        ("mul(transpose(x), A, x)", [r"\|x\|_A^2", r"\langle x, x \rangle_A"]),
        ("mul(transpose(x), y)", [r"\langle x, y \rangle", r"x \cdot y", "⟨x, y⟩", r"\left< x, y \right>"]),
        ("trace(mul(transpose(A), B))", [r"\langle A, B \rangle_F"]),
        ("mul(A, mul(transpose(x), y))", ["A x^T y"]),
        ("mul(transpose(x), y, A)", ["x^T y A"]),
        ("mul(div(1, 2), a)", [r"\tfrac12 a", r"\frac{1}{2} a", "½a", r"1/2 \cdot a"]),
        ("mul(1/10, a)", ["0.1 a", ".10a"]),
        ("neg(pow(a, 2))", ["-a^2", "−a²"]),
        ("exp(neg(mul(t, A)))", ["e^{-tA}", r"\exp(-tA)", r"\exp\{-t A\}", r"\mathrm{e}^{-tA}", r"\exp{-tA}"]),
        ("log(mul(2, pi, a))", [r"\log 2\pi a"]),
        ("mul(log(a), log(b))", [r"\log a \log b", r"\log a \cdot \log b", r"\log(a) \log(b)"]),
        ("pow(log(a), 2)", [r"\log^2 a", r"\log(a)^2"]),
        ("div(log(a), log(2))", [r"\log_2 a"]),
        ("mul(d, log(a))", [r"d \log a"]),
        ("mul(c, add(a, b))", ["c(a+b)", r"c \left[ a + b \right]"]),
        ("f(add(a, b))", ["f(a+b)"]),
        ("diff(pow(t, 2), t, t)", [r"\frac{d}{dt} t^2", r"\frac{\partial t^2}{\partial t}", r"\partial_t t^2"]),
        ("diff(pow(t, 2), t, t)", [r"\frac{\mathrm{d}}{\mathrm{d}t}\left[t^2\right]", r"\partial t^2/\partial t"]),
        ("diff(diff(pow(t, 3), t, t), t, t)", [r"\frac{d^2}{dt^2} t^3", r"\frac{\partial^2 t^3}{\partial t^2}"]),
        ("diff(mul(transpose(x), y), x, x)", [r"\nabla_x x^T y", r"\nabla_{x} (x^T y)"]),
        ("integral(add(t, a), t, 0, 1)", [r"\int_0^1 t + a \, dt", r"\int\limits^{1}_{0} (t + a) \mathrm{d}t"]),
        ("integral(mul(d, t), t, 0, 1)", [r"\int_0^1 d t \, dt"]),
        ("add(integral(t, t, 0, 1), mul(d, a))", [r"\int_0^1 t \, dt + d a"]),
        ("volume(norm(x), x)", [r"\int_{\mathbb{R}^d} \|x\| dx", r"\int_{x \in ℝ^d} \|x\| \, dx"]),
        ("add(sum(mul(a, z(i)), i, 1, d), b)", [r"\sum_{i=1}^d a z_i + b"]),
        ("expect(norm(x), x, y, A)", [r"\mathbb{E}_{x \sim \mathcal{N}(y, A)} \|x\|", r"E_{x \sim N(y, A)}[\|x\|]"]),
        ("expect(norm(x), x, y, A)", [r"\langle \|x\| \rangle_{\mathcal{N}(x; y, A)}"]),
        ("add(a, b)", [r"\underbrace{a + b}_{\text{both}}", r"$a \,+\, b$ % c", r"\color{red} a + {} b \label{e}."]),
    ],
)
def test_spellings(tree, spellings):
    assert [repr(SCOPE.term(parse(text))) for text in spellings] == [tree] * len(spellings)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (r"\Sigma", ["Sigma", "Σ", r"\Sigma"]),
        (r"\mu_{1}", ["mu_1", "mu1", "μ₁", r"\mu_1", r"{\mu}_{1}"]),
        (r"\hat{\beta}", ["beta_hat", "β̂", r"\widehat\beta", r"\Hat\beta"]),
        (r"\tilde{z}", [r"\Tilde{z}"]),
        (r"v^{\perp}", [r"v^\bot"]),
        (r"\hat{\mathbf{x}}_{i}", [r"\bm{\hat x}_i", r"\hat{\boldsymbol{x}_i}"]),
        ("x_{0}'", ["x'_0", r"x_0^\prime"]),
        ("|S|", ["|S|", r"\lvert S \rvert"]),
        (r"\mathrm{RSS}", ["RSS", r"\text{RSS}"]),
    ],
)
def test_one_spelling_for_a_name(name, spellings):
    assert {canonical(spelling) for spelling in spellings} == {name}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a/bc", "`a/(bc)` or `(a/b)c`"),
        (r"\log a / b", "inside or outside"),
        (r"\log a \, b", "inside or outside"),
        (r"\log(2\pi)^d", "the bracket or to the value"),
        (r"\mathrm{tr}(A^T A)^{-1}", "the bracket or to the value"),
        (r"\frac{d}{dt}(t + 1)(t - 1)", "inside or outside"),
        (r"\frac{d a}{d b}", "a derivative or a quotient"),
        (r"\sum_{i=1}^d z_i + w_i", "outside the sum"),
        ("|x|", "length"),
        (r"x \times y", "cross"),
        (r"\log A", "each entry"),
        (r"e^{x}", "each entry"),
        ("a^T", "a power or a transpose"),
        ("A' A", "a transpose or another name"),
        ("(A B)'", "a transpose or a derivative"),
        ("a^10", "only the next character"),
        ("e^-a", "only the next character"),
        ("1e-3", "power of ten"),
        (r"1\,000", "two numbers"),
        ("√ab", "how far the root reaches"),
        (r"\nabla_x (A x)", "Jacobian"),
        (r"\frac{\partial}{\partial d} d^2", "integer"),
        (r"\int_0^1 t^2", "no differential"),
        (r"\int_0^1 t \, dt^2", "plain variable"),
        (r"\int_0^1 t \, dW(t)", "process"),
        (r"O(a)", "order of growth"),
        (r"a \pm b", "`\\pm` at column 3"),
        ("(a + b", "never closed"),
        ("a + |b", "bars"),
        ("a +", "missing"),
    ],
)
def test_two_readings_or_none_are_refused_with_the_cause(text, words):
    with pytest.raises(Unread) as error:
        SCOPE.term(parse(text))
    assert words in str(error.value)


@pytest.mark.parametrize(
    "sign", [r"\approx", r"\propto", r"\sim", r"\in", r"\to", r"\overset{d}{=}", r"\overset{!}{=}"]
)
def test_other_relations_are_no_equations(sign):
    with pytest.raises(NoClaim):
        SCOPE.read(parse(f"a {sign} b"))


def test_a_chain_has_one_fact_for_each_sign():
    text = r"\begin{aligned} a &\overset{\eqref{eq:1}}{=} b \\ &\le c \\ t &\neq 0 \end{aligned}, \quad (20)"
    facts = [(repr(left), relation, repr(right)) for relation, left, right in SCOPE.read(parse(text)).facts]
    assert facts == [("a", "=", "b"), ("b", "<=", "c"), ("t", "!=", "0")]


def test_zero_and_identity_take_their_size_from_where_they_stand():
    scope, _ = Scope().given([parse(r"X \in \mathbb{R}^{n \times p}")])
    (fact,) = scope.read(parse("(I - X X^T) X (I + X^T X) = 0")).facts
    assert [term.shape for term in t.subterms(fact.left) if term.op == "identity"] == [("n", "n"), ("p", "p")]
    assert fact.right is t.zero(("n", "p"))
    assert SCOPE.term(parse(r"\operatorname{tr}(I)")) is t.trace(t.identity("d"))


def test_an_entry_of_a_vector_is_a_function_of_it():
    entry = SCOPE.term(parse("x_1"))
    assert (entry.data, entry.args[0]) == ("entry", SCOPE.term(parse("x")))
