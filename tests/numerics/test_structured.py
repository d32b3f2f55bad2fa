"""Structured arguments: right where they can be written out, and never written out where they are large."""

import math

import numpy as np
import pytest
import scipy.linalg
import sympy
from numerics.letters import DEFINITE, LYAPUNOV, A, C, I, S, a, assert_close, definite, log_det, normal, x
from sympy import Determinant, Trace

from symbound import BlockDiagonal, Diagonal, InputError, Kronecker, LowRank, lambdify, notation
from symbound.numerics import TooLarge, largest_eigenvalue
from symbound.numerics.float64 import floats

MODELS = {
    "diagonal": lambda seed: Diagonal(1 + normal(60, seed=seed) ** 2),
    "kronecker": lambda seed: Kronecker(definite(6, seed), definite(10, seed + 1)),
    "damped": lambda seed: Kronecker(definite(6, seed), definite(10, seed + 1)).damped(0.25),
    "blocks": lambda seed: BlockDiagonal(
        Kronecker(definite(5, seed), definite(8, seed + 1)), Diagonal(np.arange(1, 16) + seed), definite(5, seed)
    ),
    "low rank": lambda seed: LowRank(normal(60, 3, seed=seed), 0.5),
}
ALIKE = [(name, name) for name in MODELS]
MIXED = [("kronecker", "damped"), ("damped", "kronecker")]
MIXED += [pair for name in MODELS for other in ("diagonal", "low rank") for pair in ((name, other), (other, name))]
OUTPUTS = [
    Trace(C * A.I) - log_det(C * A.I),
    Trace(A.I * C * A.I),
    Trace(C * (A + a * I).I) + log_det(A + a * I),
    Trace(A**sympy.S.Half * C),
    Trace(S),
    (A + C) * A.I * x,
    log_det(A + x * x.T),
]


def assert_as_if_dense(monkeypatch, function, first, second, *rest, limit=12):
    """No structure may be written out above the limit, which stands for a size that would not fit."""
    expected = function(first.toarray(), second.toarray(), *rest)
    monkeypatch.setattr(floats, "SMALL", limit)
    for result, value in zip(function(first, second, *rest), expected, strict=True):
        assert_close(result, value, 1e-10)


@pytest.fixture(scope="module")
def common_formulas():
    return lambdify([A, C, x, a], OUTPUTS, LYAPUNOV)


@pytest.mark.parametrize("names", sorted(set(ALIKE + MIXED)), ids="/".join)
def test_common_formulas_need_no_dense_matrix(monkeypatch, common_formulas, names):
    assert_as_if_dense(monkeypatch, common_formulas, MODELS[names[0]](1), MODELS[names[1]](3), normal(60), [0.5, 2])


@pytest.mark.parametrize("name", ["diagonal", "kronecker", "blocks", "low rank"])
def test_the_determinant_of_a_sum(monkeypatch, name):
    function = lambdify([A, C], [log_det(A + C), log_det(I + C * A.I), Determinant(A - C / 3)])
    assert_as_if_dense(monkeypatch, function, MODELS[name](1), MODELS[name](3))


def test_the_determinant_of_a_sum_with_complex_eigenvalues(monkeypatch):
    first, second = (Kronecker(normal(5, 5, seed=seed), normal(7, 7, seed=seed + 1)) for seed in (1, 3))
    function = lambdify([A, C], [Determinant(A + C), Determinant(A - C), Determinant(A - 2 * I)])
    assert_as_if_dense(monkeypatch, function, first, second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (MODELS["diagonal"](1), MODELS["diagonal"](3)),
        (MODELS["low rank"](1), MODELS["low rank"](3)),
        (MODELS["kronecker"](1), MODELS["kronecker"](1)),
        (MODELS["damped"](1), MODELS["kronecker"](1)),
        (MODELS["kronecker"](1), MODELS["damped"](1)),
    ],
)
def test_a_lyapunov_solution_keeps_a_structure(monkeypatch, first, second):
    assert_as_if_dense(monkeypatch, lambdify([A, C], [log_det(S), Trace(S * S)], LYAPUNOV), first, second)


WIDE_MODELS = {
    "diagonal": Diagonal(np.geomspace(1e-3, 1e2, 300)),
    "kronecker": Kronecker(definite(15), definite(20, 1)),
    "negative factors": Kronecker(-definite(15), -definite(20, 1)),
    "damped": Kronecker(definite(15) - np.eye(15), Diagonal(np.arange(20))).damped(0.25),
    "blocks": BlockDiagonal(
        Kronecker(definite(10), definite(20, 1)), Diagonal(np.arange(1, 71)), definite(10), LowRank(normal(20, 2), 3)
    ),
}


