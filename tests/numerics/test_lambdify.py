"""The calling conventions, and where SymPy's own `lambdify` raises or is silently wrong."""

import inspect
import math
import pickle

import numpy as np
import pandas
import pytest
import scipy.linalg
import scipy.sparse
import sympy
from numerics.letters import (
    BACKENDS,
    DEFINITE,
    A,
    B,
    C,
    G,
    I,
    S,
    X,
    a,
    assert_close,
    b,
    d,
    definite,
    n,
    normal,
    t,
    x,
    y,
)
from sympy import Derivative, Determinant, Eq, Integral, MatrixSymbol, Q, Sum, Trace, exp, log

from symbound import InputError, lambdify, notation

each_backend = pytest.mark.parametrize("backend", BACKENDS)
P, V = definite(2), np.array([1.0, 2.0])


@each_backend
def test_trace_determinant_and_identity_of_a_symbolic_size(backend):
    trace, det, shifted = lambdify([A], [Trace(A), Determinant(A), A + I], backend=backend)(G)
    assert_close(trace, 5)
    assert_close(det, -2)
    assert_close(shifted, [[2, 2], [3, 5]])


@each_backend
def test_the_exponential_of_a_matrix_is_not_entry_by_entry(backend):
    assert_close(lambdify([A], exp(A), backend=backend)([[0, 1], [0, 0]]), [[1, 1], [0, 1]])
    assert_close(lambdify([A, t], exp(-t * A), backend=backend)(G, 0.5), scipy.linalg.expm(-G / 2))


@each_backend
def test_an_exponential_times_a_matrix(backend):
    product = notation.exp(-t * A) * C
    assert_close(lambdify([A, C, t], product, backend=backend)(G, P, 2), scipy.linalg.expm(-2 * G) @ P)


@each_backend
@pytest.mark.parametrize("name", [r"\Sigma", "lambda", "|S|", "M1", "trace", "a'b\"c"])
def test_a_name_does_not_change_the_order_of_factors(backend, name):
    named = MatrixSymbol(name, d, d)
    assert_close(lambdify([named, B], named * B, backend=backend)(G, P), G @ P)
    assert_close(lambdify([named, B], B * named, backend=backend)(G, P), P @ G)


@each_backend
@pytest.mark.parametrize("kind", ["u1", "i2", "i8", "f2", "f4"])
def test_small_types_neither_wrap_nor_truncate(backend, kind):
    entries = np.array([[200, 100], [1, 2]])
    square, inverse = lambdify([A], [A * A, A.I], backend=backend)(entries.astype(kind))
    assert_close(square, entries @ entries)
    assert_close(inverse, np.linalg.inv(entries))


def test_integer_scalars_neither_wrap_nor_refuse_a_negative_power():
    assert_close(lambdify([a, b], a**b)(np.array([2, 2**40]), np.array([-1, 2])) / [1, 2.0**80], [0.5, 1])


@pytest.mark.parametrize("form", [list, np.asfortranarray, pandas.DataFrame, sympy.Matrix, scipy.sparse.csr_array])
def test_anything_like_an_array_is_a_matrix(form):
    assert_close(lambdify([A], A * A.T)(form(G.tolist())), G @ G.T)


def test_flat_vectors_give_flat_vectors():
    function = lambdify([A, x], [A * x, x.T * A, x * x.T, x.T * A * x])
    for result, expected in zip(function(G, V), [G @ V, V @ G, np.outer(V, V), V @ G @ V], strict=True):
        assert_close(result, expected)
    assert [np.shape(result) for result in function(G, V[:, None])] == [(2, 1), (1, 2), (2, 2), ()]


@pytest.mark.parametrize("backend", BACKENDS[1:])
def test_a_matrix_type_keeps_rows_and_columns_apart(backend):
    column, row = lambdify([A, x], [A * x, x.T * A], backend=backend)(G, V)
    assert_close(column, [[5], [11]])
    assert_close(row, [[7, 10]])


def test_arguments_are_never_written_to_or_returned():
    first, second = definite(300), np.asfortranarray(definite(300, 1))
    first.flags.writeable = False
    same, *_ = lambdify([A, C], [C, Trace(C * A.I), Determinant(C), (C + I).I], DEFINITE)(first, second)
    assert not np.shares_memory(same, second)
    assert (second == definite(300, 1)).all()


def test_args_and_results_nest_as_in_sympy():
    assert lambdify(a, a + 1)(1) == 2
    assert lambdify("a, b", a - b)(3, 1) == 2
    assert lambdify([(a, b), t], [a * t, (b, 7)])((2, 3), 5) == [10, (3, 7)]
    assert_close(lambdify([a], sympy.Matrix([[a, 1], [2, a**2]]))(3), [[3, 1], [2, 9]])


def test_arguments_can_be_named():
    function = lambdify([a, b], a / b)
    assert function(b=4, a=1) == function(1, b=4) == 0.25
    with pytest.raises(InputError, match="needs b, and got a"):
        function(1, a=4)


