"""Γ of a positive number, and its relatives."""

from collections.abc import Callable
from math import factorial

from flint import arb, fmpq

from symbound.kernel import terms as t
from symbound.kernel.terms import Term

from ..matrices import Number, Unknown
from ..meaning import Meaning, of_numbers

MAX_EXACT, MAX_ARGUMENT = 1000, 10**12


def _is_small_integer(a: Number) -> bool:
    return type(a) is fmpq and a.q == 1 and bool(abs(a) <= MAX_EXACT)


def _positive(a: Number) -> arb:
    if not 0 < a < MAX_ARGUMENT:
        raise Unknown
    return arb(a)


def _gamma(a: Number) -> Number:
    ball = _positive(a)
    return fmpq(factorial(int(a.p) - 1)) if _is_small_integer(a) else ball.gamma()


def _reciprocal(a: Number) -> Number:
    if not abs(a) < MAX_ARGUMENT:
        raise Unknown
    return arb(a).rgamma() if not _is_small_integer(a) else 1 / _gamma(a) if a > 0 else fmpq(0)


def _beta_tangent(term: Term, d: Callable[[Term], Term]) -> Term:
    whole = t.operator("digamma", t.add(*term.args))
    return t.mul(term, t.add(*(t.mul(t.sub(t.operator("digamma", a), whole), d(a)) for a in term.args)))


MEANINGS = {
    "gamma": Meaning(of_numbers(_gamma), lambda g, d: t.mul(d(*g.args), t.operator("digamma", *g.args), g)),
    "digamma": Meaning(of_numbers(lambda a: _positive(a).digamma())),
    "reciprocal_gamma": Meaning(of_numbers(_reciprocal)),
    "beta": Meaning(of_numbers(lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b)), _beta_tangent),
    "factorial": Meaning(of_numbers(lambda n: _gamma(n + 1))),
    "binomial": Meaning(of_numbers(lambda n, k: _gamma(n + 1) * _reciprocal(k + 1) * _reciprocal(n - k + 1))),
}
