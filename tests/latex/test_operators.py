"""Each operator of the table is read, printed and checked, or refused with a cause."""

import pytest

from symbound import check
from symbound.printing import fact_text
from symbound.syntax.operators import HOLE, OPERATORS

SPELLINGS = [
    rf"{spelling}_{{u \in S}} (u + a)" if operator.binds and spelling in operator.commands else f"{spelling}(a)"
    for operator in OPERATORS
    for spelling in (*operator.commands, *operator.letters)
]


@pytest.mark.parametrize("term", SPELLINGS)
def test_the_algebra_round_an_operator_is_checked(term):
    verdict = check(f"({term}) + ({term}) = 2 ({term})", "a > 0")
    assert verdict.status in ("proved", "conditional") or verdict.message.startswith("cannot read")
    assert verdict.claim is None or HOLE not in fact_text(verdict.claim) + verdict.latex
    assert check(f"({term}) = 1 + ({term})", "a > 0").status not in ("proved", "conditional")


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\sum_{i=1}^n \frac{1}{x_i} = \sum_{i=1}^n y_i", [r"x_i, y_i \in \mathbb{R}"]),
        (r"f'(t) = \sqrt[3]{t} + g(t)", [r"f(t) := \mu t^2"]),
    ],
)
def test_no_message_shows_an_internal_name(claim, given):
    verdict = check(claim, given)
    assert not set("ǔ#{}□") & set(" ".join((verdict.message, *verdict.warnings)))
