"""float64 against `arb`, at points that are nearly equal, huge, tiny or of low rank."""

import math
import os

import numpy as np
import pytest
import sympy
from numerics.letters import a, b, definite, normal

from symbound import BlockDiagonal, InputError, Kronecker, LowRank, lambdify

EPS = np.finfo(float).eps
SEEDS = int(os.environ.get("SYMBOUND_SEEDS", 25))  # more, for a longer search
MATRICES = [r"A, B \in \mathbb{R}^{d \times d}", r"x, y \in \mathbb{R}^d"]
DEFINITE = [*MATRICES, r"A \succ 0", r"B \succ 0"]
SEMIDEFINITE = [*MATRICES, r"A \succeq 0", r"B \succeq 0"]
FRECHET = [
    r"\mathrm{tr}(A + B - 2 (A B)^{1/2})",
    r"\mathrm{tr}(A) + \mathrm{tr}(B) - 2 \mathrm{tr}((A^{1/2} B A^{1/2})^{1/2})",
]


@pytest.mark.parametrize(
    ("args", "formula", "given", "point", "true"),
    [
        ("w, y", r"\frac{d}{dw}(w-y)^8", [], (100.5, 100.1), 8 * (100.5 - 100.1) ** 7),
        ("a,", r"\int_0^1 t^2 e^{-at} dt", ["a > 0"], (1e-6,), 1 / 3 - 1e-6 / 4 + 1e-12 / 10),
        ("a,", r"\int_0^1 t^2 e^{-at} dt", ["a > 0"], (1e-300,), 1 / 3),
        ("y,", r"\mathbb{E}[(x-y)^2]", [r"x \sim \mathcal{N}(10^9, 1)"], (1e9 + 1,), 2),
        ("A,", r"\mathrm{tr}(A^{0.1})", SEMIDEFINITE, (np.outer(*[np.arange(1, 51)] * 2),), 42925**0.1),
        ("a, b", "b e^a", [], (-800, 1e300), 1e300 * math.exp(-400) * math.exp(-400)),
        ("a, b", r"\sqrt{a^2 + b^2}", [], (3e200, 4e200), 5e200),
        ("a,", r"\frac{d}{da} \log(1 + e^a)", [], (np.full(5000, 800.0),), 1),
        ("a, b", r"\frac{d}{da} \log(b + e^a)", [], (800, -1), 1),
        ("a,", r"\frac{d}{da} \log(a^2)", [], (1e-200,), 2e200),
        ("x,", "x_1 + x_2 + x_3", [], ([10, 20, 30, 40],), 90),
        ("x_i,", "x_1 + x_2 + x_3", ["x_1 > 0"], ([10, 20, 30],), 60),
        ("x, y", "x_1", ["x_1 = 2 y"], (1, 3), 6),
        ("a, b", r"\sqrt{1 - a - b}", [], (0.1, 0.9), 0),
        ("a, A", "\\mathrm{tr}(e^a A)", MATRICES, (-800, 1e300 * np.eye(1)), 1e300 * math.exp(-400) * math.exp(-400)),
        ("z,", r"\sqrt{\sum_{i=1}^n e^{z_i}}", [], ([-800.0],), math.exp(-400)),
        ("x,", r"\frac1n \sum_{i=1}^n x_i^2 - (\frac1n \sum_{i=1}^n x_i)^2", [], ([1e9 - 1, 1e9 + 1],), 1),
        ("x,", r"\sum_{i=1}^n \int_0^1 t e^{-x_i t} dt", ["x_i > 0"], ([1e-14, 1e-15],), 1),
    ],
)
def test_a_known_value(args, formula, given, point, true):
    assert lambdify(args, formula, given)(*point) == pytest.approx(true, rel=1e-12, abs=0)


def test_closed_forms_stay_factored_at_sizes_that_balls_cannot_serve():
    y, gap = 1e9 * np.ones(5000), np.arange(5000.0) % 3
    gradient = lambdify("x, y", r"\nabla_x \|x - y\|^4", MATRICES)
    assert np.allclose(gradient(y + gap, y), 4 * (gap @ gap) * gap, rtol=1e-12)
    mean = lambdify("x, y", r"\mathbb{E}_{z \sim \mathcal{N}(x, I)}[\|z - y\|^2]", MATRICES)
    assert mean(y + gap, y) == pytest.approx(gap @ gap + 5000, rel=1e-12)
    squares = lambdify("m, y", r"\mathbb{E}_{z \sim \mathcal{N}(m, 1)}[\sum_{i=1}^n (z - y_i)^2]")
    assert squares(1e9, np.tile(y + gap, 10)) == pytest.approx(10 * (gap @ gap + 5000), rel=1e-12)


