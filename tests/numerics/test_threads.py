"""Threads share the precision of python-flint and of mpmath, and no call may suffer from another's."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import pytest
from numerics.letters import A, a, definite
from sympy import Trace, log

import symbound
from symbound.kernel import terms
from symbound.precision import callers_precision, working_precision

FORMULA, MATRIX = Trace(A.I) * log(a), definite(5)


@pytest.fixture
def together():
    interval, before = sys.getswitchinterval(), (flint.ctx.prec, mpmath.mp.prec)
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(6) as pool:
        yield lambda calls: list(pool.map(lambda call: call(), calls))
    sys.setswitchinterval(interval)
    assert (flint.ctx.prec, mpmath.mp.prec) == before


def test_each_call_gets_the_global_precision(together):
    f = symbound.lambdify([A, a], FORMULA, backend="mpmath")
    with mpmath.workdps(200):
        alone = f(MATRIX, 3)
        assert together([lambda: f(MATRIX, 3)] * 40) == [alone] * 40
    assert alone._mpf_[3] > 650


def test_a_ball_is_as_tight_as_its_caller_asks(together):
    f = symbound.lambdify([A, a], FORMULA, backend="arb")
    with flint.ctx.workprec(665):
        assert all(665 <= ball.rel_accuracy_bits() < 800 for ball in together([lambda: f(MATRIX, 3)] * 40))
        assert flint.ctx.prec == 665


def test_functions_bounds_and_checks_run_side_by_side(together):
    coarse, fine = (symbound.lambdify([A, a], FORMULA, backend="mpmath", digits=digits) for digits in (10, 200))
    settings = {"lr": Fraction(1, 10), "batch_size": 8, "samples": 1000, "delta": Fraction(1, 20)}
    calls = [
        lambda: coarse(MATRIX, 3),
        lambda: fine(MATRIX, 3),
        lambda: symbound.bound([[2]], [[3]], **settings, digits=200).gap["theorem2"],
        lambda: symbound.check(r"\log(2a) = 2 \log a", ["a > 0"]).counterexample,
    ]
    alone = [call() for call in calls]
    assert together(calls * 5) == alone * 5
    assert alone[0]._mpf_[3] < 40 and alone[1]._mpf_[3] > 650


def test_another_threads_working_precision_is_not_the_callers(together):
    before = flint.ctx.prec
    with working_precision(999):
        assert (callers_precision(), together([callers_precision])) == (999, [before])


@pytest.mark.parametrize(("backend", "digits"), [("numpy", 20), ("arb", 0), ("mpmath", 2.5), ("mpmath", 10**9)])
def test_digits_that_cannot_be_given_are_refused(backend, digits):
    with pytest.raises(symbound.InputError, match="digits is an integer"):
        symbound.lambdify([a], a, backend=backend, digits=digits)


def test_equal_terms_made_at_once_are_one_object(monkeypatch):
    both_are_making_it, shape_of = threading.Barrier(2, timeout=30), terms._shape

    def shape_after_meeting(*parts):
        both_are_making_it.wait()
        return shape_of(*parts)

    monkeypatch.setattr(terms, "_shape", shape_after_meeting)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(terms.symbol, ["made at once"] * 2)
    assert first is second
