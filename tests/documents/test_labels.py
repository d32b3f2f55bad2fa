"""A letter moves with a variable that its formula shows only as a label, or that words tie it to."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text

HELD = r"$$\frac{\partial}{\partial \theta} (\theta y) = y$$"


@pytest.mark.parametrize(
    "words",
    [
        r"Let $y = f_\theta(x)$.",
        r"Let $y = f^\theta(x)$.",
        r"Let $y = \mathbb{E}_\theta[X]$.",
        r"Let $y = \Pr_\theta(A)$.",
        r"Let $y = \|x\|_\theta$.",
        r"Let $y = f_w(x)$ and $w = w_0 + \theta v$.",
        r"Let $f = f_\theta$ and $y = f(x)$.",
        r"Let $f_\theta(x) = y$.",
        r"Let $y \leftarrow f_\theta(x)$.",
        r"Let $y \in \arg\min_u L_\theta(u)$.",
        r"Let $y$ denote $\theta^2$.",
        r"Write $y$ for $f_\theta(x)$.",
        r"Denote $f_\theta(x)$ by $y$.",
        r"Let $y$ be the output of $f_\theta$.",
        r"Let $y$ solve $F_\theta(y) = 0$.",
    ],
)
def test_a_letter_is_held_only_if_its_formula_has_another_variable(words):
    assert (is_confirmed(f"{words} {HELD}"), is_confirmed(words.replace("theta", "phi") + HELD)) == (False, True)


@pytest.mark.parametrize("variable", [r"\theta_t", r"\theta_1", r"\theta^*", r"\hat\theta", r"\theta^{(t)}"])
def test_a_label_may_have_scripts_of_its_own(variable):
    assert not is_confirmed(rf"Let $y = f_{{{variable}}}(x)$. " + HELD.replace(r"\theta", variable))


@pytest.mark.parametrize(
    ("words", "row", "slip"),
    [
        (r"Let $y \in \{-1, 1\}$.", r"\frac{b}{y} = b y", r"\frac{b + c}{y} = \frac{b}{y} - \frac{c}{y}"),
        ("Let $x < 0$.", r"\sqrt{x^2} = -x", r"(x + 1)^2 = x^2 - 2x + 1"),
    ],
)
def test_a_warning_respects_the_values_that_a_letter_can_take(words, row, slip):
    true, false = (check_text(f"{words} $${one}$$").steps[-1].verdict for one in (row, slip))
    assert (true.severity, false.severity) == (None, "warning")