@pytest.mark.parametrize(
    ("args", "formula", "point"),
    [("w,", r"\frac{d}{dw} \log w", (-1,)), ("m, s", r"\mathbb{E}_{x \sim \mathcal{N}(m, s)}[(x - 1)^2]", (0, -1))],
)
def test_a_closed_form_has_no_value_where_the_formula_has_none(args, formula, point):
    with pytest.raises(InputError, match="fails"):
        lambdify(args, formula)(*point)


def test_an_integral_too_large_to_mend_says_so():
    function = lambdify("A,", r"\int_0^1 t e^{-tA} dt", DEFINITE)
    with pytest.warns(RuntimeWarning, match="lost digits"):
        function(1e-9 * np.eye(401))


def low_rank(size, rank, seed):
    factor = normal(size, rank, seed=seed)
    return factor, np.linalg.svd(factor, compute_uv=False)


@pytest.mark.parametrize(("size", "rank"), [(2, 1), (3, 2), (8, 3), (64, 1), (64, 63), (210, 20)])
def test_powers_and_distances_of_a_matrix_of_low_rank(size, rank):
    power = lambdify("A, p", r"\mathrm{tr}(A^p)", SEMIDEFINITE[:3])
    gram = lambdify("X,", r"\mathrm{tr}((X X^T)^{0.05})", [r"X \in \mathbb{R}^{d \times r}"])
    distances = lambdify("A, B", FRECHET, SEMIDEFINITE)
    for seed in range(SEEDS // 8):
        factor, values = low_rank(size, rank, seed)
        matrix = factor @ factor.T
        assert power(matrix, 0.05) == pytest.approx(np.sum(values**0.1), rel=1e-9)
        assert power(LowRank(factor), 0.05) == pytest.approx(np.sum(values**0.1), rel=1e-9)
        assert gram(np.hstack([factor, factor])) == pytest.approx(np.sum((2 * values**2) ** 0.05), rel=1e-12)
        assert np.abs(distances(matrix, matrix)).max() < 1e-14 * size * np.trace(matrix)


def test_a_structure_of_low_rank_is_no_distance_from_itself():
    part = np.outer(*[normal(30)] * 2) + 1e-9 * np.eye(30)
    for matrix in (Kronecker(part, part), BlockDiagonal(part, part)):
        assert abs(lambdify("A, B", FRECHET[0], SEMIDEFINITE)(matrix, matrix)) < 1e-10


def test_small_eigenvalues_of_a_matrix_in_mixed_units_are_kept():
    units = np.geomspace(1, 1e-20, 4)
    matrix = definite(4) * np.outer(units, units)
    ours, true = (lambdify("A,", r"\mathrm{tr}(A^{0.05})", DEFINITE, backend)(matrix) for backend in ("numpy", "arb"))
    assert ours == pytest.approx(float(true), rel=1e-10)


def random_formula(rng, depth=3):
    if not depth:
        return rng.choice([a, b, a, b, sympy.Integer(1), sympy.Integer(2), sympy.Rational(1, 3)])
    u, v = (random_formula(rng, depth - int(rng.integers(1, 1 + min(depth, 2)))) for _ in range(2))
    forms = [u + v, u - v, u - v, u * v, u / (v if v != 0 else a), u**2, u**3 - v, sympy.exp(u), sympy.exp(-u) * v]
    return rng.choice([*forms, sympy.log(1 + u**2), sympy.sqrt(u**2 + v**2), sympy.log(sympy.exp(u) + sympy.exp(v))])


def hard_pairs(rng, count):
    sizes = rng.choice([0, 0, 1, 2, 2.9, 9, 150, 300], count) * rng.choice([-1, 1], count)
    first = rng.choice([-1, 1], count) * 10.0**sizes * rng.choice([1, 1, 1.37, 0.61], count)
    near = first * (1 + rng.choice([1e-15, 1e-12, -1e-8, 1e-4], count))
    return first, np.where(rng.random(count) < 0.5, near, rng.permutation(first))


def assert_right_to_the_last_digits(formula, given, points):
    ours, exact = (lambdify([a, b], formula, given, backend) for backend in ("numpy", "arb"))
    kept, expected = [], []
    for point in np.transpose(points).tolist():
        try:
            ball = exact(*point)
        except InputError:
            continue
        if abs(ball) < 1e300 and (ball.rel_accuracy_bits() > 50 or abs(ball) < 1e-300):
            kept.append(point)
            expected.append(float(ball))
            assert ours(*point) == pytest.approx(expected[-1], rel=2e-12, abs=1e-300), (formula, point)
    assert kept
    assert ours(*np.transpose(kept)) == pytest.approx(expected, rel=2e-12, abs=1e-300)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_arithmetic_is_right_to_the_last_digits(seed):
    rng = np.random.default_rng(seed)
    formula = random_formula(rng)
    first, second = hard_pairs(rng, 12)
    if formula.count(sympy.exp):  # whose size takes more bits than any back end has
        first, second = (np.where(np.abs(values) > 1e3, np.log(np.abs(values)), values) for values in (first, second))
    assert_right_to_the_last_digits(formula, [], (np.append(first, 0.25), np.append(second, 0.75)))


@pytest.mark.parametrize(
    "formula",
    [
        r"\frac{d^2}{da^2} (e^a - e^b)^6",
        r"\frac{d}{da} \frac{1}{1 + b e^{-a}}",
        r"\int_0^b t^4 e^{-at} dt",
        r"\int_a^b (t - a)^3 (b - t)^2 dt",
        r"\int_a^b e^{-t} dt",
        r"\mathbb{E}_{x \sim \mathcal{N}(a, 10^{-20})}[(x^2 - b^2)^2]",
        r"\mathbb{E}_{x \sim \mathcal{N}(0, a)}[(e^x - 1)^2]",
        r"\log\frac{a}{b} + \frac{b}{a} - 1",
    ],
)
def test_a_closed_form_is_right_to_the_last_digits(formula):
    points = np.abs(hard_pairs(np.random.default_rng(0), SEEDS))
    assert_right_to_the_last_digits(formula, ["a > 0", "b > 0"], np.where(points > 1e10, 50, points))


def test_a_long_sweep_is_mended_where_it_needs_to_be():
    rates = np.geomspace(1e-12, 1e-3, 1000)
    values = lambdify("a,", r"\int_0^1 t^2 e^{-at} dt", ["a > 0"])(np.append(rates, np.ones(20_000)))
    assert values[:1000] == pytest.approx(1 / 3 - rates / 4 + rates**2 / 10 - rates**3 / 36, rel=1e-12)
    assert values[-1] == pytest.approx(2 - 5 / math.e, rel=1e-12)


@pytest.mark.parametrize(
    "formula",
    [
        r"\mathrm{tr}(B A^{-1}) - d - \log\det(B A^{-1})",
        r"\log\det(I + A)",
        r"\log\det(A) - \log\det(B)",
        r"A^{-1} - B^{-1}",
        r"\|A^{1/2} - B^{1/2}\|_F",
        r"x^T A x - 2 x^T A y + y^T A y",
        r"\sqrt{x^T A B A x}",
        r"e^{-A} - I",
        r"\int_0^1 t e^{-tA} dt",
        r"\nabla_x ((x - y)^T A (x - y))^2",
        r"\mathbb{E}_{z \sim \mathcal{N}(x, B)}[(z - y)^T A (z - y)]",
        FRECHET[0],
    ],
)
def test_matrices_lose_little_more_than_their_conditioning_explains(formula):
    ours, exact = (lambdify("A, B, x, y", formula, DEFINITE, backend) for backend in ("numpy", "arb"))

    def true(point):
        value = exact(*point)
        return np.array(value.tolist() if hasattr(value, "tolist") else value, object).astype(float).squeeze()

    for seed in range(SEEDS // 4):
        rng = np.random.default_rng(seed)
        scale, gap = (
            10.0 ** rng.choice([0, -8, -20, -120] if "e^" in formula else [0, 0, 8, -8, 70, -120]),
            10.0 ** -rng.integers(13),
        )
        first = definite(3, seed) * scale
        vector = normal(3, seed=seed) * 10.0 ** rng.choice([0, 9, -30])
        point = [first, first + gap * scale * definite(3, seed + 1), vector, vector * (1 + gap * normal(3))]
        nudges = [[rng.choice([-1, 1], part.shape) for part in point] for _ in range(2)]
        nudged = [
            [
                p * (1 + 2 * EPS * (np.triu(n) + np.triu(n, 1).T if n.ndim > 1 else n))
                for p, n in zip(point, signs, strict=True)
            ]
            for signs in nudges
        ]
        expected = true(point)
        sensitivity = max(np.abs(true(other) - expected).max() for other in nudged)
        assert np.abs(ours(*point) - expected).max() <= 5e-12 * np.abs(expected).max() + 100 * sensitivity, seed