@pytest.mark.parametrize("name", WIDE_MODELS)
@pytest.mark.parametrize("low_rank_first", [True, False])
def test_a_lyapunov_determinant_beside_a_low_rank_matrix(monkeypatch, name, low_rank_first):
    pair = [WIDE_MODELS[name], LowRank(normal(300, 2), 0.5)][:: -1 if low_rank_first else 1]
    given = [*DEFINITE, sympy.Q.positive_definite(S), sympy.Eq(3 * A * S + 3 * S * A, a * C)]
    assert_as_if_dense(monkeypatch, lambdify([A, C, a], [log_det(S)], given), *pair, [1, 7], limit=200)


def test_a_lyapunov_determinant_beside_a_low_rank_matrix_at_a_wide_spread():
    values, thin = np.geomspace(1e-12, 1, 400), LowRank(normal(400, 2), 1e-3)
    scaled = thin.toarray() * 2 * np.sqrt(np.outer(values, values)) / np.add.outer(values, values)
    expected = np.linalg.slogdet(scaled)[1] - np.log(2 * values).sum()
    assert_close(lambdify([A, C], log_det(S), LYAPUNOV)(Diagonal(values), thin), expected, 1e-12)


def test_a_structured_solution_that_is_not_definite_is_refused():
    function = lambdify([A, C], Trace(S), [DEFINITE[0], sympy.Q.positive_definite(S), sympy.Eq(A * S + S * A, C)])
    with pytest.raises(InputError, match="not positive definite"):
        function(WIDE_MODELS["kronecker"], Diagonal(np.linspace(-1, 1, 300)))


def test_blocks_need_not_be_cut_alike(monkeypatch):
    first = BlockDiagonal(definite(4), definite(6), Diagonal(np.arange(1, 31)), definite(3))
    second = BlockDiagonal(definite(10), definite(12), Diagonal(np.arange(1, 20)), definite(2))
    function = lambdify([A, C], [Trace(C * A.I), log_det(A + C), log_det(S)], LYAPUNOV)
    assert_as_if_dense(monkeypatch, function, first, second)


def test_structures_are_what_they_say():
    first, second, thin = normal(2, 2), normal(3, 3), normal(5, 2)
    assert_close(Kronecker(first, second).toarray(), np.kron(first, second))
    assert_close(BlockDiagonal(first, Diagonal([1, 2])).toarray(), scipy.linalg.block_diag(first, 1, 2))
    assert_close(LowRank(thin, 3).damped(1).toarray(), thin @ thin.T + 4 * np.eye(5))


@pytest.mark.parametrize("name", ["diagonal", "kronecker", "blocks"])
def test_a_result_keeps_the_structure(name):
    model = MODELS[name](1)
    inverse = lambdify([A], A.I)(model)
    assert type(inverse) is type(model)
    assert_close(inverse.toarray(), np.linalg.inv(model.toarray()))


@pytest.mark.parametrize("backend", ["numpy", "arb"])
def test_a_size_that_no_memory_holds(backend):
    model = Kronecker(*[np.diag([1, 2, 2, 4])] * 20)
    results = lambdify([A], [log_det(A), Trace(A.I)], DEFINITE[:1], backend)(model)
    assert_close(results[0], 20 * 4**19 * np.log(16))
    assert_close(results[1], 2.25**20)


@pytest.mark.parametrize("name", MODELS)
def test_the_largest_eigenvalue(name):
    model = MODELS[name](1)
    assert_close(largest_eigenvalue(model), np.linalg.eigvalsh(model.toarray())[-1])


def test_a_formula_that_needs_a_dense_matrix_says_so():
    first, second = (Kronecker(definite(100, seed), definite(100, seed + 1)) for seed in (1, 3))
    with pytest.raises(TooLarge, match="dense 10000×10000"):
        lambdify([A, C], log_det(S), LYAPUNOV)(first, second)


def test_a_small_difference_keeps_its_digits():
    thin, step = normal(600, 2), 2.0**-30
    distance = lambdify([A, C], notation.norm(notation.written(A) - C))
    assert_close(
        distance(LowRank(thin * (1 + step), 1), LowRank(thin, 1)), 2 * step * np.linalg.norm(thin.T @ thin), 1e-5
    )
    part = definite(3)
    assert_close(distance(Kronecker(part * (1 + step), part), Kronecker(part, part)), step * np.sum(part**2), 1e-5)


