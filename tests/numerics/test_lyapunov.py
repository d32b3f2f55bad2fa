"""Large Lyapunov equations, which are solved without the eigenvectors where that is as accurate."""

import numpy as np
import pytest
import scipy.linalg
from numerics.letters import DEFINITE, LYAPUNOV, A, B, C, I, S, a, assert_close, definite, log_det, normal, x
from sympy import Eq, Q, Rational, Trace

from symbound import InputError, lambdify
from symbound.numerics.float64 import lyapunov, strided_blas
from symbound.numerics.float64.tridiagonal import Tridiagonal

SIZE = 401
P, R = definite(SIZE), definite(SIZE, 1)
LAPLACIAN = 2 * np.eye(SIZE) - np.eye(SIZE, k=1) - np.eye(SIZE, k=-1)


def with_eigenvalues(values, seed=0):
    basis = np.linalg.qr(normal(len(values), len(values), seed=seed))[0]
    matrix = basis * values @ basis.T
    return (matrix + matrix.T) / 2


def by_eigenvectors(matrix, side):
    values, basis = np.linalg.eigh(matrix)
    core = basis.T @ side @ basis / (values[:, None] + values)
    return basis @ core @ basis.T, np.linalg.slogdet(core)[1]


@pytest.fixture
def eigenbases(monkeypatch):
    """One entry for each time that the eigenvectors of a large matrix are found."""
    found, eigh = [], Tridiagonal.eigh
    monkeypatch.setattr(Tridiagonal, "eigh", lambda form: found.append(form) or eigh(form))
    return found


MATRICES = {
    "random": P,
    "a multiple of I": np.eye(SIZE) / 3,
    "diagonal": np.diag(np.geomspace(1, 1e3, SIZE)),
    "blocks": scipy.linalg.block_diag(definite(200), 2, definite(200, 1)),
    "tridiagonal": LAPLACIAN + np.eye(SIZE) / 100,
    "two eigenvalues": np.eye(SIZE) + 1,
    "condition 1e6": with_eigenvalues(np.geomspace(1, 1e6, SIZE)),
    "in Fortran order": np.asfortranarray(P),
    "not contiguous": np.repeat(np.repeat(P, 2, 0), 2, 1)[::2, ::2],
    "huge": P * 1e200,
    "tiny": P * 1e-200,
}


@pytest.mark.parametrize("name", MATRICES)
def test_the_solution_needs_no_eigenvectors(name, eigenbases):
    matrix, before = MATRICES[name], MATRICES[name].copy()
    solution, log, trace = lambdify([A, C], [S, log_det(S), Trace(C * A.I)], LYAPUNOV)(matrix, R)
    expected, expected_log = by_eigenvectors(matrix, R)
    tolerance = 1e-14 * max(np.linalg.cond(matrix), 10)
    assert not eigenbases
    assert_close(solution, expected, tolerance)
    assert_close(log, expected_log, tolerance)
    assert_close(trace, 2 * np.trace(expected), tolerance)
    assert np.array_equal(matrix, before)


def test_an_exact_solution_is_found_to_rounding():
    whole = np.random.default_rng(0).integers(-3, 4, (2, SIZE, SIZE))
    matrix, solution = (part + part.T + 400 * np.eye(SIZE, dtype=int) for part in whole)
    assert_close(lambdify([A, C], S, LYAPUNOV)(matrix, matrix @ solution + solution @ matrix), solution, 1e-14)


def test_a_solution_far_worse_conditioned_than_the_matrix_takes_the_eigenvectors(eigenbases):
    side = np.linalg.inv(LAPLACIAN)
    values = 4 * np.sin(np.arange(1, SIZE + 1) * np.pi / (2 * SIZE + 2)) ** 2
    assert_close(lambdify([A, C], log_det(S), LYAPUNOV)(LAPLACIAN, side), -np.log(2 * values**2).sum(), 1e-11)
    assert len(eigenbases) == 1


@pytest.mark.parametrize(
    ("matrix", "side"),
    [
        (-P, R),
        (with_eigenvalues(np.r_[-0.5, np.linspace(1, 2, SIZE - 1)]), R),
        (with_eigenvalues(np.geomspace(1, 1e9, SIZE)), R),
        (P, R - 2 * np.eye(SIZE)),
        (P, normal(SIZE, SIZE)),
    ],
)
def test_other_equations_are_still_solved(matrix, side):
    solution = lambdify([A, C], S, [Q.symmetric(A), Eq(A * S + S * A, C)])(matrix, side)
    assert_close(solution, by_eigenvectors(matrix, side)[0], 1e-14 * np.linalg.cond(matrix) + 1e-12)


