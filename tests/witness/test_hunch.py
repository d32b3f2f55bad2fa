"""The samples that turn a search away must spare every claim that can be proved."""

import pytest

from symbound.checking.decision import prove
from symbound.elaborate.scope import Scope
from symbound.syntax.formulas import parse
from symbound.witness import looks_false


def read(claim, given):
    scope, premises = Scope().given(list(map(parse, given)))
    return scope.read(parse(claim)).facts[0], premises


@pytest.mark.parametrize("claim", ["(a+b)^2 = a^2 + b^2", "f(a + b) = f(a) + f(b)", r"g(a, b) \leq g(b, a)"])
def test_a_false_claim_looks_false(claim):
    assert looks_false(read(claim, [])[0], ())


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("f(a + b) = f(b + a)", []),
        ("f(a) = f(b)", ["a = b"]),
        (r"f(a) \geq 0", ["f(a) > b^2"]),
        (r"\log(a^k) = k \log a", []),
        ("(a^k)^m = a^{k m}", []),
        (r"A = 0", [r"A \in \mathbb{R}^{d \times d}", r"A^\top A = 0"]),
    ],
)
def test_a_short_search_still_proves(claim, given):
    assert prove(*read(claim, given), effort=0.5).certificate
