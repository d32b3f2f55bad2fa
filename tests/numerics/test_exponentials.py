"""Results within float64 that are made of exponentials and determinants beyond it."""

import math

import numpy as np
import pytest
import scipy.special
from numerics.letters import BACKENDS, assert_close, definite, floats, normal

from symbound import InputError, lambdify


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("offset", [0, 1000, -743, -2000])
def test_a_softmax_does_not_depend_on_an_offset(backend, offset):
    formulas = [r"\log \sum_{i=1}^n e^{z_i}", r"\frac{\sum_{i=1}^n w_i e^{z_i}}{\sum_{i=1}^n e^{z_i}}"]
    logits, weights = np.array([0.0, -1, -30, 2]), np.array([3, 0, 1, -2])
    log, mean = lambdify("z, w", formulas, backend=backend)(logits + offset, weights)
    assert_close(log, scipy.special.logsumexp(logits) + offset, 1e-15)
    assert_close(mean, scipy.special.softmax(logits) @ weights, 1e-12)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    ("formula", "values", "expected"),
    [
        (r"\frac{e^a - e^{-a}}{e^a + e^{-a}}", ([800, 1e-10, 0, -2], 0), np.tanh([800, 1e-10, 0, -2])),
        (r"\log(1 - e^{-a})", ([1e-20, 50], 0), [math.log(1e-20), -math.exp(-50)]),
        (r"\log(1 - \frac{1}{1 + e^{-a}})", (40, 0), -40),
        (r"\frac{a}{e^a - 1}", ([1e-12, 700], 0), [1 - 5e-13, 700 * math.exp(-700)]),
        (r"\frac{3 e^a}{3 e^a + e^b}", ([-744, -900, 900], [-744, -900, 900]), [0.75] * 3),
        ("e^a / e^b", (-744, -745), math.e),
        ("e^a e^b", (-750, 700), math.exp(-50)),
        (r"\log(e^a + b - 10^{15})", (0, 10**15 + 1), math.log(2)),
    ],
)
def test_exponentials_offset_each_other(backend, formula, values, expected):
    np.testing.assert_allclose(floats(lambdify("a, b", formula, backend=backend)(*values)), expected, rtol=1e-12)


def test_determinants_may_be_subtracted_under_a_logarithm():
    function = lambdify("A, B", r"\log(\det A - \det B)", r"A, B \in \mathbb{R}^{d \times d}")
    assert_close(function(1e3 * np.eye(200), 999 * np.eye(200)), 200 * math.log(1e3) + math.log(1 - 0.999**200))


def test_a_gaussian_mixture_has_a_log_density_in_many_dimensions():
    given = [r"A \in \mathbb{S}^d_{++}", r"x, m_i \in \mathbb{R}^d"]
    function = lambdify("x, m, A, p", r"\log \sum_{i=1}^k p_i \mathcal{N}(x; m_i, A)", given)
    point, means, weights = normal(800), normal(3, 800, seed=1) / 30, [0.2, 0, 0.8]
    logs = -np.square(point - means).sum(1) / 2 - 400 * math.log(2 * math.pi)
    assert_close(function(point, means, np.eye(800), weights), scipy.special.logsumexp(logs, b=weights))


def test_a_sweep_carries_a_giant_into_its_loop():
    logits, sweep = normal(5), np.array([1, 2, 900])
    logs = lambdify("z, s", r"\log \sum_{i=1}^n e^s e^{z_i / s}")(logits, sweep)
    assert_close(logs, sweep + scipy.special.logsumexp(logits[:, None] / sweep, axis=0))
    function = lambdify("A, s", r"\tr((A + e^{-s} \det(A + s I) I)^{-1})", r"A \in \mathbb{S}^d_{++}")
    assert_close(function(definite(3), sweep), [function(definite(3), value) for value in sweep])


@pytest.mark.parametrize(("weights", "cause"), [([0, 0], "logarithm of 0"), ([1, -1], "of 0"), ([1, -2], "negative")])
def test_a_sum_without_a_logarithm_is_refused(weights, cause):
    with pytest.raises(InputError, match=cause):
        lambdify("z, w", r"\log \sum_{i=1}^n w_i e^{z_i}")([900, 900], weights)
