"""Sums over a data set, which take many vectors at once."""

import numpy as np
import pytest
from numerics.letters import BACKENDS, assert_close, definite, normal

from symbound import Diagonal, InputError, Kronecker, lambdify, parse
from symbound.numerics.runtime import operations

GIVEN = [r"x_i, w \in \mathbb{R}^d", r"A \in \mathbb{S}^d_{++}", r"G \in \mathbb{R}^{p \times d}"]
X, Y, W, A, G = normal(11, 4), normal(11, seed=1), normal(4, seed=2), definite(4), normal(3, 4, seed=3)
TERMS = {
    r"(y_i - w^T x_i)^2": lambda x, y: (y - W @ x) ** 2,
    r"\log(1 + e^{-y_i x_i^T w})": lambda x, y: np.logaddexp(0, -y * x @ W),
    r"(x_i - w)^T A^{-1} (x_i - w)": lambda x, y: (x - W) @ np.linalg.solve(A, x - W),
    r"w^T A G^T G x_i": lambda x, y: W @ A @ G.T @ G @ x,
    r"x_i^T G^T G A w": lambda x, y: x @ G.T @ G @ A @ W,
    r"\|G x_i - y_i G w\|": lambda x, y: np.linalg.norm(G @ x - y * G @ W),
    r"y_i G A x_i": lambda x, y: y * G @ A @ x,
    r"y_i x_i^T A G^T": lambda x, y: y * x @ A @ G.T,
    r"y_i w": lambda x, y: y * W,
    r"(x_i - w)(x_i - w)^T": lambda x, y: np.outer(x - W, x - W),
    r"y_i G x_i x_i^T A": lambda x, y: y * np.outer(G @ x, x @ A),
    r"(x_i w^T - 2 w x_i^T)": lambda x, y: np.outer(x, W) - 2 * np.outer(W, x),
    r"y_i w w^T": lambda x, y: y * np.outer(W, W),
}
ONE_BY_ONE = {
    r"(x_i x_i^T + A)": lambda x, y: np.outer(x, x) + A,
    r"y_i A": lambda x, y: y * A,
    r"x_i^T (A + y_i^2 I)^{-1} x_i": lambda x, y: x @ np.linalg.solve(A + y**2 * np.eye(4), x),
    r"\|x_i w^T\|_F": lambda x, y: np.linalg.norm(np.outer(x, W)),
}


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("term", [*TERMS, *ONE_BY_ONE])
def test_a_sum_in_batches_is_the_sum_of_its_terms(monkeypatch, term, backend):
    monkeypatch.setattr(operations, "CHUNK", 5)  # the last batch has one column
    function = lambdify("x, y, w, A, G", rf"\sum_{{i=1}}^n {term}", GIVEN, backend)
    expected, result = sum(map((TERMS | ONE_BY_ONE)[term], X, Y)), function(X, Y, W, A, G)
    assert_close(np.ravel(result.tolist() if hasattr(result, "tolist") else result), np.ravel(expected))
    assert (", True," in function.source) == (term in TERMS)


def test_a_batch_serves_in_a_sweep_and_in_another_sum():
    formula = r"\sum_{i=1}^n \sum_{j=1}^n y_i \exp(-\|x_i - s x_j\|^2)"
    expected = [Y @ np.exp(-np.square(X[:, None] - s * X).sum(2)).sum(1) for s in (1, 2)]
    assert_close(lambdify("x, y, s", formula, GIVEN[0])(X, Y, [1, 2]), expected)


def test_a_large_sum_of_outer_products_keeps_its_low_rank():
    function = lambdify("x, A", r"\log\det(A + \sum_{i=1}^n x_i x_i^T)", GIVEN[:2])
    data = normal(3, 10**4)
    for identity in (Diagonal(np.ones(10**4)), Kronecker(np.eye(100), np.eye(100))):
        assert_close(function(data, identity), np.linalg.slogdet(np.eye(3) + data @ data.T)[1])


def test_a_fault_in_one_term_is_refused():
    with pytest.raises(InputError, match="logarithm of -"):
        lambdify("x, w", r"\sum_{i=1}^n \log(w^T x_i)", GIVEN[0])(X, W)
    with pytest.raises(InputError, match="beyond the range"):
        lambdify("x, w", r"\sum_{i=1}^n w^T x_i", GIVEN[0])(X * 1e200, W * 1e200)


def test_a_swept_number_may_weigh_a_fixed_vector():
    function, total = lambdify("x, w, s", r"\sum_{i=1}^n (x_i w^T - s w x_i^T)", GIVEN[0]), np.outer(X.sum(0), W)
    assert_close(function(X, W, [1, 2, 3, 4]), [total - s * total.T for s in (1, 2, 3, 4)])


@pytest.mark.parametrize("args", ["x, y, w", "x_i, y_{i}, w", "x_j, y, w"])
def test_a_family_is_named_with_or_without_its_subscript(args):
    function = lambdify(args, r"\sum_{i=1}^n (y_i - w^T x_i)^2", GIVEN[:1])
    assert_close(function(X, Y, W), np.sum((Y - X @ W) ** 2))


def test_one_member_does_not_name_its_family():
    with pytest.raises(InputError, match="y is not in args"):
        lambdify("y_1", r"\sum_{i=1}^n y_i")


def test_a_vector_that_a_formula_shows_only_by_its_entries():
    given = r"x \in \mathbb{R}^d"
    assert lambdify([parse("x", given)], parse(r"\prod_{i=1}^d x_i", given))(np.array([1.0, -2.0, 3.0])) == -6