def test_a_sum_may_be_better_conditioned_than_its_parts():
    values, thin = np.array([1e-14, 1, 2, 3, 4, 5]), normal(6, 1)
    whole = np.diag(values) + thin @ thin.T
    assert_close(lambdify([A, C], Trace((A + C).I))(Diagonal(values), LowRank(thin)), np.trace(np.linalg.inv(whole)))


@pytest.mark.parametrize(
    ("model", "expr", "cause"),
    [
        (LowRank(normal(30, 3)), log_det(A), "rank at most 3 of 30"),
        (LowRank(normal(30, 3), 1e-20), x.T * A.I * x, "singular to within rounding"),
        (Kronecker(np.ones((3, 3)), definite(10)).damped(1e-30), log_det(A), "rank 10 of 30"),
        (Kronecker(definite(10), np.ones((3, 3))), log_det(A), "Kronecker factor 2, the matrix is singular"),
        (BlockDiagonal(definite(28), Diagonal([1, 0])), Trace(A.I), "block 2, the matrix is singular"),
        (Diagonal(np.arange(30)), log_det(A), "rank 29 of 30"),
        (Diagonal([1] * 29 + [float("nan")]), Trace(A), "NaN"),
    ],
)
def test_a_fault_in_a_structure_is_named(model, expr, cause):
    with pytest.raises(InputError, match=cause):
        lambdify([A, x], expr)(model, normal(30))


@pytest.mark.parametrize(
    "make",
    [
        lambda: Diagonal(np.eye(2)),
        lambda: Diagonal([]),
        lambda: Kronecker(),
        lambda: Kronecker(np.ones((2, 3))),
        lambda: BlockDiagonal([np.eye(2), np.eye(3)]),
        lambda: LowRank(np.ones((3, 2)), [1, 2]),
    ],
)
def test_parts_of_the_wrong_shape_are_refused(make):
    with pytest.raises(InputError):
        make()


@pytest.mark.parametrize("scale", [1e-300, 1e-20, 1.0, 1e19, 1e300])
@pytest.mark.parametrize("spread", [1e-12, 3.0])
@pytest.mark.parametrize("size", [64, 2**15 + 5])
def test_the_log_determinant_of_a_diagonal_keeps_its_digits_and_its_sign(scale, spread, size):
    values = scale * (1 + spread * np.random.default_rng(0).random(size))
    function = lambdify([A], log_det(A))
    values[[3, 40]] *= -1
    assert function(Diagonal(values)) == pytest.approx(math.fsum(np.log(np.abs(values))), rel=1e-14, abs=0)
    values[7] *= -1
    with pytest.raises(InputError, match="negative"):
        function(Diagonal(values))


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_no_square_of_an_entry_leaves_the_range(scale):
    function = lambdify([A, x], [notation.norm(A), notation.norm(A.I), A.I * x])
    factors = definite(2), definite(3)
    for model in (
        Diagonal(np.arange(1, 7) * scale),
        Kronecker(factors[0] * scale, factors[1]),
        Kronecker(factors[0], factors[1] * scale).damped(scale),
        BlockDiagonal(definite(4) * scale, Diagonal([scale, scale])),
        LowRank(normal(6, 2) * scale**0.5, scale),
    ):
        whole = model.toarray() / scale
        size, inverse_size, solved = function(model, normal(6))
        assert_close(size / scale, np.linalg.norm(whole))
        assert_close(inverse_size * scale, np.linalg.norm(np.linalg.inv(whole)))
        assert_close(solved * scale, np.linalg.solve(whole, normal(6)))


@pytest.mark.parametrize("name", ["kronecker", "blocks"])
@pytest.mark.parametrize("weight", [2, -1])
def test_a_sum_of_two_kronecker_products_is_inverted_by_factors(monkeypatch, name, weight):
    inverse = (A + a * C).I
    function = lambdify([A, C, x, a], [inverse * x, Trace(inverse), Trace(inverse * C), Trace(A + a * inverse)])
    assert_as_if_dense(monkeypatch, function, MODELS[name](1), MODELS[name](3), normal(60), weight, limit=15)


def test_a_solution_that_is_written_out_keeps_its_small_eigenvalues():
    basis = np.linalg.qr(normal(8, 8))[0]
    graded = basis * np.geomspace(1, 1e-7, 8) @ basis.T
    models = BlockDiagonal((graded + graded.T) / 2, Diagonal(np.ones(40))), LowRank(normal(48, 1) / 7, 1e-7)
    rough, exact = (lambdify([A, C], [log_det(S), Trace(S.I)], LYAPUNOV, name)(*models) for name in ("numpy", "mpmath"))
    np.testing.assert_allclose(rough, np.array(exact, float), rtol=1e-8)
