"""Hypotheses, definitions and the shapes that are inferred."""

import pytest

from symbound.elaborate.reading import IllShaped
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.kernel import terms as t
from symbound.printing import fact_text
from symbound.syntax.formulas import parse
from symbound.syntax.usage import Head


def scope_of(*given):
    return Scope().given(list(map(parse, given)))[0]


def premises_of(*given):
    return Scope().given(list(map(parse, given)))[1]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("a, b > 0", ["a > 0", "b > 0"]),
        (r"0 < \delta \leq 1", ["0 < δ", "δ ≤ 1"]),
        (r"\delta \in (0, 1]", ["δ > 0", "δ ≤ 1"]),
        (r"a \in [1, \infty)", ["a ≥ 1"]),
        (r"a \in \mathbb{R}_{>0}, \quad b \in \mathbb{R}_+", ["a > 0", "b ≥ 0"]),
        (r"A \in \mathbb{S}^d_{++} \text{ and } B \in \mathbb{S}^d", ["A ≻ 0", "B = Bᵀ"]),
        (r"n \in \mathbb{N}", []),
        (r"n \in \mathbb{Z}", ["n is an integer"]),
        (r"w_i > 0 \quad \forall i", ["wᵢ > 0"]),
        (r"x \sim \mathcal{N}(\mu, \Sigma)", ["Σ ⪰ 0"]),
    ],
)
def test_hypotheses(text, facts):
    assert [fact_text(premise.fact) for premise in premises_of(text)] == facts


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (["a"], "a hypothesis is a relation"),
        ([r"a \approx 1"], "states no fact"),
        ([r"x \in \mathbb{C}"], "not read as a set"),
        ([r"x \in \mathbb{R}^{n-1}"], "a size is a name"),
        ([r"x \in \mathbb{S}^d"], "not read as a set"),
        (["0 < a, b < 1"], "split it"),
        (["x_i < x_j"], "two indices"),
        ([r"x^2 > 0 \quad \forall x \in S"], "values at hand"),
        (["a := b", "b := a"], "in terms of itself"),
        ([r"x \in \mathbb{R}^n", r"x \in \mathbb{R}^m"], "two symbols have the name x"),
        ([r"x \in \mathbb{R}^d", r"d \in \mathbb{R}^n"], "two symbols have the name d"),
        ([r"A \in \mathbb{R}^{d \times d}", "A > 0"], "entry by entry"),
    ],
)
def test_a_hypothesis_that_cannot_be_read_is_an_error_and_changes_nothing(given, words):
    scope = Scope()
    with pytest.raises(Unread, match=words):
        scope.given(list(map(parse, [r"z \in \mathbb{R}", *given])))
    assert not scope.is_declared("z")


def test_the_order_of_hypotheses_does_not_matter():
    given = ["k > 1", "k := 2m", "m := |A|", r"A \in \mathbb{R}^{d \times d}"]
    forwards, backwards = ({premise.fact for premise in premises_of(*texts)} for texts in (given, given[::-1]))
    assert forwards == backwards
    assert repr(scope_of(*given).term(parse("k"))) == "k(mul(2, m(det(A))))"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("ab = ba", {"a": "scalar", "b": "scalar"}),
        ("AB = BA", {"A": "square", "B": "square"}),
        (r"y = X\beta", {"y": "column", "X": "matrix", r"\beta": "column"}),
        ("x^T A y = c", {"x": "column", "A": "matrix", "y": "column", "c": "scalar"}),
        ("x^T y = x y^T", {"x": "square", "y": "square"}),
        ("x^T = x", {"x": "square"}),
        ("A x = x A", {"A": "square", "x": "square"}),
        (r"\mathbf{a} \mathbf{b} = \mathbf{b} \mathbf{a}", {r"\mathbf{a}": "square", r"\mathbf{b}": "square"}),
        ("tr(ab) = tr(a) tr(b)", {"a": "square", "b": "square"}),
        ("e^{-At} = I", {"A": "square", "t": "scalar"}),
        (r"\frac{1}{N} \|x\| = K", {"N": "scalar", "x": "column", "K": "scalar"}),
    ],
)
def test_inferred_shapes(text, kinds):
    reading = Scope().read(parse(text))
    (fact,) = reading.facts

    def kind(rows, columns):
        return ("scalar" if rows == 1 else "column") if columns == 1 else "square" if rows == columns else "matrix"

    assert fact.fits
    assert {symbol.data: kind(*symbol.shape) for symbol in fact.free} == kinds
    assert set(reading.undeclared) == set(kinds)
    declared = scope_of(*reading.inferred).read(parse(text))
    assert (declared.facts, declared.undeclared) == (reading.facts, ())


