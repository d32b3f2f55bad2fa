from fractions import Fraction

import pytest
from presentation_samples import AWKWARD, A, B, a, b, long_rows, x

from symbound.kernel import terms as t
from symbound.kernel.terms import Fact
from symbound.printing import fact_latex, fact_text, misfit_message, name_latex, name_text, term_latex, term_text
from symbound.printing.boxes import items_of, row
from symbound.printing.breaking import broken, width
from symbound.printing.latex import to_latex
from symbound.printing.layout import term_box

i, s = t.index("i"), t.symbol("t'")
series = t.total(t.item("y", (i,)), i, t.ONE, t.dimension("n"))


@pytest.mark.parametrize(
    ("term", "latex", "text"),
    [
        (t.mul(B, A), "B A", "B A"),
        (t.sub(a, t.add(a, b)), "a - (a + b)", "a − (a + b)"),
        (t.add(t.add(a, b), a), "(a + b) + a", "(a + b) + a"),
        (t.mul(A, t.mul(B, A)), "A (B A)", "A (B A)"),
        (t.neg(t.mul(a, b)), "-a b", "−a b"),
        (t.mul(t.neg(a), b), "(-a) b", "(−a) b"),
        (t.sub(a, t.neg(b)), "a - (-b)", "a − (−b)"),
        (t.power(t.number(-2), a), "(-2)^{a}", "(−2)^a"),
        (t.mul(t.TWO, t.number(3)), r"2 \cdot 3", "2 · 3"),
        (t.mul(t.TWO, t.HALF), r"2 \cdot \frac{1}{2}", "2 · ½"),
        (t.mul(t.div(a, b), a), r"\frac{a}{b} a", "(a/b) a"),
        (t.div(a, t.mul(t.TWO, b)), r"\frac{a}{2 b}", "a/(2 b)"),
        (t.div(t.div(a, b), a), r"\frac{\frac{a}{b}}{a}", "(a/b)/a"),
        (t.power(t.div(a, b), t.TWO), r"\left( \frac{a}{b} \right)^{2}", "(a/b)²"),
        (t.power(a, t.number(Fraction(2, 3))), "a^{2/3}", "a^(2/3)"),
        (t.power(s, t.TWO), "(t')^{2}", "(t′)²"),
        (t.transpose(t.inv(A)), r"(A^{-1})^{\top}", "(A⁻¹)ᵀ"),
        (t.log(t.det(A)), r"\log \det(A)", "log det(A)"),
        (t.mul(t.log(a), b), r"\log(a) b", "log(a) b"),
        (t.power(t.log(a), t.TWO), r"(\log a)^{2}", "(log a)²"),
        (t.exp(t.neg(t.mul(A, a))), "e^{-A a}", "e^(−A a)"),
        (t.exp(t.symbol("e")), r"\exp(e)", "exp(e)"),
        (t.add(A, t.identity("d")), "A + I", "A + I"),
        (t.trace(t.identity("d")), r"\operatorname{tr}(I_{d})", "tr(I_d)"),
        (t.norm(A), r"\lVert A \rVert_{F}", "‖A‖_F"),
        (t.mul(series, a), r"\left( \sum_{i = 1}^{n} y_{i} \right) a", "(∑ᵢ₌₁ⁿ yᵢ) a"),
        (t.integral(t.add(s, a), s, t.ZERO, t.ONE), r"\int_{0}^{1} (t' + a) \, \mathrm{d} t'", "∫₀¹ (t′ + a) dt′"),
        (t.diff(t.log(a), a), r"\frac{\partial}{\partial a}(\log a)", "(∂/∂a)(log a)"),
        (t.named("h", t.log(a), a), "h(a)", "h(a)"),
        (t.apply(r"p(□ \mid □)", (a, b, x)), r"p(a \mid b)", "p(a ∣ b)"),
    ],
)
def test_a_term_is_printed_as_written(term, latex, text):
    assert (term_latex(term), term_text(term)) == (latex, text)


def test_conditions_read_as_words():
    facts = t.invertible(A), t.sign(">", a), t.sign(">", A), t.invertible(a)
    assert list(map(fact_text, facts)) == ["A is invertible", "a > 0", "A ≻ 0", "a ≠ 0"]
    assert fact_latex(Fact("<=", A, B)) == r"A \preceq B"


@pytest.mark.parametrize(
    ("name", "text"),
    [(r"\hat{\beta}_{1}", "β̂₁"), ("|S|", "|S|"), (r"\mathcal{D}(Q\|P)", "𝒟(Q‖P)"), (r"\mathbf{x}^{*}", "𝐱*")],
)
def test_a_plain_name_keeps_its_spelling(name, text):
    assert (name_latex(name), name_text(name)) == (name, text)


@pytest.mark.parametrize(
    "name", [*AWKWARD[:4], "x^1^2", "x_", "{x", "x}", r"\href{a}{b}", "a%b", "$", r"\text{\x}", ""]
)
def test_any_other_name_is_text(name):
    latex = name_latex(name)
    assert latex.startswith(r"\text{") and latex.isascii() and latex.isprintable()
    assert not any(command in latex for command in (r"\input", r"\href", r"\def", r"\end", "<"))


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        (Fact("=", t.mul(A, x, B), x), "cannot multiply A x (d×1) by B (d×d)"),
        (Fact("=", t.log(t.sub(A, x)), a), "cannot add A (d×d) and x (d×1)"),
        (Fact("=", t.det(x), a), "a determinant needs a square matrix, not x (d×1)"),
        (Fact("=", A, a), "the two sides differ in shape: A (d×d) and a (a scalar)"),
        (Fact("<", x, x), "an order compares scalars or square matrices, not x (d×1) and x (d×1)"),
        (Fact("=", A, B), ""),
    ],
)
def test_a_misfit_names_the_operands_and_their_shapes(fact, message):
    assert misfit_message(fact) == message


def test_shared_and_deep_terms_are_cut_short():
    shared = deep = a
    for _ in range(3000):
        shared, deep = t.add(shared, shared), t.sqrt(deep)
    for term in shared, deep, t.number(10**9000):
        assert len(term_latex(term)) < 300_000 and len(term_text(term)) < 300_000
    assert r"\dots" in term_latex(shared) and "…" in term_text(deep)


def test_breaking_a_sum_loses_nothing():
    box = term_box(long_rows().steps[0].verdict.claim.right)
    lines = broken(box, 20)
    assert len(lines) > 5 and max(map(width, lines)) <= 20
    assert items_of(row(*lines)) == items_of(box)


def test_a_root_of_a_fraction_is_opened_to_break_inside():
    lines = list(map(to_latex, broken(term_box(long_rows().steps[1].verdict.claim.right), 25)))
    assert lines[0].startswith(r"\biggl[ \frac{1}{b} \bigl( 2 ") and lines[-1].endswith(r"\bigr) \biggr]^{1/2}")
    assert all(line.startswith("+") for line in lines[1:])