def test_dimensions_are_read_off_the_arrays_or_passed():
    assert lambdify([X], 10 * n + d)(np.ones((3, 2))) == 32
    assert lambdify([A, d], d * Trace(A))(G, 2) == 10
    assert_close(lambdify([d], I)(3), np.eye(3))


@each_backend
def test_scalars_broadcast(backend):
    result = lambdify([A, a, b], Trace((A + a * I).I) * b, backend=backend)(P, [1, 2, 3], [[1], [-2]])
    assert_close(result, np.outer([1, -2], [np.trace(np.linalg.inv(P + k * np.eye(2))) for k in (1, 2, 3)]))


def test_a_swept_matrix_stands_on_the_last_axes():
    data, target = normal(5, 2), normal(5)
    ridge = lambdify([X, y, a], (X.T * X + a * I).I * X.T * y)(data, target, np.arange(1, 11))
    assert_close(ridge, [np.linalg.solve(data.T @ data + k * np.eye(2), data.T @ target) for k in range(1, 11)])


@each_backend
def test_latex_and_sympy_mix(backend):
    given = [r"A, S \in \mathbb{R}^{d \times d}", r"m \in \mathbb{R}^d", r"S \succ 0", r"z \sim \mathcal{N}(m, S)"]
    moment = lambdify(["A", "m", "S"], r"\mathbb{E}[z^\top A z]", given, backend)
    assert_close(moment(G, V, P), V @ G @ V + np.trace(G @ P))
    assert_close(lambdify([A], Trace(A.I), [r"A \succ 0"], backend)(P), np.trace(np.linalg.inv(P)))


def test_derivatives_and_integrals_are_closed_first():
    assert_close(lambdify([A, x], Derivative(x.T * A * x, x))(G, V), (G + G.T) @ V)
    assert_close(lambdify([A], Derivative(log(Determinant(A)), A), Q.positive_definite(A))(P), np.linalg.inv(P))
    assert_close(lambdify([a], Integral(exp(-a * t), (t, 0, sympy.oo)), [a > 0])(4), 0.25)


@each_backend
def test_finite_sums(backend):
    i, w = sympy.Symbol("i", integer=True), sympy.IndexedBase("w")
    assert_close(lambdify([n], Sum(i**2, (i, 1, n)), backend=backend)(10), 385)
    assert_close(lambdify([w], Sum(i * w[i], (i, 1, n)) / n, backend=backend)([3, 0, 1]), 2)
    assert_close(lambdify([A, n], Sum(A**i, (i, 0, n)), backend=backend)(G, 2), np.eye(2) + G + G @ G)


@each_backend
@pytest.mark.parametrize(
    ("equation", "solution"),
    [
        (Eq(A * S + S * A.T, C), scipy.linalg.solve_continuous_lyapunov(G / 8, P)),
        (Eq(S, A * S * A.T + C), scipy.linalg.solve_discrete_lyapunov(G / 8, P)),
        (Eq(A * S + S * C, I), scipy.linalg.solve_sylvester(G / 8, P, np.eye(2))),
        (Eq(2 * A * S, C), np.linalg.solve(G / 4, P)),
    ],
)
def test_a_linear_equation_determines_a_missing_letter(backend, equation, solution):
    assert_close(lambdify([A, C], S, [equation], backend)(G / 8, P), solution)


@each_backend
def test_powers_of_a_matrix(backend):
    function = lambdify([A, a], A**a, backend=backend)
    assert_close(function(G, 5), np.linalg.matrix_power(G, 5))
    assert_close(function(G, 0), np.eye(2))
    assert_close(function(P, -0.5), np.linalg.inv(scipy.linalg.sqrtm(P)))
    assert_close(function(np.eye(2), 2**1000), np.eye(2))


@each_backend
@pytest.mark.parametrize(
    ("expr", "point", "value"),
    [
        (log(1 + a), 1e-20, 1e-20),
        (log(1 + a), 3, math.log(4)),
        (exp(a) - 1, 1e-20, 1e-20),
        (1 - exp(-a), 1e-20, 1e-20),
        (1 - exp(-a), 2, 1 - math.exp(-2)),
        (log(1 + exp(a)), 1000, 1000),
        (log(1 + exp(a)), -100, math.exp(-100)),
        (exp(a) / (1 + exp(a)), 1000, 1),
        (1 / (1 + exp(-a)), -1000, 0),
        (1 / (1 + exp(-a)), 1, 1 / (1 + math.exp(-1))),
    ],
)
def test_scalars_neither_cancel_nor_overflow_on_the_way(backend, expr, point, value):
    assert_close(lambdify([a], expr, backend=backend)(point), value, 1e-14)


def test_the_function_shows_its_source():
    function = lambdify([A, C], Trace(C * A.I), DEFINITE)
    compile(function.source, "source", "exec")
    assert "# tr(C A⁻¹)" in function.source
    assert function.source in inspect.getdoc(function) + "\n"


def test_the_function_can_be_pickled():
    copy = pickle.loads(pickle.dumps(lambdify([A], Trace(A.I), [Q.positive_definite(A)])))
    assert copy(np.eye(2) / 2) == pytest.approx(4)
    with pytest.raises(InputError, match="A ≻ 0"):
        copy(-np.eye(2))
