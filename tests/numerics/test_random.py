"""Seeded formulas, structures and back ends, against plain mpmath."""

from itertools import product

import flint
import mpmath
import numpy as np
import pytest
import sympy
from numerics.random_formulas import ARGS, GIVEN, STRUCTURES, A, B, Formulas, a, arguments, d, entries

from symbound import lambdify

DIGITS = 40


def faults(backend, result, truth):
    """The entries that are wrong by more than the back end allows."""
    with mpmath.workdps(100), flint.ctx.workprec(400):
        got, wanted = entries(result), entries(truth)
        scale = max(1, *map(abs, wanted))
        noise = scale * mpmath.mpf(10) ** -80  # of the reference
        is_right = {
            "numpy": lambda value, true: abs(value - true) <= 1e-9 * scale,
            "mpmath": lambda value, true: abs(value - true) <= abs(true) * 10**-DIGITS + noise,
            "arb": lambda ball, true: (
                flint.arb(ball).overlaps(flint.arb(true) + flint.arb(0, flint.arb(noise)))
                and flint.arb(ball).rad() <= flint.arb(abs(true) * 10**-DIGITS + noise)
            ),
        }[backend]
        return [(value, true) for value, true in zip(got, wanted, strict=True) if not is_right(value, true)]


def evaluated(expr, given, backend, values):
    with mpmath.workdps(DIGITS):
        return lambdify(ARGS, expr, given, backend)(*values)


@pytest.mark.parametrize("seed", range(200))
def test_a_random_formula_has_the_value_that_mpmath_gives(seed):
    formula, (values, exact) = Formulas(seed).any(), arguments(seed)
    with mpmath.workdps(100):
        truth = formula.value(exact)
    for backend in ("numpy", "mpmath", "arb"):
        assert not faults(backend, evaluated(formula.expr, GIVEN * (seed % 2), backend, values), truth)


@pytest.mark.parametrize("seed", range(200, 260))
def test_a_sweep_gives_the_value_at_each_point(seed):
    formula, (values, exact) = Formulas(seed).any(), arguments(seed)
    *matrices, first, second = values
    swept = lambdify(ARGS, formula.expr, GIVEN)(*matrices, np.linspace(0.01, float(first), 12), [[-1], [second]])
    assert swept.shape[:2] == (2, 12)
    with mpmath.workdps(100):
        assert not faults("numpy", swept[-1, -1], formula.value(exact))


def lyapunov_solution(left, right):
    values, basis = mpmath.eigsy(left)
    core = basis.T * right * basis
    for i, j in product(range(left.rows), repeat=2):
        core[i, j] /= values[i] + values[j]
    return basis * core * basis.T


@pytest.mark.parametrize("kinds", list(product(STRUCTURES, repeat=2)), ids="/".join)
def test_an_equation_is_solved_for_each_pair_of_structures(kinds):
    S = sympy.MatrixSymbol("S", d, d)
    values, exact = arguments(1, kinds)
    with mpmath.workdps(100):
        solution = lyapunov_solution(exact[A], exact[a] * exact[B])
        truths = [solution, sum(solution[i, i] for i in range(6)), mpmath.log(mpmath.det(solution))]
    outputs = [S, sympy.Trace(S), sympy.log(sympy.Determinant(S))]
    for backend in ("numpy", "arb"):
        results = evaluated(outputs, [*GIVEN, sympy.Eq(A * S + S * A, a * B)], backend, values)
        assert not any(faults(backend, *pair) for pair in zip(results, truths, strict=True))


@pytest.mark.parametrize(("backend", "slip"), [("numpy", "1e-8"), ("mpmath", "1e-38"), ("arb", "1e-38")])
def test_the_comparison_sees_a_small_slip(backend, slip):
    values, exact = arguments(0)
    with mpmath.workdps(100):
        wrong = mpmath.det(exact[A]) * (1 + mpmath.mpf(slip))
    assert faults(backend, evaluated(sympy.Determinant(A), (), backend, values), wrong)
