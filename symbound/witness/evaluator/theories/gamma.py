"""Γ of a positive number."""

from math import factorial

from flint import arb, fmpq

from symbound.kernel.terms import Term

from ..matrices import Matrix, Unknown, scalar
from ..meaning import Meaning, Values, number

MAX_EXACT, MAX_ARGUMENT = 1000, 10**12


def _gamma(scope: Values, term: Term) -> Matrix:
    a = number(scope, term.args[0])
    if not 0 < a < MAX_ARGUMENT:
        raise Unknown
    scope.meter.charge(5)
    is_small_integer = type(a) is fmpq and a.q == 1 and a <= MAX_EXACT
    return scalar(factorial(int(a.p) - 1) if is_small_integer else arb(a).gamma())


MEANINGS = {"gamma": Meaning(_gamma)}
