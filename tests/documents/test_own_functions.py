"""A text may take the letter of a special function, or plain bars, for something of its own."""

import pytest
from confirming import is_confirmed

from symbound.documents import check_text


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\psi$ be the log moment generating function of $X$. $$\psi(1) \le 0$$",
        r"Let $\psi(\lambda) = \log \mathbb{E} e^{\lambda X}$. $$\psi(2) = \psi(1) + 1$$",
        r"Let $\psi$ be a convex regulariser and $x > 0$. $$\psi(x+1) = \psi(x) + \frac{1}{x}$$",
        r"Let $\psi$ be the cumulant generating function of a standard normal. $$\psi(1) = \frac{1}{2}$$",
        r"Let $\psi$ be a linear function. $$\psi(2) = 2\psi(1)$$",
        r"Let $\Gamma(t)$ be the information gain after $t$ rounds. $$\Gamma(t+1) = t \Gamma(t)$$",
        r"Let $\Gamma(t)$ be the information gain after $t$ rounds. $$\Gamma(1) = 1$$",
        r"Let $\Phi(t)$ be the potential at time $t$. $$\Phi(0) = 1/2$$",
        r"Let $\Phi(t)$ be the total regret up to time $t$. $$\Phi(0) = 0$$",
        r"Let $|\cdot|$ denote the operator norm. $$|AB| = |A| |B|$$",
    ],
)
def test_it_gets_neither_a_proof_nor_an_error(text):
    assert check_text(text).steps[-1].verdict.status == "open"
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\psi$ be the digamma function and $x > 0$. $$\psi(x+1) = \psi(x) + \frac{1}{x}$$",
        r"Let $\Gamma(x)$ be the gamma function. $$\Gamma(1) = 1$$",
        r"Define $\Gamma(x) = \int_0^\infty t^{x-1} e^{-t} dt$. $$\Gamma(3) = 2$$",
        r"Let $\Phi$ be the standard normal CDF. $$\Phi(0) = 1/2$$",
    ],
)
def test_the_usual_meaning_is_still_proved(text):
    assert check_text(text).steps[-1].verdict.status == "proved"
