"""The root of a product of two semidefinite matrices, which is not symmetric."""

import numpy as np
import pytest
import scipy.linalg
from numerics.letters import BACKENDS, DEFINITE, A, C, a, assert_close, definite, normal
from sympy import Q, S, Trace

from symbound import InputError, Kronecker, lambdify

P, R = definite(6), definite(6, 1)
ROOT = (A * C) ** S.Half
SEMIDEFINITE = [r"A, C \in \mathbb{R}^{d \times d}", r"A \succeq 0", r"C \succeq 0"]
FRECHET = r"\tr(A + C - 2 \sqrt{A C})"


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_root_is_the_principal_one(backend):
    formulas = [ROOT, Trace(A + C - 2 * ROOT), Trace(A * ROOT), (2 * A.I * C) ** a]
    root, distance, weighted, power = lambdify([A, C, a], formulas, DEFINITE, backend)(P, R, 0.3)
    expected = scipy.linalg.sqrtm(P @ R).real
    assert_close(root, expected)
    assert_close(distance, np.trace(P + R - 2 * expected))
    assert_close(weighted, np.trace(P @ expected))
    assert_close(power, scipy.linalg.fractional_matrix_power(2 * np.linalg.solve(P, R), 0.3).real)


def test_one_definite_factor_is_enough_on_either_side():
    root = lambdify("A, C", r"\sqrt{A C}", [*SEMIDEFINITE, r"C \succ 0"])(P, R)
    assert_close(root, scipy.linalg.sqrtm(P @ R).real)


def test_the_frechet_distance_takes_singular_covariances():
    first, second = normal(6, 2), normal(6, 3, seed=1)
    expected = np.sum(first**2) + np.sum(second**2) - 2 * np.linalg.norm(first.T @ second, "nuc")
    assert_close(lambdify("A, C", FRECHET, SEMIDEFINITE)(first @ first.T, second @ second.T), expected, 1e-6)


def test_the_frechet_distance_keeps_kronecker_factors():
    trace = lambdify([A, C], Trace(ROOT), DEFINITE)
    assert_close(trace(Kronecker(*[P] * 6), Kronecker(*[R] * 6)), trace(P, R) ** 6)


def test_without_the_hypotheses_the_message_asks_for_them():
    with pytest.raises(InputError, match="not symmetric.*`given`"):
        lambdify([A, C], Trace(ROOT), Q.symmetric(A))(P, R)


def test_a_product_that_cancels_to_rounding_still_has_a_root():
    first, second = np.hsplit(np.linalg.qr(normal(6, 6))[0], 2)
    assert_close(lambdify("A, C", FRECHET, SEMIDEFINITE)(first @ first.T, second @ second.T), 6, 1e-7)


@pytest.mark.parametrize("given", [[], [Q.symmetric(C)], [Q.positive_definite(A), Q.symmetric(C)]])
def test_a_congruence_of_an_indefinite_matrix_has_none(given):
    with pytest.raises(InputError, match="negative eigenvalue"):
        lambdify([A, C], (A * C * A.T) ** S.Half, given)(P, R - 2 * np.eye(6))


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_root_in_an_inner_product_is_not_swapped_for_a_similar_matrix(backend):
    formulas = [r"\tr(x^T \sqrt{AC} y A)", r"\tr(x^T \sqrt{AC} y \sqrt{AC})"]
    given = [r"A, C \in \mathbb{S}^d_{++}", r"x, y \in \mathbb{R}^d"]
    (left, right), root = normal(2, 6), scipy.linalg.sqrtm(P @ R).real
    results = lambdify("A, C, x, y", formulas, given, backend)(P, R, left, right)
    for result, matrix in zip(results, (P, root), strict=True):
        assert_close(result, left @ root @ right * np.trace(matrix))


def test_an_inner_product_may_weigh_the_trace_of_a_root_of_semidefinite_factors():
    function = lambdify("A, C, x", r"\tr(x^T x \sqrt{AC})", [*SEMIDEFINITE, r"x \in \mathbb{R}^d"])
    assert_close(function(P, R, np.ones(6)), 6 * np.trace(scipy.linalg.sqrtm(P @ R).real))
