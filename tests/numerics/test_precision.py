"""The mpmath and Arb back ends, against exact rational arithmetic."""

from decimal import Decimal
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy
from numerics.letters import DEFINITE, LYAPUNOV, A, C, S, a, assert_close, b, definite, log_det, normal
from sympy import Determinant, Q, Trace, exp, log

from symbound import Diagonal, InputError, Kronecker, lambdify
from symbound.derivations import formulas
from symbound.numerics.runtime import results
from symbound.precision import working_precision

PUBLISHED = {
    "theorem1_gap": "0.014981043718135678459832831056553843835361946444193593",
    "theorem2_gap": "0.014987111493678401276896727800085814163636297358448708",
}


@pytest.fixture(autouse=True)
def fifty_digits():
    with mpmath.workdps(50):
        yield


def exact(binary):
    mantissa, exponent = binary.man_exp()
    return Fraction(int(mantissa)) * Fraction(2) ** int(exponent)


def assert_certain(args, expr, given, values, truth):
    """Both back ends have 50 digits of a rational number, and the ball holds it."""
    truth = Fraction(int(truth.numerator), int(truth.denominator))
    number, ball = (lambdify(args, expr, given, backend)(*values) for backend in ("mpmath", "arb"))
    assert isinstance(number, mpmath.mpf)
    assert abs(exact(flint.arb(number)) - truth) <= abs(truth) / 10**50
    assert abs(exact(ball.mid()) - truth) <= exact(ball.rad()) <= abs(truth) / 10**50


def rational(rows):
    return flint.fmpq_mat([[flint.fmpq(*Fraction(entry).as_integer_ratio()) for entry in row] for row in rows])


def trace(matrix):
    return sum(matrix[i, i] for i in range(matrix.nrows()))


def hilbert(size):
    return [[Fraction(1, i + j + 1) for j in range(size)] for i in range(size)]


def bound(name, backend):
    formula = getattr(formulas, name)
    args = (formulas.A, formulas.C, formulas.eta, formulas.S, formulas.N, formulas.delta)
    return lambdify(args, formula.expr, formula.given, backend)


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_case_computed_by_hand(name):
    values = ([[1, 0], [0, 2]], [[2, 1], [1, 2]], "0.1", 128, 50000, Fraction(1, 20))
    assert abs(bound(name, "mpmath")(*values) - mpmath.mpf(PUBLISHED[name])) < 1e-52
    with flint.ctx.workprec(170):
        assert bound(name, "arb")(*values).overlaps(flint.arb(PUBLISHED[name], "1e-54"))
    assert_close(bound(name, "numpy")(*values), float(PUBLISHED[name]), 1e-14)


def test_the_bound_is_finite_at_dimension_2000():
    size, spread = 2000, 0.1 / 128
    total = size * (spread / 4 + np.log(4 / spread) - 1) + 2 * np.log(50000 / 0.05) + 4
    gap = bound("theorem2_gap", "numpy")(2 * np.eye(size), np.eye(size), 0.1, 128, 50000, 0.05)
    assert_close(gap, np.sqrt(total / (4 * 50000 - 2)))


def test_python_ints_do_not_pass_through_floats():
    assert_certain([a, b], a / b, [], (1, 3), Fraction(1, 3))
    assert_certain([a, b], a - b, [], (10**80 + 1, 10**80), 1)
    assert_certain([A], Determinant(A), [], ([[10**30 + 1, 10**30], [10**30, 10**30 - 1]],), -1)
    assert_certain([a], a - 2**62, [], (np.int64(2**62 + 1),), 1)


@pytest.mark.parametrize("tenth", ["0.1", "1e-1", "1/10", Decimal("0.1"), sympy.Rational(1, 10), flint.fmpq(1, 10)])
def test_decimals_are_exact(tenth):
    assert_certain([a], a, [], (tenth,), Fraction(1, 10))
    assert_certain([A], Trace(A.I), [Q.positive_definite(A)], ([[1, tenth], [tenth, 1]],), Fraction(200, 99))


def test_a_float_is_its_binary_value_as_an_argument_and_its_decimal_in_a_formula():
    assert_certain([a], a, [], (0.1,), Fraction(0.1))
    assert_certain([a], 0.1 * a, [], (1,), Fraction(1, 10))


