"""True rows that are false at sample points get no warning. The same row with a plain slip still gets one."""

import pytest

from symbound.documents import check_text

PHASES = (
    r"For $t \le T$ $$w_{t+1} = w_t + \frac1{\sqrt t}$$ Unrolling we get $$w_t = \sum_{i=1}^{t-1} \frac1{\sqrt i}$$ "
    r"@, we have $$w_{t+1} = w_t - \frac1{\sqrt t}$$"
)
SQUARE = r"Let $X_1, X_2$ be @. $$P(X_1>b)P(X_2>b) = P(X_1>b)^2$$"
LIMIT = r"$$\lim_{a \to 0} g(x/a) - @ R(g(x/a)) + @ R(g(y/a)) = \lim_{a \to 0} g(x/a)$$"


def code_of(text):
    return check_text(text).steps[-1].verdict.code


@pytest.mark.parametrize(
    ("text", "excuse", "none"), [(PHASES, "On the other hand", "Hence"), (SQUARE, "i.i.d", "real")]
)
def test_the_words_before_a_row_excuse_it(text, excuse, none):
    assert not code_of(text.replace("@", excuse))
    assert code_of(text.replace("@", none))


def test_terms_may_vanish_in_a_limit():
    assert not code_of(LIMIT.replace("@", "a"))


def test_a_norm_under_a_supremum_has_lost_no_square():
    assert not code_of(r"$$\|I-A\|^2 = \sup_{x:\|x\|=1} \|(I-A) x\|^2$$")
    assert code_of(r"$$\|I-A\|^2 = \sup_{x \in S} \|(I-A) x\|$$")
