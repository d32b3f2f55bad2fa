"""Each fault gets a message with its place and its cause, and never a silent `nan` or `inf`."""

import numpy as np
import pytest
import scipy.linalg
import sympy
from numerics.letters import (
    BACKENDS,
    DEFINITE,
    LYAPUNOV,
    A,
    B,
    C,
    G,
    S,
    a,
    assert_close,
    b,
    d,
    definite,
    log_det,
    normal,
    t,
)
from sklearn.datasets import load_digits
from sympy import Determinant, Eq, Q, Trace, exp, log

from symbound import Diagonal, InputError, lambdify
from symbound.numerics import ArgumentError, TooLarge

each_backend = pytest.mark.parametrize("backend", BACKENDS)
P = definite(2)


@each_backend
@pytest.mark.parametrize(
    ("value", "kind", "message"),
    [
        (np.array([[1, np.nan], [0, 1]]), "value", "argument C: it holds NaN at row 1, column 2"),
        (np.full((2, 2), np.inf), "value", "argument C: it holds inf at row 1, column 1"),
        (Diagonal([1.0, np.inf]), "value", "argument C: it holds inf"),
        (Diagonal(np.array([1, np.nan])), "value", "argument C: it holds NaN at entry 2"),
        ([[1, 0], [0, float("inf")]], "value", "argument C: it holds inf"),
        (np.array([[1, 1j], [1j, 1]]), "value", "must be real"),
        ([[1, "two"], [2, 1]], "value", "'two' is not a number"),
        ([["1e999999999", 0], [0, 1]], "value", "exponent"),
        (np.ma.masked_equal(G, 1), "value", "masked"),
        (np.eye(3), "shape", "it is 3×3, and must be d×d, with d = 2 from A"),
        (np.ones(2), "shape", r"pass Diagonal\(values\)"),
        ([[1, 2], [3]], "shape", "rows differ in length"),
        (np.empty((0, 0)), "shape", "got the shape"),
        (G, "asymmetric", "C ≻ 0 fails: the matrix is not symmetric: row 1, column 2 holds 2"),
        ([[1, 2], [2, 1]], "indefinite", "C ≻ 0 fails: .* negative eigenvalue -1"),
        (np.ones((2, 2)), "singular", "C ≻ 0 fails: .* rank 1 of 2; damping"),
    ],
)
def test_a_bad_matrix(backend, value, kind, message):
    with pytest.raises(ArgumentError, match=message) as error:
        lambdify([A, C], Trace(C * A.I), DEFINITE, backend)(P, value)
    assert error.value.kind == kind
    assert "C" in error.value.arguments


@each_backend
@pytest.mark.parametrize("given", [DEFINITE, [Q.invertible(C)], []])
def test_the_covariance_of_the_digits_is_singular(backend, given):
    with pytest.raises(ArgumentError, match="rank 61 of 64; damping") as error:
        lambdify([A, C], log_det(C * A.I), given, backend)(np.eye(64), np.cov(load_digits().data.T))
    assert error.value.arguments == ("C",)


@pytest.mark.parametrize("seed", range(20))
def test_rounding_does_not_hide_a_singular_matrix(seed):
    thin = normal(12, 11, seed=seed)
    for given in (DEFINITE[:1], []):
        with pytest.raises(InputError, match="rank 11 of 12"):
            lambdify([A], log_det(A), given)(thin @ thin.T)


def test_a_matrix_beyond_float64_points_to_more_precision():
    with pytest.raises(InputError, match='backend="mpmath"'):
        lambdify([A], Trace(A.I))(scipy.linalg.hilbert(15))


@each_backend
def test_asymmetry_from_float32_is_accepted(backend):
    matrix = definite(8).astype("f4")
    matrix[0, 1] = np.nextafter(matrix[0, 1], np.float32(9))
    halves = matrix.astype(float) / 2
    assert_close(lambdify([A], log_det(A), DEFINITE[:1], backend)(matrix), np.linalg.slogdet(halves + halves.T)[1])