@pytest.mark.parametrize("given", [[], DEFINITE])
@pytest.mark.parametrize("size", [15, 30])  # condition numbers 6e20 and 4e43
def test_ill_conditioned_matrices(size, given):
    values = (hilbert(size), definite(size))
    ratio = rational(values[1]) * rational(values[0]).inv()
    assert_certain([A, C], Trace(C * A.I), given, values, trace(ratio))
    assert_certain([A, C], Determinant(C * A.I), given, values, ratio.det())


@pytest.mark.parametrize("spread", [0, 4, 8, 12, 15])
@pytest.mark.parametrize("symmetric", [True, False])
def test_the_series_for_larger_matrices_holds_the_exact_value(spread, symmetric):
    left, right = (np.linalg.qr(normal(20, 20, seed=seed))[0] for seed in (1, 1 if symmetric else 2))
    matrix, other = left * np.logspace(0, -spread, 20) @ right.T, normal(20, 20)
    matrix = (matrix + matrix.T) / 2 if symmetric else matrix
    inverse = rational(matrix).inv()
    assert_certain([A], Determinant(A), [], (matrix,), rational(matrix).det())
    assert_certain([A, C], Trace(C * A.I), [], (matrix, other), trace(rational(other) * inverse))
    assert_certain([A, C], Trace(C * A.T.I), [], (matrix, other), trace(rational(other) * inverse.transpose()))


@pytest.mark.parametrize("size", [3, 15])
def test_an_ill_conditioned_lyapunov_equation(size):
    left, solution = rational(hilbert(size)), rational(np.eye(size) + 1)
    given = [Q.positive_definite(A), LYAPUNOV[-1]]
    assert_certain([A, C], Determinant(S), given, (left, left * solution + solution * left), solution.det())


def test_precision_rises_through_cancellation():
    assert_certain([a, b], (a + b) ** 2 - a**2 - 2 * a * b, [], (1, "1e-3000"), Fraction(1, 10**6000))
    tiny = lambdify([a], log(1 + exp(-a)), backend="mpmath")(5000)
    assert abs(tiny / mpmath.exp(-5000) - 1) < 1e-49


def test_a_result_of_zero_ends():
    values = (hilbert(3), hilbert(3))
    assert lambdify([A, C], log_det(C * A.I), backend="mpmath")(*values) == 0
    assert lambdify([A, C], log_det(C * A.I), backend="arb")(*values).contains(0)


def test_a_tiny_determinant_is_not_taken_for_zero():
    tiny = lambdify([A], log(1 + Determinant(A)) + Trace(A) - Trace(A.T), backend="mpmath")(Diagonal(["0.1"] * 3000))
    assert abs(tiny * mpmath.mpf(10) ** 3000 - 1) < 1e-49


def test_the_bits_spent_on_a_zero_do_not_grow_with_the_dimension(monkeypatch):
    function, bits = lambdify([A, a], [log_det(a * A), 3 * a - 1], backend="arb"), []
    monkeypatch.setattr(results, "working_precision", lambda count: bits.append(count) or working_precision(count))
    assert function(Kronecker(*[np.eye(10)] * 5), "1/3")[1].contains(0)
    assert max(bits) < 5000


def test_definiteness_is_decided_beyond_float64():
    function = lambdify([A], Trace(A), [Q.positive_definite(A)], "arb")
    assert function([[1, 1], [1, 1 + Fraction(1, 10**40)]]) > 2
    with pytest.raises(InputError, match="A ≻ 0"):
        function([[1, 1], [1, 1 - Fraction(1, 10**40)]])


def test_balls_as_arguments_give_a_ball_for_all_their_values():
    wide = flint.arb(2, 0.125)
    ball = lambdify([A], Trace(A.I), backend="arb")([[wide, 1], [1, 2]])
    assert all(ball.contains((corner + 2) / (2 * corner - 1)) for corner in (1.875, 2.125))
    with pytest.raises(InputError, match="too wide"):
        lambdify([a], log(a), backend="mpmath")(wide)


def test_the_precision_is_read_at_each_call_and_left_as_it_was():
    function, before = lambdify([a], sympy.sqrt(a), backend="mpmath"), flint.ctx.prec
    with mpmath.workdps(500):
        assert abs(function(2) ** 2 - 2) < mpmath.mpf(10) ** -499
    assert (mpmath.mp.dps, flint.ctx.prec) == (50, before)
