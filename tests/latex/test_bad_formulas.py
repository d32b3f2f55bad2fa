"""Whatever the text, the reader gives a reading or raises `Unread`."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symbound import check
from symbound.elaborate.scope import Scope
from symbound.errors import Unread
from symbound.printing import fact_latex
from symbound.syntax.formulas import parse

PIECES = r"""a b x y A B I e d T i j n f p E N S 0 1 2 0.5 + - = = < \le \succ := \in \sim , ; : ( ( ) ) [ ] { { } } | |
    \| ^ ^ _ _ ' ! / \cdot \times \otimes \frac \sqrt \log \exp \det \mathrm{tr} \top \sum \prod \int \max \partial
    \nabla \mathrm{d} \mathbb{E} \mathbb{R} \mathcal{N} \mathrm{Var} \langle \rangle \left \right \hat \mathbf \text
    \infty \dots \quad \, \pi \theta \mid \overset \over \forall \to & % \ ² ₁ Σ ̂ √ ^T ^{-1} _i _{i=1}^n _0^1 dx (x)
    \frac{\partial}{\partial""".split()  # noqa: SIM905
CLAIMS = [json.loads(line) for line in (Path(__file__).parents[1] / "data" / "claims.jsonl").read_text().splitlines()]
SEEDS = [claim["claim"] for claim in CLAIMS[::3]] + [text for claim in CLAIMS[::20] for text in claim["given"]]
SEEDS += [
    r"\sum_{i=1}^n (x_i - \bar{x})^2 = \prod_{j} p(x_j | \theta) \max_x f(x)",
    r"\mathbb{E}_{x \sim \mathcal{N}(y, A)} [\|x\|_A^2] = \langle x, y \rangle + \mathrm{Var}(x^T y)",
    r"\nabla f(x)^T y = \partial f/\partial a + \int_{\mathbb{R}^d} \mathcal{N}(x; y, A) dx",
    r"f(x) := \frac{d^2}{da^2} e^{a} I_n",
    r"x_1, \dots, x_n \in \mathbb{R}^d, \quad i = 1, \dots, n",
    r"f: \mathbb{R}^d \to \mathbb{R}",
]
DECLARED, _ = Scope().given(
    list(
        map(
            parse,
            [r"A, B \in \mathbb{R}^{d \times d}", r"x, y \in \mathbb{R}^d", "a > 0", r"x \sim N(y, A)", "f(x) := 2x"],
        )
    )
)


def damaged(rng):
    pieces = re.findall(r"\\[A-Za-z]+|\S", rng.choice(SEEDS))
    for _ in range(rng.randint(1, 3)):
        k = rng.randrange(len(pieces) + 1)
        pieces[k : k + rng.randint(0, 2)] = [rng.choice(PIECES) for _ in range(rng.randint(0, 2))]
    return rng.choice(["", " ", " "]).join(pieces)


def read_in_every_way(text):
    formula = parse(text)
    assert formula.head is None or formula.mentions
    for scope in (Scope(), DECLARED):
        with suppress(Unread):
            reading = scope.read(parse(text))
            assert reading.facts
            assert all(map(fact_latex, reading.facts))
        with suppress(Unread):
            assert scope.defining(parse("z"), formula)[1].kind == "definition"
        with suppress(Unread):
            assert all(premise.fact.fits for premise in scope.given([formula], ahead=[formula])[1])


@settings(max_examples=1200, derandomize=True, deadline=None, database=None)
@given(
    st.one_of(
        st.randoms(use_true_random=False).map(damaged),
        st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join),
        st.text(max_size=12),
    )
)
def test_fuzz(text):
    read_in_every_way(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(" * 20_000 + "a" + ")" * 20_000, "nested"),
        ("{" * 20_000 + "a" + "}" * 20_000, "nested"),
        ("(" * 20_000, "nested"),
        ("|" * 20_000 + "a" + "|" * 20_000, "bars"),
        ("-" * 20_000 + "a", "nested"),
        (r"\log" * 20_000 + " a", "nested"),
        (r"\hat" * 20_000 + " a", "nested"),
        (r"\int" * 20_000, "nested"),
        ("a^" * 20_000 + "a", "scripts"),
        ("a/" * 20_000 + "a", "nested"),
        (r"A \otimes " * 5_000 + "A", "nested"),
        ("a " * 30_000, "factors"),
        ("a+" * 60_000 + "a", "characters"),
        ("9" * 50_000, "digits"),
        ("9^{9^{9^9}}", "exponent"),
        ("(9^{9999})^{9999}", "binary digits"),
        ("2^{10^{100}}", "exponent"),
        (r"\frac{d^{99}}{da^{99}} a", "order"),
    ],
    ids=lambda value: value[:12],
)
def test_input_past_a_limit_is_refused_with_a_short_message(text, words):
    verdict = check(text + " = 1")
    assert verdict.status == "unread"
    assert words in verdict.message
    assert len(verdict.message) < 300


def test_functions_that_double_at_each_level_are_refused():
    tower = ["f_0(x) := x + 1"] + [f"f_{{{k + 1}}}(x) := f_{{{k}}}(x) f_{{{k}}}(2x)" for k in range(40)]
    assert "factors" in check("f_{40}(1) = 0", tower).message


def test_a_large_expansion_ends_with_a_verdict():
    assert check("(A + B)^{200} = A^{200} + B^{200}", [r"A, B \in \mathbb{R}^{d \times d}"]).status in (
        "refuted",
        "open",
    )