def test_a_transpose_is_never_dropped_to_make_shapes_fit():
    assert not Scope().read(parse("x^T y + 1 = x y^T + 1")).facts[0].fits


def test_formulas_ahead_settle_a_size_that_a_hypothesis_leaves_open():
    given = [parse(r"X \in \mathbb{R}^{n \times p}"), parse(r"V \succ 0")]
    scope, (premise,) = Scope().given(given, ahead=[parse(r"\oops"), parse("X^T V X = H")])
    assert premise.fact.left.shape == ("n", "n")
    assert scope.read(parse(r"X^T V X \succeq 0")).undeclared == ()


def test_reading_changes_nothing():
    scope = Scope()
    scope.read(parse("x = 1"))
    assert scope.read(parse("x^T x = 1")).facts[0].left.args[1].shape != t.SCALAR


def test_a_definition_carries_its_undeclared_symbols_and_fits_each_use():
    scope = Scope()
    scope, _ = scope.defining(parse("P"), parse("X (X^T X)^{-1} X^T"))
    reading = scope.read(parse("(I_n - P) X = 0"))
    assert reading.facts[0].fits
    assert reading.undeclared == ("X",)
    assert [part.shape for part in t.subterms(reading.facts[0].left) if part.op == "named"] == [("n", "n")]


def test_the_identity_can_lend_its_name_to_a_scalar_only():
    scope = scope_of(r"A \in \mathbb{R}^{d \times d}")
    with pytest.raises(Unread, match="identity"):
        scope, _ = scope.defining(parse("I"), parse("A A^{-1}"))
    assert scope.term(parse("A I")).args[1] is t.identity("d")
    scope, _ = scope.defining(parse("I"), parse(r"\det A"))
    assert scope.term(parse("I")) is t.named("I", t.det(scope.term(parse("A"))))
    scope = scope.forgetting("I")
    assert scope.term(parse("A I")).args[1] is t.identity("d")


def test_a_failed_definition_keeps_the_old_one():
    scope = scope_of(r"x \in \mathbb{R}^d", "k := 2")
    with pytest.raises(IllShaped):
        scope, _ = scope.defining(parse("k"), parse("x + 1"))
    assert scope.is_defined("k")
    assert scope.term(parse("k")) is t.named("k", t.TWO)


def test_a_scope_never_changes():
    scope = scope_of("a > 0")
    other, _ = scope.given([parse("b > 0")])
    assert (other.is_declared("a"), other.is_declared("b"), scope.is_declared("b")) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "head"),
    [
        (r"\hat y", Head(r"\hat{y}")),
        (r"\text{LHS}", Head(r"\mathrm{LHS}")),
        ("h(x, y)", Head("h", ("x", "y"), True)),
        (r"q(\theta)", Head(r"q(\theta)", (), True)),
        (r"\mathrm{KL}[P\,||\,Q]", Head(r"\mathrm{KL}[P \| Q]", (), True)),
        ("P^2", None),
        ("h(x + 1)", None),
        (r"\oops", None),
    ],
)
def test_heads(text, head):
    assert parse(text).head == head


def test_a_density_is_defined_for_its_own_letter_only():
    scope = scope_of(r"x, y \in \mathbb{R}")
    scope, _ = scope.defining(parse("p(x)"), parse("2x"))
    scope, _ = scope.defining(parse("h(x)"), parse("2x"))
    assert [scope.term(parse(text)).op for text in ("p(x)", "p(y)", "h(y)")] == ["named", "apply", "named"]
