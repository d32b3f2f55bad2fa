"""The series behind the certified back ends, held against exact arithmetic with no second try at more bits."""

import numpy as np
import pytest
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat
from numerics.letters import definite

from symbound.numerics.certified import factorisation
from symbound.numerics.certified.ball_linalg import unpacked
from symbound.numerics.certified.float_bounds import Shadow, trace_of_product

SIZE = 8


def exact(array, exponent=0):
    return (
        fmpq_mat([[fmpq(*entry.as_integer_ratio()) for entry in row] for row in array.tolist()]) * fmpq(2) ** exponent
    )


def trace(matrix):
    return sum(matrix[i, i] for i in range(matrix.nrows()))


def holds(ball, value):
    with ctx.workprec(20_000):
        return ball.contains(arb(value))


@pytest.mark.parametrize("count", [2, 3, 9])
@pytest.mark.parametrize("small", [-4, -60, -190, -300, -3000])
@pytest.mark.parametrize("last", [-3000, -190, 0, 190, 3000])
def test_a_trace_from_floats_holds_the_exact_one(count, small, last):
    rng = np.random.default_rng(count)
    first, second = (exact(rng.uniform(-1, 1, (SIZE, SIZE)), exponent) / 3 for exponent in (small, last))
    with ctx.workprec(200):
        ball = trace_of_product([*[Shadow(arb_mat(first))] * (count - 1), Shadow(arb_mat(second))])
    value = trace(first ** (count - 1) * second)
    assert holds(ball, value)
    if small * count > -600 and small > -200 and abs(last) < 200:
        assert ball.rel_accuracy_bits() > 25


@pytest.mark.parametrize("radius", [2.0**-70, 2.0**-50, 2.0**-8])
def test_a_trace_from_floats_holds_it_for_all_of_the_balls(radius):
    middle = np.full((SIZE, SIZE), 1 / 16)
    shadow = Shadow(arb_mat([[arb(entry, radius) for entry in row] for row in middle.tolist()]))
    for sign in (1, -1):
        corner = exact(middle) + sign * exact(np.full_like(middle, radius))
        assert holds(trace_of_product([shadow] * 3), trace(corner**3))
    assert 0.5 + SIZE * radius <= shadow.bound < 0.5 + 2 * SIZE * radius + 1e-13


@pytest.mark.parametrize("terms", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("defect", [2.0**-4, -(2.0**-4), 2.0**-30])
def test_a_series_that_is_cut_short_still_holds_the_exact_value(terms, defect):
    """With a defect of rank one, each term is as large as its bound."""
    matrix = exact(np.eye(SIZE) - defect / SIZE * np.ones((SIZE, SIZE)))
    right = exact(np.ones((SIZE, SIZE)))
    with ctx.workprec(600):
        near = factorisation.Preconditioned(arb_mat(matrix), np.eye(SIZE), None, arb(1))
        near.terms = terms
        det, solved = near.det(), near.trace_of_solve(arb_mat(right))
    assert holds(det, matrix.det())
    assert holds(solved, trace(matrix.solve(right)))
    assert max(det.rad(), solved.rad() / SIZE) < abs(defect) ** (terms + 1) / 4


@pytest.mark.parametrize("bits", [64, 128, 192, 256, 320])
@pytest.mark.parametrize("exponent", [-150, 0, 150])
def test_the_series_gives_nearly_all_the_working_bits(bits, exponent):
    matrix, right = exact(definite(20, 1)) / 3, exact(definite(20, 2), exponent)
    with ctx.workprec(bits):
        factors = factorisation.Factorisation(unpacked(arb_mat(matrix)))
        assert factors._series
        results = factors.det(), factors.trace_of_solve(unpacked(arb_mat(right)))
    for ball, value in zip(results, (matrix.det(), trace(matrix.solve(right))), strict=True):
        assert holds(ball, value)
        assert ball.rel_accuracy_bits() >= bits - 18