@pytest.mark.parametrize(
    "left",
    [
        lambda A, S: 3 * A @ S + 3 * S @ A,
        lambda A, S: -A @ S - S @ A,
        lambda A, S: A @ S + 2 * S @ A,
        lambda A, S: A @ S + S @ A + S,
        lambda A, S: A @ S + S @ A - A @ S @ A / 10,
    ],
)
def test_each_coefficient_counts(left):
    assert_close(left(P, lambdify([A, C], S, [*DEFINITE, Eq(left(A, S), C)])(P, R)), R)


def test_the_solution_and_the_matrix_serve_in_other_formulas():
    other, vector, Sigma = normal(SIZE, SIZE, seed=2), normal(SIZE), by_eigenvectors(P, R)[0]
    formulas = {
        Trace(S * B): np.trace(Sigma @ other),
        Trace(A.I * B): np.trace(np.linalg.solve(P, other)),
        Trace(S.I * C): np.trace(np.linalg.solve(Sigma, R)),
        Trace(S * A * S): np.trace(Sigma @ P @ Sigma),
        Trace(A ** Rational(1, 2)): np.sqrt(np.linalg.eigvalsh(P)).sum(),
        A.I * S * x: np.linalg.solve(P, Sigma @ vector),
        log_det(S + I): np.linalg.slogdet(Sigma + np.eye(SIZE))[1],
        log_det(A): np.linalg.slogdet(P)[1],
    }
    results = lambdify([A, B, C, x], list(formulas), LYAPUNOV)(P, other, R, vector)
    for result, expected in zip(results, formulas.values(), strict=True):
        assert_close(result, expected)


def test_a_sweep_scales_one_solution():
    logs = lambdify([A, C, a], log_det(S), [*DEFINITE, a > 0, Eq(A * S + S * A, a * C)])(P, R, [1, 2])
    assert_close(logs, by_eigenvectors(P, R)[1] + SIZE * np.log([1, 2]))


def test_bad_matrices_are_refused_with_the_cause():
    function = lambdify([A, C], log_det(S), [Q.positive_definite(A), Eq(A * S + S * A, C)])
    singular = with_eigenvalues(np.r_[0, np.linspace(1, 2, SIZE - 1)])
    with pytest.raises(InputError, match="negative eigenvalue -1"):
        function(with_eigenvalues(np.linspace(-1, 2, SIZE)), R)
    with pytest.raises(InputError, match="rank 400 of 401"):
        function(singular, R)
    with pytest.raises(InputError, match="singular"):
        function(np.eye(SIZE), singular)
    with pytest.raises(InputError, match="beyond the range"):
        function(P * 1e-200, R * 1e200)


@pytest.mark.parametrize("condition", [1, 1.001, 2, 30, 1e4, 1e6, 1e8])
def test_the_shifts_damp_every_eigenvalue_to_rounding(condition):
    shifts, values = lyapunov.shifts(3, 3 * condition), np.geomspace(3, 3 * condition, 5000)[:, None]
    assert np.prod(((values - shifts) / (values + shifts)) ** 2, axis=1).max() < 2e-16


def test_a_block_is_changed_in_place_and_nothing_beside_it():
    whole, left, right = np.asfortranarray(normal(9, 9)), normal(4, 1, seed=1), normal(5, 7, seed=2)[:1, :3]
    expected = whole.copy()
    expected[2:6, 5:8] -= left @ right
    strided_blas.add_product(whole[2:6, 5:8], -1, left, right)
    assert_close(whole, expected)


@pytest.mark.parametrize(
    "target",
    [
        np.zeros((3, 4), order="F"),
        np.zeros((3, 3), order="C"),
        np.zeros((3, 3), np.float32, order="F"),
        np.zeros((6, 3), order="F")[::2],
        np.zeros((3, 3), order="F")[:, ::-1],
        np.broadcast_to(np.zeros((3, 3), order="F"), (3, 3)),
    ],
)
def test_a_block_that_blas_would_overrun_is_refused(target):
    with pytest.raises(ValueError, match="block"):
        strided_blas.add_product(target, 1, np.eye(3), np.eye(3))


@pytest.mark.parametrize("noise", [1e-17, 1e-16, 1e-15])
def test_eigenvalues_that_differ_only_by_rounding_are_no_obstacle(noise):
    assert_close(lambdify([A, C], S, LYAPUNOV)(3 * np.eye(SIZE) + noise * P, R), R / 6)


@pytest.mark.parametrize(("scale", "side_scale"), [(1e300, 1), (1e-300, 1), (1e160, 1e-140), (1e-160, 1e140)])
def test_the_correction_stays_in_range_wherever_the_solution_does(scale, side_scale):
    solution = lambdify([A, C], S, LYAPUNOV)(P * scale, R * side_scale)
    assert_close(solution * (scale / side_scale), by_eigenvectors(P, R)[0])
