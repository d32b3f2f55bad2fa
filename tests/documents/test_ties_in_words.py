"""A letter that the text makes move is not held fixed, and one that it does not make move still is."""

import pytest
from confirming import is_confirmed

BY_THETA = r" $$\frac{\partial}{\partial \theta} (y \theta) = y$$"
UNDER_A_MEAN = r" $$\mathbb{E}[\hat{w} X] = \hat{w} \mathbb{E}[X]$$"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $z = y = f_\theta(x)$." + BY_THETA,
        r"Let $y = g(x) = \theta^2 x$." + BY_THETA,
        r"Let $$z = y = f_\theta(x)$$ Then" + BY_THETA,
        r"Let $y$ be the partition function." + BY_THETA,
        r"Here $y$ is a normalising constant." + BY_THETA,
        r"With the normaliser $y$," + BY_THETA,
        r"Let $Z$ be the normaliser. $$\arg\max_w (f(w) - \log Z) = \arg\max_w f(w)$$",  # false of a likelihood
        r"Let $y$ be the minimiser of $f(x) + \theta x^2$." + BY_THETA,
        r"Suppose that $y$ maximises the likelihood $\ell(x, \theta)$." + BY_THETA,
        r"Let $\hat{w}$ be the empirical risk minimiser." + UNDER_A_MEAN,
        r"For the ERM $\hat{w}$," + UNDER_A_MEAN,
        r"Let $Y$ be a positive random variable. By Markov's inequality, $$P(X \ge Y) \le \frac{\mathbb{E}[X]}{Y}$$",
    ],
)
def test_a_letter_that_moves_is_not_held_fixed(text):
    assert not is_confirmed(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $z = y = f(x)$." + BY_THETA,
        r"Let $Z$ be the partition function. $$\frac{\partial}{\partial x} (\theta x - Z) = \theta$$",
        r"Let $x^*$ be the minimiser of $f(x)$. $$\frac{d}{dx} (x - x^*)^2 = 2 (x - x^*)$$",
        r"Let $X$ be a positive random variable. By Markov's inequality, $$P(X \ge a) \le \frac{\mathbb{E}[X]}{a}$$",
    ],
)
def test_any_other_letter_is(text):
    assert is_confirmed(text)
