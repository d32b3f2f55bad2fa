"""What is done for stability and speed, seen by counting the calls to LAPACK."""

from collections import Counter

import numpy as np
import pytest
import scipy.linalg
import sympy
from numerics.letters import DEFINITE, A, B, C, G, I, S, a, assert_close, d, definite, log_det, normal, x
from sympy import Determinant, Eq, Trace

from symbound import Status, lambdify
from symbound.checking import decision
from symbound.numerics.float64 import small

P, R = definite(30), definite(30, 1)


@pytest.fixture
def calls(monkeypatch):
    """How often each routine runs. A product counts only if its result is a full square."""
    counts = Counter()
    monkeypatch.setattr(small, "ENTRIES", 0)  # as for large matrices

    def count(module, name):
        routine = getattr(module, name)

        def counted(*args, **options):
            result = routine(*args, **options)
            counts.update([name] if name != "dgemm" or min(result.shape) > 1 else [])
            return result

        monkeypatch.setattr(module, name, counted)

    for name in ("dpotrf", "dpotri", "dgetrf", "dsytrd"):
        count(scipy.linalg.lapack, name)
    count(scipy.linalg.blas, "dgemm")
    count(scipy.linalg, "eigh")
    return counts


@pytest.mark.parametrize("given", [DEFINITE, []])
def test_each_definite_matrix_is_factored_once_by_cholesky(calls, given):
    result = lambdify([A, C], Trace(C * A.I) - log_det(C * A.I) + log_det(A), given)(P, R)
    assert calls == {"dpotrf": 2}
    assert_close(result, np.trace(np.linalg.solve(P, R)) - np.linalg.slogdet(R)[1] + 2 * np.linalg.slogdet(P)[1])


def test_a_matrix_and_its_transpose_share_one_factorisation(calls):
    matrix, vector = normal(30, 30), normal(30)
    first, second, _ = lambdify([A, x], [A.I * x, A.T.I * x, Determinant(A)])(matrix, vector)
    assert calls == {"dgetrf": 1}
    assert_close(matrix @ first, vector)
    assert_close(matrix.T @ second, vector)


@pytest.mark.parametrize(
    ("expr", "products"),
    [
        (Trace(A * B), 0),
        (A * B * A * x, 0),
        (Trace(A * x * x.T * B), 0),
        (x.T * A.I * B * x, 0),
        (Trace(A * B * B.T), 1),
    ],
)
def test_no_product_or_inverse_is_formed_without_need(calls, expr, products):
    lambdify([A, B, x], expr)(P, R, normal(30))
    assert (calls["dgemm"], calls["dpotri"]) == (products, 0)


@pytest.mark.parametrize(
    ("expr", "given"),
    [
        (log_det(a * C * A.I) + Trace(a * C * A.I), DEFINITE),
        (log_det(S) + Trace(S), [*DEFINITE, Eq(A * S + S * A, a * C)]),
        (Trace((A + a * C) * A.I), DEFINITE),
        (Trace(C * (A + a * I).I) + log_det(A + a * I), DEFINITE),
    ],
)
def test_matrix_work_does_not_grow_with_a_sweep(calls, expr, given):
    function = lambdify([A, C, a], expr, given)
    function(P, R, np.linspace(1, 2, 20))
    short = calls.copy()
    calls.clear()
    long = function(P, R, np.linspace(1, 2, 500))
    assert calls == short
    assert_close(long[-1], function(P, R, 2))


def test_the_kernel_proves_each_rewrite():
    function = lambdify([A, C, a], log_det(a * C * A.I), [*DEFINITE, a > 0])
    assert [verdict.status for verdict in function.rewrites] == [Status.PROVED]
    assert "chain(" not in function.source


def test_a_rewrite_that_is_not_proved_is_not_made(monkeypatch):
    unproved = decision.prove(lambdify([A, C], Determinant(A * C)).rewrites[0].claim._replace(relation="<"), [])
    monkeypatch.setattr(decision, "prove", lambda *args, **options: unproved)
    function = lambdify([A, C], Determinant(A * C))
    assert not function.rewrites
    assert "chain(" in function.source
    assert_close(function(G, G), 4)


def test_two_negative_determinants_have_a_logarithm_together():
    assert_close(lambdify([A, C], log_det(C * A.I))(G, 3 * G), np.log(9))
    assert_close(lambdify([A, a], log_det(a * A))(-np.eye(3), -2), np.log(8))


def test_determinants_beyond_float64_still_give_a_finite_result():
    huge, tiny = 1e3 * np.eye(500), 1e-3 * np.eye(500)
    assert_close(lambdify([A, C], log_det(C * A.I))(huge, tiny), -3000 * np.log(10))
    assert_close(lambdify([A, C], Determinant(A) * Determinant(C))(huge, tiny), 1, 1e-9)
    density = 1 / sympy.sqrt((2 * sympy.pi) ** d * Determinant(A))
    assert_close(lambdify([A], sympy.log(density))(huge), -250 * np.log(2000 * np.pi))


def test_mixed_units_are_not_taken_for_singularity():
    units = np.outer(*[np.logspace(-10, 10, 30)] * 2)
    function = lambdify([A, C], Trace(C * A.I) + log_det(C * A.I), DEFINITE)
    assert_close(function(P * units, R * units), function(P, R))


@pytest.mark.parametrize(
    "matrix", [definite(300), np.eye(289) / 3, scipy.linalg.block_diag(definite(150), 2, 2, definite(100, 1))]
)
def test_a_large_equation_takes_one_eigendecomposition_and_two_factorisations(calls, matrix):
    side = definite(len(matrix), 2)
    outputs = [S, log_det(S), Trace(C * A.I)]
    solution, log, trace = lambdify([A, C], outputs, [*DEFINITE, Eq(A * S + S * A, C)])(matrix, side)
    assert (calls["eigh"] + calls["dsytrd"], calls["dpotrf"]) == (1, 2)
    assert_close(matrix @ solution + solution @ matrix, side)
    assert_close(log, np.linalg.slogdet(solution)[1])
    assert_close(trace, 2 * np.trace(solution))


def test_a_trace_in_blocks_agrees_with_a_solve():
    first, second = definite(500), definite(500, 1)
    assert_close(lambdify([A, C], Trace(C * A.I), DEFINITE)(first, second), np.trace(np.linalg.solve(first, second)))


@pytest.mark.parametrize(
    "expr", [log_det(I + a * A), x.T * (I - a * A).I * x, Trace(B * (A + a * I).I * B.T), Trace(B * (I + A / a).I * C)]
)
def test_a_sweep_over_a_ridge_pays_for_one_eigenbasis(calls, expr):
    function, arrays = lambdify([A, B, C, x, a], expr, DEFINITE), (P, normal(30, 30), R, normal(30))
    function(*arrays, np.linspace(2, 3, 20))
    short = calls.copy()
    calls.clear()
    long = function(*arrays, np.linspace(2, 3, 100))
    assert calls == short
    assert_close(long[-1], function(*arrays, 3))