@each_backend
@pytest.mark.parametrize(
    ("given", "values", "message"),
    [
        (r"a \in (0, 1)", (P, P, 1), "a < 1 fails"),
        (r"a \in (0, 1)", (P, P, [0.5, 0]), "fails: its sides are 0 and 0"),
        (Q.symmetric(A), (G, P, 1), "not symmetric"),
        (Q.invertible(A), (np.ones((2, 2)), P, 1), "rank 1 of 2"),
        (Eq(A * B, B * A), (G, P, 1), "A B = B A fails"),
        (r"A \succeq B", (P, 2 * P, 1), "negative eigenvalue"),
        (Trace(A) < d, (G, P, 1), "its sides are 5 and 2"),
    ],
)
def test_hypotheses_are_checked_even_if_the_formula_does_not_need_them(backend, given, values, message):
    with pytest.raises(ArgumentError, match=message):
        lambdify([A, B, a], a * Trace(A * B), [given], backend)(*values)


def test_the_assumptions_of_a_symbol_are_hypotheses():
    p = sympy.Symbol("p", positive=True)
    with pytest.raises(InputError, match="p > 0 fails"):
        lambdify([p], p + 1)(-1)


@each_backend
@pytest.mark.parametrize(
    ("expr", "values", "message"),
    [
        (a / b, (1, [1, 0]), "divides by zero"),
        (log(a), (-2, 0), "logarithm of -2"),
        (log(1 + a), (-3, 0), "logarithm of -2"),
        (log(1 + a), (-1, 0), "logarithm of 0"),
        (sympy.sqrt(a), (-2, 0), "root of -2"),
        (a**b, (-2, 0.5), "root of -2"),
        (a + b, ([1, 2], [1, 2, 3]), "does not broadcast"),
        (a + b, (1, None), "argument b"),
        (a + b, (1,), "takes 2 arguments, and got 1"),
    ],
)
def test_a_number_outside_the_domain(backend, expr, values, message):
    with pytest.raises(InputError, match=message):
        lambdify([a, b], expr, backend=backend)(*values)


@each_backend
def test_an_equation_without_one_solution(backend):
    with pytest.raises(InputError, match="exactly one solution"):
        lambdify([A, C], S, LYAPUNOV[-1:], backend)(np.diag([1, -1]), P)


@pytest.mark.parametrize(
    "expr",
    [
        Determinant(A),
        A * A,
        Trace(A * A),
        exp(A),
        exp(Trace(A)),
    ],
)
def test_overflow_is_no_silent_infinity(expr):
    with pytest.raises(ArgumentError, match="float64") as error:
        lambdify([A], expr)(1e200 * P)
    assert error.value.kind == "overflow"


@pytest.mark.parametrize("expr", [log_det(A * A.T + A), Trace((A * A.T + A).I)])
def test_overflow_on_the_way_is_refused_where_the_matrices_are_too_large_for_balls(expr):
    with pytest.raises(ArgumentError, match="float64") as error:
        lambdify([A], expr)(1e200 * definite(60))
    assert error.value.kind == "overflow"


def test_a_dense_matrix_too_large_for_memory():
    with pytest.raises(TooLarge, match="GB of memory"):
        lambdify([A], Trace(A))(np.broadcast_to(1.0, (10**7, 10**7)))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        (([A], Trace(A * B)), "B is not in args"),
        (([a], a * Trace(sympy.Identity(d))), "size d is not in args"),
        (([a, a], a), "holds a twice"),
        (({a, b}, a), "no order"),
        (([a + b], a), "is neither"),
        (([a], sympy.besselj(0, a)), "besselj"),
        (([a], sympy.Function("f")(a)), "nothing is known"),
        (([a], sympy.Integral(exp(-a * t), (t, 0, sympy.oo))), "no closed form"),
        (([a], a, [], "jax"), "no backend 'jax'"),
        (([a], a, "mpmath"), 'write backend="mpmath"'),
    ],
)
def test_a_formula_that_cannot_be_compiled(parameters, message):
    with pytest.raises(InputError, match=message):
        lambdify(*parameters)
