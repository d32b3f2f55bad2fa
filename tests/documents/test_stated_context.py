"""What the text says of a letter's shape or ties decides which proofs count, and no more than that."""

import pytest
from confirming import is_confirmed

from symbound import check
from symbound.documents import check_text


def test_a_model_does_not_tie_the_arguments_of_one_density():
    text = r"Let $x = Wz + \epsilon$. $$\int q(z|x) \log p(x) dz = \log p(x) \int q(z|x) dz$$"
    assert is_confirmed(text)
    assert not is_confirmed(text.replace("z|x", "z"))
    assert not is_confirmed(text.replace("p(x)", "(x)"))


def test_words_after_a_list_are_not_about_a_letter_with_a_set_of_its_own():
    row = r" $$(x - \mu)^\top A (x - \mu) = \operatorname{tr}((x - \mu) (x - \mu)^\top A)$$"
    assert is_confirmed(r"Here $\mu \in \mathbb{R}^n$, and $A$, $B$ are square matrices." + row)


def test_a_proof_that_does_not_count_says_why():
    text = r"Let $x = Wz + \epsilon$ and $c = 2$. $$c \int q(z) x \, dz = 2 x \int q(z) dz$$"
    assert "x held fixed" in check_text(text).steps[-1].verdict.message


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        (r"\underset{\theta}{min} f(\theta)", r"\min_\theta f(\theta)"),
        (r"\underset{\theta}{argmax} f(\theta)", r"\arg\max_\theta f(\theta)"),
        (r"\mathrm{KL}(q \rVert p)", r"\mathrm{KL}(q \| p)"),
        (r"\mathrm{KL}(q \lVert p)", r"\mathrm{KL}(q \| p)"),
        (r"\mathrm{KL}(q \lVert p) + \mathrm{KL}(p \rVert q)", r"\mathrm{KL}(q \| p) + \mathrm{KL}(p \| q)"),
    ],
)
def test_a_sign_is_read_as_it_is_printed(typed, usual):
    claims = [check_text(f"$$2 {text} \\le c$$").steps[-1].verdict.claim for text in (typed, usual)]
    assert claims[0] == claims[1] is not None


@pytest.mark.parametrize("letter", "sat")
def test_an_extremum_over_a_letter_that_is_no_subscript_is_over_an_interval(letter):
    assert check(rf"\max_{{1 \le {letter} \le 2}} ({letter} - 1)(2 - {letter}) = 0").certificate is None
    assert check(rf"\min_{{1 \le {letter} \le 2}} ({letter} - 3/2)^2 = 0").status != "refuted"
    assert check(rf"\max_{{1 \le {letter} \le n}} x_{letter}^2 \le \sum_{{i=1}}^n x_i^2").certificate


@pytest.mark.parametrize(
    ("claim", "tie"),
    [
        (r"\mathbb{E}_{z_k}[g_k h_k] = g_k \mathbb{E}_{z_k}[h_k]", r"g_k = \nabla f(w_k, z_k)"),
        (r"\mathbb{E}_{z_t}[g_t h_t] = g_t \mathbb{E}_{z_t}[h_t]", r"g_t = \nabla f_{z_t}(w_t)"),
        (r"\mathbb{E}[g z] = g \mathbb{E}[z]", "g = z"),
    ],
)
def test_a_letter_that_a_hypothesis_ties_to_the_draw_is_not_presumed_constant(claim, tie):
    assert check(claim).certificate
    assert check(claim, given=[tie]).certificate is None
